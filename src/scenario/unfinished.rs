//! What a figure could have been, had the unfinished games behind it ended.

use crate::measure::data::{Data, Datum, Place};
use crate::measure::{Metric, Unit};
use crate::stats::Estimate;

/// Of the places that a figure rests on, the one with the most unfinished games, and their rate.
pub fn behind<'a>(figure: &Datum, data: &'a Data) -> Option<(&'a Place, Estimate)> {
    let metric = figure.metric.measured();
    let is_unaffected = match metric {
        Metric::Flaws => true,
        Metric::Difference(of) => of.counts_unfinished_games(),
        metric => metric.counts_unfinished_games(),
    };
    if is_unaffected {
        return None;
    }
    // The solver counts endless play as a draw by design, so only shares must allow for it.
    let rests_on_shares = matches!(metric.unit(), Unit::Share | Unit::Amount)
        || matches!(metric, Metric::Unfairness | Metric::FactionUnfairness | Metric::FirstSeatEdge);
    let rates = data.figures.iter().filter(|rate| match rate.metric {
        Metric::UnfinishedRate => true,
        Metric::EndlessRate => rests_on_shares,
        _ => false,
    });
    let rates = rates.filter_map(|rate| Some((&rate.at, rate.estimate?)));
    let rates = rates.chain(data.unfinished.iter().map(|(at, rate)| (at, *rate)));
    // A variant that others are set against has no such figure of its own.
    let is_base = |at: &Place| {
        metric.is_between_variants()
            && !data.figures.iter().any(|other| other.at == *at && other.metric == figure.metric)
    };
    let behind = rates.filter(|(at, _)| at.has(&figure.at) || figure.at.has(at) || is_base(at));
    behind.max_by(|one, other| one.1.high.total_cmp(&other.1.high))
}

/// An interval that holds however the unfinished games would have ended. An end may be infinite.
pub fn had_they_ended(metric: &Metric, measured: Estimate, unfinished: Estimate) -> Estimate {
    let Estimate { value, low, high } = measured;
    let part = unfinished.high;
    let metric = metric.measured();
    let (low, high) = match metric.unit() {
        Unit::Amount => (f64::NEG_INFINITY, f64::INFINITY),
        Unit::Mean | Unit::Number if metric.is_between_variants() => {
            (f64::NEG_INFINITY, f64::INFINITY)
        }
        _ if *metric == Metric::MedianTurns && part < 0.5 => (low, high),
        Unit::Mean | Unit::Number => (low, f64::INFINITY),
        _ if metric.is_between_variants() => (low - 2.0 * part, high + 2.0 * part),
        Unit::Share => (low * (1.0 - part), high * (1.0 - part) + part),
        Unit::Rate => (low, (high + part).min(1.0)),
        Unit::Proportion if low >= 0.0 && *metric != Metric::FirstSeatEdge => {
            ((low - part).max(0.0), (high + part).min(1.0))
        }
        Unit::Proportion => (low - part, high + part),
    };
    Estimate { value, low, high }
}
