//! The estimates that a tally supports.

use crate::engine::{LEAST_PAYOFF, Measure, PARTS, Sums, Tally};
use crate::game::{Outcome, Payoffs};
use crate::stats::{self, Amounts, Confidence, Estimate, Moments, Ratio};

/// Games played at one table.
pub struct Sample {
    pub tally: Tally,
    /// No chance is used, so one rotation was played and its figures are exact.
    pub exact: bool,
    /// The number of games planned, if an interrupt cut them short.
    pub cut_short_of: Option<u64>,
    pub confidence: Confidence,
    /// What the game declares of its payoffs.
    pub payoffs: Option<Payoffs>,
    /// The games of each separate training, if the tally joins several. Each interval covers theirs.
    pub trainings: Vec<Sample>,
}

pub fn moments(sums: Sums) -> Moments {
    Moments { sum: sums.sum, squares: sums.squares }
}

/// A part of a whole, where both were summed over this many games.
pub fn rate_over_games(
    part: Sums,
    whole: Sums,
    games: u64,
    confidence: Confidence,
) -> Option<Estimate> {
    let ratio =
        Ratio { part: moments(part), whole: moments(whole), cross: part.by_whole, scale: 1 };
    stats::proportion(&ratio, (whole.sum as u64).div_ceil(games), confidence)
}

impl Sample {
    /// A figure of all the games, with an interval that holds that of each training.
    pub fn covering(&self, figure: impl Fn(&Self) -> Option<Estimate>) -> Option<Estimate> {
        Some(self.trainings.iter().filter_map(&figure).fold(figure(self)?, Estimate::covering))
    }

    pub fn set_confidence(&mut self, confidence: Confidence) {
        self.confidence = confidence;
        self.trainings.iter_mut().for_each(|training| training.confidence = confidence);
    }

    /// The total of a measure that is at most 1 for each game.
    pub fn count(&self, measure: Measure) -> u64 {
        self.tally.sums(measure).sum as u64
    }

    fn games_per_rotation(&self) -> u64 {
        self.tally.rotation.games as u64
    }

    pub(super) fn finish(&self, estimate: Estimate) -> Estimate {
        if self.exact { Estimate::exact(estimate.value) } else { estimate }
    }

    fn proportion(&self, ratio: &Ratio) -> Option<Estimate> {
        stats::proportion(ratio, self.games_per_rotation(), self.confidence)
            .map(|part| self.finish(part))
    }

    /// Points or wins as a part of the finished games that they could have come from. `None` if
    /// there was no such game, or if the tally lacks the measure.
    pub fn share(&self, points: Measure) -> Option<Estimate> {
        self.covering(|games| {
            games.tally.kept(points).and_then(|_| games.proportion(&games.ratio(points)))
        })
    }

    /// As [`Self::share`], for one of this many whose intervals must all hold at once.
    pub fn share_among(&self, points: Measure, shares: usize) -> Option<Estimate> {
        self.covering(|games| {
            games.tally.kept(points)?;
            let confidence = games.confidence.shared_by(shares);
            stats::proportion(&games.ratio(points), games.games_per_rotation(), confidence)
                .map(|share| games.finish(share))
        })
    }

    /// A [`Self::share`] or an [`Self::amount`], whichever the measure gives.
    pub fn figure(&self, measure: Measure) -> Option<Estimate> {
        if measure.is_an_amount() { self.amount(measure) } else { self.share(measure) }
    }

    /// This measure of each seat, team or faction that was in a finished game.
    pub(super) fn taking_part(&self, measure: fn(usize) -> Measure) -> Vec<Measure> {
        let kept = (0..).map(measure).take_while(|&measure| self.tally.kept(measure).is_some());
        kept.filter(|&measure| self.ratio(measure).whole.sum > 0).collect()
    }

    /// The part of the finished games that a seat ends on the winning side.
    pub fn seat_win_rate(&self, seat: usize) -> Option<Estimate> {
        self.covering(|games| {
            games.win_rate(
                Measure::SeatWins(seat),
                Measure::SeatPoints(seat),
                games.tally.seat_wins[seat],
            )
        })
    }

    pub fn player_win_rate(&self, player: usize) -> Option<Estimate> {
        self.covering(|games| {
            let alone = games.tally.player_wins[player];
            games.win_rate(Measure::PlayerWins(player), Measure::PlayerPoints(player), alone)
        })
    }

    fn win_rate(&self, wins: Measure, points: Measure, alone: u64) -> Option<Estimate> {
        if self.tally.kept(wins).is_some() {
            return self.share(wins);
        } else if self.count(Measure::Draws) == 0 {
            return self.share(points);
        }
        // Of two seats, one wins alone or not at all. The wins are taken to have come in whole
        // rotations, which can only widen the interval.
        let [part, whole] = [alone, self.count(Measure::Finished)].map(|games| self.clumped(games));
        self.proportion(&Ratio { part, whole, cross: part.squares, scale: 1 })
            .filter(|_| self.tally.rotation.seats == 2)
    }

    /// The parts of all games whose win is shared by the whole table, and by only some of it.
    /// They are `None` if some of the games were stored without telling the two apart.
    pub fn draws_and_shared_wins(&self) -> [Option<Estimate>; 2] {
        [0, 1].map(|kind| self.covering(|games| games.draws_by_kind()[kind]))
    }

