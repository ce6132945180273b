//! What a comparison allows one to conclude. Variants are given by their index.

use super::{Comparison, FEW};
use crate::catalogue::Axis;
use crate::catalogue::Entry;
use crate::game::Value;
use crate::measure::paired::PairedMetric;
use crate::measure::unfinished::MANY_UNFINISHED;
use crate::stats::Estimate;

/// A comparison, with the verdicts that are given at every level of play.
pub struct JudgedComparison {
    pub comparison: Comparison,
    /// `None` if fewer than two variants have a finished game.
    pub ranking: Option<RankVerdict>,
    pub attribution: Option<Attribution>,
}

impl JudgedComparison {
    /// `entry` is the first variant's game.
    pub(super) fn of(comparison: Comparison, entry: &Entry) -> Self {
        Self {
            ranking: RankVerdict::of(&comparison),
            attribution: Attribution::of(&comparison, entry),
            comparison,
        }
    }
}

/// Which variants are the fairest or, where there are no rivals, the easiest.
pub enum RankVerdict {
    /// Some variants rank above others. Several may tie for first.
    Ranked { first: Vec<usize>, last: usize },
    /// No variant is shown to rank above another.
    Tied { gap: RankGap },
}

/// The largest difference that tied variants could still have.
pub enum RankGap {
    Zero,
    Negligible(f64),
    Inconclusive(f64),
}

impl RankVerdict {
    fn of(comparison: &Comparison) -> Option<Self> {
        let ranking = comparison.ranking();
        let [(first, _), .., (last, last_rank)] = ranking[..] else { return None };
        if last_rank > 1 {
            let first = ranking.iter().filter(|&&(_, rank)| rank == 1).map(|&(variant, _)| variant);
            return Some(Self::Ranked { first: first.collect(), last });
        }
        let gaps = ranking[1..].iter().map(|&(other, _)| {
            comparison.fall(first, other).map_or(f64::INFINITY, |gap| gap.reach())
        });
        let gap = match gaps.fold(0.0, f64::max) {
            0.0 => RankGap::Zero,
            reach if reach <= comparison.small(comparison.criterion()) => {
                RankGap::Negligible(reach)
            }
            reach => RankGap::Inconclusive(reach),
        };
        Some(Self::Tied { gap })
    }
}

/// Where one variant combines the changes of others: what each of those does alone.
pub struct Attribution {
    pub whole: usize,
    pub parts: Vec<(usize, Contribution)>,
    /// The part that does more than every other, beyond noise.
    pub leader: Option<usize>,
}

pub enum Contribution {
    /// The shift in the first seat's edge.
    EdgeShift(Estimate),
    /// The rate of games with another result. It is used if the whole does not shift the edge.
    ChangedResults(Estimate),
}

impl Attribution {
    fn of(comparison: &Comparison, entry: &Entry) -> Option<Self> {
        let [first] = &comparison.rows[0].changes[..] else { return None };
        let (whole, parts) = entry.option_or_trait(&first.key).ok()?.combination.as_ref()?;
        let find = |value: &Value| {
            comparison
                .rows
                .iter()
                .skip(1)
                .position(|row| row.changes[0].value == *value)
                .map(|place| place + 1)
        };
        let whole = find(whole)?;
        let parts: Vec<usize> = parts.iter().map(find).collect::<Option<_>>()?;
        let changed = |part: usize| Some(comparison.rows[part].against_first.as_ref()?.changed?.1);
        let edge = |part: usize| comparison.difference(part, PairedMetric::FirstSeatEdge);
        let shift = edge(whole)
            .filter(|_| comparison.effect(whole, PairedMetric::FirstSeatEdge).is_change());
        let leads = |part: usize, other: usize| match shift {
            Some(shift) => comparison
                .between(other, part, PairedMetric::FirstSeatEdge)
                .is_some_and(|gap| if shift.value > 0.0 { gap.low > 0.0 } else { gap.high < 0.0 }),
            None => changed(part)
                .zip(changed(other))
                .is_some_and(|(mine, theirs)| mine.low > theirs.high),
        };
        let leader = parts
            .iter()
            .copied()
            .find(|&part| parts.iter().all(|&other| other == part || leads(part, other)));
        let contribution = |part: usize| match shift {
            Some(_) => edge(part).map(Contribution::EdgeShift),
            None => changed(part).map(Contribution::ChangedResults),
        };
        let parts =
            parts.iter().map(|&part| Some((part, contribution(part)?))).collect::<Option<_>>()?;
        Some(Self { whole, parts, leader })
    }
}

