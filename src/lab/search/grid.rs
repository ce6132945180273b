//! Looks for the candidates that miss by least, and among those for the smallest change.
//!
//! A small space is tried from today outward. A large one is sampled, and then searched around
//! the best so far in ever finer steps. Every candidate starts with few games, and gets more only
//! while it might yet be among the best.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::space::{GridPoint, Space};
use crate::error::{Kind, Result};
use crate::game::Sampler;
use crate::input::numbers::round_down;
use crate::lab::{Sampling, Stream};
use crate::stats::Estimate;

/// This many of the best candidates are measured again on fresh games.
pub const FINALISTS: usize = 5;
/// Each stage plays one part in this many of a finalist's games.
const STAGES: [u64; 3] = [64, 16, 4];
/// On average, a candidate gets about this part of a finalist's games from all the stages.
pub const SEARCHED_GAMES: f64 = 0.08;
const FEWEST_GAMES: u64 = 100;
/// This many candidates are tried together. It is fixed, so that the result is the same on any
/// number of threads.
const GENERATION: usize = 6;

/// Gives how far each candidate misses: 0 if it meets every target. It may stop measuring one
/// that is sure to miss by more than the `f64`, and give what it has.
pub type MeasureMisses<'a> = dyn FnMut(&[GridPoint], Sampling, f64) -> Result<Vec<Estimate>> + 'a;

struct TriedPoint {
    point: GridPoint,
    distance: f64,
    miss: Estimate,
    stage: usize,
}

impl TriedPoint {
    /// Candidates are ranked by their largest possible miss, and then by the size of the change.
    fn rank(&self) -> (f64, f64) {
        (self.miss.high, self.distance)
    }
}

fn order(a: (f64, f64), b: (f64, f64)) -> Ordering {
    a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
}

pub struct SearchResult {
    /// The best first.
    pub finalists: Vec<GridPoint>,
    pub tried: usize,
    /// Every candidate was tried, or could not have been among the finalists.
    pub is_exhaustive: bool,
    /// The number of candidates that got no more than the first stage's games.
    pub dropped_early: usize,
}

struct Searcher<'a, 'b> {
    space: &'a Space,
    measure: &'a mut MeasureMisses<'b>,
    games: u64,
    sampling: Sampling,
    /// The best first.
    trials: Vec<TriedPoint>,
    seen: BTreeSet<GridPoint>,
}

/// Where a finalist gets `games`. The stages double from the fewest, and together come to no more.
fn stage_games(games: u64, stage: usize) -> u64 {
    let parts = (1 << STAGES.len()) - 1;
    let fewest = (FEWEST_GAMES << stage).min((games << stage) / parts);
    round_down(games / STAGES[stage]).max(fewest).max(1)
}

/// How many fewer games than a finalist's a candidate gets from all the stages.
pub fn spare_games(games: u64) -> u64 {
    games.saturating_sub((0..STAGES.len()).map(|stage| stage_games(games, stage)).sum())
}

/// Tries at most `most` candidates, on seeds of its own. `games` is what a finalist will get.
pub fn search(
    space: &Space,
    most: usize,
    games: u64,
    sampling: Sampling,
    measure: &mut MeasureMisses,
) -> Result<SearchResult> {
    let mut search =
        Searcher { space, measure, games, sampling, trials: Vec::new(), seen: BTreeSet::new() };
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
    Ok(SearchResult {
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

impl Searcher<'_, '_> {
    /// The rank that a candidate must beat to be a finalist.
    fn cutoff(&self) -> (f64, f64) {
        self.trials.get(FINALISTS - 1).map_or((f64::INFINITY, 0.0), TriedPoint::rank)
    }

    fn measure(&mut self, points: &[GridPoint], stage: usize) -> Result<Vec<Estimate>> {
        let sampling =
            self.sampling.for_search(Stream::ROUNDS.nth(stage), stage_games(self.games, stage));
        let (cutoff, _) = self.cutoff();
        (self.measure)(points, sampling, cutoff)
    }

    /// Tries the points that are new and might be finalists, up to `most` trials in all. Returns
    /// whether it tried any.
    fn try_all(&mut self, points: Vec<GridPoint>, most: usize) -> Result<bool> {
        let before = self.trials.len();
        let mut points = points.into_iter();
        loop {
            let cutoff = self.cutoff();
            let count = GENERATION.min(most - self.trials.len());
            let is_of_use = |point: &GridPoint| {
                order((0.0, self.space.distance(point)), cutoff).is_lt()
                    && self.seen.insert(point.clone())
            };
            let generation: Vec<GridPoint> =
                points.by_ref().filter(is_of_use).take(count).collect();
            if generation.is_empty() {
                return Ok(self.trials.len() > before);
            }
            let misses = self.measure(&generation, 0)?;
            let trial = |(point, miss)| TriedPoint {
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
            let cutoff = match places.checked_sub(1) {
                Some(last) => self.trials.get(last).map_or((f64::INFINITY, 0.0), TriedPoint::rank),
                None => std::cmp::min_by(self.cutoff(), (0.0, f64::INFINITY), |a, b| order(*a, *b)),
            };
            let is_open = |(_, trial): &(usize, &TriedPoint)| {
                trial.stage + 1 < STAGES.len()
                    && !trial.miss.is_exact()
                    && order((trial.miss.low, trial.distance), cutoff).is_le()
            };
            let open =
                self.trials.iter().enumerate().filter(is_open).min_by_key(|(_, trial)| trial.stage);
            let Some((open, _)) = open else { return Ok(()) };
            let point = self.trials[open].point.clone();
            let stage = self.trials[open].stage + 1;
            self.trials[open].miss = self.measure(&[point], stage)?[0];
            self.trials[open].stage = stage;
        }
    }

    fn explore(&mut self, most: usize) -> Result<()> {
        let space = self.space;
        let mut chance = Sampler::new(Stream::SCATTER.of(self.sampling.seed).0);
        self.try_all(vec![space.nearest_to_today()], most)?;
        loop {
            let found_new = self.try_all(space.scattered(most.div_ceil(6), &mut chance), most)?;
            for halvings in 0..=space.halvings() {
                while self.try_all(space.neighbours(&self.trials[0].point, halvings), most)? {}
            }
            while self.polish(most)? {}
            if !found_new || self.cutoff().0 == 0.0 {
                return Ok(());
            }
        }
    }

    /// Tries the closest neighbours of the best finalist that has new ones.
    fn polish(&mut self, most: usize) -> Result<bool> {
        self.race(1)?;
        for place in 0..FINALISTS.min(self.trials.len()) {
            let space = self.space;
            let point = self.trials[place].point.clone();
            if self.try_all(space.neighbours(&point, space.halvings()), most)?
                || self.try_all(space.diagonals(&point), most)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
