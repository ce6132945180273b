//! A game that is written in Luau.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use mlua::{Table, Value};
use serde_json::Value as Json;

use super::digest;
use super::machine::{Machine, Slot};
use super::per_thread::PerThread;
use super::piles::Piles;
use super::read::Script;
use super::values::{as_text, graph_to_json, to_graph, to_json};
use crate::error::{Error, Result};
use crate::failure::raise;
use crate::game::{
    Chance, Determinize, Digest, Game, GameType, Narration, Next, Observation, Observer, Outcome,
    PlayerConfig, Sampler, Scores, Seat, Settings, SolverHints, StateInterner, Turn, Unobserved,
    Viewer, scores_of,
};
use crate::input::source::printable;
use crate::interrupt::leave_if_overdue;
use crate::players::{Decision, Playbook, Strategy};

/// As in the driver.
const MAX_STEPS_IN_A_TURN: u32 = 100_000;

/// A script under fixed options, for one seating.
pub struct Scripted {
    script: Arc<Script>,
    rules: Settings,
    configs: Vec<PlayerConfig>,
    machines: PerThread<Machine>,
    hides_information: OnceLock<bool>,
}

/// Copies share their slot until one of them moves on.
#[derive(Clone)]
pub struct State {
    /// `None` before the setup.
    slot: Option<Rc<Slot>>,
    piles: Piles,
    next: Next,
    seat: Seat,
    moves: u32,
    steps_in_turn: u32,
}

/// A place in the list of moves. Where cards are hidden, it has a hash of the move too, as the
/// same place can hold another move after a new deal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Move(u32, u32);

/// The seat to move, whether a turn ended, whether anything was counted, the moves, and the winners.
type Stepped = (Option<Vec<mlua::LuaString>>, u8, bool, bool, u32, Option<u16>);

impl State {
    fn slot(&self) -> &Slot {
        self.slot.as_deref().expect("the game has been set up")
    }

    /// The slot, with this position's piles before the script.
    fn laid_out(&self) -> &Slot {
        self.slot().machine.lay_out(self.piles.clone());
        self.slot()
    }

    fn take(&mut self, slot: Option<Slot>, &(_, seat, _, _, moves, winners): &Stepped) {
        self.slot = slot.map(Rc::new).or(self.slot.take());
        (self.seat, self.moves) = (Seat(seat - 1), moves);
        self.next = winners
            .map_or(if moves > 0 { Next::Choice(self.seat) } else { Next::Automatic }, |winners| {
                Next::Over(Outcome::of_bits(winners))
            });
    }

    fn shares_tables(&self) -> bool {
        let Slot { number, machine } = self.slot();
        let position = machine.positions.raw_get::<Table>(*number);
        let graph = position.and_then(|position| to_graph(&position.raw_get("state")?));
        machine.unless_failed(graph).shares_tables()
    }

    fn offered(&self, place: u32) -> Value {
        leave_if_overdue();
        let Slot { number, machine } = self.slot();
        let offered = machine
            .positions
            .raw_get::<Table>(*number)
            .and_then(|position| position.raw_get::<Table>("moves")?.raw_get(place + 1));
        machine.unless_failed(offered)
    }
}

impl Scripted {
    pub fn new(script: &Arc<Script>, rules: &Settings, configs: &[PlayerConfig]) -> Self {
        Self {
            script: script.clone(),
            rules: rules.clone(),
            configs: configs.to_vec(),
            machines: PerThread::new(),
            hides_information: OnceLock::new(),
        }
    }

    /// Piles are made in the setup, so one setup tells.
    fn hides_information(&self) -> bool {
        *self.hides_information.get_or_init(|| {
            let mut state = self.start();
            let _ = self.advance(&mut state, &mut Sampler::new(0), &mut Unobserved);
            state.piles.hide_anything(self.configs.len())
        })
    }

    fn machine(&self) -> Rc<Machine> {
        self.machines.get(|| {
            Machine::new(&self.script, &self.rules, &self.configs)
                .unwrap_or_else(|error| raise(error))
        })
    }

