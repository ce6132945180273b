//! The parts of `runtime/tables.luau` that every game needs to be quick: the order of a loop, and
//! freezing the state for a strategy.

use std::cell::{OnceCell, RefCell};
use std::cmp::Ordering;
use std::rc::Rc;

use mlua::{Lua, Table, Value};
use rustc_hash::FxHashSet;

use super::raw::{self, Call, Data, Pinned, TableRef};

/// The order of a table's keys is remembered for this many sets of them, if they are this few.
const REMEMBERED: usize = 64;
const MOST_REMEMBERED_KEYS: usize = 4096;

/// What one machine's functions keep.
pub struct Tables {
    /// The addresses of those that the script made as it was loaded.
    constants: RefCell<FxHashSet<usize>>,
    /// The runtime's `in_order` and `next`.
    slow: OnceCell<[Pinned; 2]>,
    orders: RefCell<Vec<Vec<u32>>>,
}

impl Tables {
    /// With the functions for the runtime.
    pub fn new(lua: &Lua) -> mlua::Result<(Rc<Self>, Table)> {
        let orders = RefCell::new(vec![Vec::new(); REMEMBERED]);
        let tables = Rc::new(Self { constants: RefCell::default(), slow: OnceCell::new(), orders });
        let note_constants = raw::function(lua, &tables, |tables, call| {
            let keys = call.argument(0).table().into_iter().flat_map(TableRef::entries);
            tables
                .constants
                .borrow_mut()
                .extend(keys.filter_map(|(key, _)| Some(key.table()?.address())));
            Ok(())
        })?;
        let freeze = raw::function(lua, &tables, |tables, call| {
            freeze(call, &tables.constants.borrow());
            Ok(())
        })?;
        let thaw = raw::function(lua, &tables, |_, call| {
            let frozen = call.argument(0).table().into_iter().flat_map(TableRef::list);
            frozen.filter_map(Data::table).for_each(|table| table.set_frozen(false));
            Ok(())
        })?;
        let in_order = raw::function(lua, &tables, |tables, call| {
            let [in_order, next] = tables.slow.get().expect("`quicken` has been called");
            let is_pairs = call.argument(0) == next.data() && call.argument(2).is_nil();
            let looped = call.argument(is_pairs.into()).table();
            if !looped
                .is_some_and(|looped| give_order(call, looped, &mut tables.orders.borrow_mut()))
            {
                call.forward(in_order);
            }
            Ok(())
        })?;
        let owner = Rc::downgrade(&tables);
        let quicken = lua.create_function(move |lua, (slow, next): (Value, Value)| {
            let slow = [Pinned::new(lua, slow)?, Pinned::new(lua, next)?];
            owner.upgrade().inspect(|tables| drop(tables.slow.set(slow)));
            Ok(in_order.clone())
        })?;
        let functions = [
            ("note_constants", note_constants),
            ("freeze", freeze),
            ("thaw", thaw),
            ("quicken", quicken),
        ];
        Ok((tables, lua.create_table_from(functions)?))
    }
}

fn compare(one: Data, other: Data) -> Ordering {
    match (one, other) {
        (Data::Number(one), Data::Number(other)) => one.total_cmp(&other),
        (Data::Text(one), Data::Text(other)) => one.bytes().cmp(other.bytes()),
        _ => Ordering::Equal,
    }
}

/// Gives a list as it is. Of a table whose keys are all numbers or all texts, gives those in order, two
/// nils and the table. False for any other, and for a list that Luau does not keep in a row.
#[inline(always)]
fn give_order<'a>(call: &Call<'a>, looped: TableRef<'a>, orders: &mut [Vec<u32>]) -> bool {
    if looped.len_as_row().is_some() {
        call.give(Data::Table(looped));
        return true;
    }
    let mut keys = Vec::with_capacity(32);
    let (mut texts, mut numbers, mut mark) = (0, 0, 0u64);
    looped.entries().for_each(|(key, _)| {
        let bits = key.text().map(|text| text.address() as u64).or(key.number().map(f64::to_bits));
        mark = (mark.rotate_left(26) ^ bits.unwrap_or(0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        texts += usize::from(key.text().is_some());
        numbers += usize::from(key.number().is_some());
        keys.push(key);
    });
    if texts.max(numbers) < keys.len() {
        return false;
    }
    let mut unremembered = Vec::new();
    let order = match keys.len() {
        ..=MOST_REMEMBERED_KEYS => &mut orders[(mark >> 32) as usize % REMEMBERED],
        _ => &mut unremembered,
    };
    let key = |place: &u32| keys[*place as usize];
    if order.len() != keys.len()
        || !order.is_sorted_by(|one, other| compare(key(one), key(other)).is_le())
    {
        order.clear();
        order.extend(0..keys.len() as u32);
        order.sort_unstable_by(|one, other| compare(key(one), key(other)));
    }
    let ends = [order.first(), order.last()].map(|end| end.map(key).and_then(Data::number));
    if ends == [Some(1.0), Some(keys.len() as f64)] {
        return false;
    }
    call.give_list(0, order.iter().map(key));
    call.give(Data::Nil);
    call.give(Data::Nil);
    call.give(Data::Table(looped));
    true
}

/// Freezes all that three arguments lead to, and gives the tables that were not frozen before.
fn freeze(call: &Call, constants: &FxHashSet<usize>) {
    let mut waiting = Vec::with_capacity(64);
    let mut frozen = Vec::with_capacity(64);
    // What is frozen here is frozen when it is met again, and is then gone through only once more.
    let mut met_frozen = FxHashSet::default();
    waiting.extend((0..3).filter_map(|place| call.argument(place).table()));
    while let Some(table) = waiting.pop() {
        if !table.is_frozen() {
            table.set_frozen(true);
            frozen.push(table);
        } else if constants.contains(&table.address()) || !met_frozen.insert(table.address()) {
            continue;
        }
        waiting.extend(table.row().filter_map(Data::table));
        table
            .others()
            .for_each(|(key, value)| waiting.extend(key.table().into_iter().chain(value.table())));
    }
    // They stay frozen only with the list that can thaw them.
    frozen.iter().for_each(|table| table.set_frozen(false));
    call.give_frozen(frozen);
}
