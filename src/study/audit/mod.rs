//! `audit`: what is wrong with my game?

mod answers;
mod auditor;
pub mod balance;
pub mod choices;
pub mod comebacks;
pub mod endings;
pub mod events;
pub mod evidence;
mod finding;
pub mod items;
mod learned;
mod level;
pub mod options;
mod paths;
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

use super::Study;
use crate::catalogue::Player;
use crate::error::{Kind, Result};
use crate::executor::{Cost, Executor};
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
    /// About how many budgets of games it plays.
    budgets: f64,
    /// Whether it is made again with a weaker learner. The others have their own answer to that, or use no learner.
    is_rechecked: bool,
}

pub const CHECKS: [AuditCheck; 10] = [
    AuditCheck {
        name: "seats",
        metrics: Vec::new,
        run: seats::check,
        budgets: 3.2,
        is_rechecked: true,
    },
    AuditCheck {
        name: "endings",
        metrics: || vec![Metric::TurnsTail],
        run: endings::check,
        budgets: 0.1,
        is_rechecked: true,
    },
    AuditCheck {
        name: "skill",
        metrics: || vec![Metric::AgainstRandom, Metric::UpsetRate, Metric::Skill],
        run: skill::check,
        budgets: 10.0,
        is_rechecked: false,
    },
    AuditCheck {
        name: "strategies",
        metrics: || vec![Metric::Dominance],
        run: |auditor, result| {
            strategies::check(auditor, result).and_then(|()| paths::check(auditor, result))
        },
        budgets: 8.0,
        is_rechecked: false,
    },
    AuditCheck {
        name: "choices",
        metrics: || vec![Metric::NoChoiceRate],
        run: choices::forced_turns,
        budgets: 0.1,
        is_rechecked: true,
    },
    AuditCheck {
        name: "moves",
        metrics: || vec![Metric::MoveRate],
        run: choices::moves,
        budgets: 1.0,
        is_rechecked: true,
    },
    AuditCheck {
        name: "events",
        metrics: Vec::new,
        run: events::check,
        budgets: 0.5,
        is_rechecked: false,
    },
    AuditCheck {
        name: "comebacks",
        metrics: || vec![Metric::DecidedAt, Metric::ComebackRate, Metric::LeadChanges],
        run: comebacks::check,
        budgets: 5.0,
        is_rechecked: true,
    },
    AuditCheck {
        name: "items",
        metrics: || vec![Metric::Worth, Metric::BuyRate],
        run: items::check,
        budgets: 4.0,
        is_rechecked: false,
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
        budgets: 4.0,
        is_rechecked: false,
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
        let wanted = self.checks.iter().map(|&index| &CHECKS[index]);
        let budget = Cost::of_a_game(&auditor.matchup(auditor.ordinary, auditor.ordinary))
            * auditor.budget as f64;
        executor.budget.plan(budget * wanted.clone().map(|check| check.budgets).sum::<f64>());
        let (mut checks, mut weaker) = (Vec::new(), None);
        for check in wanted {
            let doing =
                format!("Check {} of {}, {}", checks.len() + 1, self.checks.len(), check.name);
            executor.budget.stage(&doing, budget * check.budgets);
            match check.make(&auditor, &mut weaker) {
                Err(error) if error.kind == Kind::Interrupted && !checks.is_empty() => break,
                result => checks.push(result?),
            }
        }
        let is_partial = checks.len() < self.checks.len();
        let Auditor { seats, budget, panel, .. } = auditor;
        let strength = panel.into_inner().and_then(|panel| panel.strength);
        Ok(AuditResult { seats, budget, checks, is_partial, strength })
    }
}

impl AuditCheck {
    /// `weaker` is the audit with a weaker learner, once a check has needed that.
    fn make<'a>(
        &self,
        auditor: &Auditor<'a>,
        weaker: &mut Option<Auditor<'a>>,
    ) -> Result<CheckResult> {
        let mut result = CheckResult::default();
        (self.run)(auditor, &mut result)?;
        auditor.weigh_levels(&mut result)?;
        auditor.weigh_learned_play(&mut result);
        let rests_on_the_learner = result.is_learned || result.data.is_learned();
        if self.is_rechecked && rests_on_the_learner && auditor.doubt_of_the_learner().is_none() {
            if weaker.is_none() {
                *weaker = auditor.with_weaker_learner()?;
            }
            let mut again = CheckResult::default();
            weaker.iter().try_for_each(|weaker| (self.run)(weaker, &mut again))?;
            result.weigh_against(again);
        }
        Ok(result)
    }
}
