//! `rank`: which cards, factions, answers and deals are broken, and what should their numbers be?
//!
//! A card is measured as `worth` measures an item: one side may take it, and the others may not. Learned
//! players are taught every card at many prices once, and are then used for all trials.

pub mod answers;
mod appeal;
mod best;
mod card;
pub mod cards;
mod combos;
pub mod deals;
mod experiment;
mod factions;
mod fix;
mod measuring;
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
mod twins;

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
        let scope = Scope { repairs: self.only.is_none(), prices: true };
        let (experiment, ranking) =
            self.rank(executor, scope, |experiment, level, of_the_panel| {
                let own = of_the_panel + experiment.cost_of_a_ranking(level, scope);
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
