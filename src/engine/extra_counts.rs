//! The part of a tally that only some games and studies need: wins, teams, factions, payoffs and
//! scores. Its sums are kept by name, and a merge keeps those that both sides have.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ending::{Ending, LEAST_PAYOFF, PARTS, Score, ScoreFault, counted_from, in_parts};
use super::{GameResults, Measure, Rotation, Sums};
use crate::game::{GameSpec, MAX_SEATS, Outcome, Seat, Seats};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExtraCounts {
    /// In rising order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) sums: Vec<(Measure, Sums)>,
    /// Nobody asked for scores. A tally that was stored before there were any does not say so.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skips_scores: bool,
    /// The games whose win each set of rivals shared, where that is not the whole table.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    shared_wins: BTreeMap<u16, u64>,
    /// The least and the most that was paid, in [`PARTS`].
    #[serde(skip_serializing_if = "Option::is_none")]
    paid: Option<(i64, i64)>,
    /// For each of [`Score::ALL`], how often each [`rounded`] value came up. The first has every
    /// seat's score, and not their mean.
    #[serde(skip_serializing_if = "is_blank")]
    scores: [BTreeMap<i64, u64>; 3],
    /// With a fault, no score is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_fault: Option<ScoreFault>,
}

fn is_blank(scores: &[BTreeMap<i64, u64>; 3]) -> bool {
    scores.iter().all(BTreeMap::is_empty)
}

/// A column for each measure, with a count for each rotation.
struct Columns<'a> {
    sums: &'a [(Measure, Sums)],
    counts: &'a mut [u64],
    rotation: Rotation,
    rotations: usize,
}

impl ExtraCounts {
    pub(super) fn unasked() -> Self {
        Self { skips_scores: true, ..Self::default() }
    }

    pub(super) fn keep(&mut self, measures: impl IntoIterator<Item = Measure>) {
        self.sums.extend(measures.into_iter().map(|measure| (measure, Sums::default())));
        self.sums.sort_by_key(|&(measure, _)| measure);
    }

    /// The measures of teams, factions and payoffs.
    pub(super) fn measures_of(spec: &GameSpec, seats: usize) -> Vec<Measure> {
        let factions = 0..spec.factions.len();
        let mut measures = Vec::new();
        for team in 0..spec.teams.len() {
            measures.extend([Measure::TeamGames(team), Measure::TeamWins(team)]);
        }
        for kind in [Measure::FactionGames, Measure::FactionPoints, Measure::FactionWins] {
            measures.extend(factions.clone().map(kind));
        }
        for (one, other) in spec.faction_pairs() {
            measures
                .extend([Measure::MatchupGames(one, other), Measure::MatchupPoints(one, other)]);
        }
        if spec.game_type.payoffs.is_some() {
            measures.extend((0..seats).map(Measure::SeatPayoff));
            measures.extend((0..seats).map(Measure::PlayerPayoff));
            measures.extend(factions.map(Measure::FactionPayoff));
        }
        measures
    }

    pub(super) fn place(&self, measure: Measure) -> Option<usize> {
        self.sums.binary_search_by_key(&measure, |&(kept, _)| kept).ok()
    }

    /// Each set of rivals short of the whole table that shared a win, and how often.
    pub fn shared_wins(&self) -> impl Iterator<Item = (Seats, u64)> {
        self.shared_wins.iter().map(|(&winners, &games)| (Seats::of_bits(winners), games))
    }

    /// The least and the most that any seat was paid.
    pub fn paid(&self) -> Option<(f64, f64)> {
        self.paid.map(|(least, most)| (from_parts(least), from_parts(most)))
    }

    /// Each value that came up, in rising order, and how often. [`Score::Mean`] has every seat's.
    pub fn scores(&self, score: Score) -> Vec<(f64, u64)> {
        let counts = self.scores[score as usize].iter();
        counts.map(|(&parts, &times)| (from_parts(parts), times)).collect()
    }

    /// Whether these results could add to any sum.
    pub(super) fn is_touched_by(&self, results: &GameResults) -> bool {
        !results.endings.is_empty() || self.sums.iter().any(|(measure, _)| !measure.is_of_scores())
    }

    /// Adds to `counts`, which has a column for each sum, all but the wins of seats and players.
    pub(super) fn count(&mut self, results: &GameResults, rotation: Rotation, counts: &mut [u64]) {
        let rotations = results.games.len() / rotation.games;
        let outcomes = results.games.iter().enumerate();
        let outcomes = outcomes.filter_map(|(place, game)| Some((place, game.outcome?)));
        if self.place(Measure::FullDraws).is_some() {
            let is_partial =
                |outcome: Outcome| outcome.is_shared() && !outcome.is_draw(rotation.seats);
            for (_, outcome) in outcomes.clone().filter(|&(_, outcome)| is_partial(outcome)) {
                *self.shared_wins.entry(outcome.winners.bits()).or_default() += 1;
            }
        }
        let mut columns = Columns { sums: &self.sums, counts, rotation, rotations };
        if let Some(teams) = &results.fixed_teams {
            outcomes.for_each(|(place, outcome)| columns.add_teams(place, outcome, teams));
        }
        for ending in &results.endings {
            columns.add_seats(ending);
            columns.add_matchups(ending);
            if let Some(teams) = &ending.dealt_teams {
                columns.add_teams(ending.place, ending.outcome, teams);
            }
            for &payoff in ending.payoffs.iter().flat_map(|payoffs| &payoffs[..rotation.seats]) {
                self.paid = spanning(self.paid, Some((in_parts(payoff), in_parts(payoff))));
            }
            let Some(scores) = &ending.scores else { continue };
            let scores = &scores[..rotation.seats];
            for (score, seen) in Score::ALL.into_iter().zip(&mut self.scores) {
                let Some(value) = score.of(scores, ending.outcome) else { continue };
                columns.add(Measure::Scored(score), ending.place, 1);
                columns.add(
                    Measure::Score(score),
                    ending.place,
                    counted_from(score.least(), value),
                );
                for &value in
                    if score == Score::Mean { scores } else { std::slice::from_ref(&value) }
                {
                    *seen.entry(rounded(value)).or_default() += 1;
                }
            }
        }
    }

