//! The candidates: every combination of the values to try.

use crate::catalogue::Axis;
use crate::catalogue::Change;
use crate::error::{Error, Result};
use crate::game::{Chance, Sampler, Value};

/// For each axis, the index of one of its values.
pub type GridPoint = Vec<usize>;

pub struct Space {
    /// Numbers are in rising order, so that neighbours are alike.
    pub axes: Vec<Axis>,
    /// Today's value on each axis. It need not be among the values to try.
    today: Vec<Value>,
}

impl Space {
    pub fn new(mut axes: Vec<Axis>, today: impl Fn(&str) -> Value) -> Result<Self> {
        Axis::refuse_repeats(&axes)?;
        if axes.is_empty() {
            return Err(Error::input("there is nothing to tune")
                .fix("say what may change, as in `--vary KEY=4..14`."));
        }
        let rank = |value: &Value| value.number().unwrap_or(f64::INFINITY);
        axes.iter_mut().for_each(|axis| axis.values.sort_by(|a, b| rank(a).total_cmp(&rank(b))));
        Ok(Self { today: axes.iter().map(|axis| today(&axis.key)).collect(), axes })
    }

    /// The number of candidates, which saturates at `u64::MAX`.
    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis.values.len() as u64))
    }

    /// The point's values that differ from today's.
    pub fn changes(&self, point: &GridPoint) -> Vec<Change> {
        let values = self.axes.iter().zip(point).map(|(axis, &place)| (axis, &axis.values[place]));
        let changed = values.zip(&self.today).filter(|((_, value), today)| value != today);
        changed
            .map(|((axis, value), _)| Change { key: axis.key.clone(), value: value.clone() })
            .collect()
    }

    /// A number's move counts as a part of its range, and any other change as a whole range.
    fn moved(&self, axis: usize, place: usize) -> f64 {
        let values = &self.axes[axis].values;
        let today = &self.today[axis];
        let numbers = values.iter().chain([today]).filter_map(Value::number);
        let span = numbers.clone().fold(f64::MIN, f64::max) - numbers.fold(f64::MAX, f64::min);
        match values[place].number().zip(today.number()) {
            _ if values[place] == *today => 0.0,
            Some((value, today)) => (value - today).abs() / span,
            None => 1.0,
        }
    }

    /// The size of the change from today. Among equals, the one with fewer changes is smaller.
    pub fn distance(&self, point: &GridPoint) -> f64 {
        let moves = point.iter().enumerate().map(|(axis, &place)| self.moved(axis, place));
        moves.map(|moved| if moved > 0.0 { moved + 1e-9 } else { 0.0 }).sum()
    }

    pub fn nearest_to_today(&self) -> GridPoint {
        let nearest = |(axis, Axis { values, .. }): (usize, &Axis)| {
            let moves = (0..values.len()).map(|place| (place, self.moved(axis, place)));
            moves.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
        };
        self.axes.iter().enumerate().map(nearest).collect()
    }

    /// Every point, with the nearest to today first. The space must be small.
    pub fn all(&self) -> Vec<GridPoint> {
        let longer = |points: Vec<GridPoint>, axis: &Axis| {
            points
                .iter()
                .flat_map(|point| {
                    (0..axis.values.len()).map(move |place| [&point[..], &[place]].concat())
                })
                .collect()
        };
        let mut points: Vec<_> = self
            .axes
            .iter()
            .fold(vec![GridPoint::new()], longer)
            .into_iter()
            .map(|point| (self.distance(&point), point))
            .collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.into_iter().map(|(_, point)| point).collect()
    }

    /// Points that spread evenly along every axis (a Latin hypercube).
    pub fn scattered(&self, count: usize, chance: &mut Sampler) -> Vec<GridPoint> {
        let mut points = vec![GridPoint::new(); count];
        for axis in &self.axes {
            let mut strips: Vec<usize> = (0..count).collect();
            chance.shuffle(&mut strips);
            for (point, strip) in points.iter_mut().zip(strips) {
                point.push(
                    (strip * axis.values.len() + chance.below(axis.values.len() as u32) as usize)
                        / count,
                );
            }
        }
        points
    }

    fn stepped(&self, point: &GridPoint, axis: usize, steps: isize) -> GridPoint {
        let mut stepped = point.clone();
        stepped[axis] =
            point[axis].saturating_add_signed(steps).min(self.axes[axis].values.len() - 1);
        stepped
    }

    /// How many times the steps can be halved before each is a single one.
    pub fn halvings(&self) -> u32 {
        self.axes.iter().map(|axis| axis.values.len().ilog2()).max().unwrap_or(0).saturating_sub(2)
    }

    /// A step each way along each axis, of a quarter of its range halved this often, and the
    /// points that lead back towards today.
    pub fn neighbours(&self, point: &GridPoint, halvings: u32) -> Vec<GridPoint> {
        let home = self.nearest_to_today();
        let mut neighbours = Vec::new();
        for (axis, Axis { values, .. }) in self.axes.iter().enumerate() {
            let step = (values.len() >> (2 + halvings)).max(1) as isize;
            let back = home[axis] as isize - point[axis] as isize;
            neighbours.extend([back, -step, step].map(|steps| self.stepped(point, axis, steps)));
        }
        neighbours.push(point.iter().zip(&home).map(|(here, home)| here.midpoint(*home)).collect());
        neighbours
    }

    /// Steps along two axes at once, for where one change must make up for another.
    pub fn diagonals(&self, point: &GridPoint) -> Vec<GridPoint> {
        let pairs = (0..self.axes.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let moves =
            pairs.flat_map(|pair| [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|steps| (pair, steps)));
        moves
            .map(|((one, other), steps)| {
                self.stepped(&self.stepped(point, one, steps.0), other, steps.1)
            })
            .collect()
    }
}
