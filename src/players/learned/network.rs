//! From a seat's features to the probabilities of its moves, and what each seat can expect.
//!
//! The features add up to a first hidden layer, which is normalised. Its rectified units add up to a
//! second. A move's score, and a seat's value, is the product of that with their own rows.
//!
//! A network that looks ahead also values each move's afterstate with the same two layers. That value, an ending
//! and the scores there add to the move's score, each by as much as it has learned to heed it.

use multiversion::multiversion;

use super::layer::{Input, Layer, Row, unsigned};
use super::moves::{Described, Moves, NARROW, SECOND};
use super::sums::{Unknown, unknown};
use crate::game::{Afterstate, Feature, Features, Key, MAX_SEATS};

pub const FIRST: usize = 64;

/// The numbers that are known of a move's afterstate: its value, its ending, and its two scores.
pub const OUTLOOK: usize = 4;

/// In a network that looks ahead, the row of the heads for an afterstate's value. One for each of the [`OUTLOOK`] follows.
pub const AFTERSTATE_ROW: usize = MAX_SEATS;
const AFTERSTATE: Key = Key::text(b"afterstate");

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
    pub trunk: Trunk,
    /// By move, each less its mean over the moves. There are none unless it has looked ahead.
    pub outlooks: Vec<[f32; OUTLOOK]>,
    /// That of the afterstate which was valued last.
    pub after: Trunk,
    pub moves: Described,
    /// A number for each of the links.
    pub by_link: Vec<f32>,
    /// Of each move: the logarithm of its probability.
    pub scores: Vec<f32>,
    pub probabilities: Vec<f64>,
    /// Counted on from the seat that chooses.
    pub values: [f32; MAX_SEATS],
}

/// A view's way through the hidden layers.
#[derive(Default)]
pub struct Trunk {
    pub view: Vec<Input>,
    /// The units of the first layer that are above 0.
    pub active: Vec<Input>,
    pub units: Box<Units>,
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
    unknown_in_afterstates: Vec<Unknown>,
}

