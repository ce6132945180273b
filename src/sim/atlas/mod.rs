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
use wide::i16x8;

/// Games in play at once: enough to keep the processor busy while each waits for memory.
const LANES: usize = 256;

/// The turns, the purchases of the watched item, then the game's events.
type Counts = [i16; 8];
const TURNS: usize = 0;
const BOUGHT: usize = 1;
const EVENTS: usize = 2;

/// An edge keeps the number of its [`Label`] in this many bits.
const LABEL_BITS: u32 = 10;
/// The first edges stand for the outcomes. Each leads to itself, and counts nothing.
const OUTCOMES: u32 = 64;

/// The way from one draw of the dice to the next: where the edges for that draw's results start,
/// above the number of a label. It is this small so that more of them stay in the cache.
#[derive(Debug, Clone, Copy)]
struct Edge(u32);

impl Edge {
    #[inline(always)]
    fn onward(self) -> u32 {
        self.0 >> LABEL_BITS
    }

    #[inline(always)]
    fn label(self) -> usize {
        self.0 as usize % (1 << LABEL_BITS)
    }
}

/// What happens along an edge, and the draw at its end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(32))]
struct Label {
    counts: Counts,
    draw: Draw,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Draw {
    ways: u16,
    /// Where `results` has the result of each way.
    results: u16,
}

/// The draw of a game that is over.
const NO_DRAW: Draw = Draw { ways: 1, results: 0 };

pub struct Atlas {
    /// The edge from the start of the game to its first draw.
    start: Edge,
    edges: Vec<Edge>,
    /// Twice as long as is used, so that no draw can reach past its end.
    results: Box<[u8; 1 << 17]>,
    labels: Box<[Label; 1 << LABEL_BITS]>,
    outcomes: Vec<Outcome>,
    /// The most random words in a game before its counts could overflow.
    max_words: u32,
}

/// One game in play.
#[derive(Clone)]
#[repr(align(64))]
struct Lane {
    words: Xoshiro256PlusPlus,
    /// Up to the start of `edge`.
    counts: i16x8,
    edge: Edge,
    spare: u32,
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
        let idle = Lane {
            words: Sampler::words(0),
            counts: i16x8::ZERO,
            edge: self.start,
            spare: 0,
            strayed: false,
        };
        let (mut lanes, mut strays): ([Lane; LANES], _) =
            (std::array::from_fn(|_| idle.clone()), Vec::new());
        for first in rotations.clone().step_by(LANES) {
            let games = (rotations.end - first).min(LANES as u64) as usize;
            for (lane, rotation) in lanes[..games].iter_mut().zip(first..) {
                *lane = Lane { words: Sampler::words(seed.dice(rotation)), ..idle };
            }
            self.run(&mut lanes, games, max_turns);
            for (lane, rotation) in lanes[..games].iter().zip(first..) {
                let counted =
                    (lane.counts + i16x8::new(self.labels[lane.edge.label()].counts)).to_array();
                let turns = u32::from(counted[TURNS] as u16);
                let outcome = self.outcomes.get(lane.edge.onward() as usize);
                let Some(&outcome) = outcome.filter(|_| !lane.strayed && turns < max_turns) else {
                    strays.push(rotation);
                    continue;
                };
                let (game, counts) = sheet.row(rotation, shift);
                *game = Played { outcome: Some(outcome), turns };
                let (bought, events) = counts.split_last_mut().expect("purchases have a counter");
                *bought += u64::from(counted[BOUGHT] != 0);
                for (total, &count) in events.iter_mut().zip(&counted[EVENTS..]) {
                    *total += u64::from(count as u16);
                }
            }
        }
        strays
    }

    /// Plays the first lanes to their ends, a word at a time. Each pass ends by fetching an edge
    /// that only the next pass needs, so many reads from memory are under way at once.
    #[inline(never)]
    fn run(&self, lanes: &mut [Lane; LANES], mut going: usize, max_turns: u32) {
        let mut order: [u8; LANES] = std::array::from_fn(|lane| lane as u8);
        let (edges, results, labels) = (&self.edges[..], &*self.results, &*self.labels);
        let draw = |lane: &mut Lane, half: u32| {
            let Label { counts, draw } = &labels[lane.edge.label()];
            let scaled = u64::from(half) * u64::from(draw.ways);
            if (scaled as u32) < u32::from(draw.ways) {
                std::hint::cold_path();
                lane.strayed = true;
            }
            lane.counts += i16x8::new(*counts);
            let result = results[usize::from(draw.results) + (scaled >> 32) as usize];
            lane.edge = edges[lane.edge.onward() as usize + usize::from(result)];
        };
        for words in 1..=self.max_words {
            for &lane in &order[..going] {
                let lane = &mut lanes[usize::from(lane)];
                let [first, second] = Sampler::halves(lane.words.next_u64());
                lane.spare = second;
                draw(lane, first);
            }
            let mut kept = 0;
            for place in 0..going.min(LANES) {
                let lane = &mut lanes[usize::from(order[place])];
                order[kept % LANES] = order[place];
                kept += usize::from(lane.edge.onward() >= OUTCOMES);
                draw(lane, lane.spare);
            }
            going = kept;
            let is_out_of_turns = |&lane: &u8| {
                u32::from(lanes[usize::from(lane)].counts.to_array()[TURNS] as u16) > max_turns
            };
            if going == 0 || (words % 16 == 0 && order[..going].iter().all(is_out_of_turns)) {
                return;
            }
        }
    }
}
