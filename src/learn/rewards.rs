//! What a learner is paid for a game.
//!
//! A margin of points says far more about a game than who won it. So early in a training, most of the
//! reward is what such a margin has been worth of late. Scores that mislead, or in which less is more,
//! then do no harm.

use serde::{Deserialize, Serialize};

use super::arena::Ending;
use crate::game::Scores;

/// How much of what is known stands after a round.
const MEMORY: f64 = 0.9;

/// Running sums, over seats and games, for the line through worths and margins.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rewards {
    count: f64,
    worths: f64,
    margins: f64,
    squares: f64,
    products: f64,
}

impl Rewards {
    pub fn note(&mut self, endings: &[&Ending], seats: usize) {
        let Self { count, worths, margins, squares, products } = self;
        for sum in [&mut *count, worths, margins, squares, products] {
            *sum *= MEMORY;
        }
        for ending in endings {
            for (worth, margin) in ending.worths[..seats].iter().zip(&ending.margins) {
                (*count, *worths, *margins) = (*count + 1.0, *worths + worth, *margins + margin);
                (*squares, *products) = (*squares + margin * margin, *products + margin * worth);
            }
        }
    }

    /// The part `by_score` of each is the worth that its margin would lead one to expect.
    pub fn of(&self, ending: &Ending, by_score: f64) -> Scores {
        let (worth, margin) = (self.worths / self.count, self.margins / self.count);
        let variance = self.squares / self.count - margin * margin;
        if variance.is_nan() || variance <= 1e-9 * (1.0 + margin * margin) {
            return ending.worths;
        }
        let slope = (self.products / self.count - margin * worth) / variance;
        std::array::from_fn(|seat| {
            let expected = worth + slope * (ending.margins[seat] - margin);
            ending.worths[seat] + by_score * (expected - ending.worths[seat])
        })
    }
}
