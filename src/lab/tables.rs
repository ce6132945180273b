//! A game under one set of rules, and the measurements that every study makes of it.

use super::objective::{Advantage, Objective, Scale};
use super::sampling::{Effort, Sampling};
use super::streams::Stream;
use crate::catalogue::{Entry, Player, Variant};
use crate::engine::Measure;
use crate::error::Result;
use crate::executor::{Cost, Executor};
use crate::game::Settings;
use crate::measure::figures::Figures;
use crate::measure::sample::Sample;

/// The spread of payoffs is taken from at most this many games.
const GAMES_FOR_A_SCALE: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct Lab<'a> {
    pub executor: &'a Executor<'a>,
    pub entry: &'a Entry,
    pub rules: &'a Settings,
    pub objective: Objective,
    pub sampling: Sampling,
}

impl<'a> Lab<'a> {
    pub fn new(
        executor: &'a Executor,
        game: &str,
        rules: &'a Settings,
        sampling: Sampling,
    ) -> Result<Self> {
        let entry = executor.catalogue.game(game)?;
        let objective = Objective::of(&entry.spec, entry.seats(rules)).with_no_lone_share();
        Ok(Self { executor, entry, rules, objective, sampling })
    }

    pub fn with(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    /// The same game under other rules, with as many seats.
    pub fn under<'b>(self, rules: &'b Settings) -> Lab<'b>
    where
        'a: 'b,
    {
        Lab { rules, ..self }
    }

    pub fn playing(self, games: u64) -> Self {
        self.with(Sampling { effort: Effort::Games(games), ..self.sampling })
    }

    /// One side for `player`, and every other seat for `others`.
    pub fn table(&self, player: &Player, others: &Player) -> Variant {
        self.objective.variant(&self.entry.spec.name, self.rules, [player, others])
    }

    /// What sampling one table costs.
    pub fn cost(&self, table: &Variant) -> Result<Cost> {
        self.sampling.cost(self.executor, table)
    }

    /// What [`Self::advantage`] costs. A gain takes a second table.
    pub fn cost_of_advantage(&self, table: &Variant) -> Result<Cost> {
        Ok(self.cost(table)? * if self.objective.has_shares() { 1.0 } else { 2.0 })
    }

    /// An interrupt is an error, as a part of the games would be taken for all.
    pub fn sample(&self, table: &Variant) -> Result<Sample> {
        let table = self.entry.playable(table).0;
        let sample = self.sampling.sample(self.executor, &table, &[Measure::PlayerPoints(0)])?;
        self.executor.go_on().map(|()| sample)
    }

    pub fn figures(&self, table: &Variant) -> Result<Figures> {
        let (playable, bounds) = self.entry.playable(table);
        Ok(Figures::sampled(
            &self.entry.spec,
            &playable,
            bounds,
            self.sampling.seed,
            &self.sample(table)?,
        ))
    }

    /// The first side's advantage at the first table. The second is the same table without that side's player.
    pub fn advantage_at(&self, tables: &[Variant; 2]) -> Result<Advantage> {
        let play = |table: &Variant, sampling| self.with(sampling).sample(table);
        self.objective.sample(&self.entry.spec, tables.each_ref(), self.sampling, play)
    }

    pub fn advantage(&self, player: &Player, others: &Player) -> Result<Advantage> {
        self.advantage_at(&[player, others].map(|first| self.table(first, others)))
    }

    /// What an advantage is measured in. `table` is played only in a game of payoffs, for their spread.
    pub fn scale(&self, table: &Variant, games: u64) -> Result<Scale> {
        let sampling = self.sampling.for_search(Stream::ROUNDS, games.min(GAMES_FOR_A_SCALE));
        self.objective.scale(|| self.with(sampling).sample(table))
    }
}
