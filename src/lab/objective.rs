//! How one way of playing is set against another, in a game of any type.
//!
//! Where the sides are alike, a player takes one of them, and its share of the wins is set against an
//! even share. Elsewhere nothing says what is even, so the player's win rate or payoff is set against
//! that of a table without them.

use serde::Serialize;

use super::sampling::{Effort, Sampling};
use super::streams::Stream;
use crate::catalogue::{Player, Variant};
use crate::engine::{LEAST_PAYOFF, Measure, PARTS};
use crate::error::{Error, Result};
use crate::game::{GameSpec, Seat, Settings, Sides, even_share};
use crate::measure::Metric;
use crate::measure::figures::{Figures, WinShare, part};
use crate::measure::sample::Sample;
use crate::measure::terms;
use crate::stats::Estimate;

/// What a player is judged by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yardstick {
    Share,
    /// How often they are on the winning side.
    WinRate,
    Payoff,
}

#[derive(Debug, Clone, Copy)]
pub struct Objective {
    pub yardstick: Yardstick,
    pub seats: usize,
    /// The player takes one seat in every so many: all of a co-operative table, all of one team where
    /// teams take turns round the table, and otherwise one seat.
    pub sides: usize,
}

/// Turns a threshold, which is a multiple of an even share, into a figure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    Share {
        sides: usize,
    },
    /// A gain, in a figure with this standard deviation from game to game. In an even game for two that
    /// is a half, so 1.2 times an even share is a gain of 0.2 deviations.
    Gain {
        deviation: f64,
    },
}

/// What a player makes of a table.
#[derive(Debug, Clone)]
pub struct Advantage {
    pub figures: Figures,
    /// `None` where shares are the yardstick.
    pub gain: Option<Gain>,
    /// The share or the gain.
    pub size: Option<Estimate>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Gain {
    pub gain: Option<Estimate>,
    pub with: Option<Estimate>,
    pub without: Option<Estimate>,
}

impl Scale {
    pub fn at(self, times: f64) -> f64 {
        match self {
            Self::Share { sides } => times * even_share(sides),
            Self::Gain { deviation } => (times - 1.0) * deviation,
        }
    }

    /// The inverse of [`Self::at`].
    pub fn times(self, size: f64) -> f64 {
        match self {
            Self::Share { sides } => size * sides as f64,
            Self::Gain { deviation } => 1.0 + size / deviation,
        }
    }

    /// No advantage at all.
    pub fn even(self) -> f64 {
        self.at(1.0)
    }

    /// The furthest from even that a sound faction or a viable plan lies: 5 points of a share, or a gain that is as large.
    pub fn leeway(self) -> f64 {
        0.05 * if let Self::Gain { deviation } = self { 2.0 * deviation } else { 1.0 }
    }

    /// The largest share, or a gain that is as large.
    pub fn top(self) -> f64 {
        match self {
            Self::Share { .. } => 1.0,
            Self::Gain { deviation } => deviation,
        }
    }
}

impl Objective {
    pub fn of(spec: &GameSpec, seats: usize) -> Self {
        let game_type = spec.game_type;
        let team = |seat: usize| game_type.sides.side_of(Seat(seat as u8));
        let take_turns = |&teams: &usize| {
            let is_in_turn = |one| {
                (0..seats).all(|other| (team(one) == team(other)) == (one % teams == other % teams))
            };
            seats.is_multiple_of(teams) && (0..seats).all(is_in_turn)
        };
        let (sides, yardstick) = match (game_type.sides, (2..=seats).find(take_turns)) {
            (Sides::Competitive, _) => (seats, Yardstick::Share),
            (Sides::Cooperative, _) => (1, Yardstick::WinRate),
            (Sides::Teams(_), Some(teams)) => (teams, Yardstick::Share),
            (Sides::Teams(_) | Sides::DealtTeams, _) => (seats, Yardstick::WinRate),
        };
        let yardstick = if game_type.payoffs.is_some() { Yardstick::Payoff } else { yardstick };
        Self { yardstick, seats, sides }
    }

