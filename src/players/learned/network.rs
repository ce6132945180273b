//! From a seat's features to the probabilities of its moves, and what each seat can expect.
//!
//! The features add up to a first hidden layer, which is normalised. Its rectified units add up to a
//! second. A move's score, and a seat's value, is the product of that with their own rows.

use multiversion::multiversion;

use super::layer::{Input, Layer, Row, unsigned};
use super::moves::{Described, Moves, NARROW, SECOND};
use super::sums::{Unknown, unknown};
use crate::game::{Features, Key, MAX_SEATS};

pub const FIRST: usize = 64;

#[derive(Clone, Default, PartialEq)]
pub struct Network {
    pub view: Layer<FIRST>,
    /// A row for each unit of the first layer.
    pub hidden: Layer<SECOND>,
    /// A row for the value of each seat, counted on from the one that chooses, and then the features of moves.
    pub heads: Layer<SECOND>,
    pub links: Layer<NARROW>,
    /// That of its play, once it is trained: see [`Self::run`].
    pub inverse_temperature: f32,
}

/// One pass through the network. All that it holds is needed to learn from it.
#[derive(Default)]
pub struct Pass {
    pub view: Vec<Input>,
    /// The units of the first layer that are above 0.
    pub active: Vec<Input>,
    pub moves: Described,
    /// A number for each of the links.
    pub by_link: Vec<f32>,
    pub units: Box<Units>,
    /// Of each move: the logarithm of its probability.
    pub scores: Vec<f32>,
    pub probabilities: Vec<f64>,
    /// Counted on from the seat that chooses.
    pub values: [f32; MAX_SEATS],
}

#[derive(Default)]
pub struct Units {
    /// With a mean of 0, and divided by its `spread`.
    pub first: Row<FIRST>,
    pub spread: f32,
    pub second: Row<SECOND>,
}

/// What one thread keeps from pass to pass, for one network. A [`Pass`] refers to its sums.
#[derive(Default)]
pub struct Encoder {
    /// Both by the number of a feature. They put the view in that order, so that its own leaves no trace in a sum.
    present: Vec<u64>,
    totals: Vec<f32>,
    pub moves: Moves,
    unknown_in_view: Vec<Unknown>,
}

impl Encoder {
    /// What the view, the heads and the links have lacked, since these lists were last emptied.
    pub fn unknown(&mut self) -> [&mut Vec<Unknown>; 3] {
        [&mut self.unknown_in_view, &mut self.moves.own.unknown, &mut self.moves.links.unknown]
    }

    /// Earlier passes are then of no more use.
    pub fn make_room(&mut self) {
        self.moves.own.clear_if_full();
        self.moves.links.clear_if_full();
    }

    /// For a network that has changed.
    pub fn clear(&mut self) {
        self.moves.own.clear();
        self.moves.links.clear();
        self.unknown().into_iter().for_each(Vec::clear);
    }

    #[inline(always)]
    fn encode_view(&mut self, layer: &Layer<FIRST>, features: &Features, inputs: &mut Vec<Input>) {
        self.present.resize(layer.features.len().div_ceil(64), 0);
        self.totals.resize(layer.features.len(), 0.0);
        let (present, totals) = (&mut self.present[..], &mut self.totals[..]);
        for feature in &features.view {
            let (key, value) = unsigned((feature.key(), feature.value));
            match layer.find(key).map(|levels| levels.number as usize) {
                Some(number) => {
                    present[number / 64] |= 1 << (number % 64);
                    totals[number] += value;
                }
                None => self.unknown_in_view.push(unknown(key, value)),
            }
        }
        inputs.clear();
        for (word, bits) in present.iter_mut().enumerate() {
            let mut bits = std::mem::take(bits);
            while bits != 0 {
                let number = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let total = std::mem::take(&mut totals[number]);
                if !layer.features[number].encode(total, inputs) {
                    self.unknown_in_view.push(unknown(layer.keys[number], total));
                }
            }
        }
    }
}

#[inline(always)]
pub fn narrowed(second: &Row<SECOND>) -> Row<NARROW> {
    Row(std::array::from_fn(|unit| second.0[unit]))
}

impl Network {
    /// It knows no feature yet. `hidden` gives the row of each unit of the first layer.
    pub fn new(hidden: impl Fn(Key) -> Row<SECOND>) -> Self {
        let mut network = Self::default();
        for unit in (0..FIRST as u64).map(Key) {
            network.hidden.insert(unit, &[hidden(unit)]);
        }
        for seat in (0..MAX_SEATS as u64).map(Key) {
            network.heads.insert(seat, &[Row::ZERO]);
        }
        network
    }

    /// Whether each unit and each seat has the one row that [`Self::new`] gives it.
    pub fn is_whole(&self) -> bool {
        let starts_with = |levels: &[u8], rows: usize| levels.starts_with(&vec![1; rows]);
        starts_with(&self.hidden.levels, FIRST) && starts_with(&self.heads.levels, MAX_SEATS)
    }

    pub fn is_untrained(&self) -> bool {
        self.view.rows.is_empty()
    }

    /// An `inverse_temperature` above 1 favours the best moves more.
    pub fn run(
        &self,
        features: &Features,
        inverse_temperature: f32,
        encoder: &mut Encoder,
        pass: &mut Pass,
    ) {
        forward(self, features, encoder, pass);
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
fn forward(network: &Network, features: &Features, encoder: &mut Encoder, pass: &mut Pass) {
    encoder.encode_view(&network.view, features, &mut pass.view);
    encoder.moves.describe(features, &network.heads, &network.links, &mut pass.moves);
    let sum = network.view.sum(&pass.view);
    let mean = sum.dot(&Row([1.0; FIRST])) / FIRST as f32;
    let centred = sum.map(|unit| unit - mean);
    let spread = (centred.dot(&centred) / FIRST as f32 + 1e-3).sqrt();
    let part = 1.0 / spread;
    let first = centred.map(|unit| unit * part);

    // With no branch, as each would go either way.
    let (mut active, mut count) = ([Input::default(); FIRST], 0);
    for (row, &weight) in (0..).zip(&first.0) {
        active[count % FIRST] = Input { row, weight };
        count += usize::from(weight > 0.0);
    }
    pass.active.clear();
    pass.active.extend_from_slice(&active[..count]);
    let mut second =
        network.hidden.sum(&pass.active).map(|unit| if unit > 0.0 { unit } else { LEAK * unit });
    second.0[0] = 1.0;

    for seat in 0..features.seats {
        pass.values[seat] = network.heads.rows[seat].dot(&second);
    }
    let (narrow, Moves { own, links, .. }) = (narrowed(&second), &encoder.moves);
    pass.by_link.clear();
    for &link in &pass.moves.links {
        pass.by_link.push(links.rows[link as usize].dot(&narrow));
    }
    pass.scores.clear();
    for (place, &sum) in pass.moves.own.iter().enumerate() {
        let linked: f32 =
            pass.moves.uses.get(place).iter().map(|&link| pass.by_link[link as usize]).sum();
        pass.scores.push(own.rows[sum as usize].dot(&second) + linked);
    }
    *pass.units = Units { first, spread, second };
}

/// What is left of a unit of the second layer below 0, so that none stops learning for good.
pub const LEAK: f32 = 0.05;
