//! Where a learner plays its training games.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::teaching;
use crate::engine::{Agent, Played, Seed, play_with_reader};
use crate::error::Kind;
use crate::failure::{caught, raise};
use crate::game::{GameType, Scores, Seat, scores_of};
use crate::players::filter::{
    Fate, Filter, FollowingReader, PlanFilter, Record, Restrictions, Steered, Takes,
};
use crate::players::learned::Context;
use crate::players::{Playbook, Reader, worth_to};

/// What is special about one game.
#[derive(Default)]
pub struct Lesson {
    /// The number of the game whose dice it has, if not its own.
    pub dice: Option<u64>,
    /// With none, it has those of any teaching.
    pub restrictions: Option<Restrictions>,
    /// Whether the fates of the cards are wanted.
    pub is_surveyed: bool,
}

impl Lesson {
    /// Nobody is steered, not even by teaching.
    pub fn free() -> Self {
        Self { restrictions: Some(Restrictions::default()), ..Self::default() }
    }
}

pub struct Ended {
    /// See [`worth_to`].
    pub worths: Scores,
    pub turns: u32,
    /// By card, if it was surveyed and no seat was steered.
    pub fates: Option<Vec<Fate>>,
}

/// A game under fixed rules, with its type hidden.
pub trait Arena: Sync {
    /// One for each order of the seats. Games take them in turn.
    fn context(&self, game: u64) -> &Context;

    fn play(
        &self,
        seed: Seed,
        game: u64,
        lesson: &Lesson,
        learner: &Rc<RefCell<dyn Reader>>,
    ) -> Ended;

    /// Those that a learner can be made to take.
    fn cards(&self) -> &[String];

    fn has_a_spoiler(&self) -> bool;

    fn game_type(&self) -> GameType;
}

/// One order of the seats. The learner has those with no player.
pub struct Environment<'a, G: Playbook> {
    pub game: &'a G,
    pub context: Context,
    pub players: Vec<Option<&'a Agent<G>>>,
    /// See [`Filter::dearer`].
    pub dearer: Vec<(usize, i32)>,
    /// This seat is paid only for the length of the game. To the others a loss counts for less the later it comes,
    /// so that they too hold out where they cannot win.
    pub spoiler: Option<Seat>,
}

pub struct Environments<'a, G: Playbook> {
    /// One with other prices follows the same with the usual ones.
    pub environments: Vec<Environment<'a, G>>,
    pub max_turns: u32,
    pub cards: Vec<String>,
    /// It has no subjects unless the learner is taught them or practises them.
    pub takes: Arc<Takes>,
    pub is_taught: bool,
    /// The subjects that teaching turns to most.
    pub favoured: Vec<usize>,
    /// The learner follows it at each of its seats.
    pub plan: Option<PlanFilter>,
}

impl<G: Playbook> Environments<'_, G> {
    fn environment(&self, game: u64) -> &Environment<'_, G> {
        &self.environments[(game % self.environments.len() as u64) as usize]
    }

    fn play_at(
        &self,
        environment: &Environment<G>,
        (seed, number): (Seed, u64),
        lesson: &Lesson,
        learner: &Rc<RefCell<dyn Reader>>,
    ) -> Ended {
        let seats = environment.players.len();
        let learner = &self.plan.clone().map_or(learner.clone(), |plan| {
            Rc::new(RefCell::new(FollowingReader { plan, player: learner.clone() }))
        });
        let taught = || {
            self.is_taught.then(|| {
                let repriced = environment.dearer.iter().map(|&(card, _)| card);
                let favoured = Vec::from_iter(repriced.chain(self.favoured.iter().copied()));
                teaching::restrictions(seed, number, &self.takes, seats, &favoured)
            })
        };
        let restrictions = lesson.restrictions.clone().or_else(taught).unwrap_or_default();
        let is_free =
            restrictions.forced.or(restrictions.banned).is_empty() && environment.dearer.is_empty();
        let steered = (!is_free || lesson.is_surveyed).then(|| {
            let mut filter = Filter::new(self.takes.clone());
            filter.restrictions = restrictions;
            filter.dearer.clone_from(&environment.dearer);
            filter.record = (is_free && lesson.is_surveyed)
                .then(|| Record::new(&vec![None; self.takes.keys.len()]));
            Rc::new(RefCell::new(Steered { filter, learner: learner.clone() }))
        });
        let reader = steered.clone().map_or(learner.clone(), |steered| steered);
        let mut streams = seed.streams(number);
        if let Some(other) = lesson.dice {
            streams.dice = seed.streams(other).dice;
        }
        let table = (environment.game, &environment.players[..], self.max_turns);
        let (Played { turns, .. }, last) = play_with_reader(table, streams, &reader);
        let lasted = || libm::log1p(turns.into()) / libm::log1p(self.max_turns.into());
        let worth =
            |seat| match (worth_to(environment.game, &last, seat, seats), environment.spoiler) {
                (_, Some(spoiler)) if seat == spoiler => 2.0 * lasted() - 1.0,
                (loss, Some(_)) if loss < 0.0 => loss * (1.0 - lasted()),
                (worth, _) => worth,
            };
        let record = steered.and_then(|steered| steered.borrow_mut().filter.record.take());
        Ended {
            worths: scores_of(Seat::all(seats).map(worth)),
            turns,
            fates: record.map(|record| record.fates),
        }
    }
}

impl<G: Playbook> Arena for Environments<'_, G> {
    fn context(&self, game: u64) -> &Context {
        &self.environment(game).context
    }

    fn play(
        &self,
        seed: Seed,
        number: u64,
        lesson: &Lesson,
        learner: &Rc<RefCell<dyn Reader>>,
    ) -> Ended {
        let play_at = |environment| {
            self.play_at(self.environment(environment), (seed, number), lesson, learner)
        };
        if self.environment(number).dearer.is_empty() {
            return play_at(number);
        } else if lesson.restrictions.is_some() {
            return play_at(number - 1);
        }
        // A script need not allow for every price.
        caught(|| play_at(number)).unwrap_or_else(|error| match error.kind {
            Kind::Failure => play_at(number - 1),
            _ => raise(error),
        })
    }

    fn cards(&self) -> &[String] {
        &self.cards
    }

    fn has_a_spoiler(&self) -> bool {
        self.environments[0].spoiler.is_some()
    }

    fn game_type(&self) -> GameType {
        self.environments[0].game.game_type()
    }
}
