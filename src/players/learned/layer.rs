//! A layer of the network: rows of weights, of which each input adds one or two to a sum.
//!
//! Every sum is taken in one fixed order, with no fused multiplication, so it has the same bits
//! whatever vector instructions do it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wide::f32x4;

use crate::game::Key;

const LANES: usize = 16;

/// The rows of a feature lie within one block of so many, so that each block can be trained by itself.
pub const BLOCK: usize = 256;

/// Whole numbers up to this have a level each. Beyond it there are 8 levels to each doubling.
const EXACT_LEVELS: f32 = 16.0;
const LARGEST: f32 = 1e9;

/// Adding this rounds a small number, and leaves it in the lowest bits.
const ROUNDER: f32 = (1 << 23) as f32;

#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Row<const WIDTH: usize>(pub [f32; WIDTH]);

impl<const WIDTH: usize> Default for Row<WIDTH> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const WIDTH: usize> Row<WIDTH> {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self, weight: f32) {
        for place in 0..WIDTH {
            self.0[place] += weight * other.0[place];
        }
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        // Left to itself, the compiler does this two numbers at a time.
        let mut sums = [f32x4::ZERO; LANES / 4];
        let (ours, theirs) = (self.0.as_chunks::<4>().0, other.0.as_chunks::<4>().0);
        for place in 0..WIDTH / 4 {
            sums[place % (LANES / 4)] += f32x4::new(ours[place]) * f32x4::new(theirs[place]);
        }
        let four = ((sums[0] + sums[2]) + (sums[1] + sums[3])).to_array();
        (four[0] + four[2]) + (four[1] + four[3])
    }

    #[inline(always)]
    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        let mut row = *self;
        for place in 0..WIDTH {
            row.0[place] = change(row.0[place]);
        }
        row
    }
}

/// One of a layer's rows, and how much of it is added.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub row: u32,
    pub weight: f32,
}

/// Where a feature's rows are. It has one for each of its levels from 1 up.
#[derive(Clone, Copy, Default)]
pub struct Levels {
    /// Counted in the order in which the layer got its features. Sums are taken in that order.
    pub number: u32,
    first_row: u32,
    levels: u32,
}

#[derive(Clone, Default)]
pub struct Layer<const WIDTH: usize> {
    /// A feature has room up to the next power of 2 of its levels, and moves to the end when it outgrows that.
    pub rows: Vec<Row<WIDTH>>,
    /// For each row, the levels of the feature that starts there, or 0.
    pub levels: Vec<u8>,
    /// Both by number.
    pub features: Vec<Levels>,
    pub keys: Vec<Key>,
    by_key: FxHashMap<Key, Levels>,
    size: usize,
}

/// Where the rows lie makes no difference.
impl<const WIDTH: usize> PartialEq for Layer<WIDTH> {
    fn eq(&self, other: &Self) -> bool {
        self.each_feature().eq(other.each_feature())
    }
}

/// A number below 0 is a feature of its own.
#[inline(always)]
pub fn unsigned((key, value): (Key, f32)) -> (Key, f32) {
    if value < 0.0 { (key.with(Key::text(b"below 0")), -value) } else { (key, value) }
}

#[inline(always)]
pub fn level_of(value: f32) -> f32 {
    if value <= EXACT_LEVELS {
        return value;
    }
    let eighths = value.min(LARGEST).to_bits() - EXACT_LEVELS.to_bits();
    EXACT_LEVELS + eighths as f32 / (1 << 20) as f32
}

impl Levels {
    pub fn rows(self) -> Range<usize> {
        self.first_row as usize..(self.first_row + self.levels) as usize
    }

    /// Adds the inputs for a value above 0. One between two levels takes a part of each. False if it
    /// is beyond the levels, and so counts as the last of them.
    #[inline(always)]
    pub fn encode(self, value: f32, inputs: &mut Vec<Input>) -> bool {
        // A whole number that has a level of its own is by far the most common.
        let rounded = value + ROUNDER;
        let level = rounded.to_bits().wrapping_sub(ROUNDER.to_bits() + 1);
        if (rounded - ROUNDER == value) & (level < self.levels.min(EXACT_LEVELS as u32)) {
            inputs.push(Input { row: self.first_row + level, weight: 1.0 });
            return true;
        }
        let (wanted, levels) = (level_of(value), self.levels as f32);
        let level = if wanted < levels { wanted } else { levels };
        let below = level as u32;
        let part = level - below as f32;
        if below > 0 {
            inputs.push(Input { row: self.first_row + below - 1, weight: 1.0 - part });
        }
        if part > 0.0 {
            inputs.push(Input { row: self.first_row + below, weight: part });
        }
        wanted <= levels
    }
}

