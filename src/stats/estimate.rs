//! A figure with its interval, and the digits that it supports.

use serde::{Deserialize, Serialize};

/// All three are equal when the figure is exact.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Rounded to 12 places, which hides the noise of floating point.
    pub fn exact(value: f64) -> Self {
        let value = if value.abs() < 1e3 { libm::round(value * 1e12) / 1e12 + 0.0 } else { value };
        Self { value, low: value, high: value }
    }

    /// `value` with an interval that is widened to hold it, and cut to what is `possible`.
    pub(super) fn within(value: f64, low: f64, high: f64, possible: (f64, f64)) -> Self {
        Self { value, low: low.min(value).max(possible.0), high: high.max(value).min(possible.1) }
    }

    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    /// The longer arm of the interval.
    pub fn margin(&self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Whether the margin of a mean dwarfs both the mean and the `usual` size of one game's figure.
    pub fn says_nothing(&self, usual: f64) -> bool {
        self.margin() > 2.0 * self.value.abs().max(usual).max(1.0)
    }

    /// The furthest from 0 that it could be.
    pub fn reach(&self) -> f64 {
        self.high.max(-self.low) + 0.0
    }

    pub fn negated(self) -> Self {
        Self { value: 0.0 - self.value, low: 0.0 - self.high, high: 0.0 - self.low }
    }

    pub fn plus(self, shift: f64) -> Self {
        self.minus(Self { value: -shift, low: -shift, high: -shift })
    }

    /// It holds whenever both intervals do, however the two are related.
    pub fn minus(self, other: Self) -> Self {
        let difference = Self {
            value: self.value - other.value,
            low: self.low - other.high,
            high: self.high - other.low,
        };
        if difference.is_exact() { Self::exact(difference.value) } else { difference }
    }

    /// The difference of figures from different games, by Newcombe's method of squaring and adding.
    pub fn minus_independent(self, other: Self) -> Self {
        let value = self.value - other.value;
        if self.is_exact() && other.is_exact() {
            return Self::exact(value);
        }
        Self {
            value,
            low: value - libm::hypot(self.value - self.low, other.high - other.value),
            high: value + libm::hypot(self.high - self.value, other.value - other.low),
        }
    }

    /// Its distance from 0.
    pub fn size(self) -> Self {
        Self {
            value: self.value.abs(),
            low: self.low.max(-self.high).max(0.0) + 0.0,
            high: self.reach(),
        }
    }

    /// The same value, with an interval that holds the other's too.
    pub fn covering(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    /// For a mean of `parts` that differ by more than chance, as trainings do. Each end moves out by the furthest one's distance.
    pub fn widened_by(self, parts: impl Iterator<Item = f64>) -> Self {
        let distances = parts.map(|part| part - self.value);
        let (down, up) =
            distances.fold((0.0, 0.0), |(down, up): (f64, f64), by| (down.min(by), up.max(by)));
        Self { low: self.low + down, high: self.high + up, ..self }
    }

    /// Cut to what is possible.
    pub fn clamped(self, least: f64, most: f64) -> Self {
        let [value, low, high] =
            [self.value, self.low, self.high].map(|end| end.clamp(least, most));
        Self { value, low, high }
    }

    pub fn larger(self, other: Self) -> Self {
        Self {
            value: self.value.max(other.value),
            low: self.low.max(other.low),
            high: self.high.max(other.high),
        }
    }

    /// `1.2 points (±0.3)`, for a difference of shares.
    pub fn points(&self) -> String {
        let written = self.scaled(100.0).written(" points", 2);
        if written.starts_with("1 ") { written.replacen("points", "point", 1) } else { written }
    }

    /// `+1.2 (±0.3)`.
    pub fn signed(&self) -> String {
        let number = self.number();
        let is_zero =
            number.split(' ').next().is_some_and(|value| value.trim_matches(['0', '.']).is_empty());
        if self.value > 0.0 && !is_zero { format!("+{number}") } else { number }
    }

    /// `62.6% (±0.1)`, or `62.55%` when exact.
    pub fn percent(&self) -> String {
        self.scaled(100.0).written("%", 2)
    }

    /// `63%`, for a less important figure. The interval is shown if it exceeds that rounding.
    pub fn rough_percent(&self) -> String {
        match 100.0 * self.value {
            _ if self.margin() > 0.005 => self.percent(),
            percent if percent > 0.0 && percent < 0.5 => "<1%".into(),
            percent if (99.5..100.0).contains(&percent) => ">99%".into(),
            percent => format!("{percent:.0}%"),
        }
    }

    /// `16.14 (±0.01)`, or `16.142` when exact.
    pub fn number(&self) -> String {
        self.written("", 3)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }

    fn written(&self, unit: &str, exact_places: usize) -> String {
        let Self { value, low, high } = *self;
        if self.is_exact() {
            return format!("{}{unit}", exactly(value, exact_places));
        }
        // The margin's first digit is the last that the figure supports, or its second if the
        // first is a 1. It is rounded outward.
        let margin = self.margin();
        let mut places = (-libm::floor(libm::log10(margin))).max(0.0);
        if margin * libm::pow(10.0, places) > 9.0 {
            places = (places - 1.0).max(0.0);
        } else if (1.0..1.9).contains(&(margin * libm::pow(10.0, places))) {
            places += 1.0;
        }
        let scale = libm::pow(10.0, places);
        let places = places as usize;
        let up = |number: f64| libm::ceil(number * scale - 1e-9) / scale + 0.0;
        let value_shown = libm::round(value * scale) / scale + 0.0;
        if (high - value).min(value - low) >= 0.75 * margin {
            format!("{value_shown:.places$}{unit} (±{:.places$})", up(margin))
        } else {
            let low = -up(-low) + 0.0;
            let high = up(high);
            format!("{value_shown:.places$}{unit} ({low:.places$} to {high:.places$})")
        }
    }
}

/// At least `places` places, and more where those would round a figure to 0 or 100.
fn exactly(value: f64, places: usize) -> String {
    if (value - libm::round(value)).abs() < 1e-9 {
        return format!("{:.0}", libm::round(value) + 0.0);
    }
    let gap = value.abs().min((100.0 - value).abs()) + 1e-12;
    let places = places.max(-libm::floor(libm::log10(gap)) as usize);
    format!("{value:.places$}")
}
