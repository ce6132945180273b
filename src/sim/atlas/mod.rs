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
const LANES: usize = 128;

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

/// One game in play.
#[derive(Clone)]
#[repr(align(64))]
struct Lane {
    words: Xoshiro256PlusPlus,
    counts: Counts,
    /// The last edge taken.
    edge: Edge,
    /// Its place in the block of rotations.
    number: u16,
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
        let (mut lanes, mut strays) = (Vec::with_capacity(LANES), Vec::new());
        for first in rotations.clone().step_by(LANES) {
            let words = |number| Sampler::words(seed.dice(first + u64::from(number)));
            let games = (rotations.end - first).min(LANES as u64) as u16;
            lanes.clear();
            lanes.extend((0..games).map(|number| Lane {
                words: words(number),
                counts,
                edge,
                number,
                strayed: false,
            }));
            self.run(&mut lanes, max_turns);
            for lane in &lanes {
                let (rotation, turns) =
                    (first + u64::from(lane.number), u32::from(lane.counts[TURNS]));
                let outcome = self.outcomes.get(lane.edge.onward() as usize);
                let Some(&outcome) = outcome.filter(|_| !lane.strayed && turns < max_turns) else {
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

    /// Plays the lanes to their ends. Those that are over idle along until they are the half.
    #[inline(never)]
    fn run(&self, mut lanes: &mut [Lane], max_turns: u32) {
        let is_going = |lane: &Lane| lane.edge.onward() >= OUTCOMES;
        for _ in 0..self.max_words {
            let going = self.take_a_word(lanes);
            if 2 * going <= lanes.len() {
                let mut idle = 0..going;
                for late in going..lanes.len() {
                    if is_going(&lanes[late])
                        && let Some(early) = idle.find(|&early| !is_going(&lanes[early]))
                    {
                        lanes.swap(early, late);
                    }
                }
                lanes = &mut lanes[..going];
            }
            if lanes.iter().all(|lane| !is_going(lane) || u32::from(lane.counts[TURNS]) > max_turns)
            {
                return;
            }
        }
    }

    /// Makes two draws in each lane, and says how many are still going. Edges are fetched in
    /// loops of their own, so that many reads from memory are under way at once.
    #[inline(always)]
    fn take_a_word(&self, lanes: &mut [Lane]) -> usize {
        let (edges, results, counts) = (&self.edges[..], &*self.results, &*self.counts);
        let draw = |edge: Edge, half: u32, strayed: &mut bool| {
            let scaled = u64::from(half) * u64::from(edge.ways);
            if (scaled as u32) < u32::from(edge.ways) {
                *strayed = true;
            }
            edge.onward()
                + u32::from(results[usize::from(edge.results.wrapping_add((scaled >> 32) as u16))])
        };
        // For each lane, the edge to fetch and then the edge fetched; and what else it must keep.
        let (mut wanted, mut kept) = ([0; LANES], [0; LANES]);
        let mut fetched = [Edge::of_outcome(0); LANES];
        let fetch = |wanted: &[u32], fetched: &mut [Edge]| {
            for (edge, &wanted) in fetched.iter_mut().zip(wanted) {
                *edge = edges[wanted as usize];
            }
        };
        for ((lane, wanted), kept) in lanes.iter_mut().zip(&mut wanted).zip(&mut kept) {
            let [first, second] = Sampler::halves(lane.words.next_u64());
            (*wanted, *kept) = (draw(lane.edge, first, &mut lane.strayed), second);
        }
        fetch(&wanted[..lanes.len()], &mut fetched);
        for (((lane, wanted), kept), edge) in
            lanes.iter_mut().zip(&mut wanted).zip(&mut kept).zip(&fetched)
        {
            (*wanted, *kept) = (draw(*edge, *kept, &mut lane.strayed), edge.link);
        }
        fetch(&wanted[..lanes.len()], &mut fetched);
        let mut going = 0;
        for ((lane, &link), &edge) in lanes.iter_mut().zip(&kept).zip(&fetched) {
            let (first, second) = (counts[Edge { link, ..edge }.counts()], counts[edge.counts()]);
            lane.counts = std::array::from_fn(|at| {
                lane.counts[at].wrapping_add(first[at]).wrapping_add(second[at])
            });
            lane.edge = edge;
            going += usize::from(edge.onward() >= OUTCOMES);
        }
        going
    }
}
