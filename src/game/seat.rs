//! Seats, and how a game can end for them.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const MAX_SEATS: usize = 6;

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

/// By seat.
pub type Scores = [f64; MAX_SEATS];

/// The scores of two seats, from those of `mover` and the other.
pub fn two_scores(mover: Seat, mine: u32, theirs: u32) -> Option<Scores> {
    let mut scores = Scores::default();
    (scores[mover.index()], scores[mover.opponent().index()]) = (mine.into(), theirs.into());
    Some(scores)
}

/// Some of the seats.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seats(u8);

impl FromIterator<Seat> for Seats {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |set, seat| set | 1 << seat.0))
    }
}

impl Seats {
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
        Seat((start.0 + self.0.rotate_right(start.0.into()).trailing_zeros() as u8) % 8)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::all(8 - self.0.leading_zeros() as usize).filter(move |&seat| self.contains(seat))
    }
}

/// A result for each seat: the winners split one win evenly, and the rest get nothing.
/// A draw is a win shared by all. There may be no winner, as in a lost solo game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcome {
    pub winners: Seats,
}

impl Outcome {
    /// What a win is worth: it splits into whole points among any number of seats.
    pub const POINTS: u64 = 60;

    #[inline]
    pub fn win(seat: Seat) -> Self {
        Self::shared([seat])
    }

    #[inline]
    pub fn shared(winners: impl IntoIterator<Item = Seat>) -> Self {
        Self { winners: winners.into_iter().collect() }
    }

    /// The winners are the bits that are set, with the first seat's the lowest.
    pub fn of_bits(winners: u8) -> Self {
        Self { winners: Seats(winners) }
    }

    pub fn draw(seats: usize) -> Self {
        Self::shared(Seat::all(seats))
    }

    /// What play that never ends counts as: a draw, or with one seat a loss.
    pub fn stalled(seats: usize) -> Self {
        if seats == 1 { Self::shared([]) } else { Self::draw(seats) }
    }

    #[inline]
    pub fn is_shared(self) -> bool {
        self.winners.0 & self.winners.0.wrapping_sub(1) != 0
    }

    #[inline]
    pub fn has_no_winner(self) -> bool {
        self.winners.is_empty()
    }

    /// The seat's part of [`Self::POINTS`].
    #[inline]
    pub fn points(self, seat: Seat) -> u64 {
        const EACH: [u8; 64] = {
            let mut each = [0; 64];
            let mut set = 1;
            while set < 64 {
                each[set] = Outcome::POINTS as u8 / set.count_ones() as u8;
                set += 1;
            }
            each
        };
        u64::from(EACH[usize::from(self.winners.0 & 63)] * (self.winners.0 >> seat.0 & 1))
    }

    pub fn share(self, seat: Seat) -> f64 {
        self.points(seat) as f64 / Self::POINTS as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_win_splits_without_remainder() {
        for winners in 1..=MAX_SEATS {
            let outcome = Outcome::draw(winners);
            let total: u64 = Seat::all(MAX_SEATS).map(|seat| outcome.points(seat)).sum();
            assert_eq!(total, Outcome::POINTS);
            assert_eq!(outcome.is_shared(), winners > 1);
        }
    }
}
