//! A training in progress: rounds of games, each followed by one step of the network.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::{self, Moments};
use super::arena::{Arena, Lesson};
use super::duel::has_luck;
use super::growth::random_row;
use super::hyperparameters::{Hyperparameters, Shape};
use super::learner::{Gradients, Learner, Scratch};
use super::novelty::Novelty;
use super::plans::Plans;
use super::rewards::{Ending, Line};
use super::trials::Trials;
use crate::engine::Seed;
use crate::error::Result;
use crate::failure::caught;
use crate::game::Key;
use crate::players::Reader;
use crate::players::filter::Fate;
use crate::players::learned::{FIRST, NARROW, Network, SECOND, Unknown};

/// The first round only finds the features, the size of payoffs, and the length of a game. It counts as the least effort.
const FIRST_GAMES: u64 = 64;
/// An afterstate counts as half a choice, as it takes about that long.
const CHOICES_IN_A_ROUND: u64 = 1024;
/// A round has the second number of games or more, unless they would have over so many choices. It never has under the first.
const LEAST_GAMES: (u64, u64) = (2, 16);
const MOST_CHOICES: u64 = 4096;
/// A short training has smaller rounds, so as to take this many steps.
const LEAST_ROUNDS: u64 = 500;
/// A round counts as no less, as a small game has learned what it can after some thousands.
const LEAST_EFFORT: u64 = 22_000_000;

/// With several threads, a round is cut into this many parts for each, so that none waits long for the last.
const PARTS_FOR_A_THREAD: usize = 8;

/// The magnet is set to the network so many times in a training.
const MAGNETS: f64 = 20.0;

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
    pub shape: Shape,
    /// See [`Learner::spread`].
    spread: f32,
    pub scale: f64,
    line: Line,
    pub choices: u64,
    pub afterstates: u64,
    pub trials: Trials,
    pub novelty: Novelty,
    pub plans: Plans,
}

#[derive(Clone)]
pub struct Training {
    pub course: Course,
    pub network: Arc<Network>,
    /// Those of the trials so far.
    pub earlier: Vec<Arc<Network>>,
    /// See [`Hyperparameters::magnet`].
    pub magnet: Option<Arc<Network>>,
    /// The best network that its plans have left so far: see [`super::collapse`].
    pub fallback: Option<Arc<Network>>,
    /// See [`super::average`].
    pub mean: Option<Arc<Network>>,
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

type Played = (Ending, Option<Vec<Fate>>);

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

    fn scratches(&mut self) -> impl Iterator<Item = &mut Scratch> {
        self.scratches.iter_mut().map(|scratch| scratch.get_mut().expect(UNPOISONED))
    }

    /// What the round's games found lacking in one of the layers: each feature once, with its most levels.
    pub fn unknown(&mut self, layer: usize) -> Vec<Unknown> {
        let mut unknown = Vec::new();
        self.scratches().for_each(|scratch| unknown.append(scratch.encoder.unknown()[layer]));
        unknown.sort_unstable_by_key(|&(key, levels)| (key, !levels));
        unknown.dedup_by_key(|&mut (key, _)| key);
        unknown
    }
}

impl Training {
    /// From nothing. Trials settle whether it `looks_ahead`, unless that is given.
    pub fn new(seed: Seed, budget: Budget, looks_ahead: Option<bool>) -> Self {
        let (trials, first) = Trials::new(budget, looks_ahead);
        Self::afresh(seed, first, looks_ahead == Some(true), trials)
    }

    /// As [`Self::new`], for a player that a study waits for more than once. See [`super::trials::QUICK`].
    pub fn quick(seed: Seed, budget: Budget, looks_ahead: Option<bool>) -> Self {
        let (trials, first) = Trials::quick(budget, looks_ahead);
        Self::afresh(seed, first, looks_ahead == Some(true), trials)
    }

    /// On from a trained network and its scale.
    pub fn adapting(seed: Seed, budget: Budget, network: Arc<Network>, scale: f64) -> Self {
        let fresh = Self::afresh(seed, budget, false, Trials::default());
        Self { network, course: Course { is_adapting: true, scale, ..fresh.course }, ..fresh }
    }

    pub(super) fn afresh(seed: Seed, budget: Budget, looks_ahead: bool, trials: Trials) -> Self {
        let hidden = |unit| random_row(Key(seed.0).with(unit), (6.0 / FIRST as f32).sqrt());
        let course = Course {
            seed,
            budget,
            is_adapting: false,
            games: 0,
            effort: 0,
            next_games: FIRST_GAMES,
            shape: Shape::default(),
            spread: 1.0,
            scale: 1.0,
            line: Line::default(),
            choices: 0,
            afterstates: 0,
            trials,
            novelty: Novelty::default(),
            plans: Plans::default(),
        };
        let (earlier, magnet, fallback, mean, of_view, of_hidden, of_heads, of_links) =
            Default::default();
        let network = Network::new(hidden, looks_ahead).into();
        Self {
            course,
            network,
            earlier,
            magnet,
            fallback,
            mean,
            of_view,
            of_hidden,
            of_heads,
            of_links,
        }
    }

