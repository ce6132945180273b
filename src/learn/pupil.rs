//! One thread's part in a round of training: it plays by the network's odds, and after each game works
//! out how the network should change (an actor and critic, with generalised advantage estimation).

use std::sync::Arc;

use multiversion::multiversion;

use super::adam::Gradient;
use crate::game::{Chance, Features, MAX_SEATS, Sampler, Scores, Seat};
use crate::players::Reader;
use crate::players::learned::{
    Context, FIRST, Input, LEAK, NARROW, Network, Pass, Row, SECOND, Sorter, Units, narrowed,
};

/// Choices beyond this many in one game are made, but not learned from.
const MAX_CHOICES: usize = 20_000;

/// A move that is hardly ever made is not worth the time of a smaller change.
const LEAST_PULL: f32 = 1e-4;

/// What a round asks for.
#[derive(Clone, Copy, Default)]
pub struct Method {
    /// How much of a choice's result is taken from the rest of the game, and not from the next value.
    pub lambda: f32,
    /// The bonus for mixing its moves.
    pub entropy: f32,
    /// The usual size of an advantage, by which they are divided.
    pub spread: f32,
    pub critic: f32,
    /// Of payoffs, by which they are divided.
    pub scale: f64,
}

/// What some games have shown. All but the gradients are whole numbers, so that they add up alike in any order.
#[derive(Default)]
pub struct Lesson {
    pub view: Gradient<FIRST>,
    pub hidden: Gradient<SECOND>,
    pub heads: Gradient<SECOND>,
    pub links: Gradient<NARROW>,
    pub sorter: Sorter,
    pub choices: u64,
    /// In millionths.
    pub squared_advantages: u64,
    /// About the nanoseconds that they took, but the same on every machine.
    pub effort: u64,
    /// Of the game in progress, each with its seat and move. Those beyond `made` are kept for their room.
    passes: Vec<(Pass, Seat, usize)>,
    made: usize,
}

pub struct Pupil {
    pub network: Arc<Network>,
    pub context: Context,
    pub lesson: Lesson,
}

impl Lesson {
    pub fn clear(&mut self, network: &Network) {
        self.view.clear(&network.view);
        self.hidden.clear(&network.hidden);
        self.heads.clear(&network.heads);
        self.links.clear(&network.links);
        self.sorter.unknown.iter_mut().for_each(Vec::clear);
        (self.choices, self.squared_advantages, self.effort) = (0, 0, 0);
    }
}

impl Reader for Pupil {
    fn start_game(&mut self) {
        self.lesson.made = 0;
    }

    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        let Lesson { passes, made, sorter, .. } = &mut self.lesson;
        if *made == passes.len() {
            passes.push((Pass::default(), seat, 0));
        }
        let (pass, chooser, chosen) = &mut passes[*made];
        self.context.add_to(features, seat);
        self.network.run(features, 1.0, sorter, pass);
        pass.effort = 1500
            + 12 * u64::from(features.steps)
            + 25 * (features.view.len()
                + pass.of_moves.entries.len()
                + pass.links.entries.len() / 2) as u64;
        (*chooser, *chosen) = (seat, luck.weighted(&pass.odds));
        *made += usize::from(*made < MAX_CHOICES);
        *chosen
    }
}

impl Pupil {
    /// The game in progress has ended, and was worth this to each seat.
    pub fn learn(&mut self, worths: &Scores, method: &Method) {
        let (lesson, seats) = (&mut self.lesson, self.context.seats());
        // For each seat, what it expects of every seat after its choice, counted on from itself.
        let mut outlooks = [[0.0; MAX_SEATS]; MAX_SEATS];
        for (seat, outlook) in outlooks[..seats].iter_mut().enumerate() {
            (0..seats).for_each(|other| {
                outlook[other] = (worths[(seat + other) % seats] / method.scale) as f32
            });
        }
        for (pass, seat, chosen) in lesson.passes[..lesson.made].iter_mut().rev() {
            let outlook = &mut outlooks[seat.index()][..seats];
            let mut errors = [0.0; MAX_SEATS];
            for (other, expected) in outlook.iter_mut().enumerate() {
                errors[other] = *expected - pass.values[other];
                *expected = pass.values[other] + method.lambda * errors[other];
            }
            lesson.choices += 1;
            lesson.effort += pass.effort;
            lesson.squared_advantages += (f64::from(errors[0] * errors[0]).min(1e4) * 1e6) as u64;
            let gradients =
                (&mut lesson.view, &mut lesson.hidden, &mut lesson.heads, &mut lesson.links);
            backward(&self.network, (pass, *chosen), &errors[..seats], method, gradients);
        }
        lesson.effort += 3000;
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn backward(
    network: &Network,
    choice: (&mut Pass, usize),
    errors: &[f32],
    method: &Method,
    gradients: (
        &mut Gradient<FIRST>,
        &mut Gradient<SECOND>,
        &mut Gradient<SECOND>,
        &mut Gradient<NARROW>,
    ),
) {
    let ((pass, chosen), (view, hidden, heads, links)) = (choice, gradients);
    let Units { first, spread, second } = pass.units.as_deref().expect("it has been run");
    let mut to_second = Row::<SECOND>::ZERO;
    heads.start(second);
    for (seat, error) in (0..).zip(errors) {
        let share = if seat == 0 { 1.0 } else { 0.25 / errors.len() as f32 };
        let (input, pull) = (
            Input { feature: seat, level: 0, weight: 1.0 },
            share * method.critic * error / method.spread,
        );
        heads.add(&[input], pull);
        to_second.add(network.heads.row(&input), pull);
    }

    let advantage = errors[0] / method.spread;
    let entropy: f32 =
        pass.odds.iter().zip(&pass.scores).map(|(&odds, score)| -(odds as f32) * score).sum();
    pass.by_link.fill(0.0);
    for place in 0..pass.odds.len() {
        let odds = pass.odds[place] as f32;
        let pull = advantage * (f32::from(place == chosen) - odds)
            - method.entropy * odds * (pass.scores[place] + entropy);
        if pull.abs() < LEAST_PULL {
            continue;
        }
        heads.add(pass.of_moves.get(place), pull);
        to_second.add(&network.heads.sum(pass.of_moves.get(place)), pull);
        pass.uses.get(place).iter().for_each(|&link| pass.by_link[link as usize] += pull);
    }
    let mut to_narrow = Row::<NARROW>::ZERO;
    links.start(&narrowed(second));
    for (link, &pull) in pass.by_link.iter().enumerate() {
        if pull.abs() >= LEAST_PULL {
            links.add(pass.links.get(link), pull);
            to_narrow.add(&network.links.sum(pass.links.get(link)), pull);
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
