//! A small matchup built into a table once, and then played by looking up each roll.
//!
//! The table is made by running the rules, and takes the same random words as they do, so it plays
//! the very same games. It plays many at once and without branches, which is what makes it fast.
//! A game that strays from its simple cases is handed back, to be played by the rules.

mod build;
mod lanes;

use crate::game::Outcome;
use crate::solve::Column;

/// The turns, the purchases of the watched item, then six of the game's events. A game with more
/// has several banks of these, and is played once for each, on the same dice.
type Counts = [i16; 8];
const TURNS: usize = 0;
const BOUGHT: usize = 1;
const EVENTS: usize = 2;
const EVENTS_IN_A_BANK: usize = 6;

/// An edge keeps the number of its [`Label`] in this many bits.
const LABEL_BITS: u32 = 10;
/// The first edges stand for the outcomes. Each leads to itself, and counts nothing. Their number
/// is a power of 2.
const OUTCOMES: u32 = 64;

/// Room for any edge that the bits of another and a result can point to.
const EDGE_ROOM: usize = (1 << (32 - LABEL_BITS)) + 256;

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

pub struct TransitionTable {
    /// The edge from the start of the game to its first draw.
    start: Edge,
    /// [`EDGE_ROOM`] of them, of which only those that were built take memory.
    edges: Column<u32>,
    /// Twice as long as is used, so that no draw can reach past its end.
    results: Box<[u8; 1 << 17]>,
    /// For each bank of counts.
    labels: Vec<Box<[Label; 1 << LABEL_BITS]>>,
    outcomes: Vec<Outcome>,
    /// The most random words in a game before its counts could overflow.
    max_words: u32,
}
