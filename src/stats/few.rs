//! Intervals that hold for a few dozen plays, from the figure of each.

use super::{Amounts, Confidence, Estimate, Moments, Ratio};

/// An amount is counted in these parts of 1.
const SCALE: u64 = 10_000;

/// The chance of at least `hits` in `tries`.
fn at_least(hits: u64, tries: u64, chance: f64) -> f64 {
    let ln_factorial = |number: u64| libm::lgamma(number as f64 + 1.0);
    let exactly = |hits: u64| {
        let ways = ln_factorial(tries) - ln_factorial(hits) - ln_factorial(tries - hits);
        libm::exp(
            ways + hits as f64 * libm::log(chance) + (tries - hits) as f64 * libm::log1p(-chance),
        )
    };
    (hits..=tries).map(exactly).sum()
}

/// The mean of figures from 0 to 1, with the interval of Clopper and Pearson, which never holds the
/// truth less often than it says. Parts of a win are rounded outward.
pub fn share(parts: &[f64], confidence: Confidence) -> Option<Estimate> {
    let (sum, tries) = (parts.iter().sum::<f64>(), parts.len() as u64);
    let least = |hits: f64| {
        let hits = libm::floor(hits + 1e-9) as u64;
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..if hits == 0 { 0 } else { 40 } {
            let middle = (low + high) / 2.0;
            if at_least(hits, tries, middle) < confidence.miss() / 2.0 {
                low = middle
            } else {
                high = middle
            }
        }
        low
    };
    (tries > 0).then(|| Estimate {
        value: sum / tries as f64,
        low: least(sum),
        high: 1.0 - least(tries as f64 - sum),
    })
}

/// See [`Amounts`]. `None` with fewer than two.
pub fn mean(amounts: &[f64], confidence: Confidence) -> Option<Estimate> {
    let least = amounts.iter().copied().reduce(f64::min)?;
    let most = amounts.iter().copied().reduce(f64::max)?;
    let origin = libm::floor(least);
    let parts = amounts.iter().map(|amount| libm::round((amount - origin) * SCALE as f64) as u128);
    let part = Moments { sum: parts.clone().sum(), squares: parts.map(|part| part * part).sum() };
    let ratio = Ratio { scale: SCALE, ..Ratio::of_fixed(part, 1, amounts.len() as u64) };
    Amounts { ratio, origin: origin as i64, span: (least, most), games: 1 }.mean(confidence)
}

/// `b − a`, where they are from separate plays. The arms add as squares (Newcombe).
pub fn difference(a: Estimate, b: Estimate) -> Estimate {
    let value = b.value - a.value;
    let below = libm::hypot(b.value - b.low, a.high - a.value);
    let above = libm::hypot(b.high - b.value, a.value - a.low);
    Estimate { value, low: value - below, high: value + above }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Beta, ContinuousCDF};

    use super::*;
    use crate::game::{Chance, Sampler};

    #[test]
    fn a_share_has_the_quantiles_of_the_beta_distribution() {
        for (hits, tries) in [(1, 10), (19, 30), (39, 40), (500, 1200)] {
            let parts = Vec::from_iter((0..tries).map(|play| f64::from(play < hits)));
            let share = share(&parts, Confidence::USUAL).unwrap();
            let below = |a: i32, b: i32, end| Beta::new(a.into(), b.into()).unwrap().cdf(end);
            assert!((below(hits, tries - hits + 1, share.low) - 0.025).abs() < 1e-7);
            assert!((below(hits + 1, tries - hits, share.high) - 0.975).abs() < 1e-7);
        }
        assert_eq!(share(&[0.0; 5], Confidence::USUAL).unwrap().low, 0.0);
    }

    #[test]
    fn the_mean_of_thirty_skewed_lengths_is_covered_95_times_in_100() {
        let mut luck = Sampler::new(1);
        let covers = |_: &u32| {
            let lengths = Vec::from_iter((0..30).map(|_| -20.0 * libm::log(1.0 - luck.uniform())));
            let mean = mean(&lengths, Confidence::USUAL).unwrap();
            (mean.low..=mean.high).contains(&20.0)
        };
        assert!((0..2000).filter(covers).count() >= 1900);
    }
}