impl Encoder {
    /// What the view, the heads, the links and the afterstates have lacked, since these lists were last emptied.
    pub fn unknown(&mut self) -> [&mut Vec<Unknown>; 4] {
        [
            &mut self.unknown_in_view,
            &mut self.moves.own.unknown,
            &mut self.moves.links.unknown,
            &mut self.unknown_in_afterstates,
        ]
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
    fn encode_view(&mut self, layer: &Layer<FIRST>, view: &[Feature], inputs: &mut Vec<Input>) {
        self.present.resize(layer.features.len().div_ceil(64), 0);
        self.totals.resize(layer.features.len(), 0.0);
        let (present, totals) = (&mut self.present[..], &mut self.totals[..]);
        for feature in view {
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
    pub fn new(hidden: impl Fn(Key) -> Row<SECOND>, looks_ahead: bool) -> Self {
        let mut network = Self::default();
        for unit in (0..FIRST as u64).map(Key) {
            network.hidden.insert(unit, &[hidden(unit)]);
        }
        for seat in (0..MAX_SEATS as u64).map(Key) {
            network.heads.insert(seat, &[Row::ZERO]);
        }
        for row in (0..=OUTLOOK as u64).filter(|_| looks_ahead) {
            network.heads.insert(AFTERSTATE.with(Key(row)), &[Row::ZERO]);
        }
        network
    }

    pub fn looks_ahead(&self) -> bool {
        self.heads.keys.get(AFTERSTATE_ROW) == Some(&AFTERSTATE.with(Key(0)))
    }

    /// Of the afterstate of the move at this place, for the seat that chooses.
    pub fn value_after(
        &self,
        features: &Features,
        place: usize,
        encoder: &mut Encoder,
        trunk: &mut Trunk,
    ) -> f32 {
        value_after(
            self,
            &features.after_views[features.afterstates[place].view.clone()],
            encoder,
            trunk,
        )
    }

    /// Whether each unit and each seat has the one row that [`Self::new`] gives it.
    pub fn is_whole(&self) -> bool {
        let starts_with = |levels: &[u8], rows: usize| levels.starts_with(&vec![1; rows]);
        let heads = MAX_SEATS + if self.looks_ahead() { 1 + OUTLOOK } else { 0 };
        starts_with(&self.hidden.levels, FIRST) && starts_with(&self.heads.levels, heads)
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
        pass.outlooks.clear();
        if !features.afterstates.is_empty() && self.looks_ahead() {
            look_ahead(self, features, encoder, pass);
        }
        pass.normalise(inverse_temperature);
    }
}

impl Pass {
    /// Turns the scores into the logarithms of probabilities (softmax).
    pub fn normalise(&mut self, inverse_temperature: f32) {
        let best = self.scores.iter().copied().fold(f32::MIN, f32::max);
        self.scores.iter_mut().for_each(|score| *score = inverse_temperature * (*score - best));
        self.probabilities.clear();
        self.probabilities.extend(self.scores.iter().map(|&score| f64::from(libm::expf(score))));
        let total: f64 = self.probabilities.iter().sum();
        let (part, logarithm) = (1.0 / total, libm::logf(total as f32));
        self.probabilities.iter_mut().for_each(|each| *each *= part);
        self.scores.iter_mut().for_each(|score| *score -= logarithm);
    }
}

/// Gives the second layer.
#[inline(always)]
fn through_trunk(
    network: &Network,
    view: &[Feature],
    encoder: &mut Encoder,
    trunk: &mut Trunk,
) -> Row<SECOND> {
    encoder.encode_view(&network.view, view, &mut trunk.view);
    let sum = network.view.sum(&trunk.view);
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
    trunk.active.clear();
    trunk.active.extend_from_slice(&active[..count]);
    let mut second =
        network.hidden.sum(&trunk.active).map(|unit| if unit > 0.0 { unit } else { LEAK * unit });
    second.0[0] = 1.0;
    *trunk.units = Units { first, spread, second };
    second
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn value_after(
    network: &Network,
    view: &[Feature],
    encoder: &mut Encoder,
    trunk: &mut Trunk,
) -> f32 {
    let of_views = encoder.unknown_in_view.len();
    let second = through_trunk(network, view, encoder, trunk);
    encoder.unknown_in_afterstates.extend(encoder.unknown_in_view.drain(of_views..));
    network.heads.rows[AFTERSTATE_ROW].dot(&second)
}

fn look_ahead(network: &Network, features: &Features, encoder: &mut Encoder, pass: &mut Pass) {
    for (place, &Afterstate { ending, scores, .. }) in features.afterstates.iter().enumerate() {
        let [own, others] = scores.unwrap_or_default();
        let value = network.value_after(features, place, encoder, &mut pass.after);
        pass.outlooks.push([value, ending, own, others]);
    }
    let count = pass.outlooks.len() as f32;
    for number in 0..OUTLOOK {
        let mean = pass.outlooks.iter().map(|outlook| outlook[number]).sum::<f32>() / count;
        for outlook in &mut pass.outlooks {
            // Scores come in any size.
            let lead = outlook[number] - mean;
            outlook[number] = libm::log1pf(lead.abs()).copysign(lead);
        }
    }
    let heads = &network.heads.rows[AFTERSTATE_ROW + 1..];
    let heeded: [f32; OUTLOOK] =
        std::array::from_fn(|number| heads[number].dot(&pass.trunk.units.second));
    for (score, outlook) in pass.scores.iter_mut().zip(&pass.outlooks) {
        *score += outlook.iter().zip(heeded).map(|(number, weight)| number * weight).sum::<f32>();
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn forward(network: &Network, features: &Features, encoder: &mut Encoder, pass: &mut Pass) {
    let second = through_trunk(network, &features.view, encoder, &mut pass.trunk);
    encoder.moves.describe(features, &network.heads, &network.links, &mut pass.moves);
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
}

/// What is left of a unit of the second layer below 0, so that none stops learning for good.
pub const LEAK: f32 = 0.05;
