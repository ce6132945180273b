//! Intervals for `b − a`, where both were measured on the same rotations.
//!
//! Each allows for z² imagined rotations that differ as much as can be, so it keeps a width when
//! none that was seen differed.

use super::{Confidence, Estimate, Moments, Ratio};

/// The sums over rotations of a part or whole of `a` times a part or whole of `b`.
#[derive(Debug, Clone, Copy)]
pub struct Crossed {
    pub parts: u128,
    pub part_a_whole_b: u128,
    pub whole_a_part_b: u128,
    pub wholes: u128,
}

/// The difference of two proportions, from rotations of `games` games. `None` if either whole is empty.
pub fn of_proportions(
    a: &Ratio,
    b: &Ratio,
    crossed: Crossed,
    games: u64,
    confidence: Confidence,
) -> Option<Estimate> {
    let whole_a = a.whole.sum as f64;
    let whole_b = b.whole.sum as f64;
    let scale = a.scale as f64;
    // Tables of different sizes may count a win in different points.
    let rescale = scale / b.scale as f64;
    if whole_a == 0.0 || whole_b == 0.0 {
        return None;
    }
    let rate_a = a.total() / whole_a;
    let rate_b = b.total() / whole_b;
    let together = crossed.parts as f64 * rescale / (scale * scale)
        - (rate_b * crossed.part_a_whole_b as f64
            + rate_a * crossed.whole_a_part_b as f64 * rescale)
            / scale
        + rate_a * rate_b * crossed.wholes as f64;
    let variance = a.spread(rate_a) / (whole_a * whole_a) + b.spread(rate_b) / (whole_b * whole_b)
        - 2.0 * together / (whole_a * whole_b);
    let z = confidence.z();
    let value = rate_b - rate_a;
    let unseen = z * games as f64 / whole_a.min(whole_b);
    let arm = z * (variance.max(0.0) + unseen * unseen).sqrt();
    Some(Estimate::within(value, value - arm, value + arm, (-1.0, 1.0)))
}

/// The difference of two means per game. `product` is the sum of one count times the other.
pub fn of_means(
    a: Moments,
    b: Moments,
    product: u128,
    (rotations, games): (u64, u64),
    confidence: Confidence,
) -> Option<Estimate> {
    if rotations < 2 {
        return None;
    }
    let gap = Moments { sum: a.sum.abs_diff(b.sum), squares: a.squares + b.squares - 2 * product };
    let t = confidence.t(rotations);
    let all_games = (rotations * games) as f64;
    let variance = gap.spread(rotations) * rotations as f64 / (rotations - 1) as f64;
    let value = if b.sum < a.sum { -1.0 } else { 1.0 } * gap.sum as f64 / all_games;
    let arm = t * (variance + (t * games as f64) * (t * games as f64)).sqrt() / all_games;
    Some(Estimate { value, low: value - arm, high: value + arm })
}
