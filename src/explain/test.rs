//! The result of testing a game against the engine's rules, in sentences.

use serde_json::json;

use super::{Explain, Findings, words};
use crate::catalogue::Catalogue;
use crate::engine::Seed;
use crate::error::Result;
use crate::game::GameSpec;
use crate::study::test::{Test, TestResult};

/// The sentences give this many problems. The JSON has all of them.
const MAX_SHOWN: usize = 5;

impl Explain for Test {
    fn explain(&self, result: TestResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.unvalidated(&self.game)?;
        let spec = &entry.spec;
        let problems: Vec<_> = (result.problems.iter())
            .map(|problem| {
                (
                    &problem.error,
                    entry.replay_command(&problem.variant, Seed::USUAL, problem.game_number),
                )
            })
            .collect();
        let listed: Vec<_> = problems
            .iter()
            .map(|(error, command)| json!({ "problem": error.to_string(), "command": command }))
            .collect();
        let mut findings = Findings::new(
            "test",
            format!("Does {} keep the engine's rules?", words::capitalised(&spec.name)),
            &json!({ "game": spec.name, "games": result.checked_games, "problems": listed }),
        );
        if problems.is_empty() {
            findings.answer = passed(&result, spec);
            findings.notes.push("This does not show that the rules are the ones that you meant. Read a `replay` for that.".into());
        } else {
            findings.exit_code = 4;
            findings
                .answer
                .push(format!("No: it has {}.", words::counted(problems.len() as u64, "problem")));
            findings.answer.extend(problems.iter().take(MAX_SHOWN).map(|(error, command)| {
                format!(
                    "\n{}\n  = `{command}` plays that game.",
                    words::capitalised(&error.to_string())
                )
            }));
            if problems.iter().any(|(_, command)| command.contains("--set")) {
                findings.notes.push("Each option is tried at both ends of its range. If a value makes no sense, narrow its `min` or `max`.".into());
            }
        }
        Ok(findings)
    }
}

/// What a game that has no problems was tested on, and what else the games showed.
fn passed(result: &TestResult, spec: &GameSpec) -> Vec<String> {
    let checked = words::counted(result.checked_games, "game");
    let counted = words::counted(result.counted_games, "game");
    let sets = words::counted(result.rule_sets as u64, "set");
    let mut sentences = vec![format!(
        "Yes, in {checked} under {sets} of options: every move was legal, every turn ended, nothing hidden was seen, and the same dice gave the same game."
    )];
    let unseen: Vec<String> = result
        .unseen_events
        .iter()
        .map(|&event| format!("`{}`", spec.events[event].name))
        .collect();
    if !unseen.is_empty() {
        sentences.push(format!(
            "Under the default rules, {} never happened in {counted}.",
            words::listed(&unseen)
        ));
    }
    if result.unfinished_games > 0 {
        sentences.push(format!(
            "{} of {counted} reached `max_turns` with no result.",
            result.unfinished_games
        ));
    }
    sentences
}
