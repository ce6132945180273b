//! Choosing among variants by one figure.

use super::Comparison;
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
use crate::stats::Estimate;

impl Comparison {
    /// The value at which a designer would want a figure in this variant: even for a seat, team or
    /// faction, none for draws and unfinished games, and a half for a table that plays against the
    /// game. It is `None` for a matter of taste, such as the length or which player is stronger.
    pub fn ideal(&self, variant: usize, metric: PairedMetric) -> Option<f64> {
        use PairedMetric::{FactionPayoff, FactionShare, FactionWinRate, TeamWinRate};
        let mean = |figures: Vec<Option<Estimate>>| {
            let values = Vec::from_iter(figures.into_iter().flatten().map(|figure| figure.value));
            (values.len() > 1).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let among = |count: usize, each: fn(usize) -> PairedMetric| {
            mean((0..count).map(|place| self.level(variant, each(place))).collect())
        };
        let (has_rivals, factions) = (self.terms() != Terms::Table, self.spec.factions.len());
        match metric {
            _ if metric == self.criterion() => Some(if has_rivals { 0.0 } else { 0.5 }),
            PairedMetric::WinRate => Some(0.5),
            PairedMetric::Unfinished => Some(0.0),
            PairedMetric::Draws if has_rivals => Some(0.0),
            PairedMetric::FirstSeatEdge if has_rivals => Some(0.0),
            PairedMetric::FirstSeatPayoff if has_rivals => {
                mean(self.rows[variant].figures.seats.iter().map(|seat| seat.payoff).collect())
            }
            TeamWinRate(_) => among(self.spec.teams.len(), TeamWinRate),
            FactionShare(_) => among(factions, FactionShare),
            FactionWinRate(_) => among(factions, FactionWinRate),
            FactionPayoff(_) => among(factions, FactionPayoff),
            _ => None,
        }
    }

    /// A figure less its ideal.
    fn excess(&self, variant: usize, metric: PairedMetric) -> Option<Estimate> {
        Some(self.level(variant, metric)?.plus(-self.ideal(variant, metric)?))
    }

    /// Those of these variants that have the figure, from the nearest to its ideal to the furthest.
    pub fn by_nearness(&self, metric: PairedMetric, among: &[usize]) -> Vec<usize> {
        let distance =
            |&variant: &usize| Some((variant, self.excess(variant, metric)?.value.abs()));
        let mut distances = Vec::from_iter(among.iter().filter_map(distance));
        distances.sort_by(|a, b| a.1.total_cmp(&b.1));
        distances.into_iter().map(|(variant, _)| variant).collect()
    }

    /// The variant that is nearest to the ideal, and then those that it does not beat beyond noise.
    /// It is `None` if it beats none of them.
    pub fn nearest(&self, metric: PairedMetric, among: &[usize]) -> Option<Vec<usize>> {
        let mut nearest = self.by_nearness(metric, among);
        let (best, measured) = (*nearest.first()?, nearest.len());
        nearest.retain(|&other| !self.is_nearer(best, other, metric));
        (nearest.len() < measured).then_some(nearest)
    }

    /// On one side of the ideal, the dice that the two share cancel out of their difference.
    fn is_nearer(&self, one: usize, other: usize, metric: PairedMetric) -> bool {
        let [Some(mine), Some(theirs)] = [one, other].map(|row| self.excess(row, metric)) else {
            return false;
        };
        if one == other || [one, other].iter().any(|&row| self.hangs_on_a_tie(row, metric)) {
            return false;
        }
        let rise = self.between(one, other, metric);
        mine.size().high + 1e-9 < theirs.size().low
            || (mine.low >= 0.0 && theirs.low >= 0.0 && rise.is_some_and(|rise| rise.low > 0.0))
            || (mine.high <= 0.0 && theirs.high <= 0.0 && rise.is_some_and(|rise| rise.high < 0.0))
    }
}
