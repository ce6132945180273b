//! Who sits where in each game.

use serde::{Deserialize, Serialize};

use crate::game::Seat;

/// The games that share their dice. In each, all players have moved on by one more seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rotation {
    pub seats: usize,
    /// From 1, with fixed seats or identical players, up to `seats`.
    pub games: usize,
}

impl Rotation {
    /// Rotates until the table looks as it did at first.
    pub fn of<P: PartialEq>(players: &[P], rotate: bool) -> Self {
        let seats = players.len();
        let repeats = |&shift: &usize| {
            (0..seats).all(|seat| players[seat] == players[(seat + shift) % seats])
        };
        let games = (1..=seats).find(repeats).filter(|_| rotate).unwrap_or(1);
        Self { seats, games }
    }

    #[inline]
    pub fn seat_of(self, player: usize, shift: usize) -> Seat {
        Seat(((player + shift) % self.seats) as u8)
    }

    pub fn player_at(self, seat: Seat, shift: usize) -> usize {
        (seat.index() + self.seats - shift) % self.seats
    }

    /// The rotation that a game of the run belongs to, and how far the players have moved in it.
    pub fn place_of(self, game: u64) -> (u64, usize) {
        (game / self.games as u64, (game % self.games as u64) as usize)
    }

    /// Where the first player sits in the game of the run with this number.
    pub fn first_player_in(self, game: u64) -> Seat {
        self.seat_of(0, self.place_of(game).1)
    }

    /// The fewest whole rotations that hold this many games.
    pub fn covering(self, games: u64) -> u64 {
        games.div_ceil(self.games as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_is_as_long_as_the_table_takes_to_repeat() {
        let games = |players: &str, rotate| Rotation::of(players.as_bytes(), rotate).games;
        assert_eq!([games("aaa", true), games("abab", true), games("aab", true)], [1, 2, 3]);
        assert_eq!(games("ab", false), 1);
    }

    #[test]
    fn a_player_is_found_at_the_seat_that_they_were_given() {
        let rotation = Rotation::of(b"abcde", true);
        for (player, shift) in (0..5).flat_map(|player| (0..5).map(move |shift| (player, shift))) {
            assert_eq!(rotation.player_at(rotation.seat_of(player, shift), shift), player);
        }
    }
}
