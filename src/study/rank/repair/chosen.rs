//! The smallest changes that make a card or an answer a real choice, and upset nothing else.

use super::balance::{self, Upset};
use super::flaws::Flaw;
use super::mending::{Figure, Gain, Mending};
use crate::error::Result;
use crate::lab::verdict::OFTEN;
use crate::stats::Estimate;
use crate::study::rank::experiment::Experiment;
use crate::study::rank::prices::{Curve, Number, reach};
use crate::study::rank::result::Ranking;
use crate::study::rank::trial::{Conditions, FINEST};

/// At most so many numbers of a row are changed in one round.
const MOST_NUMBERS: usize = 3;
/// Unless its column is named, a number other than a price moves by at most this multiple of itself, and 1.
const MOST_GROWTH: f64 = 2.0;
/// Nor may it leave a card on offer in less than this part of the choices that offered it, as a supply of one would.
const LEAST_OFFERS: f64 = 0.5;

/// One number of a row, moved.
struct Step {
    conditions: Conditions,
    /// False if the subject is still too strong, though less so.
    is_whole: bool,
    /// As a part of the number.
    size: f64,
    figure: Figure,
    figures: [f64; 2],
    /// See [`Gain::worth`].
    worth: f64,
}

/// What one number can do for a flaw.
enum Found {
    Needless,
    Steps(Vec<Step>),
}

struct Mender<'a> {
    lab: &'a Experiment<'a>,
    flaw: &'a Flaw,
    conditions: &'a Conditions,
    /// Among which the rest of the stage's budget is shared.
    flaws_left: usize,
}

