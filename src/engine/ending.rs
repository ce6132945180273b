//! What only the last position of a game can tell: payoffs, dealt teams, factions and scores.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::{GameResults, Played, TransitionTable};
use crate::error::Kind;
use crate::failure::{caught, raise};
use crate::game::{
    Game, GameSpec, GameType, MAX_SEATS, Outcome, Payoffs, Scores, Seat, Sides, scores_of,
};

/// Payoffs and scores are counted in this many parts of 1. That holds thousandths, and any whole
/// number split among the seats, exactly.
pub const PARTS: u64 = 693_000;

/// Scores up to this size either way can be tallied.
const LARGEST_SCORE: f64 = 1e9;

/// Scores are read in this many rotations from the start of a run. They are few for a type of game
/// that a transition table can play, as they must be played by the rules.
const SCORED_BESIDE_A_TABLE: u64 = 10_000;
/// With no more than these, the squares of the largest scores still fit their sums.
const MOST_SCORED: u64 = 1_000_000;

/// Of one finished game, by seat.
#[derive(Debug, Clone)]
pub struct Ending {
    /// The game's place in its [`super::GameResults`].
    pub place: usize,
    pub outcome: Outcome,
    pub payoffs: Option<Scores>,
    pub dealt_teams: Option<[u8; MAX_SEATS]>,
    pub factions: [Option<u16>; MAX_SEATS],
    pub scores: Option<Scores>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Score {
    /// The mean over the seats.
    Mean,
    /// The mean over the winners.
    Winner,
    /// From the winner's score to the nearest loser's. It is 0 where rivals share the win.
    Margin,
}

/// The first game whose scores could not be had, and why.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ScoreFault {
    pub game: u64,
    pub cause: String,
}

/// Whether every game must be played to its last position, which a transition table does not have.
pub fn needs_endings(spec: &GameSpec) -> bool {
    spec.game_type.payoffs.is_some()
        || spec.game_type.sides == Sides::DealtTeams
        || !spec.factions.is_empty()
}

/// The least payoff, from which payoffs are counted up.
pub const LEAST_PAYOFF: f64 = -(Payoffs::LARGEST as f64);

/// An amount in [`PARTS`], counted up from `least`.
pub(super) fn counted_from(least: f64, amount: f64) -> u64 {
    (in_parts(amount) - in_parts(least)).max(0) as u64
}

pub(super) fn in_parts(amount: f64) -> i64 {
    (amount * PARTS as f64 + 0.5f64.copysign(amount)) as i64
}

/// Reads the last positions of one matchup.
pub(super) struct EndingReader {
    game_type: GameType,
    seats: usize,
    pub reads_every_game: bool,
    scored_rotations: u64,
    /// No later game is scored, as a fault may take long to show.
    first_fault: AtomicU64,
}

impl EndingReader {
    pub fn new(game_type: GameType, seats: usize, reads_every_game: bool) -> Self {
        let suits_a_table = !reads_every_game && TransitionTable::suits(game_type);
        let scored_rotations = if suits_a_table { SCORED_BESIDE_A_TABLE } else { MOST_SCORED };
        Self { game_type, seats, reads_every_game, scored_rotations, first_fault: u64::MAX.into() }
    }

    pub fn fixed_teams(&self) -> Option<[u8; MAX_SEATS]> {
        if let Sides::Teams(teams) = self.game_type.sides { Some(teams) } else { None }
    }

    #[inline(always)]
    pub fn scored_rotations(&self, results: &GameResults) -> u64 {
        if results.wants_scores { self.scored_rotations } else { 0 }
    }

    /// Of the game that was written last, in this rotation.
    #[inline(always)]
    pub fn read<G: Game>(
        &self,
        game: &G,
        (rotation, played, last): (u64, Played, &G::State),
        results: &mut GameResults,
    ) {
        let is_scored = rotation < self.scored_rotations(results);
        if let Some(outcome) = played.outcome.filter(|_| is_scored || self.reads_every_game) {
            self.add_ending(game, outcome, last.clone(), is_scored, results);
        }
    }

    /// It takes a copy of the position, so that the game loop can keep its own in registers.
    #[inline(never)]
    fn add_ending<G: Game>(
        &self,
        game: &G,
        outcome: Outcome,
        last: G::State,
        is_scored: bool,
        results: &mut GameResults,
    ) {
        let seats = Seat::all(self.seats);
        let mut teams = [0; MAX_SEATS];
        let mut factions = [None; MAX_SEATS];
        for seat in seats.clone().filter(|_| self.reads_every_game) {
            teams[seat.index()] = game.side(&last, seat) as u8;
            factions[seat.index()] = game.faction(&last, seat).map(|faction| faction as u16);
        }
        let payoffs = || scores_of(seats.map(|seat| game.payoff(&last, seat)));
        let ending = Ending {
            place: results.latest_place(),
            outcome,
            payoffs: self.game_type.payoffs.is_some().then(payoffs),
            dealt_teams: (self.game_type.sides == Sides::DealtTeams).then_some(teams),
            factions,
            scores: is_scored.then(|| self.scores(game, &last, results)).flatten(),
        };
        results.endings.push(ending);
    }

    /// Faulty scores do not stop a run, as no other figure rests on them.
    fn scores<G: Game>(
        &self,
        game: &G,
        last: &G::State,
        results: &mut GameResults,
    ) -> Option<Scores> {
        let number = results.latest_game();
        if number > self.first_fault.load(Ordering::Relaxed) {
            return None;
        }
        let fits = |scores: &Scores| scores.iter().all(|score| score.abs() <= LARGEST_SCORE);
        let cause = match caught(|| game.scores(last)) {
            Ok(scores) if scores.as_ref().is_none_or(fits) => return scores,
            Ok(_) => "a score is not a number within a billion of 0".into(),
            Err(error) if error.kind == Kind::Interrupted => raise(error),
            Err(error) => error.cause,
        };
        self.first_fault.fetch_min(number, Ordering::Relaxed);
        results.score_fault = Some(ScoreFault { game: number, cause });
        None
    }
}

impl Score {
    pub const ALL: [Self; 3] = [Self::Mean, Self::Winner, Self::Margin];

    /// The least that it can be, from which it is counted up.
    pub fn least(self) -> f64 {
        if self == Self::Margin { 0.0 } else { -LARGEST_SCORE }
    }

    /// `None` if the game has no winner or, for a margin, if the winners have no rival.
    pub fn of(self, scores: &[f64], outcome: Outcome) -> Option<f64> {
        let among = |has_won: bool| {
            let seats = Seat::all(scores.len());
            let seats = seats.filter(move |&seat| outcome.winners.contains(seat) == has_won);
            seats.map(|seat| scores[seat.index()])
        };
        let winner = || {
            let winners = f64::from(outcome.winners.bits().count_ones());
            (winners > 0.0).then(|| among(true).sum::<f64>() / winners)
        };
        match self {
            Self::Mean => Some(scores.iter().sum::<f64>() / scores.len() as f64),
            Self::Winner => winner(),
            Self::Margin if outcome.is_shared() => Some(0.0),
            Self::Margin => {
                let winner = winner()?;
                among(false).map(|loser| (winner - loser).abs()).reduce(f64::min)
            }
        }
    }
}
