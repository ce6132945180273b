//! The named things that each seat has in a position: in a small pile of its own, or in its part of the state.

use serde_json::Value as Json;

use super::json::to_json;
use super::state::State;
use crate::input::source::printable;
use crate::players::Holding;

/// More than this many are a hand or a deck, in which no one thing is the seat's lot.
const MOST_TOGETHER: usize = 3;

/// Adds each text within one seat's `data`, under the last key that leads to it.
fn add_texts(data: &Json, kind: &str, seat: usize, found: &mut Vec<Holding>) {
    match data {
        Json::String(name) if !name.is_empty() => {
            found.push(Holding { kind: printable(kind), name: printable(name), seat })
        }
        Json::Array(entries) if entries.len() <= MOST_TOGETHER => {
            entries.iter().for_each(|entry| add_texts(entry, kind, seat, found))
        }
        Json::Object(fields) => {
            fields.iter().for_each(|(key, field)| add_texts(field, key, seat, found))
        }
        _ => {}
    }
}

/// Looks for lists with an entry for each seat. With one seat, the whole state is its own.
fn add_lists(data: &Json, key: &str, seats: usize, found: &mut Vec<Holding>) {
    match data {
        _ if seats == 1 => add_texts(data, key, 0, found),
        Json::Array(entries) if entries.len() == seats => {
            entries.iter().zip(0..).for_each(|(entry, seat)| add_texts(entry, key, seat, found))
        }
        Json::Object(fields) => {
            fields.iter().for_each(|(key, field)| add_lists(field, key, seats, found))
        }
        _ => {}
    }
}

pub fn at(state: &State, seats: usize) -> Vec<Holding> {
    let (piles, mut found) = (&state.table.piles, Vec::new());
    if let Ok(shared) = to_json(state.peek(|words| &words.state)) {
        add_lists(&shared, "state", seats, &mut found);
    }
    for pile in piles.numbers().filter(|&pile| piles.size(pile) as usize <= MOST_TOGETHER) {
        let Some(seat) = piles.owner(pile, seats) else { continue };
        let name = piles.name(pile).to_string().replace(|letter: char| letter.is_ascii_digit(), "");
        let kind = name.trim_matches(|letter: char| !letter.is_alphanumeric());
        for (card, _) in piles.kinds(pile) {
            add_texts(&card.to_json(), kind, seat.index(), &mut found);
        }
    }
    found
}
