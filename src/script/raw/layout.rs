//! The starts of the structs in Luau's `lobject.h` and `lstate.h`. `luau.h` asserts the same offsets of
//! Luau's own, so a release that moves a field does not build.

use std::ffi::c_int;
use std::mem::offset_of;

#[repr(C)]
#[derive(Clone, Copy)]
pub union Payload {
    pub object: *mut (),
    pub number: f64,
    pub flag: c_int,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct TValue {
    pub payload: Payload,
    pub extra: c_int,
    /// In a key, the bits above the lowest four are the distance to the next node of its chain.
    pub tag: c_int,
}

#[repr(C)]
pub struct LuaNode {
    pub value: TValue,
    pub key: TValue,
}

#[repr(C)]
pub struct LuaTable {
    pub header: [u8; 4],
    pub readonly: u8,
    pub safeenv: u8,
    pub lsizenode: u8,
    pub nodemask8: u8,
    pub sizearray: c_int,
    pub boundary: c_int,
    pub metatable: *mut LuaTable,
    pub array: *mut TValue,
    pub node: *mut LuaNode,
    pub gclist: *mut (),
}

/// Its bytes follow it.
#[repr(C)]
pub struct TString {
    pub header: [u8; 6],
    pub next: *mut TString,
    pub hash: u32,
    pub len: u32,
}

#[repr(C)]
pub struct LuaState {
    pub header: [u8; 7],
    pub top: *mut TValue,
    pub base: *mut TValue,
    /// The same for all threads of one machine.
    pub global: *mut (),
}

#[repr(C)]
pub struct CClosure {
    pub header: [u8; 7],
    pub pointers: [*mut (); 5],
    pub upvalue: TValue,
}

const _: () = {
    assert!(size_of::<TValue>() == 16 && offset_of!(TValue, tag) == 12);
    assert!(size_of::<LuaNode>() == 32 && offset_of!(LuaNode, key) == 16);
    assert!(offset_of!(LuaTable, readonly) == 4 && offset_of!(LuaTable, lsizenode) == 6);
    assert!(offset_of!(LuaTable, sizearray) == 8 && size_of::<LuaTable>() == 48);
    assert!(offset_of!(LuaTable, array) == 24 && offset_of!(LuaTable, node) == 32);
    assert!(offset_of!(TString, hash) == 16 && offset_of!(TString, len) == 20);
    assert!(size_of::<TString>() == 24);
    assert!(offset_of!(LuaState, top) == 8 && offset_of!(LuaState, base) == 16);
    assert!(offset_of!(LuaState, global) == 24);
    assert!(offset_of!(CClosure, upvalue) == 48);
};
