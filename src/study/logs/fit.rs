//! `--fit`: the values under which the simulation agrees with the plays.
//!
//! Values can make up for each other. So one is ruled out only after the others have been searched
//! anew for it, as in a profile likelihood. A range reaches to the nearest values that are ruled out, as
//! the truth may lie between two that were tried.

use std::collections::BTreeMap;

use super::model::Agreement;
use crate::error::Result;
use crate::game::{Kind, OptionSpec, Value};

/// The values of one number in the first grid, by how many are fitted at once.
const FIRST_GRID: [usize; 3] = [13, 7, 4];
pub const MOST_FITTED: usize = FIRST_GRID.len();
/// About how many combinations a fit tries, by the same.
pub const USUAL_TRIES: [f64; MOST_FITTED] = [35.0, 300.0, 1200.0];
/// The most values of a fraction, and of a whole number, that a search can reach.
const FRACTIONS: usize = 193;
const WHOLE_NUMBERS: usize = 2000;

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
    /// The values that agree with the plays, in the form of [`Unknown::values`]. It is empty if none does.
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

    /// Each value that may be tried. Numbers are evenly spaced, or by equal factors where the ends lie far apart.
    fn scale(&self) -> Vec<Value> {
        let ends = self.values[0].number().zip(self.values[self.values.len() - 1].number());
        let Some((least, most)) = ends.filter(|_| self.is_a_number()) else {
            return self.values.clone();
        };
        let is_whole = !matches!(self.option.kind, Kind::Decimal { .. });
        let steps = if is_whole { WHOLE_NUMBERS } else { FRACTIONS };
        let value = |step: usize| {
            let part = step as f64 / (steps - 1) as f64;
            let number = if least > 0.0 && most > 3.0 * least {
                least * libm::pow(most / least, part)
            } else {
                least + part * (most - least)
            };
            // Three digits of the width of the range.
            let places = libm::pow(10.0, 2.0 - libm::floor(libm::log10(most - least)));
            match is_whole {
                true => Value::Whole(libm::round(number) as u32),
                false => Value::Decimal((libm::round(number * places) / places).clamp(least, most)),
            }
        };
        let mut values = Vec::from_iter((0..steps).map(value));
        values.dedup();
        values
    }
}

/// For each unknown, a place on its scale.
type Point = Vec<usize>;

/// Each way to take one place from every list.
fn grid(places: impl Iterator<Item = Vec<usize>>) -> Vec<Point> {
    places.fold(vec![Vec::new()], |points, places| {
        let longer = |point: &Point| {
            Vec::from_iter(places.iter().map(|&place| [&point[..], &[place]].concat()))
        };
        points.iter().flat_map(longer).collect()
    })
}

struct Search<'a, M> {
    unknowns: &'a [Unknown],
    scales: Vec<Vec<Value>>,
    measure: M,
    tried: BTreeMap<Point, Agreement>,
}

impl<M: FnMut(&[Value]) -> Result<Agreement>> Search<'_, M> {
    fn values(&self, point: &Point) -> Vec<Value> {
        point.iter().zip(&self.scales).map(|(&place, scale)| scale[place].clone()).collect()
    }

    /// The one that is most like the plays. Of equals it is the first.
    fn best_of(&mut self, points: Vec<Point>) -> Result<Point> {
        for point in &points {
            if !self.tried.contains_key(point) {
                let values = self.values(point);
                self.tried.insert(point.clone(), (self.measure)(&values)?);
            }
        }
        let distance = |point: &Point| self.tried[point].distance();
        let best = points
            .into_iter()
            .reduce(|best, next| if distance(&next) < distance(&best) { next } else { best });
        Ok(best.expect("a grid has a point"))
    }

    fn best(&mut self) -> Result<Point> {
        self.best_of(self.tried.keys().cloned().collect())
    }

    /// Moves to the best neighbour, in ever shorter steps. With one unknown `held`, it stops once the plays agree.
    fn descend(&mut self, mut point: Point, held: Option<usize>) -> Result<Point> {
        point = self.best_of(vec![point])?;
        let mut parts = 2 * (FIRST_GRID[self.scales.len() - 1] - 1);
        while !(held.is_some() && self.tried[&point].holds()) {
            let near = |(unknown, scale): (usize, &Vec<Value>)| {
                let (at, step) = (point[unknown], scale.len().div_ceil(parts));
                match self.unknowns[unknown].is_a_number() {
                    _ if held == Some(unknown) => vec![at],
                    true => vec![at, at.saturating_sub(step), (at + step).min(scale.len() - 1)],
                    false => [at].into_iter().chain(0..scale.len()).collect(),
                }
            };
            let next = self.best_of(grid(self.scales.iter().enumerate().map(near)))?;
            if next != point {
                point = next;
            } else if self.scales.iter().all(|scale| scale.len() <= parts) {
                break;
            } else {
                parts *= 2;
            }
        }
        Ok(point)
    }

    /// Whether the plays agree with one unknown at this place, for some values of the others.
    fn allows(&mut self, from: &Point, unknown: usize, place: usize) -> Result<bool> {
        let mut point = from.clone();
        point[unknown] = place;
        let found = self.descend(point, Some(unknown))?;
        Ok(self.tried[&found].holds())
    }

    /// The point that agrees and has this unknown nearest to an `end` of its scale.
    fn outermost(&self, unknown: usize, end: usize) -> Option<Point> {
        let agreeing = self.tried.iter().filter(|(_, agreement)| agreement.holds());
        agreeing.map(|(point, _)| point).min_by_key(|point| point[unknown].abs_diff(end)).cloned()
    }

    /// Where a number's range stops on the way to an `end`, and whether the end itself agrees.
    fn limit(&mut self, best: &Point, unknown: usize, end: usize) -> Result<(Value, bool)> {
        let (mut outside, mut place) = (end, end);
        loop {
            let from = self.outermost(unknown, end).expect("the best point agrees");
            if !self.allows(&from, unknown, place)? {
                outside = place;
            }
            let inside = self.outermost(unknown, end).expect("it still agrees")[unknown];
            if inside == end {
                return Ok((self.scales[unknown][end].clone(), true));
            } else if inside.abs_diff(outside) <= (inside.abs_diff(best[unknown]) / 8).max(1) {
                break;
            }
            place = inside.midpoint(outside);
        }
        // A whole number that is ruled out is no part of the range.
        let limit = match self.scales[unknown][outside] {
            Value::Whole(number) if end == 0 => Value::Whole(number + 1),
            Value::Whole(number) => Value::Whole(number - 1),
            ref fraction => fraction.clone(),
        };
        Ok((limit, false))
    }
}

