//! What a seat knows of a position.

use std::hash::Hash;

use serde_json::{Map, Value};

use super::{Game, Seat};

/// What one seat knows of a position, in each form that is asked of it.
pub struct Observation<'a, G: Game> {
    game: &'a G,
    state: &'a G::State,
    seat: Seat,
}

impl<'a, G: Game> Observation<'a, G> {
    pub fn new(game: &'a G, state: &'a G::State, seat: Seat) -> Self {
        Self { game, state, seat }
    }

    /// Shows the seat, counted from 1, and then the game's own fields.
    #[inline(always)]
    pub fn show<V: Viewer>(&self, mut viewer: V) -> V {
        viewer.number("seat", self.seat.0 + 1);
        self.game.view(self.state, self.seat, &mut viewer);
        viewer
    }

    /// For people and bots.
    pub fn to_json(&self) -> Value {
        self.show(Map::new()).into()
    }

    /// Equal where the views are.
    pub fn key(&self) -> Digest {
        self.show(Digest::default())
    }
}

/// Takes down a view, field by field.
pub trait Viewer {
    fn number(&mut self, name: &'static str, number: impl Into<i64>);

    /// Anything but a whole number. A view with such a field is too rich to be cached.
    fn data(&mut self, name: &'static str, data: impl FnOnce() -> Value);

    /// False if it would leave this field out, so that a game need not make it.
    fn wants(&self, _name: &str) -> bool {
        true
    }

    /// Something that the seat remembers. It is long, so a viewer may make do with its `digest`, or
    /// leave it out.
    fn memory(
        &mut self,
        name: &'static str,
        _digest: impl FnOnce() -> Digest,
        json: impl FnOnce() -> Value,
    ) {
        self.data(name, json);
    }
}

impl Viewer for Map<String, Value> {
    fn number(&mut self, name: &'static str, number: impl Into<i64>) {
        self.insert(name.into(), number.into().into());
    }

    fn data(&mut self, name: &'static str, data: impl FnOnce() -> Value) {
        self.insert(name.into(), data());
    }
}

/// 128 bits that stand for a value. Two values share them too rarely to matter.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Digest([u64; 2]);

impl Digest {
    #[inline(always)]
    pub fn with(self, word: u64) -> Self {
        let fold = |bits: u64, factor: u64| {
            let product = u128::from(bits) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        Self([
            fold(self.0[0] ^ word ^ 0x2d35_8dcc_aa6c_78a5, 0x9e37_79b9_7f4a_7c15),
            fold(self.0[1] ^ word ^ 0x8bb8_4b93_962e_acc9, 0xd134_2543_de82_ef95),
        ])
    }

    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes.chunks(8).map(word).fold(self.with(bytes.len() as u64), Self::with)
    }

    pub fn then(self, other: Self) -> Self {
        self.with(other.0[0]).with(other.0[1])
    }

    /// The same in either order.
    pub fn and(self, other: Self) -> Self {
        Self([0, 1].map(|half| self.0[half].wrapping_add(other.0[half])))
    }

    pub fn to_bytes(self) -> [u8; 16] {
        (u128::from(self.0[0]) << 64 | u128::from(self.0[1])).to_le_bytes()
    }

    pub fn short(self) -> u32 {
        self.0[0] as u32
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:016x}{:016x}", self.0[0], self.0[1])
    }
}

impl std::hash::Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        *self = self.with_bytes(bytes);
    }

    fn finish(&self) -> u64 {
        self.0[0]
    }
}

impl Viewer for Digest {
    fn number(&mut self, _name: &'static str, number: impl Into<i64>) {
        *self = self.with(number.into() as u64);
    }

    fn data(&mut self, _name: &'static str, data: impl FnOnce() -> Value) {
        data().hash(self);
    }

    fn memory(
        &mut self,
        _: &'static str,
        digest: impl FnOnce() -> Digest,
        _: impl FnOnce() -> Value,
    ) {
        *self = self.then(digest());
    }
}

/// `None` once the view has turned out too rich.
impl Viewer for Option<Digest> {
    #[inline(always)]
    fn number(&mut self, _name: &'static str, number: impl Into<i64>) {
        *self = self.map(|digest| digest.with(number.into() as u64));
    }

    #[inline(always)]
    fn data(&mut self, _name: &'static str, _data: impl FnOnce() -> Value) {
        *self = None;
    }
}
