//! Luau's bytecode, and the native code that all machines share for it.
//!
//! A study makes a machine for each thread, seating and set of rules. To make native code for each would
//! take longer than most of them play.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use mlua::{Function, Lua, LuaOptions, StdLib, ffi};

use crate::game::Digest;

// These are in `native.h`.
unsafe extern "C-unwind" {
    fn playtest_share_native_code(thread: *mut ffi::lua_State);
    fn playtest_bind_native_code(thread: *mut ffi::lua_State, id: &[u8; 16]) -> *mut c_void;
    fn playtest_release_native_code(module: *mut c_void);
}

/// A machine that shares native code.
pub struct Vm(Lua);

#[derive(Debug)]
pub struct Bytecode {
    bytes: Vec<u8>,
    digest: Digest,
    /// Keeps its native code while no machine has it. It is null until there is some.
    native: AtomicPtr<c_void>,
}

/// Bytecode that one machine has loaded.
pub struct Chunk {
    function: Function,
    bytecode: Arc<Bytecode>,
    machine: Lua,
}

impl Vm {
    pub fn new(libraries: StdLib) -> mlua::Result<Self> {
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.enable_jit(false);
        // SAFETY: nothing is running in the machine, so all its native code can go with its own generator.
        unsafe { lua.exec_raw::<()>((), |thread| playtest_share_native_code(thread))? };
        Ok(Self(lua))
    }

    pub fn lua(&self) -> &Lua {
        &self.0
    }

    pub fn load(&self, bytecode: &Arc<Bytecode>, name: &str) -> mlua::Result<Chunk> {
        let function = self.0.load(&bytecode.bytes[..]).set_name(name).into_function()?;
        Ok(Chunk { function, bytecode: bytecode.clone(), machine: self.0.clone() })
    }
}

impl Bytecode {
    pub fn new(bytes: Vec<u8>) -> Arc<Self> {
        let digest = Digest::default().with_bytes(&bytes);
        Self { bytes, digest, native: AtomicPtr::default() }.into()
    }

    fn keep(&self, native: *mut c_void) {
        let earlier = self.native.swap(native, Ordering::AcqRel);
        if !earlier.is_null() {
            // SAFETY: it is a reference from `playtest_bind_native_code`, and only this call has it.
            unsafe { playtest_release_native_code(earlier) };
        }
    }
}

impl Drop for Bytecode {
    fn drop(&mut self) {
        self.keep(std::ptr::null_mut());
    }
}

impl Chunk {
    pub fn function(&self) -> Function {
        self.function.clone()
    }

    /// Whether [`Self::make_native`] has only to look the code up.
    pub fn has_native_code(&self) -> bool {
        !self.bytecode.native.load(Ordering::Relaxed).is_null()
    }

    /// Every function in it then runs as native code, if Luau can make that on this processor. Calls that are
    /// under way go on in the interpreter.
    pub fn make_native(self) -> mlua::Result<()> {
        let id = self.bytecode.digest.to_bytes();
        // SAFETY: the chunk is on the stack, and is the very bytecode that the id stands for.
        unsafe {
            self.machine.exec_raw(&self.function, |thread| {
                self.bytecode.keep(playtest_bind_native_code(thread, &id));
            })
        }
    }
}
