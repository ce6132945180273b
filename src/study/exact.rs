//! Exact figures for a variant, with the bounds and doubts that come with them.

use crate::catalogue::{Bounds, Entry, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Solver;
use crate::explain::words;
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
    for player in sampled.players.iter_mut().filter(|player| player.mind.is_solved()) {
        let (_, traits) = player.name.split_at(player.name.find(':').unwrap_or(player.name.len()));
        if let Ok(default) = entry.player(&format!("{}{traits}", entry.default_player())) {
            *player = default;
        }
    }
    error.cause = format!("{} has no exact answer here, as {}", variant.game, error.cause);
    error.fix(format!("`{}` gives an estimate.", entry.command("run", &sampled)))
}

/// `max_red=2 and max_amber=2`.
pub fn bounds_listed(bounds: &Bounds) -> String {
    words::listed(
        &bounds.iter().map(|(option, most)| format!("{option}={most}")).collect::<Vec<_>>(),
    )
}

/// The note on bounds that were assumed without checking their effect.
pub fn bounds_note(bounds: &Bounds) -> Option<String> {
    (!bounds.is_empty()).then(|| {
        format!(
            "This assumes {} for every player, as exact methods need a limit. It may matter: try others with `--set`.",
            bounds_listed(bounds)
        )
    })
}

pub fn cap_note(cap: Cap, max_turns: u32) -> Option<String> {
    match cap {
        Cap::Irrelevant => None,
        Cap::Played => Some(format!(
            "The solver plays with max_turns={max_turns} in mind, and takes an unfinished game to be as good as a draw."
        )),
        Cap::Unchecked => Some(format!(
            "The solver plays as if there were no max_turns. A losing player might gain by stalling until turn {max_turns}; the game is too large to check that."
        )),
    }
}
