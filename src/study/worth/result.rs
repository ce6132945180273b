//! What a study of worth found, and the judgements that follow from its curves.

use super::curve::{PricePoint, WorthCurve};
use crate::error::Error;
use crate::lab::Level;
use crate::lab::objective::{Objective, Scale};
use crate::lab::strength::LearnerStrength;
use crate::lab::verdict::{Band, Thresholds};
use crate::measure::sample::SMALL_EDGE;
use crate::study::readings::Readings;

pub struct WorthResult {
    pub objective: Objective,
    pub scale: Scale,
    pub thresholds: Thresholds,
    /// There is at least one curve, and that of the strongest play comes first.
    pub curves: Vec<WorthCurve>,
    /// The solver's refusal for each level that has no curve.
    pub unsolvable: Vec<Error>,
    /// The lowest and the highest price, if the price never came into play between those.
    pub idle_price: Option<[u32; 2]>,
    /// Whether an interrupt left some prices or levels undone.
    pub partial: bool,
    /// The band at today's price under each other reading, if that was asked for.
    pub readings: Option<Readings<Band>>,
    /// The tests of the learned player, if there was one.
    pub strength: Option<LearnerStrength>,
}

/// A sign that the simple players did not put the item to the test.
#[derive(Debug, Clone, Copy)]
pub enum PlayerDoubt {
    /// The buyer does worse than even, which declining the item would avoid.
    BuyerLoses,
    NeverBought,
}

/// A run of neighbouring prices among those tried, with both ends included.
#[derive(Debug, Clone, Copy)]
pub struct PriceSpan {
    pub first: u32,
    pub last: u32,
}

/// How the bands under weaker play compare with those under the strongest.
pub struct LevelComparison {
    pub agreement: Agreement,
    /// The prices at which the bands differ, with the strong level's band and then the weak one's.
    pub differences: Vec<(PriceSpan, Band, Band)>,
    /// The prices at which either level is undecided.
    pub undecided: Vec<PriceSpan>,
}

#[derive(Debug, Clone, Copy)]
pub enum Agreement {
    Everywhere,
    WhereDecided,
    Undecided,
    Disagrees,
}

impl WorthResult {
    /// The curve of the strongest play, on which the verdict rests.
    pub fn strongest(&self) -> &WorthCurve {
        &self.curves[0]
    }

    /// Today's price under the strongest play.
    pub fn today(&self) -> &PricePoint {
        self.strongest().today()
    }

    /// Whether the item is shown to be worth today's price, even if its band is undecided.
    pub fn is_worth_it(&self) -> bool {
        self.today()
            .size
            .is_some_and(|size| self.scale.times(size.low) >= self.thresholds.real_choice)
    }

    pub fn doubt(&self) -> Option<PlayerDoubt> {
        if self.strongest().level != Level::Simple {
            return None;
        }
        let size = self.today().size?;
        let bought = self.today().buy_rate?;
        if size.high < self.scale.even() - SMALL_EDGE * self.scale.top() {
            return Some(PlayerDoubt::BuyerLoses);
        }
        // Only the first of a side's players is watched, and another may be the one who buys.
        let is_unused = self.objective.members() == 1 || !self.is_worth_it();
        (bought.value == 0.0 && is_unused).then_some(PlayerDoubt::NeverBought)
    }

    /// The band of each run of prices under the strongest play.
    pub fn bands(&self) -> Vec<(PriceSpan, Band)> {
        spans(self.strongest().points.iter().map(|point| (point.price, point.band)))
    }

    /// Compares a weaker level with the strongest, at the prices that both have.
    pub fn compare(&self, weaker: &WorthCurve) -> LevelComparison {
        let pairs = (weaker.points.iter()).filter_map(|point| {
            Some((point.price, (self.strongest().at(point.price)?.band, point.band)))
        });
        let mut differences = Vec::new();
        let mut undecided = Vec::new();
        let mut agrees_somewhere = false;
        for (span, (strong, weak)) in spans(pairs) {
            if strong == Band::Undecided || weak == Band::Undecided {
                undecided.push(span);
            } else if strong == weak {
                agrees_somewhere = true;
            } else {
                differences.push((span, strong, weak));
            }
        }
        let agreement = if !differences.is_empty() {
            Agreement::Disagrees
        } else if !agrees_somewhere {
            Agreement::Undecided
        } else if undecided.is_empty() {
            Agreement::Everywhere
        } else {
            Agreement::WhereDecided
        };
        LevelComparison { agreement, differences, undecided }
    }
}

/// Joins neighbouring prices that have the same value.
fn spans<T: PartialEq>(values: impl Iterator<Item = (u32, T)>) -> Vec<(PriceSpan, T)> {
    let mut spans: Vec<(PriceSpan, T)> = Vec::new();
    for (price, value) in values {
        match spans.last_mut() {
            Some((span, last)) if *last == value => span.last = price,
            _ => spans.push((PriceSpan { first: price, last: price }, value)),
        }
    }
    spans
}
