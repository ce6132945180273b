//! A Luau machine with no files, clock or randomness, and the runtime that a script needs.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value};

use super::code::{Circumstances, Code, compiler};
use super::limits::ScriptLimits;
use super::piles::Dealer;
use crate::error::{Error, Result};

const GLOBALS: [&str; 16] = [
    "assert", "error", "ipairs", "pairs", "next", "select", "tonumber", "tostring", "type",
    "typeof", "unpack", "math", "string", "table", "bit32", "utf8",
];

/// The driver is given the others, and runs them.
static RUNTIME: LazyLock<[(&str, Vec<u8>); 11]> = LazyLock::new(|| {
    let files = [
        ("asking", include_str!("runtime/asking.luau")),
        ("calls", include_str!("runtime/calls.luau")),
        ("context", include_str!("runtime/context.luau")),
        ("endings", include_str!("runtime/endings.luau")),
        ("guards", include_str!("runtime/guards.luau")),
        ("piles", include_str!("runtime/piles.luau")),
        ("seats", include_str!("runtime/seats.luau")),
        ("sentences", include_str!("runtime/sentences.luau")),
        ("strategies", include_str!("runtime/strategies.luau")),
        ("tables", include_str!("runtime/tables.luau")),
        ("driver", include_str!("runtime/driver.luau")),
    ];
    files.map(|(name, file)| (name, compiler().compile(file).expect("the runtime compiles")))
});

pub struct Sandbox {
    pub lua: Lua,
    pub code: Arc<Code>,
    /// The driver's functions and shared tables.
    pub entry: Table,
    pub engine: Table,
    pub dealer: Rc<RefCell<Dealer>>,
    pub limits: ScriptLimits,
}

impl Sandbox {
    /// `globals` adds the script's read-only data.
    pub fn new(
        code: &Arc<Code>,
        globals: impl FnOnce(&Lua, &Table) -> mlua::Result<()>,
    ) -> Result<Self> {
        let open = || {
            let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::BIT;
            let for_runtime = StdLib::DEBUG | StdLib::COROUTINE;
            let lua = Lua::new_with(libraries | StdLib::UTF8 | for_runtime, LuaOptions::new())?;
            let (dealer, for_piles) = Dealer::hire(&lua)?;
            let (limits, host) = ScriptLimits::set(&lua)?;
            // Globals are then looked up once, as the runtime is loaded.
            lua.globals().set_safeenv(true);
            let files = lua.create_table()?;
            for (name, file) in &*RUNTIME {
                files.raw_set(*name, lua.load(&file[..]).set_name("=playtest").into_function()?)?;
            }
            let arguments = (&files, for_piles, host, code.is_engine_1);
            let (api, library, entry, engine): (Table, Table, Table, Table) =
                files.raw_get::<Function>("driver")?.call(arguments)?;

            let all = lua.globals();
            replace(&all, &library)?;
            restrict(&all)?;
            replace(&all, &api)?;
            globals(&lua, &all)?;
            all.set_readonly(true);
            all.set_safeenv(true);
            Ok(Self { lua, code: code.clone(), entry, engine, dealer, limits })
        };
        open().map_err(|error| code.explain(&error, &Circumstances::default()))
    }

    /// The script, for the driver to load.
    pub fn chunk(&self) -> mlua::Result<Function> {
        self.lua.load(&self.code.bytecode[..]).set_name("=script").into_function()
    }

    /// Runs the script's top level, and gives what it returns.
    pub fn load<R: FromLuaMulti>(&self) -> mlua::Result<R> {
        self.entry.get::<Function>("load")?.call(self.chunk()?)
    }

    /// Calls with arguments that hold a function which draws among so many options from a stream:
    /// 0 for the dice, or a seat's number for its own random numbers.
    pub fn call<A: IntoLuaMulti, R: FromLuaMulti>(
        &self,
        function: &Function,
        arguments: impl FnOnce(Function) -> A,
        draw: &mut dyn FnMut(u32, usize) -> u32,
    ) -> mlua::Result<R> {
        self.lua.scope(|scope| {
            function.call(arguments(
                scope.create_function_mut(|_, (options, stream)| Ok(draw(options, stream)))?,
            ))
        })
    }

    /// The error of the last call, with the script's file and line. The machine can then go on.
    pub fn explain(&self, error: &mlua::Error) -> Error {
        self.lua.remove_interrupt();
        let circumstances = Circumstances {
            line: self.engine.raw_get("line").ok().filter(|&line| line > 0),
            doing: self.engine.raw_get("doing").unwrap_or_default(),
        };
        let _ = self.engine.raw_set("line", 0);
        self.code.explain(error, &circumstances)
    }
}

/// Sets each of the functions, and within a library each of those in a table.
fn replace(globals: &Table, functions: &Table) -> mlua::Result<()> {
    functions.for_each(|name: Value, function: Value| match function {
        Value::Table(functions) => replace(&globals.raw_get(name)?, &functions),
        function => globals.raw_set(name, function),
    })
}

/// Leaves only the [`GLOBALS`], read-only and with no randomness.
fn restrict(globals: &Table) -> mlua::Result<()> {
    for (name, value) in globals.pairs::<String, Value>().collect::<mlua::Result<Vec<_>>>()? {
        match value {
            _ if !GLOBALS.contains(&name.as_str()) => globals.raw_set(name, Value::Nil)?,
            Value::Table(library) => {
                library.raw_set("random", Value::Nil)?;
                library.raw_set("randomseed", Value::Nil)?;
                library.set_readonly(true);
            }
            _ => {}
        }
    }
    Ok(())
}
