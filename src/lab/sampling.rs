//! How many games to play.

use std::ops::Range;

use super::streams::Stream;
use crate::catalogue::Variant;
use crate::engine::{Joint, LEAST_PAYOFF, Measure, Pair, Seed, Tally};
use crate::error::{Error, Result};
use crate::executor::{Batch, Cost, Executor};
use crate::game::even_share;
use crate::measure::sample::Sample;
use crate::measure::{Metric, terms};
use crate::stats::{Confidence, Estimate};

pub const MAX_GAMES: u64 = 1_000_000_000_000;

/// The rotations before the first look at the precision: enough to judge the spread.
const FIRST_LOOK: u64 = 1000;

/// With no finished game after this many, a precision is out of reach.
const HOPELESS: u64 = 100_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effort {
    /// The game's own number.
    Usual,
    Games(u64),
    /// Until every share is within this of the truth.
    Precision(f64),
}

#[derive(Debug, Clone, Copy)]
pub struct Sampling {
    pub effort: Effort,
    pub seed: Seed,
    pub confidence: Confidence,
    /// The games are a step of a search, and no finding rests on them.
    pub steers: bool,
    /// Scores are counted, which costs a little time.
    pub scores: bool,
    /// Learned players play half of the games with a separate training, unless the games only steer.
    pub trains_twice: bool,
}

/// The games of each training. Without learned players there is one.
#[derive(Clone)]
pub struct Trainings(pub Vec<Joint>);

impl Trainings {
    fn rotations(&self) -> u64 {
        self.0.iter().map(Joint::rotations).sum()
    }

    /// Those to cover one by one, if there are several.
    pub fn separate(&self) -> impl Iterator<Item = &Joint> {
        self.0.iter().filter(|joint| self.0.len() > 1 && joint.rotations() > 0)
    }

    /// All the games. Those worth a look are of the first training, which a command can replay.
    pub fn joined(&self) -> Joint {
        let mut all = self.0[0].clone();
        self.0[1..].iter().for_each(|more| all.merge(more));
        for (tally, first) in all.tallies.iter_mut().zip(&self.0[0].tallies) {
            tally.notable = first.notable;
        }
        for (place, pair) in all.pairs.iter_mut().enumerate() {
            pair.trainings = self.separate().map(|joint| joint.pairs[place].clone()).collect();
        }
        all
    }
}

impl Sampling {
    /// The games that a variant is expected to take. A precision only starts with these.
    pub fn games(&self, executor: &Executor, variant: &Variant) -> Result<u64> {
        let rotation = variant.rotation();
        let rotations = match self.effort {
            Effort::Usual => {
                rotation.covering(executor.entry(variant)?.usual_games(&variant.players))
            }
            Effort::Games(games) => rotation.covering(games),
            Effort::Precision(_) => FIRST_LOOK,
        };
        Ok(rotations * rotation.games as u64)
    }

    /// What those games count as in a budget.
    pub fn cost(&self, executor: &Executor, variant: &Variant) -> Result<Cost> {
        Ok(Cost::of_a_game(variant) * self.games(executor, variant)? as f64)
    }

    /// For this many times as many intervals that must all hold at once.
    pub fn shared_by(self, intervals: usize) -> Self {
        Self { confidence: self.confidence.shared_by(intervals), ..self }
    }

    /// For a study that gives a verdict.
    pub fn training_twice(self) -> Self {
        Self { trains_twice: true, ..self }
    }

    /// Plays the batch, with its rotations divided among the trainings.
    pub fn play(&self, executor: &Executor, batch: Batch) -> Result<Trainings> {
        let mut second = batch.clone();
        let mut is_learned = false;
        for variant in second.variants.iter_mut().filter(|_| self.trains_twice && !self.steers) {
            if let Some(other) = executor.entry(variant)?.with_other_training(variant)? {
                (*variant, is_learned) = (other, true);
            }
        }
        if !is_learned {
            return Ok(Trainings(vec![executor.play(&batch)?]));
        }
        executor.train_on_cluster(&[&batch.variants[..], &second.variants].concat())?;
        let Range { start, end } = batch.rotations;
        second.seed = Stream::SECOND_TRAINING.of(batch.seed);
        second.rotations = start / 2..end / 2;
        let first = Batch { rotations: start.div_ceil(2)..end.div_ceil(2), ..batch };
        Ok(Trainings(vec![executor.play(&first)?, executor.play(&second)?]))
    }

    pub fn with_scores(self) -> Self {
        Self { scores: true, ..self }
    }

    /// This many games of a stage of a search, on a seed that no finding uses.
    pub fn for_search(self, stream: Stream, games: u64) -> Self {
        Self { effort: Effort::Games(games), seed: stream.of(self.seed), steers: true, ..self }
    }

    /// The first player's [`terms::objective`], for ranking players. Unfinished games count as a
    /// draw, so that nobody is picked for a few lucky finishes.
    pub fn trial(&self, executor: &Executor, variant: &Variant) -> Result<Estimate> {
        Ok(self.trial_with_unfinished(executor, variant)?.0)
    }

    /// As [`Self::trial`], with the rate of unfinished games if any game was played.
    pub fn trial_with_unfinished(
        &self,
        executor: &Executor,
        variant: &Variant,
    ) -> Result<(Estimate, Option<Estimate>)> {
        let seats = variant.players.len();
        let objective = terms::objective(executor.entry(variant)?.spec.game_type);
        if objective != Metric::PlayerShare(0) {
            return self.trial_beyond_shares(
                executor,
                variant,
                objective == Metric::PlayerPayoff(0),
            );
        }
        let even = Estimate::exact(if seats == 1 { 0.0 } else { even_share(seats) });
        // Alike players do not rotate, and their first seat's share is not theirs.
        if seats > 1 && variant.has_one_player() {
            return Ok((even, None));
        }
        let sample = self.sample(executor, variant, &[Measure::PlayerPoints(0)])?;
        executor.go_on()?;
        let finished = sample.count(Measure::Finished) as f64 / sample.tally.games() as f64;
        let share = sample.share(Measure::PlayerPoints(0)).unwrap_or(even);
        Ok((share.scaled(finished).plus((1.0 - finished) * even.value), sample.unfinished_rate()))
    }

