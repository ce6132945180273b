//! The goals that the solver can give quickly, for a search under best play.

use super::goal::TuneGoal;
use super::goal::{Measured, of_table};
use crate::catalogue::{Entry, Player, Variant};
use crate::error::Result;
use crate::executor::Solver;
use crate::game::Settings;
use crate::lab::exact;
use crate::measure::Metric;
use crate::stats::Estimate;
use crate::study::worth;

/// Solves each goal that the solver can give, under the tightest bounds, until the total miss
/// passes `cutoff`.
pub fn solve_briefly(
    entry: &Entry,
    rules: &Settings,
    optimal: &Player,
    goals: &[TuneGoal],
    cutoff: f64,
    solver: &Solver,
) -> Result<Measured> {
    let mut measured = Measured::new();
    let mut miss = 0.0;
    let mut has_table = false;
    let seats = entry.seats(rules);
    let table = Variant::one_against(&entry.spec.name, rules, seats, [optimal; 2]);
    let value = |variant: &Variant| {
        solver.value(entry, &entry.playable(variant).0).map(|value| Some(Estimate::exact(value)))
    };
    let is_by_shares = entry.spec.game_type.beyond_shares().is_none();
    // An item's worth comes first: an opponent under a ban has fewer positions to solve.
    let (of_items, others): (Vec<&TuneGoal>, Vec<&TuneGoal>) = goals
        .iter()
        .filter(|goal| goal.metric != Metric::Skill && !goal.metric.is_of_scores())
        .filter(|goal| goal.applies(&entry.spec, seats))
        .partition(|goal| goal.item(&entry.spec).is_some());
    for goal in of_items.into_iter().chain(others) {
        if miss > cutoff {
            break;
        } else if let Some(item) = goal.item(&entry.spec) {
            let worth = value(&worth::table(entry, rules, item, [optimal; 2]))?;
            measured.insert(goal.metric.clone(), worth);
        } else if goal.metric == Metric::SeatShare(0) && is_by_shares {
            measured.insert(goal.metric.clone(), value(&table)?);
        } else if !has_table {
            measured.extend(of_table(
                &exact::solve(entry, &table, Entry::LEAST_LEVEL, solver)?.figures,
            ));
            has_table = true;
        }
        miss += measured.get(&goal.metric).map_or(0.0, |&figure| goal.miss(figure).low);
    }
    Ok(measured)
}
