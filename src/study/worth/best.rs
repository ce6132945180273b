//! Worth under best play, solved anew at each price.

use super::curve::{CurveMethod, PricePoint, WorthCurve};
use super::pricing::Pricing;
use crate::error::{Kind, Result};
use crate::executor::Cost;
use crate::lab::Level;
use crate::lab::settling::{can_settle, solve, solved_advantage};
use crate::solve::{Cap, Detail};

pub fn curve(pricing: &Pricing) -> Result<WorthCurve> {
    let executor = pricing.lab.executor;
    let optimal = pricing.lab.entry.player("optimal")?;
    let tables = |price| pricing.tables(price, &optimal, &optimal);
    let settles = can_settle(pricing.lab.entry, &tables(pricing.today)?[0]);
    executor.budget.stage("Solving each price", Cost::solves(pricing.prices.len()));
    let results = executor.solve_each(&pricing.prices, |&price, solver| {
        let tables = tables(price)?;
        // Only today's lengths are charted.
        let detail = if price == pricing.today { Detail::Whole } else { Detail::WithoutLengths };
        let (solved, settled) = solve(pricing.lab.entry, &tables[0], settles, detail, solver)?;
        let settled = (!solved.figures.bounds.is_empty()).then_some(settled);
        let advantage = solved_advantage(
            pricing.lab.entry,
            pricing.lab.objective,
            solved.figures,
            &tables[1],
            solver,
        )?;
        Ok((
            PricePoint { settled, ..PricePoint::new(pricing, price, tables, advantage) },
            solved.cap,
        ))
    });

    let mut points = Vec::new();
    let mut cap = Cap::Irrelevant;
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
    Ok(WorthCurve::new(pricing, Level::Best, points, CurveMethod::Solved { cap }))
}
