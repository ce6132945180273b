//! What one seat remembers, in a form that is cheap to keep up: the cards that it has seen go into
//! hidden piles and their order, and the answers that it has heard.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::history::Entry;
use super::piles::{Label, Piles};
use crate::game::{Key, Seat};
use serde_json::Map;

/// So many of the latest answers are kept in their order, and so many of a pile's cards.
const ANSWERS: usize = 8;
const ORDERED_CARDS: usize = 8;
/// No pile holds more, so older cards than this many have left it.
const MOST_CARDS: usize = super::piles::MAX_CARDS as usize;

pub struct Memory {
    pub seat: Seat,
    /// By pile, the cards that it last saw there and has not seen leave, the latest last.
    cards: Vec<Vec<Rc<Label>>>,
    /// By pile, the cards that it has seen there from the top down, after those that it has seen put there one by one.
    orders: Vec<Vec<Rc<Label>>>,
    /// The pile that is being shown, and how many of its cards have been, so that two alike count twice.
    showing: (Option<usize>, usize),
    /// Who gave each, and its question and move. The latest is first.
    answers: [(Seat, Key); ANSWERS],
    /// How often each seat gave each of the earlier answers, and the same within this turn.
    earlier: [FxHashMap<(Seat, Key), u32>; 2],
    heard: usize,
    heard_in_turn: usize,
}

impl Memory {
    pub fn new(seat: Seat) -> Self {
        let answers = [(seat, Key::default()); ANSWERS];
        let (cards, orders, earlier) = Default::default();
        Self {
            seat,
            cards,
            orders,
            showing: (None, 0),
            answers,
            earlier,
            heard: 0,
            heard_in_turn: 0,
        }
    }

    /// For a new game.
    pub fn forget(&mut self, seat: Seat) {
        self.cards.iter_mut().chain(&mut self.orders).for_each(Vec::clear);
        self.earlier.iter_mut().for_each(FxHashMap::clear);
        (self.seat, self.showing, self.heard, self.heard_in_turn) = (seat, (None, 0), 0, 0);
    }

    /// Of something that the seat has seen.
    pub fn note(&mut self, entry: &Entry, piles: &Piles) {
        match entry {
            Entry::Card { card, from, to, with_earlier, .. } => {
                self.note_card(card, *from, *to, *with_earlier > 0, piles);
            }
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
        is_with_others: bool,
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
        if let Some(order) = from.filter(|_| from != to).and_then(|from| self.orders.get_mut(from))
            && let Some(place) = order.iter().position(|known| Rc::ptr_eq(known, card))
        {
            order.remove(place);
        }
        if let Some(to) = to.filter(|&to| !piles.is_seen_by(to, self.seat)) {
            if self.cards.len() <= to {
                self.cards.resize(to + 1, Vec::new());
                self.orders.resize(to + 1, Vec::new());
            }
            let (order, is_shown) = (&mut self.orders[to], from == Some(to));
            if is_with_others || (is_shown && self.showing.1 == 0) {
                order.clear();
            }
            if !is_with_others {
                order.insert(if is_shown { order.len() } else { 0 }, card.clone());
                order.truncate(ORDERED_CARDS);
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
        for (earlier, heard) in self.earlier.iter_mut().zip([self.heard, self.heard_in_turn]) {
            if heard >= ANSWERS {
                *earlier.entry(self.answers[ANSWERS - 1]).or_default() += 1;
            }
        }
        self.answers.copy_within(..ANSWERS - 1, 1);
        (self.answers[0], self.showing) = ((seat, answer), (None, 0));
        (self.heard, self.heard_in_turn) = (self.heard + 1, self.heard_in_turn + 1);
    }

    #[inline(always)]
    pub fn note_end_of_turn(&mut self) {
        (self.heard_in_turn, self.showing) = (0, (None, 0));
        self.earlier[1].clear();
    }

    /// They are the latest, and no more than the pile holds.
    #[inline(always)]
    pub fn cards_in(&self, pile: usize, piles: &Piles) -> &[Rc<Label>] {
        let cards = self.cards.get(pile).map_or(&[][..], Vec::as_slice);
        &cards[cards.len().saturating_sub(piles.size(pile) as usize)..]
    }

    /// From the top down. Like [`Self::cards_in`], they may have moved unseen.
    #[inline(always)]
    pub fn order_in(&self, pile: usize, piles: &Piles) -> &[Rc<Label>] {
        let order = self.orders.get(pile).map_or(&[][..], Vec::as_slice);
        &order[..order.len().min(piles.size(pile) as usize)]
    }

    /// Those before [`Self::answers`], with how often each was given.
    #[inline(always)]
    pub fn earlier_answers(&self, of_this_turn_only: bool) -> &FxHashMap<(Seat, Key), u32> {
        &self.earlier[usize::from(of_this_turn_only)]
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
