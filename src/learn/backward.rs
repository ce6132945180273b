//! The gradient of one choice's objective, for every weight of the network (backpropagation).

use multiversion::multiversion;

use super::adam::Gradient;
use crate::players::learned::{
    AFTERSTATE_ROW, FIRST, Input, LEAK, Moves, NARROW, Network, OUTLOOK, Pass, Row, SECOND, Trunk,
    Units, narrowed,
};

/// A move that is hardly ever made is not worth the time of a smaller change.
const LEAST_GRADIENT: f32 = 1e-4;

/// How much its own value weighs beside its choice of move. The other seats' weigh a quarter of that in all.
const CRITIC: f32 = 0.5;

/// What a choice asks the network to raise: the log probability of the chosen move times `advantage`,
/// plus the entropy of its moves times `entropy`, plus each value times its error. It takes the
/// outlooks of the moves as given.
#[derive(Clone, Copy)]
pub struct Objective<'a> {
    pub chosen: usize,
    pub advantage: f32,
    /// By how much each seat's value fell short, counted on from the seat that chose.
    pub errors: &'a [f32],
    /// The same for the chosen move's afterstate, if it has one.
    pub error_after: Option<f32>,
    pub entropy: f32,
}

#[derive(Default)]
pub struct LayerGradients {
    pub view: Gradient<FIRST>,
    pub hidden: Gradient<SECOND>,
    pub heads: Gradient<SECOND>,
    pub links: Gradient<NARROW>,
}

