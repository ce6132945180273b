//! A strategy in a Luau file of its own.

use std::sync::Arc;

use mlua::{Function, Lua, Value};
use serde_json::Value as Json;

use super::code::Code;
use super::declaration::Part;
use super::json::FUNCTION;
use super::read::declare;
use super::sandbox::Sandbox;
use super::values::{to_luau, to_strict};
use crate::error::{Error, Result};
use crate::game::OptionSpec;
use crate::input::surroundings::Surroundings;
use crate::players::MatchInfo;

/// What a strategy may call only in a game that is written in Luau.
const ONLY_IN_A_SCRIPT: [&str; 8] =
    ["size", "cards_in", "kinds_in", "team", "faction", "decklist", "is_in", "seats_in"];

#[derive(Debug)]
pub struct PolicyFile {
    pub(super) code: Arc<Code>,
    pub parameters: Vec<OptionSpec>,
}

impl PolicyFile {
    /// It returns a function, or a table with `choose` and `parameters`.
    pub fn read(path: &str, surroundings: &Surroundings) -> Result<Self> {
        let code = Arc::new(Code::read(path, surroundings)?);
        let declared = declare(&code)?;
        let parameters = || {
            let part = Part::of(
                &declared,
                "what a strategy returns, if not a function,",
                &["about", "parameters", "choose"],
            )?;
            part.has_function("choose", true)?;
            part.options("parameters")
        };
        let parameters = if declared == FUNCTION {
            Vec::new()
        } else {
            parameters()
                .map_err(|error| Error { place: Some(code.source.place_of_line(None)), ..error })?
        };
        Ok(Self { code, parameters })
    }

    /// For a game that is written in Rust.
    pub(super) fn open(&self, match_info: &MatchInfo) -> Result<Running> {
        let sandbox = Sandbox::new(&self.code, |lua, globals| {
            globals.raw_set("rules", to_strict(lua, &match_info.rules, "`rules`")?)?;
            for call in ONLY_IN_A_SCRIPT {
                let cause = format!(
                    "this game is not a script, so a strategy cannot call {call}; read its view"
                );
                let refuse = move |_: &Lua, ()| Err::<(), _>(mlua::Error::runtime(&cause));
                globals.raw_set(call, lua.create_function(refuse)?)?;
            }
            globals.raw_set("seats", match_info.seats)
        })?;
        let parts = || {
            Ok((
                sandbox.entry.get("consult")?,
                to_strict(&sandbox.lua, &match_info.parameters, "the strategy")?,
            ))
        };
        let (consult, parameters) = parts().map_err(|error| sandbox.explain(&error))?;
        Ok(Running { sandbox, consult, parameters })
    }
}

pub(super) struct Running {
    sandbox: Sandbox,
    consult: Function,
    parameters: Value,
}

impl Running {
    /// The place of its move.
    pub fn choose(
        &self,
        view: &Json,
        moves: &Json,
        rng: &mut dyn FnMut(u32) -> u32,
    ) -> Result<usize> {
        let lua = &self.sandbox.lua;
        let mut ask = || {
            let (shown, offered) = (to_strict(lua, view, "the view")?, to_luau(lua, moves)?);
            let arguments = (&self.sandbox.chunk, shown, offered, &self.parameters);
            self.sandbox.call::<usize>(&self.consult, arguments, Some(rng))
        };
        ask().map(|place| place - 1).map_err(|error| self.sandbox.explain(&error))
    }
}
