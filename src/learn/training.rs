//! A training in progress: rounds of games, each followed by one step of the network.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::{self, Moments};
use super::arena::Arena;
use super::hyperparameters::{Hyperparameters, Shape};
use super::learner::{Gradients, Learner};
use super::rewards::{Ending, Line};
use crate::engine::Seed;
use crate::error::Result;
use crate::failure::caught;
use crate::game::{Chance, Key, MAX_SEATS, Sampler};
use crate::players::Reader;
use crate::players::learned::{FIRST, Layer, NARROW, Network, Row, SECOND, Unknown};

/// No layer grows beyond this many weights. Features that come later are not seen.
const MAX_WEIGHTS: usize = 2_000_000;

/// The first round only finds the features, the size of payoffs, and the length of a game.
const FIRST_GAMES: u64 = 64;
const CHOICES_IN_A_ROUND: u64 = 1024;
const LEAST_GAMES: u64 = 16;
/// A short training has smaller rounds, so as to take this many steps.
const LEAST_ROUNDS: u64 = 500;
/// A round counts as no less, as a small game has learned what it can after some thousands.
const LEAST_EFFORT: u64 = 22_000_000;

const LEAST_SPREAD: f32 = 0.02;
const FIRST_NOISE: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Budget {
    Games(u64),
    /// See [`Gradients::effort`].
    Effort(u64),
}

/// All but the weights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub seed: Seed,
    pub budget: Budget,
    /// Whether it goes on from a trained player, and so with smaller steps.
    pub is_adapting: bool,
    pub games: u64,
    pub effort: u64,
    next_games: u64,
    shape: Shape,
    /// See [`Learner::spread`].
    spread: f32,
    pub scale: f64,
    line: Line,
}

#[derive(Clone, PartialEq)]
pub struct Training {
    pub course: Course,
    pub network: Arc<Network>,
    pub of_view: Vec<Moments<FIRST>>,
    pub of_hidden: Vec<Moments<SECOND>>,
    pub of_heads: Vec<Moments<SECOND>>,
    pub of_links: Vec<Moments<NARROW>>,
}

/// Evenly from minus to plus `size`.
fn random_row<const WIDTH: usize>(seed: Key, size: f32) -> Row<WIDTH> {
    let mut rng = Sampler::new(seed.0);
    Row(std::array::from_fn(|_| size * (2.0 * rng.uniform() as f32 - 1.0)))
}

/// A new level plays as the one below it did, but for `noise`.
fn grow<const WIDTH: usize>(layer: &mut Layer<WIDTH>, wanted: &[Unknown], seed: Key, noise: f32) {
    let mut size = layer.size();
    for &(key, levels) in wanted {
        if levels == 0 || size + levels as usize > MAX_WEIGHTS / WIDTH {
            continue;
        }
        let rows = layer.feature(key);
        while rows.len() < levels as usize {
            let mut row = rows.last().copied().unwrap_or(Row::ZERO);
            row.add(
                &random_row(seed.with(key).with(Key(rows.len() as u64)), noise),
                1.0 / (levels as f32).sqrt(),
            );
            rows.push(row);
            size += 1;
        }
    }
}

impl Training {
    /// From nothing, or on from a trained network and its scale.
    pub fn new(seed: Seed, budget: Budget, from: Option<(Arc<Network>, f64)>) -> Self {
        let is_adapting = from.is_some();
        let (network, scale) = from.unwrap_or_else(|| {
            let mut network = Network::default();
            for unit in 0..FIRST as u64 {
                let row = random_row(Key(seed.0).with(Key(unit)), (6.0 / FIRST as f32).sqrt());
                network.hidden.feature(Key(unit)).push(row);
            }
            (0..MAX_SEATS as u64).for_each(|seat| network.heads.feature(Key(seat)).push(Row::ZERO));
            (network.into(), 1.0)
        });
        let course = Course {
            seed,
            budget,
            is_adapting,
            games: 0,
            effort: 0,
            next_games: FIRST_GAMES,
            shape: Shape::default(),
            spread: 1.0,
            scale,
            line: Line::default(),
        };
        Self {
            course,
            network,
            of_view: Vec::new(),
            of_hidden: Vec::new(),
            of_heads: Vec::new(),
            of_links: Vec::new(),
        }
    }

    /// From 0 to 1.
    pub fn done(&self) -> f64 {
        match self.course.budget {
            Budget::Games(0) => 1.0,
            Budget::Games(games) => self.course.games as f64 / games as f64,
            Budget::Effort(effort) => (self.course.effort as f64 / effort as f64).min(1.0),
        }
    }

