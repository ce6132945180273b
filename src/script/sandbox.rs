//! A Luau machine with no files, clock or randomness, and the runtime that a script needs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value};

use super::code::{Circumstances, Code, compiler};
use super::limits::Allowance;
use super::piles::Dealer;
use super::raw::{Loan, compile_natively, resume_any_panic};
use super::tables::Tables;
use crate::error::{Error, Result};
use crate::interrupt::unless_overdue;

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

/// Native code takes about this long to make, so a machine that has not yet lived as long does without.
const NATIVE_AFTER: Duration = Duration::from_millis(20);

pub struct Sandbox {
    pub lua: Lua,
    pub code: Arc<Code>,
    /// The driver's functions and shared tables.
    pub entry: Table,
    pub engine: Table,
    pub dealer: Rc<RefCell<Dealer>>,
    pub allowance: Rc<Allowance>,
    loan: Rc<Loan>,
    _tables: Rc<Tables>,
    /// The script, for the driver to load.
    pub chunk: Function,
    /// The runtime's files and the script, until they are native code.
    interpreted: RefCell<Vec<Function>>,
    made: Instant,
    calls: Cell<u32>,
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
            lua.enable_jit(false);
            let (allowance, host) = Allowance::set(&lua)?;
            let (dealer, api, for_runtime) = Dealer::hire(&lua, allowance.clone())?;
            // Globals are then looked up once, as the runtime is loaded.
            lua.globals().set_safeenv(true);
            let files = lua.create_table()?;
            for (name, file) in &*RUNTIME {
                files.raw_set(*name, lua.load(&file[..]).set_name("=playtest").into_function()?)?;
            }
            let (tables, quick) = Tables::new(&lua)?;
            let arguments = (&files, &api, for_runtime, host, quick);
            let (library, entry, engine): (Table, Table, Table) =
                files.raw_get::<Function>("driver")?.call(arguments)?;

            let all = lua.globals();
            replace(&all, &library)?;
            restrict(&all)?;
            replace(&all, &api)?;
            globals(&lua, &all)?;
            all.set_readonly(true);
            all.set_safeenv(true);
            let chunk = lua.load(&code.bytecode[..]).set_name("=script").into_function()?;
            let files = files.pairs::<Value, Function>().map(|file| Ok(file?.1));
            let interpreted = files.chain([Ok(chunk.clone())]).collect::<mlua::Result<_>>()?;
            let loan = dealer.borrow().loan.clone();
            Ok(Self {
                lua,
                code: code.clone(),
                entry,
                engine,
                dealer,
                allowance,
                loan,
                _tables: tables,
                chunk,
                interpreted: RefCell::new(interpreted),
                made: Instant::now(),
                calls: Cell::new(0),
            })
        };
        open().map_err(|error| code.explain(&error, &Circumstances::default()))
    }

    /// Runs the script's top level, and gives what it returns.
    pub fn load<R: FromLuaMulti>(&self) -> mlua::Result<R> {
        self.entry.get::<Function>("load")?.call(&self.chunk)
    }

    /// Calls one of the driver's functions. The script draws from `chance`, or with none from the dealer's own.
    pub fn call<R: FromLuaMulti>(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
        chance: Option<&mut dyn FnMut(u32) -> u32>,
    ) -> mlua::Result<R> {
        let calls = self.calls.replace(self.calls.get().wrapping_add(1));
        if (calls.is_power_of_two() || calls.is_multiple_of(64)) && self.is_worth_compiling() {
            self.compile()?;
        }
        match chance {
            Some(draw) => self.loan.during(draw, || function.call(arguments)),
            None => function.call(arguments),
        }
    }

    fn is_worth_compiling(&self) -> bool {
        !self.interpreted.borrow().is_empty() && self.made.elapsed() > NATIVE_AFTER
    }

    /// Changes the speed, and nothing else.
    pub fn compile(&self) -> mlua::Result<()> {
        self.interpreted.take().iter().try_for_each(|chunk| compile_natively(&self.lua, chunk))
    }

    #[cfg(test)]
    pub fn never_compile(&self) {
        self.interpreted.take();
    }

    /// The error of the last call, with the script's file and line. The machine can then go on.
    pub fn explain(&self, error: &mlua::Error) -> Error {
        self.lua.remove_interrupt();
        resume_any_panic();
        if let Err(interrupted) = unless_overdue() {
            return interrupted;
        }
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