impl Mender<'_> {
    /// Each way in which the number may move, with its most steps. A price moves only one way.
    fn ways(&self, curve: &Curve, number: &Number, mending: &Mending) -> Vec<(i64, i64)> {
        let today = number.value(self.lab, &self.conditions.rules).unwrap_or(0.0);
        let dearer = if self.flaw.ceiling.is_some() { 1 } else { -1 };
        let (ways, most) = match number {
            Number::Price(_) => (vec![dearer], reach(today)),
            Number::Cells(_) if mending.is_told() => (vec![-dearer, dearer], reach(today)),
            Number::Cells(_) => (vec![-dearer, dearer], 1 + (MOST_GROWTH * today.abs()) as i64),
        };
        let furthest = |way: i64| {
            let is_allowed = |&steps: &i64| {
                curve.rules_at(way * steps).is_some_and(|rules| mending.allows(&rules))
            };
            Some((way, (1..=most).take_while(is_allowed).last()?))
        };
        ways.into_iter().filter_map(furthest).collect()
    }

    fn step(
        &self,
        curve: &Curve,
        number: &Number,
        steps: i64,
        is_whole: bool,
        figure: Figure,
    ) -> Option<Step> {
        let at = |steps| match figure {
            Figure::Taken => Some(curve.points.get(&steps)?.as_ref()?.appeal),
            _ => Some(curve.points.get(&steps)?.as_ref()?.size.value),
        };
        let today = number.value(self.lab, &self.conditions.rules)?;
        Some(Step {
            conditions: curve.conditions_at(steps)?,
            is_whole,
            size: steps.abs() as f64 / today.abs().max(1.0),
            figure,
            figures: [at(0)?, at(steps)?],
            worth: curve.point(steps)?.size.value,
        })
    }

    /// Whether players could no longer have it after so many steps, or would not want to. Today's number is never a ban,
    /// so a change that went too far can be taken back.
    fn is_a_ban(&self, curve: &Curve, number: &Number, steps: i64, mending: &Mending) -> bool {
        let (lab, flaw) = (self.lab, self.flaw);
        let (Some(point), Some(rules)) = (curve.point(steps), curve.rules_at(steps)) else {
            return true;
        };
        if number.value(lab, &rules) == number.value(lab, &mending.today) {
            return false;
        } else if matches!(number, Number::Price(_)) {
            return !point.is_taken;
        }
        // Learners are taught prices, and go on taking a card from habit whatever else changes. It must then still be missed.
        let is_a_habit = lab.is_sampled() && !flaw.probe.is_dealt && !flaw.cards.is_empty();
        let offers = point.offers.zip(curve.point(0).and_then(|point| point.offers));
        let is_withheld = offers.is_some_and(|(now, before)| now < LEAST_OFFERS * before);
        !point.is_taken
            || (is_a_habit && point.size.value < lab.real_choice())
            || (is_withheld && !mending.is_told())
    }

    fn weaken(&self, number: &Number, ceiling: f64, mending: &Mending) -> Result<Found> {
        let Self { lab, flaw, conditions, flaws_left } = *self;
        let mut curve =
            Curve::new(lab, flaw.probe.clone(), number, conditions, ceiling, flaws_left);
        curve.precision = FINEST;
        // A sampled worth must be clear of the edge, or fresh players would undo half of the changes.
        let is_mended = |size: Estimate| (size.value + size.high) / 2.0 < ceiling - 1e-9;
        let Some(before) = curve.at(0)?.filter(|&size| !is_mended(size)) else {
            return Ok(Found::Needless);
        };
        let mut found = Vec::new();
        for (way, most) in self.ways(&curve, number, mending) {
            let is_of_use = |size: Estimate| {
                size.value < before.value - lab.scale.leeway() / 2.0 || is_mended(size)
            };
            if matches!(number, Number::Cells(_))
                && curve.at(way * most)?.is_some_and(|size| !is_of_use(size))
            {
                continue;
            }
            let far = curve.first_for_trained_players(way, most, is_mended)?;
            let size_at = |steps: i64| {
                let point = curve.point(steps)?;
                (!self.is_a_ban(&curve, number, steps, mending)).then_some((steps, point.size))
            };
            let is_whole = |&steps: &i64| size_at(steps).is_some_and(|(_, size)| is_mended(size));
            if let Some(far) = far.filter(is_whole) {
                found.extend(self.step(&curve, number, far, true, Figure::Worth));
                break;
            }
            let within = curve.points.keys().filter(|&steps| (1..=most).contains(&(way * steps)));
            let taken = within.copied().filter_map(size_at);
            let least = (taken.filter(|&(_, size)| is_of_use(size))).min_by(|one, other| {
                one.1.value.total_cmp(&other.1.value).then(one.0.abs().cmp(&other.0.abs()))
            });
            found.extend(least.and_then(|(steps, size)| {
                self.step(&curve, number, steps, is_mended(size), Figure::Worth)
            }));
        }
        Ok(Found::Steps(found))
    }

    /// Best play sees what any new number does, and taught players what a price does. Others must be made to take it.
    fn strengthen(&self, number: &Number, mending: &Mending) -> Result<Found> {
        let Self { lab, flaw, conditions, flaws_left } = *self;
        let is_seen =
            !flaw.probe.is_dealt && (matches!(number, Number::Price(_)) || !lab.is_sampled());
        let (mut probe, (kind, floor)) = (flaw.probe.clone(), flaw.floor);
        probe.trial.kind = if is_seen { probe.trial.kind } else { kind };
        let threshold = if is_seen { lab.real_choice() } else { floor };
        let mut curve = Curve::new(lab, probe, number, conditions, threshold, flaws_left);
        let is_mended = |curve: &mut Curve, steps| {
            curve.at(steps)?;
            Ok(curve.point(steps).map(|point| match is_seen {
                true => {
                    point.is_taken
                        && (point.appeal >= OFTEN
                            || !lab.is_sampled()
                            || point.size.value >= threshold)
                }
                false => (point.size.value + point.size.low) / 2.0 >= floor,
            }))
        };
        if is_mended(&mut curve, 0)? == Some(true) {
            return Ok(Found::Needless);
        }
        for (way, most) in self.ways(&curve, number, mending) {
            if is_mended(&mut curve, way * most)? == Some(false) {
                continue;
            }
            let far = crate::lab::search::crossing(
                |steps| steps <= most,
                |steps| is_mended(&mut curve, way * steps),
            )?;
            let is_a_choice = |&steps: &i64| {
                curve.point(steps).is_some_and(|point| {
                    point.is_offered && point.size.value < lab.must_buy() - 1e-9
                })
            };
            if let Some(steps) = far.map(|far| way * far).filter(is_a_choice) {
                let figure = if is_seen { Figure::Taken } else { Figure::Forced };
                return Ok(Found::Steps(Vec::from_iter(
                    self.step(&curve, number, steps, true, figure),
                )));
            }
        }
        Ok(Found::Steps(Vec::new()))
    }

    /// The best step of any number, or `None` if there is no need. Unless columns are named, a price that mends it ends the search.
    fn best(&self, mending: &mut Mending) -> Result<Option<Option<Step>>> {
        let mut all: Vec<(Upset, Step)> = Vec::new();
        for number in self.flaw.price.iter().chain(&self.flaw.others) {
            let found = match self.flaw.ceiling {
                Some(ceiling) => self.weaken(number, ceiling, mending)?,
                None => self.strengthen(number, mending)?,
            };
            let Found::Steps(steps) = found else {
                if all.is_empty() {
                    return Ok(None);
                }
                continue;
            };
            for step in steps {
                all.push((balance::upset_by(self.lab, &step.conditions.rules, mending)?, step));
            }
            let is_enough =
                |(upset, step): &(Upset, Step)| step.is_whole && *upset == Upset::Nothing;
            if matches!(number, Number::Price(_)) && !mending.is_told() && all.iter().any(is_enough)
            {
                break;
            }
        }
        all.retain(|(upset, _)| *upset != Upset::Much);
        let merit = |(upset, step): &(Upset, Step)| {
            (!step.is_whole, *upset, if step.is_whole { step.size } else { step.figures[1] })
        };
        let best = all
            .into_iter()
            .min_by(|one, other| merit(one).partial_cmp(&merit(other)).expect("they are numbers"));
        Ok(Some(best.map(|(_, step)| step)))
    }
}

