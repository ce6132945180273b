//! The figures by which variants are compared.

use super::sample::SMALL_EDGE;
use crate::engine::{Measure, Pair, Score};
use crate::game::{GameSpec, even_share};
use crate::measure::Metric;
use crate::measure::differences::{Paired, Rivals};
use crate::measure::sample::Sample;
use crate::measure::terms::{self, Terms};
use crate::stats::Estimate;

/// A change in a mean does not matter if it is below this part of the mean, or below this count.
const SMALL_PART: f64 = 0.05;
const SMALL_COUNT: f64 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PairedMetric {
    /// See [`super::figures::Figures::unfairness`].
    Unfairness,
    /// The first seat's share less the even share, which suits tables of different sizes.
    FirstSeatEdge,
    /// The first player's share.
    Share,
    Draws,
    Unfinished,
    Turns,
    Event(usize),
    /// Of a co-operative table, or of a solo player.
    WinRate,
    /// How often the first player is on the winning side.
    PlayerWinRate,
    TeamWinRate(usize),
    /// See [`super::figures::Figures::payoff_gap`].
    PayoffGap,
    FirstSeatPayoff,
    /// The first player's.
    Payoff,
    FactionShare(usize),
    FactionWinRate(usize),
    FactionPayoff(usize),
    Score(Score),
}

/// What an interval on a difference allows one to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Rises,
    Falls,
    /// Any difference is too small to matter.
    Negligible,
    Inconclusive,
}

impl Effect {
    pub fn of(difference: Option<Estimate>, small: f64) -> Self {
        match difference {
            Some(difference) if difference.low > 0.0 => Self::Rises,
            Some(difference) if difference.high < 0.0 => Self::Falls,
            Some(difference) if difference.reach() <= small => Self::Negligible,
            _ => Self::Inconclusive,
        }
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Rises | Self::Falls)
    }
}

impl PairedMetric {
    /// Those that the game is known to have before it is played.
    pub fn all(spec: &GameSpec) -> impl Iterator<Item = Self> + use<> {
        let terms = Terms::of(spec.game_type, spec.seats.1);
        let is_solo = spec.seats.1 == 1;
        let mut all = match terms {
            Terms::Shares => vec![Self::Unfairness],
            Terms::Table if is_solo => vec![Self::Unfairness],
            Terms::Table => vec![Self::WinRate],
            Terms::Teams => vec![Self::Unfairness, Self::PlayerWinRate],
            Terms::Payoffs => vec![Self::PayoffGap],
        };
        all.extend((0..spec.teams.len()).map(Self::TeamWinRate));
        if spec.game_type.payoffs.is_some() {
            all.extend([Self::FirstSeatPayoff, Self::Payoff]);
        }
        all.extend([Self::FirstSeatEdge, Self::Share, Self::Draws, Self::Unfinished, Self::Turns]);
        all.extend((0..spec.factions.len()).map(match terms {
            Terms::Payoffs => Self::FactionPayoff,
            Terms::Teams => Self::FactionWinRate,
            Terms::Table if !is_solo => Self::FactionWinRate,
            Terms::Table | Terms::Shares => Self::FactionShare,
        }));
        all.into_iter().chain((0..spec.events.len()).map(Self::Event))
    }

    /// Those, with the scores that it may have, and a solo player's share as a win rate.
    pub fn compared(spec: &GameSpec) -> impl Iterator<Item = Self> + use<> {
        let solo = (spec.seats.1 == 1).then_some(Self::WinRate);
        Self::all(spec).chain(Score::ALL.map(Self::Score)).chain(solo)
    }

    /// The same figure as targets and baselines know it.
    pub fn metric(self, spec: &GameSpec) -> Metric {
        match self {
            Self::Unfairness => Metric::Unfairness,
            Self::FirstSeatEdge => Metric::FirstSeatEdge,
            Self::Share => Metric::PlayerShare(0),
            Self::Draws => Metric::DrawRate,
            Self::Unfinished => Metric::UnfinishedRate,
            Self::Turns => Metric::MeanTurns,
            Self::Event(event) => Metric::Event(spec.events[event].name.clone()),
            Self::WinRate => Metric::WinRate,
            Self::PlayerWinRate => Metric::PlayerWinRate(0),
            Self::TeamWinRate(team) => Metric::TeamWinRate(spec.teams[team].clone()),
            Self::PayoffGap => Metric::PayoffGap,
            Self::FirstSeatPayoff => Metric::SeatPayoff(0),
            Self::Payoff => Metric::PlayerPayoff(0),
            Self::FactionShare(at) => Metric::FactionShare(spec.factions[at].clone()),
            Self::FactionWinRate(at) => Metric::FactionWinRate(spec.factions[at].clone()),
            Self::FactionPayoff(at) => Metric::FactionPayoff(spec.factions[at].clone()),
            Self::Score(score) => Metric::SCORES[score as usize].clone(),
        }
    }

    /// How much a variant or a rule changes it, as targets and baselines know that.
    pub fn difference_metric(self, spec: &GameSpec) -> Metric {
        Metric::Difference(self.metric(spec).into())
    }

    /// Its key in JSON and in claims.
    pub fn name(self, spec: &GameSpec) -> String {
        self.metric(spec).to_string()
    }

    pub fn is_proportion(self) -> bool {
        !self.is_of_payoffs() && !matches!(self, Self::Turns | Self::Event(_) | Self::Score(_))
    }

    pub fn is_of_payoffs(self) -> bool {
        matches!(
            self,
            Self::PayoffGap | Self::FirstSeatPayoff | Self::Payoff | Self::FactionPayoff(_)
        )
    }

