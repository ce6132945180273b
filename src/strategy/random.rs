//! The player with no plan.

use super::{Decision, Strategy};
use crate::game::{Chance, Game};

/// Picks evenly among the legal moves.
#[derive(Clone, Copy)]
pub struct Random;

impl<G: Game> Strategy<G> for Random {
    #[inline(always)]
    fn choose(&self, mut decision: Decision<G>, luck: &mut impl Chance) -> G::Move {
        // The same draw as `pick`, with no wait for memory.
        if let &[first, second] = G::FIXED_MOVES {
            return std::hint::select_unpredictable(luck.below(2) == 0, first, second);
        }
        luck.pick(decision.moves())
    }
}
