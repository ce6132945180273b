//! What a seat knows of a scripted game, as a learner's numbers.
//!
//! A list with an entry for each seat, and piles whose names differ in a seat's number, are counted on
//! from the seat that looks, so that what is learned in one seat serves in all.

mod state;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use state::key_of;
use state::{Walk, part};

use super::memory::Memory;
use super::piles::{Label, Piles};
use super::raw::{Data, Pinned, TableRef};
use super::run::Words;
use crate::game::{ANY_PLACE, Facts, Feature, Features, Key, Part, Seat};

/// An earlier answer counts up to so many times.
const MOST_REPEATS: u32 = 3;

/// What the sheet says of each card.
pub type Sheet = FxHashMap<Key, Rc<Facts>>;

/// A choice that is put to a seat.
pub struct Choice<'a> {
    /// The runtime's `Position`.
    pub position: Data<'a>,
    pub question: Data<'a>,
    pub moves: TableRef<'a>,
    pub piles: &'a Piles,
    pub memory: &'a Memory,
    pub sheet: &'a Sheet,
    /// If not, answers from earlier turns tell nothing that the table does not.
    pub has_secrets: bool,
}

/// A position, as the seat of some features observes it.
pub struct Position<'a> {
    /// The runtime's `Position`.
    pub position: Data<'a>,
    pub piles: &'a Piles,
    /// `None` for a position that the seat only imagines.
    pub memory: Option<&'a Memory>,
}

/// Of a question and its answer.
pub fn key_of_answer(question: Data, chosen: Data) -> Key {
    match chosen {
        Data::Table(parts) => parts.list().map(key_of).fold(key_of(question), Key::with),
        whole => key_of(question).with(key_of(whole)),
    }
}

#[inline(always)]
pub fn add_moves(features: &mut Features, moves: TableRef) {
    for each in moves.list() {
        match each {
            Data::Table(parts) => {
                let parts = (0..).zip(parts.list());
                features.parts.extend(parts.filter_map(|(at, data)| Some((Key(at), part(data)?))));
            }
            whole => features.parts.extend(part(whole).map(|part| (Key(0), part))),
        }
        features.end_move();
    }
}

impl Choice<'_> {
    pub fn read(&self, words: &Words, features: &mut Features) {
        features.question = key_of(self.question);
        features.flag(Key::text(b"question"), features.question.with(ANY_PLACE));
        let Self { position, piles, memory, .. } = *self;
        Position { position, piles, memory: Some(memory) }.read(words, features);
        for (age, &(seat, answer)) in (0..).zip(memory.answers(!self.has_secrets)) {
            features.flag(Key(age).with(features.relative(seat.index())), answer);
        }
        for (&(seat, answer), &times) in memory.earlier_answers(!self.has_secrets) {
            let whole = Key::text(b"earlier").with(features.relative(seat.index()));
            features.amount(whole, answer, times.min(MOST_REPEATS).into());
        }
        add_moves(features, self.moves);
        if !self.sheet.is_empty() {
            let facts = features.parts.iter().filter_map(|(_, part)| match part {
                Part::Word(card) => self.sheet.get(card),
                Part::Number(_) => None,
            });
            features.facts.extend(facts.cloned());
        }
    }
}

