//! One way of playing a game, as plain data.

use super::{FixedTeams, Player, PlayerKind};
use crate::engine::Rotation;
use crate::error::{Error, Result};
use crate::game::{GameSpec, Settings, Sides};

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

    /// The places of the players to name: one for each team where partners are always the same
    /// player, and otherwise all.
    pub fn named_players(&self, sides: Sides) -> Vec<usize> {
        FixedTeams::of(sides, self.players.len())
            .filter(|teams| !self.rotate || teams.survive_rotation())
            .and_then(|teams| teams.first_seats(&self.players))
            .unwrap_or_else(|| (0..self.players.len()).collect())
    }

    /// No two players may have the same faction.
    pub fn check_factions(&self, game: &GameSpec) -> Result<()> {
        let fixed = self.players.iter().filter_map(|player| player.config.faction);
        let is_shared =
            |faction: &usize| fixed.clone().filter(|other| other == faction).count() > 1;
        let Some(faction) = fixed.clone().find(is_shared) else { return Ok(()) };
        let faction = &game.factions[faction];
        let first = &self.players.iter().find(|player| player.config.faction.is_some());
        let fills_seats = self.players.iter().filter(|player| Some(*player) == *first).count() > 1;
        let error = Error::input(format!("only one player can have the faction `{faction}`"));
        Err(error.fix(match fills_seats {
            true => format!(
                "A player who sits in several seats cannot have a faction. In `run`, give `-p` once for each of the {} seats, and `faction={faction}` to only one.",
                self.players.len()
            ),
            false => "Give each another faction. A player with none is dealt one.".into(),
        }))
    }

    pub fn is_learned(&self) -> bool {
        self.players.iter().any(|player| matches!(player.kind, PlayerKind::Learned(_)))
    }

    /// Whether anyone at the table needs the solver.
    pub fn is_solved(&self) -> bool {
        self.players.iter().any(|player| player.kind.is_solved())
    }
}
