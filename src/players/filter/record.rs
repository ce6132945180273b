//! Who was offered which subject in one game, and who took it.

use crate::game::{MAX_SEATS, Seat, Seats};

/// What became of one card or answer.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fate {
    pub offered_to: Seats,
    pub taken_by: Seats,
    /// By seat: the times that it was taken, and those of them in which some move did not take it.
    pub copies: [u16; MAX_SEATS],
    pub picks: [u16; MAX_SEATS],
    /// The choices that had moves with it and without, and how many of them a random player would have picked it in.
    pub offers: u32,
    pub by_chance: f32,
    /// The times that it was taken while a dearer card was on offer.
    pub over_dearer: u32,
    /// The choices that came before each seat's first copy, added up.
    pub choices_before: u32,
}

#[derive(Debug, Clone)]
pub struct Record {
    /// Both are by subject.
    prices: Vec<Option<u32>>,
    pub fates: Vec<Fate>,
    pub choices: u32,
    /// Only these seats' choices are noted, if any are named.
    pub watched: Option<Seats>,
    /// By subject, the moves of the present choice that take it. It is all 0 between choices.
    moves_with: Vec<u32>,
}

impl Record {
    pub fn new(prices: &[Option<u32>]) -> Self {
        let (fates, moves_with) = (vec![Fate::default(); prices.len()], vec![0; prices.len()]);
        Self { prices: prices.into(), fates, choices: 0, watched: None, moves_with }
    }

    pub fn clear(&mut self) {
        self.fates.fill(Fate::default());
        self.choices = 0;
    }

    /// The seat has made one of so many moves. `taken` is from [`super::Takes::list`].
    pub fn note(&mut self, seat: Seat, chosen: usize, moves: usize, taken: &[(usize, usize)]) {
        let this_seat = Seats::from_iter([seat]);
        let taken = if self.watched.is_none_or(|seats| seats.contains(seat)) { taken } else { &[] };
        taken.iter().for_each(|&(_, subject)| self.moves_with[subject] += 1);
        for &(_, subject) in taken {
            let with = std::mem::take(&mut self.moves_with[subject]) as usize;
            if with == 0 {
                continue;
            }
            let (fate, price) = (&mut self.fates[subject], self.prices[subject]);
            fate.offered_to = fate.offered_to.or(this_seat);
            if with < moves {
                fate.offers += 1;
                fate.by_chance += with as f32 / moves as f32;
            }
            if !taken.contains(&(chosen, subject)) {
                continue;
            }
            if !fate.taken_by.contains(seat) {
                fate.choices_before += self.choices;
            }
            fate.taken_by = fate.taken_by.or(this_seat);
            fate.copies[seat.index()] = fate.copies[seat.index()].saturating_add(1);
            fate.picks[seat.index()] =
                fate.picks[seat.index()].saturating_add((with < moves).into());
            let is_dearer = |&(_, other): &(usize, usize)| self.prices[other] > price;
            fate.over_dearer += u32::from(price.is_some() && taken.iter().any(is_dearer));
        }
        self.choices += 1;
    }
}
