//! The mean of a training's last networks (Polyak averaging).
//!
//! In a short game of bluff the network circles round the right mix to the end, and the mean is far nearer to that.

use std::sync::Arc;

use super::training::Training;
use crate::players::learned::Layer;

/// The last part of a training whose networks count, where a seat makes one choice. With more choices it is still
/// learning by then, so the part is divided by their square.
const LAST: f64 = 0.4;
/// A network is taken each time that a training gets one part in this many further.
const PACE: f64 = 100.0;

/// Moves the `layer` this `part` of the way to the `other`, in the rows that both have.
fn blend<const WIDTH: usize>(layer: &mut Layer<WIDTH>, other: &Layer<WIDTH>, part: f32) {
    for (key, others) in other.each_feature() {
        let rows = layer.find(key).map_or(0..0, |levels| levels.rows());
        for (row, other) in layer.rows[rows].iter_mut().zip(others) {
            *row = row.map(|weight| (1.0 - part) * weight);
            row.add(other, part);
        }
    }
}

impl Training {
    /// After a round that has taken it from one progress to another. At the end, the mean becomes its network.
    pub(super) fn add_to_the_mean(&mut self, progress: [f64; 2]) {
        let choices = f64::from(self.course.shape.choices.max(1.0));
        let from = 1.0 - LAST / (choices * choices);
        let [before, now] = progress.map(|progress| ((progress - from) * PACE).ceil().max(0.0));
        if now > before {
            let mut mean = (*self.network).clone();
            if let Some(earlier) = &self.mean {
                let part = (before / now) as f32;
                blend(&mut mean.view, &earlier.view, part);
                blend(&mut mean.hidden, &earlier.hidden, part);
                blend(&mut mean.heads, &earlier.heads, part);
                blend(&mut mean.links, &earlier.links, part);
            }
            self.mean = Some(Arc::new(mean));
        }
        if let Some(mean) = self.mean.take_if(|_| progress[1] >= 1.0) {
            self.network = mean;
        }
    }
}
