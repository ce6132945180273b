//! Integer sums over rotations. They merge exactly and in any order.

use std::collections::BTreeMap;

use super::extra_counts::ExtraCounts;
use super::{GameResults, Notable, Played, Rotation, Score};
use crate::game::{GameSpec, GameType, Outcome, Seat};
use serde::{Deserialize, Serialize};

/// Something counted in each rotation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Games with a result.
    Finished,
    /// Games whose win was shared.
    Draws,
    NoWinner,
    Turns,
    /// Games in which the first player bought the watched item.
    Bought,
    /// In [`Outcome::points_for_a_win`].
    SeatPoints(usize),
    PlayerPoints(usize),
    Event(usize),
    /// Games whose win the whole table shared.
    FullDraws,
    /// Games on the winning side, not counting draws.
    SeatWins(usize),
    PlayerWins(usize),
    /// In [`super::PARTS`], counted up from [`super::LEAST_PAYOFF`].
    SeatPayoff(usize),
    PlayerPayoff(usize),
    /// Finished games in which the team had a seat.
    TeamGames(usize),
    TeamWins(usize),
    /// Finished games in which the faction took part.
    FactionGames(usize),
    FactionPoints(usize),
    FactionWins(usize),
    FactionPayoff(usize),
    /// Games in which this score was counted.
    Scored(Score),
    /// In [`super::PARTS`], counted up from [`Score::least`].
    Score(Score),
    /// Games in which both factions took part, and at least one of them won. The first is the earlier.
    MatchupGames(u16, u16),
    /// The first faction's in those games: 2 if the other did not win too, and 1 if it did.
    MatchupPoints(u16, u16),
}

impl Measure {
    /// The games that it is a part of, or a mean over. `None` if those are all the games.
    pub fn whole(self) -> Option<Self> {
        match self {
            Self::SeatPoints(_)
            | Self::PlayerPoints(_)
            | Self::SeatWins(_)
            | Self::PlayerWins(_)
            | Self::SeatPayoff(_)
            | Self::PlayerPayoff(_) => Some(Self::Finished),
            Self::TeamWins(team) => Some(Self::TeamGames(team)),
            Self::FactionPoints(faction)
            | Self::FactionWins(faction)
            | Self::FactionPayoff(faction) => Some(Self::FactionGames(faction)),
            Self::MatchupPoints(one, other) => Some(Self::MatchupGames(one, other)),
            Self::Score(score) => Some(Self::Scored(score)),
            _ => None,
        }
    }

    /// Whether it is a payoff or a score.
    pub fn is_an_amount(self) -> bool {
        use Measure::{FactionPayoff, PlayerPayoff, SeatPayoff};
        matches!(self, SeatPayoff(_) | PlayerPayoff(_) | FactionPayoff(_) | Self::Score(_))
    }

    pub fn is_of_scores(self) -> bool {
        matches!(self, Self::Scored(_) | Self::Score(_))
    }
}

/// The sums over rotations of a measure, of its square, and of its product with a whole. In a
/// tally, that is its [`Measure::whole`], or else the finished games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    pub sum: u128,
    pub squares: u128,
    pub by_whole: u128,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub rotation: Rotation,
    pub rotations: u64,
    /// In the order of [`Self::measures`].
    sums: Vec<Sums>,
    #[serde(default)]
    #[serde(rename = "further")]
    pub extra: ExtraCounts,
    /// Games won alone.
    pub seat_wins: Vec<u64>,
    pub player_wins: Vec<u64>,
    pub notable: Notable,
    /// How many games lasted each number of turns: a table for the usual, a map for the long.
    short_games: Vec<u64>,
    long_games: BTreeMap<u32, u64>,
}

const SHORT: u32 = 2048;
const FIXED_MEASURES: [Measure; 5] =
    [Measure::Finished, Measure::Draws, Measure::NoWinner, Measure::Turns, Measure::Bought];

impl Tally {
    pub fn new(rotation: Rotation, events: usize) -> Self {
        Self {
            rotation,
            rotations: 0,
            sums: vec![Sums::default(); FIXED_MEASURES.len() + 2 * rotation.seats + events],
            extra: ExtraCounts::unasked(),
            seat_wins: vec![0; rotation.seats],
            player_wins: vec![0; rotation.seats],
            notable: Notable::default(),
            short_games: Vec::new(),
            long_games: BTreeMap::new(),
        }
    }

    /// Of a new tally: with the wins of each seat and player, where shares do not give them.
    pub fn with_wins(mut self, game_type: GameType) -> Self {
        let seats = 0..self.rotation.seats;
        if seats.len() > 2 || game_type.beyond_shares().is_some() {
            let wins = seats.flat_map(|at| [Measure::SeatWins(at), Measure::PlayerWins(at)]);
            self.extra.keep(wins.chain([Measure::FullDraws]));
        }
        self
    }

    /// Of a new tally: with the game's teams, factions and payoffs.
    pub fn with_sides(mut self, spec: &GameSpec) -> Self {
        self.extra.keep(ExtraCounts::measures_of(spec, self.rotation.seats));
        self
    }