    /// Keeps the earlier fault. Which games are scored beside a faulty one is a matter of timing,
    /// so none of them is kept.
    pub(super) fn note_fault(&mut self, fault: Option<&ScoreFault>) {
        self.score_fault = self.score_fault.iter().chain(fault).min().cloned();
        if self.score_fault.is_some() {
            self.scores = Default::default();
            let of_scores = self.sums.iter_mut().filter(|(measure, _)| measure.is_of_scores());
            of_scores.for_each(|(_, sums)| *sums = Sums::default());
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.sums.retain_mut(|(measure, sums)| {
            other.place(*measure).map(|place| sums.merge(other.sums[place].1)).is_some()
        });
        self.skips_scores |= other.skips_scores;
        self.paid = spanning(self.paid, other.paid);
        add_counts(&mut self.shared_wins, &other.shared_wins);
        self.scores.iter_mut().zip(&other.scores).for_each(|(seen, more)| add_counts(seen, more));
        self.note_fault(other.score_fault.as_ref());
        if self.place(Measure::FullDraws).is_none() {
            self.shared_wins.clear();
        }
        if self.place(Measure::Score(Score::Mean)).is_none() {
            self.scores = Default::default();
            self.score_fault = None;
        }
    }
}

impl Columns<'_> {
    /// `game` is a place among the results. A measure that is not kept is passed over.
    fn add(&mut self, measure: Measure, game: usize, count: u64) {
        if let Ok(column) = self.sums.binary_search_by_key(&measure, |&(kept, _)| kept) {
            self.counts[column * self.rotations + game / self.rotation.games] += count;
        }
    }

    /// A team wins with any of its seats, unless every team at the table does.
    fn add_teams(&mut self, game: usize, outcome: Outcome, teams: &[u8; MAX_SEATS]) {
        let team = |seat: Seat| teams[seat.index()];
        let seats = Seat::all(self.rotation.seats);
        let has_won = |own: u8| outcome.winners.iter().any(|winner| team(winner) == own);
        let is_draw = outcome.is_shared() && seats.clone().map(team).all(has_won);
        for seat in seats {
            let own = team(seat);
            if !teams[..seat.index()].contains(&own) {
                self.add(Measure::TeamGames(own.into()), game, 1);
                self.add(Measure::TeamWins(own.into()), game, u64::from(has_won(own) && !is_draw));
            }
        }
    }

    fn add_matchups(&mut self, &Ending { place, outcome, factions, .. }: &Ending) {
        let seated = Seat::all(self.rotation.seats)
            .filter_map(|seat| Some((factions[seat.index()]?, outcome.winners.contains(seat))));
        for (one, has_won) in seated.clone() {
            for (other, other_has_won) in seated.clone().filter(|&(other, _)| one < other) {
                if has_won || other_has_won {
                    let points = u64::from(has_won) + u64::from(!other_has_won);
                    self.add(Measure::MatchupGames(one, other), place, 1);
                    self.add(Measure::MatchupPoints(one, other), place, points);
                }
            }
        }
    }

    fn add_seats(&mut self, &Ending { place, outcome, ref payoffs, factions, .. }: &Ending) {
        let seats = self.rotation.seats;
        for seat in Seat::all(seats) {
            let faction = factions[seat.index()].map(usize::from);
            if let Some(faction) = faction {
                let wins = u64::from(outcome.is_won_by(seat, seats));
                self.add(Measure::FactionGames(faction), place, 1);
                self.add(Measure::FactionPoints(faction), place, outcome.points(seat, seats));
                self.add(Measure::FactionWins(faction), place, wins);
            }
            if let Some(payoffs) = payoffs {
                let paid = counted_from(LEAST_PAYOFF, payoffs[seat.index()]);
                let player = self.rotation.player_at(seat, place % self.rotation.games);
                let holders = [Measure::SeatPayoff(seat.index()), Measure::PlayerPayoff(player)];
                for measure in holders.into_iter().chain(faction.map(Measure::FactionPayoff)) {
                    self.add(measure, place, paid);
                }
            }
        }
    }
}

fn from_parts(parts: i64) -> f64 {
    parts as f64 / PARTS as f64
}

/// In [`PARTS`]: to the nearest whole number from 100 to 10,000, and otherwise to three digits, so
/// that a tally has few values to keep.
fn rounded(value: f64) -> i64 {
    let size = value.abs();
    if size < 1e4 && value == f64::from(value as i32) {
        return in_parts(value);
    }
    let places =
        if (1e2..1e4).contains(&size) { 0.0 } else { 2.0 - libm::floor(libm::log10(size)) };
    let scale = libm::pow(10.0, places.min(3.0));
    in_parts(libm::round(value * scale) / scale)
}

fn spanning(one: Option<(i64, i64)>, other: Option<(i64, i64)>) -> Option<(i64, i64)> {
    one.into_iter().chain(other).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
}

fn add_counts<K: Ord + Copy>(counts: &mut BTreeMap<K, u64>, more: &BTreeMap<K, u64>) {
    more.iter().for_each(|(&key, &times)| *counts.entry(key).or_default() += times);
}
