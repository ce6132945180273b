//! Luau's values, read where they lie, and functions that Luau calls with no conversion. Through
//! `mlua`, a call that deals a card costs many times what the dealing does.
//!
//! This is the crate's only `unsafe` code. It rests on three things:
//! - The structs here are those of `lobject.h` and `lstate.h`, in the release of Luau that
//!   `Cargo.toml` pins. The tests compare what they read with what `mlua` does.
//! - Luau never moves a text or a table, and frees none that its stack or an `mlua` value leads to.
//! - Callers keep no [`Data`] while Luau code runs, and give a machine only its own values.

#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_int;
use std::marker::PhantomData;
use std::ptr::NonNull;

use mlua::{Function, Lua, Value, WeakLua, ffi};

#[repr(C)]
#[derive(Clone, Copy)]
union Payload {
    object: *mut (),
    number: f64,
    flag: c_int,
}

#[repr(C)]
struct TValue {
    payload: Payload,
    extra: c_int,
    /// In a key, the bits above the lowest four are the distance to the next node of its chain.
    tag: c_int,
}

#[repr(C)]
struct LuaNode {
    value: TValue,
    key: TValue,
}

#[repr(C)]
struct LuaTable {
    header: [u8; 4],
    readonly: u8,
    safeenv: u8,
    lsizenode: u8,
    nodemask8: u8,
    sizearray: c_int,
    boundary: c_int,
    metatable: *mut LuaTable,
    array: *mut TValue,
    node: *mut LuaNode,
}

/// Its bytes follow it.
#[repr(C)]
struct TString {
    header: [u8; 6],
    next: *mut TString,
    hash: u32,
    len: u32,
}

#[repr(C)]
struct LuaState {
    header: [u8; 7],
    top: *mut TValue,
    base: *mut TValue,
}

#[repr(C)]
struct CClosure {
    header: [u8; 7],
    pointers: [*mut (); 5],
    upvalue: TValue,
}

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
unsafe fn read<'a>(from: *const TValue) -> Data<'a> {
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

/// # Safety
/// `to` is in the stack of the running thread or in a new table, where the collector needs no notice.
#[inline(always)]
unsafe fn write(to: *mut TValue, data: Data) {
    let (payload, tag) = match data {
        Data::Nil => (Payload { flag: 0 }, ffi::LUA_TNIL),
        Data::Flag(flag) => (Payload { flag: flag.into() }, ffi::LUA_TBOOLEAN),
        Data::Number(number) => (Payload { number }, ffi::LUA_TNUMBER),
        Data::Text(text) => (Payload { object: text.0.cast() }, ffi::LUA_TSTRING),
        Data::Table(table) => (Payload { object: table.0.cast() }, ffi::LUA_TTABLE),
        Data::Function(Object(object, tag, _)) => (Payload { object }, tag),
    };
    // SAFETY: by the contract.
    unsafe { to.write(TValue { payload, extra: 0, tag }) }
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

// SAFETY, for all of these: the table is alive and keeps its size, and places are within that size.
impl<'a> TableRef<'a> {
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr()
    }

    /// The values of the keys 1, 2, 3… as far as Luau keeps them in a row. Some may be nil.
    #[inline(always)]
    pub fn row(self) -> impl ExactSizeIterator<Item = Data<'a>> + Clone {
        let (array, size) = unsafe { ((*self.0).array, (*self.0).sizearray as usize) };
        (0..size).map(move |place| unsafe { read(array.add(place)) })
    }

    /// A place in the [row](Self::row), counted from 0.
    #[inline(always)]
    pub fn in_row(self, place: usize) -> Option<Data<'a>> {
        unsafe { (place < (*self.0).sizearray as usize).then(|| read((*self.0).array.add(place))) }
    }

    /// The keys and values that are not in the [row](Self::row), in no fixed order.
    #[inline(always)]
    pub fn others(self) -> impl Iterator<Item = (Data<'a>, Data<'a>)> + Clone {
        let (nodes, size) = unsafe { ((*self.0).node, 1usize << (*self.0).lsizenode) };
        (0..size).filter_map(move |place| unsafe {
            let node = nodes.add(place);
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

    pub fn is_frozen(self) -> bool {
        unsafe { (*self.0).readonly != 0 }
    }

    pub fn set_frozen(self, is_frozen: bool) {
        unsafe { (*self.0).readonly = is_frozen.into() }
    }
}

/// A value that is kept from the collector, and can be read at no cost.
pub struct Pinned {
    value: Value,
    data: Data<'static>,
}

impl Pinned {
    pub fn new(value: Value) -> Self {
        let object = value.to_pointer().cast_mut();
        let data = match value {
            Value::Boolean(flag) => Data::Flag(flag),
            Value::Integer(whole) => Data::Number(whole as f64),
            Value::Number(number) => Data::Number(number),
            // `mlua` points to a text's bytes.
            Value::String(_) => {
                Data::Text(Text(object.cast::<TString>().wrapping_sub(1), PhantomData))
            }
            Value::Table(_) => Data::Table(TableRef(object.cast(), PhantomData)),
            Value::Function(_) => {
                Data::Function(Object(object.cast(), ffi::LUA_TFUNCTION, PhantomData))
            }
            _ => Data::Nil,
        };
        Self { value, data }
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    #[inline(always)]
    pub fn data(&self) -> Data<'_> {
        self.data
    }
}

/// A call from Luau that is under way.
pub struct Call<'a> {
    state: *mut LuaState,
    pub lua: &'a WeakLua,
    arguments: usize,
    results: Cell<c_int>,
}

/// Luau leaves room for 20 values on the stack of a call.
const MAX_RESULTS: c_int = 8;

// SAFETY, for all of these: `state` is the running thread. Its stack can move, so it is found anew.
impl Call<'_> {
    /// Counted from 0. Those that were not given are nil.
    #[inline(always)]
    pub fn argument(&self, place: usize) -> Data<'_> {
        if place < self.arguments {
            unsafe { read((*self.state).base.add(place)) }
        } else {
            Data::Nil
        }
    }

    /// Adds a result.
    #[inline(always)]
    pub fn give(&self, data: Data) {
        assert!(self.results.replace(self.results.get() + 1) < MAX_RESULTS);
        unsafe {
            write((*self.state).top, data);
            (*self.state).top = (*self.state).top.add(1);
        }
    }

    /// Adds a result that is a new list with `room` places, and at most that many entries.
    #[inline(always)]
    pub fn give_list<'a>(&self, room: usize, entries: impl IntoIterator<Item = Data<'a>>) {
        assert!(self.results.replace(self.results.get() + 1) < MAX_RESULTS);
        unsafe {
            ffi::lua_createtable(self.state.cast(), room.try_into().unwrap_or(c_int::MAX), 0);
            let array = (*(*(*self.state).top.sub(1)).payload.object.cast::<LuaTable>()).array;
            let mut place = 0;
            entries.into_iter().for_each(|entry| {
                assert!(place < room);
                write(array.add(place), entry);
                place += 1;
            });
        }
    }

    /// Lets another function take the arguments and give the results.
    pub fn forward(&mut self, function: &Pinned) {
        self.give(function.data());
        unsafe {
            ffi::lua_insert(self.state.cast(), 1);
            ffi::lua_call(self.state.cast(), self.arguments as c_int, ffi::LUA_MULTRET);
            self.results.set(ffi::lua_gettop(self.state.cast()));
        }
        self.arguments = 0;
    }

    #[inline(always)]
    pub fn kilobytes_used(&self) -> usize {
        unsafe { ffi::lua_gc(self.state.cast(), ffi::LUA_GCCOUNT, 0) as usize }
    }
}

