//! Who plays for what in a game that the solver can play: one side against the game, or two against
//! each other.

use crate::error::{Error, Result};
use crate::game::{GameType, Outcome, Seat, Seats, Sides};

#[derive(Debug, Clone, Copy)]
pub struct Contest {
    /// The first seat and its partners.
    first_side: Seats,
    /// 1 or 2.
    pub sides: usize,
}

impl Contest {
    pub fn of(game_type: GameType, seats: usize) -> Result<Self> {
        let side = |seat| game_type.sides.side_of(seat);
        let mut sides: Vec<usize> = Seat::all(seats).map(side).collect();
        sides.sort_unstable();
        sides.dedup();
        let why_not = match game_type.sides {
            _ if game_type.payoffs.is_some() => {
                return Err(Error::needs_histories("it is played for payoffs"));
            }
            Sides::DealtTeams => "its teams are dealt in play",
            Sides::Teams(_) if sides.len() > 2 => "best play is defined only for one or two teams",
            _ if sides.len() > 2 => "best play is defined only for one or two seats",
            _ => {
                let first_side = Seat::all(seats).filter(|&seat| side(seat) == side(Seat::FIRST));
                return Ok(Self { first_side: first_side.collect(), sides: sides.len() });
            }
        };
        Err(Error::unsolvable(why_not))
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

    /// What endless or unfinished play is worth: a loss to one side, and a draw to two.
    pub fn endless(self) -> f64 {
        if self.sides == 1 { 0.0 } else { 0.5 }
    }
}
