//! The chance of a search.

use crate::game::{Chance, Die, Faces, Roll, Sampler, Turn};

/// The dice of one try. The nth try of every first move gets the same dice in each turn, so that
/// the moves differ by their merits and hardly by luck.
pub struct Dice {
    seed: u64,
    turn: Sampler,
    /// A hash of what they have shown.
    pub trace: u64,
}

impl Dice {
    #[inline(always)]
    pub fn new(seed: u64) -> Self {
        Self { seed, turn: Sampler::new(seed), trace: 0 }
    }

    /// Counts a turn that has ended, and takes up the dice of the next.
    #[inline(always)]
    pub fn after(&mut self, turn: Turn, turns: &mut u32) {
        if turn == Turn::Ends {
            *turns += 1;
            self.turn = Sampler::new(self.seed ^ u64::from(*turns));
        }
    }

    #[inline(always)]
    pub fn note(&mut self, result: u64) {
        self.trace = (self.trace.rotate_left(29) ^ result)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

impl Chance for Dice {
    #[inline(always)]
    fn below(&mut self, options: u32) -> u32 {
        let result = self.turn.below(options);
        self.note(result.into());
        result
    }

    #[inline(always)]
    fn total(&mut self, count: u32, die: &Die) -> Roll {
        let roll = self.turn.total(count, die);
        self.note(roll.total.into());
        roll
    }

    fn faces(&mut self, count: u32, die: &Die) -> Faces {
        let faces = self.turn.faces(count, die);
        faces.highest_first().for_each(|face| self.note(face.into()));
        faces
    }

    fn uniform(&mut self) -> f64 {
        let result = self.turn.uniform();
        self.note(result.to_bits());
        result
    }

    #[inline(always)]
    fn pooled(&mut self, _key: [u32; 3], mut draw: impl FnMut(&mut Self) -> u32) -> u32 {
        let before = self.trace;
        let result = draw(self);
        self.trace = before;
        self.note(result.into());
        result
    }
}
