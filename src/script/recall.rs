//! What one seat recalls of a game's history, in each form that is asked for. Each choice reads only
//! what has happened since the last.

use mlua::{Lua, Table, Value};
use serde_json::Value as Json;

use super::history::{Entry, History};
use super::memory::Memory;
use super::piles::{Piles, Tabletop};
use super::values::to_luau;
use crate::game::Seat;

pub struct Recall {
    /// All that has been read.
    read: History,
    pub memory: Memory,
    /// Those that the seat saw.
    entries: Vec<Entry>,
    /// Each with the number of entries that it has so far. The text is of JSON values, with a comma before each.
    as_text: (usize, Vec<u8>),
    as_luau: (usize, Option<Table>),
}

impl Recall {
    pub fn new(seat: Seat) -> Self {
        let (read, entries, as_text, as_luau) = Default::default();
        Self { read, memory: Memory::new(seat), entries, as_text, as_luau }
    }

    /// Reads on to the end of the table's history, or starts again if that is of another game.
    pub fn catch_up(&mut self, Tabletop { piles, history }: &Tabletop) -> &mut Self {
        let seat = self.memory.seat;
        if !history.continues(&self.read) {
            *self = Self::new(seat);
        }
        for link in history.since(self.read.len()).iter().filter(|link| link.seen_by.contains(seat))
        {
            self.memory.note(&link.entry, piles);
            self.entries.push(link.entry.clone());
        }
        self.read = history.clone();
        self
    }

    /// The `history` of a view.
    pub fn history(&self, piles: &Piles) -> Json {
        self.entries.iter().filter_map(|entry| entry.told(piles)).collect()
    }

    /// The same as the text of a JSON list, without its brackets.
    pub fn history_as_text(&mut self, piles: &Piles) -> &[u8] {
        let (done, text) = &mut self.as_text;
        let new = &self.entries[std::mem::replace(done, self.entries.len())..];
        for told in new.iter().filter_map(|entry| entry.told(piles)) {
            text.push(b',');
            serde_json::to_writer(&mut *text, &told).expect("memory takes any JSON");
        }
        text.get(1..).unwrap_or_default()
    }

    /// The same as a list of read-only entries. It grows, so a script may get only a copy.
    pub fn history_as_luau(&mut self, lua: &Lua, piles: &Piles) -> mlua::Result<Value> {
        let (done, list) = std::mem::take(&mut self.as_luau);
        let list = list.map_or_else(|| lua.create_table(), Ok)?;
        for told in self.entries[done..].iter().filter_map(|entry| entry.told(piles)) {
            list.raw_push(to_luau(lua, &told)?)?;
        }
        self.as_luau = (self.entries.len(), Some(list.clone()));
        Ok(Value::Table(list))
    }
}
