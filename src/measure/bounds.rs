//! A range that a figure must lie in, and whether it does.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::stats::Estimate;

/// At least one end is given.
#[derive(Debug, Clone, Copy)]
pub struct Range {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// Whether a figure lies in its range. The variants are ordered from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RangeVerdict {
    Pass,
    Undecided,
    Fail,
}

impl Range {
    pub fn new(min: Option<f64>, max: Option<f64>) -> Result<Self> {
        if min.or(max).is_none() || min.zip(max).is_some_and(|(min, max)| min > max) {
            return Err(Error::input("this target has no range to hold the figure to")
                .fix("give a least value, a greatest or both, with the least the lower."));
        }
        Ok(Self { min, max })
    }

    /// An open end is infinite.
    pub fn ends(self) -> (f64, f64) {
        (self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY))
    }

    pub fn outcome(self, estimate: Option<Estimate>) -> RangeVerdict {
        let (min, max) = self.ends();
        match estimate {
            Some(estimate) if min <= estimate.low && estimate.high <= max => RangeVerdict::Pass,
            Some(estimate) if estimate.high < min || max < estimate.low => RangeVerdict::Fail,
            _ => RangeVerdict::Undecided,
        }
    }
}