impl Position<'_> {
    pub fn read(&self, words: &Words, features: &mut Features) {
        if let Some(state) = self.position.field(words.state.data()).table() {
            Walk::add_state(features, state, self.memory.is_none());
        }
        let seat = features.seat.expect("the features have been started");
        self.add_seats(words, seat, features);
        self.add_piles(seat, features);
    }

    fn add_seats(&self, words: &Words, seat: Seat, features: &mut Features) {
        let field = |name: &Pinned| self.position.field(name.data());
        let (own, mut out) = (seat.index(), field(&words.out).number().unwrap_or(0.0) as u32);
        if let Some(mover) = field(&words.seat).number().filter(|&mover| mover as usize != own + 1)
        {
            features.flag(Key::text(b"turn"), features.relative(mover as usize - 1));
        }
        while out != 0 {
            features.flag(Key::text(b"out"), features.relative(out.trailing_zeros() as usize));
            out &= out - 1;
        }
        let teams = field(&words.teams_seen).table().map_or(Data::Nil, |seen| seen.at(own + 1));
        for (name, list) in
            [(Key::text(b"teams"), teams), (Key::text(b"factions"), field(&words.factions))]
        {
            for (seat, side) in list.table().into_iter().flat_map(TableRef::list).enumerate() {
                if side.is_true() {
                    features.flag(name.with(key_of(side)), features.relative(seat));
                }
            }
        }
    }

    fn add_piles(&self, seat: Seat, features: &mut Features) {
        let (piles, seats) = (self.piles, features.seats);
        let stems = piles.numbers().filter_map(|pile| piles.name(pile).stem);
        let beyond_the_seats = Vec::from_iter(stems.filter(|&(_, number)| number == seats + 1));
        for pile in piles.numbers().filter(|&pile| piles.size(pile) > 0) {
            let name = piles.name(pile);
            let is_a_seats = |&(stem, number): &(Key, usize)| {
                (1..=seats).contains(&number)
                    && beyond_the_seats.iter().all(|&(other, _)| other != stem)
            };
            let (stem, owner) = match name.stem.filter(is_a_seats) {
                Some((stem, number)) => (stem, features.relative(number - 1)),
                None => (ANY_PLACE, name.key),
            };
            features.amount(stem, owner, piles.size(pile).into());
            let of =
                |card: &Label, value| Feature { whole: stem.with(owner), item: card.key, value };
            let order = if piles.is_seen_by(pile, seat) {
                features.view.extend(
                    piles.kinds(pile).iter().map(|(card, copies)| of(card, *copies as f32)),
                );
                piles.top(pile).get(..1).unwrap_or_default()
            } else {
                let Some(memory) = self.memory else { continue };
                let cards = memory.cards_in(pile, piles);
                features.has_memory |= !cards.is_empty();
                features.view.extend(cards.iter().map(|card| of(card, 1.0)));
                memory.order_in(pile, piles)
            };
            for (depth, card) in (0..).zip(order) {
                features
                    .flag(stem.with(owner).with(Key::text(b"depth")).with(Key(depth)), card.key);
            }
        }
    }
}

/// From the script's `cards`. Words that only one card has, such as its name, say nothing of others.
pub fn read_sheet(cards: Data) -> Sheet {
    let rows = cards.table().into_iter().flat_map(TableRef::others);
    let facts = |(name, row): (Data, Data)| {
        let fact = |(column, cell): (Data, Data)| {
            let (column, item) = (Key::text(b"sheet").with(key_of(column)), key_of(name));
            match cell {
                Data::Number(number) if number != 0.0 => {
                    Some(Feature { whole: column, item, value: number as f32 })
                }
                Data::Text(_) | Data::Flag(true) => {
                    Some(Feature { whole: column.with(key_of(cell)), item, value: 1.0 })
                }
                _ => None,
            }
        };
        (
            key_of(name),
            Vec::from_iter(row.table().into_iter().flat_map(TableRef::others).filter_map(fact)),
        )
    };
    let mut sheet = FxHashMap::from_iter(rows.map(facts));
    let mut cards_with: FxHashMap<Key, u32> = FxHashMap::default();
    sheet.values().flatten().for_each(|fact| *cards_with.entry(fact.whole).or_default() += 1);
    for facts in sheet.values_mut() {
        facts.retain(|fact| cards_with[&fact.whole] > 1);
        facts.sort_unstable_by_key(|fact| fact.whole);
    }
    sheet.retain(|_, facts| !facts.is_empty());
    sheet.into_iter().map(|(card, facts)| (card, Facts::new(card, facts).into())).collect()
}
