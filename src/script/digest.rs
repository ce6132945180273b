//! Digests of a script's values, equal only where the script could not tell the values apart.

use std::ffi::c_void;

use mlua::{Function, Table, Value};
use rustc_hash::FxHashMap;

use super::values::not_plain;
use crate::game::Digest;

/// The tables and functions that outlive the loading of a script, by address. Each has a number
/// that is the same in every machine, or 0 if it could not be given one.
pub struct Constants {
    numbers: FxHashMap<*const c_void, u64>,
    /// `table.clone`.
    clone: Function,
}

/// Of a boolean, a number or a text. 0 and −0 are one number, as they are as keys.
pub fn of_scalar(value: &Value) -> Option<Digest> {
    let number = |number: f64| Digest::default().with(2).with((number + 0.0).to_bits());
    Some(match value {
        Value::Boolean(flag) => Digest::default().with(u64::from(*flag)),
        Value::Integer(whole) => number(*whole as f64),
        Value::Number(decimal) => number(*decimal),
        Value::String(text) => Digest::default().with(3).with_bytes(&text.as_bytes()),
        _ => return None,
    })
}

/// A move of one part has the digest of the card with its name.
pub fn of_move(chosen: &Value) -> Digest {
    let Value::Table(parts) = chosen else { return of_scalar(chosen).unwrap_or_default() };
    let parts = parts.sequence_values::<Value>().flatten();
    parts.fold(Digest::default().with(5), |digest, part| digest.then(of_move(&part)))
}

impl Constants {
    /// From the runtime's table of them.
    pub fn new(numbers: &Table, clone: Function) -> mlua::Result<Self> {
        let constant = |entry: mlua::Result<(Value, u64)>| {
            entry.map(|(constant, number)| (constant.to_pointer(), number))
        };
        Ok(Self { numbers: numbers.pairs().map(constant).collect::<mlua::Result<_>>()?, clone })
    }

    /// Of anything but a table that belongs to one game. Two constants differ even if they hold
    /// the same, as `==` tells them apart.
    fn of_leaf(&self, value: &Value) -> Option<Digest> {
        of_scalar(value).or_else(|| {
            let number = self.numbers.get(&value.to_pointer()).filter(|&&number| number > 0)?;
            Some(Digest::default().with(4).with(*number))
        })
    }

    /// The order in which keys were set leaves no trace, but which places share a table does.
    pub fn digest(&self, position: Table) -> mlua::Result<Digest> {
        let mut numbers = FxHashMap::from_iter([(position.to_pointer(), 0)]);
        let mut found = vec![position];
        let mut inner: Vec<(Digest, Table)> = Vec::new();
        let mut digest = Digest::default();
        let mut done = 0;
        while let Some(table) = found.get(done) {
            let mut leaves = Digest::default();
            let (mut places, mut last_place) = (0, 0);
            table.for_each(|key: Value, entry: Value| {
                if let Value::Integer(place @ 1..) = key {
                    (places, last_place) = (places + 1, last_place.max(place));
                }
                let key = self.of_leaf(&key).ok_or_else(|| {
                    not_plain(&format!("a {} as a key cannot be kept", key.type_name()))
                })?;
                match (self.of_leaf(&entry), entry) {
                    (Some(leaf), _) => leaves = leaves.and(key.then(leaf)),
                    (None, Value::Table(table))
                        if !self.numbers.contains_key(&table.to_pointer()) =>
                    {
                        inner.push((key, table));
                    }
                    (None, other) => {
                        return Err(not_plain(&format!(
                            "this {} cannot be kept",
                            other.type_name()
                        )));
                    }
                }
                Ok(())
            })?;
            // With gaps, a list's length depends on its past, and asking for it is part of that past.
            if places < last_place {
                digest = digest.with(self.clone.call::<Table>(table)?.raw_len() as u64);
            }
            digest = digest.then(leaves).with(table.is_readonly().into());
            inner.sort_unstable_by_key(|&(key, _)| key);
            for (key, table) in inner.drain(..) {
                let number = numbers.entry(table.to_pointer()).or_insert_with(|| {
                    found.push(table);
                    found.len() as u64 - 1
                });
                digest = digest.then(key).with(*number);
            }
            done += 1;
        }
        Ok(digest)
    }
}
