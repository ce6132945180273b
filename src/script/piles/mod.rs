//! The piles of cards in a scripted game, and who sees each.

mod cards;
mod dealer;
mod label;
mod listing;
mod moving;
#[cfg(test)]
mod tests;
mod witness;

use std::rc::Rc;

use cards::Cards;
pub use dealer::{Dealer, Done, Tabletop};
pub use label::{Label, Ware, identity};
pub use moving::MAX_CARDS;

use crate::game::{Digest, Seat, Seats};

#[derive(Debug, Clone, Copy, PartialEq)]
enum SeenBy {
    All,
    Nobody,
    Only(Seat),
}

impl SeenBy {
    fn seats(self) -> Seats {
        match self {
            Self::All => Seats::ANY,
            Self::Nobody => Seats::default(),
            Self::Only(seat) => Seats::from_iter([seat]),
        }
    }
}

#[derive(Clone)]
struct Pile {
    name: Rc<Label>,
    seen_by: SeenBy,
    cards: Cards,
}

/// By the dealer's number for each name, on which no result may depend. Copies share each pile until
/// it changes.
#[derive(Clone, Default)]
pub struct Piles(Vec<Option<Rc<Pile>>>);

const MADE: &str = "the dealer has checked that there is such a pile";

impl Piles {
    /// One deck that nobody sees need hide nothing, as all may know what is left in it.
    pub fn hide_anything(&self, seats: usize) -> bool {
        let secrets = self.iter().map(|pile| match pile.seen_by {
            SeenBy::Nobody => 1,
            SeenBy::Only(_) if seats > 1 => 2,
            _ => 0,
        });
        secrets.sum::<u32>() > 1
    }

    /// The sizes of those that some seat cannot see.
    pub fn hidden_sizes(&self, seats: usize) -> impl Iterator<Item = u32> {
        let is_hidden =
            move |pile: &&Pile| Seat::all(seats).any(|seat| !pile.seen_by.seats().contains(seat));
        self.iter().filter(is_hidden).map(|pile| pile.cards.size)
    }

    pub fn digest(&self) -> Digest {
        self.iter().fold(Digest::default(), |sum, pile| {
            let Cards { kinds, top, bottom, .. } = &pile.cards;
            let start = pile.name.digest.with(pile.seen_by.seats().bits().into());
            let fixed = top.iter().chain(bottom).map(|card| card.digest);
            let start = fixed.fold(start.with(top.len() as u64), Digest::then);
            sum.and(kinds.iter().fold(start, |digest, (card, copies)| {
                digest.then(card.digest).with((*copies).into())
            }))
        })
    }

    pub fn digest_of_sizes(&self) -> Digest {
        let sizes = self.iter().map(|pile| pile.name.digest.with(pile.cards.size.into()));
        sizes.fold(Digest::default(), Digest::and)
    }

    /// In no fixed order.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&place| self.has(place))
    }

    /// Each with its copies.
    pub fn kinds(&self, place: usize) -> &[(Rc<Label>, u32)] {
        &self.pile(place).cards.kinds
    }

    /// The cards whose places on top are fixed, from the top down.
    pub fn top(&self, place: usize) -> &[Rc<Label>] {
        &self.pile(place).cards.top
    }

    pub fn by_name(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(self.numbers());
        places.sort_by(|&one, &other| self.name(one).order(self.name(other)));
        places
    }

    pub fn name(&self, place: usize) -> &Label {
        &self.pile(place).name
    }

    #[inline(always)]
    pub fn size(&self, place: usize) -> u32 {
        self.pile(place).cards.size
    }

    pub fn is_seen_by(&self, place: usize, seat: Seat) -> bool {
        self.pile(place).seen_by.seats().contains(seat)
    }

    /// The seat that alone sees the pile, or whose number is in its name as in `hand2`.
    pub fn owner(&self, place: usize, seats: usize) -> Option<Seat> {
        if let SeenBy::Only(seat) = self.pile(place).seen_by {
            return Some(seat);
        }
        let (stem, number) = self.name(place).stem?;
        let goes_further = self.iter().any(|pile| pile.name.stem == Some((stem, seats + 1)));
        ((1..=seats).contains(&number) && !goes_further).then(|| Seat(number as u8 - 1))
    }

    fn iter(&self) -> impl Iterator<Item = &Pile> {
        self.0.iter().flatten().map(|pile| &**pile)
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

    /// `expected` is how many piles there may come to be.
    fn make(&mut self, place: usize, expected: usize, name: Rc<Label>, seen_by: SeenBy) {
        self.0.resize(self.0.len().max(expected), None);
        self.0[place] = Some(Rc::new(Pile { name, seen_by, cards: Cards::default() }));
    }

    /// Into the middle.
    fn move_all(&mut self, from: usize, to: usize) {
        let mut moved = std::mem::take(self.cards(from));
        moved.shuffle();
        let target = self.cards(to);
        if target.size < moved.size && !target.has_order() {
            std::mem::swap(target, &mut moved);
        }
        moved.kinds.drain(..).for_each(|(card, copies)| target.put(card, copies));
        if from != to {
            // The emptied list keeps its room for the next cards.
            self.cards(from).kinds = moved.kinds;
        }
    }
}
