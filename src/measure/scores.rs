//! The scores of one matchup: their means and their spread.

use serde::Serialize;

use super::sample::Sample;
use crate::engine::{Measure, Score};
use crate::stats::{self, Estimate, Moments, Ratio};

/// A histogram of scores has at most this many bins.
const BINS: f64 = 40.0;

#[derive(Debug, Clone, Serialize)]
pub struct ScoreFigures {
    /// The finished games whose scores were counted. They are the first of the run.
    pub games: u64,
    pub mean: Option<Estimate>,
    pub winner: Option<Estimate>,
    pub margin: Option<Estimate>,
    pub spread: Spreads,
}

#[derive(Debug, Clone, Serialize)]
pub struct Spreads {
    /// Of every seat's score.
    pub all: Option<Spread>,
    pub winner: Option<Spread>,
    pub margin: Option<Spread>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Spread {
    /// The least and the most that were seen.
    pub min: f64,
    pub max: f64,
    pub p10: Option<Estimate>,
    pub median: Option<Estimate>,
    pub p90: Option<Estimate>,
    #[serde(skip)]
    pub bin_width: f64,
    /// The middle of each bin, and the part of the values in it.
    #[serde(skip)]
    pub bins: Vec<(f64, Estimate)>,
}

impl ScoreFigures {
    /// `None` if the game has no scores, or if they were not counted.
    pub fn of(sample: &Sample) -> Option<Self> {
        let games = sample.tally.kept(Measure::Scored(Score::Mean))?.sum as u64;
        let [mean, winner, margin] = Score::ALL.map(|score| sample.amount(Measure::Score(score)));
        let spread = |score| Spread::of(sample, score);
        let spread = Spreads {
            all: spread(Score::Mean),
            winner: spread(Score::Winner),
            margin: spread(Score::Margin),
        };
        (games > 0).then_some(Self { games, mean, winner, margin, spread })
    }

    pub fn mean_of(&self, score: Score) -> Option<Estimate> {
        [self.mean, self.winner, self.margin][score as usize]
    }

    pub fn spread_of(&self, score: Score) -> Option<&Spread> {
        [&self.spread.all, &self.spread.winner, &self.spread.margin][score as usize].as_ref()
    }
}

impl Spread {
    /// A rotation counts as one sample, as its values may all be alike.
    fn of(sample: &Sample, score: Score) -> Option<Self> {
        let seen = sample.tally.extra.scores(score);
        let (min, max) = (seen.first()?.0, seen.last()?.0);
        let samples =
            sample.count(Measure::Scored(score)).div_ceil(sample.tally.rotation.games as u64);
        // Values are numbered from 1, so that an end beyond those that were seen has no value.
        let ranked = (1..).zip(seen.iter().map(|&(_, times)| times));
        let at = |rank: f64| Some(seen.get((rank as usize).checked_sub(1)?)?.0);
        let ranks =
            |part| stats::quantile(ranked.clone(), part, samples, u32::MAX, sample.confidence);
        let quantile = |part| {
            let Estimate { value, low, high } = sample.finish(ranks(part)?);
            Some(Estimate { value: at(value)?, low: at(low)?, high: at(high)? })
        };
        let trainings =
            Vec::from_iter(sample.trainings.iter().filter_map(|one| Self::of(one, score)));
        let covering = |part, of: fn(&Self) -> Option<Estimate>| {
            Some(trainings.iter().filter_map(of).fold(quantile(part)?, Estimate::covering))
        };

        let first = at(ranks(0.001)?.value)?;
        let last = at(ranks(0.999)?.value)?;
        let is_whole = seen.iter().all(|(value, _)| value.fract() == 0.0);
        let bin_width = bin_width(last - first, is_whole);
        let bin_of = |value: f64| libm::floor(value / bin_width + 1e-6) as i64;
        let values: u64 = seen.iter().map(|&(_, times)| times).sum();
        let each = values.div_ceil(samples);
        let bin = |bin: i64| {
            let within = seen.iter().filter(|&&(value, _)| bin_of(value) == bin);
            let times: u64 = within.map(|&(_, times)| times).sum();
            let clumped = |sum: u64| Moments { sum: sum.into(), squares: u128::from(sum * each) };
            let (part, whole) = (clumped(times), clumped(values));
            let ratio = Ratio { part, whole, cross: part.squares, scale: 1 };
            let middle = (bin as f64 + 0.5) * bin_width - if is_whole { 0.5 } else { 0.0 };
            Some((middle, sample.finish(stats::proportion(&ratio, each, sample.confidence)?)))
        };
        Some(Self {
            min,
            max,
            p10: covering(0.1, |spread| spread.p10),
            median: covering(0.5, |spread| spread.median),
            p90: covering(0.9, |spread| spread.p90),
            bin_width,
            bins: (bin_of(first)..=bin_of(last)).filter_map(bin).collect(),
        })
    }
}

/// The least of 1, 2, 5, 10 and so on, or of their tenths, that gives few enough bins.
fn bin_width(range: f64, is_whole: bool) -> f64 {
    let powers = if is_whole || range == 0.0 { 0 } else { -3 }..10;
    let mut widths =
        powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * libm::pow(10.0, power.into())));
    widths.find(|width| range / width <= BINS).unwrap_or(range)
}
