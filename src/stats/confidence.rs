//! How sure an interval is, as a number of standard errors.

/// The chance that an interval misses, on either side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Confidence {
    miss: f64,
}

impl Confidence {
    /// 95%.
    pub const USUAL: Self = Self { miss: 0.05 };

    /// The level at which this many intervals all hold at once (Bonferroni).
    pub fn shared_by(self, intervals: usize) -> Self {
        Self { miss: self.miss / intervals.max(1) as f64 }
    }

    pub fn miss(self) -> f64 {
        self.miss
    }

    /// The normal quantile.
    pub fn z(self) -> f64 {
        quantile(self.miss, |z| libm::erfc(z / std::f64::consts::SQRT_2))
    }

    /// Student's quantile, for a spread that was estimated from `samples` values, at least 2.
    pub fn t(self, samples: u64) -> f64 {
        let freedom = samples - 1;
        if freedom > 200 {
            let z = self.z();
            let freedom = freedom as f64;
            let square = z * z;
            let second = (5.0 * square * square + 16.0 * square + 3.0) / (96.0 * freedom * freedom);
            return z * (1.0 + (square + 1.0) / (4.0 * freedom) + second);
        }
        quantile(self.miss, |t| 1.0 - student_within(t, freedom))
    }
}

/// Where the falling function `tails` reaches `miss`.
fn quantile(miss: f64, tails: impl Fn(f64) -> f64) -> f64 {
    let mut low = 0.0;
    let mut high = 1.0;
    while tails(high) > miss {
        (low, high) = (high, 2.0 * high);
    }
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if tails(middle) > miss { low = middle } else { high = middle }
    }
    high
}

/// P(|T| < t), by the finite series for whole degrees of freedom (Abramowitz and Stegun, 26.7).
fn student_within(t: f64, freedom: u64) -> f64 {
    let angle = libm::atan(t / (freedom as f64).sqrt());
    let (sine, cosine) = libm::sincos(angle);
    let odd = freedom % 2;
    let mut sum = 0.0;
    let mut term = if odd == 1 { cosine } else { 1.0 };
    for power in (odd..freedom - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    if odd == 1 { (angle + sine * sum) * std::f64::consts::FRAC_2_PI } else { sine * sum }
}
