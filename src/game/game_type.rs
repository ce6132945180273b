//! What kind of game it is, as data. Solvers, players and studies choose by it, and refuse by it.

use super::{MAX_SEATS, Seat};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameType {
    /// Whether some seat cannot see all of the state.
    pub hides_information: bool,
    pub has_simultaneous_moves: bool,
    pub sides: Sides,
    /// `Some` if players seek a payoff and not only a win.
    pub payoffs: Option<Payoffs>,
}

/// What a seat can be paid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Payoffs {
    /// From the least to the most.
    Within(i32, i32),
    /// Any number up to [`Self::LARGEST`] either way. The game does not say what is usual.
    Undeclared,
}

impl Payoffs {
    pub const LARGEST: i32 = 1_000_000;

    pub fn range(self) -> (i32, i32) {
        match self {
            Self::Within(least, most) => (least, most),
            Self::Undeclared => (-Self::LARGEST, Self::LARGEST),
        }
    }
}

/// Who wins and loses together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    /// Each seat plays for itself.
    Competitive,
    /// Each seat's team, as a place in [`super::GameSpec::teams`].
    Teams([u8; MAX_SEATS]),
    /// Seats join teams in play: see [`super::Game::side`].
    DealtTeams,
    Cooperative,
}

impl Default for GameType {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl GameType {
    /// Seats take turns, see everything, and each plays to win.
    pub const PLAIN: Self = Self {
        hides_information: false,
        has_simultaneous_moves: false,
        sides: Sides::Competitive,
        payoffs: None,
    };

    /// What makes shares of a win the wrong measure of this game, if anything does. It completes "it …".
    pub fn beyond_shares(self) -> Option<&'static str> {
        match (self.sides, self.payoffs) {
            (Sides::Teams(_) | Sides::DealtTeams, _) => Some("is played in teams"),
            (Sides::Cooperative, _) => Some("is co-operative"),
            (Sides::Competitive, Some(_)) => Some("is played for payoffs"),
            (Sides::Competitive, None) => None,
        }
    }
}

impl Sides {
    /// Counted from 0. Seats with the same side win and lose together. Until teams are dealt, each
    /// seat is a side.
    pub fn side_of(self, seat: Seat) -> usize {
        match self {
            Self::Competitive | Self::DealtTeams => seat.index(),
            Self::Teams(teams) => teams[seat.index()].into(),
            Self::Cooperative => 0,
        }
    }
}
