//! Intervals for the mean of an amount that may be negative, a fraction or rarely very large.
//!
//! Each arm is that of a score interval for a rare event as large as the furthest amount on its
//! side. So it is Student's interval for a tame amount, and leans towards a jackpot.

use super::differences::Crossed;
use super::{Confidence, Estimate, Ratio};

/// An amount's total over the games that have one.
#[derive(Debug, Clone, Copy)]
pub struct Amounts {
    /// The part counts each amount up from `origin`.
    pub ratio: Ratio,
    pub origin: i64,
    /// The least and the most that one game is known to give.
    pub span: (f64, f64),
    /// The games in a rotation.
    pub games: u64,
}

impl Amounts {
    /// The mean of the part, as a whole number and the rest.
    fn centre(&self) -> (u128, f64) {
        let (part, whole) = (self.ratio.part.sum, self.ratio.whole.sum);
        (part / whole, (part % whole) as f64 / whole as f64)
    }

    pub fn value(&self) -> Option<f64> {
        (self.ratio.whole.sum > 0).then(|| {
            let (whole, rest) = self.centre();
            let parts = whole as i128 + i128::from(self.origin) * i128::from(self.ratio.scale);
            (parts as f64 + rest) / self.ratio.scale as f64
        })
    }

    /// At least this many rotations had an amount.
    fn samples(&self) -> u64 {
        (self.ratio.whole.sum as u64).div_ceil(self.games)
    }

    /// The covariance of two means. Whole numbers are taken out first, so that nothing cancels.
    fn covariance(&self, other: &Self, crossed: Crossed) -> f64 {
        let (whole_a, rest_a) = self.centre();
        let (whole_b, rest_b) = other.centre();
        let less = |sum: u128, times: u128, each: u128| sum.wrapping_sub(times.wrapping_mul(each));
        let a_by_whole = less(crossed.part_a_whole_b, whole_a, crossed.wholes);
        let b_by_whole = less(crossed.whole_a_part_b, whole_b, crossed.wholes);
        let both = less(less(crossed.parts, whole_a, crossed.whole_a_part_b), whole_b, a_by_whole);
        let [a_by_whole, b_by_whole, both] =
            [a_by_whole, b_by_whole, both].map(|sum| sum.cast_signed() as f64);
        let together = both - rest_b * a_by_whole - rest_a * b_by_whole
            + rest_a * rest_b * crossed.wholes as f64;
        let size = |ratio: Ratio| ratio.scale as f64 * ratio.whole.sum as f64;
        together / (size(self.ratio) * size(other.ratio))
    }

    fn variance(&self) -> f64 {
        let Ratio { part, whole, cross, .. } = self.ratio;
        let own = Crossed {
            parts: part.squares,
            part_a_whole_b: cross,
            whole_a_part_b: cross,
            wholes: whole.squares,
        };
        self.covariance(self, own)
    }

    /// The standard deviation of a rotation's mean.
    pub fn deviation(&self) -> Option<f64> {
        self.value().map(|_| (self.variance().max(0.0) * self.samples() as f64).sqrt())
    }

    /// One arm of an interval, where a game that was not seen could lie `distance` away.
    fn arm(&self, variance: f64, distance: f64, confidence: Confidence) -> f64 {
        let samples = self.samples() as f64;
        let t = confidence.t(self.samples());
        let lean = t * distance.max(0.0) / samples / 2.0;
        let variance = variance.max(0.0) * samples / (samples - 1.0);
        let rounding = 0.5 / self.ratio.scale as f64;
        t * (lean + (variance + lean * lean).sqrt()) + rounding
    }

    /// An amount that never varied might still be off by one in games that were not seen.
    fn reach(&self) -> (f64, f64) {
        let (least, most) = self.span;
        if least < most { self.span } else { (least - 1.0, most + 1.0) }
    }

    /// `None` if fewer than two rotations had an amount.
    pub fn mean(&self, confidence: Confidence) -> Option<Estimate> {
        let value = self.value().filter(|_| self.samples() > 1)?;
        let (least, most) = self.reach();
        // A few games may all have missed one side.
        let unseen = (most - least) / self.samples() as f64;
        let [below, above] = [value - least, most - value]
            .map(|distance| self.arm(self.variance(), distance.max(unseen), confidence));
        Some(Estimate { value, low: value - below, high: value + above })
    }

    /// `other − self`, where both were measured on the same rotations.
    pub fn rise_to(
        &self,
        other: &Self,
        crossed: Crossed,
        confidence: Confidence,
    ) -> Option<Estimate> {
        let value = other.value()? - self.value()?;
        let fewer = if self.samples() < other.samples() { self } else { other };
        let variance = self.variance() + other.variance() - 2.0 * self.covariance(other, crossed);
        let [one, two] = [self, other].map(|amounts| amounts.reach().1 - amounts.reach().0);
        let arm = (fewer.samples() > 1).then(|| fewer.arm(variance, one.max(two), confidence))?;
        Some(Estimate { value, low: value - arm, high: value + arm })
    }
}
