//! Notes on what an exact answer assumes.

use crate::catalogue::{Bounds, Change};
use crate::explain::words;
use crate::game::{GameSpec, Value};
use crate::solve::Cap;

/// `max_red=2 and max_amber=2`.
pub fn bounds_listed(bounds: &Bounds) -> String {
    words::listed(
        &bounds.iter().map(|(option, most)| format!("{option}={most}")).collect::<Vec<_>>(),
    )
}

/// Each follows "with".
pub fn bound_titles(spec: &GameSpec, bounds: &Bounds) -> Vec<String> {
    let change = |&(key, most): &(&str, u32)| Change { key: key.into(), value: Value::Whole(most) };
    bounds.iter().map(|bound| spec.change_title(&change(bound))).collect()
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

/// The note on how the solver treats `max_turns`, if that could matter.
pub fn cap_note(cap: Cap, max_turns: u32) -> Option<String> {
    match cap {
        Cap::Irrelevant => None,
        Cap::Played => Some(format!(
            "The solver plays with max_turns={max_turns} in mind, and takes an unfinished game to be as good as a draw, or with no rival as a loss."
        )),
        Cap::Unchecked => Some(format!(
            "The solver plays as if there were no max_turns. A losing player might gain by stalling until turn {max_turns}; the game is too large to check that."
        )),
    }
}
