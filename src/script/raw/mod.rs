//! Luau's values, read where they lie, and functions that Luau calls with no conversion. Through
//! `mlua`, a call that deals a card costs many times what the dealing does.
//!
//! This is the crate's only `unsafe` code. Luau never moves a text or a table, and frees none that its
//! stack or a [`Pinned`] leads to. One rule is left to callers, as `mlua` can change any table: what
//! is read out of a table is not kept while that table is changed or a script runs.

#![allow(unsafe_code)]

mod call;
mod layout;
mod loan;
mod math;
mod value;

pub use call::{Call, Refusal, function, resume_any_panic};
pub use loan::Loan;
use mlua::{Function, Lua, ffi};
pub use value::{Data, Pinned, TableRef, Text};

/// Turns a chunk, and every function in it, into native code, if Luau can on this processor. Calls
/// that are under way go on in the interpreter.
pub fn compile_natively(lua: &Lua, chunk: &Function) -> mlua::Result<()> {
    // SAFETY: the chunk is on the stack, and `mlua` has made the code generator wherever there is one.
    unsafe {
        lua.exec_raw(chunk, |thread| {
            if ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_compile(thread, -1);
            }
        })
    }
}