impl LayerGradients {
    pub fn clear(&mut self, network: &Network) {
        self.view.clear(&network.view);
        self.hidden.clear(&network.hidden);
        self.heads.clear(&network.heads);
        self.links.clear(&network.links);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn backward(
    network: &Network,
    moves: &Moves,
    pass: &mut Pass,
    objective: &Objective,
    gradients: &mut LayerGradients,
) {
    let Objective { chosen, advantage, errors: advantages, error_after, entropy: bonus } =
        *objective;
    if let Some(gradient) = error_after.map(|error| CRITIC * error) {
        gradients.heads.start(&pass.after.units.second);
        gradients.heads.add(&[Input { row: AFTERSTATE_ROW as u32, weight: 1.0 }], gradient);
        let to_second = network.heads.rows[AFTERSTATE_ROW].map(|weight| weight * gradient);
        through_trunk(network, &pass.after, to_second, gradients);
    }
    let (LayerGradients { heads, links, .. }, second) = (&mut *gradients, &pass.trunk.units.second);
    let mut to_second = Row::<SECOND>::ZERO;
    heads.start(second);
    for (seat, advantage) in (0..).zip(advantages) {
        let share = if seat == 0 { 1.0 } else { 0.25 / advantages.len() as f32 };
        let (input, gradient) = (Input { row: seat, weight: 1.0 }, share * CRITIC * advantage);
        heads.add(&[input], gradient);
        to_second.add(&network.heads.rows[seat as usize], gradient);
    }

    let entropy: f32 = pass
        .probabilities
        .iter()
        .zip(&pass.scores)
        .map(|(&probability, score)| -(probability as f32) * score)
        .sum();
    pass.by_link.fill(0.0);
    let mut by_outlook = [0.0; OUTLOOK];
    for place in 0..pass.probabilities.len() {
        let probability = pass.probabilities[place] as f32;
        let gradient = advantage * (f32::from(place == chosen) - probability)
            - bonus * probability * (pass.scores[place] + entropy);
        if gradient.abs() < LEAST_GRADIENT {
            continue;
        }
        let sum = pass.moves.own[place] as usize;
        heads.add(moves.own.inputs.get(sum), gradient);
        to_second.add(&moves.own.rows[sum], gradient);
        for &link in pass.moves.uses.get(place) {
            pass.by_link[link as usize] += gradient;
        }
        for (sum, number) in
            by_outlook.iter_mut().zip(pass.outlooks.get(place).into_iter().flatten())
        {
            *sum += gradient * number;
        }
    }
    for (row, gradient) in (AFTERSTATE_ROW + 1..).zip(by_outlook).filter(|each| each.1 != 0.0) {
        heads.add(&[Input { row: row as u32, weight: 1.0 }], gradient);
        to_second.add(&network.heads.rows[row], gradient);
    }
    let mut to_narrow = Row::<NARROW>::ZERO;
    links.start(&narrowed(second));
    for (&sum, &gradient) in pass.moves.links.iter().zip(&pass.by_link) {
        if gradient.abs() >= LEAST_GRADIENT {
            links.add(moves.links.inputs.get(sum as usize), gradient);
            to_narrow.add(&moves.links.rows[sum as usize], gradient);
        }
    }
    for unit in 0..NARROW {
        to_second.0[unit] += to_narrow.0[unit];
    }
    through_trunk(network, &pass.trunk, to_second, gradients);
}

#[inline(always)]
fn through_trunk(
    network: &Network,
    trunk: &Trunk,
    mut to_second: Row<SECOND>,
    gradients: &mut LayerGradients,
) {
    let (LayerGradients { view, hidden, .. }, Units { first, spread, second }) =
        (gradients, &*trunk.units);
    for place in 0..SECOND {
        to_second.0[place] *= if second.0[place] > 0.0 { 1.0 } else { LEAK };
    }
    to_second.0[0] = 0.0;
    hidden.start(&to_second);
    hidden.add(&trunk.active, 1.0);
    let mut to_first = Row::<FIRST>::ZERO;
    for input in &trunk.active {
        let unit = input.row as usize;
        to_first.0[unit] = network.hidden.rows[unit].dot(&to_second);
    }

    let mean = to_first.dot(&Row([1.0; FIRST])) / FIRST as f32;
    to_first.add(first, -to_first.dot(first) / FIRST as f32);
    let part = 1.0 / spread;
    view.start(&to_first.map(|unit| (unit - mean) * part));
    view.add(&trunk.view, 1.0);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::game::{Chance, Features, Key, Sampler, Seat};
    use crate::players::learned::{BLOCK, Encoder, Layer};

    const OBJECTIVE: Objective = Objective {
        chosen: 1,
        advantage: 0.8,
        errors: &[0.8, -0.5],
        error_after: None,
        entropy: 0.3,
    };

    fn shop() -> Features {
        let mut features = Features::default();
        features.start(Seat(0), 2);
        for (card, copies) in [("mill", 2.0), ("farm", 1.0), ("inn", 2.5)] {
            features.amount(Key::text(b"owned"), Key::text(card.as_bytes()), copies);
            features.add_move_as_json(&json!(["buy", card]));
        }
        features.add_move_as_json(&json!("pass"));
        features
    }

    fn fill<const WIDTH: usize>(
        layer: &mut Layer<WIDTH>,
        features: impl IntoIterator<Item = (Key, u8)>,
        rng: &mut Sampler,
    ) {
        for (key, levels) in features {
            for row in layer.grow(key, levels.max(1)) {
                layer.rows[row] = Row(std::array::from_fn(|_| 0.3 * (rng.uniform() as f32 - 0.5)));
            }
        }
    }

    /// It has random weights for all the features.
    fn network(features: &Features) -> Network {
        let (mut network, mut encoder, rng) =
            (Network::default(), Encoder::default(), &mut Sampler::new(7));
        fill(&mut network.hidden, (0..FIRST as u64).map(|unit| (Key(unit), 1)), rng);
        fill(&mut network.heads, (0..2).map(|seat| (Key(seat), 1)), rng);
        network.run(features, 1.0, &mut encoder, &mut Pass::default());
        let [view, heads, links, _] = encoder.unknown().map(std::mem::take);
        fill(&mut network.view, view, rng);
        fill(&mut network.heads, heads, rng);
        fill(&mut network.links, links, rng);
        network
    }

    fn objective(network: &Network, features: &Features) -> f64 {
        let mut pass = Pass::default();
        network.run(features, 1.0, &mut Encoder::default(), &mut pass);
        let entropy: f64 = pass.probabilities.iter().map(|each| -each * each.ln()).sum();
        let values = CRITIC * (0.8 * pass.values[0] - 0.5 * 0.25 / 2.0 * pass.values[1]);
        0.8 * pass.probabilities[1].ln() + 0.3 * entropy + f64::from(values)
    }

    fn assert_matches<const WIDTH: usize>(
        layer: fn(&mut Network) -> &mut Layer<WIDTH>,
        gradient: fn(&LayerGradients) -> &Gradient<WIDTH>,
    ) {
        const STEP: f32 = 0.0005;
        let features = shop();
        let (mut network, mut pass, mut gradients) =
            (network(&features), Pass::default(), LayerGradients::default());
        let mut encoder = Encoder::default();
        network.run(&features, 1.0, &mut encoder, &mut pass);
        gradients.clear(&network);
        backward(&network, &encoder.moves, &mut pass, &OBJECTIVE, &mut gradients);
        let mut largest = 0.0_f64;
        let mut sums = [Row::ZERO; BLOCK];
        gradient(&gradients).add_up(0, &mut sums, &mut [false; BLOCK]);
        for (place, row) in layer(&mut network).rows.clone().iter().enumerate() {
            for unit in 0..WIDTH {
                let [above, below, here] = [STEP, -STEP, 0.0].map(|step| {
                    layer(&mut network).rows[place].0[unit] = row.0[unit] + step;
                    objective(&network, &features)
                });
                let slopes = [above - here, here - below].map(|rise| rise / f64::from(STEP));
                let slope = f64::from(sums[place].0[unit]);
                // A step may cross the kink of a rectified unit, but hardly ever on both sides.
                let is_near = |measured: &f64| (measured - slope).abs() < 1e-3 + 0.02 * slope.abs();
                assert!(slopes.iter().any(is_near), "{place} {unit}: {slope}, {slopes:?}");
                largest = largest.max(slope.abs());
            }
        }
        assert!(largest > 0.02, "the layer plays no part");
    }

    #[test]
    fn every_gradient_agrees_with_finite_differences() {
        assert_matches(|network| &mut network.view, |gradients| &gradients.view);
        assert_matches(|network| &mut network.hidden, |gradients| &gradients.hidden);
        assert_matches(|network| &mut network.heads, |gradients| &gradients.heads);
        assert_matches(|network| &mut network.links, |gradients| &gradients.links);
    }
}
