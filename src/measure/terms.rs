//! What a game is judged by, and how far from even its sides are.

use super::Metric;
use crate::engine::Measure;
use crate::game::{GameSpec, GameType, Seats, Sides};
use crate::stats::Estimate;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Terms {
    /// Each seat's share of the wins.
    Shares,
    /// How often the table wins, in a co-operative or solo game.
    Table,
    /// Each team's win rate.
    Teams,
    /// Each seat's mean payoff.
    Payoffs,
}

impl Terms {
    pub fn of(game_type: GameType, seats: usize) -> Self {
        match (game_type.sides, game_type.payoffs) {
            _ if seats == 1 => Self::Table,
            (Sides::Cooperative, _) => Self::Table,
            (Sides::Teams(_) | Sides::DealtTeams, _) => Self::Teams,
            (Sides::Competitive, Some(_)) => Self::Payoffs,
            (Sides::Competitive, None) => Self::Shares,
        }
    }

    /// Whether a table of this size is judged by how far its shares or its teams are from even.
    pub fn has_unfairness(self, seats: usize) -> bool {
        seats == 1 || matches!(self, Self::Shares | Self::Teams)
    }
}

/// What says how well the first player does: the payoff where there is one, and otherwise its share
/// or, where seats win together, its win rate.
pub fn objective(game_type: GameType) -> Metric {
    match (game_type.payoffs, game_type.sides) {
        (Some(_), _) => Metric::PlayerPayoff(0),
        (None, Sides::Competitive) => Metric::PlayerShare(0),
        (None, _) => Metric::PlayerWinRate(0),
    }
}

/// The mean of some figures. Its interval holds whenever theirs do.
pub fn mean(figures: impl ExactSizeIterator<Item = Option<Estimate>>) -> Option<Estimate> {
    let count = figures.len() as f64;
    let sum = figures.reduce(|sum, figure| Some(sum?.minus(figure?.negated())))??;
    Some(sum.scaled(1.0 / count))
}

/// The shares or rates that a precision applies to, with those of the first `seats` and players.
pub fn main_rates(spec: &GameSpec, seats: usize) -> Vec<Measure> {
    let [seat, player, faction] = match spec.game_type.beyond_shares() {
        Some(_) => [Measure::SeatWins, Measure::PlayerWins, Measure::FactionWins],
        None => [Measure::SeatPoints, Measure::PlayerPoints, Measure::FactionPoints],
    };
    let teams = (0..spec.teams.len()).map(Measure::TeamWins);
    let seats = (0..seats).flat_map(|at| [seat(at), player(at)]);
    seats.chain(teams).chain((0..spec.factions.len()).map(faction)).collect()
}

/// Each figure less the mean of them all. The intervals hold whenever those of the figures do.
pub fn edges(figures: &[Estimate]) -> Vec<Estimate> {
    let edge = |(own, figure): (usize, &Estimate)| {
        let others = figures.iter().enumerate().filter(|&(other, _)| other != own);
        let lead = figure.scaled(figures.len() as f64 - 1.0);
        others.fold(lead, |lead, (_, other)| lead.minus(*other)).scaled(1.0 / figures.len() as f64)
    };
    figures.iter().enumerate().map(edge).collect()
}

/// The sets of seats that act as teams though none is declared: a seat wins with its set or not at
/// all, and at least a fifth of the wins are shared. `wins` has each set of winners with its weight.
pub fn partners(terms: Terms, wins: impl Iterator<Item = (Seats, f64)>) -> Vec<Seats> {
    let mut sets: Vec<Seats> = Vec::new();
    let mut lead_of_shared = 0.0;
    for (winners, weight) in wins.filter(|&(winners, weight)| weight > 0.0 && !winners.is_empty()) {
        if sets.iter().any(|set| *set != winners && set.bits() & winners.bits() != 0) {
            return Vec::new();
        } else if !sets.contains(&winners) {
            sets.push(winners);
        }
        lead_of_shared += if winners.only().is_some() { -weight / 4.0 } else { weight };
    }
    sets.sort_by_key(|set| set.bits().trailing_zeros());
    if lead_of_shared > 0.0 && terms == Terms::Shares { sets } else { Vec::new() }
}

/// The size of the largest edge.
pub fn largest(edges: impl IntoIterator<Item = Estimate>) -> Option<Estimate> {
    edges.into_iter().map(Estimate::size).reduce(Estimate::larger)
}
