//! A card, or the name of a pile: a Luau text or number that is quick to compare.

use std::cmp::Ordering;
use std::rc::Rc;

use mlua::Value;
use rustc_hash::FxHashMap;

use crate::game::Digest;
use crate::script::digest;
use crate::script::values::{as_text, to_json};

/// Equal for equal values, as Luau keeps each text once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Number(u64),
    Text(usize),
    Other,
}

impl Identity {
    #[inline]
    pub fn of(value: &Value) -> Self {
        match *value {
            Value::String(ref text) => Self::Text(text.to_pointer().addr()),
            Value::Integer(whole) => Self::Number((whole as f64).to_bits()),
            Value::Number(decimal) => Self::Number((decimal + 0.0).to_bits()),
            _ => Self::Other,
        }
    }
}

/// Numbers go before texts.
#[derive(PartialEq, PartialOrd)]
enum Spelling {
    Number(f64),
    /// With its first bytes as a number, which settles most comparisons.
    Text(u64, Box<[u8]>),
}

pub struct Label {
    pub value: Value,
    pub identity: Identity,
    pub digest: Digest,
    spelling: Spelling,
}

impl Label {
    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        self.spelling.partial_cmp(&other.spelling).expect("no label is nan")
    }

    pub fn to_json(&self) -> serde_json::Value {
        to_json(&self.value).unwrap_or_default()
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&as_text(&self.to_json()))
    }
}

/// One machine's labels, each made once.
#[derive(Default)]
pub struct Labels {
    known: FxHashMap<Identity, Rc<Label>>,
    /// How many there were when those that no pile holds were last let go.
    held: usize,
}

impl Labels {
    pub fn of(&mut self, value: Value) -> mlua::Result<Rc<Label>> {
        let identity = Identity::of(&value);
        if let Some(label) = self.known.get(&identity) {
            return Ok(label.clone());
        }
        let spelling = match (&value, identity) {
            (Value::String(text), _) => {
                let bytes: Box<[u8]> = text.as_bytes()[..].into();
                let start = std::array::from_fn(|place| bytes.get(place).copied().unwrap_or(0));
                Spelling::Text(u64::from_be_bytes(start), bytes)
            }
            (_, Identity::Number(bits)) if !f64::from_bits(bits).is_nan() => {
                Spelling::Number(f64::from_bits(bits))
            }
            (_, Identity::Number(_)) => return Err(mlua::Error::runtime("a card cannot be nan")),
            _ => {
                let kind = value.type_name();
                return Err(mlua::Error::runtime(format!(
                    "a card is a text or a number, not {kind}"
                )));
            }
        };
        if self.known.len() > 1000 + 2 * self.held {
            self.known.retain(|_, label| Rc::strong_count(label) > 1);
            self.held = self.known.len();
        }
        let digest = digest::of_scalar(&value).expect("it is a text or a number");
        let label = Rc::new(Label { digest, value, identity, spelling });
        Ok(self.known.entry(identity).or_insert(label).clone())
    }
}