pub fn fit(
    unknowns: &[Unknown],
    measure: impl FnMut(&[Value]) -> Result<Agreement>,
) -> Result<Fit> {
    let scales = Vec::from_iter(unknowns.iter().map(Unknown::scale));
    let sizes = Vec::from_iter(scales.iter().map(Vec::len));
    let mut search = Search { unknowns, scales, measure, tried: BTreeMap::new() };
    let first = Vec::from_iter(unknowns.iter().zip(&sizes).map(|(unknown, &size)| {
        let steps = if unknown.is_a_number() { FIRST_GRID[unknowns.len() - 1] } else { size };
        Vec::from_iter((0..steps).map(|step| step * (size - 1) / (steps - 1)))
    }));
    let start = search.best_of(grid(first.iter().cloned()))?;
    let mut start = search.descend(start, None)?;
    // A descent can stall in a narrow valley, so "no value agrees" too needs the others searched anew.
    for (unknown, places) in first.iter().enumerate() {
        if search.tried[&start].holds() {
            break;
        }
        for &place in places {
            search.allows(&start, unknown, place)?;
        }
        start = search.best()?;
        start = search.descend(start, None)?;
    }
    let mut ranges = vec![(Vec::new(), [false; 2]); unknowns.len()];
    let (numbers, choices): (Vec<usize>, Vec<usize>) =
        (0..unknowns.len()).partition(|&unknown| unknowns[unknown].is_a_number());
    for unknown in choices {
        let (values, is_open) = &mut ranges[unknown];
        for place in 0..sizes[unknown] {
            if search.allows(&start, unknown, place)? {
                values.push(search.scales[unknown][place].clone());
            }
        }
        *is_open = [values.len() == sizes[unknown]; 2];
    }
    let centre = search.best()?;
    let agrees = search.tried[&centre].holds();
    // The search for a later one's range can widen an earlier one's.
    let again = numbers.iter().rev().skip(1);
    for &unknown in numbers.iter().chain(again).filter(|_| agrees) {
        let (least, most) = (
            search.limit(&centre, unknown, 0)?,
            search.limit(&centre, unknown, sizes[unknown] - 1)?,
        );
        ranges[unknown] = (vec![least.0, most.0], [least.1, most.1]);
    }
    let best = search.best()?;
    let fitted = (search.values(&best).into_iter().zip(ranges))
        .map(|(best, (values, is_open))| Fitted { best, values, is_open });
    let tried = search.tried.len();
    let agreement = search.tried.remove(&best).expect("it was tried");
    Ok(Fit { fitted: fitted.collect(), agreement, tried })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logs::Figure;
    use crate::study::logs::model::Beside;

    /// The plays fix `a × b^0.1` to within 2%, and `b` only to within a factor of 3.
    #[test]
    fn a_value_that_another_can_make_up_for_has_its_whole_range() {
        let unknown = |name| Unknown {
            option: OptionSpec::decimal(name, 1.0, 0.0, 10.0, ""),
            is_a_rule: true,
            today: Value::Decimal(1.0),
            values: [0.25, 4.0].map(Value::Decimal).into(),
        };
        let beside = |z: f64| Beside {
            figure: Figure::Turns,
            plays: 30,
            table: 0.0,
            model: 0.0,
            z,
            disagrees: z.abs() > 2.0,
        };
        let found = fit(&[unknown("a"), unknown("b")], |values| {
            let [a, b] = [0, 1].map(|place| libm::log(values[place].number().unwrap()));
            let far = [(a + 0.1 * b - 0.35) / 0.02, b / libm::log(3.0)];
            Ok(Agreement { figures: far.map(|far| beside(2.0 * far)).into(), turns: None })
        });
        let b = &found.unwrap().fitted[1];
        let [least, most] = [0, 1].map(|end| b.values[end].number().unwrap());
        assert!((0.28..0.34).contains(&least) && (3.0..3.5).contains(&most), "{least} {most}");
    }
}
