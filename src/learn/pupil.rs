//! One thread's part in a round of training: it plays by the network's odds, and after each game works
//! out how the network should change (an actor and critic, with generalised advantage estimation).

use std::sync::Arc;

use multiversion::multiversion;

use super::adam::Gradient;
use super::method::Method;
use super::rewards::{Ending, leads};
use crate::game::{Chance, Features, MAX_SEATS, Sampler, Scores, Seat, Sides};
use crate::players::Reader;
use crate::players::learned::{
    Context, FIRST, Input, LEAK, NARROW, Network, Pass, Row, SECOND, Sorter, Units, narrowed,
};

/// Choices beyond this many in one game are made, but not learned from.
const MAX_CHOICES: usize = 5000;

/// A move that is hardly ever made is not worth the time of a smaller change.
const LEAST_PULL: f32 = 1e-4;

/// A move that it is made to make falls no lower than these odds, from which it can still recover.
const LEAST_FORCED_ODDS: f64 = 0.0001;

/// How much its own value weighs beside its choice of move. The other seats' weigh a quarter of that in all.
const CRITIC: f32 = 0.5;

/// What some games have shown. All but the gradients are whole numbers, so that they add up alike in any order.
#[derive(Default)]
pub struct Lesson {
    pub view: Gradient<FIRST>,
    pub hidden: Gradient<SECOND>,
    pub heads: Gradient<SECOND>,
    pub links: Gradient<NARROW>,
    pub sorter: Sorter,
    pub choices: u64,
    pub moves: u64,
    /// In millionths.
    pub squared_advantages: u64,
    /// About the nanoseconds that they took, but the same on every machine.
    pub effort: u64,
    /// The first `in_game` are those of the game in progress. The rest are kept for their room.
    made: Vec<Choice>,
    in_game: usize,
}

struct Choice {
    pass: Pass,
    seat: Seat,
    chosen: usize,
    is_forced: bool,
    /// At the end of the turn before.
    leads: Scores,
    effort: u64,
}

pub struct Pupil {
    pub network: Arc<Network>,
    pub method: Method,
    /// The usual size of an advantage, by which they are divided.
    pub spread: f32,
    /// The same for worths.
    pub scale: f64,
    /// 0 where scores tell nothing.
    pub worth_of_a_point: f64,
    /// These three are of the game in progress.
    pub context: Context,
    pub sides: Sides,
    pub leads: Scores,
    pub lesson: Lesson,
}

impl Lesson {
    pub fn clear(&mut self, network: &Network) {
        self.view.clear(&network.view);
        self.hidden.clear(&network.hidden);
        self.heads.clear(&network.heads);
        self.links.clear(&network.links);
        self.sorter.unknown.iter_mut().for_each(Vec::clear);
        (self.choices, self.moves, self.squared_advantages, self.effort) = (0, 0, 0, 0);
    }
}

impl Reader for Pupil {
    fn start_game(&mut self) {
        (self.lesson.in_game, self.leads) = (0, Scores::default());
    }

    fn wants_scores(&self) -> bool {
        true
    }

    fn note_scores(&mut self, scores: &Scores) {
        self.leads = leads(scores, self.sides, self.context.seats()).unwrap_or(self.leads);
    }

    fn is_made_to(&mut self, seat: Seat, features: &mut Features, place: usize) {
        self.make(seat, features, true, |_| place);
    }

    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        self.make(seat, features, false, |odds| luck.weighted(odds))
    }
}

impl Pupil {
    fn make(
        &mut self,
        seat: Seat,
        features: &mut Features,
        is_forced: bool,
        pick: impl FnOnce(&[f64]) -> usize,
    ) -> usize {
        let Lesson { made, in_game, sorter, .. } = &mut self.lesson;
        if *in_game == made.len() {
            made.push(Choice {
                pass: Pass::default(),
                seat,
                chosen: 0,
                is_forced,
                leads: self.leads,
                effort: 0,
            });
        }
        let choice = &mut made[*in_game];
        self.context.add_to(features, seat);
        self.network.run(features, self.method.sharpness, sorter, &mut choice.pass);
        let Pass { of_moves, links, odds, .. } = &choice.pass;
        let inputs = features.view.len() + of_moves.entries.len() + links.entries.len() / 2;
        choice.effort = 7500 + 60 * u64::from(features.steps) + 125 * inputs as u64;
        (choice.seat, choice.chosen, choice.leads) = (seat, pick(odds), self.leads);
        choice.is_forced = is_forced;
        *in_game += usize::from(*in_game < MAX_CHOICES);
        choice.chosen
    }

