//! A script's own strategies, and whole games between them.

use std::any::Any;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use mlua::{Table, Value};

use super::external::Outsider;
use super::features::Choice;
use super::game::Scripted;
use super::history::Detail;
use super::holdings;
use super::machine::{Machine, Slot};
use super::memory::Memory;
use super::offer::Chooser;
use super::piles::{Dealer, Tabletop};
use super::state::{Move, State};
use crate::error::Error;
use crate::failure::{caught, raise};
use crate::game::{
    Chance, Features, Game, Next, Observer, Outcome, Sampler, Seat, Settings, Unobserved,
};
use crate::players::{Decision, Holding, Playbook, Seated, Strategy};

/// A strategy that the runtime asks.
pub struct Own {
    source: Source,
    /// No other has the same, so a machine can tell whether it has seated this one.
    serial: u64,
}

enum Source {
    /// Its place among the script's strategies, and its parameters.
    Script(usize, Settings),
    Outside(Outsider),
}

static SERIALS: AtomicU64 = AtomicU64::new(0);

/// Why the choices of a strategy cannot be listed: the solver's keys leave the past out.
fn remembers() -> Error {
    Error::needs_histories("a strategy reads `history` or `seen`")
}

impl Strategy<Scripted> for Own {
    fn choose(&self, decision: Decision<Scripted>, rng: &mut impl Chance) -> Move {
        self.ask(decision, None, rng)
    }

    /// A strategy that insists on a move that it was not offered gets a random one in its place.
    fn choose_among(
        &self,
        decision: Decision<Scripted>,
        allowed: &[Move],
        rng: &mut impl Chance,
    ) -> Move {
        let places = allowed.iter().map(|each| each.place + 1).collect();
        let chosen = self.ask(decision, Some(places), rng);
        if allowed.contains(&chosen) {
            chosen
        } else {
            allowed[rng.below(allowed.len() as u32) as usize]
        }
    }
}

impl Own {
    fn new(source: Source) -> Self {
        Self { source, serial: SERIALS.fetch_add(1, Ordering::Relaxed) }
    }

    /// With `places`, counted from 1, it is offered only those moves.
    fn ask(
        &self,
        Decision { state, seat, .. }: Decision<Scripted>,
        places: Option<Vec<u32>>,
        rng: &mut impl Chance,
    ) -> Move {
        let Slot { number, machine } = state.laid_out().expect("the game has been set up");
        let player = machine.player(self);
        let dealer = &machine.sandbox.dealer;
        let had_been_read = std::mem::take(&mut dealer.borrow_mut().was_history_read);
        let chosen = machine.sandbox.call(
            &machine.choose,
            (*number, seat.0 + 1, player, places),
            Some(&mut |options| rng.below(options)),
        );
        if rng.is_listed_by_key()
            && dealer.borrow().was_history_read
            && state.table.history.is_kept()
        {
            raise(remembers());
        }
        dealer.borrow_mut().was_history_read |= had_been_read;
        Move { seat, place: machine.unless_failed::<u32>(chosen) - 1 }
    }
}

impl Machine {
    fn player(&self, own: &Own) -> Table {
        let make = || match &own.source {
            Source::Script(place, parameters) => self.declared(*place, parameters),
            Source::Outside(outsider) => self.outsider(outsider),
        };
        let mut players = self.players.borrow_mut();
        players.entry(own.serial).or_insert_with(|| self.unless_failed(make())).clone()
    }

    /// Tells the runtime who has one of the script's strategies, unless it knows.
    fn seat(&self, players: &[Seated<Own>]) {
        let own = players
            .iter()
            .map(|player| if let Seated::Own(own) = player { Some(*own) } else { None });
        let serials = own.clone().map(|own| own.map(|own| own.serial));
        if !self.seated.borrow().iter().copied().eq(serials.clone()) {
            let player = |own: &Own| Value::Table(self.player(own));
            self.ask::<()>(
                "seat",
                Vec::from_iter(own.map(|own| own.map_or(Value::Boolean(false), player))),
            );
            self.seated.replace(serials.collect());
        }
    }
}

impl Dealer {
    /// For a game that is played whole.
    fn seat(&mut self, players: &[Seated<Own>], (dice, luck): (&Sampler, &[Sampler])) {
        self.dice.clone_from(dice);
        self.allowance.steps_taken(0);
        for (seat, player) in Seat::all(players.len()).zip(players) {
            self.luck[seat.index()].clone_from(&luck[seat.index()]);
            self.choosers[seat.index()] = match player {
                Seated::Own(_) => Chooser::Script,
                Seated::Random => Chooser::Random,
                Seated::Reader(reader) => {
                    reader.borrow_mut().start_game();
                    let mut memory = self.spare_memories.pop().unwrap_or_else(|| Memory::new(seat));
                    memory.forget(seat);
                    self.memories.push(memory);
                    Chooser::Reader(reader.clone())
                }
            };
        }
    }

    fn unseat(&mut self, seats: usize) {
        self.choosers[..seats].fill_with(Chooser::default);
        self.spare_memories.append(&mut self.memories);
    }
}

