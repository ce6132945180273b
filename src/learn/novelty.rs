//! Rare wins: a seat that has yet to win is paid for getting further (count-based exploration).
//!
//! Each feature that it meets in a game pays once, by one over the root of the number of games that have had it.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::rewards::Ending;
use crate::game::{Feature, Key, MAX_SEATS, Seat};

/// Features share this many counts.
const SLOTS: usize = 1 << 16;

/// A seat explores if it has no more than so many wins in its first so many games.
const RARE_WINS: f32 = 2.0;
const FIRST_GAMES: u32 = 512;

/// The pay falls to nothing as its recent rate of wins rises to this.
const ENOUGH_WINS: f32 = 0.2;

/// What a usual game's novelty is worth at first, and a usual lead in points, where a win is worth 2 more than a loss.
const WORTH: f32 = 0.5;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Fortune {
    games: u32,
    /// Both are means over about the last [`FIRST_GAMES`].
    wins: f32,
    novelty: f32,
    explores: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Novelty {
    seats: [Fortune; MAX_SEATS],
    /// The games that have had each slot's features. There are none until a seat explores.
    counts: Vec<u32>,
}

/// What the seats that explore have met in one game.
#[derive(Default)]
pub struct Finds {
    /// Places among the counts.
    pub slots: FxHashSet<u32>,
    /// By seat.
    pub novelty: [f32; MAX_SEATS],
}

impl Finds {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.novelty = [0.0; MAX_SEATS];
    }

    #[inline(always)]
    pub fn note(&mut self, known: &Novelty, seat: Seat, view: &[Feature]) {
        if known.seats[seat.index()].need() == 0.0 {
            return;
        }
        // In whole numbers, so that the order of the view leaves no trace.
        let mut millionths = 0;
        for feature in view {
            let slot = (Key(feature.digest()).with(Key(seat.0.into())).0 >> 32) as usize % SLOTS;
            if self.slots.insert(slot as u32) {
                millionths += (1e6 / (known.counts[slot] as f32 + 1.0).sqrt()) as u64;
            }
        }
        self.novelty[seat.index()] += millionths as f32 / 1e6;
    }
}

impl Fortune {
    /// From 0 to 1.
    fn need(self) -> f32 {
        if self.explores { (1.0 - self.wins / ENOUGH_WINS).max(0.0) } else { 0.0 }
    }
}

impl Novelty {
    /// What the seat is paid for a novelty of 1.
    pub fn price(&self, seat: usize) -> f32 {
        let fortune = self.seats[seat];
        if fortune.novelty > 0.0 { WORTH * fortune.need() / fortune.novelty } else { 0.0 }
    }

    pub fn worth_of_a_lead(&self) -> f64 {
        (WORTH * self.seats.iter().map(|fortune| fortune.need()).fold(0.0, f32::max)).into()
    }

    /// Of a round's games, and the [`Finds::slots`] of each.
    pub fn note<'a>(&mut self, endings: &[Ending], slots: impl Iterator<Item = &'a u32>) {
        slots.for_each(|&slot| {
            self.counts[slot as usize] = self.counts[slot as usize].saturating_add(1)
        });
        for ending in endings {
            for seat in ending.learners.iter().map(Seat::index) {
                let fortune = &mut self.seats[seat];
                fortune.games = fortune.games.saturating_add(1);
                let part = 1.0 / fortune.games.min(FIRST_GAMES) as f32;
                fortune.wins += part * (f32::from(ending.worths[seat] > 0.0) - fortune.wins);
                if ending.novelty[seat] > 0.0 {
                    let part = if fortune.novelty > 0.0 { part } else { 1.0 };
                    fortune.novelty += part * (ending.novelty[seat] - fortune.novelty);
                }
                if fortune.games == FIRST_GAMES
                    && fortune.wins * FIRST_GAMES as f32 <= RARE_WINS + 0.5
                {
                    fortune.explores = true;
                    self.counts.resize(SLOTS, 0);
                }
            }
        }
    }
}
