//! A strategy in a Luau file of its own.

use std::sync::Arc;

use mlua::{Function, Lua, Value};
use serde_json::{Map, Value as Json};

use super::code::Code;
use super::declaration::Part;
use super::read::declare;
use super::sandbox::Sandbox;
use super::values::{FUNCTION, graph_to_luau, to_json, to_luau, to_strict};
use crate::error::{Error, Result};
use crate::game::{Digest, Graph, OptionSpec, Viewer};
use crate::input::surroundings::Surroundings;
use crate::players::MatchInfo;

/// What a strategy may call within its game's script, and what stands for that in the view.
const NOT_IN_A_FILE: [(&str, &str); 7] = [
    ("size", "view.piles.NAME.size"),
    ("cards_in", "view.piles.NAME.cards"),
    ("kinds_in", "view.piles.NAME.cards"),
    ("team", "view.teams"),
    ("faction", "view.factions"),
    ("is_in", "view.out"),
    ("seats_in", "view.out"),
];

#[derive(Debug)]
pub struct PolicyFile {
    code: Arc<Code>,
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

    pub(super) fn open(&self, match_info: &MatchInfo) -> Result<Running> {
        let sandbox = Sandbox::new(&self.code, |lua, globals| {
            globals.raw_set("rules", to_strict(lua, &match_info.rules, "`rules`")?)?;
            for (call, instead) in NOT_IN_A_FILE {
                let cause = format!(
                    "a strategy in its own file has only its view, so it cannot call {call}; read {instead}"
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

/// A view in which a scripted game's tables are as the game has them.
pub(super) struct View<'a> {
    reader: &'a PolicyFile,
    /// Whether it has anything that the seat remembers.
    pub has_memory: bool,
    /// Those that are graphs are null here.
    fields: Map<String, Json>,
    graphs: Vec<(&'static str, Graph)>,
}

impl Viewer for View<'_> {
    fn number(&mut self, name: &'static str, number: impl Into<i64>) {
        self.fields.number(name, number);
    }

    fn data(&mut self, name: &'static str, data: impl FnOnce() -> Json) {
        self.fields.data(name, data);
    }

    fn graph(&mut self, name: &'static str, graph: &Graph, _json: impl FnOnce() -> Json) {
        self.fields.insert(name.into(), Json::Null);
        self.graphs.push((name, graph.clone()));
    }

    /// Left out for a file that never names it.
    fn memory(
        &mut self,
        name: &'static str,
        _: impl FnOnce() -> Digest,
        json: impl FnOnce() -> Json,
    ) {
        if self.reader.code.mentions.has(name) {
            self.has_memory = true;
            self.data(name, json);
        }
    }
}

impl<'a> View<'a> {
    pub fn new(reader: &'a PolicyFile) -> Self {
        Self { reader, has_memory: false, fields: Map::new(), graphs: Vec::new() }
    }

    fn into_luau(self, lua: &Lua) -> mlua::Result<Value> {
        let view = to_strict(lua, &self.fields.into(), "the view")?;
        let table = view.as_table().expect("an object is a table");
        table.set_readonly(false);
        for (name, graph) in &self.graphs {
            table.raw_set(*name, graph_to_luau(lua, graph)?)?;
        }
        table.set_readonly(true);
        Ok(view)
    }
}

pub(super) struct Running {
    sandbox: Sandbox,
    consult: Function,
    parameters: Value,
}

impl Running {
    /// The whole file is run anew for each choice, so it can remember nothing.
    pub fn choose(
        &self,
        view: View,
        moves: &Json,
        rng: &mut dyn FnMut(u32) -> u32,
    ) -> Result<usize> {
        let lua = &self.sandbox.lua;
        let ask = || {
            let (shown, offered) = (view.into_luau(lua)?, to_luau(lua, moves)?);
            let arguments = (&self.sandbox.chunk, shown, offered, &self.parameters);
            let (place, chosen): (Option<usize>, Value) =
                self.sandbox.call(&self.consult, arguments, Some(rng))?;
            let illegal = || {
                format!(
                    "it chose {}, but the legal moves are {moves}",
                    to_json(&chosen).unwrap_or_default()
                )
                .replace("null", "nothing")
            };
            place.map(|place| place - 1).ok_or_else(|| mlua::Error::runtime(illegal()))
        };
        ask().map_err(|error| self.sandbox.explain(&error))
    }
}
