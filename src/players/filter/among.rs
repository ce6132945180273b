//! A player who may make only some of the moves of one choice.

use crate::game::{Chance, Playable};
use crate::players::{Decision, Strategy};

pub struct Among<'a, S> {
    pub player: &'a S,
    /// The places of the allowed moves, among all the legal ones.
    pub places: &'a [usize],
}

impl<G: Playable, S: Strategy<G>> Strategy<G> for Among<'_, S> {
    fn choose(&self, mut decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        let moves = decision.moves();
        if self.places.len() == moves.len() {
            return self.player.choose(decision, rng);
        }
        let allowed = Vec::from_iter(self.places.iter().map(|&place| moves[place]));
        self.player.choose_among(decision, &allowed, rng)
    }

    fn reads_guesses(&self) -> bool {
        self.player.reads_guesses()
    }
}