    /// A step that tells nothing is told by its move and its rolls.
    fn step(
        &self,
        state: &mut State,
        chosen: Option<Move>,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        let (machine, from, listening) = (
            self.machine(),
            state.slot.as_ref().map_or(0, |slot| slot.number),
            observer.is_listening(),
        );
        let new = state
            .slot
            .as_ref()
            .is_none_or(|slot| Rc::strong_count(slot) > 1)
            .then(|| machine.slot());
        let (to, place) = (
            new.as_ref().map_or(from, |slot| slot.number),
            chosen.map_or(0, |chosen| chosen.0 + 1),
        );
        let choice = chosen
            .filter(|_| listening)
            .map(|chosen| format!("{} chooses {}.", state.seat, self.name(state, chosen)));
        let mut rolls = Vec::new();
        let mut draw = |options, _| {
            let drawn = chance.below(options);
            rolls.extend(listening.then(|| format!("{} of {options}", drawn + 1)));
            drawn
        };
        machine.lay_out(std::mem::take(&mut state.piles));
        let stepped: Stepped = machine.unless_failed(machine.sandbox.call(
            &machine.step,
            |draw| (from, to, place, draw, listening),
            &mut draw,
        ));
        state.piles = machine.lay_out(Piles::default());
        state.take(new, &stepped);
        if self.script.code.is_engine_1 && state.shares_tables() {
            raise(Error::failure("engine 1 copied a shared table once for each of its places"));
        }
        let (told, _, ends_turn, counted, ..) = stepped;
        if counted {
            machine.report(observer);
        }
        let mut told: Vec<String> =
            told.iter().flatten().map(|sentence| printable(&sentence.to_string_lossy())).collect();
        if told.is_empty() {
            let is_secret = !rolls.is_empty() && self.hides_information();
            told.extend(
                choice.into_iter().chain(
                    (!rolls.is_empty() && !is_secret)
                        .then(|| format!("Chance gives {}.", rolls.join(", "))),
                ),
            );
        }
        told.into_iter().for_each(|sentence| observer.tell(|| sentence));
        state.steps_in_turn = if ends_turn { 0 } else { state.steps_in_turn + 1 };
        if state.steps_in_turn > MAX_STEPS_IN_A_TURN {
            machine.unless_failed::<()>(Err(mlua::Error::runtime(
                "a turn never ends: play must call end_turn or win",
            )));
        }
        if ends_turn { Turn::Ends } else { Turn::Continues }
    }

    fn offer(&self, state: &State, place: u32) -> Move {
        let digest = self.hides_information().then(|| digest::of_scalar(&state.offered(place)));
        let hash = digest.flatten().map(Digest::short);
        Move(place, hash.unwrap_or(0))
    }
}

impl Game for Scripted {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State {
            slot: None,
            piles: Piles::default(),
            next: Next::Automatic,
            seat: Seat::FIRST,
            moves: 0,
            steps_in_turn: 0,
        }
    }

    fn next(&self, state: &State) -> Next {
        state.next
    }

    fn moves(&self, state: &State, _seat: Seat, moves: &mut Vec<Move>) {
        moves.extend((0..state.moves).map(|place| self.offer(state, place)));
    }

    fn play(
        &self,
        state: &mut State,
        chosen: Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, Some(chosen), chance, observer)
    }

    fn advance(
        &self,
        state: &mut State,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn {
        self.step(state, None, chance, observer)
    }

    fn view(&self, state: &State, seat: Seat, viewer: &mut impl Viewer) {
        let Some(Slot { number, machine }) = state.slot.as_ref().map(|_| state.laid_out()) else {
            return;
        };
        let (shared, piles): (Value, Value) = machine.ask("view", (*number, seat.0 + 1));
        for (name, data) in [("state", shared), ("piles", piles)] {
            let graph = machine.unless_failed(to_graph(&data));
            let json = || machine.unless_failed(graph_to_json(&graph));
            if self.script.code.is_engine_1 {
                viewer.data(name, json);
            } else {
                viewer.graph(name, &graph, json);
            }
        }
    }

    fn scores(&self, state: &State) -> Option<Scores> {
        let Slot { number, machine } = state.slot.as_ref().map(|_| state.laid_out())?;
        machine.ask::<Option<Vec<f64>>>("scores", *number).map(scores_of)
    }

    fn game_type(&self) -> GameType {
        GameType { hides_information: self.hides_information(), ..GameType::PLAIN }
    }
}

impl Determinize for Scripted {
    fn guards_its_views(&self) -> bool {
        true
    }

