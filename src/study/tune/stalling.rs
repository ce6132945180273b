//! Keeps `tune` from meeting a target by stopping games from ending.
//!
//! Shares leave unfinished games out, so rules that cut most games short can look fair.

use super::candidate::RulesCandidate;
use super::goal::{HOPELESS, TuneGoal};
use super::goal::{Measured, of_table, total};
use crate::measure::bounds::Range;
use crate::measure::{MANY_UNFINISHED, Metric};
use crate::stats::Estimate;

/// The largest part of a candidate's games that may fail to end.
#[derive(Debug, Clone, Copy)]
pub struct StallLimit(f64);

/// The part of the games that are unfinished or endless.
fn rate(measured: &Measured) -> Estimate {
    let rates = measured.iter().filter(|(metric, _)| metric.counts_unfinished_games());
    total(rates.filter_map(|(_, &rate)| rate))
}

impl RulesCandidate {
    /// The part of the games that do not end, at the setting where that is largest.
    pub fn stall_rate(&self) -> Estimate {
        let rates = self.tables.iter().map(|table| rate(&of_table(&table.figures)));
        rates.max_by(|a, b| a.value.total_cmp(&b.value)).expect("there is a setting")
    }
}

impl StallLimit {
    /// A few games, beyond any many that today's rules already have. `None` if a goal sets its own.
    pub fn new(goals: &[TuneGoal], today: &RulesCandidate) -> Option<Self> {
        let today = today.stall_rate();
        let already = if today.value > MANY_UNFINISHED { today.high } else { 0.0 };
        let has_own = goals.iter().any(|goal| goal.metric.counts_unfinished_games());
        (!has_own).then_some(Self(already + MANY_UNFINISHED))
    }

    pub fn is_passed_by(self, candidate: &RulesCandidate) -> bool {
        candidate.stall_rate().value > self.0
    }

    /// A goal whose measuring gives all that [`Self::miss`] needs.
    pub(super) fn goal(self) -> TuneGoal {
        TuneGoal { metric: Metric::UnfinishedRate, range: Range { min: None, max: Some(self.0) } }
    }

    /// Rules that pass the limit rank below all that do not.
    pub(super) fn miss(self, measured: &Measured) -> Estimate {
        let rate = rate(measured);
        let [low, value] = [rate.low, rate.value].map(|rate| HOPELESS * f64::from(rate > self.0));
        Estimate { value, low, high: value }
    }
}
