//! Sums of a layer's rows that come up again and again, such as that of one move. Each is taken once.

use rustc_hash::FxHashMap;

use super::layer::{Input, Layer, Levels, Row, level_of, unsigned};
use crate::game::Key;

/// More than these would crowd the network itself out of the processor's cache.
const MOST_KEPT: usize = 2048;

/// A feature that a layer lacks, or lacks so many levels of.
pub type Unknown = (Key, u8);

pub fn unknown(key: Key, value: f32) -> Unknown {
    (key, level_of(value).ceil() as u8)
}

/// Lists, one after another.
#[derive(Default)]
pub struct Lists<T> {
    pub entries: Vec<T>,
    pub ends: Vec<u32>,
}

impl<T> Lists<T> {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.ends.clear();
    }

    /// Ends the list of the entries that have been added since the last.
    #[inline(always)]
    pub fn end(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> &[T] {
        let start = place.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
        &self.entries[start as usize..self.ends[place] as usize]
    }
}

/// They hold only until the layer changes.
#[derive(Default)]
pub struct Sums<const WIDTH: usize> {
    places: FxHashMap<Key, u32>,
    /// Both by place.
    pub rows: Vec<Row<WIDTH>>,
    pub inputs: Lists<Input>,
    /// What the layer lacked. It outlasts the sums.
    pub unknown: Vec<Unknown>,
    described: Vec<(Key, f32)>,
}

impl<const WIDTH: usize> Sums<WIDTH> {
    pub fn clear(&mut self) {
        self.places.clear();
        self.rows.clear();
        self.inputs.clear();
    }

    pub fn clear_if_full(&mut self) {
        if self.rows.len() > MOST_KEPT {
            self.clear();
        }
    }

    /// The place of the sum of the features that `describe` lists. Equal digests must mean equal features.
    #[inline(always)]
    pub fn place(
        &mut self,
        layer: &Layer<WIDTH>,
        digest: Key,
        describe: impl FnOnce(&mut Vec<(Key, f32)>),
    ) -> u32 {
        let new = self.rows.len() as u32;
        let place = *self.places.entry(digest).or_insert(new);
        if place == new {
            describe(&mut self.described);
            let first = self.inputs.entries.len();
            for &feature in &self.described {
                let (key, value) = unsigned(feature);
                let encode = |levels: Levels| levels.encode(value, &mut self.inputs.entries);
                if value > 0.0 && !layer.find(key).is_some_and(encode) {
                    self.unknown.push(unknown(key, value));
                }
            }
            self.described.clear();
            self.inputs.end();
            self.rows.push(layer.sum(&self.inputs.entries[first..]));
        }
        place
    }
}
