//! Makes trials under whichever play the panel has.

use super::experiment::Experiment;
use super::trial::{Conditions, Measured, Survey};
use super::{best, sampled};
use crate::engine::inspection::{CardGames, Intervention};
use crate::error::Result;

impl Experiment<'_> {
    /// Sampled trials go on while they are open, for at most about this part of the budget.
    pub(super) fn measure(
        &self,
        conditions: &Conditions,
        trials: &[Intervention],
        part: f64,
        is_open: &dyn Fn(usize, &Measured) -> bool,
    ) -> Result<Survey> {
        match self.is_sampled() {
            true => sampled::measure(self, &self.panel.player, conditions, trials, part, is_open),
            false => best::measure(self, conditions, trials),
        }
    }

    /// How the cards are taken under the `conditions` of a `survey`. Best play's trials play no games.
    pub(super) fn usual_games(
        &self,
        conditions: &Conditions,
        survey: &mut Survey,
    ) -> Result<CardGames> {
        if self.is_sampled() {
            Ok(std::mem::take(&mut survey.usual))
        } else {
            best::uptake(self, conditions)
        }
    }
}
