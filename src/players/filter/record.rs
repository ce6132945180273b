//! Who was offered which card in one game, and who took it.

use crate::game::{MAX_SEATS, Seat, Seats};

/// What became of one card.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fate {
    pub offered_to: Seats,
    pub taken_by: Seats,
    /// The seats that were offered the card, and had a move that did not take it.
    pub chosen_by: Seats,
    /// By seat.
    pub copies: [u16; MAX_SEATS],
    /// The choices that offered it beside a dearer card, and those in which it was taken.
    pub beside_dearer: u32,
    pub over_dearer: u32,
    /// The choices that came before each seat's first copy, added up.
    pub choices_before: u32,
}

#[derive(Debug, Clone)]
pub struct Record {
    /// Both are by card.
    prices: Vec<Option<u32>>,
    pub fates: Vec<Fate>,
    pub choices: u32,
}

impl Record {
    pub fn new(prices: &[Option<u32>]) -> Self {
        Self { prices: prices.into(), fates: vec![Fate::default(); prices.len()], choices: 0 }
    }

    pub fn clear(&mut self) {
        self.fates.fill(Fate::default());
        self.choices = 0;
    }

    /// The seat has made one of so many moves. `taken` is from [`super::Takes::list`].
    pub fn note(&mut self, seat: Seat, chosen: usize, moves: usize, taken: &[(usize, usize)]) {
        let dearest = taken.iter().filter_map(|&(_, card)| self.prices[card]).max();
        let this_seat = Seats::from_iter([seat]);
        for (place, &(_, card)) in taken.iter().enumerate() {
            if taken[..place].iter().any(|earlier| earlier.1 == card) {
                continue;
            }
            let has_dearer = self.prices[card].is_some() && self.prices[card] < dearest;
            let fate = &mut self.fates[card];
            fate.offered_to = fate.offered_to.or(this_seat);
            fate.beside_dearer += u32::from(has_dearer);
            if !taken.contains(&(chosen, card)) {
                continue;
            }
            if !fate.taken_by.contains(seat) {
                fate.choices_before += self.choices;
            }
            fate.taken_by = fate.taken_by.or(this_seat);
            fate.copies[seat.index()] = fate.copies[seat.index()].saturating_add(1);
            fate.over_dearer += u32::from(has_dearer);
            if (0..moves).any(|other| !taken.contains(&(other, card))) {
                fate.chosen_by = fate.chosen_by.or(this_seat);
            }
        }
        self.choices += 1;
    }
}
