//! A network gets weights for each feature once its games have met it.

use std::sync::Arc;

use super::adam::Moments;
use super::training::{Training, Workspace};
use crate::error::{Error, Result};
use crate::game::{Chance, Key, Sampler};
use crate::players::learned::{Layer, Row, Unknown};

/// A game whose views need more weights than this is refused.
const MAX_VIEW_WEIGHTS: usize = 16_000_000;
/// The layers for moves grow no further than this. A move that comes later is known by its parts and its afterstate.
const MAX_MOVE_WEIGHTS: usize = 2_000_000;
/// Afterstates add no features to a first layer of this size. They hold nothing that the view and the move do not.
const MAX_AFTERSTATE_WEIGHTS: usize = 4_000_000;

/// Evenly from minus to plus `size`.
pub fn random_row<const WIDTH: usize>(seed: Key, size: f32) -> Row<WIDTH> {
    let mut rng = Sampler::new(seed.0);
    Row(std::array::from_fn(|_| size * (2.0 * rng.uniform() as f32 - 1.0)))
}

/// A new level plays as the one below it did, but for `noise`. False if some did not fit in the `most` weights.
fn grow<const WIDTH: usize>(
    layer: &mut Layer<WIDTH>,
    moments: &mut Moments<WIDTH>,
    wanted: &[Unknown],
    (seed, noise): (Key, f32),
    most: usize,
) -> bool {
    let mut all_fit = true;
    for &(key, levels) in wanted.iter().filter(|(_, levels)| *levels > 0) {
        if layer.size() + usize::from(levels) > most / WIDTH {
            all_fit = false;
            continue;
        }
        let before = layer.find(key).map_or(0..0, |levels| levels.rows());
        let rows = layer.grow(key, levels);
        for (level, place) in rows.clone().enumerate().skip(before.len()) {
            let mut row = if level > 0 { layer.rows[place - 1] } else { Row::ZERO };
            if noise > 0.0 {
                let change = random_row(seed.with(key).with(Key(level as u64)), noise);
                row.add(&change, 1.0 / f32::from(levels).sqrt());
            }
            layer.rows[place] = row;
        }
        moments.follow(layer, before, rows.start);
    }
    all_fit
}

impl Training {
    /// Those that the round's games met for the first time.
    pub(super) fn add_features(&mut self, workspace: &mut Workspace, noise: f32) -> Result<()> {
        let (network, seed) = (Arc::make_mut(&mut self.network), Key(self.course.seed.0));
        grow(
            &mut network.heads,
            &mut self.of_heads,
            &workspace.unknown(1),
            (seed, 0.0),
            MAX_MOVE_WEIGHTS,
        );
        grow(
            &mut network.links,
            &mut self.of_links,
            &workspace.unknown(2),
            (seed, 0.0),
            MAX_MOVE_WEIGHTS,
        );
        grow(
            &mut network.view,
            &mut self.of_view,
            &workspace.unknown(3),
            (seed, noise),
            MAX_AFTERSTATE_WEIGHTS,
        );
        if grow(
            &mut network.view,
            &mut self.of_view,
            &workspace.unknown(0),
            (seed, noise),
            MAX_VIEW_WEIGHTS,
        ) {
            return Ok(());
        }
        Err(Error::input("`learned` cannot tell apart all the values in this game's state, of which it has met 250,000")
            .fix("keep serial numbers and long texts out of the state, or use other players: a study takes `--training off`."))
    }
}
