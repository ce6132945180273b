//! Functions that Luau calls with no conversion.
//!
//! A function's own work is plain Rust. Whatever could raise an error in Luau, such as making a list, is
//! done after it has returned, so its panics can be caught without meeting one of Luau's exceptions.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_int;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};

use mlua::{Function, Lua, WeakLua, ffi};

use super::layout::{CClosure, LuaState, LuaTable, TValue};
use super::value::{Data, Pinned, TableRef, read, slot_of};

/// Luau leaves room for 20 values on the stack of a call.
const MAX_RESULTS: c_int = 8;

/// The message of an error in Luau.
pub type Refusal = String;

thread_local! {
    /// It waits here while Luau unwinds its own stack, as for any error.
    static PANIC: Cell<Option<Box<dyn Any + Send>>> = const { Cell::new(None) };
}

/// Goes on with the panic that ended the last call into Luau, if one did.
pub fn resume_any_panic() {
    if let Some(panic) = PANIC.take() {
        resume_unwind(panic);
    }
}

/// What is left to do once a function has returned.
#[derive(Clone, Copy)]
enum Sequel {
    Nothing,
    /// The first result is to be a list of the entries, with this many places.
    List {
        room: usize,
        freezes_entries: bool,
    },
    /// The only result so far is a function that is to take the arguments.
    Forward,
}

/// A call from Luau that is under way. Only what has its very lifetime can be a result: its arguments,
/// what they lead to, and what [`Self::own`] has checked.
pub struct Call<'a> {
    state: *mut LuaState,
    lua: &'a WeakLua,
    arguments: usize,
    results: Cell<c_int>,
    sequel: Cell<Sequel>,
    entries: &'a Cell<Vec<TValue>>,
    invariant: PhantomData<Cell<&'a ()>>,
}

// SAFETY, for all of these: `state` is the running thread. Its stack can move, so it is found anew.
impl<'a> Call<'a> {
    /// Counted from 0. Those that were not given are nil.
    #[inline(always)]
    pub fn argument(&self, place: usize) -> Data<'a> {
        if place < self.arguments {
            unsafe { read((*self.state).base.add(place)) }
        } else {
            Data::Nil
        }
    }

    /// Panics if the value is of another machine.
    #[inline(always)]
    pub fn own(&self, pinned: &Pinned) -> Data<'a> {
        unsafe { read(&pinned.slot_for(self.state)) }
    }

    /// Adds a result.
    #[inline(always)]
    pub fn give(&self, data: Data<'a>) {
        assert!(self.results.replace(self.results.get() + 1) < MAX_RESULTS);
        unsafe {
            (*self.state).top.write(slot_of(data));
            (*self.state).top = (*self.state).top.add(1);
        }
    }

    #[inline(always)]
    fn give_first(&self, data: Data<'a>, sequel: Sequel) {
        assert!(self.results.get() == 0, "it must be the first result");
        self.give(data);
        self.sequel.set(sequel);
    }

    #[inline(always)]
    fn list(
        &self,
        spare: usize,
        freezes_entries: bool,
        entries: impl IntoIterator<Item = Data<'a>>,
    ) {
        let mut list = self.entries.take();
        list.clear();
        entries.into_iter().for_each(|entry| list.push(slot_of(entry)));
        self.give_first(Data::Nil, Sequel::List { room: list.len() + spare, freezes_entries });
        self.entries.set(list);
    }

    /// The first result is a new list, with `spare` places after its entries.
    #[inline(always)]
    pub fn give_list(&self, spare: usize, entries: impl IntoIterator<Item = Data<'a>>) {
        self.list(spare, false, entries);
    }

    /// As [`Self::give_list`]. The tables are frozen only if the list can be made.
    pub fn give_frozen(&self, tables: impl IntoIterator<Item = TableRef<'a>>) {
        self.list(0, true, tables.into_iter().map(Data::Table));
    }

    /// Lets another function take the arguments and give the results.
    pub fn forward(&self, function: &Pinned) {
        self.give_first(self.own(function), Sequel::Forward);
    }

    #[inline(always)]
    pub fn kilobytes_used(&self) -> usize {
        unsafe { ffi::lua_gc(self.state.cast(), ffi::LUA_GCCOUNT, 0) as usize }
    }

    /// False if that fails.
    pub fn collect_garbage(&self) -> bool {
        self.lua.upgrade().gc_collect().is_ok()
    }

    /// Returns how many results there are. It may raise an error in Luau.
    #[inline(always)]
    fn finish(&self) -> c_int {
        let thread = self.state.cast();
        match self.sequel.get() {
            Sequel::Nothing => {}
            Sequel::List { room, freezes_entries } => unsafe {
                ffi::lua_createtable(thread, room.try_into().unwrap_or(c_int::MAX), 0);
                let (list, entries) = (*(*self.state).top.sub(1), &*self.entries.as_ptr());
                let array = (*list.payload.object.cast::<LuaTable>()).array;
                for (place, entry) in entries.iter().enumerate() {
                    array.add(place).write(*entry);
                    if freezes_entries && let Data::Table(table) = read(entry) {
                        table.set_frozen(true);
                    }
                }
                (*self.state).top = (*self.state).top.sub(1);
                (*self.state).base.add(self.arguments).write(list);
            },
            Sequel::Forward => unsafe {
                ffi::lua_settop(thread, self.arguments as c_int + 1);
                ffi::lua_insert(thread, 1);
                ffi::lua_call(thread, self.arguments as c_int, ffi::LUA_MULTRET);
                return ffi::lua_gettop(thread);
            },
        }
        self.results.get()
    }
}

