//! The only source of randomness for a game or a strategy.

use super::{Die, Faces, Roll};

/// A source of chance. Code that draws from it must depend on nothing else but its arguments,
/// as the solver runs it once for each possible outcome. A step must end whatever it draws.
pub trait Chance: Sized {
    /// Whether its draws are being listed for the key of a position, which leaves the past out.
    fn is_listed_by_key(&self) -> bool {
        false
    }

    /// One of `0..options`, evenly. `options` is at least 1.
    fn below(&mut self, options: u32) -> u32;

    /// Rolls `count` dice, which may be none, and adds them up.
    fn total(&mut self, count: u32, die: &Die) -> Roll;

    /// Rolls `count` dice whose order does not matter.
    fn faces(&mut self, count: u32, die: &Die) -> Faces;

    /// A number from 0 up to 1, in steps of 2⁻³². Whatever uses it has no exact answer.
    fn uniform(&mut self) -> f64;

    /// Runs `draw`, and promises that only its result matters and that the odds of each result
    /// depend on `key` alone. The solver then lists them once for each key. `draw` may tell the
    /// observer what happens, but must count no event.
    #[inline(always)]
    fn pooled(&mut self, _key: [u32; 3], mut draw: impl FnMut(&mut Self) -> u32) -> u32 {
        draw(self)
    }

    /// A place in `odds`, which add up to 1. It draws nothing if only one of them is above 0.
    fn weighted(&mut self, odds: &[f64]) -> usize {
        let mut possible = odds.iter().enumerate().filter(|&(_, &odds)| odds > 0.0);
        let (first, _) = possible.next().expect("some place has odds");
        let mut left = if possible.clone().next().is_some() { self.uniform() } else { 0.0 };
        let drawn = possible.find(|&(_, odds)| {
            left -= odds;
            left < 0.0
        });
        drawn.map_or(first, |(place, _)| place)
    }

    /// Every order is as likely as any other.
    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last as u32 + 1) as usize));
    }

    /// One of `options`, evenly. There is at least one.
    #[inline]
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }
}
