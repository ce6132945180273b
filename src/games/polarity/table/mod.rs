//! The table: where each piece lies, and how magnets move them. It knows no rule of the game.

mod model;
#[cfg(test)]
mod tests;
mod throw;

pub use model::{DIRECTIONS, Hand, Model, RADIUS, Spot};
pub use throw::{Throw, Thrown};

use wide::f32x4;

use super::facts::Line;
use crate::game::Seat;

/// Room for every disc as a piece of its own.
pub const SLOTS: usize = 52;

/// Where the foundations are laid.
const RING: f32 = 5.8;

/// How far a leaner's foot is from its centre, away from its base.
const FOOT: f32 = 0.4;

/// An empty slot lies here, out of everything's reach, so that sweeps need not skip it.
const NOWHERE: f32 = 1e6;

/// Names a piece for as long as it is on the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot(u8);

/// A set of slots, which gives them in rising order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Slots(u64);

impl Iterator for Slots {
    type Item = Slot;

    #[inline]
    fn next(&mut self) -> Option<Slot> {
        let lowest = (self.0 != 0).then(|| Slot(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }

    #[inline]
    fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Slots {
    #[inline]
    pub fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    #[inline]
    pub fn but(self, slot: Option<Slot>) -> Self {
        Self(self.0 & !slot.map_or(0, |slot| 1 << slot.0))
    }

    #[inline]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl Slot {
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    /// A foundation if it is one disc, and otherwise a tower.
    Base {
        owner: Seat,
        discs: u8,
    },
    Leaner {
        owner: Seat,
        on: Slot,
    },
    /// Discs that touch, as one pile.
    Group {
        discs: u8,
    },
}

impl Piece {
    pub fn discs(self) -> u8 {
        match self {
            Self::Base { discs, .. } | Self::Group { discs } => discs,
            Self::Leaner { .. } => 1,
        }
    }

    pub fn owner(self) -> Option<Seat> {
        match self {
            Self::Base { owner, .. } | Self::Leaner { owner, .. } => Some(owner),
            Self::Group { .. } => None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Table {
    x: [f32; SLOTS],
    y: [f32; SLOTS],
    pieces: [Piece; SLOTS],
    /// The bases of each seat, the leaners, and the groups.
    kinds: [u64; 4],
}

/// Up to sixteen spots side by side, so that one sweep of the table serves them all.
#[derive(Default)]
pub struct Spots {
    x: [f32; 16],
    y: [f32; 16],
}

impl Spots {
    #[inline(always)]
    pub fn set(&mut self, place: usize, at: Spot) {
        (self.x[place], self.y[place]) = (at.x, at.y);
    }

    /// From the first `4 × N` of them to a point.
    #[inline(always)]
    pub fn squared_distances<const N: usize>(&self, to: Spot) -> [f32x4; N] {
        std::array::from_fn(|four| {
            let [x, y] = [&self.x, &self.y].map(|column| f32x4::new(column.as_chunks().0[four]));
            (to.x - x) * (to.x - x) + (to.y - y) * (to.y - y)
        })
    }
}

impl Table {
    /// Foundations alternate in colour, evenly spaced on a ring.
    pub fn new(foundations: u32) -> Self {
        let pieces = [Piece::Group { discs: 0 }; SLOTS];
        let mut table = Self { x: [NOWHERE; SLOTS], y: [NOWHERE; SLOTS], pieces, kinds: [0; 4] };
        for place in 0..2 * foundations {
            let at =
                Spot::default().moved(Spot::heading(place * DIRECTIONS / (2 * foundations)), RING);
            table.put(at, Piece::Base { owner: Seat(place as u8 % 2), discs: 1 });
        }
        table
    }

    #[inline]
    pub fn all(&self) -> Slots {
        Slots(self.flats().0 | self.leaners().0)
    }

    #[inline]
    pub fn flats(&self) -> Slots {
        Slots(self.kinds[0] | self.kinds[1] | self.groups().0)
    }

    #[inline]
    pub fn bases(&self, owner: Seat) -> Slots {
        Slots(self.kinds[owner.index() & 1])
    }

    #[inline]
    pub fn leaners(&self) -> Slots {
        Slots(self.kinds[2])
    }

    #[inline]
    pub fn groups(&self) -> Slots {
        Slots(self.kinds[3])
    }

    #[inline]
    pub fn piece(&self, slot: Slot) -> Piece {
        self.pieces[slot.index()]
    }

    #[inline]
    pub fn spot(&self, slot: Slot) -> Spot {
        Spot { x: self.x[slot.index()], y: self.y[slot.index()] }
    }

    pub fn resting_on(&self, base: Slot) -> Slots {
        let rests =
            |&leaner: &Slot| matches!(self.piece(leaner), Piece::Leaner { on, .. } if on == base);
        Slots(self.leaners().filter(rests).fold(0, |set, leaner| set | 1 << leaner.0))
    }

    pub fn put(&mut self, at: Spot, piece: Piece) -> Slot {
        let slot = Slot(self.all().0.trailing_ones() as u8);
        self.place(slot, at);
        self.change(slot, piece);
        slot
    }

    fn place(&mut self, slot: Slot, at: Spot) {
        (self.x[slot.index()], self.y[slot.index()]) = (at.x, at.y);
    }

    /// The piece stays where it is, and whatever rests on it stays too.
    pub fn change(&mut self, slot: Slot, piece: Piece) {
        let kind = match piece {
            Piece::Base { owner, .. } => owner.index(),
            Piece::Leaner { .. } => 2,
            Piece::Group { .. } => 3,
        };
        self.kinds = self.kinds.map(|set| set & !(1 << slot.0));
        self.kinds[kind] |= 1 << slot.0;
        self.pieces[slot.index()] = piece;
    }

    /// Takes off a piece on which nothing rests, and disturbs nothing. Gives its discs.
    pub fn take(&mut self, slot: Slot) -> u8 {
        self.kinds = self.kinds.map(|set| set & !(1 << slot.0));
        self.place(slot, Spot { x: NOWHERE, y: NOWHERE });
        self.piece(slot).discs()
    }

    /// How many pieces have their centre within a diameter of a spot.
    #[inline(always)]
    pub fn crowd(&self, at: Spot) -> usize {
        self.x
            .iter()
            .zip(&self.y)
            .map(|(&x, &y)| u32::from(Spot { x, y }.moved(at, -1.0).squared() < 1.0))
            .sum::<u32>() as usize
    }

    /// From each of the first `4 × N` spots, the square of the distance to the red disc or to the
    /// nearest of these pieces.
    #[inline(always)]
    pub fn room<const N: usize>(&self, spots: &Spots, among: Slots) -> [f32x4; N] {
        let mut nearest = spots.squared_distances::<N>(Spot::default());
        for slot in among {
            let squares = spots.squared_distances::<N>(self.spot(slot));
            nearest = std::array::from_fn(|four| nearest[four].fast_min(squares[four]));
        }
        nearest
    }

    /// The pieces whose centres may be within `reach` of a spot. None that are is left out.
    #[inline(always)]
    pub fn near(&self, at: Spot, reach: f32) -> Slots {
        let (limit, mut near) = (f32x4::splat(1.001 * reach * reach), 0);
        for (four, (&x, &y)) in self.x.as_chunks().0.iter().zip(self.y.as_chunks().0).enumerate() {
            let (x, y) = (f32x4::new(x) - at.x, f32x4::new(y) - at.y);
            near |= u64::from((x * x + y * y).simd_lt(limit).to_bitmask()) << (4 * four);
        }
        Slots(near)
    }

    /// The distance to the nearest of these pieces, or to the red disc.
    pub fn clearance(&self, at: Spot, from: impl Iterator<Item = Slot>) -> f32 {
        from.map(|slot| self.spot(slot).moved(at, -1.0).squared())
            .fold(at.squared(), f32::min)
            .sqrt()
    }

    pub fn is_out(&self, slot: Slot, line: Line) -> bool {
        let at = self.spot(slot);
        match (line, self.piece(slot)) {
            (Line::Centre, _) => at.radius() > RADIUS,
            (Line::Footing, Piece::Leaner { on, .. }) => {
                at.moved(self.spot(on).towards(at), FOOT).radius() > RADIUS
            }
            (Line::Footing, _) => at.radius() > RADIUS + 0.5,
        }
    }

    pub fn first_out(&self, line: Line) -> Option<Slot> {
        self.all().find(|&slot| self.is_out(slot, line))
    }

    pub fn discs_in_towers(&self, owner: Seat) -> u8 {
        self.bases(owner).map(|base| self.piece(base).discs()).filter(|&discs| discs > 1).sum()
    }

    /// Where a leaner lands if it is converted without error.
    pub fn conversion_spot(&self, leaner: Slot, model: &Model) -> Spot {
        let Piece::Leaner { on, .. } = self.piece(leaner) else {
            unreachable!("only a leaner is converted");
        };
        self.spot(on).moved(
            self.spot(on).towards(self.spot(leaner)),
            model.conversion(self.piece(on).discs()),
        )
    }
}
