//! A study's result as sentences, tables, charts and JSON. Nothing here plays or solves a game.

mod across;
#[cfg(test)]
mod advice_tests;
mod audit;
pub mod chart;
mod claims;
mod compare;
mod contenders;
pub mod exact;
pub mod findings;
mod games;
mod learning;
mod logs;
mod meta;
mod metrics;
mod objective;
pub mod opening;
pub mod phrases;
mod plans;
mod rank;
pub mod readings;
mod replay;
pub mod rounded;
mod run;
mod scores;
mod sides;
mod since;
mod solve;
pub mod summary;
mod test;
#[cfg(test)]
mod tests;
mod ties;
mod titles;
mod tournament;
mod train;
mod tune;
mod who_wins;
#[cfg(test)]
mod wording_tests;
pub mod words;
mod worth;

pub use across::Across;
pub use findings::Findings;
pub use meta::FOUND_DECKS;

use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::executor::{Cost, Executor};
use crate::study::Study;

/// A study whose result can be put into words.
pub trait Explain: Study {
    fn explain(&self, result: Self::Result, catalogue: &Catalogue) -> Result<Findings>;
}

/// Any study, with the type of its result hidden.
pub trait Answer {
    fn answer(&self, executor: &Executor) -> Result<Findings>;
}

impl<S: Explain> Answer for S {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        executor.budget.plan_anew(Cost::NOTHING);
        self.explain(self.run(executor)?, executor.catalogue)
    }
}
