//! Integer sums over rotations, which merge exactly and in any order.

/// The sums of one count and of its square.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Moments {
    pub sum: u128,
    pub squares: u128,
}

impl Moments {
    /// The sum of squared distances from the mean of `samples` values.
    pub(super) fn spread(&self, samples: u64) -> f64 {
        // Taking out the whole part of the mean first keeps large counts from cancelling.
        let samples = u128::from(samples);
        let whole = self.sum / samples;
        let rest = self.sum % samples;
        let about_whole = self.squares - whole * (self.sum + rest);
        (about_whole as f64 - (rest as f64) * (rest as f64) / samples as f64).max(0.0)
    }
}

/// A part over a whole, where both vary from one rotation to the next.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ratio {
    pub part: Moments,
    pub whole: Moments,
    /// The sum of part times whole.
    pub cross: u128,
    /// How many units of the part make one of the whole.
    pub scale: u64,
}

impl Ratio {
    /// A part of a whole that is the same in each of `samples` rotations.
    pub fn of_fixed(part: Moments, whole: u64, samples: u64) -> Self {
        let each = u128::from(whole);
        let samples = u128::from(samples);
        let whole = Moments { sum: each * samples, squares: each * each * samples };
        Self { part, whole, cross: part.sum * each, scale: 1 }
    }

    pub(super) fn total(&self) -> f64 {
        self.part.sum as f64 / self.scale as f64
    }

    /// The sum of (part − `rate` × whole)², in units of the whole.
    pub(super) fn spread(&self, rate: f64) -> f64 {
        let scale = self.scale as f64;
        let spread = self.part.squares as f64 / (scale * scale)
            - 2.0 * rate * self.cross as f64 / scale
            + rate * rate * self.whole.squares as f64;
        spread.max(0.0)
    }
}
