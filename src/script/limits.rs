//! What stops a script that takes too much memory, or that is running after an interrupt.
//! `runtime/guards.luau` counts its steps.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Lua, Table, VmState};

use super::raw::{self, Call, Refusal};
use crate::interrupt;

/// 256 MB for what the script holds, and a little for the runtime.
const MAX_MEMORY: usize = 258 << 20;

/// As in the runtime.
const SLICE: u32 = 250;

/// Tries of one pattern at matching a part of its text.
const MAX_PATTERN_STEPS: u32 = 20_000_000;

/// The most that may be left once garbage has been collected.
#[derive(Default)]
pub struct Allowance {
    bytes: Cell<usize>,
    /// Of steps, since they were last asked for.
    slices: Cell<u32>,
}

impl Allowance {
    /// With the functions that the runtime calls.
    pub fn set(lua: &Lua) -> mlua::Result<(Rc<Self>, Table)> {
        let allowance = Rc::new(Self::default());
        allowance.add(lua, 0)?;
        let look = raw::function(lua, &allowance, |allowance, call| {
            let ends_a_slice = call.argument(0).is_true();
            allowance.slices.set(allowance.slices.get().wrapping_add(ends_a_slice.into()));
            allowance.look(call, 0)
        })?;
        let host = lua.create_table_from([
            ("look", look),
            ("limit_patterns", lua.create_function(limit_patterns)?),
        ])?;
        Ok((allowance, host))
    }

    /// Allows this many bytes beyond the usual. As much as the usual again can be allocated between
    /// two looks.
    pub fn add(&self, lua: &Lua, bytes: usize) -> mlua::Result<()> {
        self.bytes.set(MAX_MEMORY + bytes);
        lua.set_memory_limit(2 * MAX_MEMORY + bytes).map(drop)
    }

    /// About how many since this was last asked, if the running call has these left in its slice.
    pub fn steps_taken(&self, left: u32) -> u32 {
        self.slices.take().saturating_add(1).saturating_mul(SLICE).saturating_sub(left)
    }

    /// Fails if the script holds too much, or is to stop. The engine holds `outside` bytes for it.
    #[inline(always)]
    pub fn look(&self, call: &Call, outside: usize) -> Result<(), Refusal> {
        let is_over = || call.kilobytes_used() + (outside >> 10) > self.bytes.get() >> 10;
        if interrupt::unless_overdue().is_err() {
            return Err("it was interrupted".into());
        } else if is_over() && (!call.collect_garbage() || is_over()) {
            return Err("not enough memory".into());
        }
        Ok(())
    }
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
