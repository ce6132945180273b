//! Seats, and sets of them.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const MAX_SEATS: usize = 12;

/// A place at the table, counted from 0 in order of play.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(pub u8);

impl Seat {
    pub const FIRST: Seat = Seat(0);

    pub fn all(seats: usize) -> impl Iterator<Item = Seat> + Clone {
        (0..seats as u8).map(Seat)
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The other seat of two.
    #[inline]
    pub fn opponent(self) -> Seat {
        Seat(self.0 ^ 1)
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Seat {}", self.0 + 1)
    }
}

/// Some of the seats.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seats(u16);

impl FromIterator<Seat> for Seats {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |set, seat| set | 1 << seat.0))
    }
}

impl Seats {
    /// Every seat of any table.
    pub const ANY: Self = Self((1 << MAX_SEATS) - 1);

    #[inline]
    pub fn or(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// The first seat's bit is the lowest.
    #[inline]
    pub fn of_bits(bits: u16) -> Self {
        Self(bits)
    }

    #[inline]
    pub fn bits(self) -> u16 {
        self.0
    }

    #[inline]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    #[inline]
    pub fn without(self, seat: Seat) -> Self {
        Self(self.0 & !(1 << seat.0))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The seat, if there is exactly one.
    #[inline]
    pub fn only(self) -> Option<Seat> {
        self.0.is_power_of_two().then(|| Seat(self.0.trailing_zeros() as u8))
    }

    /// The first of these, going round the table from `start`. There is at least one.
    #[inline]
    pub fn first_from(self, start: Seat) -> Seat {
        Seat((start.0 + self.0.rotate_right(start.0.into()).trailing_zeros() as u8) % 16)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::all(16 - self.0.leading_zeros() as usize).filter(move |&seat| self.contains(seat))
    }
}