    /// On the threads of the present pool, each of which fills one of the `shares`. After a script's
    /// failure, nothing has changed.
    pub fn round(&mut self, arena: &dyn Arena, shares: &mut [Gradients]) -> Result<()> {
        let Course { games: first, budget, next_games, is_adapting, shape, .. } = self.course;
        let (games, most) = match budget {
            Budget::Games(all) => (next_games.min(all - first), all / LEAST_ROUNDS),
            Budget::Effort(_) => (next_games, u64::MAX),
        };
        let done = self.done() as f32;
        let hyperparameters =
            shape.hyperparameters(if is_adapting { 0.5 + 0.5 * done } else { done });
        let endings = self.play(arena, first..first + games, hyperparameters, shares)?;
        let total = |part: fn(&Gradients) -> u64| shares.iter().map(part).sum::<u64>();
        let (choices, seats) =
            (total(|gradients| gradients.choices).max(1), arena.context(0).seats());

        if first == 0 {
            let game_type = arena.game_type();
            let learners = endings.iter().map(|ending| ending.learners).sum::<u32>().max(1);
            self.course.shape = Shape {
                choices: choices as f32 / learners as f32,
                moves: total(|gradients| gradients.moves) as f32 / choices as f32,
                has_secrets: game_type.hides_information || game_type.has_simultaneous_moves,
            };
            Arc::make_mut(&mut self.network).inverse_temperature =
                self.course.shape.inverse_temperature_in_play();
            let largest =
                endings.iter().flat_map(|ending| ending.worths).map(f64::abs).fold(0.0, f64::max);
            if game_type.payoffs.is_some() && largest > 0.0 && !is_adapting {
                self.course.scale = largest / 2.0;
            }
        } else {
            self.step(shares, hyperparameters.rate);
            let (spread, squares) =
                (self.course.spread, total(|gradients| gradients.squared_advantages));
            let mean_square = (squares as f64 / 1e6 / choices as f64) as f32;
            self.course.spread =
                (0.9 * spread * spread + 0.1 * mean_square).sqrt().max(LEAST_SPREAD);
        }
        self.add_features(shares, if first == 0 && !is_adapting { FIRST_NOISE } else { 0.0 });
        self.course.line.note(&endings, seats);
        self.course.games += games;
        self.course.effort += total(|gradients| gradients.effort).max(LEAST_EFFORT);
        self.course.next_games =
            (CHOICES_IN_A_ROUND * games / choices).min(most).clamp(LEAST_GAMES, CHOICES_IN_A_ROUND);
        Ok(())
    }

    /// Gives the endings in the order of the games.
    fn play(
        &self,
        arena: &dyn Arena,
        games: Range<u64>,
        hyperparameters: Hyperparameters,
        shares: &mut [Gradients],
    ) -> Result<Vec<Ending>> {
        let Course { seed, spread, scale, ref line, .. } = self.course;
        let parts = shares.len() as u64;
        let start_of = |part: usize| games.start + (games.end - games.start) * part as u64 / parts;
        let play = |(part, gradients): (usize, &mut Gradients)| {
            gradients.clear(&self.network);
            let learner = Rc::new(RefCell::new(Learner {
                network: self.network.clone(),
                hyperparameters,
                spread,
                scale,
                worth_of_a_point: line.slope(),
                context: arena.context(0).clone(),
                sides: arena.game_type().sides,
                leads: Default::default(),
                gradients: std::mem::take(gradients),
            }));
            let reader: Rc<RefCell<dyn Reader>> = learner.clone();
            let endings = (start_of(part)..start_of(part + 1)).map(|game| {
                learner.borrow_mut().context.clone_from(arena.context(game));
                let played = caught(|| arena.play(seed, game, &reader))?;
                Ok(learner.borrow_mut().learn(played))
            });
            let endings: Result<Vec<Ending>> = endings.collect();
            *gradients = std::mem::take(&mut learner.borrow_mut().gradients);
            endings
        };
        let played: Vec<_> = shares.par_iter_mut().enumerate().map(play).collect();
        Ok(played.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn step(&mut self, shares: &[Gradients], rate: f32) {
        let Network { view, hidden, heads, links, .. } = Arc::make_mut(&mut self.network);
        rayon::join(
            || {
                adam::step(
                    view,
                    &mut self.of_view,
                    shares.iter().map(|gradients| &gradients.layers.view),
                    rate,
                )
            },
            || {
                adam::step(
                    hidden,
                    &mut self.of_hidden,
                    shares.iter().map(|gradients| &gradients.layers.hidden),
                    rate,
                );
                adam::step(
                    heads,
                    &mut self.of_heads,
                    shares.iter().map(|gradients| &gradients.layers.heads),
                    rate,
                );
                // These meet fewer units, so each must move further.
                adam::step(
                    links,
                    &mut self.of_links,
                    shares.iter().map(|gradients| &gradients.layers.links),
                    3.0 * rate,
                );
            },
        );
    }

    /// Those that the round's games met for the first time.
    fn add_features(&mut self, shares: &[Gradients], noise: f32) {
        let unknown = |layer: usize| {
            let mut unknown = Vec::from_iter(
                shares.iter().flat_map(|gradients| &gradients.sorter.unknown[layer]).copied(),
            );
            unknown.sort_unstable_by_key(|&(key, levels)| (key, !levels));
            unknown.dedup_by_key(|&mut (key, _)| key);
            unknown
        };
        let (network, seed) = (Arc::make_mut(&mut self.network), Key(self.course.seed.0));
        grow(&mut network.view, &unknown(0), seed, noise);
        grow(&mut network.heads, &unknown(1), seed, 0.0);
        grow(&mut network.links, &unknown(2), seed, 0.0);
    }
}
