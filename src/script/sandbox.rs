//! A Luau machine with no files, clock or randomness, and with limits on its steps and memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use mlua::chunk::Compiler;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value, VmState};

use super::piles::Dealer;
use crate::error::{Error, Result};
use crate::input::source::{Source, printable};

pub const MAX_MEMORY: usize = 256_000_000;

/// Loop rounds and calls in one move: a good part of a second.
const MAX_STEPS: u32 = 20_000_000;

const GLOBALS: [&str; 16] = [
    "assert", "error", "ipairs", "pairs", "next", "select", "tonumber", "tostring", "type",
    "typeof", "unpack", "math", "string", "table", "bit32", "utf8",
];

static DRIVER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    Compiler::new()
        .set_optimization_level(2)
        .compile(include_str!("driver.luau"))
        .expect("the driver compiles")
});

/// A script's text and its bytecode.
#[derive(Debug)]
pub struct Code {
    pub source: Arc<Source>,
    bytecode: Vec<u8>,
}

impl Code {
    pub fn compile(source: Source) -> Result<Self> {
        let mut code = Self { source: Arc::new(source), bytecode: Vec::new() };
        code.bytecode = Compiler::new()
            .set_optimization_level(2)
            .compile(&code.source.text)
            .map_err(|error| match error {
                mlua::Error::SyntaxError { message, .. } => code.explain(mlua::Error::runtime(
                    format!("script:{}", message.trim_start_matches(':')),
                )),
                other => code.explain(other),
            })?;
        Ok(code)
    }

    /// Luau's error, with the script's file and line.
    pub fn explain(&self, error: mlua::Error) -> Error {
        let (whole, mut innermost) = (error.to_string(), &error);
        while let mlua::Error::CallbackError { cause, .. } = innermost {
            innermost = cause;
        }
        let message = match innermost {
            mlua::Error::MemoryError(_) => "it needs more than 256 MB of memory".into(),
            mlua::Error::RuntimeError(message) => {
                message.lines().next().unwrap_or_default().to_string()
            }
            other => other.to_string(),
        };
        let located = |text: &str| {
            let (line, rest) = text.split_once(':')?;
            Some((line.parse::<usize>().ok()?, rest.trim_start().to_string()))
        };
        let bare = ["script:", "playtest:"]
            .iter()
            .find_map(|chunk| located(message.strip_prefix(chunk)?))
            .map_or(message.clone(), |(_, rest)| rest);
        let mut explained = Error::failure(format!(
            "the script failed: {}",
            printable(&bare.chars().take(500).collect::<String>())
        ));
        let line = whole.split("script:").skip(1).find_map(located).map(|(line, _)| line);
        explained.place = Some(self.source.place_of_line(line));
        match bare {
            _ if bare.contains("Unicode character") => explained.fix("Names in Luau have only a to z, digits and `_`. Write other keys in brackets: `card[\"stärke\"]`."),
            _ if bare.contains("readonly") => explained.fix("Declare variables with `local`, keep all that changes in the state, and leave `rules`, `cards` and `moves` as they are."),
            _ if bare.contains("attempt to call a nil value") => explained.fix("Check the name. Scripts have no files, clock or `math.random`: use `roll`."),
            _ => explained,
        }
    }
}

pub struct Sandbox {
    pub lua: Lua,
    pub code: Arc<Code>,
    /// The driver's functions and shared tables.
    pub entry: Table,
    pub engine: Table,
    pub dealer: Rc<RefCell<Dealer>>,
}

impl Sandbox {
    /// `globals` adds the script's read-only data.
    pub fn new(
        code: &Arc<Code>,
        globals: impl FnOnce(&Lua, &Table) -> mlua::Result<()>,
    ) -> Result<Self> {
        let open = || {
            let lua = Lua::new_with(
                StdLib::MATH
                    | StdLib::STRING
                    | StdLib::TABLE
                    | StdLib::BIT
                    | StdLib::UTF8
                    | StdLib::DEBUG,
                LuaOptions::new(),
            )?;
            let (dealer, for_piles) = Dealer::hire(&lua)?;
            // Globals are then looked up once, as the driver is loaded.
            lua.globals().set_safeenv(true);
            let (api, entry, engine): (Table, Table, Table) =
                lua.load(&DRIVER[..]).set_name("=playtest").call(for_piles)?;
            let all = lua.globals();
            for (name, value) in all.pairs::<String, Value>().collect::<mlua::Result<Vec<_>>>()? {
                match value {
                    _ if !GLOBALS.contains(&name.as_str()) => all.raw_set(name, Value::Nil)?,
                    Value::Table(library) => {
                        ["random", "randomseed"]
                            .into_iter()
                            .try_for_each(|name| library.raw_set(name, Value::Nil))?;
                        library.set_readonly(true);
                    }
                    _ => {}
                }
            }
            api.for_each(|name: Value, function: Value| all.raw_set(name, function))?;
            globals(&lua, &all)?;
            all.set_readonly(true);
            all.set_safeenv(true);
            limit_steps(&lua, engine.get("progress")?);
            lua.set_memory_limit(MAX_MEMORY)?;
            Ok(Self { lua, code: code.clone(), entry, engine, dealer })
        };
        open().map_err(|error| code.explain(error))
    }

    /// The whole script as a function.
    pub fn load(&self) -> mlua::Result<Function> {
        self.lua.load(&self.code.bytecode[..]).set_name("=script").into_function()
    }

    /// Calls with arguments that hold a function which draws among so many options from a stream:
    /// 0 for the dice, or a seat's number for its luck.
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
}

/// Ends a script that takes too many steps while the driver's `progress` stands still.
fn limit_steps(lua: &Lua, progress: Table) {
    let (steps, seen) = (Cell::new(0), Cell::new(0.0));
    lua.set_interrupt(move |lua| {
        steps.set(steps.get() + 1);
        if steps.get() < MAX_STEPS {
            return Ok(VmState::Continue);
        }
        steps.set(0);
        check_progress(lua, &progress, &seen)
    });
}

#[cold]
fn check_progress(lua: &Lua, progress: &Table, seen: &Cell<f64>) -> mlua::Result<VmState> {
    let now: f64 = progress.raw_get(1)?;
    if seen.replace(now) != now {
        return Ok(VmState::Continue);
    }
    let place = line_in_script(lua).map(|line| format!("script:{line}: ")).unwrap_or_default();
    Err(mlua::Error::runtime(
        place + "one move took more than 20 million steps, so this may be an endless loop",
    ))
}

/// The innermost line of the script that is running.
fn line_in_script(lua: &Lua) -> Option<usize> {
    let line_at = |level| {
        lua.inspect_stack(level, |frame| {
            frame.current_line().filter(|_| frame.source().short_src.as_deref() == Some("script"))
        })
    };
    (0..).map_while(line_at).flatten().next()
}
