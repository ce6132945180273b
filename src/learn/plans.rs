//! Plans: cards that a learner is made to take, for many games in a row, until it knows how to use them.
//!
//! Left alone, it drops a card that pays only once it is played well, and trying each now and then does not
//! help. So after a free start it practises each card that it seldom takes. The most promising get ever longer
//! (successive halving), and then the best is paired with others. Plans that hold their own form a league, which
//! keeps coming back so that none is forgotten. The end is free again.

use serde::{Deserialize, Serialize};

use super::arena::Lesson;
use super::hyperparameters::{Hyperparameters, Shape};
use super::rewards::Ending;
use crate::engine::Seed;
use crate::game::{Chance, Key, Sampler, Seat, Seats};
use crate::players::filter::{Fate, Restrictions};

/// Parts of a training: at which it is settled whether it has plans, and at which the survey starts.
const SETTLED: f64 = 0.05;
const SURVEY: f64 = 0.15;

/// A training with fewer games has no time for plans.
const LEAST_GAMES: f64 = 16_000.0;

/// The survey notes which cards are offered and taken in up to so many games.
const SURVEYED_GAMES: usize = 8192;

/// A card that is taken by more than this part of the seats that it is offered to needs no practice.
const USUALLY_TAKEN: f64 = 0.5;

/// A plan needs so many surveyed games that offer its cards.
const LEAST_DICE: usize = 32;

/// Of the games of a plan's practice: those that are left free, and those that go to the league.
const FREE: f64 = 0.1;
const LEAGUE: f64 = 0.2;

/// The league has up to so many plans. None of them loses more than this, which is 4 points of a share.
const LEAGUE_PLANS: usize = 4;
const LEAGUE_LOSS: f64 = 0.08;

/// The stage of [`Shape::hyperparameters`] that the free start reaches, and at which practice stays.
const STAGE: f64 = 0.65;

/// One time through some plans.
#[derive(Clone, Copy)]
struct Pass {
    most_plans: usize,
    /// The part of the training by which it ends.
    until: f64,
    /// Whether it tries the best plan with each of the next best cards.
    pairs: bool,
}

/// The part of a training at which practice starts, and its passes.
const START: f64 = 0.2;
const PASSES: [Pass; 4] = [
    Pass { most_plans: 24, until: 0.45, pairs: false },
    Pass { most_plans: 6, until: 0.6, pairs: false },
    Pass { most_plans: 2, until: 0.7, pairs: false },
    Pass { most_plans: 4, until: 0.78, pairs: true },
];
const END: f64 = PASSES[PASSES.len() - 1].until;

/// Worths, added up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    games: f64,
    sum: f64,
}

impl Tally {
    fn add(&mut self, worth: f64) {
        (self.games, self.sum) = (self.games + 1.0, self.sum + worth);
    }

