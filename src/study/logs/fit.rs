//! `--fit`: the values under which the simulation agrees with the plays.
//!
//! A grid of values is tried, and drawn closer around those that agree. A range reaches to the nearest
//! values that do not, as the truth may lie between two that were tried.

use super::model::Agreement;
use crate::error::Result;
use crate::game::{Kind, OptionSpec, Value};

/// The values of one number in a grid, by how many are fitted at once.
const STEPS: [usize; 3] = [13, 7, 5];
pub const MOST_FITTED: usize = STEPS.len();
const MOST_GRIDS: usize = 4;

/// An option of the game, or a trait or a parameter of its players.
pub struct Unknown {
    pub option: OptionSpec,
    pub is_a_rule: bool,
    /// The value in force.
    pub today: Value,
    /// The least and the most of a number, or else each value that it may have.
    pub values: Vec<Value>,
}

pub struct Fitted {
    pub best: Value,
    /// As [`Unknown::values`], for those that agree. It is empty if none does.
    pub values: Vec<Value>,
    /// Whether they reach the least, and the most, of what was to be tried.
    pub is_open: [bool; 2],
}

pub struct Fit {
    /// One for each unknown.
    pub fitted: Vec<Fitted>,
    /// At the best values.
    pub agreement: Agreement,
    pub tried: usize,
}

impl Unknown {
    pub fn is_a_number(&self) -> bool {
        !matches!(self.option.kind, Kind::Flag | Kind::Choice { .. })
    }

    /// From a quarter of today's number to four times it, as far as the option allows.
    pub fn usual_values(option: &OptionSpec, today: &Value) -> Vec<Value> {
        let around = |least: f64, most: f64, reach: f64| match today.number() {
            Some(today) if today > 0.0 => {
                [today / 4.0, today * 4.0].map(|end| end.clamp(least, most))
            }
            _ => [least.max(-reach), most.min(least.max(0.0) + reach)],
        };
        match option.kind {
            Kind::Whole { min, max } | Kind::Limit { min, max } => {
                around(min.into(), max.into(), 12.0).map(|end| Value::Whole(end as u32)).into()
            }
            Kind::Decimal { min, max } => around(min, max, 1.0).map(Value::Decimal).into(),
            _ => option.choices(),
        }
    }

    /// Evenly spaced, or by equal factors where the ends lie far apart.
    fn grid(&self, ends: &[Value], steps: usize) -> Vec<Value> {
        let (Some(least), Some(most)) = (ends[0].number(), ends[ends.len() - 1].number()) else {
            return ends.into();
        };
        let value = |step: usize| {
            let part = step as f64 / (steps - 1) as f64;
            let number = if least > 0.0 && most > 3.0 * least {
                least * libm::pow(most / least, part)
            } else {
                least + part * (most - least)
            };
            match self.option.kind {
                Kind::Decimal { .. } => {
                    Value::Decimal((libm::round(number * 1e4) / 1e4).clamp(least, most))
                }
                _ => Value::Whole(libm::round(number) as u32),
            }
        };
        let mut values = Vec::from_iter((0..steps).map(value));
        values.dedup();
        values
    }
}

pub fn fit(
    unknowns: &[Unknown],
    mut measure: impl FnMut(&[Value]) -> Result<Agreement>,
) -> Result<Fit> {
    let mut tried: Vec<(Vec<Value>, Agreement)> = Vec::new();
    let mut ranges = Vec::from_iter(unknowns.iter().map(|unknown| unknown.values.clone()));
    let best = |tried: &[(_, Agreement)]| {
        let by_distance = |a: &usize, b: &usize| {
            tried[*a]
                .1
                .distance()
                .partial_cmp(&tried[*b].1.distance())
                .unwrap_or(std::cmp::Ordering::Equal)
        };
        (0..tried.len()).min_by(by_distance).expect("a grid has a point")
    };
    for _ in 0..MOST_GRIDS {
        let axes = Vec::from_iter(
            unknowns
                .iter()
                .zip(&ranges)
                .map(|(unknown, ends)| unknown.grid(ends, STEPS[unknowns.len() - 1])),
        );
        let longer = |points: Vec<Vec<Value>>, axis: &Vec<Value>| {
            points
                .iter()
                .flat_map(|point| {
                    axis.iter().map(|value| [&point[..], std::slice::from_ref(value)].concat())
                })
                .collect()
        };
        for point in axes.iter().fold(vec![Vec::new()], longer) {
            if tried.iter().all(|(earlier, _)| *earlier != point) {
                tried.push((point.clone(), measure(&point)?));
            }
        }
        let best = best(&tried);
        let agreeing = Vec::from_iter(
            tried
                .iter()
                .enumerate()
                .filter(|(place, (_, agreement))| *place == best || agreement.holds())
                .map(|(_, (point, _))| point),
        );
        let closer = Vec::from_iter(axes.iter().enumerate().map(|(place, axis)| {
            let numbers = agreeing.iter().filter_map(|point| point[place].number());
            let Some((least, most)) =
                numbers.clone().reduce(f64::min).zip(numbers.reduce(f64::max))
            else {
                return axis.clone();
            };
            let below = axis.iter().rfind(|value| value.number() < Some(least)).unwrap_or(&axis[0]);
            let above = axis
                .iter()
                .find(|value| value.number() > Some(most))
                .unwrap_or(&axis[axis.len() - 1]);
            vec![below.clone(), above.clone()]
        }));
        if std::mem::replace(&mut ranges, closer) == ranges {
            break;
        }
    }
    let best = best(&tried);
    let fitted = unknowns.iter().zip(ranges).enumerate().map(|(place, (unknown, range))| {
        let agrees = |value: &Value| {
            tried.iter().any(|(point, agreement)| point[place] == *value && agreement.holds())
        };
        let mut values = match (&range[..], unknown.is_a_number()) {
            // A whole number that does not agree is no part of the range.
            ([least @ Value::Whole(low), most @ Value::Whole(high)], true) => {
                vec![
                    Value::Whole(low + u32::from(!agrees(least))),
                    Value::Whole(high.saturating_sub(u32::from(!agrees(most)))),
                ]
            }
            (_, true) => range,
            (_, false) => range.into_iter().filter(agrees).collect(),
        };
        values.retain(|_| tried[best].1.holds());
        let is_open = match unknown.is_a_number() {
            true => [0, 1].map(|end| agrees(&unknown.values[end])),
            false => [values.len() == unknown.values.len(); 2],
        };
        Fitted { best: tried[best].0[place].clone(), values, is_open }
    });
    Ok(Fit { fitted: fitted.collect(), tried: tried.len(), agreement: tried.swap_remove(best).1 })
}