    /// Of a new tally, for results that want scores.
    pub fn with_scores(mut self) -> Self {
        self.extra.skips_scores = false;
        self.extra.keep(Score::ALL.map(Measure::Scored));
        self.extra.keep(Score::ALL.map(Measure::Score));
        self
    }

    /// The measures that not every tally has.
    pub(super) fn extra_measures(&self) -> impl Iterator<Item = Measure> {
        self.extra.sums.iter().map(|&(measure, _)| measure)
    }

    pub fn games(&self) -> u64 {
        self.rotations * self.rotation.games as u64
    }

    pub fn events(&self) -> usize {
        self.sums.len() - FIXED_MEASURES.len() - 2 * self.rotation.seats
    }

    /// Whether it can stand for the games of `wanted`, and merge with it.
    pub(super) fn is_like(&self, wanted: &Self) -> bool {
        let shape = |tally: &Self| {
            (tally.rotation, tally.sums.len(), tally.seat_wins.len(), tally.player_wins.len())
        };
        shape(self) == shape(wanted) && (wanted.extra.skips_scores || !self.extra.skips_scores)
    }

    fn measures(&self) -> impl Iterator<Item = Measure> + use<> {
        let seats = 0..self.rotation.seats;
        (FIXED_MEASURES.into_iter())
            .chain(seats.clone().map(Measure::SeatPoints))
            .chain(seats.map(Measure::PlayerPoints))
            .chain((0..self.events()).map(Measure::Event))
    }

    /// Of a measure that the tally is known to have.
    pub fn sums(&self, measure: Measure) -> Sums {
        self.kept(measure).expect("the game has this measure")
    }

    /// `None` if the game has no such measure, or if some of the games were stored without it.
    pub fn kept(&self, measure: Measure) -> Option<Sums> {
        let place = self.place(measure)?;
        Some(match place.checked_sub(self.sums.len()) {
            Some(extra) => self.extra.sums[extra].1,
            None => self.sums[place],
        })
    }

    fn place(&self, measure: Measure) -> Option<usize> {
        let extra = self.extra.place(measure).map(|place| self.sums.len() + place);
        extra.or_else(|| self.measures().position(|kept| kept == measure))
    }

