//! Backward induction: best play in a game that never repeats a position, on every thread at once.
//!
//! The threads share out the game's layers, and fill one table from the end of the game back. Every
//! term of a value is rounded to a fixed grid, so its sum is exact, and neither the order nor the
//! number of threads leaves a trace. Two threads that value one position store the same entry.

use std::sync::atomic::{AtomicI64, AtomicU16, AtomicUsize, Ordering::Relaxed};

use super::cycle::Aim;
use super::search::Solution;
use super::values::{Entry, Values};
use super::{Limits, Numbering};
use crate::error::{Error, Result};
use crate::game::{Chance, Enumerator, Given, Next, Outcome, Playable, Seat, Turn, Unobserved};

/// A game that goes deeper must be repeating itself.
const MAX_DEPTH: usize = 1_000_000;

const HANDFUL: usize = 256;

/// The values so far, which all threads share.
#[derive(Clone, Copy)]
struct Known<'a> {
    numbering: Numbering,
    is_mirrored: bool,
    entries: &'a [AtomicI64],
    /// By which of the two seats win, as bits.
    payoffs: [f64; 4],
}

/// The outcomes of one step, added up.
#[derive(Default)]
struct Sum {
    value: f64,
    /// The most turns that play can take.
    longest: u32,
}

/// One thread's part.
struct Induction<'a, G: Playable> {
    game: &'a G,
    /// By seat.
    aims: &'a [Aim],
    known: Known<'a>,
    choices: &'a [AtomicU16],
    limits: &'a Limits,
    chance: Enumerator,
    moves: Vec<G::Move>,
    /// The value of each of those moves.
    branches: Vec<f64>,
    /// Positions that must have a value before the one in hand can, the most urgent last.
    lacking: Vec<G::State>,
    has_chance: bool,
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
fn step<G: Playable>(
    game: &G,
    from: &G::State,
    chosen: Option<G::Move>,
    chance: &mut impl Chance,
) -> (G::State, Turn) {
    let mut state = from.clone();
    let turn = match chosen {
        Some(chosen) => game.play(&mut state, chosen, chance, &mut Unobserved),
        None => game.advance(&mut state, chance, &mut Unobserved),
    };
    (state, turn)
}

/// For one or two seats. `values` has a slot for every key, and may hold the results of another
/// seating.
pub fn induce<G: Playable>(
    game: &G,
    aims: &[Aim],
    payoff: &dyn Fn(Outcome) -> f64,
    numbering: Numbering,
    values: &mut Values,
    layers: &[u32],
    limits: &Limits,
) -> Result<Solution> {
    let (entries, choices) = values.shared();
    let payoffs = [0, 1, 2, 3].map(Outcome::of_bits).map(payoff);
    let known = Known { numbering, is_mirrored: game.is_mirrored(), entries, payoffs };
    let induction = || {
        let (chance, moves, branches, lacking, has_chance) = Default::default();
        Induction {
            game,
            aims,
            known,
            choices,
            limits,
            chance,
            moves,
            branches,
            lacking,
            has_chance,
        }
    };
    let unclaimed = AtomicUsize::new(0);
    let work = || {
        let mut induction = induction();
        while let Some(&layer) = layers.get(unclaimed.fetch_add(1, Relaxed)) {
            induction.value_lot(layer)?;
        }
        Ok::<_, Error>(induction.has_chance)
    };
    let has_chance = std::thread::scope(|scope| {
        let hire = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..limits.threads.min(layers.len())).map_while(hire).collect();
        helpers.into_iter().fold(work(), |so_far, helper| {
            let theirs = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(so_far? | theirs?)
        })
    })?;
    let (mut last, start) = (induction(), game.start());
    last.value_all(std::slice::from_ref(&start))?;
    let (entry, is_image) = known.of(game.key(&start));
    Ok(Solution {
        value: turned(entry.value(), is_image),
        longest: Some(entry.longest()).filter(|&turns| turns < Entry::LONG),
        positions: entries.len() as u64,
        has_chance: has_chance || last.has_chance,
    })
}

impl Known<'_> {
    /// A key's entry, and whether that is of its mirror image.
    #[inline(always)]
    fn of(&self, key: u64) -> (Entry, bool) {
        let (slot, is_image) =
            if self.is_mirrored { self.numbering.fold(key) } else { (key, false) };
        (Entry(self.entries[slot as usize].load(Relaxed)), is_image)
    }

    /// Adds one outcome of a step from a position that may be an image. False if it has no value yet.
    #[inline(always)]
    fn add<G: Playable>(
        &self,
        (game, key): (&G, impl Fn(&G::State) -> u64),
        (state, turn): &(G::State, Turn),
        (weight, is_image): (f64, bool),
        sum: &mut Sum,
    ) -> bool {
        if let Next::Over(outcome) = game.next(state) {
            let [first, second] =
                [0, 1].map(|seat| usize::from(outcome.winners.contains(Seat(seat))));
            sum.value += on_grid(weight * turned(self.payoffs[first | second << 1], is_image));
            return true;
        }
        let (entry, is_onward_image) = self.of(key(state));
        sum.value += on_grid(weight * turned(entry.value(), is_image != is_onward_image));
        sum.longest = sum.longest.max(entry.longest() + u32::from(*turn == Turn::Ends));
        entry.is_settled()
    }

    /// The sum of a step that makes one draw with these results, unless it draws again or some
    /// outcome has no value yet. Most of the solver's time is spent here.
    #[inline(never)]
    fn sum_of_draw<G: Playable, const MIRRORED: bool>(
        &self,
        game: &G,
        from: &G::State,
        is_image: bool,
        results: &[(u32, f64)],
    ) -> Option<Sum> {
        let (known, is_image) = (Self { is_mirrored: MIRRORED, ..*self }, MIRRORED && is_image);
        let (key, mut sum) = (game.keys_after(from), Sum::default());
        for &(result, weight) in results {
            let mut given = Given::new(Some(result));
            let outcome = step(game, from, None, &mut given);
            if given.is_overdrawn
                || !known.add((game, &key), &outcome, (weight, is_image), &mut sum)
            {
                return None;
            }
        }
        Some(sum)
    }
}

