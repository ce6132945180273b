//! What one seat remembers, in a form that is cheap to keep up: the cards that it has seen go into
//! hidden piles, and the last answers that it has heard.

use std::rc::Rc;

use serde_json::Value as Json;

use super::history::Entry;
use super::piles::{Label, Piles};
use crate::game::{Key, Seat};
use serde_json::Map;

const ANSWERS: usize = 8;
/// No pile holds more, so older cards than this many have left it.
const MOST_CARDS: usize = super::piles::MAX_CARDS as usize;

pub struct Memory {
    pub seat: Seat,
    /// By pile, the cards that it last saw there and has not seen leave, the latest last.
    cards: Vec<Vec<Rc<Label>>>,
    /// The pile that is being shown, and how many of its cards have been, so that two alike count twice.
    showing: (Option<usize>, usize),
    /// Who gave each, and its question and move. The latest is first.
    answers: [(Seat, Key); ANSWERS],
    heard: usize,
    heard_in_turn: usize,
}

impl Memory {
    pub fn new(seat: Seat) -> Self {
        let answers = [(seat, Key::default()); ANSWERS];
        Self { seat, cards: Vec::new(), showing: (None, 0), answers, heard: 0, heard_in_turn: 0 }
    }

    /// For a new game.
    pub fn forget(&mut self, seat: Seat) {
        self.cards.iter_mut().for_each(Vec::clear);
        *self = Self { cards: std::mem::take(&mut self.cards), ..Self::new(seat) };
    }

    /// Of something that the seat has seen.
    pub fn note(&mut self, entry: &Entry, piles: &Piles) {
        match entry {
            Entry::Card { card, from, to, .. } => self.note_card(card, *from, *to, piles),
            Entry::Answer { seat, question, as_json, .. } => {
                let part = |part: &Json| match part.as_str() {
                    Some(word) => Key::text(word.as_bytes()),
                    None => Key::number(part.as_f64().unwrap_or_default()),
                };
                let parts =
                    as_json.as_array().map_or(std::slice::from_ref(&**as_json), Vec::as_slice);
                let question = question.as_ref().map_or(Key::default(), |question| question.key);
                self.note_answer(*seat, parts.iter().map(part).fold(question, Key::with));
            }
            Entry::TurnEnded(_) => self.note_end_of_turn(),
            Entry::Joined { .. } | Entry::Glance(_) | Entry::Asked(_) => {}
        }
    }

    #[inline(always)]
    pub fn note_card(
        &mut self,
        card: &Rc<Label>,
        from: Option<usize>,
        to: Option<usize>,
        piles: &Piles,
    ) {
        if from.into_iter().chain(to).all(|pile| piles.is_seen_by(pile, self.seat)) {
            return;
        } else if from != to || from != self.showing.0 {
            self.showing = (from.filter(|_| from == to), 0);
        }
        if let Some(cards) = from.and_then(|from| self.cards.get_mut(from)) {
            let earlier = &cards[..cards.len() - self.showing.1];
            if let Some(place) = earlier.iter().position(|known| Rc::ptr_eq(known, card)) {
                cards.remove(place);
            }
        }
        if let Some(to) = to.filter(|&to| !piles.is_seen_by(to, self.seat)) {
            if self.cards.len() <= to {
                self.cards.resize(to + 1, Vec::new());
            }
            if self.cards[to].len() >= 2 * MOST_CARDS {
                self.cards[to].drain(..MOST_CARDS);
            }
            self.cards[to].push(card.clone());
            self.showing.1 += usize::from(from == Some(to));
        }
    }

    #[inline(always)]
    pub fn note_answer(&mut self, seat: Seat, answer: Key) {
        self.answers.copy_within(..ANSWERS - 1, 1);
        (self.answers[0], self.showing) = ((seat, answer), (None, 0));
        (self.heard, self.heard_in_turn) = (self.heard + 1, self.heard_in_turn + 1);
    }

    #[inline(always)]
    pub fn note_end_of_turn(&mut self) {
        (self.heard_in_turn, self.showing) = (0, (None, 0));
    }

    /// They are the latest, and no more than the pile holds.
    #[inline(always)]
    pub fn cards_in(&self, pile: usize, piles: &Piles) -> &[Rc<Label>] {
        let cards = self.cards.get(pile).map_or(&[][..], Vec::as_slice);
        &cards[cards.len().saturating_sub(piles.size(pile) as usize)..]
    }

    /// The latest first.
    #[inline(always)]
    pub fn answers(&self, of_this_turn_only: bool) -> &[(Seat, Key)] {
        &self.answers
            [..ANSWERS.min(if of_this_turn_only { self.heard_in_turn } else { self.heard })]
    }

    /// The `seen` of a view: for each pile that the seat cannot see, the cards that it last saw
    /// there and has not seen leave.
    pub fn seen(&self, piles: &Piles) -> Json {
        let hidden =
            piles.by_name().into_iter().filter(|&place| !piles.is_seen_by(place, self.seat));
        let lists = hidden.filter_map(|place| {
            let cards = self.cards_in(place, piles);
            let listed = cards.iter().map(|card| card.to_json()).collect();
            (!cards.is_empty()).then(|| (piles.name(place).to_string(), listed))
        });
        lists.collect::<Map<_, _>>().into()
    }
}
