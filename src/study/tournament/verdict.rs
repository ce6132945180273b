//! What a tournament's standings allow one to conclude.

use super::{Pairing, Standings};
use crate::measure::figures::part;
use crate::measure::sample::SMALL_EDGE;
use crate::measure::unfinished::{MANY_UNFINISHED, range_had_they_ended};
use crate::stats::Estimate;

/// Players and places are those of [`Standings`].
pub struct TournamentVerdict {
    /// All players, best first.
    pub ranked: Vec<usize>,
    /// The places that nothing is shown to beat, best first.
    pub unbeaten: Vec<usize>,
    /// The places that another dominates.
    pub dominated: Vec<usize>,
    /// Rings of places in which each beats the next.
    pub cycles: Vec<Vec<usize>>,
    pub best: BestStrategy,
    pub certainty: Certainty,
    /// By how much a strategy might still beat the equilibrium mix, if at all.
    pub edge_over_mix: Option<f64>,
    /// `None` if unfinished games are few in every matchup.
    pub unfinished: Option<UnfinishedMatchups>,
}

pub enum BestStrategy {
    /// All the strategies play alike.
    AllAlike,
    /// The strategy at this place beats every other.
    Dominant(usize),
    /// Each strategy loses to another.
    AllBeaten,
    OneUnbeaten,
    SeveralUnbeaten,
}

/// How firm the verdict on the best strategy is.
pub enum Certainty {
    /// The dominant player's closest matchup on fresh games, and whether it still leads there.
    Remeasured { opponent: usize, share: Estimate, is_confirmed: bool },
    /// An unbeaten strategy has a matchup with no finished game.
    Unmeasured,
    /// Any edge over an unbeaten strategy is at most this, which is too little to matter.
    Within(f64),
    /// An edge of up to this size over an unbeaten strategy is possible.
    Inconclusive(f64),
    /// Nothing can have an edge over an unbeaten strategy.
    Certain,
}

/// The matchups with many unfinished games.
pub struct UnfinishedMatchups {
    pub count: usize,
    /// The index of the pairing with the most.
    pub worst: usize,
    /// `None` if no player is dominant.
    pub worst_case: Option<WorstCase>,
}

/// The matchup in which unfinished games could leave the dominant player the lowest share.
pub struct WorstCase {
    pub player: usize,
    pub opponent: usize,
    /// The least and the most percent that the share could be, had those games ended.
    pub percent_range: (f64, f64),
    pub keeps_lead: bool,
}

impl TournamentVerdict {
    pub(super) fn of(standings: &Standings) -> Self {
        let field = &standings.field;
        let places = 0..field.duels.len();
        let ranked = standings.ranked();
        let mut unbeaten = field.unbeaten();
        unbeaten.sort_by_key(|&place| {
            ranked.iter().position(|&player| player == standings.distinct[place])
        });
        let best = match (field.dominant(), unbeaten.len()) {
            _ if places.len() == 1 => BestStrategy::AllAlike,
            (Some(place), _) => BestStrategy::Dominant(place),
            (_, 0) => BestStrategy::AllBeaten,
            (_, 1) => BestStrategy::OneUnbeaten,
            _ => BestStrategy::SeveralUnbeaten,
        };
        let edge_over_mix = standings.mix.as_ref().map(|mix| {
            places
                .clone()
                .map(|place| field.against(place, mix).high - field.even)
                .fold(0.0, f64::max)
        });
        Self {
            certainty: Certainty::of(standings, &unbeaten),
            ranked,
            unbeaten,
            dominated: places.filter(|&place| !field.dominators(place).is_empty()).collect(),
            cycles: field.cycles(),
            best,
            edge_over_mix: edge_over_mix.filter(|&edge| edge > 1e-6),
            unfinished: UnfinishedMatchups::of(standings),
        }
    }
}

impl Certainty {
    fn of(standings: &Standings, unbeaten: &[usize]) -> Self {
        let Standings { field, distinct, .. } = standings;
        if let Some((opponent, share)) = standings.confirmed {
            return Self::Remeasured { opponent, share, is_confirmed: share.low > field.even };
        }
        let is_measured = |&place: &usize| {
            distinct.iter().all(|&other| standings.is_measured(distinct[place], other))
        };
        if !unbeaten.iter().all(is_measured) {
            return Self::Unmeasured;
        }
        let lows =
            unbeaten.iter().flat_map(|&place| field.duels[place].iter().map(|duel| duel.low));
        match lows.reduce(f64::min).map(|low| field.even - low).filter(|&reach| reach > 1e-9) {
            Some(reach) if reach <= SMALL_EDGE => Self::Within(reach),
            Some(reach) => Self::Inconclusive(reach),
            None => Self::Certain,
        }
    }
}

impl UnfinishedMatchups {
    fn of(standings: &Standings) -> Option<Self> {
        let rate = |pairing: &Pairing| part(pairing.sample.unfinished_rate());
        let many = standings
            .pairings
            .iter()
            .map(rate)
            .enumerate()
            .filter(|&(_, rate)| rate > MANY_UNFINISHED);
        let (worst, _) = many.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { count: many.count(), worst, worst_case: WorstCase::of(standings) })
    }
}

impl WorstCase {
    fn of(standings: &Standings) -> Option<Self> {
        let player = standings.distinct[standings.field.dominant()?];
        let against = |&opponent: &usize| {
            let share = standings.share(player, opponent)?;
            let unfinished = standings.pairing(player, opponent)?.sample.unfinished_rate()?;
            let (least, most) = range_had_they_ended(share, unfinished);
            let keeps_lead = least / 100.0 > standings.field.even;
            Some(Self { player, opponent, percent_range: (least, most), keeps_lead })
        };
        standings
            .distinct
            .iter()
            .filter_map(against)
            .min_by(|a, b| a.percent_range.0.total_cmp(&b.percent_range.0))
    }
}