    /// A player with no opponent is judged by their win rate, as no share is even.
    pub fn with_no_lone_share(self) -> Self {
        let is_alone = self.has_shares() && self.sides == 1;
        Self { yardstick: if is_alone { Yardstick::WinRate } else { self.yardstick }, ..self }
    }

    pub fn has_shares(self) -> bool {
        self.yardstick == Yardstick::Share
    }

    /// How many seats the player takes.
    pub fn members(self) -> usize {
        self.seats / self.sides
    }

    /// The metric of the player's own figure.
    pub fn metric(self) -> Metric {
        match self.yardstick {
            Yardstick::Share => Metric::PlayerShare(0),
            Yardstick::WinRate if self.sides == 1 => Metric::WinRate,
            Yardstick::WinRate => Metric::PlayerWinRate(0),
            Yardstick::Payoff => Metric::PlayerPayoff(0),
        }
    }

    /// Those that a study gives at any number of seats, each once.
    pub fn metrics(spec: &GameSpec, given: impl Fn(Self) -> Vec<Metric>) -> Vec<Metric> {
        let mut all = Vec::new();
        for metric in (spec.seats.0..=spec.seats.1).flat_map(|seats| given(Self::of(spec, seats))) {
            if !all.contains(&metric) {
                all.push(metric);
            }
        }
        all
    }

    /// The player's seats and those of the others, in the first game of a rotation.
    fn seating(self, [player, others]: [&Player; 2]) -> Vec<Player> {
        let at = |seat: usize| if seat.is_multiple_of(self.sides) { player } else { others };
        (0..self.seats).map(at).cloned().collect()
    }

    pub fn variant(self, game: &str, rules: &Settings, players: [&Player; 2]) -> Variant {
        let players = self.seating(players);
        Variant { game: game.into(), rules: rules.clone(), players, rotate: true, watch: None }
    }

    /// The share of the side that starts with this place in the list of players, from a player's share
    /// and win rate. With no draws a team's share is its win rate, whose interval is the narrower.
    pub fn share(
        self,
        side: usize,
        has_draws: bool,
        of_player: impl Fn(usize) -> [Option<Estimate>; 2],
    ) -> Option<Estimate> {
        if self.members() > 1 && !has_draws {
            return of_player(side)[1];
        }
        let members = (side..self.seats).step_by(self.sides);
        let shares: Vec<_> = members.map(|player| of_player(player)[0]).collect::<Option<_>>()?;
        let sum = shares.into_iter().reduce(|sum, share| sum.minus(share.negated()))?;
        Some(Estimate { high: sum.high.min(1.0), ..sum })
    }

    /// The player's figure. At a table of one kind of player, it is the mean of the seats.
    pub fn figure(self, figures: &Figures) -> Option<Estimate> {
        let mean = |of: fn(&WinShare) -> Option<Estimate>| {
            let step = if figures.rotated { self.sides } else { 1 };
            terms::mean(figures.players.iter().step_by(step).map(of))
        };
        match self.yardstick {
            Yardstick::Share => self.share(0, part(figures.draw_rate) > 0.0, |player| {
                [figures.players[player].share, figures.players[player].win_rate]
            }),
            Yardstick::WinRate if self.sides == 1 => wins_of_all_games(figures),
            Yardstick::WinRate => mean(|player| player.win_rate),
            Yardstick::Payoff => mean(|player| player.payoff),
        }
    }

    /// For one [`Self::figure`], which may be made of several estimates. A precision is to be asked of
    /// the first player's share.
    pub fn sampling(self, sampling: Sampling) -> Result<Sampling> {
        let effort = match (sampling.effort, self.yardstick) {
            (Effort::Precision(_), Yardstick::Payoff) => {
                return Err(Error::input(
                    "a precision is a part of the wins, and this game is played for payoffs",
                )
                .fix("give a number of `--games` in its place."));
            }
            (Effort::Precision(within), Yardstick::Share) => {
                Effort::Precision(within / self.members() as f64)
            }
            (Effort::Precision(within), Yardstick::WinRate) => {
                Effort::Precision(within / self.seats as f64)
            }
            (effort, _) => effort,
        };
        let estimates = match self.yardstick {
            Yardstick::Share => 1,
            Yardstick::WinRate if self.sides == 1 => 1,
            Yardstick::WinRate | Yardstick::Payoff => self.seats,
        };
        Ok(Sampling { effort, ..sampling.shared_by(estimates) })
    }

