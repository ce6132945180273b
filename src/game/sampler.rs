//! Chance drawn at random.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::{Chance, Die, Faces, Roll};

/// One stream of random draws. Every draw is exactly unbiased.
#[derive(Debug, Clone)]
pub struct Sampler {
    seed: u64,
    /// Seeded at the first draw, as most players never make one.
    words: Option<Xoshiro256PlusPlus>,
    /// Halves of words, made some at a time so that most draws take no branch. `used` are gone.
    ready: [u32; READY],
    used: usize,
}

const READY: usize = 16;

impl Sampler {
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { seed, words: None, ready: [0; READY], used: READY }
    }

    /// Whether anything has been drawn from it.
    pub fn is_used(&self) -> bool {
        self.words.is_some()
    }

    /// The words behind the stream with this seed. A draw among `n` options takes half a word,
    /// `h`, and gives the high 32 bits of `h × n`, unless the low 32 are below `n`.
    #[inline(always)]
    pub fn words(seed: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::from_seed(Self::first_state(seed))
    }

    /// What `seed_from_u64`, which cannot be inlined, would give `from_seed`.
    #[inline(always)]
    pub fn first_state(seed: u64) -> [u8; 32] {
        let (mut mixer, mut bytes) = (SplitMix64::from_seed(seed.to_le_bytes()), [0; 32]);
        bytes.as_chunks_mut().0.fill_with(|| mixer.next_u64().to_le_bytes());
        bytes
    }

    /// In the order of their use.
    #[inline(always)]
    pub fn halves(word: u64) -> [u32; 2] {
        [word as u32, (word >> 32) as u32]
    }

    #[inline(never)]
    fn make_halves(&mut self) {
        let seed = self.seed;
        let words = self.words.get_or_insert_with(|| Self::words(seed));
        self.ready.as_chunks_mut().0.fill_with(|| Self::halves(words.next_u64()));
        self.used = 0;
    }

    #[inline(always)]
    fn half(&mut self) -> u32 {
        if self.used >= READY {
            self.make_halves();
        }
        let place = self.used % READY;
        self.used = place + 1;
        self.ready[place]
    }

    /// Throws away the few halves that would favour some options (Lemire's method).
    #[cold]
    fn redraw(&mut self, mut scaled: u64, options: u32) -> u32 {
        while (scaled as u32) < options.wrapping_neg() % options {
            scaled = u64::from(self.half()) * u64::from(options);
        }
        (scaled >> 32) as u32
    }

    #[inline(always)]
    fn handful(&mut self, count: u32, die: &Die) -> Roll {
        die.roll(count, self.below(die.ways(count)))
    }

    #[inline(never)]
    fn many_handfuls(&mut self, count: u32, die: &Die) -> Roll {
        let first = self.handful(count % die.handful(), die);
        (0..count / die.handful()).fold(first, |roll, _| roll.and(self.handful(die.handful(), die)))
    }
}

impl Chance for Sampler {
    #[inline(always)]
    fn below(&mut self, options: u32) -> u32 {
        let scaled = u64::from(self.half()) * u64::from(options);
        if (scaled as u32) < options {
            return self.redraw(scaled, options);
        }
        (scaled >> 32) as u32
    }

    #[inline(always)]
    fn total(&mut self, count: u32, die: &Die) -> Roll {
        if count <= die.handful() {
            self.handful(count, die)
        } else {
            self.many_handfuls(count, die)
        }
    }

    fn faces(&mut self, count: u32, die: &Die) -> Faces {
        Faces::one_by_one(count, die, self)
    }

    #[inline]
    fn uniform(&mut self) -> f64 {
        f64::from(self.half()) / (1u64 << 32) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Enumerator;
    use statrs::distribution::{ChiSquared, ContinuousCDF};

    #[test]
    fn totals_follow_their_exact_distribution() {
        const ROLLS: f64 = 200_000.0;
        for (count, sides) in [(1, 6), (3, 6), (5, 6), (12, 6), (2, 100), (20, 2), (4, 12)] {
            let die = Die::new(sides);
            let mut sampler = Sampler::new(u64::from(count * 1000 + sides));
            let mut seen = vec![0.0; (count * sides + 1) as usize];
            for _ in 0..ROLLS as u32 {
                seen[sampler.total(count, &die).total as usize] += 1.0;
            }
            let exact = Enumerator::default().odds(|chance| chance.total(count, &die).total);
            let cells: Vec<f64> = (exact.unwrap().iter())
                .filter(|(_, odds)| odds * ROLLS > 10.0)
                .map(|&(total, odds)| {
                    (seen[total as usize] - odds * ROLLS).powi(2) / (odds * ROLLS)
                })
                .collect();
            let surprise = ChiSquared::new(cells.len() as f64).unwrap().sf(cells.iter().sum());
            assert!(surprise > 1e-4, "{count}d{sides}: p = {surprise}");
        }
    }

    #[test]
    fn a_weighted_draw_has_its_odds_when_sampled_and_when_listed() {
        let (odds, mut sampler) = ([0.0, 0.125, 0.0, 0.625, 0.25], Sampler::new(1));
        let listed = Enumerator::default().odds(|chance| chance.weighted(&odds) as u32).unwrap();
        assert_eq!(Vec::from_iter(listed.iter().map(|&(place, _)| place)), [1, 3, 4]);
        let drawn = Vec::from_iter((0..40_000).map(|_| sampler.weighted(&odds)));
        for (place, listed) in listed {
            let part = drawn.iter().filter(|&&each| each == place as usize).count() as f64 / 4e4;
            let wanted = odds[place as usize];
            assert!((listed - wanted).abs() < 1e-12 && (part - wanted).abs() < 0.01);
        }
    }

    #[test]
    fn options_that_do_not_divide_a_word_are_still_even() {
        // Without redrawing, half of these draws would be multiples of 3.
        let mut sampler = Sampler::new(1);
        let multiples = (0..90_000).filter(|_| sampler.below(3 << 30).is_multiple_of(3)).count();
        assert!((29_400..30_600).contains(&multiples), "{multiples}");
    }

    #[test]
    fn the_faces_shown_add_up_to_the_total() {
        let (die, mut sampler) = (Die::new(6), Sampler::new(1));
        for count in 2..=20 {
            let roll = sampler.total(count, &die);
            let shown = roll.to_string();
            let faces = shown.split(" = ").next().unwrap().split(" + ");
            let faces: Vec<u32> = faces.map(|face| face.parse().unwrap()).collect();
            assert_eq!((faces.len() as u32, faces.iter().sum()), (count, roll.total));
        }
    }
}
