//! Metrics for callers that hold their keys as text.

use super::Metric;
use crate::game::GameSpec;
use crate::stats::Estimate;

/// Starts the key of each [`Metric::Reading`].
pub const READINGS: &str = "readings.";

/// The key of [`Metric::Flaws`].
pub const FLAWS: &str = "flaws";

/// The keys of [`Metric::of_a_game`].
pub fn of_a_table(spec: &GameSpec) -> Vec<String> {
    Metric::of_a_game(spec).map(String::from).collect()
}

pub fn is_proportion(key: &(impl ToString + ?Sized)) -> bool {
    Metric::from(key.to_string()).is_proportion()
}

pub fn in_words(key: &(impl ToString + ?Sized), estimate: Option<Estimate>) -> String {
    Metric::from(key.to_string()).in_words(estimate)
}

impl From<&String> for Metric {
    fn from(key: &String) -> Self {
        key.as_str().into()
    }
}

impl PartialEq<str> for Metric {
    fn eq(&self, key: &str) -> bool {
        *self == Self::from(key)
    }
}

impl PartialEq<&str> for Metric {
    fn eq(&self, key: &&str) -> bool {
        *self == **key
    }
}

impl PartialEq<String> for Metric {
    fn eq(&self, key: &String) -> bool {
        *self == **key
    }
}
