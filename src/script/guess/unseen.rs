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
pub struct Unseen {
    cards: Vec<Card>,
    /// Cards that arrive from this time on move at the same moment as the next entry's.
    now: usize,
}

impl Unseen {
    /// From the history between these two lengths. No pile hid a card at the first.
    pub fn new(table: &Tabletop, (start, end): (usize, usize), seat: Seat) -> Self {
        let mut cards: Vec<Card> = Vec::new();
        let links = table.history.since(start);
        for (time, link) in links[..end - start].iter().enumerate() {
            let Entry::Card { ref card, from, to, cause, .. } = link.entry else { continue };
            let is_seen = link.seen_by.contains(seat);
            let copies = (0..cards.len()).filter(|&place| {
                cards[place].name == card.digest && Some(cards[place].pile()) == from
            });
            // Of two copies, the one that came first leaves first, as when two piles change places.
            let moved =
                copies.min_by_key(|&place| cards[place].path.last().map(|arrival| arrival.time));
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
        let with_earlier = match links.get(end - start).map(|link| &link.entry) {
            Some(&Entry::Card { with_earlier, .. }) => with_earlier as usize,
            _ => 0,
        };
        Self { cards, now: end - start - with_earlier }
    }

    /// Changes that bring cards of these names into the pile, as far as it has room and they are found.
    pub fn bring(
        &self,
        names: impl Iterator<Item = Digest>,
        pile: usize,
        rng: &mut Sampler,
    ) -> Changes {
        let (mut here, mut elsewhere): (Vec<&Card>, Vec<&Card>) =
            self.cards.iter().partition(|card| {
                card.pile() == pile && card.path[card.path.len() - 1].time < self.now
            });
        let mut missing = Vec::from_iter(names.take(here.len()));
        missing.retain(|&name| {
            let copies = (0..here.len()).filter(|&place| here[place].name == name);
            copies
                .min_by_key(|&place| here[place].path.len())
                .map(|place| here.remove(place))
                .is_none()
        });
        let mut changes = Changes::new();
        for name in missing {
            let copies =
                Vec::from_iter((0..elsewhere.len()).filter(|&place| elsewhere[place].name == name));
            for _ in 0..2 * here.len() + copies.len() {
                let leaving = rng.below(here.len() as u32) as usize;
                let copy = (!copies.is_empty()).then(|| rng.pick(&copies));
                let more: Changes = match (here[leaving].path[0].cause, copy) {
                    (Some(_), _) => here[leaving].become_after(None, name).collect(),
                    (None, Some(copy)) => here[leaving].exchange(elsewhere[copy]),
                    (None, None) => continue,
                };
                if !more.is_empty() {
                    changes.extend(more);
                    here.remove(leaving);
                    elsewhere.drain(copy.map_or(0..0, |copy| copy..copy + 1));
                    break;
                }
            }
        }
        changes
    }

    /// Changes that exchange the card which this pick has led to for any other that it could be.
    pub fn replace(&self, spot: Spot, rng: &mut Sampler) -> Option<Changes> {
        let is_its =
            |card: &&Card| card.path.iter().skip(1).any(|arrival| arrival.cause == Some(spot));
        let card = self.cards.iter().find(is_its)?;
        let others = self
            .cards
            .iter()
            .filter(|other| other.name != card.name && card.meeting(other).is_some());
        let others = Vec::from_iter(others);
        (!others.is_empty()).then(|| card.exchange(rng.pick(&others)))
    }

    /// Changes that exchange one of the named cards in the pile for a card with none of those names.
    pub fn remove_one(&self, names: &[Digest], pile: usize, rng: &mut Sampler) -> Option<Changes> {
        let named =
            self.cards.iter().filter(|card| card.pile() == pile && names.contains(&card.name));
        let named = Vec::from_iter(named);
        let card = (!named.is_empty()).then(|| rng.pick(&named))?;
        let fits = |other: &&Card| {
            other.pile() != pile && !names.contains(&other.name) && card.meeting(other).is_some()
        };
        let others = Vec::from_iter(self.cards.iter().filter(fits));
        (!others.is_empty()).then(|| card.exchange(rng.pick(&others)))
    }

    /// Changes that mix the cards which were dealt unseen with all that they could be.
    pub fn mix(mut self, rng: &mut Sampler) -> Changes {
        let mut changes = Changes::new();
        for place in 0..self.cards.len() {
            let card = &self.cards[place];
            if card.path.iter().skip(1).all(|arrival| arrival.cause.is_none()) {
                continue;
            }
            let others =
                (0..self.cards.len()).filter(|&other| card.meeting(&self.cards[other]).is_some());
            let other = rng.pick(&Vec::from_iter(others));
            // A later change to a pick goes before an earlier one.
            changes.splice(0..0, card.exchange(&self.cards[other]));
            (self.cards[place].name, self.cards[other].name) =
                (self.cards[other].name, self.cards[place].name);
        }
        changes
    }
}
