//! How far unfinished games could move a share.

use crate::stats::Estimate;

/// Above this rate, unfinished games are part of the verdict.
pub const MANY_UNFINISHED: f64 = 0.01;

/// The least and the most percent that a share could be, had the unfinished games ended.
pub fn range_had_they_ended(share: Estimate, unfinished: Estimate) -> (f64, f64) {
    let least = share.low * (1.0 - unfinished.high);
    let most = 1.0 - (1.0 - share.high) * (1.0 - unfinished.high);
    (libm::floor(least * 1e3) / 10.0, libm::ceil(most * 1e3) / 10.0)
}
