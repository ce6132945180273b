//! How hard a learner explores, and how far it steps, at each stage of a training.
//!
//! These were chosen by trials on some of the shelf's games. They go by what the first games show, and
//! by no game's name.

use serde::{Deserialize, Serialize};

/// With fewer choices than this for each seat, a game with secrets turns on how its moves are mixed.
const FEW_CHOICES: f32 = 6.0;

/// With more moves than this to choose from, the same bonus for mixing would leave it nearly random.
const FEW_MOVES: f32 = 5.0;

/// The bonus for mixing falls to one part in this many. Where there are no secrets to keep, it falls
/// at least to the second.
const COOLING: f32 = 5.0;
const LAST_ENTROPY_IN_THE_OPEN: f32 = 0.025;

/// With more choices than this for each seat, the luck of the rest of a game drowns what one move does. Moves are
/// then judged more and more by the next value.
const MANY_CHOICES: f32 = 15.0;
const LAMBDA: f32 = 0.9;
const LEAST_ACTOR_LAMBDA: f32 = 0.3;

/// What random play shows of a game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The mean number of choices of a seat in a game.
    pub choices: f32,
    /// The mean number of moves on offer in a choice.
    pub moves: f32,
    /// Whether anything is hidden, or chosen at the same time.
    pub has_secrets: bool,
    pub has_luck: bool,
}

#[derive(Clone, Copy)]
pub struct Hyperparameters {
    /// How much of a choice's result is taken from the rest of the game, and not from the next value: for learning
    /// values, and for judging moves.
    pub lambda: f32,
    pub actor_lambda: f32,
    /// The bonus for mixing its moves, where an advantage is usually 1.
    pub entropy: f32,
    /// Its scores are multiplied by this, so that its probabilities keep up as that bonus falls.
    pub inverse_temperature: f32,
    /// The size of Adam's steps.
    pub rate: f32,
    /// The part of the reward that is paid for points, and not for the result.
    pub by_points: f64,
    /// The part of the pay for novelty that is left.
    pub by_novelty: f32,
    /// The part of the bonus for mixing that is paid for keeping close to its own play of a little earlier, as in
    /// magnetic mirror descent. That stops it circling round the right mix, and does not pull it off that mix.
    pub magnet: f32,
    /// That of Adam.
    pub momentum: f32,
}

impl Shape {
    pub fn turns_on_mixing(self) -> bool {
        self.has_secrets && self.choices < FEW_CHOICES
    }

    /// `stage` goes from 0 to 1.
    pub fn hyperparameters(self, stage: f32) -> Hyperparameters {
        let first = 0.4 * libm::powf(FEW_MOVES / self.moves.max(FEW_MOVES), 0.8);
        let cooling =
            if self.has_secrets { COOLING } else { COOLING.max(first / LAST_ENTROPY_IN_THE_OPEN) };
        let (cooled, left) = (libm::powf(cooling, stage), 1.0 - stage);
        let by_points = 0.9 * f64::from(left);
        if self.turns_on_mixing() {
            // Some bonus must stay so that later choices are reached, and so learned. A lone choice needs little.
            let last_bonus = (0.05 * self.choices * self.choices).clamp(0.05, 1.0 / COOLING);
            // Large steps, or much momentum, would circle round the right mix.
            Hyperparameters {
                lambda: 1.0,
                actor_lambda: 1.0,
                entropy: first,
                inverse_temperature: 1.0,
                rate: 0.001 * left,
                by_points,
                by_novelty: left,
                magnet: 1.0 - libm::powf(last_bonus, stage),
                momentum: 0.5,
            }
        } else {
            let shortness =
                if self.has_luck { MANY_CHOICES / self.choices.max(MANY_CHOICES) } else { 1.0 };
            Hyperparameters {
                lambda: LAMBDA,
                actor_lambda: LEAST_ACTOR_LAMBDA
                    + (LAMBDA - LEAST_ACTOR_LAMBDA) * shortness * shortness,
                entropy: first / cooled,
                inverse_temperature: cooled,
                rate: 0.003 * left / cooled.sqrt(),
                by_points,
                by_novelty: left,
                magnet: 0.0,
                momentum: 0.9,
            }
        }
    }

    /// Where there are no secrets, mixing gains nothing, so it keeps closer to its best moves than in training.
    pub fn inverse_temperature_in_play(self) -> f32 {
        self.hyperparameters(1.0).inverse_temperature * if self.has_secrets { 1.0 } else { 2.0 }
    }
}
