//! `audit`: what is wrong with my game?

mod auditor;
mod choices;
mod comebacks;
mod endings;
mod finding;
mod items;
mod options;
mod seats;
mod skill;
mod strategies;
#[cfg(test)]
mod tests;
mod thresholds;
mod verdict;

pub use skill::reward;
pub use thresholds::thresholds;

use super::Sampling;
use crate::catalogue::Player;
use crate::error::{Kind, Result};
use crate::executor::Executor;
use crate::explain::{Answer, Findings, words};
use crate::game::Settings;
use crate::measure::data::FLAWS;
use auditor::Auditor;
use finding::Evidence;

#[derive(Clone)]
pub struct Audit {
    pub game: String,
    pub rules: Settings,
    /// The strategies to set against each other. The first stands for ordinary play.
    pub players: Vec<Player>,
    pub thresholds: Settings,
    /// Places in [`CHECKS`], in rising order.
    pub checks: Vec<usize>,
    pub sampling: Sampling,
}

/// One line of inquiry. Its figures are the same whichever others are made.
pub struct Check {
    pub name: &'static str,
    /// Besides those of a table of players.
    pub metrics: &'static [&'static str],
    make: fn(&Auditor, &mut Evidence) -> Result<()>,
}

pub const CHECKS: [Check; 10] = [
    Check { name: "seats", metrics: &[], make: seats::check },
    Check { name: "endings", metrics: &["turns.tail"], make: endings::check },
    Check {
        name: "skill",
        metrics: &["against_random", "upset_rate", "skill"],
        make: skill::check,
    },
    Check { name: "strategies", metrics: &["dominance"], make: strategies::check },
    Check { name: "choices", metrics: &["no_choice_rate"], make: choices::forced_turns },
    Check { name: "moves", metrics: &["move_rate"], make: choices::moves },
    Check { name: "events", metrics: &[], make: choices::events },
    Check {
        name: "comebacks",
        metrics: &["decided_at", "comeback_rate", "lead_changes"],
        make: comebacks::check,
    },
    Check { name: "items", metrics: &["worth", "buy_rate"], make: items::check },
    Check {
        name: "options",
        metrics: &["difference.first_seat_edge", "difference.turns.mean"],
        make: options::check,
    },
];

/// The check that gives a metric, or `None` if it takes them all.
pub fn check_for(metric: &str) -> Option<&'static str> {
    let check = CHECKS.iter().find(|check| check.metrics.contains(&metric)).unwrap_or(&CHECKS[0]);
    (metric != FLAWS).then_some(check.name)
}

impl Answer for Audit {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let (auditor, mut evidence, mut made) =
            (Auditor::new(self, executor)?, Evidence::default(), 0);
        for check in self.checks.iter().map(|&place| &CHECKS[place]) {
            auditor.begin(format!("Check {} of {}, {}", made + 1, self.checks.len(), check.name));
            let mut more = Evidence::default();
            match (check.make)(&auditor, &mut more) {
                Err(error) if error.kind == Kind::Interrupted && made > 0 => break,
                checked => checked?,
            }
            evidence.extend(more);
            made += 1;
        }
        let mut findings = verdict::findings(&auditor, evidence, made);
        words::rest_on(&mut findings, auditor.entry, &self.rules);
        Ok(findings)
    }
}
