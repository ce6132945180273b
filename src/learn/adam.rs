//! A step of gradient ascent (Adam), taken feature by feature.
//!
//! A feature's rows are moved as if each level were the one below plus a step of its own, so that what
//! is learned of one value carries over to its neighbours.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use crate::players::learned::{BLOCK, Input, Layer, Row};

const MEMORY: f32 = 0.99;

/// The gradient of one layer, from some games in their order.
#[derive(Default)]
pub struct Gradient<const WIDTH: usize> {
    /// The gradient of the layer's sum, in each choice.
    deltas: Vec<Row<WIDTH>>,
    /// By block of the layer.
    uses: Vec<Vec<Use>>,
}

/// A row is to move along a delta, so many times.
#[derive(Clone, Copy)]
struct Use {
    /// The place of the delta times [`BLOCK`], plus that of the row in its block.
    places: u32,
    times: f32,
}

impl<const WIDTH: usize> Gradient<WIDTH> {
    pub fn clear(&mut self, layer: &Layer<WIDTH>) {
        self.deltas.clear();
        self.uses.iter_mut().for_each(Vec::clear);
        self.uses.resize_with(layer.rows.len().div_ceil(BLOCK), Vec::new);
    }

    #[inline(always)]
    pub fn start(&mut self, delta: &Row<WIDTH>) {
        self.deltas.push(*delta);
    }

    /// These rows are to move along the latest delta, so many times.
    #[inline(always)]
    pub fn add(&mut self, inputs: &[Input], times: f32) {
        let delta = (self.deltas.len() - 1) * BLOCK;
        for input in inputs {
            let (block, row) = (input.row as usize / BLOCK, input.row as usize % BLOCK);
            self.uses[block]
                .push(Use { places: (delta + row) as u32, times: times * input.weight });
        }
    }

    /// Adds the gradient of each row of a block to its sum, and marks the rows that have any.
    #[inline(always)]
    pub fn add_up(
        &self,
        block: usize,
        sums: &mut [Row<WIDTH>; BLOCK],
        is_used: &mut [bool; BLOCK],
    ) {
        for &Use { places, times } in &self.uses[block] {
            let (delta, row) = (places as usize / BLOCK, places as usize % BLOCK);
            sums[row].add(&self.deltas[delta], times);
            is_used[row] = true;
        }
    }
}

/// By the rows of a layer.
#[derive(Clone, Default)]
pub struct Moments<const WIDTH: usize> {
    /// The running mean of the gradient, and of its square.
    pub rows: Vec<[Row<WIDTH>; 2]>,
    /// At the first row of a feature: how far its mean of the squares has filled, from 0 to 1.
    pub filled: Vec<f32>,
}

impl<const WIDTH: usize> Moments<WIDTH> {
    pub fn fit(&mut self, layer: &Layer<WIDTH>) {
        self.rows.resize(layer.rows.len(), [Row::ZERO; 2]);
        self.filled.resize(layer.rows.len(), 0.0);
    }

    /// A feature of the layer had the rows `before`, and now starts at `first`.
    pub fn follow(&mut self, layer: &Layer<WIDTH>, before: Range<usize>, first: usize) {
        self.fit(layer);
        self.rows.copy_within(before.clone(), first);
        self.filled.copy_within(before, first);
    }
}

/// One block of a layer, with all that is kept for its rows.
struct Block<'a, const WIDTH: usize> {
    number: usize,
    rows: &'a mut [Row<WIDTH>],
    levels: &'a [u8],
    moments: &'a mut [[Row<WIDTH>; 2]],
    filled: &'a mut [f32],
}

/// The sum for each row is taken in the order of the games, however those were shared out.
pub fn step<'a, const WIDTH: usize>(
    layer: &mut Layer<WIDTH>,
    moments: &mut Moments<WIDTH>,
    gradients: impl Iterator<Item = &'a Gradient<WIDTH>>,
    (rate, momentum): (f32, f32),
) {
    let gradients = Vec::from_iter(gradients);
    moments.fit(layer);
    let blocks = (
        layer.rows.par_chunks_mut(BLOCK),
        layer.levels.par_chunks(BLOCK),
        moments.rows.par_chunks_mut(BLOCK),
        moments.filled.par_chunks_mut(BLOCK),
    );
    let blocks = blocks.into_par_iter().enumerate().with_max_len(1);
    blocks.for_each(|(number, (rows, levels, moments, filled))| {
        if gradients.iter().any(|gradient| !gradient.uses[number].is_empty()) {
            step_block(
                Block { number, rows, levels, moments, filled },
                &gradients,
                (rate, momentum),
            );
        }
    });
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn step_block<const WIDTH: usize>(
    block: Block<WIDTH>,
    gradients: &[&Gradient<WIDTH>],
    (rate, momentum): (f32, f32),
) {
    let (mut sums, mut is_used) = ([Row::ZERO; BLOCK], [false; BLOCK]);
    for gradient in gradients {
        gradient.add_up(block.number, &mut sums, &mut is_used);
    }
    for (first, &levels) in block.levels.iter().enumerate() {
        let rows = first..first + usize::from(levels);
        if !is_used[rows.clone()].iter().any(|&is_used| is_used) {
            continue;
        }
        for row in rows.clone().skip(1).rev() {
            let above = sums[row];
            sums[row - 1].add(&above, 1.0);
        }
        let filled = &mut block.filled[first];
        *filled = MEMORY * *filled + (1.0 - MEMORY);
        // The steps of its levels add up.
        let rate = rate / f32::from(levels).sqrt() * filled.sqrt();
        let mut moved = Row::<WIDTH>::ZERO;
        for row in rows {
            step_row(
                &mut block.rows[row],
                &mut block.moments[row],
                &sums[row],
                &mut moved,
                (rate, momentum),
            );
        }
    }
}

/// `moved` is how far the level below has moved.
#[inline(always)]
fn step_row<const WIDTH: usize>(
    row: &mut Row<WIDTH>,
    [mean, square]: &mut [Row<WIDTH>; 2],
    sum: &Row<WIDTH>,
    moved: &mut Row<WIDTH>,
    (rate, momentum): (f32, f32),
) {
    for place in 0..WIDTH {
        // The small terms keep both from dwindling into numbers that processors are slow with.
        let gradient = sum.0[place] + 1e-12;
        mean.0[place] = momentum * mean.0[place] + (1.0 - momentum) * gradient;
        square.0[place] = MEMORY * square.0[place] + (1.0 - MEMORY) * (gradient * gradient + 1e-8);
        moved.0[place] += rate * mean.0[place] / square.0[place].sqrt();
        row.0[place] += moved.0[place];
    }
}