impl<G: Playable> Induction<'_, G> {
    /// Positions are taken a handful at a time, as one that has only just been written is slow to read.
    fn value_lot(&mut self, layer: u32) -> Result<()> {
        let (mut so_far, mut handful) = (Ok(()), Vec::with_capacity(HANDFUL));
        self.game.each_in_layer(layer, |state| {
            handful.push(state);
            if handful.len() == HANDFUL {
                so_far = so_far.clone().and_then(|()| self.value_all(&handful));
                handful.clear();
            }
        });
        so_far.and_then(|()| self.value_all(&handful))
    }

    /// Values each position, and first any that it leads to which have no value yet.
    #[inline(never)]
    fn value_all(&mut self, states: &[G::State]) -> Result<()> {
        for state in states {
            while !self.try_to_value(state)? {
                self.value_what_is_lacking()?;
            }
        }
        self.limits.allow(0)
    }

    #[cold]
    fn value_what_is_lacking(&mut self) -> Result<()> {
        while let Some(state) = self.lacking.last().cloned() {
            self.limits.allow(0)?;
            if self.lacking.len() > MAX_DEPTH {
                return Err(Error::unsolvable("its games are too long"));
            } else if self.known.of(self.game.key(&state)).0.is_settled()
                || self.try_to_value(&state)?
            {
                self.lacking.pop();
            }
        }
        Ok(())
    }

    /// False if more positions are now `lacking`. An image is valued as the position that it
    /// mirrors, term for term.
    #[inline(always)]
    fn try_to_value(&mut self, state: &G::State) -> Result<bool> {
        let (game, lacking) = (self.game, self.lacking.len());
        let (slot, is_image) = self.known.numbering.fold(game.key(state));
        let (sum, choice) = match game.next(state) {
            Next::Simultaneous(_) => unreachable!("its type has been refused"),
            Next::Over(_) => return Err(Error::unsolvable("it is over before it starts")),
            Next::Automatic => (self.sum_of_advance((state, is_image))?, 0),
            Next::Choice(seat) => {
                self.moves.clear();
                self.branches.clear();
                game.moves(state, seat, &mut self.moves);
                let mut longest = 0;
                for place in 0..self.moves.len() {
                    let sum = self.sum_of_move((state, is_image), self.moves[place])?;
                    self.branches.push(sum.value);
                    longest = longest.max(sum.longest);
                }
                let aim = self.aims[seat.index() ^ usize::from(is_image)];
                let (value, choice) = aim.best(self.branches.iter().copied());
                (Sum { value, longest }, choice)
            }
        };
        if self.lacking.len() > lacking {
            return Ok(false);
        }
        if choice != 0 {
            self.choices[slot as usize].store(choice, Relaxed);
        }
        let entry = Entry::settled(sum.value, sum.longest.max(1));
        self.known.entries[slot as usize].store(entry.0, Relaxed);
        Ok(true)
    }

    /// Most moves draw nothing.
    #[inline(always)]
    fn sum_of_move(&mut self, from: (&G::State, bool), chosen: G::Move) -> Result<Sum> {
        let (mut given, mut sum) = (Given::new(None), Sum::default());
        let outcome = step(self.game, from.0, Some(chosen), &mut given);
        if !given.is_overdrawn
            && self.known.add(
                (self.game, |state| self.game.key(state)),
                &outcome,
                (1.0, from.1),
                &mut sum,
            )
        {
            return Ok(sum);
        }
        self.sum_of_any_step(from, Some(chosen))
    }

    /// Most other steps draw once.
    #[inline(always)]
    fn sum_of_advance(&mut self, from: (&G::State, bool)) -> Result<Sum> {
        let game = self.game;
        let results = self.chance.single_draw(
            #[inline(always)]
            |chance| drop(step(game, from.0, None, chance)),
        );
        let sum_of_draw = if self.known.is_mirrored {
            Known::sum_of_draw::<G, true>
        } else {
            Known::sum_of_draw::<G, false>
        };
        if let Some(results) = results
            && let Some(sum) = sum_of_draw(&self.known, game, from.0, from.1, results)
        {
            self.has_chance |= results.len() > 1;
            return Ok(sum);
        }
        self.sum_of_any_step(from, None)
    }

    /// The sum means nothing if it adds to the `lacking` positions.
    #[cold]
    fn sum_of_any_step(
        &mut self,
        (from, is_image): (&G::State, bool),
        chosen: Option<G::Move>,
    ) -> Result<Sum> {
        let mut sum = Sum::default();
        self.chance.each(|chance| {
            let outcome = step(self.game, from, chosen, chance);
            self.has_chance |= chance.probability() < 1.0;
            if !self.known.add(
                (self.game, |state| self.game.key(state)),
                &outcome,
                (chance.probability(), is_image),
                &mut sum,
            ) {
                self.lacking.push(outcome.0);
            }
        })?;
        Ok(sum)
    }
}
