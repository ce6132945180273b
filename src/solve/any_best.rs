//! Best play that picks evenly among equally good moves, where a [`Policy`] takes the first.

use std::sync::Arc;

use super::contest::Contest;
use super::{Policy, TIE};
use crate::error::Result;
use crate::game::{Chance, Enumerator, GameType, Next, Playable, Turn, Unobserved};
use crate::players::{Decision, Strategy};

pub struct AnyBest {
    pub policy: Arc<Policy>,
    contest: Contest,
    /// The side that the policy's values are of.
    side: usize,
}

impl AnyBest {
    /// The policy has kept its values, and they are those of whoever sits at `valued_seat`.
    pub fn new(
        policy: Arc<Policy>,
        game_type: GameType,
        seats: usize,
        valued_seat: usize,
    ) -> Result<Self> {
        let contest = policy.contest(game_type, seats)?;
        Ok(Self { policy, contest, side: contest.side_of(valued_seat) })
    }

    fn value<G: Playable>(&self, game: &G, from: &G::State, turn: u32, chosen: G::Move) -> f64 {
        let mut sum = 0.0;
        let listed = Enumerator::default().each(|chance| {
            let mut state = from.clone();
            let ended = game.play(&mut state, chosen, chance, &mut Unobserved) == Turn::Ends;
            let turn = turn + u32::from(ended);
            let value = match game.next(&state) {
                Next::Over(outcome) => self.contest.value(self.side, game, &state, outcome),
                _ if turn >= self.policy.numbering.cap => self.contest.endless(),
                _ => self.policy.appraise(game, &state, turn),
            };
            sum += chance.probability() * value;
        });
        listed.expect("the solver has listed these outcomes");
        sum
    }
}

impl<G: Playable> Strategy<G> for AnyBest {
    fn choose(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        let Decision { game, state, seat, turn, move_buffer } = decision;
        let first = self.policy.choose(Decision { game, state, seat, turn, move_buffer }, rng);
        let value = |chosen| self.value(game, state, turn, chosen);
        let best = value(first);
        // Once the game is lost every move is as good as another, which says nothing for any of them.
        let own = if self.contest.side_of(seat.index()) == self.side { best } else { 1.0 - best };
        if own <= TIE {
            return first;
        }
        move_buffer.clear();
        game.moves(state, seat, move_buffer);
        move_buffer.retain(|&other| (value(other) - best).abs() <= TIE);
        if move_buffer.len() > 1 { rng.pick(move_buffer) } else { first }
    }

    fn choose_among(
        &self,
        decision: Decision<G>,
        allowed: &[G::Move],
        rng: &mut impl Chance,
    ) -> G::Move {
        let Decision { game, state, seat, turn, .. } = decision;
        let sign = if self.contest.side_of(seat.index()) == self.side { 1.0 } else { -1.0 };
        let mut valued = Vec::from_iter(
            allowed.iter().map(|&each| (each, sign * self.value(game, state, turn, each))),
        );
        let best = valued.iter().map(|each| each.1).fold(f64::MIN, f64::max);
        valued.retain(|each| best - each.1 <= TIE);
        rng.pick(&valued).0
    }
}
