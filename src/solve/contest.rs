//! Who plays for what in a game that the solver can play: one side against the game, or two against
//! each other.

use crate::error::{Error, Result};
use crate::game::{Game, GameType, Outcome, Seat, Seats, Sides};

/// A game that pays more than this is solved again, with room for what it pays.
const USUAL_PAYOFF: f64 = 100.0;

#[derive(Debug, Clone, Copy)]
pub struct Contest {
    /// The first seat and its partners.
    pub first_side: Seats,
    /// 1 or 2.
    pub sides: usize,
    /// Where one side plays for a payoff: the largest either way that values have room for.
    pub largest_payoff: Option<f64>,
}

impl Contest {
    pub fn of(game_type: GameType, seats: usize) -> Result<Self> {
        let side = |seat| game_type.sides.side_of(seat);
        let mut sides: Vec<usize> = Seat::all(seats).map(side).collect();
        sides.sort_unstable();
        sides.dedup();
        let why_not = match game_type.sides {
            _ if game_type.payoffs.is_some() && sides.len() > 1 => {
                return Err(Self::needs_histories());
            }
            Sides::DealtTeams => "its teams are dealt in play",
            Sides::Teams(_) if sides.len() > 2 => "best play is defined only for one or two teams",
            _ if sides.len() > 2 => "best play is defined only for one or two seats",
            _ => {
                let first_side = Seat::all(seats).filter(|&seat| side(seat) == side(Seat::FIRST));
                let largest_payoff = game_type.payoffs.map(|_| USUAL_PAYOFF);
                return Ok(Self {
                    first_side: first_side.collect(),
                    sides: sides.len(),
                    largest_payoff,
                });
            }
        };
        Err(Error::unsolvable(why_not))
    }

    pub fn needs_histories() -> Error {
        Error::needs_histories("it is played for payoffs")
    }

    /// 0 for the first seat's side, and 1 for the other.
    pub fn side_of(self, seat: usize) -> usize {
        usize::from(!self.first_side.contains(Seat(seat as u8)))
    }

    /// A side's share. With two sides, no winner is as good for one as for the other.
    pub fn payoff(self, side: usize, outcome: Outcome) -> f64 {
        let has_won = |side| outcome.winners.iter().any(|seat| self.side_of(seat.index()) == side);
        match self.sides {
            1 => f64::from(has_won(0) && !outcome.is_shared()),
            _ => (1.0 + f64::from(has_won(side)) - f64::from(has_won(1 - side))) / 2.0,
        }
    }

    /// What a last position is worth to a side, from 0 to 1. A payoff of 0 is worth a half.
    pub fn value<G: Game>(self, side: usize, game: &G, last: &G::State, outcome: Outcome) -> f64 {
        match self.largest_payoff {
            Some(largest) => (0.5 + 0.5 * game.payoff(last, Seat::FIRST) / largest).clamp(0.0, 1.0),
            None => self.payoff(side, outcome),
        }
    }

    /// What endless or unfinished play is worth: a loss to one side, a draw to two, and no payoff.
    pub fn endless(self) -> f64 {
        if self.sides == 1 && self.largest_payoff.is_none() { 0.0 } else { 0.5 }
    }
}
