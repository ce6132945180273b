//! The metrics that a target names.

use crate::error::Result;
use crate::input::names;
use crate::measure::Metric;

/// Those of these metrics that the typed key stands for: one, or the same figure of every faction.
/// `refusal` starts the error if there is none.
pub fn find_metrics(typed: &str, mut metrics: Vec<Metric>, refusal: &str) -> Result<Vec<Metric>> {
    let mut groups = Vec::from_iter(metrics.iter().filter_map(Metric::key_of_every_faction));
    groups.sort_unstable();
    groups.dedup();
    let keys: Vec<String> = metrics.iter().map(Metric::to_string).collect();
    let valid = keys.iter().map(String::as_str).chain(groups.iter().copied());
    let place = names::find(typed, valid, refusal)?;
    let Some(group) = place.checked_sub(keys.len()) else {
        return Ok(vec![metrics.swap_remove(place)]);
    };
    metrics.retain(|metric| metric.key_of_every_faction() == Some(groups[group]));
    Ok(metrics)
}
