//! Guessing a position from what one seat has observed.

use super::{Chance, Game, Seat};

/// Only a game that hides information needs more than the defaults.
pub trait Determinize: Game {
    /// Whether every strategy of this game sees only [`Game::view`], and so needs no new deal.
    fn guards_its_views(&self) -> bool {
        false
    }

    /// Deals anew all that `seat` cannot see. The result may depend only on what it can see.
    /// Strategies are shown such a copy, never the real state.
    fn determinize(&self, _state: &mut Self::State, _seat: Seat, _chance: &mut impl Chance) {}
}
