//! A card's worth as one of its numbers moves, and its fair prices.

use std::collections::BTreeMap;

use super::card::takers;
use super::experiment::Experiment;
use super::result::CardRanking;
use super::trial::{Conditions, Measured, PRECISION, Survey};
use crate::engine::inspection::Intervention;
use crate::error::{Kind, Result};
use crate::game::{self, GameSpec, Settings, Value};
use crate::lab::search::crossing;
use crate::lab::verdict::{OFTEN, Reason, Verdict, reaches};
use crate::measure::figures::part;
use crate::stats::Estimate;

/// Learners train on at most this often to confirm one card's new number.
const MOST_TRAININGS: usize = 3;
/// About how many points of a curve are measured in one search.
const POINTS: f64 = 6.0;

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

/// What moves along a curve: the price of some cards, or the same cell of some rows.
pub enum Number {
    Price(Vec<usize>),
    Cells(Vec<String>),
}

impl Number {
    /// That of the first card or row.
    pub fn value(&self, lab: &Experiment, rules: &Settings) -> Option<f64> {
        match self {
            Self::Price(cards) => lab.cards[cards[0]].price(rules).map(f64::from),
            Self::Cells(options) => rules.get(&options[0]).number(),
        }
    }

    fn stepped(&self, lab: &Experiment, rules: &Settings, steps: i64) -> Option<Settings> {
        let priced = |rules: Settings, &card: &usize| {
            let card = &lab.cards[card];
            let price = u32::try_from(i64::from(card.price(&rules)?) + steps).ok()?;
            let (least, most) = card.price_limits;
            (least..=most).contains(&price).then(|| card.priced_at(price, &rules))
        };
        match self {
            Self::Price(cards) => cards.iter().try_fold(rules.clone(), priced),
            Self::Cells(options) => options.iter().try_fold(rules.clone(), |rules, option| {
                stepped(&lab.entry.spec, &rules, option, steps)
            }),
        }
    }
}

/// How a card or an answer is measured at each point of a curve.
#[derive(Clone)]
pub struct Probe {
    pub trial: Intervention,
    /// Its figure is that of the seats that are dealt it.
    pub is_dealt: bool,
    /// A card, and the seats that it is offered to in one of today's games.
    pub offered: Option<(usize, f64)>,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub size: Estimate,
    /// See [`crate::lab::verdict::Evidence::appeal`]. Those who can no longer afford it count as passing it over.
    pub appeal: f64,
    /// Whether it is missed, or is often taken.
    pub is_taken: bool,
    /// Whether at least half as many seats are offered it as are today.
    pub is_offered: bool,
    /// How many choices of a game offer it, if it is a card.
    pub offers: Option<f64>,
    /// Whether the players trained on for it.
    is_trained: bool,
}

/// A subject's worth at each step of one of its numbers.
pub struct Curve<'a> {
    lab: &'a Experiment<'a>,
    probe: Probe,
    number: &'a Number,
    conditions: &'a Conditions,
    /// Games are spent until the worth is known to lie on one side of this.
    threshold: f64,
    /// Or until its noise is within this part of the largest share.
    pub precision: f64,
    /// The part of the budget for each point.
    part: f64,
    pub points: BTreeMap<i64, Option<Point>>,
}

impl<'a> Curve<'a> {
    /// What the stage has left is shared among this many `curves`.
    pub fn new(
        lab: &'a Experiment,
        probe: Probe,
        number: &'a Number,
        conditions: &'a Conditions,
        threshold: f64,
        curves: usize,
    ) -> Self {
        let part =
            (lab.part_left() / (POINTS * curves as f64)).min(0.3 / lab.cards.len().max(10) as f64);
        let points = BTreeMap::new();
        Self { lab, probe, number, conditions, threshold, precision: PRECISION, part, points }
    }

    pub fn rules_at(&self, steps: i64) -> Option<Settings> {
        self.number.stepped(self.lab, &self.conditions.rules, steps)
    }

    /// Those under which it was measured there.
    pub fn conditions_at(&self, steps: i64) -> Option<Conditions> {
        let conditions = Conditions { rules: self.rules_at(steps)?, ..self.conditions.clone() };
        Some(if self.point(steps)?.is_trained { conditions.trained() } else { conditions })
    }

    pub fn point(&self, steps: i64) -> Option<Point> {
        *self.points.get(&steps)?
    }

    /// `None` if it cannot be measured there: a script need not allow for every number.
    pub fn at(&mut self, steps: i64) -> Result<Option<Estimate>> {
        if let Some(known) = self.points.get(&steps) {
            return Ok(known.map(|point| point.size));
        }
        self.measure(steps, !self.lab.is_sampled())
    }

