//! Best play in a game whose options must be bounded to solve it: the bounds are loosened until they stop mattering.

use super::exact::{self, Solved};
use super::objective::{Advantage, Objective};
use crate::catalogue::{Entry, Variant};
use crate::error::{Kind, Result};
use crate::executor::Solver;
use crate::measure::figures::Figures;
use crate::solve::Detail;

/// The answer is settled when looser bounds cannot be expected to move it by this much.
pub const TOLERANCE: f64 = 0.001;

/// Bounds rise by two at a time, as one more of an item often helps only together with another.
const STEP: u32 = 2;

/// Settling is tried only if the game at this level has few enough positions.
const TRIAL_LEVEL: u32 = 8;
const MAX_KEYS: u64 = 120_000_000;

/// From the figures of a solved table. Any `baseline` that it needs is solved within the same bounds.
pub fn solved_advantage(
    entry: &Entry,
    objective: Objective,
    figures: Figures,
    baseline: &Variant,
    solver: &Solver,
) -> Result<Advantage> {
    let baseline = Variant { rules: figures.rules.clone(), ..baseline.clone() };
    objective.advantage(figures, || {
        Ok(exact::solve_in_detail(
            entry,
            &baseline,
            Entry::LEAST_LEVEL,
            Detail::WithoutLengths,
            solver,
        )?
        .figures)
    })
}

pub fn can_settle(entry: &Entry, variant: &Variant) -> bool {
    is_affordable(entry, variant, TRIAL_LEVEL)
}

/// Solves one table of best players, loosening its bounds while that is affordable. Also returns whether looser bounds were found
/// not to matter.
pub fn settle(entry: &Entry, variant: &Variant, solver: &Solver) -> Result<(Solved, bool)> {
    solve(entry, variant, can_settle(entry, variant), Detail::Whole, solver)
}

fn is_affordable(entry: &Entry, variant: &Variant, level: u32) -> bool {
    entry.keys(&entry.bounded(variant, level).0).is_ok_and(|keys| keys <= MAX_KEYS)
}

/// The answer under the loosest bounds tried, and whether it had settled by then.
pub fn solve(
    entry: &Entry,
    variant: &Variant,
    settles: bool,
    detail: Detail,
    solver: &Solver,
) -> Result<(Solved, bool)> {
    let mut level = Entry::LEAST_LEVEL;
    let value_at = |level| solver.value(entry, &entry.bounded(variant, level).0);
    let mut value = value_at(level)?;
    let mut moves = Vec::new();
    let is_bounded = !entry.bounded(variant, level).1.is_empty();
    while settles
        && is_bounded
        && !has_settled(&moves)
        && is_affordable(entry, variant, level + STEP)
    {
        let looser = match value_at(level + STEP) {
            Err(error) if error.kind == Kind::Unsolvable => break,
            looser => looser?,
        };
        moves.push((looser - value).abs());
        level += STEP;
        value = looser;
    }
    Ok((exact::solve_in_detail(entry, variant, level, detail, solver)?, has_settled(&moves)))
}

/// `moves` are the changes in the answer each time that the bounds rose. It has settled when the
/// last is within the tolerance, and so is the sum of all that would follow at that rate of decay.
fn has_settled(moves: &[f64]) -> bool {
    match *moves {
        [.., last] if last < TOLERANCE / 20.0 => true,
        [.., before, last] => last < TOLERANCE && last <= before / 2.0,
        _ => false,
    }
}
