//! What a figure could have been, had the unfinished games behind it ended.

use crate::measure::data::{self, Data, Datum, Place};
use crate::stats::Estimate;

const RATES: [&str; 2] = ["unfinished_rate", "endless_rate"];

/// Whether a target on this metric says how many unfinished games will do.
pub fn is_rate(metric: &str) -> bool {
    RATES.contains(&metric)
}

/// A claim's metrics start with `with.` or `without.`.
fn plain(metric: &str) -> &str {
    metric.trim_start_matches("with.").trim_start_matches("without.")
}

fn is_share(metric: &str) -> bool {
    metric.ends_with("share")
        || metric.starts_with("worth.")
        || ["rating", "against_the_rest"].contains(&metric)
}

pub fn is_between_variants(metric: &str) -> bool {
    metric.starts_with("difference.") || metric == "winner_changed"
}

/// The place behind a figure with the most unfinished games, and their rate.
pub fn behind<'a>(figure: &Datum, data: &'a Data) -> Option<(&'a Place, Estimate)> {
    let metric = plain(&figure.metric);
    if is_rate(metric.trim_start_matches("difference.")) || metric == data::FLAWS {
        return None;
    }
    // The solver counts endless play as a draw, which is in the draw rate by design.
    let counted = if is_share(metric) || metric == "unfairness" { &RATES[..] } else { &RATES[..1] };
    let rates = data.figures.iter().filter(|rate| counted.contains(&&*rate.metric));
    let rates = rates.filter_map(|rate| Some((&rate.at, rate.estimate?)));
    let rates = rates.chain(data.unfinished.iter().map(|(at, rate)| (at, *rate)));
    // A variant that others are set against has no such figure of its own.
    let is_base = |at: &Place| {
        is_between_variants(metric)
            && !data.figures.iter().any(|other| other.at == *at && other.metric == figure.metric)
    };
    let behind = rates.filter(|(at, _)| at.has(&figure.at) || figure.at.has(at) || is_base(at));
    behind.max_by(|one, other| one.1.high.total_cmp(&other.1.high))
}

/// Holds however the unfinished games would have ended. An end with no bound is infinite.
pub fn had_they_ended(metric: &str, measured: Estimate, unfinished: Estimate) -> Estimate {
    let Estimate { value, low, high } = measured;
    let part = unfinished.high;
    let (low, high) = match plain(metric) {
        metric if !data::is_proportion(metric) && is_between_variants(metric) => {
            (f64::NEG_INFINITY, f64::INFINITY)
        }
        "turns.median" if part < 0.5 => (low, high),
        metric if !data::is_proportion(metric) => (low, f64::INFINITY),
        metric if is_between_variants(metric) => (low - 2.0 * part, high + 2.0 * part),
        metric if is_share(metric) => (low * (1.0 - part), high * (1.0 - part) + part),
        "draw_rate" | "no_winner_rate" | "buy_rate" => (low, (high + part).min(1.0)),
        _ if low >= 0.0 => ((low - part).max(0.0), (high + part).min(1.0)),
        _ => (low - part, high + part),
    };
    Estimate { value, low, high }
}
