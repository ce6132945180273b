//! A card's worth as one of its numbers moves, and its fair price.

use std::collections::BTreeMap;

use super::card::takers;
use super::experiment::Experiment;
use super::result::{CardRanking, RankedCard};
use super::trial::{Conditions, Measured};
use crate::engine::inspection::{Intervention, InterventionKind};
use crate::error::{Kind, Result};
use crate::game::{self, GameSpec, Settings, Value};
use crate::lab::search::crossing;
use crate::lab::verdict::{Reason, Verdict};
use crate::stats::Estimate;

/// Learners train on at most this often to confirm one card's new number.
const MOST_TRAININGS: usize = 3;
/// About how many points of a curve are measured in one search.
const POINTS: f64 = 4.0;

/// What may change on a card or a faction.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    Price,
    Named(String),
}

/// The rules with a number moved by so many steps, unless it cannot go so far. A step is 1 in a whole
/// number, and otherwise about a tenth.
pub fn stepped(spec: &GameSpec, rules: &Settings, option: &str, steps: i64) -> Option<Settings> {
    let today = rules.get(option).number()?;
    let value = match spec.options.iter().find(|one| one.name == option)?.kind {
        game::Kind::Whole { min, max } => Value::Whole(
            u32::try_from(today as i64 + steps).ok().filter(|to| (min..=max).contains(to))?,
        ),
        _ => {
            let parts = if today.fract() == 0.0 { 1.0 } else { 10.0 };
            Value::Decimal(libm::round((today + steps as f64 / parts) * 1e6) / 1e6)
        }
    };
    Some(rules.clone().with(option, value))
}

/// One card's worth at each step of a column. Its substitutes move with it.
pub struct Curve<'a> {
    lab: &'a Experiment<'a>,
    card: &'a RankedCard,
    column: &'a Column,
    conditions: &'a Conditions,
    pub kind: InterventionKind,
    /// Games are spent until the worth is known to lie on one side of this.
    threshold: f64,
    /// The part of the budget for each point.
    part: f64,
    pub points: BTreeMap<i64, Option<Estimate>>,
}

impl<'a> Curve<'a> {
    /// What the stage has left is shared among this many `curves`.
    pub fn new(
        lab: &'a Experiment,
        card: &'a RankedCard,
        column: &'a Column,
        conditions: &'a Conditions,
        threshold: f64,
        curves: usize,
    ) -> Self {
        let part =
            (lab.part_left() / (POINTS * curves as f64)).min(0.3 / lab.cards.len().max(10) as f64);
        Self {
            lab,
            card,
            column,
            conditions,
            kind: card.kind(),
            threshold,
            part,
            points: BTreeMap::new(),
        }
    }

    pub fn rules_at(&self, steps: i64) -> Option<Settings> {
        self.card.group.iter().try_fold(self.conditions.rules.clone(), |rules, &card| {
            let card = &self.lab.cards[card];
            let Column::Named(column) = self.column else {
                let price = u32::try_from(i64::from(card.price(&rules)?) + steps).ok()?;
                let (least, most) = card.price_limits;
                return (least..=most).contains(&price).then(|| card.priced_at(price, &rules));
            };
            stepped(&self.lab.entry.spec, &rules, card.row.as_ref()?.option(column)?, steps)
        })
    }

    /// `None` if it cannot be measured there: a script need not allow for every number.
    pub fn at(&mut self, steps: i64) -> Result<Option<Estimate>> {
        if let Some(&known) = self.points.get(&steps) {
            return Ok(known);
        }
        self.measure(steps, std::convert::identity)
    }

    fn measure(
        &mut self,
        steps: i64,
        prepare: fn(Conditions) -> Conditions,
    ) -> Result<Option<Estimate>> {
        let Some(rules) = self.rules_at(steps) else { return Ok(None) };
        let (lab, conditions) =
            (self.lab, prepare(Conditions { rules, ..self.conditions.clone() }));
        let trial = Intervention { kind: self.kind, cards: self.card.group.clone() };
        let is_dealt = self.card.judged.reason == Some(Reason::Dealt);
        let is_open = |_, measured: &Measured| {
            is_dealt
                || measured.size.is_none_or(|size| (size.low..=size.high).contains(&self.threshold))
        };
        let size = match lab.measure(&conditions, &[trial], self.part, &is_open) {
            Err(error) if error.kind == Kind::Failure || error.is_inexact() => None,
            survey if is_dealt => {
                takers(&survey?.usual.cards[self.card.card], lab.objective, lab.scale)
            }
            // Cards that were never on offer together are too dear to matter.
            survey => survey?.trials[0].size.or(Some(Estimate::exact(lab.scale.even()))),
        };
        self.points.insert(steps, size);
        Ok(size)
    }

