//! The gradient of one choice's objective, for every weight of the network (backpropagation).

use multiversion::multiversion;

use super::adam::Gradient;
use crate::players::learned::{
    FIRST, Input, LEAK, NARROW, Network, Pass, Row, SECOND, Units, narrowed,
};

/// A move that is hardly ever made is not worth the time of a smaller change.
const LEAST_GRADIENT: f32 = 1e-4;

/// How much its own value weighs beside its choice of move. The other seats' weigh a quarter of that in all.
const CRITIC: f32 = 0.5;

/// What a choice asks the network to raise: the log probability of the chosen move times `advantage`,
/// plus the entropy of its moves times `entropy`, plus each seat's value times its error.
#[derive(Clone, Copy)]
pub struct Objective<'a> {
    pub chosen: usize,
    pub advantage: f32,
    /// By how much each seat's value fell short, counted on from the seat that chose.
    pub errors: &'a [f32],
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
    pass: &mut Pass,
    objective: &Objective,
    gradients: &mut LayerGradients,
) {
    let Objective { chosen, advantage, errors: advantages, entropy: bonus } = *objective;
    let LayerGradients { view, hidden, heads, links } = gradients;
    let Units { first, spread, second } = pass.units.as_deref().expect("it has been run");
    let mut to_second = Row::<SECOND>::ZERO;
    heads.start(second);
    for (seat, advantage) in (0..).zip(advantages) {
        let share = if seat == 0 { 1.0 } else { 0.25 / advantages.len() as f32 };
        let (input, gradient) =
            (Input { feature: seat, level: 0, weight: 1.0 }, share * CRITIC * advantage);
        heads.add(&[input], gradient);
        to_second.add(network.heads.row(&input), gradient);
    }

    let entropy: f32 = pass
        .probabilities
        .iter()
        .zip(&pass.scores)
        .map(|(&probability, score)| -(probability as f32) * score)
        .sum();
    pass.by_link.fill(0.0);
    for place in 0..pass.probabilities.len() {
        let probability = pass.probabilities[place] as f32;
        let gradient = advantage * (f32::from(place == chosen) - probability)
            - bonus * probability * (pass.scores[place] + entropy);
        if gradient.abs() < LEAST_GRADIENT {
            continue;
        }
        heads.add(pass.of_moves.get(place), gradient);
        to_second.add(&network.heads.sum(pass.of_moves.get(place)), gradient);
        pass.uses.get(place).iter().for_each(|&link| pass.by_link[link as usize] += gradient);
    }
    let mut to_narrow = Row::<NARROW>::ZERO;
    links.start(&narrowed(second));
    for (link, &gradient) in pass.by_link.iter().enumerate() {
        if gradient.abs() >= LEAST_GRADIENT {
            links.add(pass.links.get(link), gradient);
            to_narrow.add(&network.links.sum(pass.links.get(link)), gradient);
        }
    }
    for unit in 0..NARROW {
        to_second.0[unit] += to_narrow.0[unit];
    }

    for place in 0..SECOND {
        to_second.0[place] *= if second.0[place] > 0.0 { 1.0 } else { LEAK };
    }
    to_second.0[0] = 0.0;
    hidden.start(&to_second);
    hidden.add(&pass.active, 1.0);
    let mut to_first = Row::<FIRST>::ZERO;
    for input in &pass.active {
        to_first.0[input.feature as usize] = network.hidden.row(input).dot(&to_second);
    }

    let mean = to_first.dot(&Row([1.0; FIRST])) / FIRST as f32;
    to_first.add(first, -to_first.dot(first) / FIRST as f32);
    let part = 1.0 / spread;
    view.start(&to_first.map(|unit| (unit - mean) * part));
    view.add(&pass.view, 1.0);
}
