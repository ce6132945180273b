//! What a seat remembers, and the guide that steers a replay of the game to match it.

use std::rc::Rc;

use super::likeness::Difference;
use crate::game::{Chance, Digest, MAX_SEATS, Sampler, Seat, Seats};
use crate::script::history::{Entry, History};

/// Entries enough for every seat to answer at once, and then to play a card or two.
const NEAR: usize = 3 * MAX_SEATS;

/// What one seat has seen since some position.
pub struct Memory {
    pub seat: Seat,
    pub entries: Vec<Entry>,
    digests: Vec<Digest>,
    /// Whether it has the table at the other seats' steps too.
    has_glances: bool,
}

impl Memory {
    pub fn new(history: &History, start: usize, seat: Seat, has_glances: bool) -> Self {
        let mut memory = Self { seat, entries: Vec::new(), digests: Vec::new(), has_glances };
        for link in history.since(start) {
            if memory.would_have(&link.entry, link.seen_by) {
                memory.entries.push(link.entry.clone());
                memory.digests.push(link.entry.digest());
            }
        }
        memory
    }

    fn would_have(&self, entry: &Entry, seen_by: Seats) -> bool {
        seen_by.contains(self.seat) && (self.has_glances || !matches!(entry, Entry::Glance(_)))
    }

    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The place after the last look at the table before this one.
    pub fn last_look(&self, place: u32) -> u32 {
        let is_look = |entry: &Entry| matches!(entry, Entry::Glance(_) | Entry::Asked(_));
        self.entries[..place as usize].iter().rposition(is_look).map_or(0, |look| look as u32 + 1)
    }

    /// The cards that the seat sees in the pile from this place on: the next that are seen together,
    /// or if it is `to_the_end`, all of them.
    pub fn cards_from(
        &self,
        place: u32,
        pile: usize,
        to_the_end: bool,
    ) -> impl Iterator<Item = Digest> {
        let cards = self.entries[place as usize..].iter().map(move |entry| match entry {
            Entry::Card { card, from, .. } if *from == Some(pile) => Some(card.digest),
            _ => None,
        });
        cards
            .skip_while(Option::is_none)
            .take_while(move |card| to_the_end || card.is_some())
            .flatten()
    }

    /// The piles that the seat sees a card of soon after this place, the earliest first.
    pub fn piles_ahead(&self, place: u32) -> Vec<usize> {
        let mut piles = Vec::new();
        for entry in self.entries.iter().skip(place as usize).take(NEAR) {
            if let &Entry::Card { from: Some(pile), .. } = entry
                && !piles.contains(&pile)
            {
                piles.push(pile);
            }
        }
        piles
    }
}

/// When a pick is made: after so many of the memory's entries, and so many other picks since.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub place: u32,
    pub nth: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    /// A card, or a move.
    Named(Digest),
    Rolled {
        options: u32,
        result: u32,
    },
}

/// A card, a roll or another seat's answer that the seat did not see, as it is guessed.
#[derive(Debug, Clone, Copy)]
pub struct Pick {
    pub spot: Spot,
    pub value: Value,
    pub is_answer: bool,
    pub has_alternative: bool,
}

/// The picks that a replay is to make where it can.
#[derive(Default)]
pub struct Plan {
    /// In order.
    pub kept: Vec<Pick>,
    /// These go before those that are kept. `None` picks at random.
    pub changes: Vec<(Spot, Option<Value>)>,
}

pub struct Guide {
    memory: Rc<Memory>,
    plan: Plan,
    rng: Sampler,
    pub spot: Spot,
    pub picks: Vec<Pick>,
    /// Once the replay has gone another way than the memory: the length of its history until then.
    pub parted_at: Option<usize>,
    /// If that was at a look at the table, after some roll.
    pub difference: Option<Difference>,
    /// If a move that the seat saw is not legal in the replay.
    pub legal_instead: Vec<Digest>,
    last_draw: Option<Spot>,
    last_answer: Option<(Spot, Digest)>,
}

impl Guide {
    /// For a replay that is taken up at `spot`, with the `picks` before that.
    pub fn new(
        memory: &Rc<Memory>,
        plan: Plan,
        (spot, picks): (Spot, Vec<Pick>),
        seed: u64,
    ) -> Self {
        Self {
            memory: memory.clone(),
            plan,
            rng: Sampler::new(seed),
            spot,
            difference: None,
            picks,
            parted_at: None,
            legal_instead: Vec::new(),
            last_draw: None,
            last_answer: None,
        }
    }

