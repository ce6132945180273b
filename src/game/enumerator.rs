//! Chance listed in full: the same code run once for each way that its draws can go.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Chance, Die, Faces, Roll, Sampler};

/// The most ways in which one step may go.
const MAX_WAYS: u32 = 4_000_000;

/// A step that makes this many draws is taken to draw until it likes the result.
const MAX_DRAWS: usize = 100_000;

/// The highest total, or the most dice, whose odds are worked out.
const MAX_TOTAL: u64 = 4096;

/// Why the outcomes of a step cannot be listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unlistable {
    Continuous,
    TooMany,
    Endless,
}

/// A kind of draw, whose odds are worked out once.
#[derive(Debug, Clone, Copy)]
enum Draw {
    Below(u32),
    Total { count: u32, sides: u32 },
    HighestFaces { count: u32, sides: u32 },
    Pooled([u32; 3]),
}

impl Draw {
    /// One number is found faster in a map than its parts are.
    #[inline(always)]
    fn number(self) -> u128 {
        let parts = match self {
            Self::Below(options) => [0, options, 0, 0],
            Self::Total { count, sides } => [1, count, sides, 0],
            Self::HighestFaces { count, sides } => [2, count, sides, 0],
            Self::Pooled([first, second, third]) => [3, first, second, third],
        };
        parts.into_iter().fold(0, |number, part| number << 32 | u128::from(part))
    }
}

/// One draw of the current run: the result that it gives now, and the end of its results.
#[derive(Debug, Clone, Copy)]
struct Fork {
    at: u32,
    end: u32,
}

/// Steps through the results of all draws like an odometer.
#[derive(Debug)]
pub struct Enumerator {
    /// The results of every kind of draw met so far, each with its probability.
    results: Vec<(u32, f64)>,
    known: FxHashMap<u128, Fork>,
    /// The one that was asked for last, as the next is often the same.
    latest: Option<(u128, Fork)>,
    path: Vec<Fork>,
    depth: usize,
    probability: f64,
    trouble: Option<Unlistable>,
    max_outcomes: u32,
    is_by_key: bool,
    /// Lists pooled draws, and keeps the odds of those nested in them.
    inner: Option<Box<Enumerator>>,
}

impl Default for Enumerator {
    fn default() -> Self {
        Self::up_to(MAX_WAYS)
    }
}

impl Enumerator {
    /// An enumerator that refuses a step with more than `max_ways` outcomes.
    pub fn up_to(max_outcomes: u32) -> Self {
        Self {
            results: Vec::new(),
            known: FxHashMap::default(),
            latest: None,
            path: Vec::new(),
            depth: 0,
            probability: 1.0,
            trouble: None,
            max_outcomes,
            is_by_key: true,
            inner: None,
        }
    }

    /// For a solver that keeps each history of play apart, so that a player may remember.
    pub fn over_histories(self) -> Self {
        Self { is_by_key: false, ..self }
    }

    /// Runs `step` once for each way that it can go, in a fixed order. After its last draw it
    /// can read that way's [`Self::probability`].
    #[inline(always)]
    pub fn each(&mut self, mut step: impl FnMut(&mut Self)) -> Result<(), Unlistable> {
        self.path.clear();
        self.trouble = None;
        for _ in 0..self.max_outcomes {
            (self.depth, self.probability) = (0, 1.0);
            step(self);
            if let Some(trouble) = self.trouble {
                return Err(trouble);
            }
            loop {
                let Some(fork) = self.path.last_mut() else {
                    return Ok(());
                };
                fork.at += 1;
                if fork.at < fork.end {
                    break;
                }
                self.path.pop();
            }
        }
        Err(Unlistable::TooMany)
    }

    #[inline(always)]
    pub fn probability(&self) -> f64 {
        self.probability
    }

