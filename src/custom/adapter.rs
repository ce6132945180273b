//! From the public [`Rules`] to the engine's own contract.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use super::step::Note;
use super::{Declaration, Next, Options, Rules, Step};
use crate::Error;
use crate::catalogue::{Catalogue, Entry};
use crate::failure::raise;
use crate::game::{
    self, Chance, Determinize, Digest, Event, Game, GameSpec, GameType, Narration, Observation,
    Observer, Outcome, Payoffs, PlayerConfig, Scores, Seat, Settings, Sides, SolverHints,
    StateInterner, Turn, Unobserved, Viewer, scores_of,
};
use crate::players::{Decision, Playbook, Strategy};

/// The built-in games, and this one.
pub fn catalogue<R: Rules>() -> Catalogue {
    let mut catalogue = Catalogue::built_in();
    catalogue.add(|| {
        let Declaration { spec, strategies } = R::declare();
        let seats = spec.seats.0;
        let shared = Arc::new(Shared { spec: spec.clone(), positions: StateInterner::default() });
        Entry::new(
            spec,
            strategies,
            move |_| seats,
            move |rules, configs| Custom {
                rules: R::new(&Options { spec: &shared.spec, rules, configs }),
                shared: shared.clone(),
                configs: configs.to_vec(),
            },
        )
    });
    catalogue
}

/// What is the same under any options.
struct Shared {
    spec: GameSpec,
    positions: StateInterner,
}

struct Custom<R> {
    rules: R,
    shared: Arc<Shared>,
    configs: Vec<PlayerConfig>,
}

fn fail(cause: String, fix: &str) -> ! {
    raise(Error::failure(cause).fix(fix))
}

impl<R: Rules> Custom<R> {
    fn seat(&self, seat: usize) -> Seat {
        if seat >= self.configs.len() {
            fail(
                format!("the game names seat {seat}, and has {}", self.configs.len()),
                "Count seats from 0.",
            );
        }
        Seat(seat as u8)
    }

    fn outcome(&self, winners: Vec<usize>) -> Outcome {
        let outcome = Outcome::shared(winners.into_iter().map(|seat| self.seat(seat)));
        let sides = self.shared.spec.game_type.sides;
        let Some(first) = outcome.winners.iter().next().filter(|_| sides != Sides::Competitive)
        else {
            return outcome;
        };
        let has_won = |side| outcome.winners.iter().any(|winner| sides.side_of(winner) == side);
        let is_left_out =
            |&seat: &Seat| has_won(sides.side_of(seat)) && !outcome.winners.contains(seat);
        if let Some(Seat(seat)) = Seat::all(self.configs.len()).find(is_left_out) {
            fail(
                format!("the side of seat {seat} wins without it"),
                "Name every seat of a side in `Next::Over`.",
            );
        }
        let is_one_side =
            outcome.winners.iter().all(|winner| sides.side_of(winner) == sides.side_of(first));
        Outcome { is_one_side, ..outcome }
    }

    fn note(&self, note: Note, observer: &mut impl Observer) {
        let spec = &self.shared.spec;
        match note {
            Note::Count(name, times) => {
                let event = spec.events.iter().position(|event| event.name == name);
                observer.count(Event(event.expect("the event is declared")), times);
            }
            Note::Gain(seat, name) => {
                let item = spec.items.iter().position(|item| item.name == name);
                let item = item.expect("the item is declared");
                if !self.configs[seat].may_buy(item) {
                    fail(
                        format!("a seat gains `{name}`, from which it is banned"),
                        "Ask `Options::may_buy` first.",
                    );
                }
                observer.acquire(Seat(seat as u8), item);
            }
            Note::Tell(sentence) => observer.tell(|| sentence),
        }
    }

    /// Lets `act` change the state with these dice and this observer.
    fn step(
        &self,
        state: &mut R::State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
        act: impl FnOnce(&mut R::State, &mut Step),
    ) -> Turn {
        let mut step = Step {
            is_listening: observer.is_listening(),
            below: &mut |options| chance.below(options),
            note: &mut |note| self.note(note, observer),
            turn: Turn::Continues,
        };
        act(state, &mut step);
        if matches!(self.rules.next(state), Next::Over(_)) { Turn::Ends } else { step.turn }
    }
}

impl<R: Rules> Game for Custom<R> {
    type State = R::State;
    type Move = R::Move;

    fn game_type(&self) -> GameType {
        self.shared.spec.game_type
    }

