//! `rank`: which cards and factions are broken, and what should their numbers be?
//!
//! A card is measured as `worth` measures an item: one side may take it, and the others may not. Learned
//! players are taught every card at many prices once, and are then used for all trials.

mod best;
mod card;
pub mod cards;
mod experiment;
mod factions;
mod fix;
mod measuring;
mod pairs;
mod prices;
mod question;
mod result;
mod rounds;
mod rows;
mod sampled;
mod staples;
#[cfg(test)]
mod tests;
mod trial;

pub use experiment::Experiment;
pub use prices::Column;
pub use question::{Rank, SheetCopy, taught};
pub use result::{CardRanking, Factions, Fix, Group, RankResult, RankedCard, Ranking};

use super::Study;
use crate::error::{Kind, Result};
use crate::executor::Executor;
use cards::Scope;

impl Study for Rank {
    type Result = RankResult;

    fn run(&self, executor: &Executor) -> Result<RankResult> {
        let scope = Scope { repairs: true, prices: true };
        let (experiment, ranking) = self.rank(executor, scope, |experiment, level| {
            let own = rounds::cost_of_a_panel(experiment, level)
                + experiment.cost_of_a_ranking(level, scope);
            executor.budget.plan_anew(own + self.cost_of_a_fix(experiment, level));
        })?;
        let is_to_be_fixed = !self.copies.is_empty() && executor.go_on().is_ok();
        let fix = match is_to_be_fixed.then(|| self.fix(&experiment, &ranking)) {
            Some(Err(error)) if error.kind == Kind::Interrupted => None,
            fix => fix.transpose()?,
        };
        Ok(RankResult { ranking, fix, partial: executor.interrupt().is_raised() })
    }
}
