//! A strategy file or a bot in a scripted game. The runtime asks it as it asks the script's own
//! strategies, so whole games are played without leaving Luau.

use std::rc::Rc;
use std::sync::Arc;

use mlua::{Error, Function, Lua, Table, Value};

use super::external::{External, Outsider};
use super::json::to_json;
use super::machine::Machine;
use super::raw::Pinned;
use super::sandbox::Sandbox;
use super::values::to_strict;
use super::view::{MEMORY, show_table};
use crate::failure::caught;
use crate::game::{Seat, Viewer};
use crate::players::{MatchInfo, Message, Program};

impl Machine {
    /// The runtime's `Player`.
    pub(super) fn outsider(
        &self,
        Outsider { external, match_info }: &Outsider,
    ) -> mlua::Result<Table> {
        let Sandbox { lua, entry, .. } = &*self.sandbox;
        match external {
            External::Luau(_, file) => {
                let parameters = to_strict(lua, &match_info.parameters, "the strategy")?;
                let (chunk, number) = self.sandbox.add_file(&file.code)?;
                entry.get::<Function>("file")?.call((chunk, number, parameters))
            }
            External::Bot(program) => {
                let sandbox = Rc::downgrade(&self.sandbox);
                let (program, match_info) = (program.clone(), match_info.clone());
                let ask = lua.create_function(move |_: &Lua, (seat, moves): (u8, Value)| {
                    let sandbox = sandbox.upgrade().expect("it is running");
                    let ask = || ask_bot(&sandbox, &program, &match_info, Seat(seat - 1), moves);
                    caught(ask).map_err(Error::external)?
                })?;
                entry.get::<Function>("bot")?.call(ask)
            }
        }
    }
}

/// The place of its move, counted from 1.
fn ask_bot(
    sandbox: &Sandbox,
    program: &Program,
    match_info: &Arc<MatchInfo>,
    seat: Seat,
    moves: Value,
) -> mlua::Result<usize> {
    let show = |view: &mut Message| {
        view.number("seat", seat.0 + 1);
        show_table(sandbox, None, seat, view)?;
        let mut dealer = sandbox.dealer.borrow_mut();
        let has_history = dealer.table.history.is_kept() || dealer.is_history_skipped;
        if has_history && MEMORY.iter().any(|part| view.wants(part)) {
            let (recall, piles) = dealer.recall(seat)?;
            view.data(MEMORY[0], || recall.memory.seen(piles));
            view.list(MEMORY[1], || recall.history_as_text(piles));
        }
        Ok::<_, Error>(())
    };
    let moves = to_json(Pinned::new(&sandbox.lua, moves)?.data())?;
    let mut question = program.question(match_info).map_err(Error::external)?;
    let shown = show(&mut question.view);
    if let Err(error) = shown {
        question.withdraw();
        return Err(error);
    }
    let seed = sandbox.dealer.borrow_mut().draw_for(seat, u32::MAX);
    Ok(question.ask(&moves, seed).map_err(Error::external)? + 1)
}
