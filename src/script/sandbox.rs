//! A Luau machine with no files, clock or randomness, and the runtime that a script needs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, StdLib, Table, Value};

use super::code::{Circumstances, Code, compiler};
use super::limits::Allowance;
use super::piles::Dealer;
use super::raw::{Bytecode, Chunk, Loan, Vm, resume_any_panic};
use super::tables::Tables;
use crate::error::{Error, Result};
use crate::interrupt::unless_overdue;

const GLOBALS: [&str; 16] = [
    "assert", "error", "ipairs", "pairs", "next", "select", "tonumber", "tostring", "type",
    "typeof", "unpack", "math", "string", "table", "bit32", "utf8",
];

/// The driver is given the others, and runs them.
static RUNTIME: LazyLock<[(&str, Arc<Bytecode>); 14]> = LazyLock::new(|| {
    let files = [
        ("afterstates", include_str!("runtime/afterstates.luau")),
        ("asking", include_str!("runtime/asking.luau")),
        ("calls", include_str!("runtime/calls.luau")),
        ("checking", include_str!("runtime/checking.luau")),
        ("context", include_str!("runtime/context.luau")),
        ("decks", include_str!("runtime/decks.luau")),
        ("endings", include_str!("runtime/endings.luau")),
        ("guards", include_str!("runtime/guards.luau")),
        ("piles", include_str!("runtime/piles.luau")),
        ("seats", include_str!("runtime/seats.luau")),
        ("sentences", include_str!("runtime/sentences.luau")),
        ("strategies", include_str!("runtime/strategies.luau")),
        ("tables", include_str!("runtime/tables.luau")),
        ("driver", include_str!("runtime/driver.luau")),
    ];
    files.map(|(name, file)| {
        (name, Bytecode::new(compiler().compile(file).expect("the runtime compiles")))
    })
});

/// Native code takes about this long to make, so it is made once some machine has lived as long.
const NATIVE_AFTER: Duration = Duration::from_millis(20);

pub struct Sandbox {
    pub lua: Lua,
    vm: Vm,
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
    /// The strategy files that play in it.
    files: RefCell<Vec<Arc<Code>>>,
    /// The runtime's files and the script, until they are native code.
    interpreted: RefCell<Vec<Chunk>>,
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
            let vm = Vm::new(libraries | StdLib::UTF8 | for_runtime)?;
            let lua = vm.lua().clone();
            let (allowance, host) = Allowance::set(&lua)?;
            let (dealer, api, for_runtime) = Dealer::hire(&lua, allowance.clone())?;
            // Globals are then looked up once, as the runtime is loaded.
            lua.globals().set_safeenv(true);
            let (files, mut interpreted) = (lua.create_table()?, Vec::new());
            for (name, file) in &*RUNTIME {
                let chunk = vm.load(file, "=playtest")?;
                files.raw_set(*name, chunk.function())?;
                interpreted.push(chunk);
            }
            let (tables, quick) = Tables::new(&lua)?;
            let arguments = (&files, &api, for_runtime, host, quick);
            let (library, entry, engine): (Table, Table, Table) =
                files.raw_get::<Function>("driver")?.call(arguments)?;

            if let Some(coverage) = code.coverage.clone() {
                let reach = move |_: &Lua, (statement, is_a_strategy)| {
                    coverage.reach(statement, is_a_strategy);
                    Ok(())
                };
                engine.raw_set("reach", lua.create_function(reach)?)?;
            }

            let all = lua.globals();
            replace(&all, &library)?;
            restrict(&all)?;
            replace(&all, &api)?;
            globals(&lua, &all)?;
            all.set_readonly(true);
            all.set_safeenv(true);
            let script = vm.load(&code.bytecode, "=script")?;
            let chunk = script.function();
            interpreted.push(script);
            let loan = dealer.borrow().loan.clone();
            Ok(Self {
                lua,
                vm,
                code: code.clone(),
                entry,
                engine,
                dealer,
                allowance,
                loan,
                _tables: tables,
                chunk,
                files: RefCell::default(),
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

    /// The chunk of a strategy file, and the number by which the runtime blames it for a failure.
    pub fn add_file(&self, code: &Arc<Code>) -> mlua::Result<(Function, usize)> {
        let file = self.vm.load(&code.bytecode, "=script")?;
        let chunk = file.function();
        self.interpreted.borrow_mut().push(file);
        self.files.borrow_mut().push(code.clone());
        Ok((chunk, self.files.borrow().len()))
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
        let interpreted = self.interpreted.borrow();
        interpreted
            .last()
            .is_some_and(|last| last.has_native_code() || self.made.elapsed() > NATIVE_AFTER)
    }

    /// Changes the speed, and nothing else.
    pub fn compile(&self) -> mlua::Result<()> {
        self.interpreted.take().into_iter().try_for_each(Chunk::make_native)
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
        let file = self.engine.raw_get::<usize>("file").unwrap_or(0).wrapping_sub(1);
        let _ = self.engine.raw_set("file", 0);
        self.files.borrow().get(file).unwrap_or(&self.code).explain(error, &circumstances)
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
