//! The dealer as a witness: it writes the game's history, and tells each seat its part.

use std::rc::Rc;

use mlua::{Error, Result, Value};

use super::dealer::{Dealer, Done};
use super::{Label, Piles};
use crate::game::{Seat, Seats};
use crate::script::digest;
use crate::script::features::key_of_answer;
use crate::script::history::Entry;
use crate::script::json::to_json;
use crate::script::memory::Memory;
use crate::script::raw::Call;
use crate::script::recall::Recall;
use crate::script::values::to_luau;

/// Seats are numbered from 1 in Luau.
fn seat(number: f64) -> Seat {
    Seat(number as u8 - 1)
}

impl Dealer {
    pub fn note(&mut self, entry: Entry, seen_by: Seats) {
        if let Some(guide) = &mut self.guide {
            guide.check(&entry, seen_by, self.table.history.len());
        }
        for memory in self.memories.iter_mut().filter(|memory| seen_by.contains(memory.seat)) {
            memory.note(&entry, &self.table.piles);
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
        } else {
            for memory in self.memories.iter_mut().filter(|memory| seen_by.contains(memory.seat)) {
                memory.note_card(card, from, to, false, &self.table.piles);
            }
        }
    }

    /// Whether anything is to be kept of cards that move between these piles.
    #[inline(always)]
    fn is_noted(&self, from: Option<usize>, to: Option<usize>) -> bool {
        let is_hidden = |memory: &Memory| {
            from.into_iter().chain(to).any(|pile| !self.table.piles.is_seen_by(pile, memory.seat))
        };
        self.table.history.is_kept() || self.memories.iter().any(is_hidden)
    }

    /// Takes what `answered` does, where there are memories and no history.
    pub(super) fn remember_answer(&mut self, call: &Call) -> Done {
        let (seat, answer) =
            (self.run.seat(call.argument(0))?, key_of_answer(call.argument(1), call.argument(2)));
        let seen_by = Seats::of_bits(call.argument(3).number().unwrap_or_default() as u16);
        let hearers = self.memories.iter_mut().filter(|memory| seen_by.contains(memory.seat));
        hearers.for_each(|memory| memory.note_answer(seat, answer));
        Ok(())
    }

    pub(super) fn remember_turn(&mut self, _: &Call) -> Done {
        self.memories.iter_mut().for_each(Memory::note_end_of_turn);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn note_moves(
        &mut self,
        card: &Rc<Label>,
        copies: u32,
        from: Option<usize>,
        to: Option<usize>,
    ) {
        if self.is_noted(from, to) {
            (0..copies).for_each(|_| self.note_card(card, from, to, self.witnesses(from, to)));
        }
    }

    /// The cards of each of these piles move at the same moment.
    #[inline(always)]
    pub(super) fn note_moves_of_all(
        &mut self,
        moves: impl IntoIterator<Item = (usize, Option<usize>)>,
    ) {
        let mut moved = 0;
        for (from, to) in moves {
            let (earlier, seen_by) = (moved, self.witnesses(Some(from), to));
            moved += self.table.piles.size(from);
            if !self.is_noted(Some(from), to) {
                continue;
            } else if !self.table.history.is_kept() {
                let piles = &self.table.piles;
                for memory in
                    self.memories.iter_mut().filter(|memory| seen_by.contains(memory.seat))
                {
                    for (card, with_earlier) in piles.pile(from).cards.each().zip(earlier..) {
                        memory.note_card(card, Some(from), to, with_earlier > 0, piles);
                    }
                }
                continue;
            }
            let cards = Vec::from_iter(self.table.piles.pile(from).cards.each().cloned());
            for (card, with_earlier) in cards.into_iter().zip(earlier..) {
                let from = Some(from);
                self.note(Entry::Card { card, from, to, cause: None, with_earlier }, seen_by);
            }
        }
    }

    /// Takes a seat, any question, the move, and the seats that see it.
    pub(super) fn answered(&mut self, call: &Call) -> Done {
        let (question, chosen) = (call.argument(1), call.argument(2));
        let entry = Entry::Answer {
            seat: self.run.seat(call.argument(0))?,
            question: (!question.is_nil()).then(|| self.labels.of(question)).transpose()?,
            chosen: digest::of_move(chosen),
            as_json: Rc::new(to_json(chosen).map_err(|error| error.to_string())?),
        };
        self.note(entry, Seats::of_bits(call.argument(3).number().unwrap_or_default() as u16));
        Ok(())
    }

    pub(super) fn joined(&mut self, (number, team, learner): (f64, Value, f64)) -> Result<()> {
        let entry = Entry::Joined { seat: seat(number), team: self.labels.of_value(team)? };
        self.note(entry, Seats::from_iter([seat(learner)]));
        Ok(())
    }

    pub(super) fn turn_ended(&mut self, call: &Call) -> Done {
        self.note(Entry::TurnEnded(self.run.seat(call.argument(0))?), Seats::ANY);
        Ok(())
    }

    /// What a strategy's seat recalls. It fails if the game has a history that is not being kept, and
    /// the game is then played again.
    pub fn recall(&mut self, seat: Seat) -> Result<(&mut Recall, &Piles)> {
        self.was_history_read = true;
        if self.is_history_skipped {
            return Err(Error::runtime("the history is not being kept"));
        }
        Ok((self.recalls[seat.index()].catch_up(&self.table), &self.table.piles))
    }

    pub(super) fn history(&mut self, number: f64) -> Result<Value> {
        let lua = self.labels.lua.clone();
        let (recall, piles) = self.recall(seat(number))?;
        recall.history_as_luau(&lua, piles)
    }

    pub(super) fn seen(&mut self, number: f64) -> Result<Value> {
        let lua = self.labels.lua.clone();
        let (recall, piles) = self.recall(seat(number))?;
        to_luau(&lua, &recall.memory.seen(piles))
    }
}
