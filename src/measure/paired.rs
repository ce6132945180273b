//! The figures by which variants are compared.

use crate::engine::{Measure, Pair};
use crate::game::{GameSpec, even_share};
use crate::measure::Metric;
use crate::measure::sample::Sample;
use crate::stats::differences::{self, Crossed};
use crate::stats::{Estimate, Ratio};

/// A share or rate that moves by less than this has not changed in a way that matters.
pub const SMALL_EDGE: f64 = 0.01;

/// A change in a mean does not matter if it is below this part of the mean, or below this count.
const SMALL_PART: f64 = 0.05;
const SMALL_COUNT: f64 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PairedMetric {
    /// The largest distance of a seat's share from the even share.
    Unfairness,
    /// The first seat's share less the even share, which suits tables of different sizes.
    FirstSeatEdge,
    /// The first player's share.
    Share,
    Draws,
    Unfinished,
    Turns,
    Event(usize),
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
    pub fn all(spec: &GameSpec) -> impl Iterator<Item = Self> + use<> {
        let fixed = [
            Self::Unfairness,
            Self::FirstSeatEdge,
            Self::Share,
            Self::Draws,
            Self::Unfinished,
            Self::Turns,
        ];
        fixed.into_iter().chain((0..spec.events.len()).map(Self::Event))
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
        !matches!(self, Self::Turns | Self::Event(_))
    }

    /// The largest difference from `level` that does not matter.
    pub fn small(self, level: Option<Estimate>) -> f64 {
        if self.is_proportion() {
            SMALL_EDGE
        } else {
            SMALL_COUNT.max(SMALL_PART * super::figures::part(level))
        }
    }

    /// The largest distance of any of these seats' shares from the even share.
    pub fn unfairness(shares: impl ExactSizeIterator<Item = Option<Estimate>>) -> Option<Estimate> {
        let even = 1.0 / shares.len() as f64;
        shares.map(|share| Some(share?.plus(-even).size())).reduce(|a, b| Some(a?.larger(b?)))?
    }

    pub fn level(self, sample: &Sample) -> Option<Estimate> {
        let seats = sample.tally.rotation.seats;
        let even = even_share(seats);

        match self {
            Self::Unfairness => {
                Self::unfairness((0..seats).map(|seat| sample.share(Measure::SeatPoints(seat))))
            }
            Self::FirstSeatEdge => Some(sample.share(Measure::SeatPoints(0))?.plus(-even)),
            Self::Share => sample.share(Measure::PlayerPoints(0)),
            Self::Draws => sample.rate(Measure::Draws),
            Self::Unfinished => sample.unfinished_rate(),
            Self::Turns => sample.mean(Measure::Turns, None),
            Self::Event(event) => sample.mean(Measure::Event(event), None),
        }
    }

    /// `b − a`. Given their `pair`, the dice that both samples share cancel out of the interval.
    pub fn difference(self, a: &Sample, b: &Sample, pair: Option<&Pair>) -> Option<Estimate> {
        let unpaired = self.level(b)?.minus(self.level(a)?);
        let Some(pair) = pair.filter(|_| !unpaired.is_exact()) else {
            return Some(unpaired);
        };
        let rotations = a.tally.rotations;
        let games = a.tally.rotation.games as u64;
        let confidence = b.confidence;
        let [moments_a, moments_b] = [a, b].map(|sample| move |measure| sample.moments(measure));
        let of_shares = |points: Measure| {
            let products = pair.products(points);
            let wholes = pair.products(Measure::Finished).a_by_b;
            let crossed = Crossed {
                parts: products.a_by_b,
                part_a_whole_b: products.a_by_finished_b,
                whole_a_part_b: products.b_by_finished_a,
                wholes,
            };
            differences::of_proportions(
                &a.ratio(points),
                &b.ratio(points),
                crossed,
                games,
                confidence,
            )
        };
        let of_rates = |measure: Measure| {
            let [a, b] = [moments_a(measure), moments_b(measure)]
                .map(|count| Ratio::of_fixed(count, games, rotations));
            let each = u128::from(games);
            let crossed = Crossed {
                parts: pair.products(measure).a_by_b,
                part_a_whole_b: a.part.sum * each,
                whole_a_part_b: b.part.sum * each,
                wholes: a.whole.squares,
            };
            differences::of_proportions(&a, &b, crossed, games, confidence)
        };
        let of_means = |measure| {
            differences::of_means(
                moments_a(measure),
                moments_b(measure),
                pair.products(measure).a_by_b,
                (rotations, games),
                confidence,
            )
        };
        let [seats_a, seats_b] = [a, b].map(|sample| sample.tally.rotation.seats);
        match self {
            Self::Unfairness
                if seats_a == 2
                    && seats_b == 2
                    && a.count(Measure::NoWinner) + b.count(Measure::NoWinner) == 0 =>
            {
                let edges = [Self::FirstSeatEdge.level(a)?, Self::FirstSeatEdge.level(b)?];
                let shift = of_shares(Measure::SeatPoints(0))?;
                Some(match edges {
                    [a, b] if a.low > 0.0 && b.low > 0.0 => shift,
                    [a, b] if a.high < 0.0 && b.high < 0.0 => shift.negated(),
                    // A distance from even cannot move further than the share does.
                    _ => Estimate {
                        low: unpaired.low.max(-shift.reach()),
                        high: unpaired.high.min(shift.reach()),
                        ..unpaired
                    },
                })
            }
            Self::Unfairness => Some(unpaired),
            Self::FirstSeatEdge => Some(
                of_shares(Measure::SeatPoints(0))?.plus(even_share(seats_a) - even_share(seats_b)),
            ),
            Self::Share => of_shares(Measure::PlayerPoints(0)),
            Self::Draws => of_rates(Measure::Draws),
            Self::Unfinished => of_rates(Measure::Finished).map(Estimate::negated),
            Self::Turns => of_means(Measure::Turns),
            Self::Event(event) => of_means(Measure::Event(event)),
        }
    }
}