    pub fn is_of_a_faction(self) -> bool {
        matches!(self, Self::FactionShare(_) | Self::FactionWinRate(_) | Self::FactionPayoff(_))
    }

    /// Whether it is the largest of several edges.
    pub fn is_a_gap(self) -> bool {
        matches!(self, Self::Unfairness | Self::PayoffGap)
    }

    /// The measure whose ratio it is, if it is that simple.
    fn ratio(self, sample: &Sample) -> Option<Measure> {
        Some(match self {
            Self::Share => Measure::PlayerPoints(0),
            Self::WinRate if sample.tally.kept(Measure::SeatWins(0)).is_none() => {
                Measure::SeatPoints(0)
            }
            Self::WinRate => Measure::SeatWins(0),
            Self::PlayerWinRate => Measure::PlayerWins(0),
            Self::TeamWinRate(team) => Measure::TeamWins(team),
            Self::FirstSeatPayoff => Measure::SeatPayoff(0),
            Self::Payoff => Measure::PlayerPayoff(0),
            Self::FactionShare(faction) => Measure::FactionPoints(faction),
            Self::FactionWinRate(faction) => Measure::FactionWins(faction),
            Self::FactionPayoff(faction) => Measure::FactionPayoff(faction),
            Self::Score(score) => Measure::Score(score),
            _ => return None,
        })
    }

    fn rivals(self, sample: &Sample) -> Rivals {
        if self == Self::PayoffGap { Rivals::in_payoffs(sample) } else { Rivals::in_wins(sample) }
    }

    /// The largest difference from `level` that does not matter.
    pub fn small(self, level: Option<Estimate>) -> f64 {
        if self.is_proportion() {
            SMALL_EDGE
        } else {
            SMALL_COUNT.max(SMALL_PART * super::figures::part(level).abs())
        }
    }

    /// The largest distance of any of these seats' shares from the even share.
    pub fn unfairness(shares: impl ExactSizeIterator<Item = Option<Estimate>>) -> Option<Estimate> {
        let even = 1.0 / shares.len() as f64;
        shares.map(|share| Some(share?.plus(-even).size())).reduce(|a, b| Some(a?.larger(b?)))?
    }

    pub fn level(self, sample: &Sample) -> Option<Estimate> {
        let even = even_share(sample.tally.rotation.seats);
        match self {
            Self::Unfairness | Self::PayoffGap => {
                sample.covering(|games| terms::largest(self.rivals(games).edges(games)?))
            }
            Self::FirstSeatEdge => Some(sample.share(Measure::SeatPoints(0))?.plus(-even)),
            Self::Draws => sample.rate(Measure::Draws),
            Self::Unfinished => sample.unfinished_rate(),
            Self::Turns => sample.mean(Measure::Turns, None),
            Self::Event(event) => sample.mean(Measure::Event(event), None),
            _ => sample.figure(self.ratio(sample)?),
        }
    }

    /// `b − a`. Given their `pair`, the dice that both samples share cancel out of the interval.
    pub fn difference(self, a: &Sample, b: &Sample, pair: Option<&Pair>) -> Option<Estimate> {
        let trainings = a.trainings.iter().zip(&b.trainings).enumerate();
        let each = trainings.filter_map(|(training, (a, b))| {
            self.difference(a, b, pair.and_then(|pair| pair.trainings.get(training)))
        });
        Some(each.fold(self.of_all_games(a, b, pair)?, Estimate::covering))
    }

    fn of_all_games(self, a: &Sample, b: &Sample, pair: Option<&Pair>) -> Option<Estimate> {
        let unpaired = self.level(b)?.minus(self.level(a)?);
        let Some(pair) = pair.filter(|_| !unpaired.is_exact()) else {
            return Some(unpaired);
        };
        let paired = Paired { a, b, pair };
        let [even_a, even_b] = [a, b].map(|sample| even_share(sample.tally.rotation.seats));
        match self {
            Self::Unfairness | Self::PayoffGap => self.difference_in_gaps(&paired, unpaired),
            Self::FirstSeatEdge => {
                Some(paired.of_ratios(Measure::SeatPoints(0))?.plus(even_a - even_b))
            }
            Self::Draws => paired.of_rates(Measure::Draws),
            Self::Unfinished => paired.of_rates(Measure::Finished).map(Estimate::negated),
            Self::Turns => paired.of_means(Measure::Turns),
            Self::Event(event) => paired.of_means(Measure::Event(event)),
            _ => paired.of_ratios(self.ratio(a)?).or(Some(unpaired)),
        }
    }

    fn difference_in_gaps(self, paired: &Paired, unpaired: Estimate) -> Option<Estimate> {
        let Paired { a, b, .. } = *paired;
        let rivals = self.rivals(a);
        let within = |(low, high): (f64, f64)| Estimate {
            low: unpaired.low.max(low).min(unpaired.value),
            high: unpaired.high.min(high).max(unpaired.value),
            ..unpaired
        };
        if rivals != self.rivals(b) {
            return Some(unpaired);
        } else if !rivals.are_only_seats() {
            return paired.of_largest_edges(&rivals).map(within);
        } else if !rivals.are_two_seats()
            || a.count(Measure::NoWinner) + b.count(Measure::NoWinner) > 0
        {
            return Some(unpaired);
        }
        let edges = [Self::FirstSeatEdge.level(a)?, Self::FirstSeatEdge.level(b)?];
        let shift = paired.of_ratios(Measure::SeatPoints(0))?;
        Some(match edges {
            [a, b] if a.low > 0.0 && b.low > 0.0 => shift,
            [a, b] if a.high < 0.0 && b.high < 0.0 => shift.negated(),
            // A distance from even cannot move further than the share does.
            _ => within((-shift.reach(), shift.reach())),
        })
    }
}
