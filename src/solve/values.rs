//! A value and a move for each position.

use std::sync::atomic::{AtomicI64, AtomicU16};
use zerocopy::{FromBytes, IntoBytes};

use super::table::{ALIGNED, Column, Slots};

/// A position's standing in a search, in one word.
///
/// It is 0 until the position is met, so that a table can start as untouched memory. While the
/// position is open, the sign bit is set beside its place. Then it is the float `value + 1`, whose
/// last bits give way to the most turns that play can still take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry(pub(super) i64);

impl Entry {
    pub const UNSEEN: Self = Self(0);

    /// Stands for this many turns or more.
    pub const LONG: u32 = 1023;

    #[inline(always)]
    pub fn open(place: u32) -> Self {
        Self(i64::MIN | i64::from(place))
    }

    #[inline(always)]
    pub fn settled(value: f64, longest: u32) -> Self {
        let rounded = (value + 1.0).to_bits() as i64 + i64::from(Self::LONG / 2);
        Self(rounded & !i64::from(Self::LONG) | i64::from(longest.min(Self::LONG)))
    }

    #[inline(always)]
    pub fn is_settled(self) -> bool {
        self.0 > 0
    }

    #[inline(always)]
    pub fn place(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub fn value(self) -> f64 {
        f64::from_bits((self.0 & !i64::from(Self::LONG)) as u64) - 1.0
    }

    #[inline(always)]
    pub fn longest(self) -> u32 {
        self.0 as u32 & Self::LONG
    }
}

pub struct Values {
    pub slots: Slots,
    /// Each an [`Entry`].
    pub entries: Column<i64>,
    /// For each slot, a position in the game's list of moves.
    pub choices: Column<u16>,
}

impl Values {
    pub const BYTES_PER_POSITION: u64 = 10;

    /// `crowded` says that most keys will be met.
    pub fn new(slots: Slots, keys: u64, crowded: bool) -> Self {
        Self { entries: slots.column(keys, crowded), choices: slots.column(keys, crowded), slots }
    }

    #[inline(always)]
    pub fn claim(&mut self, key: u64) -> u32 {
        self.slots.claim(key, || {
            self.entries.grow();
            self.choices.grow();
        })
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> Entry {
        Entry(self.entries[slot as usize])
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u32, entry: Entry, choice: u16) {
        self.entries[slot as usize] = entry.0;
        // Unwritten pages cost nothing, and most positions have no choice.
        if choice != 0 {
            self.choices[slot as usize] = choice;
        }
    }

    /// The entries and the choices, for several threads to fill.
    pub fn shared(&mut self) -> (&[AtomicI64], &[AtomicU16]) {
        (
            <[AtomicI64]>::mut_from_bytes(self.entries[..].as_mut_bytes()).expect(ALIGNED),
            <[AtomicU16]>::mut_from_bytes(self.choices[..].as_mut_bytes()).expect(ALIGNED),
        )
    }

    pub fn bytes(&self) -> usize {
        self.slots.bytes() + self.choices.len() * Self::BYTES_PER_POSITION as usize
    }
}
