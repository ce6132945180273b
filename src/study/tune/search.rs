//! Looks for the candidates that miss by least, and among those for the smallest change.
//!
//! A small space is tried from today outward. A large one is sampled, and then searched around
//! the best so far in ever finer steps. Every candidate starts with few games, and gets more only
//! while it might yet be among the best.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::space::{Point, Space};
use crate::error::{Kind, Result};
use crate::game::Sampler;
use crate::input::numbers::round_down;

use crate::stats::Estimate;
use crate::study::Sampling;

/// This many go on to fresh games.
pub const FINALISTS: usize = 5;
/// Each stage plays one part in this many of a finalist's games.
const STAGES: [u64; 3] = [64, 16, 4];
const FEWEST_GAMES: u64 = 100;
/// Candidates that are tried together. It is fixed, so that threads leave no trace.
const GENERATION: usize = 6;

/// Gives how far each candidate misses: 0 if it meets every target. It may stop measuring one
/// that is sure to miss by more than the `f64`, and give what it has.
pub type Measure<'a> = dyn FnMut(&[Point], Sampling, f64) -> Result<Vec<Estimate>> + 'a;

struct Trial {
    point: Point,
    distance: f64,
    miss: Estimate,
    stage: usize,
}

impl Trial {
    /// By the worst that it may be.
    fn rank(&self) -> (f64, f64) {
        (self.miss.high, self.distance)
    }
}

fn order(a: (f64, f64), b: (f64, f64)) -> Ordering {
    a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
}

pub struct Found {
    /// The best first.
    pub finalists: Vec<Point>,
    pub tried: usize,
    /// Every candidate was tried, or could not have been among the finalists.
    pub is_exhaustive: bool,
    /// Those that got no more than the first stage's games.
    pub dropped_early: usize,
}

struct Search<'a, 'b> {
    space: &'a Space,
    measure: &'a mut Measure<'b>,
    games: u64,
    sampling: Sampling,
    /// The best first.
    trials: Vec<Trial>,
    seen: BTreeSet<Point>,
}

/// Tries at most `most` candidates, on seeds of its own. `games` is what a finalist will get.
pub fn search(
    space: &Space,
    most: usize,
    (games, sampling): (u64, Sampling),
    measure: &mut Measure,
) -> Result<Found> {
    let mut search =
        Search { space, measure, games, sampling, trials: Vec::new(), seen: BTreeSet::new() };
    let is_exhaustive = space.size() <= most as u64;
    let searched = if is_exhaustive {
        search.try_all(space.all(), most).map(drop)
    } else {
        search.explore(most)
    };
    match searched.and_then(|()| search.race(FINALISTS)) {
        Err(error) if error.kind != Kind::Interrupted || search.trials.is_empty() => {
            return Err(error);
        }
        _ => {}
    }
    Ok(Found {
        tried: search.trials.len(),
        is_exhaustive,
        dropped_early: search
            .trials
            .iter()
            .skip(FINALISTS)
            .filter(|trial| trial.stage == 0)
            .count(),
        finalists: search.trials.into_iter().take(FINALISTS).map(|trial| trial.point).collect(),
    })
}

impl Search<'_, '_> {
    /// The rank that a candidate must beat to be a finalist.
    fn bar(&self) -> (f64, f64) {
        self.trials.get(FINALISTS - 1).map_or((f64::INFINITY, 0.0), Trial::rank)
    }

    fn measure(&mut self, points: &[Point], stage: usize) -> Result<Vec<Estimate>> {
        let games =
            round_down(self.games / STAGES[stage]).max(FEWEST_GAMES << stage).min(self.games);
        let (sampling, bar) = (self.sampling.for_search(stage as u64, games), self.bar());
        (self.measure)(points, sampling, bar.0)
    }

    /// Tries those that are new and might be finalists, up to `most` trials in all. False if there are none.
    fn try_all(&mut self, points: Vec<Point>, most: usize) -> Result<bool> {
        let (before, mut points) = (self.trials.len(), points.into_iter());
        loop {
            let (bar, room) = (self.bar(), GENERATION.min(most - self.trials.len()));
            let is_of_use = |point: &Point| {
                order((0.0, self.space.distance(point)), bar).is_lt()
                    && self.seen.insert(point.clone())
            };
            let generation: Vec<Point> = points.by_ref().filter(is_of_use).take(room).collect();
            if generation.is_empty() {
                return Ok(self.trials.len() > before);
            }
            let misses = self.measure(&generation, 0)?;
            let trial = |(point, miss)| Trial {
                distance: self.space.distance(&point),
                point,
                miss,
                stage: 0,
            };
            self.trials.extend(generation.into_iter().zip(misses).map(trial));
            self.race(0)?;
        }
    }

    /// Gives more games, a stage at a time, to each candidate that is in doubt and might be among
    /// this many of the best; or that might meet every target, as that rules out larger changes.
    fn race(&mut self, places: usize) -> Result<()> {
        loop {
            self.trials.sort_by(|a, b| order(a.rank(), b.rank()));
            let bar = match places.checked_sub(1) {
                Some(last) => self.trials.get(last).map_or((f64::INFINITY, 0.0), Trial::rank),
                None => std::cmp::min_by(self.bar(), (0.0, f64::INFINITY), |a, b| order(*a, *b)),
            };
            let is_open = |(_, trial): &(usize, &Trial)| {
                trial.stage + 1 < STAGES.len()
                    && !trial.miss.is_exact()
                    && order((trial.miss.low, trial.distance), bar).is_le()
            };
            let open =
                self.trials.iter().enumerate().filter(is_open).min_by_key(|(_, trial)| trial.stage);
            let Some((open, _)) = open else { return Ok(()) };
            let (point, stage) = (self.trials[open].point.clone(), self.trials[open].stage + 1);
            (self.trials[open].miss, self.trials[open].stage) =
                (self.measure(&[point], stage)?[0], stage);
        }
    }

    fn explore(&mut self, most: usize) -> Result<()> {
        let (space, mut chance) =
            (self.space, Sampler::new(self.sampling.seed.for_search(u64::MAX).0));
        self.try_all(vec![space.nearest_to_today()], most)?;
        while self.try_all(space.scattered(most.div_ceil(6), &mut chance), most)? {
            for halvings in 0..=space.halvings() {
                while self.try_all(space.neighbours(&self.trials[0].point, halvings), most)? {}
            }
            while self.polish(most)? {}
            if self.bar().0 == 0.0 {
                break;
            }
        }
        Ok(())
    }

    /// Tries the closest neighbours of the best finalist that has new ones.
    fn polish(&mut self, most: usize) -> Result<bool> {
        self.race(1)?;
        for place in 0..FINALISTS.min(self.trials.len()) {
            let (space, point) = (self.space, self.trials[place].point.clone());
            if self.try_all(space.neighbours(&point, space.halvings()), most)?
                || self.try_all(space.diagonals(&point), most)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
