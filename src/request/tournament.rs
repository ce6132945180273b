//! The field of players that a tournament or a search is given.

use crate::catalogue::{Entry, Player};
use crate::error::Result;
use crate::input::typed::Typed;

/// The typed players with their ranges spelled out or, with none, the game's own and `random`.
pub fn players(entry: &Entry, typed: &[Typed]) -> Result<Vec<Player>> {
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
