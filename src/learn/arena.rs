//! Where a learner plays its training games.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::teaching;
use crate::engine::{Agent, Played, Seed, play_with_reader};
use crate::error::Kind;
use crate::failure::{caught, raise};
use crate::game::{GameType, Scores, Seat, scores_of};
use crate::players::filter::{Filter, Steered, Takes};
use crate::players::learned::Context;
use crate::players::{Playbook, Reader, worth_to};

/// A game under fixed rules, with its type hidden.
pub trait Arena: Sync {
    /// One for each order of the seats. Games take them in turn.
    fn context(&self, game: u64) -> &Context;

    /// What the game with this number was worth to each seat: see [`worth_to`]. With its turns.
    fn play(&self, seed: Seed, game: u64, learner: &Rc<RefCell<dyn Reader>>) -> (Scores, u32);

    fn game_type(&self) -> GameType;
}

/// One order of the seats. The learner has those with no player.
pub struct Environment<'a, G: Playbook> {
    pub game: &'a G,
    pub context: Context,
    pub players: Vec<Option<&'a Agent<G>>>,
    /// See [`Filter::dearer`].
    pub dearer: Vec<(usize, i32)>,
}

pub struct Environments<'a, G: Playbook> {
    /// One with other prices follows the same with the usual ones.
    pub environments: Vec<Environment<'a, G>>,
    pub max_turns: u32,
    /// If the learner is taught the cards.
    pub takes: Option<Arc<Takes>>,
}

impl<G: Playbook> Environments<'_, G> {
    fn environment(&self, game: u64) -> &Environment<'_, G> {
        &self.environments[(game % self.environments.len() as u64) as usize]
    }

    fn play_at(
        &self,
        environment: &Environment<G>,
        seed: Seed,
        number: u64,
        learner: &Rc<RefCell<dyn Reader>>,
    ) -> (Scores, u32) {
        let seats = environment.players.len();
        let taught = self.takes.as_ref().map(|takes| {
            let mut filter = Filter::new(takes.clone());
            filter.restrictions =
                teaching::restrictions(seed, number, takes.keys.len(), seats, &environment.dearer);
            filter.dearer.clone_from(&environment.dearer);
            Rc::new(RefCell::new(Steered { filter, learner: learner.clone() }))
                as Rc<RefCell<dyn Reader>>
        });
        let table = (environment.game, &environment.players[..], self.max_turns);
        let (Played { turns, .. }, last) =
            play_with_reader(table, seed.streams(number), taught.as_ref().unwrap_or(learner));
        (
            scores_of(Seat::all(seats).map(|seat| worth_to(environment.game, &last, seat, seats))),
            turns,
        )
    }
}

impl<G: Playbook> Arena for Environments<'_, G> {
    fn context(&self, game: u64) -> &Context {
        &self.environment(game).context
    }

    fn play(&self, seed: Seed, number: u64, learner: &Rc<RefCell<dyn Reader>>) -> (Scores, u32) {
        let environment = self.environment(number);
        if environment.dearer.is_empty() {
            return self.play_at(environment, seed, number, learner);
        }
        // A script need not allow for every price.
        caught(|| self.play_at(environment, seed, number, learner)).unwrap_or_else(|error| {
            match error.kind {
                Kind::Failure => self.play_at(self.environment(number - 1), seed, number, learner),
                _ => raise(error),
            }
        })
    }

    fn game_type(&self) -> GameType {
        self.environments[0].game.game_type()
    }
}
