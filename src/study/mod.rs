//! The questions that a designer can ask, and the findings that answer them.

pub mod audit;
pub mod bounds;
pub mod chart;
pub mod claims;
pub mod compare;
pub mod data;
pub mod exact;
mod figures;
pub mod findings;
pub mod games;
mod metric;
mod readings;
pub mod replay;
pub mod request;
pub mod run;
mod sampling;
pub mod solve;
pub mod summary;
pub mod test;
#[cfg(test)]
mod tests;
pub mod tournament;
pub mod tune;
pub mod words;
pub mod worth;

pub use findings::Findings;
pub use sampling::{Effort, MAX_GAMES, Sampling};

use crate::error::Result;
use crate::executor::Executor;

/// A question, with all that its answer depends on.
pub trait Study {
    /// After an interrupt, findings from the work done so far, marked as partial.
    fn answer(&self, executor: &Executor) -> Result<Findings>;
}
