//! Exact figures for a variant, with the bounds and doubts that come with them.

use crate::catalogue::{Entry, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Solver;
use crate::measure::figures::{Figures, part};
use crate::solve::{Cap, Detail, NEGLIGIBLE};

pub struct Solved {
    pub figures: Figures,
    pub cap: Cap,
}

/// Solves the variant with its unlimited options bounded at `level`.
pub fn solve(entry: &Entry, variant: &Variant, level: u32, solver: &Solver) -> Result<Solved> {
    solve_in_detail(entry, variant, (level, Detail::Whole), solver)
}

pub fn solve_in_detail(
    entry: &Entry,
    variant: &Variant,
    (level, detail): (u32, Detail),
    solver: &Solver,
) -> Result<Solved> {
    let (bounded, bounds) = entry.bounded(variant, level);
    let (forecasts, cap) = solver.forecasts(entry, &bounded, detail)?;
    let shown = if bounds.is_empty() { variant } else { &bounded };
    let figures = Figures::exact(&entry.spec, shown, bounds, &forecasts);
    if cap == Cap::Unchecked && part(figures.unfinished_rate) > NEGLIGIBLE {
        let cap = variant.rules.max_turns();
        return Err(Error::unsolvable(format!(
            "max_turns={cap} cuts games short, and it is too large to solve with the turn counted"
        ))
        .fix("Raise `max_turns` with `--set`, or the solver's limit with `--memory`."));
    }
    Ok(Solved { figures, cap })
}

/// Completes the solver's refusal, and names the command that answers by simulation.
pub fn refusal(entry: &Entry, variant: &Variant, mut error: Error) -> Error {
    if error.kind != Kind::Unsolvable {
        return error;
    }
    let mut sampled = variant.clone();
    for player in sampled.players.iter_mut().filter(|player| player.kind.is_solved()) {
        let (_, traits) = player.name.split_at(player.name.find(':').unwrap_or(player.name.len()));
        if let Ok(default) = entry.player(&format!("{}{traits}", entry.default_player())) {
            *player = default;
        }
    }
    error.cause = format!("{} has no exact answer here, as {}", variant.game, error.cause);
    error.fix(format!("`{}` gives an estimate.", entry.command("run", &sampled)))
}
