//! `test`: does this game keep the engine's rules?

use serde_json::json;

use crate::catalogue::conformance;
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::explain::{Answer, Findings, words};
use crate::failure::caught;
use crate::sim::{Measure, Seed, Sheet, Tally};

/// At each table: under the default rules, and under each other set.
const GAMES: [u64; 2] = [20, 1];

/// Games for counting events, as a part of the usual number.
const COUNTING_PART: u64 = 100;

const MAX_SHOWN: usize = 5;

pub struct Test {
    pub game: String,
}

impl Answer for Test {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.catalogue.unvouched(&self.game)?;
        let (rule_sets, spec) = (conformance::rule_sets(entry), &entry.spec);
        let (mut problems, mut tallies, mut games): (Vec<(Error, String)>, Vec<Tally>, u64) =
            Default::default();
        executor.progress.stage("Testing", Some(rule_sets.len() as u64));
        for (index, rules) in rule_sets.iter().enumerate() {
            for variant in conformance::tables(entry, rules) {
                executor.go_on()?;
                let mut number = 0;
                let mut examine = || {
                    let (table, rotation) = (executor.seat(&variant)?, variant.rotation());
                    while number < GAMES[index.min(1)] {
                        conformance::examine(table.as_ref(), rotation, number)?;
                        (number, games) = (number + 1, games + 1);
                    }
                    Ok(table)
                };
                match caught(&mut examine).and_then(|examined| examined) {
                    Ok(table) if index == 0 => {
                        let (mut sheet, mut tally) =
                            (Sheet::default(), Tally::new(variant.rotation(), spec.events.len()));
                        match caught(|| {
                            table.play(
                                Seed::USUAL,
                                0..spec.default_games.div_ceil(COUNTING_PART),
                                &mut sheet,
                            )
                        }) {
                            Ok(()) => tally.add(&sheet, &mut Vec::new()),
                            Err(error) => problems.push((
                                error,
                                entry.replay_command(&variant, Seed::USUAL, sheet.latest_game()),
                            )),
                        }
                        tallies.push(tally);
                    }
                    Ok(_) => {}
                    Err(error) => {
                        problems.push((error, entry.replay_command(&variant, Seed::USUAL, number)))
                    }
                }
            }
            executor.go_on()?;
            executor.progress.advance(1);
            // What is wrong under the defaults would only show again under every other set.
            if index == 0 && !problems.is_empty() {
                break;
            }
        }
        let gist = |error: &Error| {
            (error.cause.replace(|letter: char| letter.is_ascii_digit(), ""), error.place.clone())
        };
        let problems: Vec<_> = problems
            .iter()
            .enumerate()
            .filter(|(place, (error, _))| {
                problems[..*place].iter().all(|(earlier, _)| gist(earlier) != gist(error))
            })
            .map(|(_, problem)| problem)
            .collect();

        let total = |measure| tallies.iter().map(|tally| tally.sums(measure).sum).sum::<u128>();
        let silent: Vec<String> = spec
            .events
            .iter()
            .enumerate()
            .filter(|&(event, _)| total(Measure::Event(event)) == 0)
            .map(|(_, event)| format!("`{}`", event.name))
            .collect();
        let (counted, finished) =
            (tallies.iter().map(Tally::games).sum::<u64>(), total(Measure::Finished) as u64);
        let listed: Vec<_> = problems
            .iter()
            .map(|(error, command)| json!({ "problem": error.to_string(), "command": command }))
            .collect();
        let mut findings = Findings::new(
            "test",
            format!("Does {} keep the engine's rules?", words::capitalised(&spec.name)),
            &json!({ "game": spec.name, "games": games, "problems": listed }),
        );
        if problems.is_empty() {
            let sets = words::counted(rule_sets.len() as u64, "set");
            findings.answer.push(format!("Yes, in {} under {sets} of options: every move was legal, every turn ended, nothing hidden was seen, and the same dice gave the same game.", words::counted(games, "game")));
            findings.answer.extend((!silent.is_empty()).then(|| {
                format!(
                    "Under the default rules, {} never happened in {}.",
                    words::listed(&silent),
                    words::counted(counted, "game")
                )
            }));
            findings.answer.extend((finished < counted).then(|| {
                format!(
                    "{} of {} reached `max_turns` with no result.",
                    counted - finished,
                    words::counted(counted, "game")
                )
            }));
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
