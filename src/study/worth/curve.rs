//! Worth against price at one level of play.

use serde::Serialize;

use super::pricing::Pricing;
use crate::catalogue::{Bounds, Variant};
use crate::game::Kind;
use crate::lab::Level;
use crate::lab::objective::{Advantage, Gain};
use crate::lab::verdict::{Band, Reason};
use crate::measure::figures::{Figures, as_map, part};
use crate::solve::Cap;
use crate::stats::Estimate;

/// Today's price is the one to report on if more than this part of its games end oddly.
const NOTABLE_RATE: f64 = 0.01;

#[derive(Debug, Clone, Serialize)]
pub struct PricePoint {
    pub price: u32,
    /// The share of the player who may buy, in a game that is judged by shares.
    pub share: Option<Estimate>,
    /// In any other game.
    #[serde(flatten)]
    pub gain: Option<Gain>,
    /// Whichever of the two it has.
    #[serde(skip)]
    pub size: Option<Estimate>,
    pub buy_rate: Option<Estimate>,
    pub band: Band,
    /// Why the band is undecided, where that is the players' doing.
    #[serde(skip)]
    pub withheld: Option<Reason>,
    /// The share or gain between weaker learners.
    #[serde(skip)]
    pub weaker: Option<Estimate>,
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
    #[serde(skip)]
    pub variant: Variant,
    /// Away from today's price, these may lack the lengths of games.
    #[serde(skip)]
    pub figures: Figures,
}

impl PricePoint {
    pub(super) fn new(
        pricing: &Pricing,
        price: u32,
        [variant, baseline]: [Variant; 2],
        advantage: Advantage,
    ) -> Self {
        let Advantage { figures, gain, size } = advantage;
        Self {
            price,
            share: size.filter(|_| gain.is_none()),
            gain,
            size,
            buy_rate: figures.buy_rate,
            band: pricing.worth.thresholds.band(size, pricing.scale),
            withheld: None,
            weaker: None,
            unfinished_rate: figures.unfinished_rate,
            buyer: variant.players[0].name.clone(),
            opponent: baseline.players[0].name.clone(),
            bounds: figures.bounds.clone(),
            settled: None,
            games: figures.counts.as_ref().map(|counts| counts.games),
            variant,
            figures,
        }
    }
}

/// How a curve was found.
#[derive(Debug, Clone, Copy)]
pub enum CurveMethod {
    /// Each price was solved, with this treatment of `max_turns` at worst.
    Solved { cap: Cap },
    /// Each price was sampled, with the best of this many players on each side.
    Sampled { players: usize },
    /// Each price was sampled, between players who trained on for it.
    Learned,
    /// Each price was sampled between searches, as those beat the learner.
    Searched,
}

#[derive(Debug, Clone, Serialize)]
pub struct WorthCurve {
    pub level: Level,
    pub exact: bool,
    /// The band at today's price.
    pub verdict: Band,
    /// The lowest price that is not worth it, if the price below it was tried too.
    pub break_even: Option<u32>,
    /// The points are in order of rising price.
    #[serde(rename = "curve")]
    pub points: Vec<PricePoint>,
    #[serde(skip)]
    pub method: CurveMethod,
    #[serde(skip)]
    today: u32,
}

impl WorthCurve {
    /// `points` are not empty, and start with today's price.
    pub(super) fn new(
        pricing: &Pricing,
        level: Level,
        mut points: Vec<PricePoint>,
        method: CurveMethod,
    ) -> Self {
        let verdict = points[0].band;
        points.sort_by_key(|point| point.price);
        let mut curve = Self {
            level,
            exact: points.iter().all(|point| point.figures.exact),
            verdict,
            break_even: None,
            points,
            method,
            today: pricing.today,
        };
        curve.break_even =
            curve.lowest_not_worth_it().filter(|&price| curve.has_price_below(pricing, price));
        curve
    }

    pub fn at(&self, price: u32) -> Option<&PricePoint> {
        self.points.iter().find(|point| point.price == price)
    }

    pub fn today(&self) -> &PricePoint {
        self.at(self.today).expect("a curve starts with today's price")
    }

    /// The point at which to report unfinished games, if there are any.
    pub fn most_unfinished(&self) -> Option<&PricePoint> {
        self.most(|point| part(point.unfinished_rate))
    }

    /// The point at which to report endless games, if there are any.
    pub fn most_endless(&self) -> Option<&PricePoint> {
        self.most(|point| part(point.figures.endless_rate))
    }

    /// Today's point if its rate is notable, and otherwise the point with the highest rate.
    fn most(&self, rate: fn(&PricePoint) -> f64) -> Option<&PricePoint> {
        if rate(self.today()) > NOTABLE_RATE {
            return Some(self.today());
        }
        self.points
            .iter()
            .max_by(|a, b| rate(a).total_cmp(&rate(b)))
            .filter(|point| rate(point) > 0.0)
    }

    pub fn lowest_not_worth_it(&self) -> Option<u32> {
        self.points.iter().find(|point| point.band == Band::NotWorthIt).map(|point| point.price)
    }

    /// Whether the step below this price, among those asked for, was tried too.
    fn has_price_below(&self, pricing: &Pricing, price: u32) -> bool {
        let option = pricing.lab.entry.spec.option(&pricing.item.price);
        let is_least = matches!(option.map(|option| &option.kind), Ok(&Kind::Whole { min, .. }) if min == price);
        let below = pricing.worth.prices.iter().rev().find(|&&asked| asked < price);
        is_least
            || self.at(price - 1).is_some()
            || below.is_some_and(|&below| self.at(below).is_some())
    }
}
