//! A seat's observation and its moves, as named numbers for a learner.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Digest, Seat, Viewer};

/// Tables deeper than this are left out.
pub const MAX_FEATURE_DEPTH: usize = 6;

/// The name of a number, as a hash. Saved players hold these, so they are the same everywhere.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Key(pub u64);

impl Key {
    #[inline(always)]
    pub const fn with(self, other: Self) -> Self {
        let mixed = self.0.rotate_left(23) ^ other.0 ^ 0x2d35_8dcc_aa6c_78a5;
        let product = mixed as u128 * 0x9e37_79b9_7f4a_7c15;
        Self(product as u64 ^ (product >> 64) as u64)
    }

    #[inline(always)]
    pub const fn text(mut bytes: &[u8]) -> Self {
        let mut key = Self(bytes.len() as u64);
        while let Some((first, later)) = bytes.split_first_chunk() {
            (key, bytes) = (key.with(Self(u64::from_le_bytes(*first))), later);
        }
        key.with(Self(match (bytes.first_chunk(), bytes.last_chunk(), bytes) {
            (Some(first), Some(last), _) => {
                (u32::from_le_bytes(*first) as u64) << 32 | u32::from_le_bytes(*last) as u64
            }
            (.., []) => 0,
            _ => u32::from_le_bytes([bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1], 0])
                as u64,
        }))
    }

    #[inline(always)]
    pub fn number(number: f64) -> Self {
        Self((number + 0.0).to_bits())
    }

    /// Of a seat, counted on from the one that looks.
    #[inline(always)]
    pub fn seat(seat: usize, from: Seat, seats: usize) -> Self {
        Self((seat + if seat < from.index() { seats } else { 0 } - from.index()) as u64 + 1)
    }
}

/// Stands for every place in a list.
pub const ANY_PLACE: Key = Key::text(b"any place");

/// A text or a number in a move.
#[derive(Clone, Copy)]
pub enum Part {
    Word(Key),
    Number(f64),
}

impl Part {
    #[inline(always)]
    pub fn key(self) -> Key {
        match self {
            Self::Word(word) => word,
            Self::Number(number) => Key::number(number),
        }
    }
}

/// A number that is missing is 0, and numbers with one name add up. Their order means nothing.
#[derive(Default)]
pub struct Features {
    pub view: Vec<(Key, f32)>,
    /// Those of all the moves, one move after another.
    pub of_moves: Vec<(Key, f32)>,
    /// Where each move's end.
    pub ends: Vec<u32>,
    pub seat: Option<Seat>,
    pub seats: usize,
    /// Whether some are of the seat's past, which a solver's key may leave out.
    pub has_memory: bool,
    /// The steps that a script has taken since the last choice, which stand for its time.
    pub steps: u32,
}

impl Features {
    pub fn start(&mut self, seat: Seat, seats: usize) {
        self.view.clear();
        self.of_moves.clear();
        self.ends.clear();
        (self.seat, self.seats, self.has_memory, self.steps) = (Some(seat), seats, false, 0);
    }

    /// Of a seat, counted from 0, as the one that looks sees it.
    #[inline(always)]
    pub fn relative(&self, seat: usize) -> Key {
        Key::seat(seat, self.seat.unwrap_or(Seat::FIRST), self.seats)
    }

    /// The same, if the number could be that of a seat.
    #[inline(always)]
    pub fn as_a_seat(&self, number: f64) -> Option<Key> {
        let seat = (number as u32 as usize).wrapping_sub(1);
        (seat < self.seats && (seat + 1) as f64 == number).then(|| self.relative(seat))
    }

    #[inline(always)]
    pub fn flag(&mut self, key: Key) {
        self.view.push((key, 1.0));
    }

    #[inline(always)]
    pub fn amount(&mut self, key: Key, number: f64) {
        if number != 0.0 && !number.is_nan() {
            self.view.push((key, number as f32));
        }
    }

    /// Adds a move: as a whole, and by its parts, so that what is learned of one carries over to its like.
    /// Each part comes with its place or field.
    #[inline(always)]
    pub fn add_move(&mut self, question: Key, parts: impl Iterator<Item = (Key, Part)>) {
        let (mut whole, mut is_rare, start) = (question, false, self.of_moves.len());
        for (place, part) in parts {
            whole = whole.with(part.key());
            let anywhere = (question.with(ANY_PLACE).with(part.key()), 1.0);
            match part {
                Part::Word(_) => self.of_moves.push(anywhere),
                Part::Number(number) => {
                    let is_whole = f64::from(number as i32) == number;
                    is_rare |= !is_whole;
                    self.of_moves.extend(is_whole.then_some(anywhere));
                    self.of_moves.push((question.with(place), number as f32));
                    let as_a_seat = self.as_a_seat(number);
                    self.of_moves
                        .extend(as_a_seat.map(|seat| (question.with(ANY_PLACE).with(seat), 1.0)));
                }
            }
        }
        if !is_rare && self.of_moves.len() != start + 1 {
            self.of_moves.push((whole, 1.0));
        }
        self.ends.push(self.of_moves.len() as u32);
    }

    pub fn add_move_as_json(&mut self, chosen: &Json) {
        let part = |part: &Json| match part {
            Json::String(word) => Part::Word(Key::text(word.as_bytes())),
            Json::Number(number) => Part::Number(number.as_f64().unwrap_or_default()),
            other => Part::Word(Key::text(other.to_string().as_bytes())),
        };
        let question = Key::default();
        match chosen {
            Json::Array(parts) => {
                self.add_move(question, (0..).map(Key).zip(parts.iter().map(part)))
            }
            Json::Object(fields) => self.add_move(
                question,
                fields.iter().map(|(name, field)| (Key::text(name.as_bytes()), part(field))),
            ),
            whole => self.add_move(question, [(Key(0), part(whole))].into_iter()),
        }
    }

    fn add_json(&mut self, key: Key, data: &Json, depth: usize) {
        match data {
            Json::Bool(true) => self.flag(key),
            Json::Number(number) => self.amount(key, number.as_f64().unwrap_or_default()),
            Json::String(word) => self.flag(key.with(Key::text(word.as_bytes()))),
            Json::Array(entries) if depth < MAX_FEATURE_DEPTH => {
                for (place, entry) in entries.iter().enumerate() {
                    let is_by_seat = entries.len() == self.seats;
                    let place =
                        if is_by_seat { self.relative(place) } else { Key::number(place as f64) };
                    self.add_json(key.with(place), entry, depth + 1);
                    if entry.is_string() && !is_by_seat {
                        self.add_json(key.with(ANY_PLACE), entry, depth + 1);
                    }
                }
            }
            Json::Object(fields) if depth < MAX_FEATURE_DEPTH => {
                for (name, field) in fields {
                    self.add_json(key.with(Key::text(name.as_bytes())), field, depth + 1);
                }
            }
            _ => {}
        }
    }
}

impl Viewer for Features {
    #[inline(always)]
    fn number(&mut self, name: &'static str, number: impl Into<i64>) {
        self.amount(Key::text(name.as_bytes()), number.into() as f64);
    }

    fn data(&mut self, name: &'static str, data: impl FnOnce() -> Json) {
        self.add_json(Key::text(name.as_bytes()), &data(), 0);
    }

    fn memory(
        &mut self,
        name: &'static str,
        _: impl FnOnce() -> Digest,
        json: impl FnOnce() -> Json,
    ) {
        self.data(name, json);
    }
}
