//! A step of gradient ascent (Adam), taken feature by feature.
//!
//! A feature's rows are moved as if each level were the one below plus a step of its own, so that what
//! is learned of one value carries over to its neighbours.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::players::learned::{Input, Layer, Row};

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.99;

/// The gradient of one layer, from some games in their order.
#[derive(Default)]
pub struct Gradient<const WIDTH: usize> {
    /// The gradient of the layer's sum, in each choice.
    deltas: Vec<Row<WIDTH>>,
    /// By feature: a place among those, a level, and a weight.
    uses: Vec<Vec<(u32, u32, f32)>>,
}

impl<const WIDTH: usize> Gradient<WIDTH> {
    pub fn clear(&mut self, layer: &Layer<WIDTH>) {
        self.deltas.clear();
        self.uses.iter_mut().for_each(Vec::clear);
        self.uses.resize_with(layer.rows.len(), Vec::new);
    }

    #[inline(always)]
    pub fn start(&mut self, delta: &Row<WIDTH>) {
        self.deltas.push(*delta);
    }

    #[cfg(test)]
    pub fn of(&self, feature: usize, level: usize) -> Row<WIDTH> {
        let mut sum = Row::ZERO;
        for &(delta, _, weight) in self.uses[feature].iter().filter(|used| used.1 as usize == level)
        {
            sum.add(&self.deltas[delta as usize], weight);
        }
        sum
    }

    /// These rows are to move along the latest delta, so many times.
    #[inline(always)]
    pub fn add(&mut self, inputs: &[Input], times: f32) {
        let delta = self.deltas.len() as u32 - 1;
        for input in inputs {
            self.uses[input.feature as usize].push((delta, input.level, times * input.weight));
        }
    }
}

/// For each row of a feature, the running mean of its gradient and of the square.
#[derive(Clone, Default, PartialEq)]
pub struct Moments<const WIDTH: usize> {
    pub rows: Vec<[Row<WIDTH>; 2]>,
    /// How far the mean of the squares has filled, from 0 to 1.
    pub filled: f32,
}

/// The sum for each feature is taken in the order of the games, however those were shared out.
pub fn step<'a, const WIDTH: usize>(
    layer: &mut Layer<WIDTH>,
    moments: &mut Vec<Moments<WIDTH>>,
    gradients: impl Iterator<Item = &'a Gradient<WIDTH>>,
    rate: f32,
) {
    let gradients = &Vec::from_iter(gradients)[..];
    moments.resize_with(layer.rows.len(), Moments::default);
    let features = layer.rows.par_iter_mut().zip(moments).enumerate().with_min_len(8);
    features.for_each_init(Vec::new, |sums, (feature, (rows, moments))| {
        if gradients.iter().any(|gradient| !gradient.uses[feature].is_empty()) {
            // The steps of its levels add up.
            let rate = rate / (rows.len() as f32).sqrt();
            step_feature(rows, moments, (gradients, feature), sums, rate);
        }
    });
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn step_feature<const WIDTH: usize>(
    rows: &mut [Row<WIDTH>],
    moments: &mut Moments<WIDTH>,
    from: (&[&Gradient<WIDTH>], usize),
    sums: &mut Vec<Row<WIDTH>>,
    rate: f32,
) {
    let (gradients, feature) = from;
    sums.clear();
    sums.resize(rows.len(), Row::ZERO);
    for gradient in gradients {
        if let [sum] = &mut sums[..] {
            let mut total = *sum;
            for &(delta, _, weight) in &gradient.uses[feature] {
                total.add(&gradient.deltas[delta as usize], weight);
            }
            *sum = total;
            continue;
        }
        for &(delta, level, weight) in &gradient.uses[feature] {
            let mut total = sums[level as usize];
            total.add(&gradient.deltas[delta as usize], weight);
            sums[level as usize] = total;
        }
    }
    for level in (1..sums.len()).rev() {
        let above = sums[level];
        sums[level - 1].add(&above, 1.0);
    }
    moments.rows.resize(rows.len(), [Row::ZERO; 2]);
    moments.filled = MEMORY * moments.filled + (1.0 - MEMORY);
    let rate = rate * moments.filled.sqrt();
    let mut moved = Row::<WIDTH>::ZERO;
    for ((row, [mean, square]), sum) in rows.iter_mut().zip(&mut moments.rows).zip(&*sums) {
        for place in 0..WIDTH {
            // The small terms keep both from dwindling into numbers that processors are slow with.
            let gradient = sum.0[place] + 1e-12;
            mean.0[place] = MOMENTUM * mean.0[place] + (1.0 - MOMENTUM) * gradient;
            square.0[place] =
                MEMORY * square.0[place] + (1.0 - MEMORY) * (gradient * gradient + 1e-8);
            moved.0[place] += rate * mean.0[place] / square.0[place].sqrt();
            row.0[place] += moved.0[place];
        }
    }
}
