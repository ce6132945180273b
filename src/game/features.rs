//! A seat's observation and its moves, as named numbers for a learner.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Seat, Viewer};

/// A state whose tables lie deeper than this cannot be learned.
pub const MAX_FEATURE_DEPTH: usize = 32;

/// A table with fewer rows or columns is not taken for a board.
pub const LEAST_SIDE: usize = 3;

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

    /// Of a whole move, under the question with this key.
    #[inline(always)]
    pub fn with_parts(self, parts: &[(Key, Part)]) -> Self {
        parts.iter().fold(self, |key, (_, part)| key.with(part.key()))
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

    #[inline(always)]
    pub fn word(self) -> Option<Key> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

/// A number that says something of an `item`, such as a card, within a `whole`, such as a pile.
#[derive(Clone, Copy)]
pub struct Feature {
    pub whole: Key,
    pub item: Key,
    pub value: f32,
}

impl Feature {
    #[inline(always)]
    pub fn key(&self) -> Key {
        self.whole.with(self.item)
    }

    /// Those of several features can be added up, in any order.
    #[inline(always)]
    pub fn digest(&self) -> u64 {
        self.whole.with(Key(self.value.to_bits().into())).with(self.item).0
    }
}

/// What holds of a card in every game: its row of the sheet.
pub struct Facts {
    pub item: Key,
    pub features: Vec<Feature>,
    pub digest: Key,
}

impl Facts {
    pub fn new(item: Key, features: Vec<Feature>) -> Self {
        let digest = features.iter().fold(item, |digest, each| digest.with(Key(each.digest())));
        Self { item, features, digest }
    }
}

/// A board, row after row.
pub struct Grid {
    pub key: Key,
    pub columns: usize,
    /// Its places in [`Features::cells`].
    pub cells: Range<usize>,
}

/// A number that is missing is 0, and numbers with one name add up. Their order means nothing.
#[derive(Default)]
pub struct Features {
    pub view: Vec<Feature>,
    /// Of the cards that moves name. A card may come more than once.
    pub facts: Vec<Rc<Facts>>,
    pub grids: Vec<Grid>,
    pub cells: Vec<Key>,
    pub question: Key,
    /// Those of all the moves, one move after another, each with its place or field.
    pub parts: Vec<(Key, Part)>,
    /// Where each move's end.
    pub ends: Vec<u32>,
    pub seat: Option<Seat>,
    pub seats: usize,
    /// The turns that have been completed, in a game that plays itself. No network reads it.
    pub turn: u32,
    /// Whether some are of the seat's past, which a solver's key may leave out.
    pub has_memory: bool,
    /// The steps that a script has taken since the last choice, which stand for its time.
    pub steps: u32,
    /// Whether the state is too large or too deep to be read whole.
    pub is_past_a_limit: bool,
    /// One for each move, or none.
    pub afterstates: Vec<Afterstate>,
    pub after_views: Vec<Feature>,
    /// It is kept only for its memory.
    pub(super) spare_view: Vec<Feature>,
}

/// The position after a move: see [`Features::add_afterstate`].
#[derive(Clone)]
pub struct Afterstate {
    /// Its places in [`Features::after_views`].
    pub view: Range<usize>,
    /// The seat's part of a win that the move brings at once, or -1 for a loss, or else 0.
    pub ending: f32,
    /// The seat's own score, and the mean of the others'.
    pub scores: Option<[f32; 2]>,
}

impl Features {
    pub fn start(&mut self, seat: Seat, seats: usize) {
        self.view.clear();
        self.facts.clear();
        self.grids.clear();
        self.cells.clear();
        self.parts.clear();
        self.ends.clear();
        (self.seat, self.seats, self.has_memory, self.steps) = (Some(seat), seats, false, 0);
        (self.question, self.is_past_a_limit) = (Key::default(), false);
        self.afterstates.clear();
        self.after_views.clear();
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
    pub fn flag(&mut self, whole: Key, item: Key) {
        self.view.push(Feature { whole, item, value: 1.0 });
    }

    #[inline(always)]
    pub fn amount(&mut self, whole: Key, item: Key, number: f64) {
        if number != 0.0 && !number.is_nan() {
            self.view.push(Feature { whole, item, value: number as f32 });
        }
    }

    /// Each cell is nil, a switch, a word or a number. A seat's number is counted on from the one that looks.
    pub fn add_grid(
        &mut self,
        key: Key,
        columns: usize,
        cells: impl Iterator<Item = Option<Part>>,
    ) {
        let start = self.cells.len();
        for cell in cells {
            self.cells.push(match cell {
                Some(Part::Number(number)) => self.as_a_seat(number).unwrap_or(Key::number(number)),
                other => other.map_or(Key::default(), Part::key),
            });
        }
        self.grids.push(Grid { key, columns, cells: start..self.cells.len() });
    }

    /// Of the parts that have been added since the last.
    #[inline(always)]
    pub fn end_move(&mut self) {
        self.ends.push(self.parts.len() as u32);
    }

    pub fn moves(&self) -> impl Iterator<Item = &[(Key, Part)]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.parts[start as usize..end as usize])
    }

    /// Equal where a seat observes the same, and has the same moves.
    pub fn digest(&self) -> Key {
        let mut sum = self.view.iter().fold(0, |sum, feature| feature.digest().wrapping_add(sum));
        for grid in &self.grids {
            let start = grid.key.with(Key(grid.columns as u64));
            let cells = self.cells[grid.cells.clone()].iter().zip(0..);
            let each = cells.map(|(&cell, place)| Key(place).with(cell).with(start).0);
            sum = each.fold(sum, u64::wrapping_add);
        }
        let table = self.seats << 8 | self.seat.map_or(0, Seat::index);
        let mut digest = Key(sum).with(self.question).with(Key(table as u64));
        digest = self.facts.iter().fold(digest, |digest, facts| digest.with(facts.digest));
        digest = self.parts.iter().fold(digest, |all, &(at, part)| all.with(at.with(part.key())));
        for Afterstate { view, scores, .. } in &self.afterstates {
            let each = self.after_views[view.clone()].iter().map(Feature::digest);
            let scores = scores.iter().flatten().map(|score| Key(score.to_bits().into()));
            digest = scores.fold(digest.with(Key(each.fold(0, u64::wrapping_add))), Key::with);
        }
        self.ends.iter().fold(digest, |digest, &end| digest.with(Key(end.into())))
    }

    /// Does `work` with only the moves at these places.
    pub fn among<T>(&mut self, places: &[usize], work: impl FnOnce(&mut Self) -> T) -> T {
        if places.len() == self.ends.len() {
            return work(self);
        }
        let (parts, ends) = (std::mem::take(&mut self.parts), std::mem::take(&mut self.ends));
        let afterstates = std::mem::take(&mut self.afterstates);
        for &place in places {
            self.afterstates.extend(afterstates.get(place).cloned());
            let start = place.checked_sub(1).map_or(0, |earlier| ends[earlier]);
            self.parts.extend(&parts[start as usize..ends[place] as usize]);
            self.end_move();
        }
        let result = work(self);
        (self.parts, self.ends, self.afterstates) = (parts, ends, afterstates);
        result
    }

    pub fn add_move_as_json(&mut self, chosen: &Json) {
        match chosen {
            Json::Array(parts) => self.parts.extend((0..).map(Key).zip(parts.iter().map(part_of))),
            Json::Object(fields) => self.parts.extend(
                fields.iter().map(|(name, field)| (Key::text(name.as_bytes()), part_of(field))),
            ),
            whole => self.parts.push((Key(0), part_of(whole))),
        }
        self.end_move();
    }

    fn add_json(&mut self, whole: Key, item: Key, data: &Json, depth: usize) {
        let key = whole.with(item);
        match data {
            Json::Bool(true) => self.flag(whole, item),
            Json::Number(number) => self.amount(whole, item, number.as_f64().unwrap_or_default()),
            Json::String(word) => self.flag(key, Key::text(word.as_bytes())),
            Json::Array(entries) if depth < MAX_FEATURE_DEPTH => {
                let is_by_seat = entries.len() == self.seats;
                for (place, entry) in entries.iter().enumerate() {
                    let place =
                        if is_by_seat { self.relative(place) } else { Key::number(place as f64) };
                    self.add_json(key, place, entry, depth + 1);
                    if entry.is_string() && !is_by_seat {
                        self.add_json(key, ANY_PLACE, entry, depth + 1);
                    }
                }
                let rows = entries.iter().map_while(Json::as_array);
                let columns = rows.clone().next().map_or(0, Vec::len);
                let is_row = |row: &Vec<Json>| {
                    row.len() == columns
                        && row.iter().all(|cell| !cell.is_array() && !cell.is_object())
                };
                if entries.len().min(columns) >= LEAST_SIDE
                    && rows.clone().filter(|row| is_row(row)).count() == entries.len()
                {
                    self.add_grid(key, columns, rows.flatten().map(|cell| Some(part_of(cell))));
                }
            }
            Json::Object(fields) if depth < MAX_FEATURE_DEPTH => {
                for (name, field) in fields {
                    self.add_json(key, Key::text(name.as_bytes()), field, depth + 1);
                }
            }
            Json::Array(_) | Json::Object(_) => self.is_past_a_limit = true,
            _ => {}
        }
    }
}

fn part_of(data: &Json) -> Part {
    match data {
        Json::String(word) => Part::Word(Key::text(word.as_bytes())),
        Json::Number(number) => Part::Number(number.as_f64().unwrap_or_default()),
        other => Part::Word(Key::text(other.to_string().as_bytes())),
    }
}

impl Viewer for Features {
    #[inline(always)]
    fn number(&mut self, name: &'static str, number: impl Into<i64>) {
        self.amount(Key::default(), Key::text(name.as_bytes()), number.into() as f64);
    }

    fn data(&mut self, name: &'static str, data: impl FnOnce() -> Json) {
        self.add_json(Key::default(), Key::text(name.as_bytes()), &data(), 0);
    }
}
