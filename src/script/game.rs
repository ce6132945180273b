//! A game that is written in Luau.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;

use super::history::Detail;
use super::json::to_json;
use super::machine::{Machine, Slot};
use super::per_thread::PerThread;
use super::raw::Data;
use super::read::Script;
use super::state::{Move, State};
use super::{guess, view};
use crate::failure::raise;
use crate::game::{
    Chance, Determinize, Digest, Game, GameType, Next, Observer, Outcome, PlayerConfig, Sampler,
    Scores, Seat, Seats, Settings, Sides, Turn, Unobserved, Viewer, scores_of,
};

/// A script under fixed options, for one seating.
pub struct Scripted {
    pub(super) script: Arc<Script>,
    pub(super) rules: Settings,
    pub(super) configs: Vec<PlayerConfig>,
    machines: PerThread<Machine>,
    secrets: OnceLock<Secrets>,
    after_setup: OnceLock<Json>,
}

#[derive(Clone, Copy)]
pub(super) struct Secrets {
    /// Whether anything could go unseen, so that what a seat knows must be told from the history.
    pub has_history: bool,
    /// Whether it is plain that something does. The solver finds out the rest as it goes.
    pub hides_information: bool,
}

impl Scripted {
    pub fn new(script: &Arc<Script>, rules: &Settings, configs: &[PlayerConfig]) -> Self {
        Self {
            script: script.clone(),
            rules: rules.clone(),
            configs: configs.to_vec(),
            machines: PerThread::new(),
            secrets: OnceLock::new(),
            after_setup: OnceLock::new(),
        }
    }

    /// Whether a search plays it from guesses.
    pub fn is_guessed(&self) -> bool {
        self.secrets().has_history
    }

    fn any_setup(&self) -> State {
        let mut state = State::new(Detail::Nothing);
        let _ = self.advance(&mut state, &mut Sampler::new(0), &mut Unobserved);
        state
    }

    /// The state that one setup gives.
    pub(super) fn after_setup(&self) -> &Json {
        self.after_setup.get_or_init(|| {
            to_json(self.any_setup().peek(|words| &words.state)).unwrap_or_default()
        })
    }

    /// Piles are made in the setup, so one setup tells.
    pub(super) fn secrets(&self) -> Secrets {
        *self.secrets.get_or_init(|| {
            let state = self.any_setup();
            let (piles, seats) = (&state.table.piles, self.configs.len());
            let keeps_secrets =
                ["ask_secretly", "join"].iter().any(|call| self.script.code.uses(call));
            Secrets {
                has_history: self.script.has_turn
                    || keeps_secrets
                    || piles.hidden_sizes(seats).next().is_some(),
                hides_information: piles.hide_anything(seats) || (keeps_secrets && seats > 1),
            }
        })
    }

    pub(super) fn machine(&self) -> Rc<Machine> {
        self.machines.get(|| {
            Machine::new(&self.script, &self.rules, &self.configs)
                .unwrap_or_else(|error| raise(error))
        })
    }

    pub(super) fn outcome(&self, state: &State, winners: Seats) -> Outcome {
        let mut sides = winners.iter().map(|seat| self.side(state, seat));
        let is_one_side = self.script.spec.game_type.sides != Sides::Competitive
            && sides.next().is_some_and(|first| sides.all(|side| side == first));
        Outcome { winners, is_one_side }
    }

    /// The place among `names` of a seat's entry in one of the position's lists.
    fn place_in(list: Data, seat: Seat, names: &[String]) -> Option<usize> {
        let name = list.table()?.at(seat.index() + 1).text()?;
        names.iter().position(|known| name.bytes() == known.as_bytes())
    }
}

impl Game for Scripted {
    type State = State;
    type Move = Move;

    fn game_type(&self) -> GameType {
        let hides_information = self.secrets().hides_information;
        GameType { hides_information, ..self.script.spec.game_type }
    }

    fn start(&self) -> State {
        State::new(if self.secrets().has_history { Detail::Guesses } else { Detail::Nothing })
    }

    fn next(&self, state: &State) -> Next {
        state.next
    }

    fn moves(&self, state: &State, seat: Seat, moves: &mut Vec<Move>) {
        let count = match state.next {
            Next::Simultaneous(_) => state.offer(seat).list().count() as u32,
            _ => state.moves,
        };
        moves.extend((0..count).map(|place| Move { seat, place }));
    }

    fn play(
        &self,
        state: &mut State,
        chosen: Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, &[chosen], &mut |options| chance.below(options), observer)
    }

    fn play_together(
        &self,
        state: &mut State,
        chosen: &[(Seat, Move)],
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let answers = Vec::from_iter(chosen.iter().map(|&(_, answer)| answer));
        self.step(state, &answers, &mut |options| chance.below(options), observer)
    }

    fn advance(
        &self,
        state: &mut State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, &[], &mut |options| chance.below(options), observer)
    }

    fn payoff(&self, state: &State, seat: Seat) -> f64 {
        let payoffs = state.peek(|words| &words.payoffs).table();
        payoffs
            .and_then(|payoffs| payoffs.at(seat.index() + 1).number())
            .expect("the game has been paid")
    }

    fn side(&self, state: &State, seat: Seat) -> usize {
        match self.script.spec.game_type.sides {
            Sides::DealtTeams => {
                Self::place_in(state.peek(|words| &words.teams), seat, &self.script.spec.teams)
                    .expect("a game ends only when every seat has a team")
            }
            sides => sides.side_of(seat),
        }
    }

    fn faction(&self, state: &State, seat: Seat) -> Option<usize> {
        Self::place_in(state.peek(|words| &words.factions), seat, &self.script.spec.factions)
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        let Slot { number, machine } = state.laid_out()?;
        let scores = machine.pin(machine.unless_failed(machine.scores.call(*number)));
        let scores = scores.data().table()?.list().take(self.configs.len());
        Some(scores_of(scores.filter_map(Data::number)))
    }

    fn view(&self, state: &State, seat: Seat, viewer: &mut impl Viewer) {
        view::show(state, seat, viewer);
    }
}

impl Determinize for Scripted {
    fn guards_its_views(&self) -> bool {
        true
    }

    fn guesses(
        &self,
        state: &State,
        seat: Seat,
        tries: u32,
        rng: &mut Sampler,
    ) -> Option<Vec<State>> {
        self.is_guessed().then(|| guess::guesses(self, state, seat, tries, rng))
    }

    fn unseen_roll(&self, state: &State, seat: Seat, rng: &mut Sampler) -> Option<String> {
        self.roll_matters_unseen(state, seat, rng).then(|| state.question())?
    }

    /// The history ends with the choice that the seat has. With none, all see the whole position.
    fn information_set(&self, state: &State, seat: Seat) -> Digest {
        let history = &state.table.history;
        if history.is_kept() { history.memory_of(seat) } else { super::state::whole(state) }
    }

    fn start_playout(&self, state: &mut State) {
        let detail = &mut state.table.history.detail;
        *detail = Detail::Views.min(*detail);
        state.is_playout = true;
    }
}
