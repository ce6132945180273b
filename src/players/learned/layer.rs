//! A layer of the network: rows of weights, of which each input adds one or two to a sum.
//!
//! Every sum is taken in one fixed order, with no fused multiplication, so it has the same bits
//! whatever vector instructions do it.

use rustc_hash::FxHashMap;

use crate::game::Key;

const LANES: usize = 16;

/// Whole numbers up to this have a level each. Beyond it there are 8 levels to each doubling.
const EXACT_LEVELS: f32 = 16.0;
const LARGEST: f32 = 1e9;

#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Row<const WIDTH: usize>(pub [f32; WIDTH]);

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
        let mut sums = [0.0; LANES];
        for (ours, theirs) in
            self.0.as_chunks::<LANES>().0.iter().zip(other.0.as_chunks::<LANES>().0)
        {
            for lane in 0..LANES {
                sums[lane] += ours[lane] * theirs[lane];
            }
        }
        let eight: [f32; 8] = std::array::from_fn(|lane| sums[lane] + sums[lane + 8]);
        let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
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

/// One row of one feature, and how much of it is added.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub feature: u32,
    pub level: u32,
    pub weight: f32,
}

/// Each feature has a row for each of its levels from 1 up. A value between two takes a part of each.
#[derive(Clone, Default, PartialEq)]
pub struct Layer<const WIDTH: usize> {
    pub rows: Vec<Vec<Row<WIDTH>>>,
    pub keys: Vec<Key>,
    places: FxHashMap<Key, u32>,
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

impl<const WIDTH: usize> Layer<WIDTH> {
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<u32> {
        self.places.get(&key).copied()
    }

    /// Its rows, which are none if it is new.
    pub fn feature(&mut self, key: Key) -> &mut Vec<Row<WIDTH>> {
        let place = *self.places.entry(key).or_insert(self.rows.len() as u32);
        if place as usize == self.rows.len() {
            self.rows.push(Vec::new());
            self.keys.push(key);
        }
        &mut self.rows[place as usize]
    }

    /// Adds the inputs for a value above 0. False if it is beyond the feature's levels, and so
    /// counts as the last of them.
    #[inline(always)]
    pub fn encode(&self, feature: u32, value: f32, inputs: &mut Vec<Input>) -> bool {
        if value == 1.0 {
            inputs.push(Input { feature, level: 0, weight: 1.0 });
            return true;
        }
        let (wanted, levels) = (level_of(value), self.rows[feature as usize].len() as f32);
        let level = if wanted < levels { wanted } else { levels };
        let below = level as u32;
        let part = level - below as f32;
        if below > 0 {
            inputs.push(Input { feature, level: below - 1, weight: 1.0 - part });
        }
        if part > 0.0 {
            inputs.push(Input { feature, level: below, weight: part });
        }
        wanted <= levels
    }

    #[inline(always)]
    pub fn row(&self, input: &Input) -> &Row<WIDTH> {
        &self.rows[input.feature as usize][input.level as usize]
    }

    #[inline(always)]
    pub fn sum(&self, inputs: &[Input]) -> Row<WIDTH> {
        let mut sum = Row::ZERO;
        for input in inputs {
            sum.add(self.row(input), input.weight);
        }
        sum
    }

    pub fn size(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }
}
