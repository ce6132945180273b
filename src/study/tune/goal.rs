//! A range that tuned rules must bring a figure into.

use crate::game::{GameSpec, Sides};
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::measure::bounds::Range;
use crate::measure::data::Data;
use crate::measure::data::Place;
use crate::measure::figures::Figures;
use crate::stats::Estimate;
use std::collections::BTreeMap;

/// The miss of a figure that cannot be measured at all.
pub const HOPELESS: f64 = 1e6;

#[derive(Debug, Clone)]
pub struct TuneGoal {
    pub metric: Metric,
    pub range: Range,
}

/// The metrics that a goal can name: those of one table of players,
/// each item's worth where that is a share, and the reward for skill.
pub fn metrics(spec: &GameSpec) -> Vec<Metric> {
    let has_shares =
        (spec.seats.0..=spec.seats.1).all(|seats| Objective::of(spec, seats).has_shares());
    Metric::of_a_game(spec)
        .filter(|metric| {
            !matches!(
                metric,
                Metric::PlayerShare(_) | Metric::PlayerWinRate(_) | Metric::PlayerPayoff(_)
            )
        })
        .chain(
            spec.items
                .iter()
                .filter(|_| has_shares)
                .map(|item| Metric::ItemWorth(item.name.clone())),
        )
        .chain(spec.game_type.payoffs.is_none().then_some(Metric::Skill))
        .collect()
}

impl TuneGoal {
    /// The item whose worth this is about.
    pub fn item(&self, spec: &GameSpec) -> Option<usize> {
        let Metric::ItemWorth(name) = &self.metric else { return None };
        spec.item(name).ok()
    }

    /// False if it is of a seat, or of a fixed team, that a table of this size does not have.
    pub fn applies(&self, spec: &GameSpec, seats: usize) -> bool {
        match (&self.metric, spec.game_type.sides) {
            (Metric::TeamWinRate(name), Sides::Teams(teams)) => {
                teams[..seats].iter().any(|&team| spec.teams.get(usize::from(team)) == Some(name))
            }
            (metric, _) => metric.seat().is_none_or(|seat| seat < seats),
        }
    }

    /// How far outside the range a figure lies, in widths of the range.
    pub fn miss(&self, figure: Option<Estimate>) -> Estimate {
        let Some(figure) = figure else { return Estimate::exact(HOPELESS) };
        let (min, max) = self.range.ends();
        let width =
            if (max - min).is_finite() { max - min } else { min.abs().min(max.abs()) / 10.0 };
        let outside = |low: f64, high: f64| (min - high).max(low - max).max(0.0) / width.max(0.01);
        let [value, low, high] =
            [figure.value, figure.low, figure.high].map(|value| outside(value, value));
        Estimate { value, low: outside(figure.low, figure.high), high: low.max(high) }
    }
}

pub type Measured = BTreeMap<Metric, Option<Estimate>>;

pub fn of_table(figures: &Figures) -> Measured {
    let mut data = Data::default();
    data.add_table(&Place::default(), figures);
    data.figures.into_iter().map(|figure| (figure.metric, figure.estimate)).collect()
}

pub fn total(misses: impl IntoIterator<Item = Estimate>) -> Estimate {
    misses.into_iter().fold(Estimate::exact(0.0), |sum, miss| sum.minus(miss.negated()))
}
