//! How a game ends, for the table and for each seat.

use serde::{Deserialize, Serialize};

use super::{Game, MAX_SEATS, Seat, Seats};

/// By seat.
pub type Scores = [f64; MAX_SEATS];

/// The scores of the first seats, in order.
pub fn scores_of(scores: impl IntoIterator<Item = impl Into<f64>>) -> Scores {
    let mut scores = scores.into_iter();
    std::array::from_fn(|_| scores.next().map_or(0.0, Into::into))
}

/// The scores of two seats, from those of `mover` and the other.
pub fn two_scores(mover: Seat, mine: u32, theirs: u32) -> Option<Scores> {
    Some(scores_of(if mover == Seat::FIRST { [mine, theirs] } else { [theirs, mine] }))
}

/// Each seat's share of the wins in a game that favours none.
pub fn even_share(seats: usize) -> f64 {
    1.0 / seats as f64
}

/// Who won. The winners split one win evenly, and there may be none, as in a lost solo game.
///
/// Every step of every game asks for this, so it is small. [`SeatResult`] has the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcome {
    pub winners: Seats,
    /// The winners are one team, or a co-operative table, so this is no draw.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_one_side: bool,
}

/// For each set of winners, the points of each. It spares the tallies a division.
const fn points_by_winners<const SETS: usize>(for_a_win: u16) -> [u16; SETS] {
    let mut points = [0; SETS];
    let mut set = 1;
    while set < SETS {
        points[set] = for_a_win / set.count_ones() as u16;
        set += 1;
    }
    points
}

/// The least numbers that split evenly among up to 6 and up to 12. Stored tallies are in these.
const POINTS: [u16; 2] = [60, 27_720];
static UP_TO_SIX: [u16; 1 << 6] = points_by_winners(POINTS[0]);
static UP_TO_TWELVE: [u16; 1 << MAX_SEATS] = points_by_winners(POINTS[1]);

impl Outcome {
    /// What a win is worth at a table of this size. It splits into whole points among any winners.
    pub fn points_for_a_win(seats: usize) -> u64 {
        POINTS[usize::from(seats > 6)].into()
    }

    #[inline]
    pub fn win(seat: Seat) -> Self {
        Self::shared([seat])
    }

    #[inline]
    pub fn shared(winners: impl IntoIterator<Item = Seat>) -> Self {
        Self { winners: winners.into_iter().collect(), is_one_side: false }
    }

    /// The winners are the bits that are set, with the first seat's the lowest.
    pub fn of_bits(winners: u16) -> Self {
        Self { winners: Seats::of_bits(winners), is_one_side: false }
    }

    pub fn draw(seats: usize) -> Self {
        Self::shared(Seat::all(seats))
    }

    /// What play that never ends counts as: a draw, or with one seat a loss.
    pub fn stalled(seats: usize) -> Self {
        if seats == 1 { Self::shared([]) } else { Self::draw(seats) }
    }

    /// Whether rivals share the win.
    #[inline]
    pub fn is_shared(self) -> bool {
        let winners = self.winners.bits();
        (winners & winners.wrapping_sub(1) != 0) & !self.is_one_side
    }

    /// Whether the whole table shares the win, as rivals.
    #[inline]
    pub fn is_draw(self, seats: usize) -> bool {
        self.is_shared() & (self.winners.bits() == (1 << seats) - 1)
    }

    /// Whether the seat is on the winning side. In a draw nobody is.
    #[inline]
    pub fn is_won_by(self, seat: Seat, seats: usize) -> bool {
        self.winners.contains(seat) & !self.is_draw(seats)
    }

    #[inline]
    pub fn has_no_winner(self) -> bool {
        self.winners.is_empty()
    }

    /// The seat's part of [`Self::points_for_a_win`].
    #[inline]
    pub fn points(self, seat: Seat, seats: usize) -> u64 {
        let set = usize::from(self.winners.bits());
        let each = if seats > 6 {
            UP_TO_TWELVE[set % UP_TO_TWELVE.len()]
        } else {
            UP_TO_SIX[set % UP_TO_SIX.len()]
        };
        u64::from(each) * u64::from(self.winners.contains(seat))
    }

    pub fn share(self, seat: Seat) -> f64 {
        self.points(seat, MAX_SEATS) as f64 / Self::points_for_a_win(MAX_SEATS) as f64
    }
}

/// How a finished game went for one seat.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SeatResult {
    /// What its player seeks: the game's own payoff, or else its share of the win.
    pub payoff: f64,
    pub won: bool,
    /// See [`Game::side`].
    pub side: usize,
    /// 1 and the number of seats that did better: by winning, then by payoff, then by score.
    pub rank: usize,
    pub score: Option<f64>,
}

impl SeatResult {
    /// For each seat, in the last position of a game.
    pub fn all<G: Game>(game: &G, state: &G::State, outcome: Outcome, seats: usize) -> Vec<Self> {
        let game_type = game.game_type();
        let scores = game.scores(state);
        let mut results: Vec<Self> = Seat::all(seats)
            .map(|seat| Self {
                payoff: match game_type.payoffs {
                    Some(_) => game.payoff(state, seat),
                    None => outcome.share(seat),
                },
                won: outcome.winners.contains(seat),
                side: game.side(state, seat),
                rank: 0,
                score: scores.map(|scores| scores[seat.index()]),
            })
            .collect();
        let merits: Vec<_> =
            results.iter().map(|result| (result.won, result.payoff, result.score)).collect();
        for (result, merit) in results.iter_mut().zip(&merits) {
            result.rank = 1 + merits.iter().filter(|other| *other > merit).count();
        }
        results
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_win_splits_without_remainder() {
        for seats in 1..=MAX_SEATS {
            for winners in 1..=seats {
                let outcome = Outcome::draw(winners);
                let total: u64 = Seat::all(seats).map(|seat| outcome.points(seat, seats)).sum();
                assert_eq!(total, Outcome::points_for_a_win(seats));
                assert_eq!(outcome.is_shared(), winners > 1);
            }
        }
    }
}