    fn mean(self) -> f64 {
        self.sum / self.games.max(1.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Plan {
    cards: Vec<usize>,
    /// The numbers of surveyed games that offered them all.
    dice: Vec<u64>,
    games: u64,
    /// What it gained a seat that followed it alone: in the first half of its first practice, and in the halves of its latest.
    first: Tally,
    halves: [Tally; 2],
}

/// One card in the surveyed games.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Surveyed {
    /// The games that offered it.
    dice: Vec<u64>,
    /// The seats that it was offered to, and those that took it.
    offered: u32,
    taken: u32,
}

/// A plan, after a training.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Practised {
    pub cards: Vec<String>,
    pub games: u64,
    /// What a seat gained by following it alone, in worths: at the start of its practice, and at the end.
    pub gains: [f64; 2],
    pub is_in_league: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plans {
    /// `None` until it is settled.
    has_any: Option<bool>,
    progress: f64,
    /// By card.
    survey: Vec<Surveyed>,
    surveyed: usize,
    plans: Vec<Plan>,
    /// How many passes have begun, the places of the latest one's plans, and the league.
    passes: usize,
    in_pass: Vec<usize>,
    league: Vec<usize>,
    /// What a seat has had of late in free games.
    usual: Tally,
}

impl Plan {
    fn gain(&self) -> f64 {
        let [early, late] = self.halves;
        Tally { games: early.games * 0.5 + late.games, sum: early.sum * 0.5 + late.sum }.mean()
    }

    /// Its gain, if it were to improve by half as much again.
    fn promise(&self) -> f64 {
        self.gain() + 0.5 * (self.gain() - self.first.mean()).max(0.0)
    }
}

impl Plans {
    /// Practice takes larger steps than the rest, at the stage that the free start has reached.
    pub fn hyperparameters(&self, shape: Shape, progress: f64) -> Hyperparameters {
        if self.has_any != Some(true) {
            return shape.hyperparameters(progress as f32);
        }
        let left = ((1.0 - progress) / (1.0 - END)).min(1.0);
        let stage =
            if progress < START { STAGE * progress / START } else { 1.0 - (1.0 - STAGE) * left };
        let mut own = shape.hyperparameters(stage as f32);
        own.rate = own.rate.max(0.6 * shape.hyperparameters(0.0).rate * left as f32);
        if (START..END).contains(&progress) {
            // The values know little of a new plan.
            own.actor_lambda = own.actor_lambda.max(0.5);
            own.entropy *= 0.6;
        }
        own
    }

    /// The place of the plan that is being practised, and which half of its practice this is.
    fn present(&self) -> Option<(usize, usize)> {
        let pass = PASSES.get(self.passes.checked_sub(1)?)?;
        let from = self.passes.checked_sub(2).map_or(START, |before| PASSES[before].until);
        let halves = ((self.progress - from) / (pass.until - from)
            * 2.0
            * self.in_pass.len() as f64) as usize;
        Some((*self.in_pass.get(halves / 2)?, halves % 2))
    }

    /// For the game with this number. In half the games of a plan one seat follows it, and in the rest all do. In half they
    /// must also use its cards, as a learner soon stops playing a card that it plays badly.
    pub fn lesson(&self, seed: Seed, game: u64, seats: usize) -> Lesson {
        let is_surveyed =
            self.passes == 0 && self.progress >= SURVEY && self.surveyed < SURVEYED_GAMES;
        let mut rng = Sampler::new(Key(seed.0).with(Key::text(b"plan")).with(Key(game)).0);
        let kind = rng.uniform();
        let place = match self.present() {
            _ if kind < LEAGUE && !self.league.is_empty() => rng.pick(&self.league),
            Some((place, _)) if kind < 1.0 - FREE => place,
            Some(_) => return Lesson::free(),
            None => {
                return Lesson {
                    is_surveyed: is_surveyed && !self.survey.is_empty(),
                    ..Lesson::default()
                };
            }
        };
        let (Plan { cards, dice, .. }, one) =
            (&self.plans[place], Seat(rng.below(seats as u32) as u8));
        let are_all = rng.below(2) == 0;
        let forced = Seats::from_iter(Seat::all(seats).filter(|&seat| are_all || seat == one));
        let restrictions = Restrictions {
            cards: cards.clone(),
            forced,
            must_use: rng.below(2) == 0,
            copies: 1,
            patience: 1,
            ..Restrictions::default()
        };
        Lesson { dice: Some(rng.pick(dice)), restrictions: Some(restrictions), is_surveyed: false }
    }

    /// Of a game that has been played.
    pub fn note(&mut self, game: u64, lesson: &Lesson, ending: &Ending, fates: Option<Vec<Fate>>) {
        self.surveyed += usize::from(fates.is_some());
        for (Surveyed { dice, offered, taken }, fate) in
            self.survey.iter_mut().zip(fates.into_iter().flatten())
        {
            dice.extend((!fate.offered_to.is_empty()).then_some(game));
            *offered += fate.offered_to.iter().count() as u32;
            *taken += fate.taken_by.iter().count() as u32;
        }
        let worth = |seat: Seat| ending.worths[seat.index()];
        let Some(Restrictions { cards, forced, .. }) =
            lesson.restrictions.as_ref().filter(|it| !it.cards.is_empty())
        else {
            if self.has_any == Some(true) {
                self.usual = Tally { games: 0.998 * self.usual.games, sum: 0.998 * self.usual.sum };
                ending.learners.iter().for_each(|seat| self.usual.add(worth(seat)));
            }
            return;
        };
        let present = self.present();
        let Some((place, plan)) =
            self.plans.iter_mut().enumerate().find(|(_, plan)| plan.cards == *cards)
        else {
            return;
        };
        plan.games += 1;
        let mut seats = forced.iter().filter(|&seat| ending.learners.contains(seat));
        if let (Some(seat), None, Some((_, half))) =
            (seats.next(), seats.next(), present.filter(|present| present.0 == place))
        {
            let gain = worth(seat) - self.usual.mean();
            if half == 0 && plan.first == plan.halves[0] {
                plan.first.add(gain);
            }
            plan.halves[half].add(gain);
        }
    }

    /// After a round, by which the training has come so far and played so many `games`, of a game with so many `cards`.
    /// True if a pass, or the free end, begins.
    pub fn go_on(&mut self, progress: f64, games: u64, cards: usize) -> bool {
        self.progress = progress;
        if self.has_any.is_none() && progress >= SETTLED {
            let has_any = cards > 0 && games as f64 / progress >= LEAST_GAMES;
            self.has_any = Some(has_any);
            self.survey = vec![Default::default(); if has_any { cards } else { 0 }];
        }
        let next = self
            .passes
            .checked_sub(1)
            .map_or(Some(START), |last| PASSES.get(last).map(|pass| pass.until));
        let begins = self.has_any == Some(true) && next.is_some_and(|next| progress >= next);
        if begins {
            self.begin(PASSES.get(self.passes).copied());
        }
        begins
    }

    fn add(&mut self, cards: Vec<usize>) -> Option<usize> {
        let offers_all = |game: &u64| {
            cards.iter().all(|&card| self.survey[card].dice.binary_search(game).is_ok())
        };
        let dice = Vec::from_iter(self.survey[cards[0]].dice.iter().copied().filter(offers_all));
        (dice.len() >= LEAST_DICE).then(|| {
            self.plans.push(Plan {
                cards,
                dice,
                games: 0,
                first: Tally::default(),
                halves: Default::default(),
            });
            self.plans.len() - 1
        })
    }

    /// The places of the plans, from the highest `merit` down.
    fn ranked(&self, merit: fn(&Plan) -> f64) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.plans.len());
        places
            .sort_by(|&one, &other| merit(&self.plans[other]).total_cmp(&merit(&self.plans[one])));
        places
    }

