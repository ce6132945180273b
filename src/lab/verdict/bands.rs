//! The bands into which a buyer's share or gain falls: a must-buy, a real choice, or not worth it.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::lab::objective::{Objective, Scale};
use crate::stats::Estimate;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Band {
    MustBuy,
    RealChoice,
    NotWorthIt,
    Undecided,
}

impl Band {
    /// The band as a label in a table or a chart.
    pub fn name(self) -> &'static str {
        match self {
            Self::MustBuy => "must buy",
            Self::RealChoice => "real choice",
            Self::NotWorthIt => "not worth it",
            Self::Undecided => "undecided",
        }
    }
}

/// Where the bands start, as multiples of an even share.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Thresholds {
    pub must_buy: f64,
    pub real_choice: f64,
}

impl Thresholds {
    pub const USUAL: Self = Self { must_buy: 1.2, real_choice: 1.02 };

    pub fn check(&self, objective: Objective) -> Result<()> {
        let seats = if objective.has_shares() { objective.sides } else { 2 };
        if seats < 2 {
            return Err(Error::input(
                "`worth` sets one player against others, and this game has one seat",
            ));
        }
        if 1.0 < self.real_choice
            && self.real_choice <= self.must_buy
            && self.must_buy < seats as f64
        {
            return Ok(());
        }
        let Self { must_buy, real_choice } = self;
        Err(Error::input(format!("the bands cannot start at `--real-choice {real_choice}` and `--must-buy {must_buy}`"))
            .fix(format!(
                "both are multiples of an even share, above 1 and below {seats}, and `--must-buy` is the higher. With two seats, 1.2 means 60%."
            )))
    }

    pub fn must_buy(&self, scale: Scale) -> f64 {
        scale.at(self.must_buy)
    }

    pub fn real_choice(&self, scale: Scale) -> f64 {
        scale.at(self.real_choice)
    }

    /// A side that is made to take something has lost nothing that counts down to this.
    pub fn no_loss(&self, scale: Scale) -> f64 {
        2.0 * scale.even() - self.real_choice(scale)
    }

    /// And little down to this.
    pub fn harmless(&self, scale: Scale) -> f64 {
        scale.even() - (self.must_buy(scale) - scale.even()) / 4.0
    }

    /// The figure that is as far below even as a must-buy is above it.
    pub fn harmful(&self, scale: Scale) -> f64 {
        2.0 * scale.even() - self.must_buy(scale)
    }

    /// The least and the greatest share or gain of a band. The undecided band has none.
    pub fn range(&self, band: Band, scale: Scale) -> Option<(f64, f64)> {
        let [real_choice, must_buy] =
            [self.real_choice, self.must_buy].map(|times| scale.at(times));
        let (least, most) = match scale {
            Scale::Share { .. } => (0.0, 1.0),
            Scale::Gain { .. } => (f64::MIN, f64::MAX),
        };
        match band {
            Band::MustBuy => Some((must_buy, most)),
            Band::RealChoice => Some((real_choice, must_buy)),
            Band::NotWorthIt => Some((least, real_choice)),
            Band::Undecided => None,
        }
    }

    /// The band that holds the share's or the gain's whole interval.
    pub fn band(&self, share: Option<Estimate>, scale: Scale) -> Band {
        let band = |share: f64| match scale.times(share) + 1e-12 {
            times if times >= self.must_buy => Band::MustBuy,
            times if times >= self.real_choice => Band::RealChoice,
            _ => Band::NotWorthIt,
        };
        share
            .filter(|share| band(share.low) == band(share.high))
            .map_or(Band::Undecided, |share| band(share.low))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_needs_the_whole_interval() {
        let band = |low, high, seats| {
            Thresholds::USUAL
                .band(Some(Estimate { value: low, low, high }), Scale::Share { sides: seats })
        };
        assert_eq!(band(0.6, 0.6, 2), Band::MustBuy);
        assert_eq!(band(0.51, 0.599, 2), Band::RealChoice);
        assert_eq!(band(0.49, 0.509, 2), Band::NotWorthIt);
        assert_eq!(band(0.59, 0.61, 2), Band::Undecided);
        assert_eq!(band(0.3, 0.31, 4), Band::MustBuy);
    }
}
