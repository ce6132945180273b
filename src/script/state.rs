//! A position of a scripted game.

use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use super::digest;
use super::history::{Detail, History};
use super::json::to_json;
use super::machine::{Machine, Slot};
use super::piles::Tabletop;
use super::raw::{Data, Pinned, TableRef};
use super::run::Words;
use crate::game::{Digest, Next, Seat};
use crate::input::source::printable;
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

    /// The runtime's `Position`, or nil before the setup. Nothing in it may be kept while the script runs.
    pub(super) fn position(&self) -> Data<'_> {
        let Some(Slot { number, machine }) = self.slot.as_deref() else { return Data::Nil };
        machine.positions.data().table().map_or(Data::Nil, |all| all.at(*number as usize))
    }

    pub(super) fn peek(&self, name: impl FnOnce(&Words) -> &Pinned) -> Data<'_> {
        let name = self.slot.as_ref().map_or(Data::Nil, |slot| name(&slot.machine.words).data());
        self.position().field(name)
    }

    /// The seat whose turn it is, counted from 1, or 0 before the setup.
    pub(super) fn mover(&self) -> u64 {
        self.peek(|words| &words.seat).number().unwrap_or(0.0) as u64
    }

    pub(super) fn question(&self) -> Option<String> {
        self.peek(|words| &words.question)
            .text()
            .map(|text| printable(&Data::Text(text).to_string()))
    }

    /// The moves of a seat that is to choose.
    pub(super) fn offer(&self, seat: Seat) -> TableRef<'_> {
        leave_if_overdue();
        let moves = match self.peek(|words| &words.offers) {
            Data::Table(offers) => offers.at(seat.index() + 1),
            _ => self.peek(|words| &words.moves),
        };
        moves.table().expect("the seat is to choose")
    }

    pub(super) fn offered(&self, chosen: Move) -> Data<'_> {
        self.offer(chosen.seat).at(chosen.place as usize + 1)
    }

    pub(super) fn digests_of_moves(&self, seat: Seat) -> Vec<Digest> {
        self.offer(seat).list().map(digest::of_move).collect()
    }

    /// Whether only the chooser will see which move it makes.
    pub(super) fn is_secret(&self) -> bool {
        self.peek(|words| &words.question).is_nil() || self.peek(|words| &words.is_secret).is_true()
    }

    /// Of what all seats see, apart from the cards in open piles.
    pub(super) fn glance(&self) -> Digest {
        let shared = self.peek(|words| &words.state);
        let digest = shared.table().and_then(|shared| self.machine().constants.digest(shared).ok());
        let digest = digest.unwrap_or_else(|| {
            // A state that the solver cannot keep can still be played.
            let mut digest = Digest::default();
            to_json(shared).ok().hash(&mut digest);
            digest
        });
        digest
            .with(self.peek(|words| &words.out).number().unwrap_or(0.0) as u64)
            .then(digest::of_move(self.peek(|words| &words.factions)))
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
    let digest =
        |position| state.machine().unless_failed(state.machine().constants.digest(position));
    let position = state.position().table().map(digest);
    position.unwrap_or_default().then(state.table.piles.digest())
}
