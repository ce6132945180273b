//! One way of playing a game, as plain data.

use super::Player;
use crate::engine::Rotation;
use crate::game::Settings;

#[derive(Debug, Clone, PartialEq)]
pub struct Variant {
    pub game: String,
    pub rules: Settings,
    /// One for each seat, as they sit in the first game of a rotation.
    pub players: Vec<Player>,
    pub rotate: bool,
    /// An item whose purchase by the first player is noted.
    pub watch: Option<usize>,
}

impl Variant {
    /// `player` against a table of `others`, with seats rotated.
    pub fn one_against(
        game: &str,
        rules: &Settings,
        seats: usize,
        [player, others]: [&Player; 2],
    ) -> Self {
        let mut players = vec![others.clone(); seats];
        players[0] = player.clone();
        Self { game: game.into(), rules: rules.clone(), players, rotate: true, watch: None }
    }

    pub fn rotation(&self) -> Rotation {
        Rotation::of(&self.players, self.rotate)
    }

    pub fn has_one_player(&self) -> bool {
        self.players.iter().all(|player| *player == self.players[0])
    }

    /// Whether anyone at the table needs the solver.
    pub fn is_solved(&self) -> bool {
        self.players.iter().any(|player| player.kind.is_solved())
    }
}
