//! What a seat knows of a scripted game, as a learner's numbers.
//!
//! A list with an entry for each seat, and piles whose names differ in a seat's number, are counted on
//! from the seat that looks, so that what is learned in one seat serves in all.

use super::memory::Memory;
use super::piles::Piles;
use super::raw::{Data, TableRef};
use super::run::Words;
use crate::game::{ANY_PLACE, Features, Key, MAX_FEATURE_DEPTH, Part};

/// A state is read no further once it has given this many.
const MAX_FEATURES: usize = 5000;

/// A choice that is put to a seat.
pub struct Choice<'a> {
    /// The runtime's `Position`.
    pub position: Data<'a>,
    pub question: Data<'a>,
    pub moves: TableRef<'a>,
    pub piles: &'a Piles,
    pub memory: &'a Memory,
    /// If not, answers from earlier turns tell nothing that the table does not.
    pub has_secrets: bool,
}

#[inline(always)]
fn part(data: Data) -> Option<Part> {
    match data {
        Data::Text(text) => Some(Part::Word(Key::text(text.bytes()))),
        Data::Number(number) => Some(Part::Number(number)),
        _ => None,
    }
}

/// Of a text or a number.
#[inline(always)]
pub fn key_of(data: Data) -> Key {
    part(data).map_or(Key::default(), Part::key)
}

/// Of a question and its answer.
pub fn key_of_answer(question: Data, chosen: Data) -> Key {
    match chosen {
        Data::Table(parts) => parts.list().map(key_of).fold(key_of(question), Key::with),
        whole => key_of(question).with(key_of(whole)),
    }
}

impl Choice<'_> {
    pub fn read(&self, words: &Words, features: &mut Features) {
        let question = key_of(self.question);
        features.flag(Key::text(b"question").with(question));
        if let Some(state) = self.position.field(words.state.data()).table() {
            add_table(features, Key::text(b"state"), state, &mut [0; MAX_FEATURE_DEPTH], 0);
        }
        self.add_seats(words, features);
        self.add_piles(features);
        for (age, &(seat, answer)) in (0..).zip(self.memory.answers(!self.has_secrets)) {
            features.flag(Key(age).with(features.relative(seat.index())).with(answer));
        }
        for each in self.moves.list() {
            match each {
                Data::Table(parts) => {
                    features.add_move(question, (0..).map(Key).zip(parts.list().filter_map(part)))
                }
                whole => {
                    features.add_move(question, part(whole).map(|part| (Key(0), part)).into_iter())
                }
            }
        }
    }

    fn add_seats(&self, words: &Words, features: &mut Features) {
        let field = |name: &super::raw::Pinned| self.position.field(name.data());
        let (own, mut out) =
            (self.memory.seat.index(), field(&words.out).number().unwrap_or(0.0) as u32);
        if let Some(mover) = field(&words.seat).number().filter(|&mover| mover as usize != own + 1)
        {
            features.flag(Key::text(b"turn").with(features.relative(mover as usize - 1)));
        }
        while out != 0 {
            features.flag(Key::text(b"out").with(features.relative(out.trailing_zeros() as usize)));
            out &= out - 1;
        }
        let teams = field(&words.teams_seen).table().map_or(Data::Nil, |seen| seen.at(own + 1));
        for (name, list) in
            [(Key::text(b"teams"), teams), (Key::text(b"factions"), field(&words.factions))]
        {
            for (seat, side) in list.table().into_iter().flat_map(TableRef::list).enumerate() {
                if side.is_true() {
                    features.flag(name.with(features.relative(seat)).with(key_of(side)));
                }
            }
        }
    }

    fn add_piles(&self, features: &mut Features) {
        let (piles, seats) = (self.piles, features.seats);
        let stems = piles.numbers().filter_map(|pile| piles.name(pile).stem);
        let beyond_the_seats = Vec::from_iter(stems.filter(|&(_, number)| number == seats + 1));
        for pile in piles.numbers().filter(|&pile| piles.size(pile) > 0) {
            let name = piles.name(pile);
            let is_a_seats = |&(stem, number): &(Key, usize)| {
                (1..=seats).contains(&number)
                    && beyond_the_seats.iter().all(|&(other, _)| other != stem)
            };
            let name = name
                .stem
                .filter(is_a_seats)
                .map_or(name.key, |(stem, number)| stem.with(features.relative(number - 1)));
            features.amount(name, piles.size(pile).into());
            if piles.is_seen_by(pile, self.memory.seat) {
                features.view.extend(
                    piles
                        .kinds(pile)
                        .iter()
                        .map(|(card, copies)| (name.with(card.key), *copies as f32)),
                );
            } else {
                let cards = self.memory.cards_in(pile, piles);
                features.has_memory |= !cards.is_empty();
                features.view.extend(cards.iter().map(|card| (name.with(card.key), 1.0)));
            }
        }
    }
}

/// `around` has the addresses of the tables that lead to it.
fn add_table(
    features: &mut Features,
    key: Key,
    table: TableRef,
    around: &mut [usize],
    depth: usize,
) {
    if depth == around.len()
        || around[..depth].contains(&table.address())
        || features.view.len() > MAX_FEATURES
    {
        return;
    }
    around[depth] = table.address();
    let len = table.len_as_row();
    let is_by_seat = len == Some(features.seats);
    let mut add = |features: &mut Features, place: Key, anywhere: Key, entry: Data| match entry {
        Data::Number(number) => {
            features.amount(key.with(place), number);
            // With two seats, that a number is 1 or 2 says as much.
            if let Some(seat) =
                features.as_a_seat(number).filter(|_| features.seats > 2 && !is_by_seat)
            {
                features.flag(key.with(anywhere).with(seat));
            }
        }
        Data::Flag(true) => features.flag(key.with(place)),
        Data::Text(_) => {
            features.flag(key.with(place).with(key_of(entry)));
            if anywhere != place && !is_by_seat {
                features.flag(key.with(anywhere).with(key_of(entry)));
            }
        }
        Data::Table(inner) => add_table(features, key.with(place), inner, around, depth + 1),
        _ => {}
    };
    for (place, entry) in
        table.row().enumerate().filter(|&(_, entry)| entry != Data::Number(0.0) && entry.is_true())
    {
        let place =
            if is_by_seat { features.relative(place) } else { Key::number((place + 1) as f64) };
        add(features, place, ANY_PLACE, entry);
    }
    for (name, entry) in table.others().filter(|&(_, entry)| entry != Data::Number(0.0)) {
        match part(name) {
            Some(Part::Word(name)) => add(features, name, name, entry),
            Some(Part::Number(place)) => add(features, Key::number(place), ANY_PLACE, entry),
            None => {}
        }
    }
}
