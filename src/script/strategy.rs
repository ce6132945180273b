//! A script's own strategies, and whole games between them.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use mlua::Value;

use super::game::Scripted;
use super::history::Detail;
use super::machine::{Machine, Slot};
use super::offer::Chooser;
use super::piles::Tabletop;
use super::state::{Move, State};
use crate::error::Error;
use crate::failure::{caught, raise};
use crate::game::{Chance, Next, Observer, Outcome, Sampler, Settings};
use crate::players::{Decision, Playbook, Strategy};

/// One of the script's own strategies.
pub struct Own {
    place: usize,
    parameters: Settings,
    /// No other has the same, so a machine can tell whether it has seated this one.
    serial: u64,
}

static SERIALS: AtomicU64 = AtomicU64::new(0);

/// Why the choices of a strategy cannot be listed: the solver's keys leave the past out.
pub fn remembers() -> Error {
    Error::unsolvable("a strategy reads `history` or `seen`, which the solver does not keep")
}

impl Strategy<Scripted> for Own {
    fn choose(
        &self,
        Decision { state, seat, .. }: Decision<Scripted>,
        rng: &mut impl Chance,
    ) -> Move {
        let Slot { number, machine } = state.laid_out().expect("the game has been set up");
        let player = machine.player(self.place, &self.parameters);
        let dealer = &machine.sandbox.dealer;
        let had_been_read = std::mem::take(&mut dealer.borrow_mut().was_history_read);
        let chosen = machine.sandbox.call(
            &machine.choose,
            (*number, seat.0 + 1, player),
            Some(&mut |options| rng.below(options)),
        );
        if rng.is_listed() && dealer.borrow().was_history_read && state.table.history.is_kept() {
            raise(remembers());
        }
        dealer.borrow_mut().was_history_read |= had_been_read;
        Move { seat, place: machine.unless_failed::<u32>(chosen) - 1 }
    }
}

impl Machine {
    /// For the games that are played whole from now on.
    fn seat(&self, players: &[Option<&Own>]) {
        let serials = players.iter().map(|own| own.map(|own| own.serial));
        if self.seated.borrow().iter().copied().eq(serials.clone()) {
            return;
        }
        let player = |own: &Option<&Own>| {
            own.map_or(Value::Boolean(false), |own| {
                Value::Table(self.player(own.place, &own.parameters))
            })
        };
        self.ask::<()>("seat", Vec::from_iter(players.iter().map(player)));
        for (chooser, own) in self.sandbox.dealer.borrow_mut().choosers.iter_mut().zip(players) {
            *chooser = if own.is_some() { Chooser::Script } else { Chooser::Random };
        }
        self.seated.replace(serials.collect());
    }
}

impl Scripted {
    /// The last position, and the turns.
    fn play_in_luau(
        &self,
        machine: &Rc<Machine>,
        max_turns: u32,
        (dice, rng): (&Sampler, &[Sampler]),
        detail: Detail,
    ) -> (State, u32) {
        let (mut state, slot) = (State::new(detail), machine.slot());
        {
            let mut dealer = machine.sandbox.dealer.borrow_mut();
            dealer.table = std::mem::take(&mut state.table);
            dealer.dice.clone_from(dice);
            dealer.luck[..rng.len()].clone_from_slice(rng);
        }
        let arguments = (slot.number, max_turns, detail > Detail::Nothing);
        let played = machine.sandbox.call(&machine.play, arguments, None);
        let (turns, winners, choosers, moves) = machine.unless_failed(played);
        state.table = machine.lay_out(Tabletop::default());
        state.slot = Some(Rc::new(slot));
        self.take_status(&mut state, (winners, choosers, moves));
        (state, turns)
    }
}

impl Playbook for Scripted {
    type Strategy = Own;

    fn strategy(&self, name: &str, parameters: &Settings) -> Own {
        let mut strategies = self.script.strategies.iter();
        let place = strategies.position(|strategy| strategy.name == name);
        Own {
            place: place.expect("the script declares it"),
            parameters: parameters.clone(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
        }
    }

    const PLAYS_WHOLE_GAMES: bool = true;

    /// The loop runs inside Luau, which spares several calls for each move. No history is kept until
    /// a strategy reads one, and that game then starts again.
    fn play_whole(
        &self,
        players: &[Option<&Own>],
        max_turns: u32,
        (dice, rng): (Sampler, &mut [Sampler]),
        observer: &mut impl Observer,
    ) -> (Option<Outcome>, u32, State) {
        let machine = self.machine();
        let dealer = &machine.sandbox.dealer;
        machine.seat(players);
        let play =
            |detail| self.play_in_luau(&machine, max_turns, (&dice, &rng[..players.len()]), detail);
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