    /// From 0 to 1, with any trials.
    pub fn done(&self) -> f64 {
        let (Course { budget, effort, trials, .. }, spent) =
            (&self.course, self.course.trials.effort());
        match trials.ahead().unwrap_or(*budget) {
            Budget::Effort(full) => ((spent + effort) as f64 / (spent + full) as f64).min(1.0),
            Budget::Games(_) if trials.full.is_some() => 0.0,
            Budget::Games(_) => self.progress(),
        }
    }

    /// With those of any trials.
    pub fn games(&self) -> u64 {
        self.course.trials.games() + self.course.games
    }

    /// From 0 to 1, within its own budget.
    fn progress(&self) -> f64 {
        match self.course.budget {
            Budget::Games(0) => 1.0,
            Budget::Games(games) => self.course.games as f64 / games as f64,
            Budget::Effort(effort) => (self.course.effort as f64 / effort as f64).min(1.0),
        }
    }

    /// On the threads of the present pool. After a script's failure, it can go on from where it is.
    pub fn round(&mut self, arena: &dyn Arena, workspace: &mut Workspace) -> Result<()> {
        let progress = self.progress();
        if let Some(full) = self.course.trials.full.filter(|_| progress >= 1.0) {
            return self.end_trial(arena, full);
        }
        let Course { games: first, budget, next_games, is_adapting, shape, .. } = self.course;
        let (games, most) = match budget {
            Budget::Games(all) => (next_games.min(all - first), all / LEAST_ROUNDS),
            Budget::Effort(_) => (next_games, u64::MAX),
        };
        let hyperparameters = match is_adapting {
            true => shape.hyperparameters(0.5 + 0.5 * progress as f32),
            false => self.course.plans.hyperparameters(shape, progress),
        };
        let (lessons, played) =
            self.play(arena, first..first + games, hyperparameters, workspace)?;
        let (endings, fates): (Vec<_>, Vec<_>) = played.into_iter().unzip();
        let parts = &workspace.parts;
        let total = |part: fn(&Gradients) -> u64| parts.iter().map(part).sum::<u64>();
        let (choices, seats) =
            (total(|gradients| gradients.choices).max(1), arena.context(0).seats());

        if first == 0 {
            let game_type = arena.game_type();
            let learners =
                endings.iter().map(|ending| ending.learners.iter().count()).sum::<usize>().max(1);
            self.course.shape = Shape {
                choices: choices as f32 / learners as f32,
                moves: total(|gradients| gradients.moves) as f32 / choices as f32,
                has_secrets: game_type.hides_information || game_type.has_simultaneous_moves,
                has_luck: has_luck(arena, self.course.seed)?,
            };
            Arc::make_mut(&mut self.network).inverse_temperature =
                self.course.shape.inverse_temperature_in_play();
            let largest =
                endings.iter().flat_map(|ending| ending.worths).map(f64::abs).fold(0.0, f64::max);
            if game_type.payoffs.is_some() && largest > 0.0 && !is_adapting {
                self.course.scale = largest / 2.0;
            }
        } else {
            self.step(parts, hyperparameters);
            let (spread, squares) =
                (self.course.spread, total(|gradients| gradients.squared_advantages));
            let mean_square = (squares as f64 / 1e6 / choices as f64) as f32;
            self.course.spread =
                (0.9 * spread * spread + 0.1 * mean_square).sqrt().max(LEAST_SPREAD);
        }
        self.course.choices += choices;
        let afterstates = total(|gradients| gradients.afterstates);
        self.course.afterstates += afterstates;
        self.course.line.note(&endings, seats);
        if arena.game_type().payoffs.is_none() {
            let finds = parts.iter().flat_map(|gradients| &gradients.finds);
            self.course.novelty.note(&endings, finds);
        }
        for (game, (lesson, (ending, fates))) in
            (first..).zip(lessons.iter().zip(endings.iter().zip(fates)))
        {
            self.course.plans.note(game, lesson, ending, fates);
        }
        self.course.games += games;
        let part = self.course.trials.part_of_a_round();
        self.course.effort += if first == 0 { 0 } else { total(|gradients| gradients.effort) }
            .max(LEAST_EFFORT / part);
        let least = (MOST_CHOICES * games / choices).clamp(LEAST_GAMES.0, LEAST_GAMES.1);
        self.course.next_games = (CHOICES_IN_A_ROUND / part * games / (choices + afterstates / 2))
            .min(most)
            .clamp(least, CHOICES_IN_A_ROUND);
        let now = self.progress();
        let is_between_passes =
            !is_adapting && self.course.plans.go_on(now, self.course.games, arena.cards().len());
        self.add_features(workspace, if first == 0 && !is_adapting { FIRST_NOISE } else { 0.0 })?;
        if hyperparameters.magnet > 0.0 && (now * MAGNETS).floor() > (progress * MAGNETS).floor() {
            self.magnet = Some(self.network.clone());
        }
        if self.course.shape.turns_on_mixing() {
            self.add_to_the_mean([progress, now]);
        }
        if is_between_passes || (now >= 1.0 && self.fallback.is_some()) {
            self.check_for_collapse(arena)?;
        }
        Ok(())
    }

