//! Guessing a position from what one seat has observed.

use super::{Chance, Digest, Game, Observation, Sampler, Seat};

/// Only a game that hides information needs more than the defaults.
pub trait Determinize: Game {
    /// Whether every strategy of this game sees only [`Game::view`], and so needs no new deal.
    fn guards_its_views(&self) -> bool {
        false
    }

    /// Deals anew all that `seat` cannot see. The result may depend only on what it can see.
    /// Strategies are shown such a copy, never the real state. A game with [`Self::guesses`] is not asked.
    fn determinize(&self, _state: &mut Self::State, _seat: Seat, _chance: &mut impl Chance) {}

    /// For a game in which a guess takes work: some positions that the seat to choose cannot tell from
    /// this one, made from what it knows, in about the time of `tries` games. It may find none.
    fn guesses(
        &self,
        _state: &Self::State,
        _seat: Seat,
        _tries: u32,
        _rng: &mut Sampler,
    ) -> Option<Vec<Self::State>> {
        None
    }

    /// The question put to the seat, if `rng` finds that a roll just before it matters, and that the
    /// seat is not shown it. That is a secret, or dice that were meant to be in the state.
    fn unseen_roll(&self, _state: &Self::State, _seat: Seat, _rng: &mut Sampler) -> Option<String> {
        None
    }

    /// Equal where the seat to choose cannot tell two positions apart.
    fn information_set(&self, state: &Self::State, seat: Seat) -> Digest {
        Observation::new(self, state, seat).key()
    }

    /// This position will only be played to its end, and never copied or guessed from.
    #[inline(always)]
    fn start_playout(&self, _state: &mut Self::State) {}
}
