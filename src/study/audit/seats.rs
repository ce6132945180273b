//! The edge of each seat, at each level of play.

use super::auditor::Auditor;
use super::evidence::Evidence;
use super::finding::{Finding, FindingStatus, FlawThreshold, Topic, most_decisive};
use super::level::{MeasuredLevel, Strength};
use super::result::CheckResult;
use crate::catalogue::Variant;
use crate::error::{Error, Result};
use crate::measure::Metric;
use crate::measure::data::Datum;
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;

pub struct SeatBalance {
    /// From the weakest play to the strongest.
    pub levels: Vec<MeasuredLevel>,
    pub is_search_over_budget: bool,
    /// Why the solver gave no best play, in a game with decisions.
    pub solver_refusal: Option<Error>,
    /// The edge that was judged, or `None` in a game with one seat.
    pub edge: Option<SeatEdge>,
    /// The edge under best play, if that is sound where `edge` is a flaw.
    pub evened_out: Option<SeatEdge>,
}

/// The seat whose share lies furthest from even.
pub struct SeatEdge {
    pub variant: Variant,
    pub seat: usize,
    /// `None` if no game finished.
    pub share: Option<Estimate>,
}

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let levels = auditor.levels()?;
    for level in levels {
        result.data.add_table(&level.place(), &level.figures);
    }
    let has_decisions = !auditor.entry.spec.has_no_decisions;
    let has_search = levels.iter().any(|level| level.strength == Strength::Search);
    let mut balance = Box::new(SeatBalance {
        levels: levels.to_vec(),
        is_search_over_budget: has_decisions && !has_search,
        solver_refusal: if has_decisions { auditor.best()?.err().cloned() } else { None },
        edge: None,
        evened_out: None,
    });
    if auditor.seats == 1 {
        let evidence = Evidence::Seats(balance);
        result.findings.push(Finding::new(Topic::Seats, FindingStatus::NotApplicable, evidence));
        return Ok(());
    }

    let levels = auditor.informative_levels()?;
    let threshold = FlawThreshold::at_most(auditor.threshold("seats"), 0.25);
    let statuses: Vec<FindingStatus> =
        levels.iter().map(|level| threshold.judge(unfairness(level).estimate)).collect();
    let chosen = most_decisive(&statuses);
    let is_evened_out = statuses[chosen] == FindingStatus::Flaw
        && levels[0].is_best()
        && statuses[0] == FindingStatus::Sound;
    balance.edge = Some(largest_edge(auditor, levels[chosen]));
    balance.evened_out = is_evened_out.then(|| largest_edge(auditor, levels[0]));
    let weight = if is_evened_out { 0.45 } else { 0.9 };
    let figure = unfairness(levels[chosen]);
    let evidence = Evidence::Seats(balance);
    result.findings.push(Finding::judged(Topic::Seats, evidence, figure, threshold, weight));
    Ok(())
}

fn unfairness(level: &MeasuredLevel) -> Datum {
    let shares = level.figures.seats.iter().map(|seat| seat.share);
    Datum {
        at: level.place(),
        metric: Metric::Unfairness,
        estimate: PairedMetric::unfairness(shares),
    }
}

fn largest_edge(auditor: &Auditor, level: &MeasuredLevel) -> SeatEdge {
    let share = |seat: usize| level.figures.seats[seat].share;
    // Two seats lie equally far from even, so a small bias picks the one that is ahead.
    let distance = |seat: usize| {
        share(seat)
            .map_or(0.0, |share| (share.value - auditor.even_share()).abs() + 1e-9 * share.value)
    };
    let seat =
        (0..auditor.seats).rev().max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    SeatEdge { variant: level.variant.clone(), seat, share: share(seat) }
}
