//! The players that a request names.

use super::Request;
use super::kind::Lineup;
use crate::catalogue::{Entry, Player, Variant};
use crate::error::{Error, Result};
use crate::game::Settings;
use crate::input::names;
use crate::input::typed::{Typed, given};
use crate::study::worth::PlayLevel;

impl Request {
    pub(super) fn players(&self, entry: &Entry) -> Result<Vec<Player>> {
        if self.kind.lineup == Lineup::Field {
            return field_of(entry, &self.players);
        }
        self.players.iter().map(|player| player.read(|typed| entry.player(typed))).collect()
    }

    pub(super) fn variant(&self, entry: &Entry, rules: Settings) -> Result<Variant> {
        self.players(entry)?;
        let default = match self.kind.lineup {
            Lineup::Table { default: Some(player) } => player,
            _ => entry.default_player(),
        };
        let variant = self
            .players
            .last()
            .unwrap_or(&self.game)
            .read(|_| entry.variant(rules, &self.players, default))?;
        Ok(Variant { rotate: variant.rotate && !self.fixed_seats, ..variant })
    }

    pub(super) fn level(&self) -> Result<Option<PlayLevel>> {
        given(&self.level, |typed| {
            Ok([PlayLevel::Best, PlayLevel::Simple]
                [names::find(typed, ["best", "simple"], "there is no level")?])
        })
    }

    /// The players, none of whom is the solver's.
    pub(super) fn simple_players(&self, entry: &Entry, fix: &str) -> Result<Vec<Player>> {
        let players = self.players(entry)?;
        match players.iter().find(|player| player.kind.is_solved()) {
            Some(player) => Err(Error::input(format!(
                "`-p` names the players of simple play, and `{}` is not one",
                player.name
            ))
            .fix(fix)),
            None => Ok(players),
        }
    }
}

/// The typed players with their ranges spelled out or, with none, the game's own and `random`.
pub fn field_of(entry: &Entry, typed: &[Typed]) -> Result<Vec<Player>> {
    let own = entry
        .strategies
        .iter()
        .map(|strategy| strategy.name.as_str())
        .chain(["random"])
        .filter(|_| typed.is_empty());
    let mut players: Vec<Player> = Vec::new();
    for typed in typed.iter().cloned().chain(own.map(Typed::argument)) {
        for player in typed.read(|typed| {
            Player::spell_out(typed)?
                .iter()
                .map(|name| entry.player(name))
                .collect::<Result<Vec<_>>>()
        })? {
            if !players.contains(&player) {
                players.push(player);
            }
        }
    }
    Ok(players)
}
