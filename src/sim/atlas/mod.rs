//! A small matchup charted once, and then played by looking up each roll.
//!
//! An atlas is made by running the rules, and takes the same random words as they do, so it plays
//! the very same games. It plays many at once and without branches, which is what makes it fast.
//! A game that strays from its simple cases is handed back, to be played by the rules.

mod survey;

use std::ops::Range;

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Played, Seed, Sheet};
use crate::game::{Outcome, Sampler};

/// Games in play at once: enough to keep the processor busy while each waits for memory.
const LANES: usize = 64;

/// The turns, the purchases of the watched item, then the game's events.
type Counts = [u16; 8];
const TURNS: usize = 0;
const BOUGHT: usize = 1;
const EVENTS: usize = 2;

/// An edge keeps the number of its [`Counts`] in this many bits.
const COUNTS_BITS: u32 = 10;

/// The first edges stand for the outcomes. Each leads to itself, and counts nothing.
const OUTCOMES: u32 = 64;

/// The way from one draw of the dice to the next, and what that next draw is.
#[derive(Debug, Clone, Copy)]
#[repr(align(8))]
struct Edge {
    /// Where the edges for the draw's results start, above the number of this edge's counts.
    link: u32,
    ways: u16,
    /// Where `results` has the result of each way.
    results: u16,
}

impl Edge {
    fn of_outcome(outcome: u32) -> Self {
        Self { link: outcome << COUNTS_BITS, ways: 1, results: 0 }
    }

    #[inline(always)]
    fn onward(self) -> u32 {
        self.link >> COUNTS_BITS
    }

    #[inline(always)]
    fn counts(self) -> usize {
        self.link as usize % (1 << COUNTS_BITS)
    }
}

pub struct Atlas {
    /// The edge from the start of the game to its first draw.
    start: u32,
    edges: Vec<Edge>,
    results: Box<[u8; 1 << 16]>,
    counts: Box<[Counts; 1 << COUNTS_BITS]>,
    outcomes: Vec<Outcome>,
    /// The most random words in a game before its counts could overflow.
    max_words: u32,
}

#[repr(align(64))]
struct Lane {
    words: Xoshiro256PlusPlus,
    counts: Counts,
    /// The last edge taken.
    edge: Edge,
    strayed: bool,
}

impl Atlas {
    /// Writes one game of each rotation into the sheet, and gives the rotations that it could not.
    pub fn play(
        &self,
        seed: Seed,
        rotations: Range<u64>,
        shift: usize,
        max_turns: u32,
        sheet: &mut Sheet,
    ) -> Vec<u64> {
        let edge = self.edges[self.start as usize];
        let counts = self.counts[edge.counts()];
        let fresh = |rotation| Lane {
            words: Sampler::words(seed.dice(rotation)),
            counts,
            edge,
            strayed: false,
        };
        let mut lanes: [Lane; LANES] = std::array::from_fn(|_| fresh(0));
        let mut strays = Vec::new();
        for first in rotations.clone().step_by(LANES) {
            let block = first..rotations.end.min(first + LANES as u64);
            for (lane, rotation) in lanes.iter_mut().zip(block.clone()) {
                *lane = fresh(rotation);
            }
            self.run(&mut lanes, (block.end - block.start) as usize, max_turns);
            for (lane, rotation) in lanes.iter().zip(block) {
                let turns = u32::from(lane.counts[TURNS]);
                let Some(&outcome) = self
                    .outcomes
                    .get(lane.edge.onward() as usize)
                    .filter(|_| !lane.strayed && turns < max_turns)
                else {
                    strays.push(rotation);
                    continue;
                };
                let (game, counts) = sheet.row(rotation, shift);
                *game = Played { outcome: Some(outcome), turns };
                let (bought, events) = counts.split_last_mut().expect("purchases have a counter");
                *bought += u64::from(lane.counts[BOUGHT] > 0);
                for (total, &count) in events.iter_mut().zip(&lane.counts[EVENTS..]) {
                    *total += u64::from(count);
                }
            }
        }
        strays
    }

    /// Takes one word's draws in each game that is still going, again and again.
    #[inline(never)]
    fn run(&self, lanes: &mut [Lane; LANES], games: usize, max_turns: u32) {
        let (edges, results, counts) = (&self.edges[..], &*self.results, &*self.counts);
        // A bit for each lane. A list in memory would make each game wait for the one before.
        let mut going = u64::MAX >> (LANES - games);
        for _ in 0..self.max_words {
            let mut waiting = going;
            while waiting != 0 {
                let index = waiting.trailing_zeros();
                waiting &= waiting - 1;
                let lane = &mut lanes[index as usize % LANES];
                let (mut edge, mut sums) = (lane.edge, lane.counts);
                for half in Sampler::halves(lane.words.next_u64()) {
                    let scaled = u64::from(half) * u64::from(edge.ways);
                    if (scaled as u32) < u32::from(edge.ways) {
                        lane.strayed = true;
                    }
                    let result =
                        results[usize::from(edge.results.wrapping_add((scaled >> 32) as u16))];
                    edge = edges[edge.onward() as usize + usize::from(result)];
                    let more = counts[edge.counts()];
                    sums = std::array::from_fn(|counter| sums[counter].wrapping_add(more[counter]));
                }
                (lane.edge, lane.counts) = (edge, sums);
                going ^= u64::from(edge.onward() < OUTCOMES) << index;
            }
            let first = lanes.get(going.trailing_zeros() as usize);
            if first.is_none_or(|lane| u32::from(lane.counts[TURNS]) > max_turns) {
                return;
            }
        }
    }
}