    /// As [`Self::first`], for a card that is too strong. Players who have not trained for its new number
    /// make too little of it, so they train on there, and then at a step or two more if need be.
    pub fn first_for_trained_players(
        &mut self,
        way: i64,
        most: i64,
        is_wanted: impl Fn(Estimate) -> bool,
    ) -> Result<Option<i64>> {
        let Some(mut steps) = self.first(way, most, &is_wanted)? else { return Ok(None) };
        let lab = self.lab;
        for _ in (0..MOST_TRAININGS).take_while(|_| lab.may_adapt()) {
            let further = steps + way * (1 + steps.abs() / 5);
            if self.measure(steps, Conditions::trained)?.is_none_or(&is_wanted)
                || self.rules_at(further).is_none()
            {
                break;
            }
            steps = further;
        }
        Ok(Some(steps))
    }

    /// The fewest steps this way, and at most `most`, after which the worth is as wanted. It is taken
    /// to stay so beyond them.
    pub fn first(
        &mut self,
        way: i64,
        most: i64,
        is_wanted: impl Fn(Estimate) -> bool,
    ) -> Result<Option<i64>> {
        let furthest = (1..=most)
            .take_while(|&steps| self.rules_at(way * steps).is_some())
            .last()
            .unwrap_or(0);
        let steps =
            crossing(|steps| steps <= furthest, |steps| Ok(self.at(way * steps)?.map(&is_wanted)))?;
        Ok(steps.map(|steps| way * steps))
    }
}

/// How far a price may rise in a search.
pub fn reach(today: f64) -> i64 {
    4 * today.abs() as i64 + 16
}

/// What the stage has left is shared with the other `cards_left`.
pub fn find_fair_price(
    lab: &Experiment,
    ranking: &mut CardRanking,
    card: usize,
    cards_left: usize,
) -> Result<()> {
    let ranked = ranking.card(card);
    let is_priced = !matches!(ranked.judged.verdict, Verdict::Staple | Verdict::Untested)
        && !matches!(ranked.judged.reason, Some(Reason::Dealt | Reason::WeakPlayers));
    let (Some(today), Some(worth), true) =
        (lab.cards[card].price(lab.rules), ranked.judged.worth, is_priced)
    else {
        return Ok(());
    };
    let (conditions, must_buy) = (ranking.conditions(lab, ranked.repairs), lab.must_buy() - 1e-12);
    let mut curve = Curve::new(lab, ranked, &Column::Price, &conditions, must_buy, cards_left);
    curve.points.insert(0, Some(worth));
    let (today, reach) = (i64::from(today), reach(today.into()));
    let lowest = i64::from(lab.cards[card].price_limits.0) - today;
    let fair = match worth.value >= must_buy {
        true if ranked.judged.verdict == Verdict::TooStrong => {
            curve.first_for_trained_players(1, reach, |size| size.value < must_buy)?
        }
        true => curve.first(1, reach, |size| size.value < must_buy)?,
        false => Some(
            curve
                .first(-1, -lowest, |size| size.value >= must_buy)?
                .map_or(lowest, |steps| steps + 1),
        ),
    };
    let mut fair_price = None;
    if let Some(fair) = fair {
        // The range reaches to the nearest prices at which the band is sure.
        let (mut low, mut high) = (fair, fair);
        while low > lowest && curve.at(low - 1)?.is_none_or(|size| size.low < must_buy) {
            low = lowest.max(low - 1 - (fair - low) / 2);
        }
        while high < reach && curve.at(high)?.is_some_and(|size| size.high >= must_buy) {
            high += 1 + (high - fair) / 2;
        }
        let [value, low, high] = [fair, low, high].map(|steps| (today + steps) as f64);
        fair_price = Some(Estimate { value, low, high });
    }
    let point =
        |(&steps, size): (&i64, &Option<Estimate>)| Some(((today + steps) as u32, (*size)?));
    let prices = curve.points.iter().filter_map(point).collect();
    let ranked = ranking.ranked.iter_mut().find(|one| one.card == card).expect("it is ranked");
    (ranked.fair_price, ranked.prices) = (fair_price, prices);
    Ok(())
}
