//! Digests of a script's values, equal only where the script could not tell the values apart.

use mlua::Lua;
use rustc_hash::FxHashMap;

use super::raw::{Data, TableRef};
use super::values::not_plain;
use crate::game::Digest;

/// The tables and functions that outlive the loading of a script, by address. Each has a number
/// that is the same in every machine, or 0 if it could not be given one.
pub struct Constants {
    numbers: FxHashMap<usize, u64>,
    lua: Lua,
}

/// Of a boolean, a number or a text. 0 and −0 are one number, as they are as keys.
#[inline]
pub fn of_scalar(value: Data) -> Option<Digest> {
    Some(match value {
        Data::Flag(flag) => Digest::default().with(u64::from(flag)),
        Data::Number(number) => Digest::default().with(2).with((number + 0.0).to_bits()),
        Data::Text(text) => Digest::default().with(3).with_bytes(text.bytes()),
        _ => return None,
    })
}

/// A move of one part has the digest of the card with its name.
pub fn of_move(chosen: Data) -> Digest {
    let Data::Table(parts) = chosen else { return of_scalar(chosen).unwrap_or_default() };
    parts.list().fold(Digest::default().with(5), |digest, part| digest.then(of_move(part)))
}

fn kind_of(object: Data) -> &'static str {
    if object.table().is_some() { "table" } else { "function" }
}

impl Constants {
    /// From the runtime's table of them.
    pub fn new(lua: &Lua, numbers: Data) -> Self {
        let entries = numbers.table().into_iter().flat_map(TableRef::entries);
        let numbers = entries
            .filter_map(|(constant, number)| Some((constant.address()?, number.number()? as u64)));
        Self { numbers: numbers.collect(), lua: lua.clone() }
    }

    /// Of anything but a table that belongs to one game. Two constants differ even if they hold
    /// the same, as `==` tells them apart.
    #[inline]
    fn of_leaf(&self, value: Data) -> Option<Digest> {
        of_scalar(value).or_else(|| {
            let number = self.numbers.get(&value.address()?).filter(|&&number| number > 0)?;
            Some(Digest::default().with(4).with(*number))
        })
    }

    /// The order in which keys were set leaves no trace, but which places share a table does.
    pub fn digest(&self, position: TableRef) -> mlua::Result<Digest> {
        let mut numbers = FxHashMap::with_capacity_and_hasher(14, Default::default());
        numbers.insert(position.address(), 0);
        let mut found = Vec::with_capacity(14);
        found.push(position);
        let mut inner: Vec<(Digest, TableRef)> = Vec::new();
        let mut digest = Digest::default();
        let mut done = 0;
        while let Some(&table) = found.get(done) {
            let mut leaves = Digest::default();
            let (mut places, mut last_place) = (0.0, 0.0);
            for (key, entry) in table.entries() {
                if let Data::Number(place @ 1.0..) = key
                    && (place as i64) as f64 == place
                {
                    (places, last_place) = (places + 1.0, place.max(last_place));
                }
                let key = self.of_leaf(key).ok_or_else(|| {
                    not_plain(&format!("a {} as a key cannot be kept", kind_of(key)))
                })?;
                match (self.of_leaf(entry), entry) {
                    (Some(leaf), _) => leaves = leaves.and(key.then(leaf)),
                    (None, Data::Table(table)) if !self.numbers.contains_key(&table.address()) => {
                        inner.push((key, table));
                    }
                    _ => return Err(not_plain(&format!("this {} cannot be kept", kind_of(entry)))),
                }
            }
            // With gaps, a list's length depends on its past.
            if places < last_place {
                digest = digest.with(table.length_of_a_copy(&self.lua)? as u64);
            }
            digest = digest.then(leaves).with(table.is_frozen().into());
            inner.sort_unstable_by_key(|&(key, _)| key);
            for (key, table) in inner.drain(..) {
                let number = numbers.entry(table.address()).or_insert_with(|| {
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
