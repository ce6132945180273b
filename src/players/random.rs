//! The player with no plan.

use super::{Decision, Strategy};
use crate::game::{Chance, Playable};

/// Picks evenly among the legal moves.
#[derive(Clone, Copy)]
pub struct Random;

impl<G: Playable> Strategy<G> for Random {
    #[inline(always)]
    fn choose(&self, mut decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        rng.pick(decision.moves())
    }
}
