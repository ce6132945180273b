//! The dealer as a witness: it writes the game's history, and tells each seat its part.

use std::rc::Rc;

use mlua::{Error, Lua, Result, Value};
use serde_json::Value as Json;

use super::dealer::Dealer;
use super::{Label, Piles};
use crate::game::{Seat, Seats};
use crate::script::digest;
use crate::script::history::{Entry, History};
use crate::script::values::{to_json, to_luau};

/// Seats are numbered from 1 in Luau.
fn seat(number: f64) -> Seat {
    Seat(number as u8 - 1)
}

impl Dealer {
    pub fn note(&mut self, entry: Entry, seen_by: Seats) {
        if let Some(guide) = &mut self.guide {
            guide.check(&entry, seen_by, self.table.history.len());
        }
        self.table.history.push(entry, seen_by);
    }

    /// A card is seen by all who see where it comes from or where it goes.
    pub(super) fn witnesses(&self, from: Option<usize>, to: Option<usize>) -> Seats {
        let seers = from.into_iter().chain(to).map(|place| self.table.piles.pile(place).seen_by);
        seers.fold(Seats::default(), |seats, seen_by| seats.or(seen_by.seats()))
    }

    pub(super) fn note_card(
        &mut self,
        card: &Rc<Label>,
        from: Option<usize>,
        to: Option<usize>,
        seen_by: Seats,
    ) {
        if self.table.history.is_kept() {
            let cause = self.guide.as_mut().and_then(|guide| guide.cause_of(card.digest));
            self.note(
                Entry::Card { card: card.clone(), from, to, cause, with_earlier: 0 },
                seen_by,
            );
        }
    }

    #[inline(always)]
    pub(super) fn note_moves(
        &mut self,
        card: &Rc<Label>,
        copies: u32,
        from: Option<usize>,
        to: Option<usize>,
    ) {
        if self.table.history.is_kept() {
            (0..copies).for_each(|_| self.note_card(card, from, to, self.witnesses(from, to)));
        }
    }

    /// The cards of each of these piles move at the same moment.
    #[inline(always)]
    pub(super) fn note_moves_of_all(
        &mut self,
        moves: impl IntoIterator<Item = (usize, Option<usize>)>,
    ) {
        if !self.table.history.is_kept() {
            return;
        }
        let mut moved = 0..;
        for (from, to) in moves {
            let cards = Vec::from_iter(self.table.piles.pile(from).cards.each().cloned());
            let (from, seen_by) = (Some(from), self.witnesses(Some(from), to));
            for (card, with_earlier) in cards.into_iter().zip(&mut moved) {
                self.note(Entry::Card { card, from, to, cause: None, with_earlier }, seen_by);
            }
        }
    }

    pub(super) fn answered(
        &mut self,
        (number, question, chosen, seen_by): (f64, Value, Value, u16),
    ) -> Result<()> {
        let question = (!question.is_nil()).then(|| self.labels.of_value(question)).transpose()?;
        let entry = Entry::Answer {
            seat: seat(number),
            question,
            chosen: digest::of_move(&chosen),
            as_json: Rc::new(to_json(&chosen)?),
        };
        self.note(entry, Seats::of_bits(seen_by));
        Ok(())
    }

    pub(super) fn joined(&mut self, (number, team, learner): (f64, Value, f64)) -> Result<()> {
        let entry = Entry::Joined { seat: seat(number), team: self.labels.of_value(team)? };
        self.note(entry, Seats::from_iter([seat(learner)]));
        Ok(())
    }

    pub(super) fn turn_ended(&mut self, number: f64) -> Result<()> {
        self.note(Entry::TurnEnded(seat(number)), Seats::ANY);
        Ok(())
    }

    /// A part of a strategy's view that comes from the history. It fails if the game has a history
    /// that is not being kept, and the game is then played again.
    pub(super) fn recall(
        &mut self,
        lua: &Lua,
        number: f64,
        part: fn(&History, Seat, &Piles) -> Json,
    ) -> Result<Value> {
        self.was_history_read = true;
        if self.is_history_skipped {
            return Err(Error::runtime("the history is not being kept"));
        }
        to_luau(lua, &part(&self.table.history, seat(number), &self.table.piles))
    }
}
