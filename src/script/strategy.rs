//! A script's own strategies, and whole games between them.

use std::rc::Rc;

use mlua::Value;

use super::game::Scripted;
use super::history::Detail;
use super::machine::Slot;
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
}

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
            |draw| (*number, seat.0 + 1, player, draw),
            &mut |options, _| rng.below(options),
        );
        if rng.is_listed() && dealer.borrow().was_history_read && state.table.history.is_kept() {
            raise(remembers());
        }
        dealer.borrow_mut().was_history_read |= had_been_read;
        Move { seat, place: machine.unless_failed::<u32>(chosen) - 1 }
    }
}

impl Scripted {
    /// The last position, and the turns.
    fn play_in_luau(
        &self,
        players: &[Option<&Own>],
        max_turns: u32,
        (dice, rng): (Sampler, &mut [Sampler]),
        detail: Detail,
    ) -> (State, u32) {
        let machine = self.machine();
        let player = |own: &Option<&Own>| {
            own.map_or(Value::Boolean(false), |own| {
                Value::Table(machine.player(own.place, &own.parameters))
            })
        };
        let players = Vec::from_iter(players.iter().map(player));
        let players = machine.unless_failed(machine.sandbox.lua.create_sequence_from(players));
        let (mut state, slot) = (State::new(detail), machine.slot());
        let dealer = &machine.sandbox.dealer;
        machine.lay_out(std::mem::take(&mut state.table));
        dealer.borrow_mut().dice = dice;
        let mut draw = |options, stream: usize| match stream.checked_sub(1) {
            Some(seat) => rng[seat].below(options),
            None => dealer.borrow_mut().dice.below(options),
        };
        let arguments = |draw| (slot.number, players, max_turns, draw, detail > Detail::Nothing);
        let played = machine.sandbox.call(&machine.play, arguments, &mut draw);
        let (turns, _ends_turn, _counted, winners, choosers, moves): (u32, bool, bool, _, _, _) =
            machine.unless_failed(played);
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
        Own { place: place.expect("the script declares it"), parameters: parameters.clone() }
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
        let play = |rng: &mut [Sampler], detail| {
            self.play_in_luau(players, max_turns, (dice.clone(), rng), detail)
        };
        let (last, turns) = if !self.secrets().has_history {
            play(rng, Detail::Nothing)
        } else if dealer.borrow().was_history_read {
            play(rng, Detail::Views)
        } else {
            dealer.borrow_mut().is_history_skipped = true;
            let played = caught(|| play(&mut rng[..players.len()].to_vec(), Detail::Nothing));
            dealer.borrow_mut().is_history_skipped = false;
            let was_read = dealer.borrow().was_history_read;
            played.unwrap_or_else(
                |error| if was_read { play(rng, Detail::Views) } else { raise(error) },
            )
        };
        machine.report(observer);
        let outcome = if let Next::Over(outcome) = last.next { Some(outcome) } else { None };
        (outcome, turns, last)
    }
}