    /// A draw pays nothing, and is no win.
    fn trial_beyond_shares(
        &self,
        executor: &Executor,
        variant: &Variant,
        is_paid: bool,
    ) -> Result<(Estimate, Option<Estimate>)> {
        let sample = self.sample(executor, variant, &[Measure::PlayerWins(0)])?;
        executor.go_on()?;
        let measure = if is_paid { Measure::PlayerPayoff } else { Measure::PlayerWins };
        // Alike players do not rotate, so each of them stands for one seat.
        let alike = if variant.has_one_player() { variant.players.len() } else { 1 };
        let figure = terms::mean((0..alike).map(|player| sample.figure(measure(player))));
        let finished = sample.count(Measure::Finished) as f64 / sample.tally.games() as f64;
        let unknown = Estimate { value: 0.0, low: LEAST_PAYOFF, high: -LEAST_PAYOFF };
        Ok((figure.unwrap_or(unknown).scaled(finished), sample.unfinished_rate()))
    }

    pub fn sample(
        &self,
        executor: &Executor,
        variant: &Variant,
        shares: &[Measure],
    ) -> Result<Sample> {
        Ok(self.together(executor, std::slice::from_ref(variant), shares)?.0.remove(0))
    }

    /// Plays the variants on the same dice. A precision applies to the `shares` named, in each.
    ///
    /// The looks at the precision fall where the games before them say, and weigh the width of
    /// an interval, never where it lies.
    pub fn together(
        &self,
        executor: &Executor,
        variants: &[Variant],
        shares: &[Measure],
    ) -> Result<(Vec<Sample>, Vec<Pair>)> {
        let exact: Vec<bool> = variants
            .iter()
            .map(|variant| Ok(!executor.uses_chance(variant)?))
            .collect::<Result<_>>()?;
        let payoffs: Vec<_> = variants
            .iter()
            .map(|variant| Ok(executor.entry(variant)?.spec.game_type.payoffs))
            .collect::<Result<_>>()?;
        let samples = |joint: &Joint, cut_short_of| -> Vec<Sample> {
            let sample = |(place, tally): (usize, &Tally)| Sample {
                tally: tally.clone(),
                exact: exact[place],
                payoffs: payoffs[place],
                cut_short_of,
                confidence: self.confidence,
                trainings: Vec::new(),
            };
            joint.tallies.iter().enumerate().map(sample).collect()
        };
        let rotation = variants[0].rotation();
        let games = |rotations: u64| rotations * rotation.games as u64;
        let play = |rotations| {
            self.play(
                executor,
                Batch {
                    steers: self.steers,
                    scores: self.scores,
                    ..Batch::new(variants.to_vec(), self.seed, rotations)
                },
            )
        };
        let mut planned = if exact.contains(&false) {
            rotation.covering(self.games(executor, &variants[0])?)
        } else {
            1
        };
        let (mut joint, mut expected) = (play(0..planned)?, planned);
        while let (Effort::Precision(precision), true) = (self.effort, joint.rotations() == planned)
        {
            let hopeful = |sample: &Sample| {
                !sample.exact && (planned < HOPELESS || sample.count(Measure::Finished) > 0)
            };
            let widest = |sample: Sample| {
                // A team with no seat at this table has no rate to wait for.
                let is_absent = |share: Measure| {
                    share.whole() != Some(Measure::Finished)
                        && sample.count(Measure::Finished) > 0
                        && sample.share(share).is_none()
                };
                shares
                    .iter()
                    .filter(|&&share| !is_absent(share))
                    .map(|&share| sample.share(share).map_or(1.0, |share| share.margin()))
                    .fold(0.0, f64::max)
            };
            // No number of games narrows the difference between two trainings, so it is left out here.
            let shortfall = samples(&joint.joined(), None)
                .into_iter()
                .filter(hopeful)
                .map(widest)
                .fold(0.0, f64::max)
                / precision;
            if shortfall <= 1.0 || games(planned) >= MAX_GAMES {
                break;
            }
            let needed = (planned as f64 * shortfall * shortfall * 1.02) as u64;
            let needed = needed.min(rotation.covering(MAX_GAMES));
            let more = games(needed).saturating_sub(games(expected)) * variants.len() as u64;
            executor.budget.extend(Cost::of_a_game(&variants[0]) * more as f64);
            expected = expected.max(needed);
            let next = needed.min(16 * planned);
            for (games, more) in joint.0.iter_mut().zip(&play(planned..next)?.0) {
                games.merge(more);
            }
            planned = next;
        }
        if joint.rotations() == 0 {
            return Err(Error::interrupted());
        }
        let is_cut_short = joint.rotations() < planned && executor.interrupt().is_raised();
        let all = joint.joined();
        let mut joined = samples(&all, is_cut_short.then(|| games(expected)));
        for training in joint.separate() {
            for (sample, part) in joined.iter_mut().zip(samples(training, None)) {
                sample.trainings.push(part);
            }
        }
        Ok((joined, all.pairs))
    }
}

/// The separate trainings that a verdict rests on.
pub const TRAININGS: usize = 2;
