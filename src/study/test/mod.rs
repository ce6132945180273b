//! `test`: does this game keep the engine's rules?

pub mod coverage;
mod invariants;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::Study;
use crate::catalogue::{Variant, conformance};
use crate::engine::{GameResults, Measure, Remarks, Seed, Tally};
use crate::error::{Error, Result};
use crate::executor::{Cost, Executor};
use crate::failure::caught;
use crate::game::Value;
use crate::script::Unreached;

/// The games that are checked at each table under the default rules.
const DEFAULT_RULES_GAMES: u64 = 20;
/// The games that are checked at each table under every other set of rules.
const OTHER_RULES_GAMES: u64 = 1;
/// Those are cut short after about this many steps.
const OTHER_RULES_STEPS: u64 = 600;

/// Events are counted over one part in this many of the usual games.
const COUNTING_PART: u64 = 100;

pub struct Test {
    pub game: String,
}

pub struct TestResult {
    pub rule_sets: usize,
    /// The games that passed every check.
    pub checked_games: u64,
    pub remarks: Remarks,
    /// Each problem is listed once, with the first game that showed it.
    pub problems: Vec<RuleViolation>,
    /// The games under the default rules in which events and endings were counted.
    pub counted_games: u64,
    pub unfinished_games: u64,
    /// The indices of the events that happened in none of the counted games.
    pub unseen_events: Vec<usize>,
    /// Only for a game with no problems.
    pub unreached: Vec<Unreached>,
}

/// A break of the engine's rules or of the script's own checks.
pub struct RuleViolation {
    pub error: Error,
    /// The table and the number of a game of the usual seed that shows it. An example has none.
    pub game: Option<(Variant, u64)>,
}

impl Study for Test {
    type Result = TestResult;

    fn run(&self, executor: &Executor) -> Result<TestResult> {
        let entry = executor.catalogue.unvalidated(&self.game)?;
        let spec = &entry.spec;
        let rule_sets = conformance::rule_sets(entry);
        let mut problems = Vec::new();
        let mut tallies = Vec::new();
        let mut checked_games = 0;
        let mut remarks = Remarks::default();
        executor.budget.stage("Testing", Cost::games(OTHER_RULES_GAMES * rule_sets.len() as u64));
        for (index, rules) in rule_sets.iter().enumerate() {
            let is_default = index == 0;
            let games = if is_default { DEFAULT_RULES_GAMES } else { OTHER_RULES_GAMES };
            let affordable = (OTHER_RULES_STEPS * remarks.turns).div_ceil(remarks.steps.max(1));
            let max_turns = u64::from(rules.max_turns()).min(if is_default {
                u64::MAX
            } else {
                affordable.max(1)
            });
            let rules = &rules.clone().with("max_turns", Value::Whole(max_turns as u32));
            for variant in conformance::tables(entry, rules) {
                executor.go_on()?;
                let mut game_number = 0;
                let mut examine = || {
                    let table = executor.seat(&variant)?;
                    let rotation = variant.rotation();
                    while game_number < games {
                        let remarks = is_default.then_some(&mut remarks);
                        conformance::examine(table.as_ref(), rotation, game_number, remarks)?;
                        game_number += 1;
                        checked_games += 1;
                    }
                    Ok(table)
                };
                match caught(&mut examine).and_then(|examined| examined) {
                    Ok(table) if is_default => {
                        let mut results = GameResults::default();
                        let mut tally = Tally::new(variant.rotation(), spec.events.len());
                        let numbers = 0..spec.default_games.div_ceil(COUNTING_PART);
                        match caught(|| table.play(Seed::USUAL, numbers, &mut results)) {
                            Ok(()) => tally.add(&results, &mut Vec::new()),
                            Err(error) => {
                                let game = Some((variant, results.latest_game()));
                                problems.push(RuleViolation { error, game });
                            }
                        }
                        tallies.push(tally);
                    }
                    Ok(_) => {}
                    Err(error) => {
                        problems.push(RuleViolation { error, game: Some((variant, game_number)) })
                    }
                }
            }
            executor.go_on()?;
            executor.progress.advance(Cost::games(OTHER_RULES_GAMES));
            // What is wrong under the defaults would only show again under every other set.
            if is_default && !problems.is_empty() {
                break;
            }
        }

        let mut problems = without_repeats(problems);
        if let Some(script) = &entry.script {
            if problems.is_empty() && script.invariants > 0 {
                problems = invariants::breaches(entry, executor, &rule_sets)?;
            }
            problems.extend(
                script
                    .failed_examples()
                    .into_iter()
                    .map(|error| RuleViolation { error, game: None }),
            );
        }
        let mut unreached = Vec::new();
        if problems.is_empty() {
            match coverage::unreached(entry, executor, &rule_sets)? {
                Ok(lines) => unreached = lines,
                Err(failure) => problems.push(*failure),
            }
        }

        let total = |measure| tallies.iter().map(|tally| tally.sums(measure).sum).sum::<u128>();
        let counted_games: u64 = tallies.iter().map(Tally::games).sum();
        Ok(TestResult {
            rule_sets: rule_sets.len(),
            checked_games,
            remarks,
            unreached,
            problems,
            counted_games,
            unfinished_games: counted_games - total(Measure::Finished) as u64,
            unseen_events: (0..spec.events.len())
                .filter(|&event| total(Measure::Event(event)) == 0)
                .collect(),
        })
    }
}

/// Two problems are the same if they arise at one place and differ only in their numbers.
fn without_repeats(mut problems: Vec<RuleViolation>) -> Vec<RuleViolation> {
    let mut seen = BTreeSet::new();
    problems.retain(|RuleViolation { error, .. }| {
        let cause = error.cause.replace(|letter: char| letter.is_ascii_digit(), "");
        seen.insert((cause, error.place.clone()))
    });
    problems
}
