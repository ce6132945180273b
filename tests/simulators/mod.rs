//! Some of the shelf's games, written again in plain Rust. They share no code with `playtest` or the scripts.

pub mod climbing;
pub mod deck_builder;
pub mod deduction;
pub mod draft;
pub mod engine_builder;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())].clone()
    }

    /// One of these, or else nothing, each as likely as the next.
    fn may_pick<T: Clone>(&mut self, from: &[T]) -> Option<T> {
        from.get(self.below(from.len() + 1)).cloned()
    }

    fn draw<T>(&mut self, deck: &mut Vec<T>) -> Option<T> {
        (!deck.is_empty()).then(|| deck.swap_remove(self.below(deck.len())))
    }
}

/// The different cards among these.
fn kinds<T: Clone + Ord>(cards: &[T]) -> Vec<T> {
    let mut kinds = cards.to_vec();
    kinds.sort();
    kinds.dedup();
    kinds
}

fn remove<T: PartialEq>(cards: &mut Vec<T>, card: T) -> T {
    cards.remove(cards.iter().position(|held| *held == card).unwrap())
}

/// The mean of each figure of a game, with four standard errors of it.
pub fn means<const N: usize>(games: u32, play: impl Fn(&mut Dice) -> [f64; N]) -> [(f64, f64); N] {
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(1));
    let played = Vec::from_iter((0..games).map(|_| play(&mut dice)));
    let games = f64::from(games);
    std::array::from_fn(|figure| {
        let mean = played.iter().map(|game| game[figure]).sum::<f64>() / games;
        let squares: f64 = played.iter().map(|game| (game[figure] - mean).powi(2)).sum();
        (mean, 4.0 * squares.sqrt() / games)
    })
}
