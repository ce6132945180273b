//! The metric that a target names.

use crate::error::Result;
use crate::input::names;
use crate::measure::Metric;

/// The one of these metrics whose key was typed. `refusal` starts the error if there is none.
pub fn find_metric(typed: &str, mut metrics: Vec<Metric>, refusal: &str) -> Result<Metric> {
    let keys: Vec<String> = metrics.iter().map(Metric::to_string).collect();
    let place = names::find(typed, keys.iter().map(String::as_str), refusal)?;
    Ok(metrics.swap_remove(place))
}
