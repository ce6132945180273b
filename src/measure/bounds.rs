//! A range that a figure must lie in, and whether it does.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::explain::words;
use crate::input::numbers;
use crate::measure::data;
use crate::stats::Estimate;

/// At least one end is given.
#[derive(Debug, Clone, Copy)]
pub struct Range {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// From the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Pass,
    Undecided,
    Fail,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        ["pass", "undecided", "FAIL"][self as usize]
    }
}

impl Range {
    pub fn new(min: Option<f64>, max: Option<f64>) -> Result<Self> {
        if min.or(max).is_none() || min.zip(max).is_some_and(|(min, max)| min > max) {
            return Err(Error::input("this target has no range to hold the figure to")
                .fix("give a least value, a greatest or both, with the least the lower."));
        }
        Ok(Self { min, max })
    }

    /// Reads one end of a range for this metric.
    pub fn end(metric: &str, typed: &str) -> Result<f64> {
        let end = numbers::decimal(typed)
            .or_else(|error| numbers::whole(typed).map(|whole| whole as f64).map_err(|_| error))?;
        match data::is_proportion(metric) {
            true if end.abs() > 1.0 => {
                let error = Error::input(format!(
                    "`{metric}` is a part of 1, so {} is out of its range",
                    typed.trim()
                ));
                Err(match end.abs() <= 100.0 && !typed.ends_with('%') {
                    true => error.fix(format!(
                        "for {end}%, write `{}` or `\"{end}%\"`.",
                        numbers::decimal(&format!("{end}%"))?
                    )),
                    false => error.fix("give at most 100%."),
                })
            }
            false if typed.ends_with('%') => {
                Err(Error::input(format!("`{metric}` is a count, not a percentage"))
                    .fix("give a plain number."))
            }
            _ => Ok(end),
        }
    }

    /// An open end is infinite.
    pub fn ends(self) -> (f64, f64) {
        (self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY))
    }

    pub fn outcome(self, estimate: Option<Estimate>) -> Outcome {
        let (min, max) = self.ends();
        match estimate {
            Some(estimate) if min <= estimate.low && estimate.high <= max => Outcome::Pass,
            Some(estimate) if estimate.high < min || max < estimate.low => Outcome::Fail,
            _ => Outcome::Undecided,
        }
    }

    /// `from 45% to 55%`.
    pub fn in_words(self, metric: &str) -> String {
        let shown = |end: f64| {
            if data::is_proportion(metric) { words::plain_percent(end) } else { end.to_string() }
        };
        match (self.min.map(shown), self.max.map(shown)) {
            (Some(min), Some(max)) => format!("from {min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (_, max) => format!("at most {}", max.unwrap_or_default()),
        }
    }
}