    /// The moves stay, as `moves` cannot look at what its seat does not see.
    fn determinize(&self, state: &mut State, seat: Seat, chance: &mut impl Chance) {
        state.piles.determinize(seat, chance);
    }
}

impl Narration for Scripted {
    fn describe(&self, state: &State, seat: Seat) -> String {
        let view = Observation::new(self, state, seat).to_json();
        let fields =
            ["state", "piles"].into_iter().filter_map(|part| view[part].as_object()).flatten();
        let shown = |field: &Json| {
            field.get("cards").or(field.get("size")).unwrap_or(field).to_string().replace('"', "")
        };
        fields
            .map(|(name, field)| format!("{name}: {}.", shown(field)))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn name(&self, state: &State, chosen: Move) -> String {
        printable(&as_text(&self.move_as_json(state, chosen)))
    }

    fn move_as_json(&self, state: &State, chosen: Move) -> Json {
        state.slot().machine.unless_failed(to_json(&state.offered(chosen.0)))
    }
}

impl SolverHints for Scripted {
    fn keys(&self) -> Result<u64, String> {
        Ok(StateInterner::KEYS)
    }

    /// The list of moves is part of a position, so equal keys have their moves in the same order.
    fn key(&self, state: &State) -> u64 {
        let position = |Slot { number, machine }: &Slot| {
            let position = machine.positions.raw_get(*number);
            machine.unless_failed(position.and_then(|position| machine.constants.digest(position)))
        };
        let position = state.slot.as_deref().map_or(Digest::default(), position);
        self.script.register.key(position.then(state.piles.digest()))
    }
}

/// One of the script's own strategies.
pub struct Own {
    place: usize,
    parameters: Settings,
}

impl Strategy<Scripted> for Own {
    fn choose(
        &self,
        Decision { game, state, .. }: Decision<Scripted>,
        rng: &mut impl Chance,
    ) -> Move {
        let Slot { number, machine } = state.laid_out();
        let player = machine.player(self.place, &self.parameters);
        let chosen = machine.sandbox.call(
            &machine.choose,
            |draw| (*number, player, draw),
            &mut |options, _| rng.below(options),
        );
        game.offer(state, machine.unless_failed::<u32>(chosen) - 1)
    }
}

impl Playbook for Scripted {
    type Strategy = Own;

    fn strategy(&self, name: &str, parameters: &Settings) -> Own {
        let place = self
            .script
            .strategies
            .iter()
            .position(|strategy| strategy.name == name)
            .expect("the script declares it");
        Own { place, parameters: parameters.clone() }
    }

    const PLAYS_WHOLE_GAMES: bool = true;

    /// The loop runs inside Luau, which spares several calls for each move.
    fn play_whole(
        &self,
        players: &[Option<&Own>],
        max_turns: u32,
        (dice, rng): (Sampler, &mut [Sampler]),
        observer: &mut impl Observer,
    ) -> (Option<Outcome>, u32, State) {
        let machine = self.machine();
        let player = |own: &Option<&Own>| {
            own.map_or(Value::Boolean(false), |own| {
                Value::Table(machine.player(own.place, &own.parameters))
            })
        };
        let players = machine.unless_failed(
            machine
                .sandbox
                .lua
                .create_sequence_from(players.iter().map(player).collect::<Vec<_>>()),
        );
        let dealer = &machine.sandbox.dealer;
        machine.lay_out(Piles::default());
        dealer.borrow_mut().dice = dice;
        let mut draw = |options, stream: usize| match stream.checked_sub(1) {
            Some(seat) => rng[seat].below(options),
            None => dealer.borrow_mut().dice.below(options),
        };
        let slot = machine.slot();
        let arguments = |draw| (slot.number, players, max_turns, draw);
        let played = machine.sandbox.call(&machine.play, arguments, &mut draw);
        let (turns, _, _, _, _, winners): (u32, u8, bool, bool, u32, Option<u16>) =
            machine.unless_failed(played);
        machine.report(observer);
        let outcome = winners.map(Outcome::of_bits);
        let last = State {
            slot: Some(Rc::new(slot)),
            piles: machine.lay_out(Piles::default()),
            next: outcome.map_or(Next::Automatic, Next::Over),
            ..self.start()
        };
        (outcome, turns, last)
    }
}
