//! Plays many games at once on their transition tables, without branches.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wide::i16x8;

use super::{
    BOUGHT, EDGE_ROOM, EVENTS, EVENTS_IN_A_BANK, Edge, Label, OUTCOMES, TURNS, TransitionTable,
};
use crate::engine::{GameResults, Played, Seed};
use crate::game::Sampler;

/// Enough to keep the processor busy while each waits for memory.
const LANES: usize = 256;

/// `N` games of one rotation. They have the same dice, so each random word is made once for all.
#[derive(Clone)]
struct Lane<const N: usize> {
    words: Xoshiro256PlusPlus,
    /// Of each game, up to the start of its edge.
    counts: [i16x8; N],
    edges: [Edge; N],
    spare: u32,
    strayed: bool,
}

/// The games to play, and where their results go.
struct Job<'a> {
    seed: Seed,
    rotations: Range<u64>,
    max_turns: u32,
    results: &'a mut GameResults,
    /// Which counts are being gathered.
    bank: usize,
}

impl TransitionTable {
    /// `tables` has one for each game of a rotation. Writes those games into the results, and gives
    /// for each table the rotations that it could not play.
    pub fn play(
        tables: &[Self],
        seed: Seed,
        rotations: Range<u64>,
        max_turns: u32,
        results: &mut GameResults,
    ) -> Vec<Vec<u64>> {
        let mut job = Job { seed, rotations, max_turns, results, bank: 0 };
        let mut strays = Vec::new();
        let (pairs, odd) = tables.as_chunks::<2>();
        for bank in 0..tables[0].labels.len() {
            // The same games stray each time.
            strays.clear();
            job.bank = bank;
            for pair in pairs {
                strays.extend(job.play(pair, strays.len()));
            }
            for table in odd {
                strays.extend(job.play(std::array::from_ref(table), strays.len()));
            }
        }
        strays
    }

    /// How a game went, and its counts, if it has come to an outcome in time.
    #[inline(always)]
    fn result(
        &self,
        edge: Edge,
        counts: i16x8,
        bank: usize,
        max_turns: u32,
    ) -> Option<(Played, [u16; 8])> {
        let counts = (counts + i16x8::new(self.labels[bank][edge.label()].counts)).to_array();
        let (counts, turns) = (counts.map(i16::cast_unsigned), u32::from(counts[TURNS] as u16));
        let &outcome = self.outcomes.get(edge.onward() as usize)?;
        (turns < max_turns).then_some((Played { outcome: Some(outcome), turns }, counts))
    }
}

impl Job<'_> {
    /// The first of the tables is for the game of a rotation with `first_shift`.
    fn play<const N: usize>(
        &mut self,
        tables: &[TransitionTable; N],
        first_shift: usize,
    ) -> [Vec<u64>; N] {
        let (counts, edges) = ([i16x8::ZERO; N], tables.each_ref().map(|table| table.start));
        let idle = Lane { words: Sampler::words(0), counts, edges, spare: 0, strayed: false };
        let mut lanes: [Lane<N>; LANES] = std::array::from_fn(|_| idle.clone());
        let (mut states, mut strays) = ([[0; 32]; LANES], [const { Vec::new() }; N]);
        for first in self.rotations.clone().step_by(LANES) {
            let used = (self.rotations.end - first).min(LANES as u64) as usize;
            // In two passes, as a state that has only just been written is slow to read.
            for (state, rotation) in states[..used].iter_mut().zip(first..) {
                *state = Sampler::first_state(self.seed.dice(rotation));
            }
            for (lane, state) in lanes.iter_mut().zip(&states[..used]) {
                lane.words = Xoshiro256PlusPlus::from_seed(*state);
                (lane.counts, lane.edges, lane.strayed) = (counts, edges, false);
            }
            run(tables, self.bank, &mut lanes, used, self.max_turns);
            for (game, table) in tables.iter().enumerate() {
                for (lane, rotation) in lanes[..used].iter().zip(first..) {
                    match table.result(
                        lane.edges[game],
                        lane.counts[game],
                        self.bank,
                        self.max_turns,
                    ) {
                        Some(result) if !lane.strayed => {
                            self.write(rotation, first_shift + game, result)
                        }
                        _ => strays[game].push(rotation),
                    }
                }
            }
        }
        strays
    }

    #[inline(always)]
    fn write(&mut self, rotation: u64, shift: usize, (played, counted): (Played, [u16; 8])) {
        let (game, counts) = self.results.row(rotation, shift);
        *game = played;
        let (bought, events) = counts.split_last_mut().expect("purchases have a counter");
        *bought += u64::from(counted[BOUGHT] != 0);
        let events = &mut events[self.bank * EVENTS_IN_A_BANK..];
        for (total, &count) in events.iter_mut().zip(&counted[EVENTS..]) {
            *total += u64::from(count);
        }
    }
}

/// Plays the first lanes to their ends, half a word at a time. Each pass ends by fetching an edge
/// that only the next pass needs, so many reads from memory are under way at once.
#[inline(never)]
fn run<const N: usize>(
    tables: &[TransitionTable; N],
    bank: usize,
    lanes: &mut [Lane<N>; LANES],
    mut going: usize,
    max_turns: u32,
) {
    let mut order: [u8; LANES] = std::array::from_fn(|lane| lane as u8);
    let parts = tables.each_ref().map(|table| {
        let edges: &[u32; EDGE_ROOM] = table.edges[..].try_into().expect("it was made that long");
        (edges, &*table.results, &*table.labels[bank])
    });
    let draw = |lane: &mut Lane<N>, half: u32| {
        for (game, (edges, results, labels)) in parts.iter().enumerate() {
            let edge = lane.edges[game];
            let Label { counts, draw } = &labels[edge.label()];
            let scaled = u64::from(half) * u64::from(draw.ways);
            if (scaled as u32) < u32::from(draw.ways) {
                std::hint::cold_path();
                lane.strayed = true;
            }
            lane.counts[game] += i16x8::new(*counts);
            let result = results[usize::from(draw.results) + (scaled >> 32) as usize];
            lane.edges[game] = Edge(edges[edge.onward() as usize + usize::from(result)]);
        }
    };
    for words in 1..=tables.iter().map(|table| table.max_words).fold(u32::MAX, u32::min) {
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
            let any = Edge(lane.edges.iter().fold(0, |bits, edge| bits | edge.0));
            kept += usize::from(any.onward() >= OUTCOMES);
            draw(lane, lane.spare);
        }
        going = kept;
        let is_spent = |&lane: &u8| {
            let Lane { counts, edges, .. } = &lanes[usize::from(lane)];
            counts.iter().zip(edges).all(|(counts, edge)| {
                edge.onward() < OUTCOMES || u32::from(counts.to_array()[TURNS] as u16) > max_turns
            })
        };
        if going == 0 || (words % 16 == 0 && order[..going].iter().all(is_spent)) {
            return;
        }
    }
}
