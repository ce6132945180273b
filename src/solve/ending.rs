//! What the last position of a game says beyond who won.

use serde::{Deserialize, Serialize};

use crate::game::{Game, Outcome, Seat};

/// A number that each finished game has. Seats and factions are counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// That of a seat.
    Payoff(u8),
    /// 1 if some seat has this faction.
    FactionPlays(u16),
    /// The share of the win that goes to it.
    FactionShare(u16),
    /// 1 if it is on the winning side.
    FactionWins(u16),
    FactionPayoff(u16),
    /// 1 if both factions take part, and at least one of them wins. The first is the earlier.
    MatchupPlayed(u16, u16),
    /// The first faction's part of that win.
    MatchupShare(u16, u16),
    /// That of a seat, times itself.
    SquaredPayoff(u8),
}

impl Ending {
    /// Notes each that the game has, with its number.
    pub(super) fn each<G: Game>(
        game: &G,
        last: &G::State,
        outcome: Outcome,
        seats: usize,
        mut note: impl FnMut(Self, f64),
    ) {
        let game_type = game.game_type();
        for seat in Seat::all(seats) {
            let payoff = game_type.payoffs.map(|_| game.payoff(last, seat));
            if let Some(payoff) = payoff {
                note(Self::Payoff(seat.0), payoff);
                note(Self::SquaredPayoff(seat.0), payoff * payoff);
            }
            let Some(faction) = game.faction(last, seat).map(|faction| faction as u16) else {
                continue;
            };
            note(Self::FactionPlays(faction), 1.0);
            note(Self::FactionShare(faction), outcome.share(seat));
            note(Self::FactionWins(faction), outcome.is_won_by(seat, seats).into());
            if let Some(payoff) = payoff {
                note(Self::FactionPayoff(faction), payoff);
            }
            for rival in Seat::all(seats) {
                let other = game.faction(last, rival).map(|other| other as u16);
                let [own, theirs] = [seat, rival].map(|seat| outcome.share(seat));
                if let Some(other) = other.filter(|&other| faction < other && own + theirs > 0.0) {
                    note(Self::MatchupPlayed(faction, other), 1.0);
                    note(Self::MatchupShare(faction, other), own / (own + theirs));
                }
            }
        }
    }
}