    /// Runs `step` once. If it made a single draw, gives each result of that with its probability,
    /// for a [`super::Given`] to hand to the step in turn.
    #[inline(always)]
    pub fn single_draw(&mut self, step: impl FnOnce(&mut Self)) -> Option<&[(u32, f64)]> {
        self.path.clear();
        (self.trouble, self.depth) = (None, 0);
        step(self);
        match (self.trouble, &self.path[..]) {
            (None, [Fork { at, end }]) => Some(&self.results[*at as usize..*end as usize]),
            _ => None,
        }
    }

    /// Each result of `draw`, in rising order, with its probability.
    pub fn odds(
        &mut self,
        mut draw: impl FnMut(&mut Self) -> u32,
    ) -> Result<Vec<(u32, f64)>, Unlistable> {
        // Most results are small, and a list finds those sooner.
        let (mut small, mut large) = ([None; 128], BTreeMap::new());
        self.each(|chance| {
            let result = draw(chance);
            *match small.get_mut(result as usize) {
                Some(odds) => odds.get_or_insert(0.0),
                None => large.entry(result).or_insert(0.0),
            } += chance.probability;
        })?;
        let small = (0..).zip(small).filter_map(|(result, odds)| Some((result, odds?)));
        Ok(small.chain(large).collect())
    }

    /// The current result of a draw, or `fallback` once the listing has been given up.
    #[inline(always)]
    fn draw(
        &mut self,
        draw: Draw,
        fallback: u32,
        odds: impl FnOnce(&mut Self) -> Result<Vec<(u32, f64)>, Unlistable>,
    ) -> u32 {
        if self.depth == self.path.len() {
            if let Some((latest, fork)) = self.latest
                && latest == draw.number()
            {
                self.path.push(fork);
            } else if !self.fork(draw.number(), odds) {
                return fallback;
            }
        }
        let (result, probability) = self.results[self.path[self.depth].at as usize];
        self.depth += 1;
        self.probability *= probability;
        result
    }

    /// Draws at random, which lets the step end.
    #[cold]
    fn give_up(&mut self, options: u32) -> u32 {
        self.trouble = Some(Unlistable::Endless);
        self.depth += 1;
        Sampler::new(self.depth as u64).below(options)
    }

    #[inline(never)]
    fn fork(
        &mut self,
        draw: u128,
        odds: impl FnOnce(&mut Self) -> Result<Vec<(u32, f64)>, Unlistable>,
    ) -> bool {
        if let Some(&fork) = self.known.get(&draw) {
            self.latest = Some((draw, fork));
            self.path.push(fork);
            return true;
        }
        if self.trouble.is_some() {
            return false;
        }
        match odds(self) {
            Ok(odds) if self.results.len() + odds.len() <= 4 * MAX_WAYS as usize => {
                let at = self.results.len() as u32;
                self.results.extend(odds.into_iter().filter(|&(_, odds)| odds > 0.0));
                let fork = Fork { at, end: self.results.len() as u32 };
                self.known.insert(draw, fork);
                self.path.push(fork);
            }
            refused => self.trouble = Some(refused.err().unwrap_or(Unlistable::TooMany)),
        }
        self.trouble.is_none()
    }
}

/// The odds of each sum of `count` draws from 0 up, given the odds of one.
fn sums(count: u32, one: &[f64]) -> Result<Vec<(u32, f64)>, Unlistable> {
    if u64::from(count) * one.len() as u64 > MAX_TOTAL {
        return Err(Unlistable::TooMany);
    }
    let mut odds = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; odds.len() + one.len() - 1];
        for (sum, so_far) in odds.iter().enumerate() {
            for (added, chance) in one.iter().enumerate() {
                next[sum + added] += so_far * chance;
            }
        }
        odds = next;
    }
    Ok((0..).zip(odds).collect())
}

impl Chance for Enumerator {
    fn is_listed_by_key(&self) -> bool {
        self.is_by_key
    }

    #[inline(always)]
    fn below(&mut self, options: u32) -> u32 {
        if self.depth >= MAX_DRAWS {
            return self.give_up(options);
        }
        self.draw(Draw::Below(options), 0, |chance| {
            if options > chance.max_outcomes {
                return Err(Unlistable::TooMany);
            }
            Ok((0..options).map(|option| (option, 1.0 / f64::from(options))).collect())
        })
    }

