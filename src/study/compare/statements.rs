//! What the verdict of a comparison says, for other readings to test.

use super::{Comparison, FEW};
use crate::measure::paired::{Effect, PairedMetric};
use crate::stats::Estimate;
use crate::study::readings::{POSITIVE, Statement};

#[derive(Debug, Clone, Copy)]
pub enum CompareStatement {
    /// This variant is fairer, or easier, than all the others.
    Fairest(usize),
    /// A variant has this effect on a metric, against the first variant.
    Difference { variant: usize, metric: PairedMetric, effect: Effect },
}

impl CompareStatement {
    /// The figure that it rests on, in any comparison of the same variants.
    pub(super) fn figure(self, comparison: &Comparison) -> Option<Estimate> {
        match self {
            Self::Fairest(variant) => comparison.lead(variant),
            Self::Difference { variant, metric, .. } => comparison.difference(variant, metric),
        }
    }
}

/// `None` unless one variant alone is the fairest.
pub fn on_fairest(comparison: &Comparison) -> Option<Statement<CompareStatement>> {
    let [(fairest, _), (_, 2..), ..] = comparison.ranking()[..] else { return None };
    let subject = CompareStatement::Fairest(fairest);
    Some(Statement { subject, figure: subject.figure(comparison), range: Some(POSITIVE) })
}

/// The main differences of each variant or, among many, of the fairest and the least fair.
pub fn on_differences(comparison: &Comparison) -> Vec<Statement<CompareStatement>> {
    let mut variants: Vec<usize> = (1..comparison.rows.len()).collect();
    if comparison.rows.len() > FEW {
        variants = comparison
            .ranking()
            .into_iter()
            .map(|(variant, _)| variant)
            .filter(|&variant| variant > 0)
            .collect();
        if variants.len() > 2 {
            variants.drain(1..variants.len() - 1);
        }
    }
    let of_players = [PairedMetric::Share, PairedMetric::PlayerWinRate, PairedMetric::Payoff];
    let criterion = Some(comparison.criterion()).filter(|metric| !of_players.contains(metric));
    let metrics = of_players
        .into_iter()
        .chain(criterion)
        .chain([PairedMetric::Turns])
        .filter(|metric| comparison.metrics().contains(metric));
    let statement = |variant, metric| {
        Statement::on_difference(
            |effect| CompareStatement::Difference { variant, metric, effect },
            comparison.difference(variant, metric),
            comparison.small(metric),
        )
    };
    metrics
        .flat_map(|metric| variants.iter().map(move |&variant| statement(variant, metric)))
        .collect()
}