    /// Hears each entry of the replay's history, which so far has this length.
    pub fn check(&mut self, entry: &Entry, seen_by: Seats, history_len: usize) {
        if self.parted_at.is_some() || !self.memory.would_have(entry, seen_by) {
            return;
        }
        if self.memory.digests.get(self.spot.place as usize) == Some(&entry.digest()) {
            self.spot = Spot { place: self.spot.place + 1, nth: 0 };
        } else {
            self.parted_at = Some(history_len);
            let in_full = |entry: &Entry| match entry {
                Entry::Glance(look) | Entry::Asked(look) => look.in_full.clone(),
                _ => None,
            };
            let seen = self.memory.entries.get(self.spot.place as usize).and_then(in_full);
            self.difference = in_full(entry)
                .zip(seen)
                .map(|(guessed, seen)| Difference::between(&guessed, &seen));
        }
    }

    /// `Some(None)` if the plan is to pick at random.
    fn planned(&self) -> Option<Option<Value>> {
        let changed = self.plan.changes.iter().find(|(spot, _)| *spot == self.spot);
        changed.map(|&(_, value)| value).or_else(|| {
            let place = self.plan.kept.binary_search_by_key(&self.spot, |pick| pick.spot).ok()?;
            Some(Some(self.plan.kept[place].value))
        })
    }

    fn keep(&mut self, value: Value, is_answer: bool, has_alternative: bool) -> Spot {
        let spot = self.spot;
        if self.parted_at.is_none() {
            self.picks.push(Pick { spot, value, is_answer, has_alternative });
            self.spot.nth += 1;
        }
        spot
    }

    pub fn roll(&mut self, options: u32) -> u32 {
        let result = match self.planned().flatten() {
            Some(Value::Rolled { options: planned, result }) if planned == options => result,
            _ => self.rng.below(options),
        };
        self.keep(Value::Rolled { options, result }, false, options > 1);
        result
    }

    /// Picks one of these cards, each with its copies, and gives the number of copies before it.
    pub fn draw(&mut self, kinds: impl Iterator<Item = (Digest, u32)>, seen_by: Seats) -> u32 {
        let kinds = Vec::from_iter(kinds.filter(|&(_, copies)| copies > 0));
        let is_seen = seen_by.contains(self.memory.seat);
        let wanted = match (self.memory.entries.get(self.spot.place as usize), self.planned()) {
            (Some(Entry::Card { card, .. }), _) if is_seen => Some(card.digest),
            (_, Some(Some(Value::Named(card)))) if !is_seen => Some(card),
            _ => None,
        };
        let before = |kind: usize| kinds[..kind].iter().map(|(_, copies)| copies).sum::<u32>();
        let kind = kinds.iter().position(|&(card, _)| Some(card) == wanted).unwrap_or_else(|| {
            let drawn = self.rng.below(before(kinds.len()));
            let mut so_far = 0;
            let passed = kinds.iter().take_while(|(_, copies)| {
                so_far += copies;
                so_far <= drawn
            });
            passed.count()
        });
        if !is_seen {
            self.last_draw = Some(self.keep(Value::Named(kinds[kind].0), false, kinds.len() > 1));
        }
        before(kind)
    }

    /// The place of the move that the seat saw, this many answers on. `None` if it is not legal here.
    pub fn seen_answer(&mut self, moves: &[Digest], later: usize) -> Option<u32> {
        let Entry::Answer { chosen, .. } =
            self.memory.entries.get(self.spot.place as usize + later)?
        else {
            return None;
        };
        let place = moves.iter().position(|each| each == chosen);
        if place.is_none() {
            self.legal_instead = moves.to_vec();
        }
        Some(place? as u32)
    }

    /// The place of a move that the seat did not see. One that names the next card to be seen is tried first.
    pub fn unseen_answer(&mut self, moves: &[Digest]) -> u32 {
        let wanted = match (self.planned(), self.memory.entries.get(self.spot.place as usize)) {
            (Some(Some(Value::Named(chosen))), _) => Some(chosen),
            (None, Some(Entry::Card { card, .. }))
                if self.plan.changes.len() + self.plan.kept.len() > 0 =>
            {
                Some(card.digest)
            }
            _ => None,
        };
        let place = moves.iter().position(|&each| Some(each) == wanted);
        let place = place.unwrap_or_else(|| self.rng.below(moves.len() as u32) as usize);
        let spot = self.keep(Value::Named(moves[place]), true, moves.len() > 1);
        self.last_answer = Some((spot, moves[place]));
        place as u32
    }

    /// The pick that put this card where it is going: its draw, or an answer that names it.
    pub fn cause_of(&mut self, card: Digest) -> Option<Spot> {
        let answer = self.last_answer.take_if(|&mut (_, chosen)| chosen == card);
        self.last_draw.take().or(answer.map(|(spot, _)| spot))
    }
}
