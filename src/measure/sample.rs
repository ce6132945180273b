//! The estimates that a tally supports.

use crate::engine::{Measure, Sums, Tally};
use crate::game::Outcome;
use crate::stats::{self, Confidence, Estimate, Moments, Ratio};

/// Games played at one table.
pub struct Sample {
    pub tally: Tally,
    /// No chance is used, so one rotation was played and its figures are exact.
    pub exact: bool,
    /// The number of games planned, if an interrupt cut them short.
    pub cut_short_of: Option<u64>,
    pub confidence: Confidence,
}

pub fn moments(sums: Sums) -> Moments {
    Moments { sum: sums.sum, squares: sums.squares }
}

impl Sample {
    /// The total of a measure that is at most 1 for each game.
    pub fn count(&self, measure: Measure) -> u64 {
        self.tally.sums(measure).sum as u64
    }

    fn games_per_rotation(&self) -> u64 {
        self.tally.rotation.games as u64
    }

    fn finish(&self, estimate: Estimate) -> Estimate {
        if self.exact { Estimate::exact(estimate.value) } else { estimate }
    }

    fn proportion(&self, ratio: &Ratio) -> Option<Estimate> {
        stats::proportion(ratio, self.games_per_rotation(), self.confidence)
            .map(|part| self.finish(part))
    }

    /// A seat's or player's points as a share of the finished games.
    pub fn share(&self, points: Measure) -> Option<Estimate> {
        self.proportion(&self.ratio(points))
    }

    /// The part of the finished games in which something happened.
    pub fn rate_among_finished(&self, games: Measure) -> Option<Estimate> {
        self.proportion(&Ratio { scale: 1, ..self.ratio(games) })
    }

    /// The mean over finished games of a payoff that lies in this range.
    pub fn payoff(&self, paid: Measure, (least, most): (i32, i32)) -> Option<Estimate> {
        let range = most.abs_diff(least);
        let part = self.proportion(&Ratio { scale: range.into(), ..self.ratio(paid) })?;
        Some(part.scaled(range.into()).plus(least.into()))
    }

    pub fn ratio(&self, points: Measure) -> Ratio {
        let cross = self.tally.sums(points).by_whole;
        Ratio {
            part: self.moments(points),
            whole: self.moments(Measure::Finished),
            cross,
            scale: Outcome::points_for_a_win(self.tally.rotation.seats),
        }
    }

    pub fn moments(&self, measure: Measure) -> Moments {
        moments(self.tally.sums(measure))
    }

    pub fn rate_of_sums(&self, games: Sums) -> Option<Estimate> {
        self.rate_of(moments(games))
    }

    /// The part of all games in which something happened.
    pub fn rate(&self, measure: Measure) -> Option<Estimate> {
        self.rate_of(self.moments(measure))
    }

    /// As [`Self::rate`], for a bare count of games. They are taken to have come in whole
    /// rotations, which can only widen the interval.
    pub fn rate_of_games(&self, games: u64) -> Option<Estimate> {
        let sum = u128::from(games);
        self.rate_of(Moments { sum, squares: sum * u128::from(self.games_per_rotation()) })
    }

    fn rate_of(&self, count: Moments) -> Option<Estimate> {
        self.proportion(&Ratio::of_fixed(count, self.games_per_rotation(), self.tally.rotations))
    }

    pub fn unfinished_rate(&self) -> Option<Estimate> {
        let finished = self.tally.sums(Measure::Finished);
        let each = u128::from(self.games_per_rotation());
        let games = u128::from(self.tally.games());
        let squares = each * games + finished.squares - 2 * each * finished.sum;
        self.rate_of(Moments { sum: games - finished.sum, squares })
    }

    /// The mean per game of a count that cannot exceed `most`.
    pub fn mean(&self, measure: Measure, most: Option<f64>) -> Option<Estimate> {
        let count = self.moments(measure);
        if self.exact {
            return Some(Estimate::exact(count.sum as f64 / self.tally.games() as f64));
        }
        stats::mean(
            &count,
            (self.tally.rotations, self.games_per_rotation()),
            most,
            self.confidence,
        )
    }

    /// The length that `part` of the games do not exceed.
    pub fn length(&self, part: f64, max_turns: u32) -> Option<Estimate> {
        stats::quantile(
            self.tally.lengths(),
            part,
            self.tally.rotations,
            max_turns,
            self.confidence,
        )
        .map(|length| self.finish(length))
    }
}
