//! The solver's keys for a scripted game, and its watch for secrets that no pile shows.
//!
//! A key stands for the whole position, so a solver that used it would know what a seat does not, if
//! two positions that look alike had different keys. That is checked for each that it meets.

use super::state::Anchor;
use super::state::whole;
use std::rc::Rc;

use super::game::Scripted;
use super::history::{Detail, Link};
use super::state::{State, Steps, TurnSoFar};
use crate::error::Error;
use crate::failure::raise;
use crate::game::{Digest, Game, Seat, SolverHints, StateInterner};

const MAX_POSITIONS_IN_A_TURN: u32 = 100_000;

/// Where the rest of a turn has too many ways to list, two positions that look alike are each played
/// to its end this many times, to see whether they differ: often for the first few such pairs in a
/// turn, and then less.
const PLAYOUTS: (u64, u64) = (64, 2);
const FIRST_PAIRS: u32 = 3;

/// Means of [`Scripted::mean_rest_of`] that are closer than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

impl SolverHints for Scripted {
    fn keys(&self) -> Result<u64, String> {
        Ok(StateInterner::KEYS)
    }

    fn start_for_solving(&self) -> State {
        let mut start = self.start();
        start.table.history.detail = start.table.history.detail.min(Detail::Keys);
        start
    }

    /// The list of moves is part of a position, so equal keys have their moves in the same order.
    fn key(&self, state: &State) -> u64 {
        let key = match &state.turn {
            Some(turn) => self.key_in_turn(state, turn),
            None => self.key_at_rest(state),
        };
        self.script.register.key(key)
    }
}

fn unseen(fix: &str) -> ! {
    raise(Error::needs_histories("its players cannot see everything").fix(fix))
}

impl Scripted {
    /// Between two turns, or two calls of `play`.
    fn key_at_rest(&self, state: &State) -> Digest {
        let (key, history) = (whole(state), &state.table.history);
        if !history.is_kept() {
            return key;
        }
        let own = Anchor { key, start: history.len(), ..Anchor::default() };
        if let Some(anchor) = state.anchor.replace(Some(Rc::new(own))) {
            let seats = Seat::all(self.configs.len());
            let all_saw = |link: &Link| seats.clone().all(|seat| link.seen_by.contains(seat));
            let seen = history.digest(anchor.start, all_saw).with(state.mover());
            if anchor.met.borrow_mut().entry(seen).or_insert((key, Steps::new())).0 != key {
                unseen("Some card goes into a pile, or within one, where not all see it.");
            }
        }
        key
    }

    /// The turn's locals cannot be read, so its key is that of its start and of all that has happened since.
    fn key_in_turn(&self, state: &State, turn: &TurnSoFar) -> Digest {
        let history = &state.table.history;
        let anchor = turn.start.anchor.borrow().clone();
        let Some(anchor) = anchor.filter(|anchor| anchor.start == turn.start.table.history.len())
        else {
            return whole(&turn.start).then(turn.trace);
        };
        let key = anchor.key.then(turn.trace);
        let movers = state.next.movers();
        let seen = history
            .digest(anchor.start, |link| movers.iter().all(|seat| link.seen_by.contains(seat)));
        let seen = seen.with(movers.bits().into());
        let (twin_key, steps) = anchor
            .met
            .borrow_mut()
            .entry(seen)
            .or_insert_with(|| (key, turn.steps.clone()))
            .clone();
        if anchor.positions.replace(anchor.positions.get() + 1) == MAX_POSITIONS_IN_A_TURN {
            raise(Error::unsolvable("one turn can go in more than 100,000 ways").fix(
                "Where a turn repeats a choice, keep what it has come to in the state, and let \
                `end_turn(seat)` give the same seat another.",
            ));
        }
        if twin_key != key {
            let twin = TurnSoFar { start: turn.start.clone(), steps, trace: Digest::default() };
            let differs = match self.mean_rest_of(&twin, twin_key) {
                Some(mean) if let Some(own) = self.mean_rest_of(turn, key) => {
                    (own - mean).abs() > ROUNDING
                }
                _ => {
                    let pair = anchor.pairs.replace(anchor.pairs.get() + 1);
                    let playouts = if pair < FIRST_PAIRS { PLAYOUTS.0 } else { PLAYOUTS.1 };
                    let mut seeds = (0..playouts).map(|playout| u64::from(pair) << 32 | playout);
                    seeds.any(|seed| self.rest_of(turn, seed) != self.rest_of(&twin, seed))
                }
            };
            if differs {
                unseen(
                    "A roll or a card matters that the seat to choose has not seen. If all see it, put it in the state before you ask.",
                );
            }
        }
        key
    }
}
