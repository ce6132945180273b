//! `tune`: which numbers should I change?

mod adapt;
mod campaign;
mod goal;
mod search;
mod space;
mod strategy;
#[cfg(test)]
mod tests;
mod tuner;
mod verdict;

pub use goal::{Goal, metrics};
pub use space::Space;
pub use strategy::TuneStrategy;
pub use tuner::TuneRules;

/// The findings show this many of the best.
const SHOWN: usize = 3;
