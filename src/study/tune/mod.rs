//! `tune`: which numbers should I change?

mod adapt;
mod campaign;
mod goal;
mod rules;
mod search;
mod space;
mod strategy;
#[cfg(test)]
mod tests;
mod verdict;

pub use goal::{Goal, metrics};
pub use rules::TuneRules;
pub use space::Space;
pub use strategy::TuneStrategy;

/// The findings show this many of the best.
const SHOWN: usize = 3;
