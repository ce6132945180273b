//! Whether a variant with scripts still plays the games that it did in [engine 1](crate::script::ENGINE).
//!
//! Most scripts do: they loop only over lists, or in ways where the order does not matter. Which
//! those are cannot be read from a script, so some games are played both ways and compared.

use super::{Catalogue, PlayerKind, Variant};
use crate::engine::{GameRecords, Seed};
use crate::error::Result;
use crate::failure::caught;
use crate::interrupt::Interrupt;
use crate::script::External;
use crate::solve::Limits;

/// The games that are compared: this part of the usual number, within these limits.
const PART: u64 = 50;
const GAMES: (u64, u64) = (200, 4000);

impl Catalogue {
    /// The same, but its scripts run as they did in engine 1.
    pub fn as_engine_1(&self) -> Self {
        let mut surroundings = self.surroundings.clone();
        surroundings.is_engine_1 = true;
        Self::of(&self.makers, surroundings)
    }

    /// `engine_1` is [`Self::as_engine_1`]. A script that fails either way has no games to keep.
    pub fn plays_as(&self, engine_1: &Self, variant: &Variant) -> Result<bool> {
        let entry = self.game(&variant.game)?;
        let games = (entry.spec.default_games / PART).clamp(GAMES.0, GAMES.1);
        // Players who search, solve or run elsewhere have not changed, so quick ones stand in.
        let mut tables = Vec::from(["random", entry.default_player()].map(|stand_in| {
            let names = variant.players.iter().map(|player| match player.kind {
                PlayerKind::Own { .. }
                | PlayerKind::Random
                | PlayerKind::External(External::Luau(..), _) => &player.name,
                _ => stand_in,
            });
            names.collect::<Vec<&str>>()
        }));
        tables.dedup();
        let play = |catalogue: &Self, players: &[&str]| -> Result<GameRecords> {
            let entry = catalogue.unvalidated(&variant.game)?;
            let rules = variant.rules.changes_from(&self.game(&variant.game)?.spec.defaults());
            let variant =
                entry.variant(entry.spec.rules(&rules.assignments())?, players, "random")?;
            let table = entry.seat(&variant, &Limits::new(0, Interrupt::default()))?;
            caught(|| table.records(Seed::USUAL, 0..games))
        };
        Ok(tables
            .iter()
            .all(|players| play(self, players).is_ok_and(|now| play(engine_1, players) == Ok(now))))
    }
}