/// Mends each in turn, under the changes so far.
pub fn mend(
    lab: &Experiment,
    ranking: &Ranking,
    flaws: &[Flaw],
    mending: &mut Mending,
) -> Result<()> {
    let mut conditions = Conditions { rules: mending.rules.clone(), ..lab.today() };
    for (place, flaw) in flaws.iter().enumerate() {
        lab.executor.progress.doing(&format!("Mending {}", flaw.title));
        let mut is_mended = false;
        for _ in 0..MOST_NUMBERS {
            let mender =
                Mender { lab, flaw, conditions: &conditions, flaws_left: flaws.len() - place };
            let best = mender.best(mending)?;
            is_mended =
                best.as_ref().is_none_or(|step| step.as_ref().is_some_and(|step| step.is_whole));
            let Some(Step { conditions: changed, figure, figures: [before, after], worth, .. }) =
                best.flatten()
            else {
                break;
            };
            let gain = |option: &str| Gain {
                option: option.into(),
                figure,
                before,
                after,
                worth: (figure != Figure::Forced).then_some(worth),
                miss: flaw.miss,
            };
            mending.change_to(changed.rules.clone(), gain);
            conditions = changed;
            if is_mended {
                break;
            }
        }
        mending.beyond_repair.retain(|card| !flaw.cards.contains(card));
        let is_spent = mending
            .most
            .is_some_and(|most| mending.rules.changes_from(&mending.today).iter().count() >= most);
        if !is_mended && !is_spent {
            mending.beyond_repair.extend(&flaw.cards);
            // It would hide the flaws of the rest.
            let repaired = ranking.of_cards.repairs.iter().map(|repair| repair.card);
            conditions.removed.extend(repaired.filter(|card| flaw.cards.contains(card)));
        }
    }
    Ok(())
}
