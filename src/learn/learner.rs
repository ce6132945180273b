//! One thread's part in a round of training: it plays by the network's probabilities, and after each game works
//! out how the network should change (an actor and critic, with generalised advantage estimation).

use std::sync::Arc;

use super::backward::{LayerGradients, Objective, backward};
use super::hyperparameters::Hyperparameters;
use super::novelty::{Finds, Novelty};
use super::rewards::{Ending, leads};
use crate::error::Error;
use crate::failure::raise;
use crate::game::{
    Chance, Features, MAX_FEATURE_DEPTH, MAX_SEATS, Sampler, Scores, Seat, Seats, Sides,
};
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
    pub afterstates: u64,
    /// See [`Finds::slots`].
    pub finds: Vec<u32>,
    /// The sum of the squared advantages, in millionths.
    pub squared_advantages: u64,
    /// A count that rises in step with the time that the games took, but is the same on every machine.
    pub effort: u64,
}

/// What one thread keeps from game to game.
#[derive(Default)]
pub struct Scratch {
    pub encoder: Encoder,
    pub of_magnet: (Encoder, Pass),
    finds: Finds,
    /// The first `in_game` choices are those of the game in progress. The rest are kept to reuse their memory.
    made: Vec<Choice>,
    in_game: usize,
}

struct Choice {
    pass: Pass,
    seat: Seat,
    chosen: usize,
    is_forced: bool,
    /// What each seat had been paid by then.
    paid: [f32; MAX_SEATS],
    value_after: Option<f32>,
    effort: u64,
}

pub struct Learner {
    pub network: Arc<Network>,
    /// See [`Hyperparameters::magnet`].
    pub magnet: Option<Arc<Network>>,
    pub novelty: Arc<Novelty>,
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
        self.afterstates = 0;
        self.finds.clear();
    }
}

impl Reader for Learner {
    fn start_game(&mut self) {
        (self.scratch.in_game, self.leads) = (0, Scores::default());
        self.scratch.encoder.make_room();
        self.scratch.of_magnet.0.make_room();
        self.scratch.finds.clear();
    }

