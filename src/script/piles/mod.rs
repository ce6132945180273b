//! The piles of cards in a scripted game, and who sees each.
//!
//! A pile has no order: it counts its copies of each card, and dealing picks one at random.

mod dealer;
mod label;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use dealer::Dealer;
use label::Label;

use crate::game::{Chance, Digest, Seat};

#[derive(Debug, Clone, Copy, PartialEq)]
enum SeenBy {
    All,
    Nobody,
    Only(Seat),
}

#[derive(Clone, Default)]
struct Cards {
    /// Each kind with its copies, in order.
    kinds: Vec<(Rc<Label>, u32)>,
    size: u32,
}

impl Cards {
    fn put(&mut self, card: Rc<Label>, copies: u32) {
        self.size += copies;
        // A short list is sooner searched for the very card than by its spelling.
        let seen = self.kinds.iter().take(16).position(|(kind, _)| Rc::ptr_eq(kind, &card));
        match seen.map_or_else(|| self.kinds.binary_search_by(|(kind, _)| kind.order(&card)), Ok) {
            Ok(place) => self.kinds[place].1 += copies,
            Err(place) => self.kinds.insert(place, (card, copies)),
        }
    }

    /// One card of the kind at this place.
    fn take(&mut self, place: usize) -> Rc<Label> {
        self.size -= 1;
        let (card, copies) = &mut self.kinds[place];
        *copies -= 1;
        if *copies > 0 { card.clone() } else { self.kinds.remove(place).0 }
    }

    /// The card with this many before it.
    fn take_after(&mut self, before: u32) -> Rc<Label> {
        let (mut so_far, mut passed) = (0, 0);
        for (_, copies) in &self.kinds {
            so_far += copies;
            passed += usize::from(so_far <= before);
        }
        self.take(passed)
    }
}

#[derive(Clone)]
struct Pile {
    name: Rc<Label>,
    seen_by: SeenBy,
    /// The first by name of the piles with which cards have passed unseen.
    pool: usize,
    cards: Cards,
}

impl Pile {
    fn is_seen_by(&self, seat: Seat) -> bool {
        [SeenBy::All, SeenBy::Only(seat)].contains(&self.seen_by)
    }
}

/// By the dealer's number for each name, on which no result may depend. Copies share each pile until
/// it changes.
#[derive(Clone, Default)]
pub struct Piles(Vec<Option<Rc<Pile>>>);

const MADE: &str = "the dealer has checked that there is such a pile";

impl Piles {
    /// A deck that nobody sees hides nothing, as it has no order, unless cards pass unseen.
    pub fn hide_anything(&self, seats: usize) -> bool {
        let secrets = self.iter().map(|pile| match pile.seen_by {
            SeenBy::Nobody => 1,
            SeenBy::Only(_) if seats > 1 => 2,
            _ => 0,
        });
        secrets.sum::<u32>() > 1
    }

    /// Deals anew, within each pool, the cards that the seat cannot see.
    pub fn determinize(&mut self, seat: Seat, chance: &mut impl Chance) {
        let (mut pools, mut wants) = (vec![Cards::default(); self.0.len()], Vec::new());
        for place in self.by_name() {
            let pile = self.pile(place);
            if pile.is_seen_by(seat) {
                continue;
            }
            let pool = pile.pool;
            let Cards { kinds, size } = std::mem::take(self.cards(place));
            kinds.into_iter().for_each(|(card, copies)| pools[pool].put(card, copies));
            wants.push((place, pool, size));
        }
        for (place, pool, size) in wants {
            let (loose, dealt) = (&mut pools[pool], self.cards(place));
            (0..size).for_each(|_| dealt.put(loose.take_after(chance.below(loose.size)), 1));
        }
    }

    pub fn digest(&self) -> Digest {
        self.iter().fold(Digest::default(), |sum, pile| {
            let seen_by = match pile.seen_by {
                SeenBy::All => 0,
                SeenBy::Nobody => 1,
                SeenBy::Only(seat) => 2 + u64::from(seat.0),
            };
            let start = pile.name.digest.then(self.pile(pile.pool).name.digest).with(seen_by);
            sum.and(pile.cards.kinds.iter().fold(start, |digest, (card, copies)| {
                digest.then(card.digest).with((*copies).into())
            }))
        })
    }

    fn iter(&self) -> impl Iterator<Item = &Pile> {
        self.0.iter().flatten().map(|pile| &**pile)
    }

    fn by_name(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.0.len()).filter(|&place| self.has(place)).collect();
        places.sort_by(|&one, &other| self.pile(one).name.order(&self.pile(other).name));
        places
    }

    #[inline(always)]
    fn has(&self, place: usize) -> bool {
        matches!(self.0.get(place), Some(Some(_)))
    }

    #[inline(always)]
    fn pile(&self, place: usize) -> &Pile {
        self.0[place].as_ref().expect(MADE)
    }

    #[inline(always)]
    fn cards(&mut self, place: usize) -> &mut Cards {
        &mut Rc::make_mut(self.0[place].as_mut().expect(MADE)).cards
    }

    fn make(&mut self, place: usize, name: Rc<Label>, seen_by: SeenBy) {
        self.0.resize(self.0.len().max(place + 1), None);
        self.0[place] = Some(Rc::new(Pile { name, seen_by, pool: place, cards: Cards::default() }));
    }

    fn move_all(&mut self, from: usize, to: usize) {
        let mut moved = std::mem::take(self.cards(from));
        let target = self.cards(to);
        if target.size < moved.size {
            std::mem::swap(target, &mut moved);
        }
        moved.kinds.drain(..).for_each(|(card, copies)| target.put(card, copies));
        if from != to {
            // The emptied list keeps its room for the next cards.
            self.cards(from).kinds = moved.kinds;
        }
        self.link(from, to);
    }

    /// Notes that cards have passed between two piles.
    #[inline(always)]
    fn link(&mut self, from: usize, to: usize) {
        let (from, to) = (self.pile(from), self.pile(to));
        if from.pool != to.pool && from.seen_by != SeenBy::All && to.seen_by != SeenBy::All {
            self.merge_pools(from.pool, to.pool);
        }
    }

    fn merge_pools(&mut self, mut kept: usize, mut dropped: usize) {
        if self.pile(dropped).name.order(&self.pile(kept).name).is_lt() {
            std::mem::swap(&mut kept, &mut dropped);
        }
        for pile in self.0.iter_mut().flatten().filter(|pile| pile.pool == dropped) {
            Rc::make_mut(pile).pool = kept;
        }
    }
}
