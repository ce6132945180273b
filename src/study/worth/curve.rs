//! Worth against price at one level of play, and the bands that put it into words.

use serde::Serialize;

use super::Inquiry;
use crate::catalogue::{Bounds, Variant};
use crate::error::{Error, Result};
use crate::game::Kind;
use crate::measure::figures::{Figures, as_map};
use crate::stats::Estimate;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Best,
    Simple,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best play",
            Self::Simple => "simple play",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Band {
    MustBuy,
    RealChoice,
    NotWorthIt,
    Undecided,
}

impl Band {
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

    pub fn check(&self, seats: usize) -> Result<()> {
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

    pub fn band(&self, share: Option<Estimate>, seats: usize) -> Band {
        let band = |share: f64| match share * seats as f64 + 1e-12 {
            times if times >= self.must_buy => Band::MustBuy,
            times if times >= self.real_choice => Band::RealChoice,
            _ => Band::NotWorthIt,
        };
        share
            .filter(|share| band(share.low) == band(share.high))
            .map_or(Band::Undecided, |share| band(share.low))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Point {
    pub price: u32,
    /// Of the player who may buy.
    pub share: Option<Estimate>,
    pub buy_rate: Option<Estimate>,
    pub band: Band,
    pub unfinished_rate: Option<Estimate>,
    pub buyer: String,
    pub opponent: String,
    #[serde(serialize_with = "as_map")]
    pub bounds: Bounds,
    /// Whether looser bounds were found to change next to nothing. Absent where there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    /// Away from today's price, its figures may lack the lengths of games.
    #[serde(skip)]
    pub table: (Variant, Figures),
}

impl Point {
    pub(super) fn new(inquiry: &Inquiry, price: u32, variant: Variant, figures: Figures) -> Self {
        let share = figures.players[0].share;
        Self {
            price,
            share,
            buy_rate: figures.buy_rate,
            band: inquiry.worth.thresholds.band(share, inquiry.seats),
            unfinished_rate: figures.unfinished_rate,
            buyer: variant.players[0].name.clone(),
            opponent: variant.players[1].name.clone(),
            bounds: figures.bounds.clone(),
            settled: None,
            games: figures.counts.as_ref().map(|counts| counts.games),
            table: (variant, figures),
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Curve {
    pub level: Level,
    pub exact: bool,
    pub verdict: Band,
    pub break_even: Option<u32>,
    /// By rising price.
    #[serde(rename = "curve")]
    pub points: Vec<Point>,
    /// How it was found.
    #[serde(skip)]
    pub notes: Vec<String>,
}

impl Curve {
    /// `points` are not empty, and start with today's price.
    pub(super) fn new(
        inquiry: &Inquiry,
        level: Level,
        mut points: Vec<Point>,
        notes: Vec<String>,
    ) -> Self {
        let verdict = points[0].band;
        points.sort_by_key(|point| point.price);
        let mut curve = Self {
            level,
            exact: points.iter().all(|point| point.table.1.exact),
            verdict,
            break_even: None,
            points,
            notes,
        };
        curve.break_even =
            curve.lowest_not_worth_it().filter(|&price| curve.shows_the_turn_at(inquiry, price));
        curve
    }

    pub fn at(&self, price: u32) -> Option<&Point> {
        self.points.iter().find(|point| point.price == price)
    }

    pub fn lowest_not_worth_it(&self) -> Option<u32> {
        self.points.iter().find(|point| point.band == Band::NotWorthIt).map(|point| point.price)
    }

    /// Whether the step below this price, among those asked for, was tried too.
    fn shows_the_turn_at(&self, inquiry: &Inquiry, price: u32) -> bool {
        let option = inquiry.entry.spec.option(&inquiry.item.price);
        let is_least = matches!(option.map(|option| &option.kind), Ok(&Kind::Whole { min, .. }) if min == price);
        let below = inquiry.worth.prices.iter().rev().find(|&&asked| asked < price);
        is_least
            || self.at(price - 1).is_some()
            || below.is_some_and(|&below| self.at(below).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_needs_the_whole_interval() {
        let band = |low, high, seats| {
            Thresholds::USUAL.band(Some(Estimate { value: low, low, high }), seats)
        };
        assert_eq!(band(0.6, 0.6, 2), Band::MustBuy);
        assert_eq!(band(0.51, 0.599, 2), Band::RealChoice);
        assert_eq!(band(0.49, 0.509, 2), Band::NotWorthIt);
        assert_eq!(band(0.59, 0.61, 2), Band::Undecided);
        assert_eq!(band(0.3, 0.31, 4), Band::MustBuy);
    }
}