    fn looks_ahead(&self, _: Seat) -> bool {
        self.network.looks_ahead()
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

#[cold]
fn too_large() -> Error {
    Error::input(format!("`learned` cannot read this game's state, which has over 5,000 numbers or tables over {MAX_FEATURE_DEPTH} deep"))
        .fix("keep what never changes outside the state, or use other players: a study takes `--training off`.")
}

impl Learner {
    fn by_points(&self) -> f64 {
        if self.worth_of_a_point == 0.0 { 0.0 } else { self.hyperparameters.by_points }
    }

    /// What each seat has been paid so far, for its lead and for novelty.
    fn paid(&self) -> [f32; MAX_SEATS] {
        let for_a_point = self.by_points() * self.worth_of_a_point / self.scale;
        let for_novelty = |seat: usize| self.hyperparameters.by_novelty * self.novelty.price(seat);
        let mut paid = [0.0; MAX_SEATS];
        for (seat, paid) in paid.iter_mut().enumerate().take(self.context.seats()) {
            *paid = (for_a_point * self.leads[seat]) as f32
                + for_novelty(seat) * self.scratch.finds.novelty[seat];
        }
        paid
    }

    fn make(
        &mut self,
        seat: Seat,
        features: &mut Features,
        is_forced: bool,
        pick: impl FnOnce(&[f64]) -> usize,
    ) -> usize {
        if features.is_past_a_limit {
            raise(too_large());
        }
        self.scratch.finds.note(&self.novelty, seat, &features.view);
        let paid = self.paid();
        let Scratch { encoder, of_magnet, made, in_game, .. } = &mut self.scratch;
        if *in_game == made.len() {
            made.push(Choice {
                pass: Pass::default(),
                seat,
                chosen: 0,
                is_forced,
                paid,
                value_after: None,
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
        (choice.seat, choice.chosen, choice.paid) = (seat, pick(probabilities), paid);
        choice.is_forced = is_forced;
        let Pass { outlooks, after, scores, .. } = &mut choice.pass;
        choice.value_after = (!outlooks.is_empty())
            .then(|| self.network.value_after(features, choice.chosen, encoder, after));
        choice.effort += 1500 * outlooks.len() as u64 + 60 * features.after_views.len() as u64;
        self.gradients.afterstates += outlooks.len() as u64;
        if let Some(magnet) = &self.magnet {
            let (encoder, pass) = of_magnet;
            magnet.run(features, self.hyperparameters.inverse_temperature, encoder, pass);
            encoder.unknown().into_iter().for_each(Vec::clear);
            // The bonus for mixing then falls with the divergence from the magnet.
            for (score, of_magnet) in scores.iter_mut().zip(&pass.scores) {
                *score -= self.hyperparameters.magnet * of_magnet;
            }
            choice.effort += 2000 + 40 * inputs as u64;
        }
        *in_game += usize::from(*in_game < MAX_CHOICES);
        choice.chosen
    }

    /// The game in progress has ended: it was worth this to each seat, and took so many turns.
    pub fn learn(&mut self, (worths, turns): (Scores, u32)) -> Ending {
        let (paid, by_points) = (self.paid(), self.by_points());
        let (gradients, seats, hyperparameters) =
            (&mut self.gradients, self.context.seats(), self.hyperparameters);
        let in_the_end =
            |seat: usize| ((1.0 - by_points) * worths[seat] / self.scale) as f32 + paid[seat];
        // For each seat, what it expects of every seat after its choice, with what has been paid so far.
        let mut returns = [std::array::from_fn::<_, MAX_SEATS, _>(in_the_end); MAX_SEATS];
        // The same of itself, for judging its moves.
        let mut targets = returns[0];
        let mut learners: u16 = 0;
        let Scratch { encoder, made, in_game, finds, .. } = &mut self.scratch;
        for Choice { pass, seat, chosen, is_forced, paid, value_after, effort } in
            made[..*in_game].iter_mut().rev()
        {
            let (own_returns, mut errors) = (&mut returns[seat.index()], [0.0; MAX_SEATS]);
            let to_come = own_returns[seat.index()] - paid[seat.index()];
            for (place, other) in (seat.index()..seats).chain(0..seat.index()).enumerate() {
                let value = pass.values[place] + paid[other];
                errors[place] = own_returns[other] - value;
                own_returns[other] = value + hyperparameters.lambda * errors[place];
            }
            let value = pass.values[0] + paid[seat.index()];
            let advantage = targets[seat.index()] - value;
            targets[seat.index()] = value + hyperparameters.actor_lambda * advantage;
            learners |= 1 << seat.0;
            gradients.choices += 1;
            gradients.moves += pass.probabilities.len() as u64;
            gradients.effort += *effort;
            gradients.squared_advantages +=
                (f64::from(advantage * advantage).min(1e4) * 1e6) as u64;
            let (advantage, errors) =
                (advantage / self.spread, errors.map(|error| error / self.spread));
            let is_spared = *is_forced
                && advantage < 0.0
                && pass.probabilities[*chosen] < LEAST_FORCED_PROBABILITY;
            let objective = Objective {
                chosen: *chosen,
                advantage: if is_spared { 0.0 } else { advantage },
                errors: &errors[..seats],
                error_after: value_after.map(|value| (to_come - value) / self.spread),
                entropy: hyperparameters.entropy,
            };
            backward(&self.network, &encoder.moves, pass, &objective, &mut gradients.layers);
        }
        gradients.effort += 10_000 + 1000 * u64::from(turns);
        gradients.finds.extend(&finds.slots);
        Ending {
            worths,
            leads: self.leads,
            novelty: finds.novelty,
            learners: Seats::of_bits(learners),
        }
    }
}
