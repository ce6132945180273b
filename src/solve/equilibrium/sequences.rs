//! One seat's information sets, in the sequence form.
//!
//! A *sequence* is one move at one information set. With perfect recall it stands for all the
//! seat's moves up to there. Sequence 0 is that of a seat which has not chosen yet.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Where a seat chooses among two moves or more.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct InformationSet {
    /// The seat's sequence before it.
    pub parent: u32,
    /// The sequence of its first move. Those of the others follow.
    pub first: u32,
    pub moves: u32,
}

impl InformationSet {
    #[inline(always)]
    pub fn sequences(self) -> Range<usize> {
        self.first as usize..(self.first + self.moves) as usize
    }
}

/// A *strategy* here is the probability of each sequence's move, and a *plan* the product of those
/// along each sequence. *Gains* are what each sequence brings where it is the seat's last.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sequences {
    /// Each comes after the one that its parent belongs to.
    pub sets: Vec<InformationSet>,
}

impl Sequences {
    pub fn count(&self) -> usize {
        self.sets.last().map_or(1, |set| set.sequences().end)
    }

    pub fn add(&mut self, parent: u32, moves: usize) {
        self.sets.push(InformationSet { parent, first: self.count() as u32, moves: moves as u32 });
    }

    pub fn plan(&self, strategy: &[f64], plan: &mut [f64]) {
        plan[0] = 1.0;
        for set in &self.sets {
            let reach = plan[set.parent as usize];
            for sequence in set.sequences() {
                plan[sequence] = reach * strategy[sequence];
            }
        }
    }

    /// The most that the seat can gain, and the strategy that does. Among equals it takes the first.
    pub fn best_reply(&self, mut gains: Vec<f64>) -> (f64, Vec<f64>) {
        let mut strategy = vec![0.0; gains.len()];
        for set in self.sets.iter().rev() {
            let better = |best: usize, other| if gains[other] > gains[best] { other } else { best };
            let best = set.sequences().fold(set.first as usize, better);
            strategy[best] = 1.0;
            gains[set.parent as usize] += gains[best];
        }
        (gains[0], strategy)
    }
}
