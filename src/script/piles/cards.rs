//! The cards of one pile: a shuffled middle, with any cards whose place is fixed above and below it.

use std::rc::Rc;

use super::Label;

/// So many kinds are sooner gone through than searched.
const SHORT: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Top,
    Middle,
    Bottom,
}

#[derive(Clone, Default)]
pub struct Cards {
    /// Each kind with its copies, in order. They include those of `top` and `bottom`.
    pub kinds: Vec<(Rc<Label>, u32)>,
    pub size: u32,
    /// Both from the top of the pile down.
    pub top: Vec<Rc<Label>>,
    pub bottom: Vec<Rc<Label>>,
}

impl Cards {
    /// The card's place among the kinds, or the place that it would take.
    #[inline(always)]
    pub fn place_of(&self, card: &Rc<Label>) -> Result<usize, usize> {
        let is_before = |(kind, _): &(Rc<Label>, u32)| kind.rank < card.rank;
        let mut place = if self.kinds.len() <= SHORT {
            self.kinds.iter().filter(|kind| is_before(kind)).count()
        } else {
            self.place_in_long_pile(card)
        };
        while let Some((kind, _)) = self.kinds.get(place).filter(|(kind, _)| kind.rank == card.rank)
        {
            if Rc::ptr_eq(kind, card) {
                return Ok(place);
            } else if kind.order(card).is_gt() {
                break;
            }
            place += 1;
        }
        Err(place)
    }

    fn place_in_long_pile(&self, card: &Label) -> usize {
        let is_before = |(kind, _): &(Rc<Label>, u32)| kind.order(card).is_lt();
        let last = card.last_place.get().min(self.kinds.len());
        let (earlier, later) = self.kinds.split_at(last);
        if earlier.last().is_none_or(is_before) && !later.first().is_some_and(is_before) {
            return last;
        }
        card.last_place.set(self.kinds.partition_point(is_before));
        card.last_place.get()
    }

    /// Into the middle.
    #[inline]
    pub fn put(&mut self, card: Rc<Label>, copies: u32) {
        self.size += copies;
        match self.place_of(&card) {
            Ok(place) => self.kinds[place].1 += copies,
            Err(place) => self.kinds.insert(place, (card, copies)),
        }
    }

    pub fn put_at(&mut self, card: Rc<Label>, depth: Depth) {
        match depth {
            Depth::Top => self.top.insert(0, card.clone()),
            Depth::Middle => {}
            Depth::Bottom => self.bottom.push(card.clone()),
        }
        self.put(card, 1);
    }

    #[inline(always)]
    pub fn has_order(&self) -> bool {
        !(self.top.is_empty() && self.bottom.is_empty())
    }

    pub fn shuffle(&mut self) {
        self.top.clear();
        self.bottom.clear();
    }

    /// With their copies, as in [`Self::kinds`].
    pub fn middle(&self) -> impl Iterator<Item = (&Rc<Label>, u32)> + Clone {
        self.kinds.iter().map(|(card, copies)| {
            let fixed = self.top.iter().chain(&self.bottom).filter(|other| Rc::ptr_eq(other, card));
            (card, copies - fixed.count() as u32)
        })
    }

    pub fn middle_size(&self) -> u32 {
        self.size - (self.top.len() + self.bottom.len()) as u32
    }

    /// The place among the kinds of the card with this many before it in the middle.
    #[inline]
    pub fn kind_after(&self, before: u32) -> usize {
        fn passed(copies: impl Iterator<Item = u32>, before: u32) -> usize {
            let mut so_far = 0;
            copies.fold(0, |passed, copies| {
                so_far += copies;
                passed + usize::from(so_far <= before)
            })
        }
        if self.has_order() {
            return passed(self.middle().map(|(_, copies)| copies), before);
        } else if self.size as usize == self.kinds.len() {
            return before as usize;
        }
        let (mut rest, mut before) = (&self.kinds[..], before);
        while let Some((first, later)) = rest.split_first_chunk::<SHORT>() {
            let Some(left) = before.checked_sub(first.iter().map(|(_, copies)| copies).sum())
            else {
                break;
            };
            (rest, before) = (later, left);
        }
        let skipped = self.kinds.len() - rest.len();
        skipped + passed(rest.iter().take(SHORT).map(|(_, copies)| *copies), before)
    }

    pub fn kind_of(&self, card: &Rc<Label>) -> usize {
        self.place_of(card).expect("the pile has it")
    }

    /// The topmost card of the kind at this place.
    #[inline]
    pub fn take(&mut self, place: usize) -> Rc<Label> {
        if self.has_order() {
            let (card, in_middle) = self.middle().nth(place).expect("there is such a kind");
            let find = |cards: &[Rc<Label>]| cards.iter().position(|other| Rc::ptr_eq(other, card));
            match (find(&self.top), find(&self.bottom)) {
                (Some(depth), _) => drop(self.top.remove(depth)),
                (None, Some(depth)) if in_middle == 0 => drop(self.bottom.remove(depth)),
                _ => {}
            }
        }
        self.size -= 1;
        let (card, copies) = &mut self.kinds[place];
        *copies -= 1;
        if *copies > 0 { card.clone() } else { self.kinds.remove(place).0 }
    }

    /// Sorted.
    pub fn each(&self) -> impl Iterator<Item = &Rc<Label>> {
        self.kinds.iter().flat_map(|(card, copies)| std::iter::repeat_n(card, *copies as usize))
    }
}
