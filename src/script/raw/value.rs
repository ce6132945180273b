//! Luau's values, read where they lie.

use std::ffi::c_int;
use std::marker::PhantomData;

use mlua::{Lua, Value, ffi};

use super::layout::{LuaState, LuaTable, Payload, TString, TValue};

/// A Luau value. Texts and tables are equal if they are the very same, and Luau keeps each text once.
#[derive(Clone, Copy, PartialEq)]
pub enum Data<'a> {
    Nil,
    Flag(bool),
    Number(f64),
    Text(Text<'a>),
    Table(TableRef<'a>),
    /// Or anything else that no script can make.
    Function(Object<'a>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Text<'a>(*mut TString, PhantomData<&'a ()>);

#[derive(Clone, Copy, PartialEq)]
pub struct TableRef<'a>(*mut LuaTable, PhantomData<&'a ()>);

#[derive(Clone, Copy, PartialEq)]
pub struct Object<'a>(*mut (), c_int, PhantomData<&'a ()>);

/// # Safety
/// `from` is a value or a key that lives for `'a`.
#[inline(always)]
pub(super) unsafe fn read<'a>(from: *const TValue) -> Data<'a> {
    // SAFETY: the tag says which part of the union was written.
    unsafe {
        let payload = &raw const (*from).payload;
        match (*from).tag & 15 {
            ffi::LUA_TNUMBER => Data::Number((*payload).number),
            ffi::LUA_TSTRING => Data::Text(Text((*payload).object.cast(), PhantomData)),
            ffi::LUA_TTABLE => Data::Table(TableRef((*payload).object.cast(), PhantomData)),
            ffi::LUA_TNIL => Data::Nil,
            ffi::LUA_TBOOLEAN => Data::Flag((*payload).flag != 0),
            tag => Data::Function(Object((*payload).object, tag, PhantomData)),
        }
    }
}

#[inline(always)]
pub(super) fn slot_of(data: Data) -> TValue {
    let (payload, tag) = match data {
        Data::Nil => (Payload { flag: 0 }, ffi::LUA_TNIL),
        Data::Flag(flag) => (Payload { flag: flag.into() }, ffi::LUA_TBOOLEAN),
        Data::Number(number) => (Payload { number }, ffi::LUA_TNUMBER),
        Data::Text(text) => (Payload { object: text.0.cast() }, ffi::LUA_TSTRING),
        Data::Table(table) => (Payload { object: table.0.cast() }, ffi::LUA_TTABLE),
        Data::Function(Object(object, tag, _)) => (Payload { object }, tag),
    };
    TValue { payload, extra: 0, tag }
}

impl Object<'_> {
    pub fn address(self) -> usize {
        self.0.addr()
    }
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        // SAFETY: a text never changes.
        unsafe { std::slice::from_raw_parts(self.0.add(1).cast(), (*self.0).len as usize) }
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr()
    }
}

// SAFETY, for all of these: the table is alive, and each read looks anew at where its parts are and how
// large, so an iterator is safe even if the table is resized under it.
impl<'a> TableRef<'a> {
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr()
    }

    /// The values of the keys 1, 2, 3… as far as Luau keeps them in a row. Some may be nil.
    #[inline(always)]
    pub fn row(self) -> impl ExactSizeIterator<Item = Data<'a>> + Clone {
        let size = unsafe { (*self.0).sizearray as usize };
        (0..size).map(move |place| self.in_row(place).unwrap_or(Data::Nil))
    }

    /// A place in the [row](Self::row), counted from 0.
    #[inline(always)]
    pub fn in_row(self, place: usize) -> Option<Data<'a>> {
        unsafe { (place < (*self.0).sizearray as usize).then(|| read((*self.0).array.add(place))) }
    }

    /// The keys and values that are not in the [row](Self::row), in no fixed order.
    #[inline(always)]
    pub fn others(self) -> impl Iterator<Item = (Data<'a>, Data<'a>)> + Clone {
        let size = move || unsafe { 1usize << (*self.0).lsizenode };
        (0..size()).filter_map(move |place| unsafe {
            let node = (*self.0).node.add(place & (size() - 1));
            ((*node).value.tag != ffi::LUA_TNIL)
                .then(|| (read(&raw const (*node).key), read(&raw const (*node).value)))
        })
    }

    #[inline(always)]
    pub fn field(self, name: Text) -> Data<'a> {
        unsafe {
            let mask = (1 << (*self.0).lsizenode) - 1;
            let mut node = (*self.0).node.add((*name.0).hash as usize & mask);
            loop {
                let key = &raw const (*node).key;
                if (*key).tag & 15 == ffi::LUA_TSTRING && (*key).payload.object == name.0.cast() {
                    return read(&raw const (*node).value);
                }
                match (*key).tag >> 4 {
                    0 => return Data::Nil,
                    next => node = node.offset(next as isize),
                }
            }
        }
    }

    /// What `#` gives for a copy of it. Asking the table itself would change what it gives later.
    pub fn length_of_a_copy(self, lua: &Lua) -> mlua::Result<usize> {
        let (mut copy, mut length) = (unsafe { self.0.read() }, 0);
        // SAFETY: the copy is off the stack again before the collector can run.
        unsafe {
            lua.exec_raw::<()>((), |thread| {
                ffi::lua_pushnil(thread);
                let top = (*thread.cast::<LuaState>()).top.sub(1);
                top.write(slot_of(Data::Table(TableRef(&raw mut copy, PhantomData))));
                length = ffi::lua_objlen(thread, -1);
                ffi::lua_pop(thread, 1);
            })?;
        }
        Ok(length)
    }

    pub fn is_frozen(self) -> bool {
        unsafe { (*self.0).readonly != 0 }
    }

    pub fn set_frozen(self, is_frozen: bool) {
        unsafe { (*self.0).readonly = is_frozen.into() }
    }
}

/// A value that is kept from the collector, and can be read at no cost. It keeps its machine open.
pub struct Pinned {
    _value: Value,
    slot: TValue,
    machine: *mut (),
    _lua: Lua,
}

impl Pinned {
    /// Panics if the value is of another machine.
    pub fn new(lua: &Lua, value: Value) -> mlua::Result<Self> {
        let (mut slot, mut machine) = (slot_of(Data::Nil), std::ptr::null_mut());
        // SAFETY: `mlua` has put the value on the top of the stack.
        unsafe {
            lua.exec_raw::<()>(&value, |thread| {
                let state = thread.cast::<LuaState>();
                (slot, machine) = (*(*state).top.sub(1), (*state).global);
            })?;
        }
        Ok(Self { _value: value, slot, machine, _lua: lua.clone() })
    }

    #[inline(always)]
    pub fn data(&self) -> Data<'_> {
        // SAFETY: `_value` keeps it alive.
        unsafe { read(&raw const self.slot) }
    }

    /// Panics unless it is of the machine that this thread belongs to.
    ///
    /// # Safety
    /// `state` is a living thread.
    #[inline(always)]
    pub(super) unsafe fn slot_for(&self, state: *mut LuaState) -> TValue {
        // SAFETY: by the contract.
        assert!(self.machine == unsafe { (*state).global }, "it is another machine's value");
        self.slot
    }
}
