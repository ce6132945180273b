//! The cards of one pile: a shuffled middle, with any cards whose place is fixed above and below it.

use std::rc::Rc;

use super::Label;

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
    /// Into the middle.
    pub fn put(&mut self, card: Rc<Label>, copies: u32) {
        self.size += copies;
        // A short list is sooner searched for the very card than by its spelling.
        let seen = self.kinds.iter().take(16).position(|(kind, _)| Rc::ptr_eq(kind, &card));
        match seen.map_or_else(|| self.kinds.binary_search_by(|(kind, _)| kind.order(&card)), Ok) {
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
        let (mut so_far, mut passed) = (0, 0);
        let mut pass = |copies: u32| {
            so_far += copies;
            passed += usize::from(so_far <= before);
        };
        if self.has_order() {
            self.middle().for_each(|(_, copies)| pass(copies));
        } else {
            self.kinds.iter().for_each(|(_, copies)| pass(*copies));
        }
        passed
    }

    pub fn kind_of(&self, card: &Rc<Label>) -> usize {
        self.kinds.iter().position(|(kind, _)| Rc::ptr_eq(kind, card)).expect("the pile has it")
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