/// The message of an error in Luau.
pub type Refusal = String;

/// Keeps the closures of a machine's functions for as long as it lives.
#[derive(Default)]
struct Closures(Vec<Box<dyn Any>>);

/// `act` must not panic, as Luau cannot recover from that. Luau's own errors unwind through it.
pub fn function<F>(lua: &Lua, act: F) -> mlua::Result<Function>
where
    F: Fn(&mut Call) -> Result<(), Refusal> + 'static,
{
    unsafe extern "C-unwind" fn enter<F>(thread: *mut ffi::lua_State) -> c_int
    where
        F: Fn(&mut Call) -> Result<(), Refusal>,
    {
        // SAFETY: below its arguments lies the function that was called, which was made just below.
        unsafe {
            let state = thread.cast::<LuaState>();
            let closure = (*(*state).base.sub(1)).payload.object.cast::<CClosure>();
            let (act, lua) = &*(*closure).upvalue.payload.object.cast::<(F, WeakLua)>();
            let arguments = (*state).top.offset_from_unsigned((*state).base);
            let mut call = Call { state, lua, arguments, results: Cell::new(0) };
            let Err(message) = act(&mut call) else { return call.results.get() };
            ffi::lua_pushlstring_(thread, message.as_ptr().cast(), message.len());
            drop(message);
            ffi::lua_error(thread)
        }
    }
    if lua.app_data_ref::<Closures>().is_none() {
        lua.set_app_data(Closures::default());
    }
    let mut closures = lua.app_data_mut::<Closures>().expect("it was just set");
    closures.0.push(Box::new((act, lua.weak())));
    let kept = std::ptr::from_ref(&**closures.0.last().expect("it was just added"));
    // SAFETY: the box stays where it is until the machine is closed.
    unsafe {
        lua.exec_raw((), |thread| {
            ffi::lua_pushlightuserdata(thread, kept.cast_mut().cast());
            ffi::lua_pushcclosure(thread, enter::<F>, 1);
        })
    }
}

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

type Draw<'a> = dyn FnMut(u32) -> u32 + 'a;

/// Lets Luau's calls use a source of chance that belongs to whoever called Luau.
#[derive(Default)]
pub struct Loan(Cell<Option<NonNull<Draw<'static>>>>);

impl Loan {
    pub fn during<R>(&self, draw: &mut Draw, work: impl FnOnce() -> R) -> R {
        struct Return<'a>(&'a Loan);
        impl Drop for Return<'_> {
            fn drop(&mut self) {
                self.0.0.set(None);
            }
        }
        let _return = Return(self);
        // SAFETY: the pointer is gone before the borrow ends.
        self.0.set(Some(unsafe {
            std::mem::transmute::<NonNull<Draw<'_>>, NonNull<Draw<'static>>>(draw.into())
        }));
        work()
    }

    #[inline(always)]
    pub fn is_lent(&self) -> bool {
        self.0.get().is_some()
    }

    /// `None` if nothing is lent.
    #[inline(always)]
    pub fn draw(&self, options: u32) -> Option<u32> {
        let mut draw = self.0.take()?;
        // SAFETY: it is within `during`, and has been taken out, so nothing else can reach it.
        let drawn = unsafe { draw.as_mut()(options) };
        self.0.set(Some(draw));
        Some(drawn)
    }
}
