//! `tune`: which numbers should I change?

mod adapt;
mod candidate;
mod exact;
mod goal;
mod question;
mod rules;
mod stalling;
mod strategy;
#[cfg(test)]
mod tests;
mod tuner;

pub use crate::lab::search::grid::SearchResult;
pub use crate::lab::search::space::Space;
pub use candidate::{MeasuredTable, RulesCandidate, SideEffect};
pub use goal::{TuneGoal, metrics};
pub use question::{NoBestPlay, TuneRules};
pub use rules::TunedRules;
pub use strategy::{RangeEnd, StrategyCandidate, StrategyGain, TuneStrategy, TunedStrategy};

/// A result keeps this many of the best candidates.
const KEPT: usize = 3;