    /// With no pass, the free end begins.
    fn begin(&mut self, pass: Option<Pass>) {
        self.passes += 1;
        self.league = self.ranked(Plan::gain);
        self.league.retain(|&place| self.plans[place].gain() > -LEAGUE_LOSS);
        self.league.truncate(LEAGUE_PLANS);
        let Some(Pass { most_plans, pairs, .. }) = pass else { return self.in_pass.clear() };
        let ranked = self.ranked(Plan::promise);
        self.in_pass = if self.passes == 1 {
            let rate = |&card: &usize| {
                f64::from(self.survey[card].taken) / f64::from(self.survey[card].offered.max(1))
            };
            let mut cards =
                Vec::from_iter((0..self.survey.len()).filter(|card| rate(card) <= USUALLY_TAKEN));
            cards.sort_by(|one, other| rate(one).total_cmp(&rate(other)));
            cards.into_iter().filter_map(|card| self.add(vec![card])).take(most_plans).collect()
        } else if pairs {
            let cards = Vec::from_iter(ranked.iter().map(|&place| self.plans[place].cards[0]));
            let pair = |&other: &usize| self.add(vec![cards[0], other]);
            cards.iter().skip(1).filter_map(pair).take(most_plans).collect()
        } else {
            ranked.into_iter().take(most_plans).rev().collect()
        };
        self.in_pass.iter().for_each(|&place| self.plans[place].halves = Default::default());
    }

    /// The best first. `names` are by card.
    pub fn practised(&self, names: &[String]) -> Vec<Practised> {
        let practised = |place: usize| {
            let plan = &self.plans[place];
            Practised {
                cards: plan.cards.iter().map(|&card| names[card].clone()).collect(),
                games: plan.games,
                gains: [plan.first.mean(), plan.gain()],
                is_in_league: self.league.contains(&place),
            }
        };
        self.ranked(Plan::gain).into_iter().map(practised).collect()
    }
}
