//! The piles of cards in a scripted game, and who sees each.
//!
//! A pile has no order: it counts its copies of each card, and dealing picks one at random.

mod dealer;
mod label;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use dealer::Dealer;
use label::{Address, Label};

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
        let mut so_far = 0;
        let passed = self.kinds.iter().take_while(|(_, copies)| {
            so_far += copies;
            so_far <= before
        });
        self.take(passed.count())
    }
}

#[derive(Clone)]
struct Pile {
    name: Rc<Label>,
    seen_by: SeenBy,
    /// The first name among the piles with which cards have passed unseen.
    pool: Rc<Label>,
    cards: Cards,
}

impl Pile {
    fn is_seen_by(&self, seat: Seat) -> bool {
        [SeenBy::All, SeenBy::Only(seat)].contains(&self.seen_by)
    }
}

/// In order of their names. Copies share each pile until it changes.
#[derive(Clone, Default)]
pub struct Piles(Vec<(Address, Rc<Pile>)>);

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
    pub fn redeal(&mut self, seat: Seat, chance: &mut impl Chance) {
        let unseen: Vec<usize> =
            (0..self.0.len()).filter(|&place| !self.pile(place).is_seen_by(seat)).collect();
        let (mut pools, mut wants) = (vec![Cards::default(); self.0.len()], Vec::new());
        for place in unseen {
            let pool = self
                .find(Address::of(&self.pile(place).pool.value))
                .expect("a pool is named after a pile");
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
        self.iter().fold(Digest::default(), |digest, pile| {
            let seen_by = match pile.seen_by {
                SeenBy::All => 0,
                SeenBy::Nobody => 1,
                SeenBy::Only(seat) => 2 + u64::from(seat.0),
            };
            let digest = digest.then(pile.name.digest).then(pile.pool.digest).with(seen_by);
            let start = digest.with(pile.cards.size.into());
            (pile.cards.kinds.iter()).fold(start, |digest, (card, copies)| {
                digest.then(card.digest).with((*copies).into())
            })
        })
    }

    fn iter(&self) -> impl Iterator<Item = &Pile> {
        self.0.iter().map(|(_, pile)| &**pile)
    }

    #[inline]
    fn find(&self, name: Address) -> Option<usize> {
        self.0.iter().position(|&(known, _)| known == name)
    }

    fn pile(&self, place: usize) -> &Pile {
        &self.0[place].1
    }

    fn cards(&mut self, place: usize) -> &mut Cards {
        &mut Rc::make_mut(&mut self.0[place].1).cards
    }

    /// The name is a new one.
    fn make(&mut self, name: Rc<Label>, seen_by: SeenBy) {
        let place = self.0.partition_point(|(_, pile)| pile.name.order(&name).is_lt());
        let pile = Pile { pool: name.clone(), name, seen_by, cards: Cards::default() };
        self.0.insert(place, (Address::of(&pile.name.value), Rc::new(pile)));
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
    fn link(&mut self, from: usize, to: usize) {
        let [from, to] = [from, to].map(|place| self.pile(place));
        if from.seen_by == SeenBy::All
            || to.seen_by == SeenBy::All
            || Rc::ptr_eq(&from.pool, &to.pool)
        {
            return;
        }
        let (mut kept, mut dropped) = (from.pool.clone(), to.pool.clone());
        if dropped.order(&kept).is_lt() {
            std::mem::swap(&mut kept, &mut dropped);
        }
        for (_, pile) in self.0.iter_mut().filter(|(_, pile)| Rc::ptr_eq(&pile.pool, &dropped)) {
            Rc::make_mut(pile).pool = kept.clone();
        }
    }
}
