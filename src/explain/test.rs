//! The result of testing a game against the engine's rules, in sentences.

use serde_json::json;

use super::findings::TextTable;
use super::{Explain, Findings, words};
use crate::catalogue::Catalogue;
use crate::engine::{Remarks, Seed};
use crate::error::Result;
use crate::game::GameSpec;
use crate::input::names::{for_shell, quote, shortened};
use crate::script::{Script, UnknownWord, Unreached};
use crate::study::test::{Test, TestResult};

/// The sentences give this many problems. The JSON has all of them.
const MAX_SHOWN: usize = 5;

impl Explain for Test {
    fn explain(&self, result: TestResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.unvalidated(&self.game)?;
        let spec = &entry.spec;
        let replay =
            |(variant, number): &(_, u64)| entry.replay_command(variant, Seed::USUAL, *number);
        let problems = Vec::from_iter(
            result
                .problems
                .iter()
                .map(|problem| (&problem.error, problem.game.as_ref().map(replay))),
        );
        let unread = entry.script.as_ref().map_or(Vec::new(), |script| script.unread_columns());
        let listed: Vec<_> = problems
            .iter()
            .map(|(error, command)| json!({ "problem": error.to_string(), "command": command }))
            .collect();
        let mut findings = Findings::new(
            "test",
            format!("Does {} keep the engine's rules?", spec.title()),
            &json!({ "game": spec.name, "games": result.checked_games, "problems": listed,
                "unreached": Vec::from_iter(result.unreached.iter().map(|line| &line.place)),
                "unread": Vec::from_iter(unread.iter().map(|(file, column)| json!({ "file": file, "column": column }))),
            }),
        );
        if problems.is_empty() {
            findings.details = passed(&result, spec);
            findings.opening.say(&findings.details[0]);
            findings.details.extend(entry.script.as_deref().and_then(own_checks));
            add_unused(&mut findings, &result.unreached, &unread);
            findings.opening.advise(format!(
                "Next, read `playtest replay {}` against your rulebook.",
                for_shell(&spec.name)
            ));
            findings.notes.push("This does not show that the rules are the ones that you meant. Read a `replay` for that.".into());
            if result.remarks.guesses > 0 {
                findings.notes.push("Nor can it tell what you meant to be secret. All seats see the state and hear each `tell`; `replay --seat N` shows one seat's part.".into());
            }
        } else {
            findings.exit_code = 4;
            findings
                .say(format!("No: it has {}.", words::counted(problems.len() as u64, "problem")));
            findings.opening.advise("Mend the first one below, and test again.");
            findings.details.extend(problems.iter().take(MAX_SHOWN).map(|(error, command)| {
                let shown =
                    command.as_ref().map(|command| format!("  = `{command}` plays that game.\n"));
                format!("{}\n{}", words::capitalised(&error.to_string()), shown.unwrap_or_default())
            }));
            if problems
                .iter()
                .flat_map(|(_, command)| command)
                .any(|command| command.replace("--set max_turns", "").contains("--set"))
            {
                findings.notes.push("Each option is tried at both ends of its range. If a value makes no sense, narrow its `min` or `max`.".into());
            }
        }
        let unknown = entry.script.iter().flat_map(|script| script.unknown_words());
        findings.details.extend(unknown.take(MAX_SHOWN).map(may_be_misspelt));
        Ok(findings)
    }
}

fn may_be_misspelt(UnknownWord { row, column, word }: UnknownWord) -> String {
    format!(
        "{} {} is {}, a word that the script never names. Check its spelling, and that its rule is typed in.",
        words::possessive(&row),
        quote(&column),
        quote(&word)
    )
}

/// The script's invariants and examples, all of which have held.
fn own_checks(script: &Script) -> Option<String> {
    let kinds = [(script.invariants, "invariant"), (script.examples.len(), "example")];
    let kinds = kinds.into_iter().filter(|&(count, _)| count > 0);
    let kinds = Vec::from_iter(kinds.map(|(count, noun)| words::counted(count as u64, noun)));
    (!kinds.is_empty()).then(|| format!("The script's {} held.", words::listed(&kinds)))
}

/// The lines that no game reached, and the columns that nothing reads.
fn add_unused(findings: &mut Findings, unreached: &[Unreached], unread: &[(String, String)]) {
    if !unreached.is_empty() {
        let places = words::counted(unreached.len() as u64, "place");
        findings.say(format!(
            "But no game reached {places} in the script, so what is written there never happens."
        ));
        let row = |line: &Unreached| vec![line.place.clone(), shortened(&line.text, 70)];
        findings
            .tables
            .push(TextTable::new(&["never reached", "from the line"], unreached.iter().map(row)));
    }
    for columns in unread.chunk_by(|one, other| one.0 == other.0) {
        let headings =
            words::listed(&Vec::from_iter(columns.iter().map(|column| quote(&column.1))));
        let noun = if columns.len() == 1 { "column" } else { "columns" };
        findings
            .details
            .push(format!("Nothing reads the {noun} {headings} of {}.", quote(&columns[0].0)));
    }
}

/// What a game that has no problems was tested on, and what else the games showed.
fn passed(result: &TestResult, spec: &GameSpec) -> Vec<String> {
    let checked = words::counted(result.checked_games, "game");
    let counted = words::counted(result.counted_games, "game");
    let sets = words::counted(result.rule_sets as u64, "set");
    let mut sentences = vec![format!(
        "Yes, in {checked} under {sets} of options: every move was legal, every turn ended, and the same dice gave the same game."
    )];
    sentences.extend(about_secrets(&result.remarks));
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

fn about_secrets(
    Remarks { guesses, failed_guesses, after_unseen_rolls, .. }: &Remarks,
) -> Vec<String> {
    let mut sentences = Vec::new();
    if *guesses > 0 {
        sentences.push(format!(
            "At {}, whatever the seat had not seen was guessed anew, and its view, moves and choice stayed the same.",
            words::counted(*guesses, "choice")
        ));
    }
    if *failed_guesses > 0 {
        sentences.push(format!(
            "At {}, no guess was found that fits all that the seat had seen. There `mcts` cannot search, and plays as its playouts do.",
            words::counted(*failed_guesses, "choice")
        ));
    }
    if !after_unseen_rolls.is_empty() {
        sentences.push(format!(
            "Dice seem to be missing: a roll before {} matters, and the seat that is asked does not see it. Unless it is a secret, put it in the state before you ask.",
            words::listed(&Vec::from_iter(after_unseen_rolls.iter().map(|question| quote(question))))
        ));
    }
    sentences
}
