//! From a seat's features to the probabilities of its moves, and what each seat can expect.
//!
//! The features add up to a first hidden layer, which is normalised. Its rectified units add up to a
//! second. A move's score, and a seat's value, is the product of that with their own rows.

use multiversion::multiversion;

use super::layer::{Input, Layer, Row, level_of, unsigned};
use super::moves::{Lists, Moves};
use crate::game::{Features, Key, MAX_SEATS};

pub const FIRST: usize = 64;
pub const SECOND: usize = 32;
/// Links are many, so they meet only this many units of the second layer.
pub const NARROW: usize = 16;

#[derive(Clone, Default, PartialEq)]
pub struct Network {
    pub view: Layer<FIRST>,
    /// A feature for each unit of the first layer.
    pub hidden: Layer<SECOND>,
    /// The value of each seat, counted on from the one that chooses, and then the features of moves.
    pub heads: Layer<SECOND>,
    pub links: Layer<NARROW>,
    /// That of its play, once it is trained: see [`Self::run`].
    pub inverse_temperature: f32,
}

/// A feature that a layer lacks, or lacks so many levels of.
pub type Unknown = (Key, u32);

/// One pass through the network. All that it holds is needed to learn from it.
#[derive(Default)]
pub struct Pass {
    pub view: Vec<Input>,
    /// The units of the first layer that are above 0.
    pub active: Vec<Input>,
    pub of_moves: Lists<Input>,
    pub links: Lists<Input>,
    /// For each move, places among those.
    pub uses: Lists<u32>,
    /// A number for each of the links.
    pub by_link: Vec<f32>,
    pub units: Option<Box<Units>>,
    /// Of each move: the logarithm of its probability.
    pub scores: Vec<f32>,
    pub probabilities: Vec<f64>,
    /// Counted on from the seat that chooses.
    pub values: [f32; MAX_SEATS],
}

pub struct Units {
    /// With a mean of 0, and divided by its `spread`.
    pub first: Row<FIRST>,
    pub spread: f32,
    pub second: Row<SECOND>,
}

/// Puts features into the network's own order, so that theirs leaves no trace in a sum.
#[derive(Default)]
pub struct Sorter {
    present: Vec<u64>,
    totals: Vec<f32>,
    moves: Moves,
    /// In the view, the heads and the links, since they were last emptied.
    pub unknown: [Vec<Unknown>; 3],
}

fn unknown(key: Key, value: f32) -> Unknown {
    (key, level_of(value).ceil() as u32)
}

fn encode_lists<const WIDTH: usize>(
    layer: &Layer<WIDTH>,
    lists: &Lists<(Key, f32)>,
    inputs: &mut Lists<Input>,
    lacking: &mut Vec<Unknown>,
) {
    inputs.clear();
    for list in lists.iter() {
        for (key, value) in list.iter().copied().map(unsigned).filter(|&(_, value)| value > 0.0) {
            if !layer
                .find(key)
                .is_some_and(|feature| layer.encode(feature, value, &mut inputs.entries))
            {
                lacking.push(unknown(key, value));
            }
        }
        inputs.end();
    }
}

#[inline(always)]
pub fn narrowed(second: &Row<SECOND>) -> Row<NARROW> {
    Row(std::array::from_fn(|unit| second.0[unit]))
}

impl Network {
    fn encode(&self, features: &Features, sorter: &mut Sorter, pass: &mut Pass) {
        let Sorter { present, totals, moves, unknown: [in_view, in_heads, in_links] } = sorter;
        present.resize(self.view.rows.len().div_ceil(64), 0);
        totals.resize(self.view.rows.len(), 0.0);
        for (key, value) in
            features.view.iter().map(|feature| unsigned((feature.key(), feature.value)))
        {
            match self.view.find(key) {
                Some(feature) => {
                    present[feature as usize / 64] |= 1 << (feature % 64);
                    totals[feature as usize] += value;
                }
                None => in_view.push(unknown(key, value)),
            }
        }
        pass.view.clear();
        for (word, bits) in present.iter_mut().enumerate() {
            while *bits != 0 {
                let feature = word * 64 + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let total = std::mem::take(&mut totals[feature]);
                if !self.view.encode(feature as u32, total, &mut pass.view) {
                    in_view.push(unknown(self.view.keys[feature], total));
                }
            }
        }
        moves.describe(features, &mut pass.uses);
        encode_lists(&self.heads, &moves.own, &mut pass.of_moves, in_heads);
        encode_lists(&self.links, &moves.links, &mut pass.links, in_links);
    }

    /// A `inverse_temperature` above 1 favours the best moves more.
    pub fn run(
        &self,
        features: &Features,
        inverse_temperature: f32,
        sorter: &mut Sorter,
        pass: &mut Pass,
    ) {
        self.encode(features, sorter, pass);
        forward(self, features.seats, pass);
        let best = pass.scores.iter().copied().fold(f32::MIN, f32::max);
        pass.scores.iter_mut().for_each(|score| *score = inverse_temperature * (*score - best));
        pass.probabilities.clear();
        pass.probabilities.extend(pass.scores.iter().map(|&score| f64::from(libm::expf(score))));
        let total: f64 = pass.probabilities.iter().sum();
        let (part, logarithm) = (1.0 / total, libm::logf(total as f32));
        pass.probabilities.iter_mut().for_each(|each| *each *= part);
        pass.scores.iter_mut().for_each(|score| *score -= logarithm);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn forward(network: &Network, seats: usize, pass: &mut Pass) {
    let sum = network.view.sum(&pass.view);
    let mean = sum.dot(&Row([1.0; FIRST])) / FIRST as f32;
    let centred = sum.map(|unit| unit - mean);
    let spread = (centred.dot(&centred) / FIRST as f32 + 1e-3).sqrt();
    let part = 1.0 / spread;
    let first = centred.map(|unit| unit * part);

    // With no branch, as each would go either way.
    pass.active.resize(FIRST + 1, Input { feature: 0, level: 0, weight: 0.0 });
    let mut active = 0;
    for (unit, &weight) in (0..).zip(&first.0) {
        pass.active[active] = Input { feature: unit, level: 0, weight };
        active += usize::from(weight > 0.0);
    }
    pass.active.truncate(active);
    let mut second =
        network.hidden.sum(&pass.active).map(|unit| if unit > 0.0 { unit } else { LEAK * unit });
    second.0[0] = 1.0;

    for seat in 0..seats {
        pass.values[seat] = network.heads.rows[seat][0].dot(&second);
    }
    let narrow = narrowed(&second);
    pass.by_link.clear();
    for link in 0..pass.links.ends.len() {
        pass.by_link.push(network.links.sum(pass.links.get(link)).dot(&narrow));
    }
    pass.scores.clear();
    for place in 0..pass.of_moves.ends.len() {
        let linked: f32 =
            pass.uses.get(place).iter().map(|&link| pass.by_link[link as usize]).sum();
        pass.scores.push(network.heads.sum(pass.of_moves.get(place)).dot(&second) + linked);
    }
    match &mut pass.units {
        Some(units) => **units = Units { first, spread, second },
        none => *none = Some(Box::new(Units { first, spread, second })),
    }
}

/// What is left of a unit of the second layer below 0, so that none stops learning for good.
pub const LEAK: f32 = 0.05;
