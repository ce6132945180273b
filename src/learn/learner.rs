//! One thread's part in a round of training: it plays by the network's probabilities, and after each game works
//! out how the network should change (an actor and critic, with generalised advantage estimation).

use std::sync::Arc;

use super::backward::{LayerGradients, Objective, backward};
use super::hyperparameters::Hyperparameters;
use super::rewards::{Ending, leads};
use crate::game::{Chance, Features, MAX_SEATS, Sampler, Scores, Seat, Sides};
use crate::players::Reader;
use crate::players::learned::{Context, Encoder, Network, Pass};

/// Choices beyond this many in one game are made, but not learned from.
const MAX_CHOICES: usize = 5000;

/// A move that it is made to make falls no lower than this probability, from which it can still recover.
const LEAST_FORCED_PROBABILITY: f64 = 0.0001;

/// What some games have shown. All but the gradients are whole numbers, so that they add up alike in any order.
#[derive(Default)]
pub struct Gradients {
    pub layers: LayerGradients,
    pub choices: u64,
    pub moves: u64,
    /// The sum of the squared advantages, in millionths.
    pub squared_advantages: u64,
    /// A count that rises in step with the time that the games took, but is the same on every machine.
    pub effort: u64,
}

/// What one thread keeps from game to game.
#[derive(Default)]
pub struct Scratch {
    pub encoder: Encoder,
    /// The first `in_game` choices are those of the game in progress. The rest are kept to reuse their memory.
    made: Vec<Choice>,
    in_game: usize,
}

struct Choice {
    pass: Pass,
    seat: Seat,
    chosen: usize,
    is_forced: bool,
    /// How far ahead each seat was at the end of the turn before.
    leads: Scores,
    effort: u64,
}

pub struct Learner {
    pub network: Arc<Network>,
    pub hyperparameters: Hyperparameters,
    /// The typical size of an advantage. Advantages are divided by it.
    pub spread: f32,
    /// The typical size of a final payoff. Rewards are divided by it.
    pub scale: f64,
    /// What a lead of one point adds to a seat's payoff. It is 0 where scores tell nothing.
    pub worth_of_a_point: f64,
    /// The seats of the game in progress.
    pub context: Context,
    pub sides: Sides,
    /// How far ahead each seat is in the game in progress.
    pub leads: Scores,
    pub gradients: Gradients,
    pub scratch: Scratch,
}

impl Gradients {
    pub fn clear(&mut self, network: &Network) {
        self.layers.clear(network);
        (self.choices, self.moves, self.squared_advantages, self.effort) = (0, 0, 0, 0);
    }
}

impl Reader for Learner {
    fn start_game(&mut self) {
        (self.scratch.in_game, self.leads) = (0, Scores::default());
        self.scratch.encoder.make_room();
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
        self.make(seat, features, false, |probabilities| luck.weighted(probabilities))
    }
}

impl Learner {
    fn make(
        &mut self,
        seat: Seat,
        features: &mut Features,
        is_forced: bool,
        pick: impl FnOnce(&[f64]) -> usize,
    ) -> usize {
        let Scratch { encoder, made, in_game } = &mut self.scratch;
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
        self.network.run(
            features,
            self.hyperparameters.inverse_temperature,
            encoder,
            &mut choice.pass,
        );
        let Pass { moves, probabilities, .. } = &choice.pass;
        let own = moves.own.iter().map(|&sum| encoder.moves.own.inputs.get(sum as usize).len());
        let links =
            moves.links.iter().map(|&sum| encoder.moves.links.inputs.get(sum as usize).len());
        let inputs = features.view.len() + own.sum::<usize>() + links.sum::<usize>() / 2;
        choice.effort = 7500 + 60 * u64::from(features.steps) + 125 * inputs as u64;
        (choice.seat, choice.chosen, choice.leads) = (seat, pick(probabilities), self.leads);
        choice.is_forced = is_forced;
        *in_game += usize::from(*in_game < MAX_CHOICES);
        choice.chosen
    }

    /// The game in progress has ended: it was worth this to each seat, and took so many turns.
    pub fn learn(&mut self, (worths, turns): (Scores, u32)) -> Ending {
        let (gradients, seats, hyperparameters) =
            (&mut self.gradients, self.context.seats(), self.hyperparameters);
        let by_points = if self.worth_of_a_point == 0.0 { 0.0 } else { hyperparameters.by_points };
        let paid = |leads: &Scores, seat: usize| {
            (by_points * self.worth_of_a_point * leads[seat] / self.scale) as f32
        };
        let in_the_end = |seat: usize| {
            ((1.0 - by_points) * worths[seat] / self.scale) as f32 + paid(&self.leads, seat)
        };
        // For each seat, what it expects of every seat after its choice, with what has been paid so far.
        let mut returns = [std::array::from_fn::<_, MAX_SEATS, _>(in_the_end); MAX_SEATS];
        let mut learners: u16 = 0;
        let Scratch { encoder, made, in_game } = &mut self.scratch;
        for Choice { pass, seat, chosen, is_forced, leads, effort } in
            made[..*in_game].iter_mut().rev()
        {
            let (own_returns, mut errors) = (&mut returns[seat.index()], [0.0; MAX_SEATS]);
            for (place, other) in (seat.index()..seats).chain(0..seat.index()).enumerate() {
                let value = pass.values[place] + paid(leads, other);
                errors[place] = own_returns[other] - value;
                own_returns[other] = value + hyperparameters.lambda * errors[place];
            }
            learners |= 1 << seat.0;
            gradients.choices += 1;
            gradients.moves += pass.probabilities.len() as u64;
            gradients.effort += *effort;
            gradients.squared_advantages +=
                (f64::from(errors[0] * errors[0]).min(1e4) * 1e6) as u64;
            let advantages = errors.map(|error| error / self.spread);
            let is_spared = *is_forced
                && advantages[0] < 0.0
                && pass.probabilities[*chosen] < LEAST_FORCED_PROBABILITY;
            let objective = Objective {
                chosen: *chosen,
                advantage: if is_spared { 0.0 } else { advantages[0] },
                errors: &advantages[..seats],
                entropy: hyperparameters.entropy,
            };
            backward(&self.network, &encoder.moves, pass, &objective, &mut gradients.layers);
        }
        gradients.effort += 10_000 + 1000 * u64::from(turns);
        Ending { worths, leads: self.leads, learners: learners.count_ones() }
    }
}
