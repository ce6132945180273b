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
mod measuring;
mod prices;
mod question;
mod repair;
mod result;
mod rows;
mod sampled;
mod slips;
mod staples;
#[cfg(test)]
mod tests;
mod trial;
mod twins;

pub use experiment::Experiment;
pub use prices::{Column, stepped};
pub use question::{Rank, SheetCopy, taught};
pub use repair::{Figure, Gain, numbers_of};
pub use result::{CardRanking, Factions, Fix, Group, RankResult, RankedCard, Ranking, Test};
pub use slips::Slip;

use super::{Study, since};
use crate::error::Result;
use crate::executor::Executor;
use cards::{Prices, Scope};

impl Study for Rank {
    type Result = RankResult;

    fn run(&self, executor: &Executor) -> Result<RankResult> {
        let is_whole = self.only.is_none();
        let prices = if self.part < 1.0 { Prices::OfFlaws } else { Prices::All };
        let scope = Scope { repairs: is_whole, prices, rechecks: true, plans: is_whole };
        let (experiment, ranking) =
            self.rank(executor, scope, |experiment, level, of_the_panel| {
                let own = of_the_panel + experiment.cost_of_a_ranking(level, scope);
                executor.budget.plan_anew(own + self.cost_of_a_fix(experiment, level));
            })?;
        let learner = ranking.strength.as_ref().filter(|_| is_whole);
        let players = learner.map(|strength| since::players(&experiment, strength)).transpose()?;
        let is_to_be_fixed = !self.copies.is_empty() && executor.go_on().is_ok();
        let fix = is_to_be_fixed.then(|| self.fix(&experiment, &ranking)).transpose()?;
        Ok(RankResult {
            // The script is read again for these, and may be in the middle of an edit by now.
            slips: slips::find(&experiment, &ranking).unwrap_or_default(),
            ranking,
            fix,
            players: players.unwrap_or_default(),
            partial: executor.interrupt().is_raised(),
        })
    }
}
