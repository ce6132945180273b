//! A training in progress: rounds of games, each followed by one step of the network.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::{self, Moments};
use super::arena::Arena;
use super::hyperparameters::{Hyperparameters, Shape};
use super::learner::{Gradients, Learner, Scratch};
use super::plateau;
use super::rewards::{Ending, Line};
use crate::engine::Seed;
use crate::error::Result;
use crate::failure::caught;
use crate::game::{Chance, Key, Sampler};
use crate::players::Reader;
use crate::players::learned::{Encoder, FIRST, Layer, NARROW, Network, Row, SECOND, Unknown};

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

/// With several threads, a round is cut into this many parts for each, so that none waits long for the last.
const PARTS_FOR_A_THREAD: usize = 8;

/// A training with the usual effort starts with two whole ones of one part in so many. If the second gains
/// nothing over the first, it is the player. Unfinished networks would not tell, as their large steps hide what is still to gain.
pub const TRIALS: [u64; 2] = [64, 16];

/// The second trial needs this many choices for each row of the network. In a large game each rare card
/// adds little to a win, and still has to be learned.
const CHOICES_FOR_A_ROW: u64 = 100;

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
    choices: u64,
    /// While this is one of the [`TRIALS`], the effort of the full training.
    full_effort: Option<u64>,
    /// The effort and the games of the trials before it.
    spent: (u64, u64),
    /// Whether it is a trial that has made the full training needless.
    pub has_levelled_off: bool,
}

#[derive(Clone)]
pub struct Training {
    pub course: Course,
    pub network: Arc<Network>,
    /// In the second of the [`TRIALS`], the network of the first.
    pub earlier: Option<Arc<Network>>,
    pub of_view: Moments<FIRST>,
    pub of_hidden: Moments<SECOND>,
    pub of_heads: Moments<SECOND>,
    pub of_links: Moments<NARROW>,
}

/// Memory that each round uses again.
pub struct Workspace {
    /// One for each part of a round, in the order of their games.
    parts: Vec<Gradients>,
    /// One for each thread.
    scratches: Vec<Mutex<Scratch>>,
}

const UNPOISONED: &str = "nothing panics while it is held";

impl Workspace {
    /// For the threads of the present pool.
    pub fn new() -> Self {
        let threads = rayon::current_num_threads();
        let parts = if threads > 1 { PARTS_FOR_A_THREAD * threads } else { 1 };
        Self {
            parts: (0..parts).map(|_| Gradients::default()).collect(),
            scratches: (0..threads).map(|_| Mutex::default()).collect(),
        }
    }

    fn encoders(&mut self) -> impl Iterator<Item = &mut Encoder> {
        self.scratches.iter_mut().map(|scratch| &mut scratch.get_mut().expect(UNPOISONED).encoder)
    }

    /// What the round's games found lacking in one of the layers: each feature once, with its most levels.
    fn unknown(&mut self, layer: usize) -> Vec<Unknown> {
        let mut unknown = Vec::new();
        self.encoders().for_each(|encoder| unknown.append(encoder.unknown()[layer]));
        unknown.sort_unstable_by_key(|&(key, levels)| (key, !levels));
        unknown.dedup_by_key(|&mut (key, _)| key);
        unknown
    }
}

/// Evenly from minus to plus `size`.
fn random_row<const WIDTH: usize>(seed: Key, size: f32) -> Row<WIDTH> {
    let mut rng = Sampler::new(seed.0);
    Row(std::array::from_fn(|_| size * (2.0 * rng.uniform() as f32 - 1.0)))
}

/// A new level plays as the one below it did, but for `noise`.
fn grow<const WIDTH: usize>(
    layer: &mut Layer<WIDTH>,
    moments: &mut Moments<WIDTH>,
    wanted: &[Unknown],
    seed: Key,
    noise: f32,
) {
    for &(key, levels) in wanted {
        if levels == 0 || layer.size() + usize::from(levels) > MAX_WEIGHTS / WIDTH {
            continue;
        }
        let before = layer.find(key).map_or(0..0, |levels| levels.rows());
        let rows = layer.grow(key, levels);
        for (level, place) in rows.clone().enumerate().skip(before.len()) {
            let mut row = if level > 0 { layer.rows[place - 1] } else { Row::ZERO };
            if noise > 0.0 {
                let change = random_row(seed.with(key).with(Key(level as u64)), noise);
                row.add(&change, 1.0 / f32::from(levels).sqrt());
            }
            layer.rows[place] = row;
        }
        moments.follow(layer, before, rows.start);
    }
}