    /// The game in progress has ended: it was worth this to each seat, and took so many turns.
    pub fn learn(&mut self, (worths, turns): (Scores, u32)) -> Ending {
        let (lesson, seats, method) = (&mut self.lesson, self.context.seats(), self.method);
        let by_points = if self.worth_of_a_point == 0.0 { 0.0 } else { method.by_points };
        let paid = |leads: &Scores, seat: usize| {
            (by_points * self.worth_of_a_point * leads[seat] / self.scale) as f32
        };
        let in_the_end = |seat: usize| {
            ((1.0 - by_points) * worths[seat] / self.scale) as f32 + paid(&self.leads, seat)
        };
        // For each seat, what it expects of every seat after its choice, with what has been paid so far.
        let mut outlooks = [std::array::from_fn::<_, MAX_SEATS, _>(in_the_end); MAX_SEATS];
        let mut learners: u16 = 0;
        for Choice { pass, seat, chosen, is_forced, leads, effort } in
            lesson.made[..lesson.in_game].iter_mut().rev()
        {
            let (outlook, mut errors) = (&mut outlooks[seat.index()], [0.0; MAX_SEATS]);
            for (place, other) in (seat.index()..seats).chain(0..seat.index()).enumerate() {
                let value = pass.values[place] + paid(leads, other);
                errors[place] = outlook[other] - value;
                outlook[other] = value + method.lambda * errors[place];
            }
            learners |= 1 << seat.0;
            lesson.choices += 1;
            lesson.moves += pass.odds.len() as u64;
            lesson.effort += *effort;
            lesson.squared_advantages += (f64::from(errors[0] * errors[0]).min(1e4) * 1e6) as u64;
            let gradients =
                (&mut lesson.view, &mut lesson.hidden, &mut lesson.heads, &mut lesson.links);
            let advantages = errors.map(|error| error / self.spread);
            let is_spared =
                *is_forced && advantages[0] < 0.0 && pass.odds[*chosen] < LEAST_FORCED_ODDS;
            backward(
                &self.network,
                (pass, *chosen, if is_spared { 0.0 } else { advantages[0] }),
                &advantages[..seats],
                method.entropy,
                gradients,
            );
        }
        lesson.effort += 10_000 + 1000 * u64::from(turns);
        Ending { worths, leads: self.leads, learners: learners.count_ones() }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn backward(
    network: &Network,
    choice: (&mut Pass, usize, f32),
    advantages: &[f32],
    bonus: f32,
    gradients: (
        &mut Gradient<FIRST>,
        &mut Gradient<SECOND>,
        &mut Gradient<SECOND>,
        &mut Gradient<NARROW>,
    ),
) {
    let ((pass, chosen, advantage), (view, hidden, heads, links)) = (choice, gradients);
    let Units { first, spread, second } = pass.units.as_deref().expect("it has been run");
    let mut to_second = Row::<SECOND>::ZERO;
    heads.start(second);
    for (seat, advantage) in (0..).zip(advantages) {
        let share = if seat == 0 { 1.0 } else { 0.25 / advantages.len() as f32 };
        let (input, pull) =
            (Input { feature: seat, level: 0, weight: 1.0 }, share * CRITIC * advantage);
        heads.add(&[input], pull);
        to_second.add(network.heads.row(&input), pull);
    }

    let entropy: f32 =
        pass.odds.iter().zip(&pass.scores).map(|(&odds, score)| -(odds as f32) * score).sum();
    pass.by_link.fill(0.0);
    for place in 0..pass.odds.len() {
        let odds = pass.odds[place] as f32;
        let pull = advantage * (f32::from(place == chosen) - odds)
            - bonus * odds * (pass.scores[place] + entropy);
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
