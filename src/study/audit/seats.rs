//! Who wins, at each level of play: the edge of each seat, team and faction, or a co-operative table's
//! win rate.

use super::auditor::Auditor;
use super::balance::{self, Among, Balance};
use super::evidence::Evidence;
use super::finding::{Finding, FindingStatus, Topic};
use super::level::MeasuredLevel;
use crate::lab::Level;
use super::result::CheckResult;
use crate::error::{Error, Result};
use crate::game::Sides;
use crate::measure::Metric;
use crate::measure::data::Datum;
use crate::study::ties;

pub struct SeatBalance {
    /// From the weakest play to the strongest.
    pub levels: Vec<MeasuredLevel>,
    pub is_search_over_budget: bool,
    /// Why the solver gave no best play, in a game with decisions.
    pub solver_refusal: Option<Error>,
    /// `None` where each seat only does as its side does.
    pub balance: Option<Balance>,
}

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
        true => balance::judge(auditor, Among::Seats, |balance| evidence(Some(balance)))?,
        false => Finding::new(Topic::Seats, FindingStatus::NotApplicable, evidence(None)),
    });

    if spec.game_type.sides == Sides::Cooperative {
        result.findings.push(difficulty(auditor)?);
    }
    for (among, names) in [(Among::Teams, &spec.teams), (Among::Factions, &spec.factions)] {
        if names.len() > 1 {
            result
                .findings
                .push(balance::judge(auditor, among, |balance| Evidence::Sides(balance.into()))?);
        }
    }
    Ok(())
}

/// How hard a game should be is for its designer to say, so this is never a flaw.
fn difficulty(auditor: &Auditor) -> Result<Finding> {
    let level = auditor.informative_levels()?[0];
    let weakest =
        auditor.levels()?.iter().take(1).filter(|weakest| weakest.level != level.level);
    let evidence = Evidence::Difficulty([level].into_iter().chain(weakest).cloned().collect());
    let figure =
        Datum { at: level.place(), metric: Metric::WinRate, estimate: level.figures.win_rate };
    Ok(Finding {
        figure: Some(figure),
        ..Finding::new(Topic::Difficulty, FindingStatus::Noted, evidence)
    })
}
