//! Where a learner plays its training games.

use std::cell::RefCell;
use std::rc::Rc;

use crate::engine::{Agent, Played, Seed, Streams, ask};
use crate::failure::caught;
use crate::game::{Features, GameType, Scores, Seat, Turn, Unobserved, scores_of, take_step};
use crate::players::learned::Context;
use crate::players::{Playbook, Reader, Seated, worth_to};

/// A game under fixed rules, with its type hidden.
pub trait Arena: Sync {
    /// One for each order of the seats. Games take them in turn.
    fn context(&self, game: u64) -> &Context;

    /// What the game with this number was worth to each seat: see [`worth_to`]. With its turns.
    fn play(&self, seed: Seed, game: u64, learner: &Rc<RefCell<dyn Reader>>) -> (Scores, u32);

    fn game_type(&self) -> GameType;
}

/// One order of the seats. The learner has those with no player.
pub struct Bout<'a, G: Playbook> {
    pub game: &'a G,
    pub context: Context,
    pub players: Vec<Option<&'a Agent<G>>>,
}

pub struct Bouts<'a, G: Playbook> {
    pub bouts: Vec<Bout<'a, G>>,
    pub max_turns: u32,
}

impl<G: Playbook> Bouts<'_, G> {
    fn bout(&self, game: u64) -> &Bout<'_, G> {
        &self.bouts[(game % self.bouts.len() as u64) as usize]
    }
}

impl<G: Playbook> Arena for Bouts<'_, G> {
    fn context(&self, game: u64) -> &Context {
        &self.bout(game).context
    }

    fn play(&self, seed: Seed, number: u64, learner: &Rc<RefCell<dyn Reader>>) -> (Scores, u32) {
        let (bout, mut streams) = (self.bout(number), seed.streams(number));
        let seated = bout
            .players
            .iter()
            .map(|player| player.map_or(Some(Seated::Reader(learner.clone())), Agent::seated));
        let (last, turns) =
            match G::PLAYS_WHOLE_GAMES.then(|| seated.collect::<Option<Vec<_>>>()).flatten() {
                Some(seated) => {
                    let chance = (streams.dice, &mut streams.rng[..]);
                    let (_, turns, last) =
                        bout.game.play_whole(&seated, self.max_turns, chance, &mut Unobserved);
                    (last, turns)
                }
                None => bout.step_through(self.max_turns, streams, &mut *learner.borrow_mut()),
            };
        let seats = bout.players.len();
        (scores_of(Seat::all(seats).map(|seat| worth_to(bout.game, &last, seat, seats))), turns)
    }

    fn game_type(&self) -> GameType {
        self.bouts[0].game.game_type()
    }
}

impl<G: Playbook> Bout<'_, G> {
    fn step_through(
        &self,
        max_turns: u32,
        Streams { mut dice, mut rng }: Streams,
        learner: &mut dyn Reader,
    ) -> (G::State, u32) {
        thread_local! {
            static FEATURES: RefCell<Features> = RefCell::default();
        }
        let (game, mut moves, mut turns) = (self.game, Vec::new(), 0);
        let mut state = game.start();
        learner.start_game();
        while Played::at(game.next(&state), turns, max_turns).is_none() {
            let turn = take_step(game, &mut state, &mut dice, &mut Unobserved, |state, seat, _| {
                let luck = &mut rng[seat.index()];
                if let Some(player) = self.players[seat.index()] {
                    return ask(game, player, state, (seat, turns), &mut moves, luck);
                }
                moves.clear();
                game.moves(state, seat, &mut moves);
                if let [only] = moves[..] {
                    return only;
                }
                FEATURES.with_borrow_mut(|features| {
                    features.start(seat, self.players.len());
                    game.features(state, seat, &moves, features);
                    moves[learner.choose(seat, features, luck)]
                })
            });
            if turn == Turn::Ends {
                turns += 1;
                // Faulty scores do not stop a training, as they do not stop a run.
                caught(|| game.scores(&state))
                    .into_iter()
                    .flatten()
                    .for_each(|scores| learner.note_scores(&scores));
            }
        }
        (state, turns)
    }
}
