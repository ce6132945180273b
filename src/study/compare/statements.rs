//! What the verdict of a comparison says, for other readings to test.

use super::{Comparison, FEW};
use crate::measure::paired::{Effect, PairedMetric};
use crate::stats::Estimate;
use crate::study::readings::{POSITIVE, Statement};

#[derive(Debug, Clone, Copy)]
pub enum CompareStatement {
    /// This variant is fairer than all the others.
    Fairest(usize),
    /// A variant has this effect on a metric, against the first variant.
    Difference { variant: usize, metric: PairedMetric, effect: Effect },
}

impl CompareStatement {
    /// The figure that it rests on, in any comparison of the same variants.
    pub(super) fn figure(self, comparison: &Comparison) -> Option<Estimate> {
        match self {
            Self::Fairest(variant) => comparison.lead_in_fairness(variant),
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
        variants.drain(1..variants.len() - 1);
    }
    let metrics = [PairedMetric::Share, PairedMetric::Unfairness, PairedMetric::Turns]
        .into_iter()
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