    fn measure(&mut self, steps: i64, is_trained: bool) -> Result<Option<Estimate>> {
        let Some(rules) = self.rules_at(steps) else { return Ok(None) };
        let (lab, conditions) = (self.lab, Conditions { rules, ..self.conditions.clone() });
        let conditions = if is_trained { conditions.trained() } else { conditions };
        let Probe { trial, is_dealt, offered } = self.probe.clone();
        let is_open = |_, measured: &Measured| {
            let is_unsure = reaches(measured.size, self.threshold).is_none()
                || reaches(measured.appeal, OFTEN).is_none();
            is_dealt
                || (is_unsure
                    && measured.noise.is_none_or(|noise| noise > lab.within(self.precision)))
        };
        let point = match lab.measure(&conditions, &[trial], self.part, &is_open) {
            Err(error) if error.kind == Kind::Failure || error.is_inexact() => None,
            survey => {
                let Survey { trials, usual, .. } = survey?;
                let Measured { size, appeal, .. } = trials[0];
                // A solve counts no offers, and only a change of a cell is held to them.
                let is_to_be_played = !lab.is_sampled() && matches!(self.number, Number::Cells(_));
                let played = is_to_be_played.then(|| lab.usual_games(&conditions)).transpose()?;
                let seen = played.as_ref().unwrap_or(&usual);
                let offers = offered.and_then(|(card, _)| seen.cards.get(card));
                let offers = offers.map(|uptake| uptake.offers as f64 / seen.games as f64);
                let uptake =
                    offered.and_then(|(card, today)| Some((usual.cards.get(card)?, today)));
                // The few who can afford a dearer card may all buy it.
                let afford = uptake.map_or(1.0, |(uptake, today)| {
                    (uptake.seats as f64 / usual.games as f64 / today).min(1.0)
                });
                let is_missed = reaches(size, lab.real_choice()) == Some(true);
                // Learners who have not trained for this price may go on buying at a loss.
                let is_a_loss = reaches(size, lab.thresholds.no_loss(lab.scale)) == Some(false);
                let appeal = afford * part(appeal);
                let is_taken = is_dealt || is_missed || (appeal >= OFTEN && !is_a_loss);
                let size = match uptake.filter(|_| is_dealt) {
                    Some((uptake, _)) => takers(uptake, lab.objective, lab.scale),
                    // Cards that were never on offer together are too dear to matter.
                    None => size.or(Some(Estimate::exact(lab.scale.even()))),
                };
                size.map(|size| Point {
                    size,
                    appeal,
                    is_taken,
                    is_offered: afford >= 0.5,
                    offers,
                    is_trained,
                })
            }
        };
        self.points.insert(steps, point);
        Ok(point.map(|point| point.size))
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
            if self.measure(steps, true)?.is_none_or(&is_wanted)
                || further.abs() > most
                || self.at(further)?.is_none()
            {
                break;
            }
            steps = further;
        }
        Ok(Some(steps))
    }

    fn is_taken_at(&mut self, steps: i64) -> Result<Option<bool>> {
        self.at(steps).map(|_| self.point(steps).map(|point| point.is_taken))
    }

    /// The most steps, from `least` up to `most`, at which it is still taken.
    fn last_taken(&mut self, least: i64, most: i64) -> Result<Option<i64>> {
        let start = least.max(0);
        if self.is_taken_at(start)? == Some(true) {
            let most = (start..=most)
                .take_while(|&steps| self.rules_at(steps).is_some())
                .last()
                .unwrap_or(start);
            let is_past = |steps| Ok(Some(self.is_taken_at(start + steps)? != Some(true)));
            return Ok(Some(
                crossing(|steps| start + steps <= most, is_past)?
                    .map_or(most, |steps| start + steps - 1),
            ));
        }
        Ok(crossing(|steps| start - steps >= least, |steps| self.is_taken_at(start - steps))?
            .map(|steps| start - steps))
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

/// For this card and the rest of its group. What the stage has left is shared with the other `cards_left`.
pub fn find_fair_prices(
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
    let price = Number::Price(ranked.group.clone());
    let mut curve = Curve::new(lab, ranked.probe(), &price, &conditions, must_buy, cards_left);
    let is_taken = match ranked.judged.verdict {
        Verdict::Undecided => {
            worth.value >= lab.real_choice() || part(ranked.evidence.appeal) >= OFTEN
        }
        verdict => !matches!(verdict, Verdict::Weak | Verdict::Dead),
    };
    let appeal = part(ranked.evidence.appeal);
    curve.points.insert(
        0,
        Some(Point {
            size: worth,
            appeal,
            is_taken,
            is_offered: true,
            offers: None,
            is_trained: false,
        }),
    );
    let reach = reach(today.into());
    let lowest = ranked
        .group
        .iter()
        .map(|&card| &lab.cards[card])
        .map(|card| i64::from(card.price_limits.0) - i64::from(card.price(lab.rules).unwrap_or(0)))
        .max()
        .unwrap_or(0);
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
    let (mut fair_steps, mut dearest) = (None, None);
    if let Some(fair) = fair {
        // The range reaches to the nearest prices at which the band is sure.
        let (mut low, mut high) = (fair, fair);
        while low > lowest && curve.at(low - 1)?.is_none_or(|size| size.low < must_buy) {
            low = lowest.max(low - 1 - (fair - low) / 2);
        }
        while high < reach && curve.at(high)?.is_some_and(|size| size.high >= must_buy) {
            high += 1 + (high - fair) / 2;
        }
        (fair_steps, dearest) = (Some([fair, low, high]), curve.last_taken(fair, reach)?);
    }
    let (points, group) = (curve.points, ranked.group.clone());
    ranking.add(lab, &group, |one| {
        let price = |steps: i64| {
            (i64::from(lab.cards[one.card].price(lab.rules).unwrap_or(0)) + steps) as u32
        };
        let fair = fair_steps.map(|steps| steps.map(|steps| f64::from(price(steps))));
        one.fair_price = fair.map(|[value, low, high]| Estimate { value, low, high });
        one.fair_range = fair_steps.zip(dearest).map(|([from, ..], to)| [from, to].map(price));
        one.prices = points
            .iter()
            .filter_map(|(&steps, point)| Some((price(steps), (*point)?.size)))
            .collect();
    });
    Ok(())
}
