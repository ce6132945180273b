//! Intervals for proportions, means and quantiles.

use super::{Confidence, Estimate, Moments, Ratio};

/// Of independent tries, each a hit or a miss.
pub fn rate(hits: u64, tries: u64, confidence: Confidence) -> Option<Estimate> {
    let hits = Moments { sum: hits.into(), squares: hits.into() };
    proportion(&Ratio::of_fixed(hits, 1, tries), 1, confidence)
}

/// A proportion, such as a share of finished games. `None` if the whole is empty.
///
/// This is the Agresti–Coull interval, extended to rotations of `games` games: z²/2 imagined
/// rotations are won whole and as many lost whole, and the spread is that of the ratio. So it
/// keeps a width when every rotation came out alike.
pub fn proportion(ratio: &Ratio, games: u64, confidence: Confidence) -> Option<Estimate> {
    if ratio.whole.sum == 0 {
        return None;
    }
    let z = confidence.z();
    let games = games as f64;
    let whole = ratio.whole.sum as f64;
    let imagined = z * z / 2.0;
    let padded = whole + 2.0 * imagined * games;
    let centre = (ratio.total() + imagined * games) / padded;
    let extremes = centre * centre + (1.0 - centre) * (1.0 - centre);
    let arm = z * (ratio.spread(centre) + imagined * games * games * extremes).sqrt() / padded;
    Some(Estimate::within(ratio.total() / whole, centre - arm, centre + arm, (0.0, 1.0)))
}

/// The mean per game of a count, from its sums over `rotations` of `games` games each. It cannot
/// exceed `most`. `None` if there is too little to bound it.
///
/// This is the score interval of a Poisson count that comes in clumps, with the clump size taken
/// from the spread. It is Student's interval for a common event, and leans upward for a rare one.
pub fn mean(
    count: &Moments,
    rotations: u64,
    games: u64,
    most: Option<f64>,
    confidence: Confidence,
) -> Option<Estimate> {
    let total = count.sum as f64;
    let all_games = (rotations * games) as f64;
    if rotations < 2 {
        let most = most.filter(|_| rotations == 1)?;
        return Some(Estimate { value: total / all_games, low: 0.0, high: most });
    }
    let t = confidence.t(rotations);
    let variance = count.spread(rotations) * rotations as f64 / (rotations - 1) as f64;
    let clump = if count.sum == 0 { games as f64 } else { variance / total };
    let centre = total + t * t * clump / 2.0;
    // A count that never varied might still be off by one in rotations that were not seen.
    let unseen = if variance == 0.0 && count.sum > 0 { 2.0 } else { 1.0 } * clump.max(1.0);
    let arm = t * (variance + t * t * unseen * unseen / 4.0).sqrt();
    let (low, high) = ((centre - arm) / all_games, (centre + arm) / all_games);
    Some(Estimate::within(total / all_games, low, high, (0.0, most.unwrap_or(f64::INFINITY))))
}

/// The least value that `part` of the games do not exceed, from each value's count in rising
/// order. The interval lies between order statistics, and counts a rotation as one sample.
/// Where the sample is too small to have such an end, that end is 0 or `most`.
pub fn quantile(
    counts: impl Iterator<Item = (u32, u64)> + Clone,
    part: f64,
    rotations: u64,
    most: u32,
    confidence: Confidence,
) -> Option<Estimate> {
    let games: u64 = counts.clone().map(|(_, count)| count).sum();
    let at_rank = |rank: f64| {
        let mut seen = 0;
        let reached = |&(_, count): &(u32, u64)| {
            seen += count;
            seen as f64 >= rank - 1e-6
        };
        counts.clone().find(reached).map(|(value, _)| f64::from(value))
    };
    let value = at_rank(part * games as f64)?;
    let samples = rotations as f64;
    let per_sample = games as f64 / rotations as f64;
    let arm = confidence.z() * (samples * part * (1.0 - part)).sqrt();
    let below = libm::floor(samples * part - arm);
    let above = libm::ceil(samples * part + arm) + 1.0;
    let low = at_rank(below * per_sample).filter(|_| below >= 1.0).unwrap_or(0.0);
    let high = at_rank(above * per_sample).unwrap_or(f64::from(most));
    Some(Estimate { value, low, high })
}
