//! Worth under best play, solved anew at each price.

use super::Inquiry;
use super::curve::{Curve, Level, Point};
use crate::catalogue::{Entry, Variant};
use crate::error::{Kind, Result};
use crate::executor::{Executor, Solver};
use crate::explain::words;
use crate::solve::{Cap, Detail};
use crate::study::exact::{self, Solved};

/// The answer is settled when looser bounds cannot be expected to move it by this much.
const TOLERANCE: f64 = 0.001;

/// Bounds rise by two at a time, as one more of an item often helps only together with another.
const STEP: u32 = 2;

/// Settling is tried only if the game at this level has few enough positions.
const TRIAL_LEVEL: u32 = 8;
const MAX_KEYS: u64 = 120_000_000;

pub fn curve(inquiry: &Inquiry, executor: &Executor) -> Result<Curve> {
    let optimal = inquiry.entry.player("optimal")?;
    let table = |price| inquiry.table(price, &optimal, &optimal);
    let settles = can_settle(inquiry.entry, &table(inquiry.today)?);
    executor.progress.stage("Solving each price", Some(inquiry.prices.len() as u64));
    let results = executor.solve_each(&inquiry.prices, |&price, solver| {
        let variant = table(price)?;
        // Only today's lengths are charted.
        let detail = if price == inquiry.today { Detail::Whole } else { Detail::WithoutLengths };
        let (solved, settled) = solve(inquiry.entry, &variant, (settles, detail), solver)?;
        let settled = (!solved.figures.bounds.is_empty()).then_some(settled);
        Ok((Point { settled, ..Point::new(inquiry, price, variant, solved.figures) }, solved.cap))
    });

    let (mut points, mut cap) = (Vec::new(), Cap::Irrelevant);
    for result in results {
        match result {
            Ok((point, its_cap)) => {
                points.push(point);
                cap = cap.max(its_cap);
            }
            Err(error) if error.kind == Kind::Interrupted && !points.is_empty() => {}
            Err(error) => return Err(error),
        }
    }
    let mut notes = vec![method(&points)];
    notes.extend(crate::explain::exact::cap_note(cap, inquiry.worth.rules.max_turns()));
    Ok(Curve::new(inquiry, Level::Best, points, notes))
}

fn can_settle(entry: &Entry, variant: &Variant) -> bool {
    is_affordable(entry, variant, TRIAL_LEVEL)
}

/// One table of best players as `worth` solves it, and whether any bounds were found not to matter.
pub fn settle(entry: &Entry, variant: &Variant, solver: &Solver) -> Result<(Solved, bool)> {
    solve(entry, variant, (can_settle(entry, variant), Detail::Whole), solver)
}

fn is_affordable(entry: &Entry, variant: &Variant, level: u32) -> bool {
    entry.keys(&entry.bounded(variant, level).0).is_ok_and(|keys| keys <= MAX_KEYS)
}

/// The answer under the loosest bounds tried, and whether it had settled by then.
fn solve(
    entry: &Entry,
    variant: &Variant,
    (settles, detail): (bool, Detail),
    solver: &Solver,
) -> Result<(Solved, bool)> {
    let mut level = Entry::LEAST_LEVEL;
    let value_at = |level| solver.value(entry, &entry.bounded(variant, level).0);
    let (mut value, mut moves) = (value_at(level)?, Vec::new());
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
        (level, value) = (level + STEP, looser);
    }
    Ok((exact::solve_in_detail(entry, variant, (level, detail), solver)?, has_settled(&moves)))
}

/// The last move was within the tolerance, and so is all that would follow at its rate of decay.
fn has_settled(moves: &[f64]) -> bool {
    match *moves {
        [.., last] if last < TOLERANCE / 20.0 => true,
        [.., before, last] => last < TOLERANCE && last <= before / 2.0,
        _ => false,
    }
}

fn method(points: &[Point]) -> String {
    let today = &points[0];
    let mut unsettled: Vec<u32> = points
        .iter()
        .filter(|point| point.settled == Some(false))
        .map(|point| point.price)
        .collect();
    unsettled.sort_unstable();
    let (solved, bounds) = (
        "Best play is solved exactly at each price",
        crate::explain::exact::bounds_listed(&today.bounds),
    );
    let raised = format!(
        "{solved}, with its limits raised until the answer moved by less than {}: at today's price, to {bounds}.",
        words::points_at_most(TOLERANCE)
    );
    if today.bounds.is_empty() {
        format!("{solved}.")
    } else if unsettled.is_empty() {
        raised
    } else if unsettled.len() == points.len() {
        format!(
            "{solved}. {}",
            crate::explain::exact::bounds_note(&today.bounds).unwrap_or_default()
        )
    } else {
        let prices: Vec<String> = unsettled.iter().map(u32::to_string).collect();
        format!(
            "{raised} At {} it had not settled when the game grew too large, so the limits may matter there.",
            words::listed(&prices)
        )
    }
}