impl Scripted {
    /// The last position, and the turns.
    fn play_in_luau(
        &self,
        machine: &Rc<Machine>,
        players: &[Seated<Own>],
        max_turns: u32,
        chance: (&Sampler, &[Sampler]),
        detail: Detail,
    ) -> (State, u32) {
        let (mut state, slot) = (State::new(detail), machine.slot());
        let (secrets, dealer) = (self.secrets(), &machine.sandbox.dealer);
        let remembers = {
            let mut dealer = dealer.borrow_mut();
            (dealer.table, dealer.has_secrets) =
                (std::mem::take(&mut state.table), secrets.hides_information);
            dealer.seat(players, chance);
            secrets.has_history && !dealer.memories.is_empty()
        };
        let wants_scores = |player: &Seated<Own>| matches!(player, Seated::Reader(reader) if reader.borrow().wants_scores());
        let looks_ahead = |(seat, player): (Seat, &Seated<Own>)| matches!(player, Seated::Reader(reader) if reader.borrow().looks_ahead(seat));
        let arguments = (
            slot.number,
            max_turns,
            detail > Detail::Nothing,
            remembers,
            players.iter().any(wants_scores),
            Seat::all(players.len()).zip(players).any(looks_ahead),
        );
        let played = machine.sandbox.call(&machine.play, arguments, None);
        dealer.borrow_mut().unseat(players.len());
        let (turns, winners, choosers, moves) = machine.unless_failed(played);
        state.table = machine.lay_out(Tabletop::default());
        state.slot = Some(Rc::new(slot));
        self.take_status(&mut state, (winners, choosers, moves));
        (state, turns)
    }
}

impl Playbook for Scripted {
    type Strategy = Own;

    const NAMES_ITS_MOVES: bool = true;

    fn strategy(&self, name: &str, parameters: &Settings) -> Own {
        let mut strategies = self.script.strategies.iter();
        let place = strategies.position(|strategy| strategy.name == name);
        Own::new(Source::Script(place.expect("the script declares it"), parameters.clone()))
    }

    fn adopt(&self, outsider: &dyn Any) -> Option<Own> {
        Some(Own::new(Source::Outside(outsider.downcast_ref().cloned()?)))
    }

    fn features(&self, state: &State, seat: Seat, _: &[Move], features: &mut Features) {
        let has_secrets = self.secrets().hides_information;
        let Dealer { sheet, recalls, .. } = &mut *state.machine().sandbox.dealer.borrow_mut();
        let choice = Choice {
            position: state.position(),
            question: state.peek(|words| &words.question),
            moves: state.offer(seat),
            piles: &state.table.piles,
            sheet,
            memory: &recalls[seat.index()].catch_up(&state.table).memory,
            has_secrets,
        };
        choice.read(&state.machine().words, features);
    }

    fn afterstates(&self, state: &State, _: Seat, _: &[Move], features: &mut Features) {
        self.look_ahead(state, features);
    }

    fn holdings(&self, mut dice: Sampler) -> Vec<Holding> {
        let mut state = State::new(Detail::Nothing);
        let _ = self.advance(&mut state, &mut dice, &mut Unobserved);
        holdings::at(&state, self.configs.len())
    }

    fn deck(&self, state: &State, seat: Seat) -> usize {
        let decks = state.peek(|words| &words.decks).table();
        decks
            .and_then(|decks| decks.at(seat.index() + 1).number())
            .map_or(0, |place| place as usize - 1)
    }

    fn note_endings(&self) {
        self.machine().ask::<()>("note_endings", ());
    }

    fn last_rule(&self, last: &State) -> (String, bool) {
        let line = last.peek(|words| &words.last_line).number();
        let rule = line.map(|line| self.script.code.quoted(line as usize));
        (rule.unwrap_or_default(), last.peek(|words| &words.was_tied).is_true())
    }

    fn plays_whole_games(&self) -> bool {
        true
    }

    /// The loop runs inside Luau, which spares several calls for each move. No history is kept until
    /// a strategy reads one, and that game then starts again.
    fn play_whole(
        &self,
        players: &[Seated<Own>],
        max_turns: u32,
        (dice, rng): (Sampler, &mut [Sampler]),
        observer: &mut impl Observer,
    ) -> (Option<Outcome>, u32, State) {
        let machine = self.machine();
        let dealer = &machine.sandbox.dealer;
        machine.seat(players);
        let play = |detail| self.play_in_luau(&machine, players, max_turns, (&dice, rng), detail);
        let (last, turns) = if !self.secrets().has_history {
            play(Detail::Nothing)
        } else if dealer.borrow().was_history_read {
            play(Detail::Views)
        } else {
            dealer.borrow_mut().is_history_skipped = true;
            let played = caught(|| play(Detail::Nothing));
            dealer.borrow_mut().is_history_skipped = false;
            let was_read = dealer.borrow().was_history_read;
            played.unwrap_or_else(|error| if was_read { play(Detail::Views) } else { raise(error) })
        };
        machine.report(observer);
        let outcome = if let Next::Over(outcome) = last.next { Some(outcome) } else { None };
        (outcome, turns, last)
    }
}
