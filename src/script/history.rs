//! All that has happened in a scripted game, and which seats saw each part of it.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::guess::Spot;
use super::piles::{Label, Piles};
use crate::game::{Digest, Seat, Seats};

#[derive(Clone)]
pub enum Entry {
    /// A card is made, moved or removed. One that is shown, or dealt to the top of its own pile,
    /// has the same pile twice. In a guess, `cause` is the unseen pick that made it this card.
    Card {
        card: Rc<Label>,
        from: Option<usize>,
        to: Option<usize>,
        cause: Option<Spot>,
        /// How many of the cards just before it moved at the same moment.
        with_earlier: u32,
    },
    Answer {
        seat: Seat,
        question: Option<Rc<Label>>,
        chosen: Digest,
        as_json: Rc<Json>,
    },
    Joined {
        seat: Seat,
        team: Rc<Label>,
    },
    TurnEnded(Seat),
    /// The state and the sizes of the piles, at a moment when all could look at them.
    Glance(Look),
    /// The same, with the question and moves that are put to one seat.
    Asked(Look),
}

#[derive(Clone)]
pub struct Look {
    pub digest: Digest,
    /// The state and the factions, once the script has rolled.
    pub in_full: Option<Rc<Json>>,
}

impl Entry {
    /// Of what a seat that sees it learns.
    pub fn digest(&self) -> Digest {
        let kind = |kind: u64| Digest::default().with(kind);
        let pile = |pile: Option<usize>| pile.map_or(0, |pile| pile as u64 + 1);
        match self {
            Self::Card { card, from, to, .. } => {
                kind(0).then(card.digest).with(pile(*from)).with(pile(*to))
            }
            Self::Answer { seat, question, chosen, .. } => {
                let question = question.as_ref().map(|question| question.digest);
                kind(1).with(seat.0.into()).then(question.unwrap_or_default()).then(*chosen)
            }
            Self::Joined { seat, team } => kind(2).with(seat.0.into()).then(team.digest),
            Self::TurnEnded(seat) => kind(3).with(seat.0.into()),
            Self::Glance(table) => kind(5).then(table.digest),
            Self::Asked(choice) => kind(6).then(choice.digest),
        }
    }

    /// As the `history` of a view has it, if that has it.
    pub fn told(&self, piles: &Piles) -> Option<Json> {
        let pile = |place: Option<usize>| place.map(|place| piles.name(place).to_json());
        let mut told = match self {
            Self::Card { card, from, to, .. } => {
                json!({ "card": card.to_json(), "from": pile(*from), "to": pile(*to) })
            }
            Self::Answer { seat, question, as_json, .. } => {
                let question = question.as_ref().map(|question| question.to_json());
                json!({ "seat": seat.0 + 1, "question": question, "move": **as_json })
            }
            Self::Joined { seat, team } => json!({ "seat": seat.0 + 1, "team": team.to_json() }),
            Self::TurnEnded(seat) => json!({ "turn": seat.0 + 1 }),
            Self::Glance(_) | Self::Asked(_) => return None,
        };
        told.as_object_mut()?.retain(|_, field| !field.is_null());
        Some(told)
    }
}

pub struct Link {
    pub entry: Entry,
    pub seen_by: Seats,
    earlier: Option<Rc<Link>>,
}

impl Link {
    /// That another seat is asked adds nothing to the position.
    pub fn is_known_to(&self, seat: Seat) -> bool {
        self.seen_by.contains(seat) || matches!(self.entry, Entry::Asked(_))
    }
}

/// A long chain is let go link by link, as recursion would overflow the stack.
impl Drop for Link {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut link) = earlier.and_then(Rc::into_inner) {
            earlier = link.earlier.take();
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    #[default]
    Nothing,
    /// What a view tells: cards, answers, teams and turns.
    Views,
    /// Also what the solver needs: a digest of the table at each step.
    Keys,
    /// Also what a guess needs: that table in full.
    Guesses,
}

/// Copies share what they have in common.
#[derive(Clone, Default)]
pub struct History {
    pub detail: Detail,
    /// Whether the script has made a draw of its own. What that came to is not kept, as nobody sees it.
    pub has_rolls: bool,
    latest: Option<Rc<Link>>,
    len: usize,
}

impl History {
    pub fn new(detail: Detail) -> Self {
        Self { detail, ..Self::default() }
    }

    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        self.detail > Detail::Nothing
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// About what it takes in memory, with the counts that each link has before it.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.len * (size_of::<Link>() + 4 * size_of::<usize>())
    }

    pub fn push(&mut self, entry: Entry, seen_by: Seats) {
        self.latest = Some(Rc::new(Link { entry, seen_by, earlier: self.latest.take() }));
        self.len += 1;
    }

    fn latest_first(&self, start: usize) -> impl Iterator<Item = &Link> {
        std::iter::successors(self.latest.as_deref(), |link| link.earlier.as_deref())
            .take(self.len - start)
    }

    /// All but the first `start`, the earliest first.
    pub fn since(&self, start: usize) -> Vec<&Link> {
        let mut links = Vec::from_iter(self.latest_first(start));
        links.reverse();
        links
    }

    /// Of the links from `start` on that count.
    pub fn digest(&self, start: usize, counts: impl Fn(&Link) -> bool) -> Digest {
        let links = self.latest_first(start).filter(|link| counts(link));
        links.fold(Digest::default(), |digest, link| digest.then(link.entry.digest()))
    }

    /// Equal where the seat remembers the same.
    pub fn memory_of(&self, seat: Seat) -> Digest {
        self.digest(0, |link| {
            link.seen_by.contains(seat) && !matches!(link.entry, Entry::Glance(_))
        })
    }

    /// Whether it has all of `earlier` at its start.
    pub fn continues(&self, earlier: &Self) -> bool {
        let Some(last) = &earlier.latest else { return true };
        earlier.len <= self.len
            && self
                .latest_first(earlier.len - 1)
                .last()
                .is_some_and(|link| std::ptr::eq(link, &**last))
    }
}
