//! The cards that a seat cannot see in a guess, and the exchanges of two that it could not notice.

use super::guide::{Spot, Value};
use crate::game::{Chance, Digest, Sampler, Seat};
use crate::script::history::Entry;
use crate::script::piles::Tabletop;

pub type Changes = Vec<(Spot, Option<Value>)>;

/// A card arrives in a pile, at a time that is its entry's place in the history.
struct Arrival {
    time: usize,
    pile: usize,
    cause: Option<Spot>,
}

struct Card {
    name: Digest,
    /// Since it was made or last seen. The first has a cause only if a pick made the card.
    path: Vec<Arrival>,
}

impl Card {
    fn pile_at(&self, time: usize) -> Option<usize> {
        self.path.iter().rfind(|arrival| arrival.time <= time).map(|arrival| arrival.pile)
    }

    fn pile(&self) -> usize {
        self.path[self.path.len() - 1].pile
    }

    /// The changes that put the card `name` on its path after this time.
    fn become_after(
        &self,
        time: Option<usize>,
        name: Digest,
    ) -> impl Iterator<Item = (Spot, Option<Value>)> {
        let later = self.path.iter().filter(move |arrival| Some(arrival.time) > time);
        later.filter_map(move |arrival| Some((arrival.cause?, Some(Value::Named(name)))))
    }

    /// The first time since either was seen at which both lay in one pile.
    fn meeting(&self, other: &Self) -> Option<usize> {
        let times = self.path.iter().chain(&other.path).map(|arrival| arrival.time);
        times
            .filter(|&time| {
                self.pile_at(time).is_some_and(|pile| other.pile_at(time) == Some(pile))
            })
            .min()
    }

    /// Empty if there is no way.
    fn exchange(&self, other: &Self) -> Changes {
        let Some(time) = self.meeting(other) else { return Changes::new() };
        self.become_after(Some(time), other.name)
            .chain(other.become_after(Some(time), self.name))
            .collect()
    }
}

/// In the order in which they came out of sight.
pub struct Unseen(Vec<Card>);

impl Unseen {
    /// From the history between these two lengths. No pile hid a card at the first.
    pub fn new(table: &Tabletop, (start, end): (usize, usize), seat: Seat) -> Self {
        let mut cards: Vec<Card> = Vec::new();
        for (time, link) in table.history.since(start).into_iter().take(end - start).enumerate() {
            let Entry::Card { ref card, from, to, cause } = link.entry else { continue };
            let is_seen = link.seen_by.contains(seat);
            let copies = (0..cards.len()).filter(|&place| {
                cards[place].name == card.digest && Some(cards[place].pile()) == from
            });
            // Of two copies, the one that leaves a sight is the one of which more is known.
            let since = |&place: &usize| cards[place].path[0].time;
            let moved = if is_seen && from != to {
                copies.max_by_key(since)
            } else {
                copies.min_by_key(since)
            };
            let mut moved = moved
                .map_or(Card { name: card.digest, path: Vec::new() }, |place| cards.remove(place));
            if is_seen {
                moved.path.clear();
            }
            if let Some(pile) = to.filter(|&pile| !table.piles.is_seen_by(pile, seat)) {
                moved.path.push(Arrival { time, pile, cause: cause.filter(|_| !is_seen) });
                cards.push(moved);
            }
        }
        Self(cards)
    }

    pub fn has(&self, name: Digest, pile: usize) -> bool {
        self.0.iter().any(|card| card.name == name && card.pile() == pile)
    }

    /// Changes that bring a card of this name into the pile, if any are found.
    pub fn bring(&self, name: Digest, pile: usize, rng: &mut Sampler) -> Option<Changes> {
        let here =
            Vec::from_iter(self.0.iter().filter(|card| card.pile() == pile && card.name != name));
        let copies =
            Vec::from_iter(self.0.iter().filter(|card| card.pile() != pile && card.name == name));
        let mut tries = (0..if here.is_empty() { 0 } else { 2 * here.len() + 4 }).map(|_| {
            let leaving = rng.pick(&here);
            match leaving.path[0].cause {
                Some(_) => leaving.become_after(None, name).collect(),
                None if copies.is_empty() => Changes::new(),
                None => leaving.exchange(rng.pick(&copies)),
            }
        });
        tries.find(|changes| !changes.is_empty())
    }

    /// Changes that exchange the card which this pick has led to for any other that it could be.
    pub fn replace(&self, spot: Spot, rng: &mut Sampler) -> Option<Changes> {
        let is_its =
            |card: &&Card| card.path.iter().skip(1).any(|arrival| arrival.cause == Some(spot));
        let card = self.0.iter().find(is_its)?;
        let others =
            self.0.iter().filter(|other| other.name != card.name && card.meeting(other).is_some());
        let others = Vec::from_iter(others);
        (!others.is_empty()).then(|| card.exchange(rng.pick(&others)))
    }

    /// Changes that mix the cards which were dealt unseen with all that they could be.
    pub fn mix(mut self, rng: &mut Sampler) -> Changes {
        let mut changes = Changes::new();
        for place in 0..self.0.len() {
            let card = &self.0[place];
            if card.path.iter().skip(1).all(|arrival| arrival.cause.is_none()) {
                continue;
            }
            let others = (0..self.0.len()).filter(|&other| card.meeting(&self.0[other]).is_some());
            let other = rng.pick(&Vec::from_iter(others));
            // A later change to a pick goes before an earlier one.
            changes.splice(0..0, card.exchange(&self.0[other]));
            (self.0[place].name, self.0[other].name) = (self.0[other].name, self.0[place].name);
        }
        changes
    }
}