    #[inline(always)]
    fn total(&mut self, count: u32, die: &Die) -> Roll {
        let sides = die.sides();
        let above_least = self.draw(Draw::Total { count, sides }, 0, |_| {
            sums(count, &vec![1.0 / f64::from(sides); sides as usize])
        });
        Roll::of_total(count + above_least)
    }

    fn faces(&mut self, mut count: u32, die: &Die) -> Faces {
        let mut faces = Faces::none(die);
        for sides in (2..=die.sides()).rev() {
            if count == 0 {
                break;
            }
            let one = 1.0 / f64::from(sides);
            let draw = Draw::HighestFaces { count, sides };
            let showing = self.draw(draw, 0, |_| sums(count, &[1.0 - one, one]));
            faces.add(sides, showing);
            count -= showing;
        }
        faces.add(1, count);
        faces
    }

    /// An even draw, with its probability put right. A second keeps it from [`Self::single_draw`].
    fn weighted(&mut self, odds: &[f64]) -> usize {
        let mut possible = (0..odds.len()).filter(|&place| odds[place] > 0.0);
        let options = possible.clone().count() as u32;
        if options == 1 {
            return possible.next().expect("there is one");
        }
        let drawn = self.below(options) + self.below(1);
        let place = possible.nth(drawn as usize).expect("there are that many");
        self.probability *= f64::from(options) * odds[place];
        place
    }

    fn uniform(&mut self) -> f64 {
        self.trouble = Some(Unlistable::Continuous);
        0.5
    }

    #[inline(always)]
    fn pooled(&mut self, key: [u32; 3], draw: impl FnMut(&mut Self) -> u32) -> u32 {
        self.draw(Draw::Pooled(key), 0, |outer| {
            let max_outcomes = outer.max_outcomes;
            outer.inner.get_or_insert_with(|| Box::new(Self::up_to(max_outcomes))).odds(draw)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_ways(of: f64, odds: Vec<(u32, f64)>) -> Vec<(u32, u32)> {
        odds.into_iter().map(|(result, odds)| (result, (odds * of).round() as u32)).collect()
    }

    #[test]
    fn two_dice_make_seven_in_six_ways_of_thirty_six() {
        let die = Die::new(6);
        let odds = Enumerator::default().odds(|chance| chance.total(2, &die).total).unwrap();
        let ways = [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1];
        assert_eq!(in_ways(36.0, odds), (2..).zip(ways).collect::<Vec<_>>());
    }

    #[test]
    fn the_highest_of_three_dice_follows_the_difference_of_cubes() {
        let die = Die::new(6);
        let highest =
            |chance: &mut Enumerator| chance.faces(3, &die).highest_first().next().unwrap();
        let odds = Enumerator::default().odds(|chance| chance.pooled([0; 3], highest)).unwrap();
        assert_eq!(in_ways(216.0, odds), [(1, 1), (2, 7), (3, 19), (4, 37), (5, 61), (6, 91)]);
    }

    #[test]
    fn a_draw_may_depend_on_the_one_before() {
        let odds = Enumerator::default().odds(|chance| {
            let options = chance.below(2) + 1;
            chance.below(options)
        });
        assert_eq!(odds, Ok(vec![(0, 0.75), (1, 0.25)]));
    }

    #[test]
    fn rolling_until_a_six_is_refused() {
        let rolls = |chance: &mut Enumerator| (1..).find(|_| chance.below(6) == 5).unwrap();
        assert_eq!(Enumerator::default().odds(rolls), Err(Unlistable::Endless));
    }

    #[test]
    fn continuous_or_huge_draws_are_refused() {
        let mut chance = Enumerator::default();
        assert_eq!(chance.odds(|chance| chance.uniform() as u32), Err(Unlistable::Continuous));
        assert_eq!(chance.odds(|chance| chance.below(u32::MAX)), Err(Unlistable::TooMany));
        assert_eq!(chance.odds(|chance| chance.below(1)), Ok(vec![(0, 1.0)]));
    }
}
