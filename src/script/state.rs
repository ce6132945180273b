//! A position of a scripted game.

use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use mlua::{FromLua, Table, Value};

use super::digest;
use super::history::{Detail, History};
use super::machine::{Machine, Slot};
use super::piles::Tabletop;
use super::raw::{Data, Pinned};
use super::run::Words;
use super::values::to_json;
use crate::game::{Digest, Next, Seat};
use crate::interrupt::leave_if_overdue;

/// Copies share their slot until one of them moves on.
#[derive(Clone)]
pub struct State {
    /// `None` before the setup.
    pub(super) slot: Option<Rc<Slot>>,
    pub(super) table: Tabletop,
    pub(super) next: Next,
    /// How many there are, at a [`Next::Choice`].
    pub(super) moves: u32,
    pub(super) steps_in_turn: u32,
    /// In a `turn` that waits for an answer.
    pub(super) turn: Option<Rc<TurnSoFar>>,
    /// The latest start of a turn at which nothing was hidden, if there has been one.
    pub(super) origin: Option<Rc<State>>,
    /// Set by the solver's keys.
    pub(super) anchor: RefCell<Option<Rc<Anchor>>>,
    pub(super) is_playout: bool,
}

/// A place in a seat's list of moves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Move {
    pub(super) seat: Seat,
    pub(super) place: u32,
}

/// The answers and the draws of each.
pub(super) type Steps = Vec<(Vec<Move>, Vec<u32>)>;

/// A turn that is under way cannot be copied, so it is played again from its start.
#[derive(Clone)]
pub(super) struct TurnSoFar {
    pub start: Rc<State>,
    pub steps: Steps,
    /// Equal where the answers were the same, and the draws came to the same.
    pub trace: Digest,
}

impl State {
    pub(super) fn new(detail: Detail) -> Self {
        Self {
            slot: None,
            table: Tabletop { history: History::new(detail), ..Tabletop::default() },
            next: Next::Automatic,
            moves: 0,
            steps_in_turn: 0,
            turn: None,
            origin: None,
            anchor: RefCell::default(),
            is_playout: false,
        }
    }

    pub(super) fn slot(&self) -> &Slot {
        self.slot.as_deref().expect("the game has been set up")
    }

    pub(super) fn machine(&self) -> &Machine {
        &self.slot().machine
    }

    /// The slot, with this position's piles before the script.
    pub(super) fn laid_out(&self) -> Option<&Slot> {
        self.slot.as_ref()?.machine.lay_out(self.table.clone());
        self.slot.as_deref()
    }

    /// The runtime's `Position`.
    pub(super) fn position(&self) -> Table {
        let positions = self.machine().positions.value().as_table().expect("it is a list");
        self.machine().unless_failed(positions.raw_get(self.slot().number))
    }

    /// The same, for what is only read at once. Nil before the setup.
    pub(super) fn position_as_data(&self) -> Data<'_> {
        let Some(Slot { number, machine }) = self.slot.as_deref() else { return Data::Nil };
        machine.positions.data().table().map_or(Data::Nil, |all| all.at(*number as usize))
    }

    pub(super) fn peek(&self, name: impl FnOnce(&Words) -> &Pinned) -> Data<'_> {
        let name = self.slot.as_ref().map_or(Data::Nil, |slot| name(&slot.machine.words).data());
        self.position_as_data().field(name)
    }

    pub(super) fn field<T: FromLua>(&self, name: &str) -> T {
        self.machine().unless_failed(self.position().raw_get(name))
    }

    /// The moves of a seat that is to choose.
    pub(super) fn offer(&self, seat: Seat) -> Table {
        leave_if_overdue();
        match self.next {
            Next::Simultaneous(_) => {
                self.machine().unless_failed(self.field::<Table>("offers").raw_get(seat.0 + 1))
            }
            _ => self.field("moves"),
        }
    }

    pub(super) fn offered(&self, chosen: Move) -> Value {
        self.machine().unless_failed(self.offer(chosen.seat).raw_get(chosen.place + 1))
    }

    pub(super) fn digests_of_moves(&self, seat: Seat) -> Vec<Digest> {
        let offer = self.offer(seat);
        offer.sequence_values().flatten().map(|each| digest::of_move(&each)).collect()
    }

    /// Whether only the chooser will see which move it makes.
    pub(super) fn is_secret(&self) -> bool {
        self.field::<Value>("question").is_nil() || self.field("is_secret")
    }

    /// Of what all seats see, apart from the cards in open piles.
    pub(super) fn glance(&self) -> Digest {
        let machine = self.machine();
        let mut digest = machine.constants.digest(self.field("state")).unwrap_or_else(|_| {
            // A state that the solver cannot keep can still be played.
            let mut digest = Digest::default();
            to_json(&self.field("state")).ok().hash(&mut digest);
            digest
        });
        digest = digest.with(self.peek(|words| &words.out).number().unwrap_or(0.0) as u64);
        digest
            .then(digest::of_move(&self.field("factions")))
            .then(self.table.piles.digest_of_sizes())
    }
}

/// A key, and within a turn, the way to it.
pub type Met = (Digest, Steps);

/// A position that all seats know, and those that the solver has met since.
#[derive(Default)]
pub struct Anchor {
    pub key: Digest,
    /// The length of its history.
    pub start: usize,
    /// By what is seen on the way there.
    pub met: RefCell<FxHashMap<Digest, Met>>,
    pub positions: Cell<u32>,
    pub pairs: Cell<u32>,
}

pub(super) fn whole(state: &State) -> Digest {
    let position = state
        .slot
        .as_ref()
        .map(|slot| slot.machine.unless_failed(slot.machine.constants.digest(state.position())));
    position.unwrap_or_default().then(state.table.piles.digest())
}
