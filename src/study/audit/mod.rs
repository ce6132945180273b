//! `audit`: what is wrong with my game?

mod auditor;
pub mod choices;
pub mod comebacks;
pub mod endings;
mod evidence;
mod finding;
pub mod items;
mod level;
pub mod options;
mod result;
pub mod seats;
pub mod skill;
pub mod strategies;
#[cfg(test)]
mod tests;
mod thresholds;

pub use evidence::{Evidence, SkipReason};
pub use finding::{Finding, FindingStatus, Topic};
pub use level::MeasuredLevel;
pub use result::AuditResult;
pub use skill::reward;
pub use thresholds::threshold_options;

use super::{Sampling, Study};
use crate::catalogue::Player;
use crate::error::{Kind, Result};
use crate::executor::Executor;
use crate::game::Settings;
use crate::measure::data::FLAWS;
use auditor::Auditor;
use result::CheckResult;

#[derive(Clone)]
pub struct Audit {
    pub game: String,
    pub rules: Settings,
    /// The strategies to set against each other. The first stands for ordinary play.
    pub players: Vec<Player>,
    /// A value for each of [`threshold_options`].
    pub thresholds: Settings,
    /// Indices into [`CHECKS`], in rising order.
    pub checks: Vec<usize>,
    pub sampling: Sampling,
}

/// One part of an audit. Its figures do not depend on which other checks are run.
pub struct AuditCheck {
    pub name: &'static str,
    /// The metrics that it gives, besides those that every matchup has.
    pub metrics: &'static [&'static str],
    run: fn(&Auditor, &mut CheckResult) -> Result<()>,
}

pub const CHECKS: [AuditCheck; 10] = [
    AuditCheck { name: "seats", metrics: &[], run: seats::check },
    AuditCheck { name: "endings", metrics: &["turns.tail"], run: endings::check },
    AuditCheck {
        name: "skill",
        metrics: &["against_random", "upset_rate", "skill"],
        run: skill::check,
    },
    AuditCheck { name: "strategies", metrics: &["dominance"], run: strategies::check },
    AuditCheck { name: "choices", metrics: &["no_choice_rate"], run: choices::forced_turns },
    AuditCheck { name: "moves", metrics: &["move_rate"], run: choices::moves },
    AuditCheck { name: "events", metrics: &[], run: choices::events },
    AuditCheck {
        name: "comebacks",
        metrics: &["decided_at", "comeback_rate", "lead_changes"],
        run: comebacks::check,
    },
    AuditCheck { name: "items", metrics: &["worth", "buy_rate"], run: items::check },
    AuditCheck {
        name: "options",
        metrics: &["difference.first_seat_edge", "difference.turns.mean"],
        run: options::check,
    },
];

/// The check that gives a metric, or `None` if the metric needs every check.
pub fn check_for(metric: &str) -> Option<&'static str> {
    let check = CHECKS.iter().find(|check| check.metrics.contains(&metric)).unwrap_or(&CHECKS[0]);
    (metric != FLAWS).then_some(check.name)
}

impl Study for Audit {
    type Result = AuditResult;

    fn run(&self, executor: &Executor) -> Result<AuditResult> {
        let auditor = Auditor::new(self, executor)?;
        let mut checks = Vec::new();
        for check in self.checks.iter().map(|&index| &CHECKS[index]) {
            let number = checks.len() + 1;
            auditor.begin(format!("Check {number} of {}, {}", self.checks.len(), check.name));
            let mut result = CheckResult::default();
            match (check.run)(&auditor, &mut result) {
                Err(error) if error.kind == Kind::Interrupted && !checks.is_empty() => break,
                checked => checked?,
            }
            checks.push(result);
        }
        let is_partial = checks.len() < self.checks.len();
        Ok(AuditResult { seats: auditor.seats, budget: auditor.budget, checks, is_partial })
    }
}
