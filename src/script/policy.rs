//! A strategy in a Luau file of its own.

use std::sync::Arc;

use mlua::{Function, Value};
use serde_json::Value as Json;

use super::briefing::Briefing;
use super::declaration::Part;
use super::read::declare;
use super::sandbox::{Code, Sandbox};
use super::values::{FUNCTION, to_json, to_luau, to_strict};
use crate::error::{Error, Result};
use crate::game::OptionSpec;
use crate::input::source::Source;

#[derive(Debug)]
pub struct PolicyFile {
    code: Arc<Code>,
    pub parameters: Vec<OptionSpec>,
}

impl PolicyFile {
    /// It returns a function, or a table with `choose` and `parameters`.
    pub fn read(source: Source) -> Result<Self> {
        let code = Arc::new(Code::compile(source)?);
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

    pub(super) fn open(&self, briefing: &Briefing) -> Result<Running> {
        let sandbox = Sandbox::new(&self.code, |lua, globals| {
            globals.raw_set("rules", to_strict(lua, &briefing.rules, "`rules`")?)?;
            globals.raw_set("seats", briefing.seats)
        })?;
        let parts = || {
            Ok((
                sandbox.entry.get("consult")?,
                sandbox.load()?,
                to_strict(&sandbox.lua, &briefing.parameters, "the strategy")?,
            ))
        };
        let (consult, script, parameters) = parts().map_err(|error| self.code.explain(error))?;
        Ok(Running { sandbox, consult, script, parameters })
    }
}

pub(super) struct Running {
    sandbox: Sandbox,
    consult: Function,
    script: Function,
    parameters: Value,
}

impl Running {
    /// The whole file is run anew for each choice, so it can remember nothing.
    pub fn choose(
        &self,
        view: &Json,
        moves: &Json,
        luck: &mut dyn FnMut(u32) -> u32,
    ) -> Result<usize> {
        let lua = &self.sandbox.lua;
        let mut ask = || {
            let (shown, offered) = (to_strict(lua, view, "the view")?, to_luau(lua, moves)?);
            let arguments = |draw| (&self.script, shown, offered, &self.parameters, draw);
            let (place, chosen): (Option<usize>, Value) =
                self.sandbox.call(&self.consult, arguments, &mut |options, _| luck(options))?;
            let illegal = || {
                format!(
                    "it chose {}, but the legal moves are {moves}",
                    to_json(&chosen, true).unwrap_or_default()
                )
                .replace("null", "nothing")
            };
            place.map(|place| place - 1).ok_or_else(|| mlua::Error::runtime(illegal()))
        };
        ask().map_err(|error| self.sandbox.code.explain(error))
    }
}
