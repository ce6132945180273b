//! One side against a table of another player: how it does, and what it takes.

use super::PlanSearch;
use crate::catalogue::{Player, Variant};
use crate::engine::Seed;
use crate::engine::inspection::{CardGames, Lens, Trials};
use crate::error::Result;
use crate::executor::Batch;
use crate::stats::{Confidence, Estimate};

/// A game that a plan wins is sought among so many.
const EXAMPLES: u64 = 24;

impl PlanSearch<'_> {
    /// The `player` has each side in turn, for about so many games in all.
    pub(super) fn meet(
        &self,
        [player, others]: [&Player; 2],
        seed: Seed,
        games: u64,
    ) -> Result<CardGames> {
        let (lab, objective) = (self.lab, self.lab.objective);
        let is_one_player = player == others || objective.sides == 1;
        let (shifts, mut seen) =
            (if is_one_player { 1 } else { objective.sides }, CardGames::default());
        let each = games.div_ceil(shifts as u64);
        for side in 0..shifts {
            let mut table = Variant { rotate: false, ..lab.table(player, others) };
            table.players.rotate_right(side);
            let trials = Trials {
                engine: Trials::ENGINE,
                takes: self.takes.clone(),
                prices: vec![None; self.takes.keys.len()],
                sides: objective.sides,
                watched: (!is_one_player).then_some(side),
                ..Trials::default()
            };
            let first = side as u64 * each;
            let batch = Batch::new(vec![lab.entry.playable(&table).0], seed, first..first + each);
            let played =
                lab.executor.play(&Batch { lens: Some(Lens::Cards(trials.into())), ..batch })?;
            lab.executor.go_on()?;
            seen.merge(&played.inspection.cards);
        }
        Ok(seen)
    }

    /// The watched side's share or, with the games of a table without it, its gain.
    pub(super) fn size(
        &self,
        seen: &CardGames,
        without: &CardGames,
        confidence: Confidence,
    ) -> Estimate {
        let mean = |seen: &CardGames| {
            let mean = seen.results.mean(self.scale.top() / 2.0, confidence);
            mean.expect("a game has been played")
        };
        match self.lab.objective.has_shares() {
            true => mean(seen).scaled(self.lab.objective.members() as f64).clamped(0.0, 1.0),
            false => mean(seen).minus(mean(without)),
        }
    }

    pub(super) fn example(&self, player: &Player) -> Result<(Variant, u64)> {
        let table = self.lab.table(player, self.player);
        let seated = self.lab.executor.seat(&self.lab.entry.playable(&table).0)?;
        let is_won = |&game: &u64| {
            let played = seated.records(self.lab.sampling.seed, game..game + 1).games[0].0;
            let seat = table.rotation().first_player_in(game);
            played.outcome.is_some_and(|outcome| outcome.is_won_by(seat, table.players.len()))
        };
        let game = crate::failure::caught(|| (0..EXAMPLES).find(is_won))?.unwrap_or(0);
        Ok((table, game))
    }
}
