//! What stops a script that takes too much memory, or that is running after an interrupt.
//! `runtime/guards.luau` counts its steps.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Lua, Table, VmState};

use crate::interrupt;

/// 256 MB for what the script holds, and a little for the runtime.
const MAX_MEMORY: usize = 258 << 20;

/// Tries of one pattern at matching a part of its text.
const MAX_PATTERN_STEPS: u32 = 20_000_000;

pub struct ScriptLimits {
    /// The most that may be left once garbage has been collected.
    memory: Rc<Cell<usize>>,
}

impl ScriptLimits {
    /// With the functions that the runtime calls.
    pub fn set(lua: &Lua) -> mlua::Result<(Self, Table)> {
        let limits = Self { memory: Rc::default() };
        limits.allow(lua, 0)?;
        let memory = limits.memory.clone();
        let host = lua.create_table_from([
            ("look", lua.create_function(move |lua, ()| look(lua, memory.get()))?),
            ("limit_patterns", lua.create_function(limit_patterns)?),
            ("thaw", lua.create_function(thaw)?),
        ])?;
        host.raw_set("max_kilobytes", MAX_MEMORY >> 10)?;
        Ok((limits, host))
    }

    /// Allows this many bytes beyond the usual. Luau collects garbage only once it may be as
    /// large as what is held, so that much more can be allocated between two looks.
    pub fn allow(&self, lua: &Lua, bytes: usize) -> mlua::Result<()> {
        self.memory.set(MAX_MEMORY + bytes);
        lua.set_memory_limit(2 * MAX_MEMORY + bytes).map(drop)
    }
}

fn look(lua: &Lua, max_memory: usize) -> mlua::Result<()> {
    interrupt::unless_overdue().map_err(mlua::Error::external)?;
    if lua.used_memory() > max_memory {
        lua.gc_collect()?;
        if lua.used_memory() > max_memory {
            return Err(mlua::Error::runtime("not enough memory"));
        }
    }
    Ok(())
}

/// Undoes `table.freeze`, which Luau itself cannot.
fn thaw(_: &Lua, tables: Table) -> mlua::Result<()> {
    tables
        .sequence_values()
        .try_for_each(|table: mlua::Result<Table>| table.map(|table| table.set_readonly(false)))
}

/// Luau's interrupt slows every call and loop, so it is on only while a pattern is being matched.
fn limit_patterns(lua: &Lua, is_matching: bool) -> mlua::Result<()> {
    if !is_matching {
        lua.remove_interrupt();
        return Ok(());
    }
    let steps = Cell::new(0);
    lua.set_interrupt(move |_| {
        steps.set(steps.get() + 1);
        // Only once, so that the failure can be handled.
        if steps.get() == MAX_PATTERN_STEPS {
            return Err(mlua::Error::runtime(
                "one pattern took more than 20 million steps to match",
            ));
        }
        Ok(VmState::Continue)
    });
    Ok(())
}