impl<const WIDTH: usize> Layer<WIDTH> {
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<Levels> {
        self.by_key.get(&key).copied()
    }

    /// The key and the rows of each, by number.
    pub fn each_feature(&self) -> impl Iterator<Item = (Key, &[Row<WIDTH>])> {
        let rows = self.features.iter().map(|feature| &self.rows[feature.rows()]);
        self.keys.iter().copied().zip(rows)
    }

    /// Gives a feature at least so many levels, and gives its rows. New rows are 0.
    pub fn grow(&mut self, key: Key, levels: u8) -> Range<usize> {
        let number = self.features.len() as u32;
        let mut feature = self.find(key).unwrap_or(Levels { number, ..Levels::default() });
        let (before, room) = (feature.rows(), usize::from(levels).next_power_of_two());
        if usize::from(levels) <= before.len() {
            return before;
        } else if before.is_empty() || room > before.len().next_power_of_two() {
            let end = self.rows.len();
            let first = if end % BLOCK + room > BLOCK { end.next_multiple_of(BLOCK) } else { end };
            self.rows.resize(first + room, Row::ZERO);
            self.levels.resize(first + room, 0);
            self.rows.copy_within(before.clone(), first);
            self.levels[before.clone()].fill(0);
            feature.first_row = first as u32;
        }
        feature.levels = levels.into();
        self.levels[feature.first_row as usize] = levels;
        self.size += usize::from(levels) - before.len();
        self.by_key.insert(key, feature);
        if before.is_empty() {
            self.keys.push(key);
            self.features.push(feature);
        }
        self.features[feature.number as usize] = feature;
        feature.rows()
    }

    /// Adds a feature. `None` if it is there already, or has no rows or too many.
    pub fn insert(&mut self, key: Key, rows: &[Row<WIDTH>]) -> Option<()> {
        let levels = u8::try_from(rows.len()).ok().filter(|&levels| levels > 0)?;
        let places = self.find(key).is_none().then(|| self.grow(key, levels))?;
        self.rows[places].copy_from_slice(rows);
        Some(())
    }

    #[inline(always)]
    pub fn sum(&self, inputs: &[Input]) -> Row<WIDTH> {
        let mut sum = Row::ZERO;
        for input in inputs {
            sum.add(&self.rows[input.row as usize], input.weight);
        }
        sum
    }

    /// The levels of all its features.
    pub fn size(&self) -> usize {
        self.size
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]
        #[test]
        fn a_feature_keeps_its_rows_within_one_block_however_the_layer_grows(
            growth in prop::collection::vec((0..12u64, 1..=223u8), 1..40),
        ) {
            let (mut layer, mut most) = (Layer::<16>::default(), BTreeMap::new());
            let mark = |key: u64, level: usize| Row([(1000 * key as usize + level) as f32; 16]);
            for (key, levels) in growth {
                let had = *most.get(&key).unwrap_or(&0);
                for (level, row) in layer.grow(Key(key), levels).enumerate().skip(had) {
                    layer.rows[row] = mark(key, level);
                }
                most.insert(key, had.max(levels.into()));
            }
            prop_assert_eq!(layer.size(), most.values().sum::<usize>());
            prop_assert_eq!(layer.size(), layer.levels.iter().map(|&levels| usize::from(levels)).sum::<usize>());
            for (key, levels) in most {
                let rows = layer.find(Key(key)).unwrap().rows();
                prop_assert_eq!(rows.start / BLOCK, (rows.end - 1) / BLOCK);
                prop_assert!(layer.rows[rows].iter().copied().eq((0..levels).map(|level| mark(key, level))));
            }
        }
    }
}
