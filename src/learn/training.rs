//! A training in progress: rounds of games, each followed by one step of the network.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::{self, Moments};
use super::arena::Arena;
use super::knob;
use super::pupil::{Lesson, Method, Pupil};
use super::rewards::Rewards;
use crate::engine::Seed;
use crate::error::Result;
use crate::failure::caught;
use crate::game::{Chance, Key, MAX_SEATS, Sampler};
use crate::players::Reader;
use crate::players::learned::{FIRST, Layer, NARROW, Network, Row, SECOND, Unknown};

/// No layer grows beyond this many weights. Features that come later are not seen.
const MAX_WEIGHTS: usize = 3_000_000;

/// The first round only finds the features, the size of payoffs, and the length of a game.
const FIRST_GAMES: u64 = 64;
const LEAST_GAMES: u64 = 16;
/// A short training has smaller rounds, so as to take this many steps.
const LEAST_ROUNDS: u64 = 500;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Budget {
    Games(u64),
    /// See [`Lesson::effort`].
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
    /// See [`Method`].
    spread: f32,
    pub scale: f64,
    rewards: Rewards,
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
        if size + levels as usize > MAX_WEIGHTS / WIDTH {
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
            spread: 1.0,
            scale,
            rewards: Rewards::default(),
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

    /// On the threads of the present pool, each of which fills one of the `lessons`. After a script's
    /// failure, nothing has changed.
    pub fn round(&mut self, arena: &dyn Arena, lessons: &mut [Lesson]) -> Result<()> {
        let Course { seed, games: first, spread, scale, is_adapting, .. } = self.course;
        let games = match self.course.budget {
            Budget::Games(games) => self.course.next_games.min(games - first),
            Budget::Effort(_) => self.course.next_games,
        };
        let done = self.done() as f32;
        let stage = if is_adapting { 0.5 + 0.5 * done } else { done };
        let (start, end) = (knob("ENT0", 0.1), knob("ENT1", 0.01));
        let entropy = start * libm::powf(end / start, stage);
        let method = Method {
            lambda: knob("LAMBDA", 0.8),
            entropy,
            spread,
            critic: knob("CRITIC", 0.5),
            scale,
        };

        let by_score = f64::from(knob("SHAPE", 0.9) * (1.0 - knob("SHAPE_END", 1.0) * stage));
        let parts = lessons.len() as u64;
        let play = |(part, lesson): (usize, &mut Lesson)| {
            lesson.clear(&self.network);
            let pupil = Pupil {
                network: self.network.clone(),
                context: arena.context(0).clone(),
                lesson: std::mem::take(lesson),
            };
            let pupil = Rc::new(RefCell::new(pupil));
            let reader: Rc<RefCell<dyn Reader>> = pupil.clone();
            let mut endings = Vec::new();
            let share_of = |part: usize| first + games * part as u64 / parts;
            for game in share_of(part)..share_of(part + 1) {
                pupil.borrow_mut().context.clone_from(arena.context(game));
                let ending = caught(|| arena.play(seed, game, &reader))?;
                pupil.borrow_mut().learn(&self.course.rewards.of(&ending, by_score), &method);
                endings.push(ending);
            }
            *lesson = std::mem::take(&mut pupil.borrow_mut().lesson);
            Ok(endings)
        };
        let played: Vec<Result<_>> = lessons.par_iter_mut().enumerate().map(play).collect();
        let played = played.into_iter().collect::<Result<Vec<_>>>()?;
        let endings = Vec::from_iter(played.iter().flatten());
        self.course.rewards.note(&endings, arena.context(0).seats());

        let network = Arc::make_mut(&mut self.network);
        let total = |part: fn(&Lesson) -> u64| lessons.iter().map(part).sum::<u64>();
        let choices = total(|lesson| lesson.choices).max(1);
        if first > 0 {
            let rate = knob("RATE", 0.002) * (1.0 - stage);
            let view = Vec::from_iter(lessons.iter().map(|lesson| &lesson.view));
            let hidden = Vec::from_iter(lessons.iter().map(|lesson| &lesson.hidden));
            let heads = Vec::from_iter(lessons.iter().map(|lesson| &lesson.heads));
            let Network { view: first, hidden: second, heads: last, links: linked } = network;
            let links = Vec::from_iter(lessons.iter().map(|lesson| &lesson.links));
            rayon::join(
                || adam::step(first, &mut self.of_view, &view, rate * knob("VIEW", 1.0)),
                || {
                    adam::step(second, &mut self.of_hidden, &hidden, rate * knob("HID", 1.0));
                    adam::step(last, &mut self.of_heads, &heads, rate * knob("HEAD", 1.0));
                    adam::step(linked, &mut self.of_links, &links, rate * knob("LINK", 2.0));
                },
            );
            let squares = total(|lesson| lesson.squared_advantages) as f64 / 1e6 / choices as f64;
            self.course.spread = (0.9 * spread * spread + 0.1 * squares as f32).sqrt().max(0.02);
        } else if !is_adapting && arena.game_type().payoffs.is_some() {
            let largest =
                endings.iter().flat_map(|ending| ending.worths).map(f64::abs).fold(0.0, f64::max);
            self.course.scale = if largest > 0.0 { largest / 2.0 } else { 1.0 };
        }

        let unknown = |layer: usize| {
            let mut unknown = Vec::from_iter(
                lessons.iter().flat_map(|lesson| &lesson.sorter.unknown[layer]).copied(),
            );
            unknown.sort_unstable_by_key(|&(key, levels)| (key, !levels));
            unknown.dedup_by_key(|&mut (key, _)| key);
            unknown
        };
        let noise = if first == 0 && !is_adapting { knob("NOISE", 0.1) } else { 0.0 };
        grow(&mut network.view, &unknown(0), Key(seed.0), noise);
        grow(&mut network.heads, &unknown(1), Key(seed.0), 0.0);
        grow(&mut network.links, &unknown(2), Key(seed.0), 0.0);

        self.course.games += games;
        self.course.effort += total(|lesson| lesson.effort);
        let most = match self.course.budget {
            Budget::Games(all) => all / LEAST_ROUNDS,
            Budget::Effort(_) => u64::MAX,
        };
        self.course.next_games =
            (knob("BATCH", 2048.0) as u64 * games / choices).min(most).clamp(LEAST_GAMES, 4096);
        Ok(())
    }
}
