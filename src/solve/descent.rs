//! Best play in a game that never repeats a position, on every thread at once.
//!
//! Each thread descends from the start in an order of its own, and takes what the others have
//! valued from one shared table. Every term of a value is rounded to a fixed grid, so its sum is
//! exact, and neither the order nor the number of threads leaves a trace.

use std::sync::atomic::{AtomicI64, AtomicU16, Ordering::Relaxed};

use super::cycle::Aim;
use super::search::Solution;
use super::values::{Entry, Values};
use super::{Limits, Numbering};
use crate::error::{Error, Result};
use crate::game::{Chance, Enumerator, Game, Given, Next, Outcome, Turn, Unobserved};

/// Only the part that is used takes memory.
const STACK_BYTES: usize = 128_000_000;
/// A game that goes deeper must be repeating itself.
const MAX_DEPTH: u32 = 100_000;

/// An outcome whose position had no value yet.
struct Pending<State> {
    state: State,
    key: u32,
    branch: u32,
    weight: f64,
    ends_turn: bool,
}

struct Shared<'a, G> {
    game: &'a G,
    /// By seat.
    aims: &'a [Aim],
    numbering: Numbering,
    payoff: &'a (dyn Fn(Outcome) -> f64 + Sync),
    entries: &'a [AtomicI64],
    choices: &'a [AtomicU16],
    limits: &'a Limits,
}

struct Descent<'a, G: Game> {
    shared: &'a Shared<'a, G>,
    thread: usize,
    chance: Enumerator,
    moves: Vec<G::Move>,
    /// The sum so far of each move of each position on the way down.
    branches: Vec<f64>,
    pending: Vec<Pending<G::State>>,
    /// The last outcome met, and its payoff.
    latest: Option<(Outcome, f64)>,
    has_chance: bool,
    met: u32,
}

#[inline(always)]
fn on_grid(term: f64) -> f64 {
    (term + 2.0) - 2.0
}

/// One player's value or, in a mirror, the other's.
#[inline(always)]
pub fn turned(value: f64, in_mirror: bool) -> f64 {
    if in_mirror { 1.0 - value } else { value }
}

#[inline(always)]
fn step<G: Game>(
    game: &G,
    state: &mut G::State,
    chosen: Option<G::Move>,
    chance: &mut impl Chance,
) -> bool {
    Turn::Ends
        == match chosen {
            Some(chosen) => game.play(state, chosen, chance, &mut Unobserved),
            None => game.advance(state, chance, &mut Unobserved),
        }
}