    fn draws_by_kind(&self) -> [Option<Estimate>; 2] {
        let shared = self.count(Measure::Draws);
        let (either, none) = (self.rate(Measure::Draws), self.rate_of_games(0));
        match self.tally.kept(Measure::FullDraws).map(|draws| draws.sum as u64) {
            _ if self.tally.rotation.seats <= 2 => [either, Some(Estimate::exact(0.0))],
            _ if shared == 0 => [none, none],
            Some(0) => [none, either],
            Some(draws) => [self.rate(Measure::FullDraws), self.rate_of_games(shared - draws)],
            None => [None, None],
        }
    }

    /// The mean of a payoff or a score, over the finished games that have it.
    pub fn amount(&self, measure: Measure) -> Option<Estimate> {
        self.covering(|games| games.mean_amount(measure))
    }

    fn mean_amount(&self, measure: Measure) -> Option<Estimate> {
        let amounts = self.amounts(measure)?;
        if self.exact {
            return amounts.value().map(Estimate::exact);
        }
        let (least, most) = match (measure, self.payoffs) {
            (Measure::Score(score), _) => (score.least(), f64::INFINITY),
            (_, Some(Payoffs::Within(least, most))) => (least.into(), most.into()),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        };
        let mean = amounts.mean(self.confidence)?;
        Some(Estimate { low: mean.low.max(least), high: mean.high.min(most), ..mean })
    }

    /// The largest difference in mean payoff that does not matter. Where a win pays 1 and a loss
    /// −1, it is as much as [`SMALL_EDGE`] in a share.
    pub fn small_payoff(&self) -> f64 {
        let deviation = |seat| self.amounts(Measure::SeatPayoff(seat))?.deviation();
        let deviations = (0..self.tally.rotation.seats).filter_map(deviation);
        2.0 * SMALL_EDGE * deviations.reduce(f64::min).unwrap_or(0.0)
    }

    pub(super) fn amounts(&self, measure: Measure) -> Option<Amounts> {
        self.tally.kept(measure)?;
        let (origin, span) = match (measure, self.payoffs) {
            (Measure::Score(score), _) => {
                let seen = self.tally.extra.scores(score);
                (score.least(), (seen.first()?.0, seen.last()?.0))
            }
            (_, Some(Payoffs::Within(least, most))) => (LEAST_PAYOFF, (least.into(), most.into())),
            _ => (LEAST_PAYOFF, self.tally.extra.paid()?),
        };
        let games = self.games_per_rotation();
        Some(Amounts { ratio: self.ratio(measure), origin: origin as i64, span, games })
    }

    /// A measure over its whole.
    pub fn ratio(&self, measure: Measure) -> Ratio {
        use Measure::{FactionPoints, Finished, PlayerPoints, SeatPoints};
        let scale = match measure {
            SeatPoints(_) | PlayerPoints(_) | FactionPoints(_) => {
                Outcome::points_for_a_win(self.tally.rotation.seats)
            }
            Measure::MatchupPoints(..) => 2,
            _ if measure.is_an_amount() => PARTS,
            _ => 1,
        };
        Ratio {
            part: self.moments(measure),
            whole: self.moments(measure.whole().unwrap_or(Finished)),
            cross: self.tally.sums(measure).by_whole,
            scale,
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
        self.covering(|games| games.rate_of(games.moments(measure)))
    }

    /// As [`Self::rate`], for a bare count of games. They are taken to have come in whole
    /// rotations, which can only widen the interval.
    pub fn rate_of_games(&self, games: u64) -> Option<Estimate> {
        self.rate_of(self.clumped(games))
    }

    fn clumped(&self, games: u64) -> Moments {
        let sum = u128::from(games);
        Moments { sum, squares: sum * u128::from(self.games_per_rotation()) }
    }

    fn rate_of(&self, count: Moments) -> Option<Estimate> {
        self.proportion(&Ratio::of_fixed(count, self.games_per_rotation(), self.tally.rotations))
    }

    pub fn unfinished_rate(&self) -> Option<Estimate> {
        self.covering(Self::rate_of_unfinished)
    }

    fn rate_of_unfinished(&self) -> Option<Estimate> {
        let finished = self.tally.sums(Measure::Finished);
        let each = u128::from(self.games_per_rotation());
        let games = u128::from(self.tally.games());
        let squares = each * games + finished.squares - 2 * each * finished.sum;
        self.rate_of(Moments { sum: games - finished.sum, squares })
    }

    /// The mean per game of a count that cannot exceed `most`.
    pub fn mean(&self, measure: Measure, most: Option<f64>) -> Option<Estimate> {
        self.covering(|games| games.mean_count(measure, most))
    }

    fn mean_count(&self, measure: Measure, most: Option<f64>) -> Option<Estimate> {
        let count = self.moments(measure);
        if self.exact {
            return Some(Estimate::exact(count.sum as f64 / self.tally.games() as f64));
        }
        stats::mean(&count, self.tally.rotations, self.games_per_rotation(), most, self.confidence)
    }

    /// The length that `part` of the games do not exceed.
    pub fn length(&self, part: f64, max_turns: u32) -> Option<Estimate> {
        self.covering(|games| games.quantile_of_lengths(part, max_turns))
    }

    fn quantile_of_lengths(&self, part: f64, max_turns: u32) -> Option<Estimate> {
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

/// A share or rate that moves by less than this has not changed in a way that matters.
pub const SMALL_EDGE: f64 = 0.01;