/// How far a figure ranges over many variants.
pub enum FigureRange {
    /// Some variant moves it. These are the lowest and the highest variant, with their values.
    Between([(usize, Estimate); 2]),
    /// No variant moves it from the first by more than this.
    Negligible(f64),
    Inconclusive,
}

impl FigureRange {
    pub(super) fn of_main_figures(comparison: &Comparison) -> Vec<(PairedMetric, Self)> {
        comparison
            .metrics()
            .into_iter()
            .filter(|metric| !metric.is_a_gap() && !matches!(metric, PairedMetric::Event(_)))
            .filter_map(|metric| Some((metric, Self::of(comparison, metric)?)))
            .filter(|(metric, range)| {
                !matches!(metric, PairedMetric::Score(_)) || matches!(range, Self::Between(_))
            })
            .collect()
    }

    fn of(comparison: &Comparison, metric: PairedMetric) -> Option<Self> {
        let others = 1..comparison.rows.len();
        if !others.clone().any(|variant| comparison.effect(variant, metric).is_change()) {
            if others.clone().any(|variant| comparison.hangs_on_a_tie(variant, metric)) {
                return Some(Self::Inconclusive);
            }
            let reach = others
                .map(|variant| Some(comparison.difference(variant, metric)?.reach()))
                .reduce(|a: Option<f64>, b| Some(a?.max(b?)))?;
            let negligible = reach.filter(|&reach| reach <= comparison.small(metric));
            return Some(negligible.map_or(Self::Inconclusive, Self::Negligible));
        }
        let values = (0..comparison.rows.len())
            .filter_map(|variant| Some((variant, comparison.level(variant, metric)?)));
        let by_value =
            |a: &(usize, Estimate), b: &(usize, Estimate)| a.1.value.total_cmp(&b.1.value);
        Some(Self::Between([values.clone().min_by(by_value)?, values.max_by(by_value)?]))
    }
}

/// The axes whose values changed no game. With one axis and a few variants there are none, as
/// each variant is then reported by itself.
pub(super) fn idle_axes(axes: &[Axis], comparison: &Comparison) -> Vec<usize> {
    let is_idle = |axis: usize| {
        let stride: usize = axes[axis + 1..].iter().map(|later| later.values.len()).product();
        // A variant's twin differs from it only in having the first value of this axis.
        let twin = |variant: usize| variant - variant / stride % axes[axis].values.len() * stride;
        comparison
            .rows
            .iter()
            .enumerate()
            .all(|(variant, row)| row.sample.tally == comparison.rows[twin(variant)].sample.tally)
    };
    (0..axes.len())
        .filter(|&axis| (axes.len() > 1 || comparison.rows.len() > FEW) && is_idle(axis))
        .collect()
}

pub struct UnfinishedGames {
    /// The variants in which no game finished.
    pub never_finished: Vec<usize>,
    /// Of the others, the one with the most unfinished games, if those are many.
    pub most: Option<MostUnfinished>,
}

pub struct MostUnfinished {
    pub variant: usize,
    pub rate: Estimate,
    pub first_seat_share: Estimate,
    /// Whether another variant is so near in the ranking that those games could swap the two.
    pub could_overturn: bool,
}

impl UnfinishedGames {
    pub(super) fn of(comparison: &Comparison) -> Self {
        let (never_finished, others): (Vec<usize>, Vec<usize>) = (0..comparison.rows.len())
            .partition(|&variant| comparison.rows[variant].figures.seats[0].share.is_none());
        Self { never_finished, most: MostUnfinished::among(comparison, &others) }
    }
}

impl MostUnfinished {
    fn among(comparison: &Comparison, variants: &[usize]) -> Option<Self> {
        let rates = variants.iter().filter_map(|&variant| {
            Some((variant, comparison.rows[variant].figures.unfinished_rate?))
        });
        let (variant, rate) = rates.max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        let first_seat_share = comparison.rows[variant].figures.seats[0].share?;
        let level = |variant| comparison.level(variant, comparison.criterion());
        let overlaps = |other: usize| {
            level(other)
                .zip(level(variant))
                .is_some_and(|(other, own)| (other.value - own.value).abs() < rate.value)
        };
        // An unfinished game could have paid any amount.
        let could_overturn = variants.iter().any(|&other| {
            other != variant && (overlaps(other) || comparison.criterion().is_of_payoffs())
        });
        (rate.value > MANY_UNFINISHED).then_some(Self {
            variant,
            rate,
            first_seat_share,
            could_overturn,
        })
    }
}
