//! What a seat is shown of a scripted game.

use mlua::Function;

use super::json::to_json;
use super::machine::Slot;
use super::piles::Tabletop;
use super::raw::Pinned;
use super::sandbox::Sandbox;
use super::state::State;
use crate::game::{Seat, Viewer};

/// Every view has these, even if only as null.
const ALWAYS: [&str; 2] = ["state", "piles"];
const WHERE_THERE_ARE_ANY: [&str; 4] = ["question", "teams", "factions", "out"];

/// Only a game that can have secrets has these in its view.
pub const MEMORY: [&str; 2] = ["seen", "history"];

pub fn show(state: &State, seat: Seat, viewer: &mut impl Viewer) {
    let Some(Slot { number, machine }) = state.laid_out() else { return };
    machine.unless_failed(show_table(&machine.sandbox, Some(*number), seat, viewer));
    let Tabletop { piles, history } = &state.table;
    if history.is_kept() {
        let recall = &mut machine.sandbox.dealer.borrow_mut().recalls[seat.index()];
        viewer.memory(MEMORY[0], Default::default, || {
            recall.catch_up(&state.table).memory.seen(piles)
        });
        viewer.memory(
            MEMORY[1],
            || history.memory_of(seat),
            || recall.catch_up(&state.table).history(piles),
        );
    }
}

/// All but the [`MEMORY`], at a position that has been laid out, or with none at the choice in progress.
pub fn show_table(
    sandbox: &Sandbox,
    position: Option<u32>,
    seat: Seat,
    viewer: &mut impl Viewer,
) -> mlua::Result<()> {
    let part_of_view: Function = sandbox.entry.get("view")?;
    for name in ALWAYS.into_iter().chain(WHERE_THERE_ARE_ANY) {
        if !viewer.wants(name) {
            continue;
        }
        let part = Pinned::new(&sandbox.lua, part_of_view.call((position, seat.0 + 1, name))?)?;
        if ALWAYS.contains(&name) || !part.data().is_nil() {
            let json = to_json(part.data())?;
            viewer.data(name, || json);
        }
    }
    Ok(())
}