    /// One measure in each of these `rotations`, from the `columns` that [`Self::add`] left. It is
    /// empty if there was nothing to count.
    pub(super) fn column<'a>(
        &self,
        measure: Measure,
        columns: &'a [u64],
        rotations: usize,
    ) -> &'a [u64] {
        let column = |place| columns.get(place * rotations..(place + 1) * rotations);
        self.place(measure).and_then(column).unwrap_or_default()
    }

    /// Each length that occurred, in rising order, with its number of games.
    pub fn lengths(&self) -> impl Iterator<Item = (u32, u64)> + Clone {
        let short = (0..).zip(self.short_games.iter().copied()).filter(|&(_, games)| games > 0);
        short.chain(self.long_games.iter().map(|(&turns, &games)| (turns, games)))
    }

    /// Adds the results of whole rotations. `columns` is left holding each measure in each of them.
    pub fn add(&mut self, results: &GameResults, columns: &mut Vec<u64>) {
        let rotations = results.games.len() / self.rotation.games;
        columns.clear();
        columns.resize(self.sums.len() * rotations, 0);
        for (measure, column) in self.measures().zip(columns.chunks_exact_mut(rotations)) {
            self.measure(measure, results, column);
        }
        let finished = &columns[..rotations];
        let finished = if finished.iter().all(|&games| games == finished[0]) {
            Ok(finished[0])
        } else {
            Err(finished)
        };
        for (sums, column) in self.sums.iter_mut().zip(columns.chunks_exact(rotations)) {
            sums.add(column, finished);
        }
        if self.extra.is_touched_by(results) {
            self.add_further(results, columns, rotations);
        }
        self.extra.note_fault(results.score_fault.as_ref());
        self.rotations += rotations as u64;
        self.notable.merge(Notable::among(&results.games, results.first_game()));
        for game in &results.games {
            self.count_length(game.turns, 1);
        }
        for (shift, seat) in (0..self.rotation.games)
            .flat_map(|shift| Seat::all(self.rotation.seats).map(move |seat| (shift, seat)))
        {
            let alone = Outcome::win(seat).winners;
            let games = results.games[shift..].iter().step_by(self.rotation.games);
            let wins = games
                .filter(|game| game.outcome.is_some_and(|outcome| outcome.winners == alone))
                .count() as u64;
            self.seat_wins[seat.index()] += wins;
            self.player_wins[self.rotation.player_at(seat, shift)] += wins;
        }
    }

    fn add_further(&mut self, results: &GameResults, columns: &mut Vec<u64>, rotations: usize) {
        let first = columns.len();
        columns.resize(first + self.extra.sums.len() * rotations, 0);
        let extra = &mut columns[first..];
        for (measure, column) in self.extra_measures().zip(extra.chunks_exact_mut(rotations)) {
            self.measure(measure, results, column);
        }
        self.extra.count(results, self.rotation, extra);
        for (place, column) in columns[first..].chunks_exact(rotations).enumerate() {
            let whole = self.extra.sums[place].0.whole().unwrap_or(Measure::Finished);
            let whole = self.column(whole, columns, rotations);
            self.extra.sums[place].1.add(column, Err(whole));
        }
    }

    fn measure(&self, measure: Measure, results: &GameResults, column: &mut [u64]) {
        let rotation = self.rotation;
        let mut copy = |counter| {
            column.iter_mut().zip(results.column(counter)).for_each(|(to, count)| *to = count)
        };
        match measure {
            Measure::Bought => return copy(results.purchases_column()),
            Measure::Event(event) => return copy(event),
            _ => {}
        }
        for shift in 0..rotation.games {
            let games = results.games.chunks_exact(rotation.games).map(|games| games[shift]);
            let points = |seat: Seat| {
                move |game: Played| {
                    game.outcome.map_or(0, |outcome| outcome.points(seat, rotation.seats))
                }
            };
            let wins = |seat: Seat| {
                let is_win = move |outcome: Outcome| outcome.is_won_by(seat, rotation.seats);
                move |game: Played| u64::from(game.outcome.is_some_and(is_win))
            };
            let count = |is: fn(Outcome) -> bool| {
                move |game: Played| u64::from(game.outcome.is_some_and(is))
            };
            match measure {
                Measure::Finished => {
                    add_to(column, games.map(|game| u64::from(game.outcome.is_some())))
                }
                Measure::Draws => add_to(column, games.map(count(Outcome::is_shared))),
                Measure::NoWinner => add_to(column, games.map(count(Outcome::has_no_winner))),
                Measure::Turns => add_to(column, games.map(|game| u64::from(game.turns))),
                Measure::SeatPoints(seat) => add_to(column, games.map(points(Seat(seat as u8)))),
                Measure::PlayerPoints(player) => {
                    add_to(column, games.map(points(rotation.seat_of(player, shift))))
                }
                Measure::SeatWins(seat) => add_to(column, games.map(wins(Seat(seat as u8)))),
                Measure::PlayerWins(player) => {
                    add_to(column, games.map(wins(rotation.seat_of(player, shift))))
                }
                Measure::FullDraws => {
                    let is_draw = |outcome: Outcome| outcome.is_draw(rotation.seats);
                    add_to(column, games.map(|game| u64::from(game.outcome.is_some_and(is_draw))))
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn count_length(&mut self, turns: u32, games: u64) {
        if let Some(count) = self.short_games.get_mut(turns as usize) {
            *count += games;
        } else if turns < SHORT {
            self.short_games.resize(turns as usize, 0);
            self.short_games.push(games);
        } else {
            *self.long_games.entry(turns).or_default() += games;
        }
    }

    pub fn merge(&mut self, other: &Tally) {
        self.rotations += other.rotations;
        self.notable.merge(other.notable);
        self.extra.merge(&other.extra);
        self.sums.iter_mut().zip(&other.sums).for_each(|(sums, more)| sums.merge(*more));
        add_to(&mut self.seat_wins, other.seat_wins.iter().copied());
        add_to(&mut self.player_wins, other.player_wins.iter().copied());
        for (turns, games) in other.lengths() {
            self.count_length(turns, games);
        }
    }
}

#[inline(always)]
fn add_to(totals: &mut [u64], counts: impl Iterator<Item = u64>) {
    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
}

impl Sums {
    /// Of one rotation.
    pub(super) fn of(count: u64, whole: u64) -> Self {
        let sum = u128::from(count);
        Self { sum, squares: sum * sum, by_whole: sum * u128::from(whole) }
    }

    pub(super) fn merge(&mut self, more: Sums) {
        self.sum += more.sum;
        self.squares += more.squares;
        self.by_whole += more.by_whole;
    }

    /// `finished` is one number if it is the same in every rotation, as it mostly is.
    fn add(&mut self, column: &[u64], finished: Result<u64, &[u64]>) {
        let (sum, bits) =
            column.iter().fold((0, 0), |(sum, bits), &count| (sum + count, bits | count));
        let sum = u128::from(sum);
        self.sum += sum;
        self.squares += if bits <= 1 { sum } else { dot(column, column) };
        self.by_whole += match finished {
            Ok(each) => sum * u128::from(each),
            Err(finished) => dot(column, finished),
        };
    }
}

/// The sum of products, in vector lanes when the counts are small enough to allow it.
pub(super) fn dot(left: &[u64], right: &[u64]) -> u128 {
    let (mut sum, mut bits) = (0u64, 0);
    for (&left, &right) in left.iter().zip(right) {
        sum = sum.wrapping_add(u64::from(left as u32) * u64::from(right as u32));
        bits |= left | right;
    }
    if bits < 1 << 24 && left.len() <= 1 << 16 {
        return u128::from(sum);
    }
    left.iter().zip(right).map(|(&left, &right)| u128::from(left) * u128::from(right)).sum()
}
