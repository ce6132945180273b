//! Which figures of best play hang on a tie between equally good moves.
//!
//! `optimal` takes the first of such moves, so those figures say how the moves are listed, and not what
//! the rules do. The table is solved again with players who pick among them evenly.

#[cfg(test)]
mod tests;

use crate::catalogue::{Entry, Player, PlayerKind, Variant};
use crate::error::Result;
use crate::executor::Executor;
use crate::lab::exact;
use crate::measure::figures::part;
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;

/// A game is checked only if solving it weighs no more outcomes than this, which takes a moment.
pub const OUTCOMES: u64 = 300_000;

/// A mean must move by this part of itself to count.
const NOTABLE_PART: f64 = 0.1;

/// Both of its values are exact.
#[derive(Debug, Clone, Copy)]
pub struct TiedFigure {
    pub metric: PairedMetric,
    /// With the first of equally good moves.
    pub first: f64,
    /// The figure when best play picks evenly among equally good moves.
    pub random: f64,
}

impl TiedFigure {
    /// How far the order of the moves may take it. An even pick is taken to go half of the way.
    pub fn swing(&self) -> f64 {
        2.0 * (self.random - self.first)
    }

    /// An estimate of the figure, with an interval that allows for other orders.
    pub fn widened(&self, estimate: Estimate) -> Estimate {
        let least = if self.metric == PairedMetric::FirstSeatEdge { -1.0 } else { 0.0 };
        let most = if self.metric.is_proportion() { 1.0 } else { f64::INFINITY };
        estimate.covering(Estimate::exact((self.first + self.swing()).clamp(least, most)))
    }
}

/// The same table, where each `optimal` player picks evenly among equally good moves.
pub fn at_random(entry: &Entry, variant: &Variant) -> Result<Variant> {
    let player = |player: &Player| match player.kind {
        PlayerKind::Optimal => entry.player(&player.retyped(["ties=random".into()])),
        _ => Ok(player.clone()),
    };
    let players = variant.players.iter().map(player).collect::<Result<_>>()?;
    Ok(Variant { players, ..variant.clone() })
}

/// There are none unless each player is `optimal` or quick to list, and the game takes no more than
/// these `outcomes` to solve.
pub fn figures(executor: &Executor, variant: &Variant, outcomes: u64) -> Result<Vec<TiedFigure>> {
    let kinds = || variant.players.iter().map(|player| &player.kind);
    let is_quick = |kind: &PlayerKind| {
        kind.is_solved() || matches!(kind, PlayerKind::Own { .. } | PlayerKind::Random)
    };
    if !kinds().any(|kind| *kind == PlayerKind::Optimal) || !kinds().all(is_quick) {
        return Ok(Vec::new());
    }
    let entry = executor.entry(variant)?;
    let solve = |variant: &Variant| {
        let solver = executor.solver().weighing_at_most(outcomes);
        exact::solve(entry, variant, Entry::LEAST_LEVEL, &solver).map(|solved| solved.figures)
    };
    let both = solve(variant).and_then(|first| Ok([first, solve(&at_random(entry, variant)?)?]));
    // The question was answered without this, so a failure here must not undo that.
    let Ok(both) = both else { return Ok(Vec::new()) };
    let tied = |metric: PairedMetric| {
        let [first, random] = both.each_ref().map(|of| metric.metric(&entry.spec).estimate(of));
        let of_a_mean = if metric.is_proportion() { 0.0 } else { NOTABLE_PART * part(first) };
        let figure = TiedFigure { metric, first: first?.value, random: random?.value };
        (figure.swing().abs() > metric.small(first).max(of_a_mean)).then_some(figure)
    };
    // Between alike players, the first player's figures repeat the first seat's.
    let is_own = |metric: &PairedMetric| {
        !(variant.has_one_player()
            && matches!(metric, PairedMetric::Share | PairedMetric::PlayerWinRate))
    };
    Ok(PairedMetric::compared(&entry.spec).filter(is_own).filter_map(tied).collect())
}