    /// `baseline` gives the figures of the table without the player, if they are needed. Where both are
    /// sampled, they must be of different games.
    pub fn advantage(
        self,
        figures: Figures,
        baseline: impl FnOnce() -> Result<Figures>,
    ) -> Result<Advantage> {
        let with = self.figure(&figures);
        if self.has_shares() {
            return Ok(Advantage { figures, gain: None, size: with });
        }
        let without = self.figure(&baseline()?);
        let gain = with.zip(without).map(|(with, without)| with.minus_independent(without));
        Ok(Advantage { figures, gain: Some(Gain { gain, with, without }), size: gain })
    }

    /// The advantage at the first table, where the second is the one without the player.
    pub fn sample(
        self,
        spec: &GameSpec,
        [variant, baseline]: [&Variant; 2],
        sampling: Sampling,
        play: impl Fn(&Variant, Sampling) -> Result<Sample>,
    ) -> Result<Advantage> {
        let sampling = self.sampling(sampling)?;
        let figures = |variant, sampling: Sampling| {
            let sample = play(variant, sampling)?;
            Ok(Figures::sampled(spec, variant, Vec::new(), sampling.seed, &sample))
        };
        let apart = Sampling { seed: Stream::BASELINE.of(sampling.seed), ..sampling };
        self.advantage(figures(variant, sampling)?, || figures(baseline, apart))
    }

    /// `usual_games` are those of a table of one kind of player. They are played only for payoffs.
    pub fn scale(self, usual_games: impl FnOnce() -> Result<Sample>) -> Result<Scale> {
        Ok(match self.yardstick {
            Yardstick::Share => Scale::Share { sides: self.sides },
            Yardstick::WinRate => Scale::Gain { deviation: 0.5 },
            Yardstick::Payoff => Scale::Gain { deviation: payoff_deviation(&usual_games()?) },
        })
    }
}

/// How often the table wins, where an unfinished game is a loss.
pub fn wins_of_all_games(figures: &Figures) -> Option<Estimate> {
    let Some(unfinished) = figures.unfinished_rate.filter(|rate| rate.value > 0.0) else {
        return figures.win_rate;
    };
    let wins = figures.win_rate.unwrap_or(Estimate { value: 0.0, low: 0.0, high: 1.0 });
    Some(Estimate {
        value: wins.value * (1.0 - unfinished.value),
        low: wins.low * (1.0 - unfinished.high),
        high: wins.high * (1.0 - unfinished.low),
    })
}

/// Over all seats, to two digits, in games whose seats did not rotate. Where nothing varies it is 1.
fn payoff_deviation(sample: &Sample) -> f64 {
    let zero = -(LEAST_PAYOFF as i128) * i128::from(PARTS);
    let seats = sample.tally.rotation.seats;
    let paid = i128::from(sample.count(Measure::Finished)) * seats as i128;
    let each = (0..seats).map(|seat| sample.tally.sums(Measure::SeatPayoff(seat)));
    let sum: i128 = each.clone().map(|sums| sums.sum as i128).sum();
    let squares: i128 = each.map(|sums| sums.squares as i128).sum();
    let mean = (sum - paid * zero) as f64 / paid as f64;
    let mean_square = (squares - 2 * zero * sum + paid * zero * zero) as f64 / paid as f64;
    let deviation = (mean_square - mean * mean).sqrt() / PARTS as f64;
    if deviation > 1e-6 { format!("{deviation:.1e}").parse().expect("it is a number") } else { 1.0 }
}