struct Closure<T, F> {
    act: F,
    owner: Weak<T>,
    lua: WeakLua,
    entries: Cell<Vec<TValue>>,
}

/// Keeps the closures of a machine's functions for as long as it lives.
#[derive(Default)]
struct Closures(Vec<Box<dyn Any>>);

/// A function that acts on its `owner`, and fails once that has gone. It does not keep the owner, which
/// may hold [`Pinned`] values and so the machine.
pub fn function<T: 'static, F>(lua: &Lua, owner: &Rc<T>, act: F) -> mlua::Result<Function>
where
    F: Fn(&T, &Call) -> Result<(), Refusal> + 'static,
{
    unsafe extern "C-unwind" fn enter<T, F>(thread: *mut ffi::lua_State) -> c_int
    where
        F: Fn(&T, &Call) -> Result<(), Refusal>,
    {
        // SAFETY: below its arguments lies the function that was called, which was made just below.
        unsafe {
            let state = thread.cast::<LuaState>();
            let closure = (*(*state).base.sub(1)).payload.object.cast::<CClosure>();
            let Closure::<T, F> { act, owner, lua, entries } =
                &*(*closure).upvalue.payload.object.cast();
            let call = Call {
                state,
                lua,
                arguments: (*state).top.offset_from_unsigned((*state).base),
                results: Cell::new(0),
                sequel: Cell::new(Sequel::Nothing),
                entries,
                invariant: PhantomData,
            };
            let work = || act(&*owner.upgrade().ok_or("the game is no longer loaded")?, &call);
            let message = match catch_unwind(AssertUnwindSafe(work)) {
                Ok(Ok(())) => return call.finish(),
                Ok(Err(message)) => message,
                Err(panic) => {
                    PANIC.set(Some(panic));
                    "playtest itself has failed".into()
                }
            };
            ffi::lua_pushlstring_(thread, message.as_ptr().cast(), message.len());
            drop(message);
            ffi::lua_error(thread)
        }
    }
    if lua.app_data_ref::<Closures>().is_none() {
        lua.set_app_data(Closures::default());
    }
    let mut closures = lua.app_data_mut::<Closures>().expect("it was just set");
    let closure =
        Closure { act, owner: Rc::downgrade(owner), lua: lua.weak(), entries: Cell::default() };
    closures.0.push(Box::new(closure));
    let kept = std::ptr::from_ref(&**closures.0.last().expect("it was just added"));
    // SAFETY: the box stays where it is until the machine is closed.
    unsafe {
        lua.exec_raw((), |thread| {
            ffi::lua_pushlightuserdata(thread, kept.cast_mut().cast());
            ffi::lua_pushcclosure(thread, enter::<T, F>, 1);
        })
    }
}