    fn start(&self) -> R::State {
        self.rules.start()
    }

    fn next(&self, state: &R::State) -> game::Next {
        match self.rules.next(state) {
            Next::Choice(seat) => game::Next::Choice(self.seat(seat)),
            Next::Automatic => game::Next::Automatic,
            Next::Over(winners) => game::Next::Over(self.outcome(winners)),
            Next::Simultaneous(_) if !self.game_type().has_simultaneous_moves => {
                fail("several seats choose at once".into(), "Declare `simultaneous_moves`.")
            }
            Next::Simultaneous(seats) => {
                game::Next::Simultaneous(seats.into_iter().map(|seat| self.seat(seat)).collect())
            }
        }
    }

    fn moves(&self, state: &R::State, seat: Seat, moves: &mut Vec<R::Move>) {
        self.rules.moves_for(state, seat.index(), moves);
    }

    fn play(
        &self,
        state: &mut R::State,
        chosen: R::Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, chance, observer, |state, step| self.rules.play(state, Some(chosen), step))
    }

    fn play_together(
        &self,
        state: &mut R::State,
        chosen: &[(Seat, R::Move)],
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let chosen: Vec<_> = chosen.iter().map(|&(seat, each)| (seat.index(), each)).collect();
        self.step(state, chance, observer, |state, step| {
            self.rules.play_together(state, &chosen, step)
        })
    }

    fn advance(
        &self,
        state: &mut R::State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, chance, observer, |state, step| self.rules.play(state, None, step))
    }

    fn payoff(&self, state: &R::State, seat: Seat) -> f64 {
        let payoff = self.rules.payoff(state, seat.index());
        match self.game_type().payoffs.map(Payoffs::range) {
            Some((least, most)) if !(least..=most).contains(&payoff) => fail(
                format!("a payoff of {payoff} is not from {least} to {most}"),
                "Declare a wider range.",
            ),
            _ => payoff.into(),
        }
    }

    fn scores(&self, state: &R::State) -> Option<Scores> {
        let scores = (0..self.configs.len()).map(|seat| self.rules.score(state, seat));
        scores.collect::<Option<Vec<f64>>>().map(scores_of)
    }

    fn view(&self, state: &R::State, seat: Seat, viewer: &mut impl Viewer) {
        viewer.data("state", || {
            let mut known = state.clone();
            if self.game_type().hides_information {
                self.rules.hide(&mut known, seat.index());
            }
            serde_json::to_value(known).unwrap_or_default()
        });
    }
}

impl<R: Rules> Determinize for Custom<R> {
    /// The secrets are blanked first, so none can reach a player by a slip in the guessing.
    fn determinize(&self, state: &mut R::State, seat: Seat, chance: &mut impl Chance) {
        self.rules.hide(state, seat.index());
        let _ = self.step(state, chance, &mut Unobserved, |state, step| {
            self.rules.determinize(state, seat.index(), step);
        });
    }
}

impl<R: Rules> Narration for Custom<R> {
    fn describe(&self, state: &R::State, seat: Seat) -> String {
        Observation::new(self, state, seat).to_json()["state"].to_string()
    }

    fn name(&self, _state: &R::State, chosen: R::Move) -> String {
        chosen.to_string()
    }
}

impl<R: Rules> SolverHints for Custom<R> {
    fn keys(&self) -> Result<u64, String> {
        Ok(StateInterner::KEYS)
    }

    fn key(&self, state: &R::State) -> u64 {
        let mut digest = Digest::default();
        state.hash(&mut digest);
        self.shared.positions.key(digest)
    }
}

struct Named<R>(String, PhantomData<fn() -> R>);

impl<R: Rules> Strategy<Custom<R>> for Named<R> {
    fn choose(&self, mut decision: Decision<Custom<R>>, _rng: &mut impl Chance) -> R::Move {
        let Decision { game, state, seat, .. } = decision;
        let moves = decision.moves();
        let chosen = game.rules.choose_for(&self.0, state, seat.index(), moves);
        if !moves.contains(&chosen) {
            raise(Error::failure(format!("`{}` chose {chosen}, which is not legal", self.0)));
        }
        chosen
    }
}

impl<R: Rules> Playbook for Custom<R> {
    type Strategy = Named<R>;

    fn strategy(&self, name: &str, _parameters: &Settings) -> Named<R> {
        Named(name.into(), PhantomData)
    }
}
