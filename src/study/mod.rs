//! The questions that a designer can ask. Each takes a typed request, and gives a typed result.

pub mod audit;
pub mod claims;
pub mod compare;
pub mod games;
pub mod learning;
pub mod logs;
pub mod meta;
pub mod plans;
pub mod rank;
pub mod readings;
pub mod replay;
pub mod run;
pub mod since;
pub mod solve;
pub mod test;
#[cfg(test)]
mod tests;
pub mod ties;
pub mod tournament;
pub mod train;
pub mod tune;
pub mod worth;

use crate::error::Result;
use crate::executor::Executor;

/// A question, with all that its answer depends on.
pub trait Study {
    /// What it measured and decided: figures, and verdicts as enums. It holds no sentences.
    type Result;

    /// After an interrupt, the result of the work done so far, which says that it is partial.
    fn run(&self, executor: &Executor) -> Result<Self::Result>;
}