impl Training {
    /// From nothing, or on from a trained network and its scale.
    pub fn new(seed: Seed, budget: Budget, from: Option<(Arc<Network>, f64)>) -> Self {
        let is_adapting = from.is_some();
        let (network, scale) = from.unwrap_or_else(|| {
            let hidden = |unit| random_row(Key(seed.0).with(unit), (6.0 / FIRST as f32).sqrt());
            (Network::new(hidden).into(), 1.0)
        });
        let (budget, full_effort) = match budget {
            Budget::Effort(full) if !is_adapting => (Budget::Effort(full / TRIALS[0]), Some(full)),
            budget => (budget, None),
        };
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
            choices: 0,
            full_effort,
            spent: (0, 0),
            has_levelled_off: false,
        };
        let (of_view, of_hidden, of_heads, of_links) = Default::default();
        Self { course, network, earlier: None, of_view, of_hidden, of_heads, of_links }
    }

    /// From 0 to 1, with any trials.
    pub fn done(&self) -> f64 {
        let Course { effort, full_effort, spent: (spent, _), .. } = self.course;
        match self.course.budget {
            Budget::Effort(own) => {
                ((spent + effort) as f64 / (spent + full_effort.unwrap_or(own)) as f64).min(1.0)
            }
            Budget::Games(_) => self.stage(),
        }
    }

    /// With those of any trials.
    pub fn games(&self) -> u64 {
        self.course.spent.1 + self.course.games
    }

    /// From 0 to 1, within its own budget.
    fn stage(&self) -> f64 {
        match self.course.budget {
            Budget::Games(0) => 1.0,
            Budget::Games(games) => self.course.games as f64 / games as f64,
            Budget::Effort(effort) => (self.course.effort as f64 / effort as f64).min(1.0),
        }
    }

    /// On the threads of the present pool. After a script's failure, it can go on from where it is.
    pub fn round(&mut self, arena: &dyn Arena, workspace: &mut Workspace) -> Result<()> {
        if let Some(full_effort) = self.course.full_effort.filter(|_| self.stage() >= 1.0) {
            return self.end_trial(arena, full_effort);
        }
        let Course { games: first, budget, next_games, is_adapting, shape, .. } = self.course;
        let (games, most) = match budget {
            Budget::Games(all) => (next_games.min(all - first), all / LEAST_ROUNDS),
            Budget::Effort(_) => (next_games, u64::MAX),
        };
        let stage = self.stage() as f32;
        let hyperparameters =
            shape.hyperparameters(if is_adapting { 0.5 + 0.5 * stage } else { stage });
        let endings = self.play(arena, first..first + games, hyperparameters, workspace)?;
        let parts = &workspace.parts;
        let total = |part: fn(&Gradients) -> u64| parts.iter().map(part).sum::<u64>();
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
            self.step(parts, hyperparameters.rate);
            let (spread, squares) =
                (self.course.spread, total(|gradients| gradients.squared_advantages));
            let mean_square = (squares as f64 / 1e6 / choices as f64) as f32;
            self.course.spread =
                (0.9 * spread * spread + 0.1 * mean_square).sqrt().max(LEAST_SPREAD);
        }
        self.course.choices += choices;
        self.course.line.note(&endings, seats);
        self.course.games += games;
        self.course.effort += total(|gradients| gradients.effort).max(LEAST_EFFORT);
        self.course.next_games =
            (CHOICES_IN_A_ROUND * games / choices).min(most).clamp(LEAST_GAMES, CHOICES_IN_A_ROUND);
        self.add_features(workspace, if first == 0 && !is_adapting { FIRST_NOISE } else { 0.0 });
        Ok(())
    }

    /// Ends the training, or starts the next afresh. In a game that turns on how its moves are mixed, a
    /// better mix need not beat a worse one, so no trial can stand for the full training.
    fn end_trial(&mut self, arena: &dyn Arena, full_effort: u64) -> Result<()> {
        let Course { seed, games, effort, choices, shape, scale, spent, .. } = self.course;
        let is_level =
            |earlier| plateau::is_level(arena, seed.for_search(0), &self.network, earlier, scale);
        if self.earlier.as_ref().map_or(Ok(false), is_level)? {
            (self.course.full_effort, self.course.has_levelled_off) = (None, true);
            return Ok(());
        }
        let Network { view, heads, links, .. } = &*self.network;
        let rows = (view.size() + heads.size() + links.size()) as u64;
        let tries_again = self.earlier.is_none()
            && !shape.turns_on_mixing()
            && choices * (TRIALS[0] / TRIALS[1]) >= CHOICES_FOR_A_ROW * rows;
        let mut next = Self::new(seed, Budget::Effort(full_effort), None);
        next.course.budget = Budget::Effort(full_effort / if tries_again { TRIALS[1] } else { 1 });
        next.course.full_effort = tries_again.then_some(full_effort);
        next.course.spent = (spent.0 + effort, spent.1 + games);
        *self = Self { earlier: tries_again.then(|| self.network.clone()), ..next };
        Ok(())
    }

    /// Gives the endings in the order of the games.
    fn play(
        &self,
        arena: &dyn Arena,
        games: Range<u64>,
        hyperparameters: Hyperparameters,
        workspace: &mut Workspace,
    ) -> Result<Vec<Ending>> {
        workspace.encoders().for_each(Encoder::clear);
        let Workspace { parts, scratches } = workspace;
        let Course { seed, spread, scale, ref line, .. } = self.course;
        let count = parts.len() as u64;
        let start_of = |part: usize| games.start + (games.end - games.start) * part as u64 / count;
        let play = |(part, gradients): (usize, &mut Gradients)| {
            gradients.clear(&self.network);
            let thread = rayon::current_thread_index().unwrap_or(0);
            let scratch = &mut *scratches[thread].lock().expect(UNPOISONED);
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
                scratch: std::mem::take(scratch),
            }));
            let reader: Rc<RefCell<dyn Reader>> = learner.clone();
            let endings = (start_of(part)..start_of(part + 1)).map(|game| {
                learner.borrow_mut().context.clone_from(arena.context(game));
                let played = caught(|| arena.play(seed, game, &reader))?;
                Ok(learner.borrow_mut().learn(played))
            });
            let endings: Result<Vec<Ending>> = endings.collect();
            *gradients = std::mem::take(&mut learner.borrow_mut().gradients);
            *scratch = std::mem::take(&mut learner.borrow_mut().scratch);
            endings
        };
        let played: Vec<_> = parts.par_iter_mut().enumerate().with_max_len(1).map(play).collect();
        Ok(played.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn step(&mut self, parts: &[Gradients], rate: f32) {
        let Network { view, hidden, heads, links, .. } = Arc::make_mut(&mut self.network);
        let layers = || parts.iter().map(|gradients| &gradients.layers);
        let Self { of_view, of_hidden, of_heads, of_links, .. } = self;
        rayon::scope(|scope| {
            scope.spawn(|_| adam::step(hidden, of_hidden, layers().map(|of| &of.hidden), rate));
            scope.spawn(|_| adam::step(heads, of_heads, layers().map(|of| &of.heads), rate));
            // These meet fewer units, so each must move further.
            scope.spawn(|_| adam::step(links, of_links, layers().map(|of| &of.links), 3.0 * rate));
            adam::step(view, of_view, layers().map(|of| &of.view), rate);
        });
    }

    /// Those that the round's games met for the first time.
    fn add_features(&mut self, workspace: &mut Workspace, noise: f32) {
        let (network, seed) = (Arc::make_mut(&mut self.network), Key(self.course.seed.0));
        grow(&mut network.view, &mut self.of_view, &workspace.unknown(0), seed, noise);
        grow(&mut network.heads, &mut self.of_heads, &workspace.unknown(1), seed, 0.0);
        grow(&mut network.links, &mut self.of_links, &workspace.unknown(2), seed, 0.0);
    }
}
