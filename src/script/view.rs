//! What a seat is shown of a scripted game, as data and in words.

use mlua::Value;

use super::machine::Slot;
use super::piles::Tabletop;
use super::state::State;
use super::values::{graph_to_json, to_graph, to_json};
use crate::game::{Seat, Viewer};

/// Only a game that can have secrets has these in its view.
pub const MEMORY: [&str; 2] = ["seen", "history"];

pub fn show(state: &State, seat: Seat, viewer: &mut impl Viewer) {
    let Some(Slot { number, machine }) = state.laid_out() else { return };
    let (shared, piles, question, teams, factions, out): (
        Value,
        Value,
        Value,
        Value,
        Value,
        Value,
    ) = machine.ask("view", (*number, seat.0 + 1));
    for (name, data) in [("state", shared), ("piles", piles)] {
        let graph = machine.unless_failed(to_graph(&data));
        let json = || machine.unless_failed(graph_to_json(&graph));
        viewer.graph(name, &graph, json);
    }
    for (name, data) in
        [("question", question), ("teams", teams), ("factions", factions), ("out", out)]
    {
        if !data.is_nil() {
            viewer.data(name, || machine.unless_failed(to_json(&data)));
        }
    }
    let Tabletop { piles, history } = &state.table;
    if history.is_kept() {
        viewer.memory(MEMORY[0], Default::default, || history.last_seen_by(seat, piles));
        viewer.memory(MEMORY[1], || history.memory_of(seat), || history.shown_to(seat, piles));
    }
}
