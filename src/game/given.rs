//! Chance that knows the result of one draw. It lists a step faster than an enumerator can.

use super::{Chance, Die, Faces, Roll};

/// A step that draws more than was given goes on with the lowest results, and means nothing.
pub struct Given {
    result: Option<u32>,
    pub is_overdrawn: bool,
}

impl Given {
    /// `result` is as [`super::Enumerator::single_draw`] lists it.
    #[inline(always)]
    pub fn new(result: Option<u32>) -> Self {
        Self { result, is_overdrawn: false }
    }

    #[inline(always)]
    fn draw(&mut self) -> Option<u32> {
        self.is_overdrawn |= self.result.is_none();
        self.result.take()
    }
}

impl Chance for Given {
    #[inline(always)]
    fn below(&mut self, _options: u32) -> u32 {
        self.draw().unwrap_or(0)
    }

    #[inline(always)]
    fn total(&mut self, count: u32, _die: &Die) -> Roll {
        Roll::of_total(count + self.draw().unwrap_or(0))
    }

    fn faces(&mut self, count: u32, die: &Die) -> Faces {
        if count > 0 {
            self.result = None;
        }
        Faces::one_by_one(count, die, self)
    }

    fn uniform(&mut self) -> f64 {
        self.is_overdrawn = true;
        0.5
    }

    #[inline(always)]
    fn pooled(&mut self, _key: [u32; 3], mut draw: impl FnMut(&mut Self) -> u32) -> u32 {
        self.draw().unwrap_or_else(|| draw(self))
    }
}
