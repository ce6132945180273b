//! Who wins, at each level of play: the edge of each seat, team and faction, or a co-operative table's
//! win rate.

use super::auditor::Auditor;
use super::balance::Edge;
use super::balance::{Among, Balance};
use super::evidence::Evidence;
use super::evidence::SeatBalance;
use super::finding::FlawThreshold;
use super::finding::{Finding, FindingStatus, Topic};
use super::result::CheckResult;
use crate::error::Result;
use crate::game::Sides;
use crate::lab::Level;
use crate::lab::objective::Yardstick;
use crate::measure::Metric;
use crate::measure::data::Datum;
use crate::study::ties;

pub fn check(auditor: &Auditor, result: &mut CheckResult) -> Result<()> {
    let levels = auditor.levels()?;
    for level in levels {
        result.data.add_table(&level.place(), &level.figures);
        for tied in ties::figures(auditor.executor, &level.variant, ties::OUTCOMES)? {
            let metric = tied.metric.metric(&auditor.entry.spec);
            result.data.hang_on_a_tie(&level.place(), &metric, |figure| tied.widened(figure));
        }
    }
    let spec = &auditor.entry.spec;
    let has_decisions = !spec.has_no_decisions;
    let has_search = levels.iter().any(|level| level.level == Level::Search);
    let solver_refusal = if has_decisions { auditor.best()?.err().cloned() } else { None };
    let evidence = |balance| {
        Evidence::Seats(Box::new(SeatBalance {
            levels: levels.to_vec(),
            is_search_over_budget: has_decisions && !has_search,
            solver_refusal,
            balance,
        }))
    };
    let seats_can_differ = match spec.game_type.sides {
        Sides::Competitive | Sides::DealtTeams => auditor.seats > 1,
        Sides::Teams(_) => spec.game_type.payoffs.is_some(),
        Sides::Cooperative => false,
    };
    result.findings.push(match seats_can_differ {
        true => judge(auditor, Among::Seats, |balance| evidence(Some(balance)))?,
        false => Finding::new(Topic::Seats, FindingStatus::NotApplicable, evidence(None)),
    });

    if spec.game_type.sides == Sides::Cooperative {
        result.findings.push(difficulty(auditor)?);
    }
    for (among, names) in [(Among::Teams, &spec.teams), (Among::Factions, &spec.factions)] {
        if names.len() > 1 {
            result.findings.push(judge(auditor, among, |balance| Evidence::Sides(balance.into()))?);
        }
    }
    Ok(())
}

/// How hard a game should be is for its designer to say, so this is never a flaw.
fn difficulty(auditor: &Auditor) -> Result<Finding> {
    let level = auditor.informative_levels()?[0];
    let weakest = auditor.levels()?.iter().take(1).filter(|weakest| weakest.level != level.level);
    let evidence = Evidence::Difficulty([level].into_iter().chain(weakest).cloned().collect());
    let figure =
        Datum { at: level.place(), metric: Metric::WinRate, estimate: level.figures.win_rate };
    Ok(Finding {
        figure: Some(figure),
        ..Finding::new(Topic::Difficulty, FindingStatus::Noted, evidence)
    })
}

pub fn judge(
    auditor: &Auditor,
    among: Among,
    evidence: impl FnOnce(Balance) -> Evidence,
) -> Result<Finding> {
    let levels = auditor.informative_levels()?;
    let edges: Vec<Edge> = levels.iter().map(|level| Edge::of(level, among)).collect();
    // A win or a loss has a standard deviation of a half.
    let has_payoffs = edges.iter().any(|edge| edge.yardstick == Yardstick::Payoff);
    let unit = if has_payoffs { 2.0 * auditor.scale()?.top() } else { 1.0 };
    let threshold = FlawThreshold::at_most(auditor.threshold("seats") * unit, 0.25 * unit);
    let mut statuses = Vec::new();
    for (level, edge) in levels.iter().zip(&edges) {
        let status = threshold.judge(edge.size);
        statuses.push((status, auditor.weakness_on_results(level, status)?));
    }
    let chosen = Auditor::most_decisive(&levels, &statuses);
    let is_evened_out = statuses[chosen] == (FindingStatus::Flaw, None)
        && (levels[0].is_best() || levels[0].is_learned())
        && statuses[0] == (FindingStatus::Sound, None);
    let edge = &edges[chosen];
    let evidence = evidence(Balance {
        edge: edge.clone(),
        evened_out: is_evened_out.then(|| edges[0].clone()),
    });
    let topic = match among {
        Among::Seats => Topic::Seats,
        Among::Teams => Topic::Teams,
        Among::Factions => Topic::Factions,
    };
    let weight = if is_evened_out { 0.45 } else { 0.9 };
    let datum = |metric, estimate| Datum { at: levels[chosen].place(), metric, estimate };
    let metric = edge.metric(auditor);
    let size = datum(metric.clone().unwrap_or(Metric::Unfairness), edge.size);
    let mut finding = Finding::judged(topic, evidence, size, threshold, weight);
    if let Err(own) = metric {
        let is_behind = edge.figure().is_some_and(|figure| figure.value < edge.even);
        finding.threshold = Some(edge.even + if is_behind { -threshold.at } else { threshold.at });
        finding.figure = Some(datum(own, edge.figure()));
    }
    Ok(finding.withheld(statuses[chosen].1))
}

impl Edge {
    /// The metric that holds its size, or else that of its own figure.
    fn metric(&self, auditor: &Auditor) -> Result<Metric, Metric> {
        let factions = &auditor.entry.spec.factions;
        match (self.among, self.yardstick) {
            (Among::Teams, _) => Ok(Metric::Unfairness),
            (Among::Seats, Yardstick::Share) if factions.is_empty() => Ok(Metric::Unfairness),
            (Among::Seats, Yardstick::Share) => Err(Metric::SeatShare(self.place)),
            (Among::Seats, Yardstick::WinRate) => Err(Metric::SeatWinRate(self.place)),
            (Among::Seats, Yardstick::Payoff) => Ok(Metric::PayoffGap),
            (Among::Factions, Yardstick::Share) => Ok(Metric::FactionUnfairness),
            (Among::Factions, Yardstick::WinRate) => {
                Err(Metric::FactionWinRate(factions[self.place].clone()))
            }
            (Among::Factions, Yardstick::Payoff) => {
                Err(Metric::FactionPayoff(factions[self.place].clone()))
            }
        }
    }
}
