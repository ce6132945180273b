//! What a seat knows of a scripted game, as a learner's numbers.
//!
//! A list with an entry for each seat, and piles whose names differ in a seat's number, are counted on
//! from the seat that looks, so that what is learned in one seat serves in all.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::memory::Memory;
use super::piles::{Label, Piles};
use super::raw::{Data, Pinned, TableRef};
use super::run::Words;
use crate::game::{ANY_PLACE, Facts, Feature, Features, Key, LEAST_SIDE, MAX_FEATURE_DEPTH, Part};

/// A state is read no further once it has given this many.
const MAX_FEATURES: usize = 5000;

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
        features.question = key_of(self.question);
        features.flag(Key::text(b"question"), features.question.with(ANY_PLACE));
        if let Some(state) = self.position.field(words.state.data()).table() {
            add_table(features, Key::text(b"state"), state, &mut [0; MAX_FEATURE_DEPTH], 0);
        }
        self.add_seats(words, features);
        self.add_piles(features);
        for (age, &(seat, answer)) in (0..).zip(self.memory.answers(!self.has_secrets)) {
            features.flag(Key(age).with(features.relative(seat.index())), answer);
        }
        for each in self.moves.list() {
            match each {
                Data::Table(parts) => (0..)
                    .zip(parts.list())
                    .for_each(|(place, part)| self.add_part(features, place, part)),
                whole => self.add_part(features, 0, whole),
            }
            features.end_move();
        }
    }

    #[inline(always)]
    fn add_part(&self, features: &mut Features, place: u64, data: Data) {
        let Some(part) = part(data) else { return };
        features.parts.push((Key(place), part));
        if let Part::Word(card) = part
            && let Some(facts) = self.sheet.get(&card)
        {
            features.facts.push(facts.clone());
        }
    }

    fn add_seats(&self, words: &Words, features: &mut Features) {
        let field = |name: &Pinned| self.position.field(name.data());
        let (own, mut out) =
            (self.memory.seat.index(), field(&words.out).number().unwrap_or(0.0) as u32);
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
            let (stem, owner) = match name.stem.filter(is_a_seats) {
                Some((stem, number)) => (stem, features.relative(number - 1)),
                None => (ANY_PLACE, name.key),
            };
            features.amount(stem, owner, piles.size(pile).into());
            let of =
                |card: &Label, value| Feature { whole: stem.with(owner), item: card.key, value };
            if piles.is_seen_by(pile, self.memory.seat) {
                features.view.extend(
                    piles.kinds(pile).iter().map(|(card, copies)| of(card, *copies as f32)),
                );
            } else {
                let cards = self.memory.cards_in(pile, piles);
                features.has_memory |= !cards.is_empty();
                features.view.extend(cards.iter().map(|card| of(card, 1.0)));
            }
        }
    }
}

#[inline(always)]
fn is_cell(entry: Data) -> bool {
    entry.table().is_none()
}

fn cell(entry: Data) -> Option<Part> {
    if entry == Data::Flag(true) { Some(Part::Word(ANY_PLACE)) } else { part(entry) }
}

/// Adds a list of equally long rows, or one whose length is a square, as a board. False for any other.
fn add_grid(features: &mut Features, key: Key, table: TableRef, len: usize) -> bool {
    let Some(columns) = table.at(1).table().and_then(TableRef::len_as_row) else {
        let is_square =
            len >= LEAST_SIDE.pow(2) && len.isqrt().pow(2) == len && table.list().all(is_cell);
        if is_square {
            features.add_grid(key, len.isqrt(), table.list().map(cell));
        }
        return false;
    };
    let rows = table.list().filter_map(Data::table);
    let is_row = |row: &TableRef| row.len_as_row() == Some(columns) && row.row().all(is_cell);
    let is_grid = columns >= LEAST_SIDE && rows.clone().filter(is_row).count() == len;
    if is_grid {
        features.add_grid(key, columns, rows.flat_map(|row| row.row().take(columns)).map(cell));
    }
    is_grid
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
    let is_grid = len.is_some_and(|len| {
        len >= LEAST_SIDE
            && len * features.seats <= MAX_FEATURES
            && add_grid(features, key, table, len)
    });
    if is_grid && !is_by_seat {
        let cells = table.list().filter_map(Data::table).flat_map(TableRef::list);
        for (place, entry) in (0..).zip(cells).take(MAX_FEATURES) {
            // No move's number is taken for such a place.
            let place = ANY_PLACE.with(Key(place));
            match cell(entry) {
                Some(Part::Number(number)) => features.amount(key, place, number),
                Some(Part::Word(word)) => features.flag(key, place.with(word)),
                None => {}
            }
        }
        return;
    }
    let mut add = |features: &mut Features, place: Key, anywhere: Key, entry: Data| match entry {
        Data::Number(number) => {
            features.amount(key, place, number);
            // With two seats, that a number is 1 or 2 says as much.
            if let Some(seat) =
                features.as_a_seat(number).filter(|_| features.seats > 2 && !is_by_seat)
            {
                features.flag(key.with(anywhere), seat);
            }
        }
        Data::Flag(true) => features.flag(key, place),
        Data::Text(_) => {
            features.flag(key.with(place), key_of(entry));
            if anywhere != place && !is_by_seat {
                features.flag(key.with(anywhere), key_of(entry));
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
