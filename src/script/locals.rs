//! What a `turn` keeps in its locals. They cannot be read, so they are told by how the turn goes on.

use super::game::Scripted;
use super::history::{Detail, Entry, Link};
use super::state::whole;
use super::state::{Move, State, TurnSoFar};
use crate::game::{Chance, Digest, Game, Sampler, Seat, Turn, Unobserved, take_step};

/// Other results that are tried for the last rolls, and the playouts that compare each with the truth.
const OTHER_ROLLS: u32 = 3;
const PLAYOUTS: u64 = 2;

/// A turn that goes on longer under random play is compared this far.
const MAX_STEPS: u32 = 200;

/// The rest of a turn is listed in full if it can go in no more ways than this.
const MAX_WAYS: u32 = 32;

impl Scripted {
    /// A digest of how the turn goes on, with these `dice` and the moves that `pick` makes.
    fn course<C: Chance>(
        &self,
        turn: &TurnSoFar,
        dice: &mut C,
        mut pick: impl FnMut(&mut C, &[Move]) -> Move,
    ) -> Digest {
        let mut state = self.replayed(&turn.start, &turn.steps, Detail::Nothing);
        state.table.history.detail = Detail::Keys;
        let start = state.table.history.len();
        let mut moves: Vec<Move> = Vec::new();
        let has_ended = (0..MAX_STEPS).any(|_| {
            let turn = take_step(self, &mut state, dice, &mut Unobserved, |state, seat, dice| {
                moves.clear();
                self.moves(state, seat, &mut moves);
                pick(dice, &moves)
            });
            turn == Turn::Ends
        });
        let course = state.table.history.digest(start, |_| true);
        if has_ended { course.then(whole(&state)) } else { course }
    }

    /// A digest of how the turn goes on in one playout.
    pub(super) fn rest_of(&self, turn: &TurnSoFar, seed: u64) -> Digest {
        let mut rng = Sampler::new(!seed);
        self.course(turn, &mut Sampler::new(seed), |_, moves| rng.pick(moves))
    }

    /// A number from 0 to 1 that is equal where each way for the turn to go on is as likely. `None` if
    /// there are too many ways. `key` is the solver's for the position.
    pub(super) fn mean_rest_of(&self, turn: &TurnSoFar, key: Digest) -> Option<f64> {
        let machine = self.machine();
        if let Some(&known) = machine.mean_rests.borrow().get(&key) {
            return known;
        }
        let (mut ways, mut mean) = (0, 0.0);
        let listed = machine.enumerator.borrow_mut().each(|chance| {
            ways += 1;
            if ways <= MAX_WAYS {
                let course = self.course(turn, chance, |chance, moves| chance.pick(moves));
                mean += chance.probability() * f64::from(course.short()) / f64::from(u32::MAX);
            }
        });
        let mean = (listed.is_ok() && ways <= MAX_WAYS).then_some(mean);
        machine.mean_rests.borrow_mut().insert(key, mean);
        mean
    }

    /// Whether another result of one roll in the last step would look the same to the seat, and yet
    /// change its moves or what follows.
    pub(super) fn roll_matters_unseen(&self, state: &State, seat: Seat, rng: &mut Sampler) -> bool {
        let Some(turn) = &state.turn else { return false };
        let Some(((answers, draws), earlier)) = turn.steps.split_last() else { return false };
        let start = turn.start.table.history.len();
        // The same cards too, so that the difference is a roll.
        let looks = |state: &State| {
            let is_plain = |link: &Link| !matches!(link.entry, Entry::Glance(_) | Entry::Asked(_));
            (state.next, state.glance(), state.table.history.digest(start, is_plain))
        };
        (0..if draws.is_empty() { 0 } else { OTHER_ROLLS }).any(|_| {
            let mut other = self.replayed(&turn.start, earlier, Detail::Views);
            let (changed, mut drawn) = (rng.below(draws.len() as u32) as usize, Vec::new());
            let mut below = |options| {
                let kept = draws
                    .get(drawn.len())
                    .filter(|&&kept| kept < options && drawn.len() != changed);
                drawn.push(kept.copied().unwrap_or_else(|| rng.below(options)));
                drawn[drawn.len() - 1]
            };
            let _ = self.step(&mut other, answers, &mut below, &mut Unobserved);
            if drawn == *draws || looks(&other) != looks(state) {
                return false;
            }
            let twin = TurnSoFar {
                steps: [earlier, &[(answers.clone(), drawn)]].concat(),
                ..(**turn).clone()
            };
            other.digests_of_moves(seat) != state.digests_of_moves(seat)
                || (0..PLAYOUTS).any(|seed| self.rest_of(turn, seed) != self.rest_of(&twin, seed))
        })
    }
}
