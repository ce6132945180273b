//! `audit`: what is wrong with my game?

mod auditor;
pub mod balance;
pub mod choices;
pub mod comebacks;
pub mod endings;
pub mod events;
mod evidence;
mod finding;
pub mod items;
mod learned;
mod level;
pub mod options;
mod result;
pub mod seats;
pub mod skill;
pub mod strategies;
#[cfg(test)]
mod tests;
mod thresholds;
mod weak_play;

pub use evidence::{Evidence, SkipReason};
pub use finding::{Finding, FindingStatus, Topic};
pub use level::MeasuredLevel;
pub use result::AuditResult;
pub use skill::reward;
pub use thresholds::{LARGE_EDGE, MANY_DRAWS, threshold_options};
pub use weak_play::WeakPlay;

use super::Study;
use crate::catalogue::Player;
use crate::error::{Kind, Result};
use crate::executor::Executor;
use crate::game::{GameSpec, Settings};
use crate::lab::Level;
use crate::lab::Sampling;
use crate::lab::objective::{Objective, Yardstick};
use crate::measure::Metric;
use auditor::Auditor;
use result::CheckResult;

#[derive(Clone)]
pub struct Audit {
    pub game: String,
    pub rules: Settings,
    /// The strategies to set against each other. The first stands for ordinary play.
    pub players: Vec<Player>,
    /// The strongest play to try. With none, best play or else learned play.
    pub level: Option<Level>,
    /// With none, there is no learned play.
    pub learner: Option<Player>,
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
    pub metrics: fn() -> Vec<Metric>,
    run: fn(&Auditor, &mut CheckResult) -> Result<()>,
}

pub const CHECKS: [AuditCheck; 10] = [
    AuditCheck { name: "seats", metrics: Vec::new, run: seats::check },
    AuditCheck { name: "endings", metrics: || vec![Metric::TurnsTail], run: endings::check },
    AuditCheck {
        name: "skill",
        metrics: || vec![Metric::AgainstRandom, Metric::UpsetRate, Metric::Skill],
        run: skill::check,
    },
    AuditCheck { name: "strategies", metrics: || vec![Metric::Dominance], run: strategies::check },
    AuditCheck {
        name: "choices",
        metrics: || vec![Metric::NoChoiceRate],
        run: choices::forced_turns,
    },
    AuditCheck { name: "moves", metrics: || vec![Metric::MoveRate], run: choices::moves },
    AuditCheck { name: "events", metrics: Vec::new, run: events::check },
    AuditCheck {
        name: "comebacks",
        metrics: || vec![Metric::DecidedAt, Metric::ComebackRate, Metric::LeadChanges],
        run: comebacks::check,
    },
    AuditCheck {
        name: "items",
        metrics: || vec![Metric::Worth, Metric::BuyRate],
        run: items::check,
    },
    AuditCheck {
        name: "options",
        metrics: || {
            vec![
                Metric::Difference(Metric::FirstSeatEdge.into()),
                Metric::Difference(Metric::MeanTurns.into()),
            ]
        },
        run: options::check,
    },
];

/// All that an audit of this game can give.
pub fn metrics(spec: &GameSpec) -> Vec<Metric> {
    Objective::metrics(spec, |objective| {
        let of_checks = CHECKS.iter().flat_map(|check| (check.metrics)());
        let in_its_terms = of_checks.filter_map(|metric| match metric {
            Metric::Worth | Metric::Dominance if !objective.has_shares() => {
                Some(Metric::Difference(objective.metric().into()))
            }
            Metric::UpsetRate if !objective.has_shares() => None,
            Metric::AgainstRandom if objective.yardstick == Yardstick::Payoff => None,
            Metric::Difference(of) if *of == Metric::FirstSeatEdge => {
                Some(options::balance(spec).difference_metric(spec))
            }
            metric => Some(metric),
        });
        Metric::of_a_game(spec).chain(in_its_terms).chain([Metric::Flaws]).collect()
    })
}

/// The check that gives a metric, or `None` if it needs them all or several can give it.
pub fn check_for(metric: &Metric) -> Option<&'static str> {
    match (CHECKS.iter().find(|check| (check.metrics)().contains(metric)), metric) {
        (Some(check), _) => Some(check.name),
        (None, Metric::Flaws | Metric::Difference(_) | Metric::PlayerPayoff(0)) => None,
        (None, _) => Some(CHECKS[0].name),
    }
}

impl Study for Audit {
    type Result = AuditResult;

    fn run(&self, executor: &Executor) -> Result<AuditResult> {
        let auditor = Auditor::new(self, executor)?;
        auditor.announce();
        let mut checks = Vec::new();
        for check in self.checks.iter().map(|&index| &CHECKS[index]) {
            let number = checks.len() + 1;
            auditor.begin(format!("Check {number} of {}, {}", self.checks.len(), check.name));
            let mut result = CheckResult::default();
            match (check.run)(&auditor, &mut result)
                .and_then(|()| auditor.weigh_levels(&mut result))
            {
                Err(error) if error.kind == Kind::Interrupted && !checks.is_empty() => break,
                checked => checked?,
            }
            auditor.weigh_learned_play(&mut result);
            checks.push(result);
        }
        let is_partial = checks.len() < self.checks.len();
        let Auditor { seats, budget, strength, .. } = auditor;
        Ok(AuditResult { seats, budget, checks, is_partial, strength: strength.into_inner() })
    }
}