    /// Gives the lessons, and the endings with any fates of cards, in the order of the games.
    fn play(
        &self,
        arena: &dyn Arena,
        games: Range<u64>,
        hyperparameters: Hyperparameters,
        workspace: &mut Workspace,
    ) -> Result<(Vec<Lesson>, Vec<Played>)> {
        for scratch in workspace.scratches() {
            scratch.encoder.clear();
            scratch.of_magnet.0.clear();
        }
        let Workspace { parts, scratches } = workspace;
        let Course { seed, spread, scale, ref line, ref novelty, ref plans, .. } = self.course;
        let lessons = Vec::from_iter(
            games.clone().map(|game| plans.lesson(seed, game, arena.context(game).seats())),
        );
        let (count, novelty) = (parts.len() as u64, Arc::new(novelty.clone()));
        let start_of = |part: usize| games.start + (games.end - games.start) * part as u64 / count;
        let play = |(part, gradients): (usize, &mut Gradients)| {
            gradients.clear(&self.network);
            let thread = rayon::current_thread_index().unwrap_or(0);
            let scratch = &mut *scratches[thread].lock().expect(UNPOISONED);
            let learner = Rc::new(RefCell::new(Learner {
                network: self.network.clone(),
                magnet: self.magnet.clone(),
                novelty: novelty.clone(),
                hyperparameters,
                spread,
                scale,
                worth_of_a_point: if arena.has_a_spoiler() {
                    0.0
                } else {
                    line.slope(novelty.worth_of_a_lead())
                },
                context: arena.context(0).clone(),
                sides: arena.game_type().sides,
                leads: Default::default(),
                gradients: std::mem::take(gradients),
                scratch: std::mem::take(scratch),
            }));
            let reader: Rc<RefCell<dyn Reader>> = learner.clone();
            let endings = (start_of(part)..start_of(part + 1)).map(|game| {
                learner.borrow_mut().context.clone_from(arena.context(game));
                let lesson = &lessons[(game - games.start) as usize];
                let ended = caught(|| arena.play(seed, game, lesson, &reader))?;
                Ok((learner.borrow_mut().learn((ended.worths, ended.turns)), ended.fates))
            });
            let endings: Result<Vec<Played>> = endings.collect();
            *gradients = std::mem::take(&mut learner.borrow_mut().gradients);
            *scratch = std::mem::take(&mut learner.borrow_mut().scratch);
            endings
        };
        let played: Vec<_> = parts.par_iter_mut().enumerate().with_max_len(1).map(play).collect();
        let played = played.into_iter().collect::<Result<Vec<_>>>()?;
        Ok((lessons, played.into_iter().flatten().collect()))
    }

    fn step(
        &mut self,
        parts: &[Gradients],
        Hyperparameters { rate, momentum, .. }: Hyperparameters,
    ) {
        let (rate, further) = ((rate, momentum), (3.0 * rate, momentum));
        let Network { view, hidden, heads, links, .. } = Arc::make_mut(&mut self.network);
        let layers = || parts.iter().map(|gradients| &gradients.layers);
        let Self { of_view, of_hidden, of_heads, of_links, .. } = self;
        rayon::scope(|scope| {
            scope.spawn(|_| adam::step(hidden, of_hidden, layers().map(|of| &of.hidden), rate));
            scope.spawn(|_| adam::step(heads, of_heads, layers().map(|of| &of.heads), rate));
            // These meet fewer units, so each must move further.
            scope.spawn(|_| adam::step(links, of_links, layers().map(|of| &of.links), further));
            adam::step(view, of_view, layers().map(|of| &of.view), rate);
        });
    }
}
