//! A card, or the name of a pile or an event: a Luau text or number that is quick to compare.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use mlua::{Lua, Value};
use rustc_hash::FxHashMap;

use crate::game::{Digest, Key, Seats};
use crate::script::digest;
use crate::script::features::key_of;
use crate::script::json::{as_text, scalar};
use crate::script::raw::{Data, Pinned, Refusal};

/// Equal for equal texts or numbers, as Luau keeps each text once. A text's is among the nans.
#[inline(always)]
pub fn identity(data: Data) -> Option<u64> {
    match data {
        Data::Text(text) => Some(text.address() as u64 | 0xfff8 << 48),
        Data::Number(number) if !number.is_nan() => Some((number + 0.0).to_bits()),
        _ => None,
    }
}

fn stem(text: &[u8]) -> Option<(Key, usize)> {
    let digits =
        text.iter().position(u8::is_ascii_digit)?..text.iter().rposition(u8::is_ascii_digit)? + 1;
    let number = str::from_utf8(&text[digits.clone()]).ok()?.parse().ok()?;
    Some((Key::text(&text[..digits.start]).with(Key::text(&text[digits.end..])), number))
}

/// What makes a card one of the game's items.
#[derive(Clone, Copy)]
pub struct Ware {
    pub item: usize,
    pub price: f64,
    pub buyers: Seats,
}

pub struct Label {
    pub value: Pinned,
    pub digest: Digest,
    pub key: Key,
    /// Of a text with one number in it, such as `hand2`: the rest, and that number.
    pub stem: Option<(Key, usize)>,
    /// Rises with the order of labels: numbers, and then texts by their first 15 bytes.
    pub(super) rank: u128,
    /// Its place in the last long pile that it joined, which in the next game is mostly the same.
    pub(super) last_place: Cell<usize>,
    /// The dealer's number for the pile of this name.
    pub pile: Cell<Option<usize>>,
    pub event: Cell<Option<usize>>,
    pub ware: Cell<Option<Ware>>,
}

impl Label {
    #[inline(always)]
    pub fn data(&self) -> Data<'_> {
        self.value.data()
    }

    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        let bytes = |label| Self::data(label).text().map(|text| text.bytes());
        self.rank.cmp(&other.rank).then_with(|| bytes(self).cmp(&bytes(other)))
    }

    pub fn to_json(&self) -> serde_json::Value {
        scalar(self.data())
    }

    fn has_a_role(&self) -> bool {
        self.event.get().is_some() || self.ware.get().is_some()
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&as_text(&self.to_json()))
    }
}

/// One machine's labels, each made once.
pub struct Labels {
    pub(super) lua: Lua,
    known: FxHashMap<u64, Rc<Label>>,
    /// How many there were when those that nothing holds were last let go.
    held: usize,
}

impl Labels {
    pub fn new(lua: Lua) -> Self {
        Self { lua, known: FxHashMap::default(), held: 0 }
    }

    #[inline(always)]
    pub fn find(&self, data: Data) -> Option<&Rc<Label>> {
        self.known.get(&identity(data)?)
    }

    #[inline(always)]
    pub fn of(&mut self, data: Data) -> Result<Rc<Label>, Refusal> {
        self.find(data).cloned().map_or_else(|| self.make(data), Ok)
    }

    pub fn of_value(&mut self, value: Value) -> mlua::Result<Rc<Label>> {
        self.of(Pinned::new(&self.lua, value)?.data()).map_err(mlua::Error::runtime)
    }

    #[cold]
    fn make(&mut self, data: Data) -> Result<Rc<Label>, Refusal> {
        let (value, rank) = match data {
            Data::Text(text) => {
                let byte = |place: usize| text.bytes().get(place.wrapping_sub(1)).copied();
                let start =
                    u128::from_be_bytes(std::array::from_fn(|place| byte(place).unwrap_or(0)));
                let same = self.lua.create_string(text.bytes());
                (Value::String(same.map_err(|_| "not enough memory")?), 1 << 120 | start)
            }
            Data::Number(number) if number.is_nan() => return Err("a card cannot be nan".into()),
            Data::Number(number) => {
                let bits = (number + 0.0).to_bits();
                (
                    Value::Number(number + 0.0),
                    if number < 0.0 { !bits } else { bits | 1 << 63 }.into(),
                )
            }
            other => return Err(format!("a card is a text or a number, not {other}")),
        };
        if self.known.len() > 1000 + 2 * self.held {
            self.known.retain(|_, label| Rc::strong_count(label) > 1 || label.has_a_role());
            self.held = self.known.len();
        }
        let label = Rc::new(Label {
            digest: digest::of_scalar(data).expect("it is a text or a number"),
            value: Pinned::new(&self.lua, value).map_err(|_| "not enough memory")?,
            key: key_of(data),
            stem: data.text().and_then(|text| stem(text.bytes())),
            rank,
            last_place: Cell::new(0),
            pile: Cell::new(None),
            event: Cell::new(None),
            ware: Cell::new(None),
        });
        self.known.extend(identity(data).map(|identity| (identity, label.clone())));
        Ok(label)
    }
}