/// `values` has a slot for every key, and may hold the results of another seating.
pub fn descend<G: Game>(
    game: &G,
    aims: &[Aim],
    payoff: &(dyn Fn(Outcome) -> f64 + Sync),
    (numbering, values): (Numbering, &mut Values),
    limits: &Limits,
) -> Result<Solution> {
    let (entries, choices) = values.shared();
    let shared = &Shared { game, aims, numbering, payoff, entries, choices, limits };
    let run = |thread| {
        let (chance, moves, branches, pending) = Default::default();
        let mut descent = Descent {
            shared,
            thread,
            chance,
            moves,
            branches,
            pending,
            latest: None,
            has_chance: false,
            met: 0,
        };
        let start = game.start();
        Ok((descent.value(&start, game.key(&start) as u32, 0)?, descent.has_chance))
    };
    let results: Vec<Result<(Entry, bool)>> = std::thread::scope(|scope| {
        let start = |thread| {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || run(thread))
                .ok()
        };
        let threads: Vec<_> = (0..limits.threads).map_while(start).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    let start =
        results.first().ok_or_else(|| Error::unsolvable("the system has no memory left for it"))?.0;
    Ok(Solution {
        value: turned(start.value(), numbering.fold(game.key(&game.start())).1),
        longest: Some(start.longest()).filter(|&turns| turns < Entry::LONG),
        positions: entries.len() as u64,
        has_chance: results.iter().any(|&(_, has_chance)| has_chance),
    })
}

impl<G: Game> Descent<'_, G> {
    /// An image is valued as the position that it mirrors, term for term.
    fn value(&mut self, state: &G::State, key: u32, depth: u32) -> Result<Entry> {
        let Shared { game, aims, numbering, entries, choices, limits, .. } = *self.shared;
        let (slot, is_image) = numbering.fold(key.into());
        self.met = self.met.wrapping_add(1);
        if self.met.is_multiple_of(4096) {
            limits.allow(0)?;
        } else if depth > MAX_DEPTH {
            return Err(Error::unsolvable("its games are too long"));
        }
        // This may hide a value that another thread has just stored, but only until it is stored again.
        entries[slot as usize].store(Entry::open(0).0, Relaxed);
        let (first_branch, first_pending) = (self.branches.len(), self.pending.len());
        let (aim, mut longest) = match game.next(state) {
            Next::Over(_) => return Err(Error::unsolvable("it is over before it starts")),
            Next::Automatic => (Aim::Average, self.branch((state, is_image), None)?),
            Next::Choice(seat) => {
                self.moves.clear();
                game.moves(state, &mut self.moves);
                let mut longest = 0;
                for place in 0..self.moves.len() {
                    longest = longest.max(self.branch((state, is_image), Some(self.moves[place]))?);
                }
                (aims[seat.index() ^ usize::from(is_image)], longest)
            }
        };

        if (self.thread & (1 | 2 << (depth % 8))).count_ones() == 1 {
            self.pending[first_pending..].reverse();
        }
        // What another thread is at work on is left until last, when it may be done.
        let mut left_for_last = first_pending;
        while self.pending.len() > first_pending {
            let last = self.pending.len() - 1;
            let (onward, is_onward_image) = numbering.fold(self.pending[last].key.into());
            let mut entry = Entry(entries[onward as usize].load(Relaxed));
            if !entry.is_settled() && entry != Entry::UNSEEN && left_for_last < last {
                self.pending.swap(left_for_last, last);
                left_for_last += 1;
                continue;
            }
            let Pending { state, key, branch, weight, ends_turn } =
                self.pending.pop().expect("there is one");
            if !entry.is_settled() {
                entry = self.value(&state, key, depth + 1)?;
            }
            self.branches[branch as usize] +=
                on_grid(weight * turned(entry.value(), is_image != is_onward_image));
            longest = longest.max(entry.longest() + u32::from(ends_turn));
        }

        let (value, choice) = aim.best(self.branches[first_branch..].iter().copied());
        self.branches.truncate(first_branch);
        let entry = Entry::settled(value, longest.max(1));
        if choice != 0 {
            choices[slot as usize].store(choice, Relaxed);
        }
        entries[slot as usize].store(entry.0, Relaxed);
        Ok(entry)
    }

    /// Sums the outcomes of one step that have a value, and gives the most turns after those.
    #[inline(always)]
    fn branch(
        &mut self,
        (from, is_image): (&G::State, bool),
        chosen: Option<G::Move>,
    ) -> Result<u32> {
        let Self { shared, chance, branches, pending, latest, has_chance, .. } = self;
        let Shared { game, numbering, payoff, entries, .. } = **shared;
        let (branch, first_pending) = (branches.len() as u32, pending.len());
        let mut weigh = {
            #[inline(always)]
            |pending: &mut Vec<_>,
             (sum, longest): &mut (f64, u32),
             state: G::State,
             ends_turn: bool,
             weight: f64| {
                if let Next::Over(outcome) = game.next(&state) {
                    let known = latest
                        .filter(|&(known, _)| known == outcome)
                        .unwrap_or_else(|| *latest.insert((outcome, payoff(outcome))));
                    return *sum += on_grid(weight * turned(known.1, is_image));
                }
                let key = game.key(&state);
                let (slot, is_onward_image) = numbering.fold(key);
                let entry = Entry(entries[slot as usize].load(Relaxed));
                if entry.is_settled() {
                    *sum += on_grid(weight * turned(entry.value(), is_image != is_onward_image));
                    *longest = (*longest).max(entry.longest() + u32::from(ends_turn));
                } else {
                    pending.push(Pending { state, key: key as u32, branch, weight, ends_turn });
                }
            }
        };

        // Most moves draw nothing, and most other steps draw once.
        if chosen.is_some() {
            let (mut state, mut given, mut total) = (from.clone(), Given::new(None), (0.0, 0));
            let ends_turn = step(game, &mut state, chosen, &mut given);
            if !given.is_overdrawn {
                weigh(pending, &mut total, state, ends_turn, 1.0);
                branches.push(total.0);
                return Ok(total.1);
            }
        }
        if let Some(results) = chance.single_draw(
            #[inline(always)]
            |chance| {
                step(game, &mut from.clone(), chosen, chance);
            },
        ) {
            let (mut total, mut is_whole) = ((0.0, 0), true);
            for &(result, weight) in results {
                let (mut state, mut given) = (from.clone(), Given::new(Some(result)));
                let ends_turn = step(game, &mut state, chosen, &mut given);
                if given.is_overdrawn {
                    is_whole = false;
                    break;
                }
                weigh(pending, &mut total, state, ends_turn, weight);
            }
            if is_whole {
                *has_chance |= results.len() > 1;
                branches.push(total.0);
                return Ok(total.1);
            }
            pending.truncate(first_pending);
        }
        let mut total = (0.0, 0);
        chance.each(|chance| {
            let mut state = from.clone();
            let ends_turn = step(game, &mut state, chosen, chance);
            *has_chance |= chance.probability() < 1.0;
            weigh(pending, &mut total, state, ends_turn, chance.probability());
        })?;
        branches.push(total.0);
        Ok(total.1)
    }
}
