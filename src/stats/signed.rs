//! The mean of figures that may be negative, such as paired differences.

use serde::{Deserialize, Serialize};

use super::{Confidence, Estimate};

/// A figure is counted in parts of this size, so that sums merge exactly and in any order.
const PARTS: f64 = 720_720.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed {
    pub count: u64,
    sum: i128,
    squares: u128,
}

impl Signed {
    pub fn zeros(count: u64) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn add(&mut self, figure: f64) {
        let parts = libm::round(figure * PARTS) as i128;
        self.merge(Self { count: 1, sum: parts, squares: parts.unsigned_abs().pow(2) });
    }

    pub fn merge(&mut self, more: Self) {
        self.count += more.count;
        self.sum += more.sum;
        self.squares += more.squares;
    }

    /// The same with 1 less each figure in its place.
    pub fn taken_from_one(self) -> Self {
        let (one, count) = (PARTS as i128, i128::from(self.count));
        let squares = self.squares as i128 + count * one * one - 2 * one * self.sum;
        Self { sum: count * one - self.sum, squares: squares as u128, ..self }
    }

    pub fn sum(&self) -> f64 {
        self.sum as f64 / PARTS
    }

    pub fn value(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum() / self.count as f64)
    }

    /// Most paired differences are 0, and a short run may have no other. So the spread is taken as
    /// if z² more figures had been `large`, as in Wilson's interval.
    pub fn mean(&self, large: f64, confidence: Confidence) -> Option<Estimate> {
        let (value, count, z) = (self.value()?, self.count as f64, confidence.z());
        let spread = (self.squares as f64 / (PARTS * PARTS) - count * value * value).max(0.0);
        let margin = z * (spread + z * z * large * large).sqrt() / count;
        Some(Estimate { value, low: value - margin, high: value + margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Chance, Sampler};

    #[test]
    fn the_interval_covers_the_mean_of_rare_and_of_common_differences() {
        let mut rng = Sampler::new(7);
        for (up, down, games) in [(0.01, 0.0, 100), (0.03, 0.01, 200), (0.3, 0.2, 50)] {
            let is_covered = |_: &u32| {
                let mut sums = Signed::default();
                (0..games).for_each(|_| {
                    sums.add([0.5, -0.5, 0.0][rng.weighted(&[up, down, 1.0 - up - down])])
                });
                let mean = sums.mean(0.5, Confidence::USUAL).unwrap();
                (mean.low..=mean.high).contains(&((up - down) / 2.0))
            };
            assert!((0..2000).filter(is_covered).count() >= 1900, "{up} {down}");
        }
    }
}
