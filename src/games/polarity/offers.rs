//! The candidate moves of a decision. A table has endless spots, so a few are drawn at random.

use wide::f32x4;

use super::table::{DIRECTIONS, Model, Piece, RADIUS, SLOTS, Slot, Spot, Spots, Table};
use crate::game::{Chance, Seat};

/// A disc whose centre is farther out than this lies over the line.
const RIM: f32 = RADIUS - 0.5;

const LEANS: usize = 12;
pub const PLACES: usize = 12;

/// Spots are drawn up to the first many times, or up to the second while none is legal.
const DRAWS: usize = 36;
const DRAWS_FOR_ONE: usize = 192;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Lean {
        base: Slot,
        aim: Spot,
    },
    Convert(Slot),
    DropOn(Slot),
    Pass,
    SetTower(Spot),
    /// Of an action disc that lies alone on a base.
    SendBack,
    LetItLie,
}

#[derive(Debug, Clone)]
pub struct Offers {
    moves: [Move; 16],
    count: usize,
}

impl Offers {
    pub fn of(moves: impl IntoIterator<Item = Move>) -> Self {
        let mut offers = Self { moves: [Move::Pass; 16], count: 0 };
        moves.into_iter().for_each(|offer| offers.add(offer));
        offers
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves[..self.count]
    }

    fn add(&mut self, offer: Move) {
        self.moves[self.count] = offer;
        self.count += 1;
    }

    /// Places for a tower: anywhere well inside the circle and away from the red disc.
    pub fn for_tower(chance: &mut impl Chance) -> Self {
        let (inner, outer) = (2.5, RADIUS - 1.0);
        let mut place = || {
            let radius =
                (inner * inner + (outer * outer - inner * inner) * chance.uniform() as f32).sqrt();
            Move::SetTower(Spot::default().moved(Spot::heading(chance.below(DIRECTIONS)), radius))
        };
        Self::of((0..PLACES).map(|_| place()))
    }

    /// Spots are drawn in rounds of as many as are still wanted, and each round is judged at once.
    #[inline(always)]
    fn draw_leans(&mut self, table: &Table, model: &Model, player: Seat, chance: &mut impl Chance) {
        let Some(first) = table.bases(player).next() else { return };
        let mut bases = [first; SLOTS];
        let count =
            table.bases(player).zip(&mut bases).map(|(base, place)| *place = base).count() as u32;
        let (mut spots, mut round) = (Spots::default(), [(0, first, Spot::default()); LEANS]);
        let (mut taken, mut draws) = (Taken::default(), 0);
        while self.count < LEANS && draws < if self.count == 0 { DRAWS_FOR_ONE } else { DRAWS } {
            let wanted = (LEANS - self.count).min(DRAWS.saturating_sub(draws).max(1));
            draws += wanted;
            for (place, lean) in round[..wanted].iter_mut().enumerate() {
                let drawn = chance.below(count * DIRECTIONS);
                let base = bases[(drawn / DIRECTIONS) as usize];
                *lean = (drawn, base, aim(table, model, base, Spot::heading(drawn % DIRECTIONS)));
                spots.set(place, lean.2);
            }
            let free = match wanted {
                ..=4 => free_spots::<1>(table, &spots),
                5..=8 => free_spots::<2>(table, &spots),
                _ => free_spots::<3>(table, &spots),
            };
            for (place, &(drawn, base, aim)) in round[..wanted].iter().enumerate() {
                // A spot that is not legal is written over by the next.
                let is_legal = taken.is_new(drawn, self.count) & (free >> place & 1 == 1);
                self.moves[self.count] = Move::Lean { base, aim };
                self.count += usize::from(is_legal);
            }
        }
    }

    /// Twelve spots to lean, one that crowds the opponent, a conversion, and a drop on a base of each colour.
    pub fn for_action(
        table: &Table,
        model: &Model,
        player: Seat,
        chance: &mut impl Chance,
    ) -> Self {
        let mut offers = Self::of([]);
        offers.draw_leans(table, model, player, chance);
        let theirs = table.bases(player.opponent());
        let target = { theirs }
            .nth(chance.below(theirs.count().max(1) as u32) as usize)
            .map(|base| table.spot(base));
        let crowding = target.and_then(|target| {
            // Distances are not negative, so their bits are in their order.
            let distance = |&base: &Slot| table.spot(base).distance(target).to_bits();
            let base = table.bases(player).min_by_key(distance)?;
            let aim = aim(table, model, base, table.spot(base).towards(target));
            is_free(table, aim, 0).then_some(Move::Lean { base, aim })
        });
        let crowding = crowding.filter(|offer| !offers.moves().contains(offer));
        crowding
            .into_iter()
            .chain(conversion(table, model, player, chance))
            .for_each(|offer| offers.add(offer));
        if offers.count == 0 {
            offers.add(Move::Pass);
        }
        if !model.faultless {
            drops(table, player).for_each(|offer| offers.add(offer));
        }
        offers
    }
}

/// The draws behind the offers so far.
#[derive(Default)]
struct Taken {
    draws: [u32; 16],
    /// Two bits for each draw, which spare most draws a look at the rest.
    marks: [u64; 2],
}

impl Taken {
    /// Whether it is none of the first `count`. It is kept as the one after those.
    #[inline(always)]
    fn is_new(&mut self, drawn: u32, count: usize) -> bool {
        let marks = [drawn, drawn / 64].map(|bits| 1 << (bits % 64));
        let is_marked = (self.marks[0] & marks[0] != 0) & (self.marks[1] & marks[1] != 0);
        self.marks = [0, 1].map(|half| self.marks[half] | marks[half]);
        self.draws[count] = drawn;
        !is_marked || !self.draws[..count].contains(&drawn)
    }
}

/// A bit for each of the first `4 × N` spots that is in the ring, and a diameter or more from all pieces.
#[inline(always)]
fn free_spots<const N: usize>(table: &Table, spots: &Spots) -> u32 {
    let (room, radii) =
        (table.room::<N>(spots, table.all()), spots.squared_distances::<N>(Spot::default()));
    (0..N).fold(0, |free, four| {
        let is_free = room[four].simd_ge(f32x4::ONE) & radii[four].simd_le(f32x4::splat(RIM * RIM));
        free | is_free.to_bitmask() << (4 * four)
    })
}

#[inline(always)]
fn aim(table: &Table, model: &Model, base: Slot, heading: Spot) -> Spot {
    table.spot(base).moved(heading, model.lean(table.piece(base).discs()))
}

/// Wholly inside the circle, and a diameter or more from the red disc.
#[inline(always)]
fn is_in_the_ring(at: Spot) -> bool {
    (at.squared() >= 1.0) & (at.squared() <= RIM * RIM)
}

/// And a diameter or more from all but `besides` pieces.
#[inline(always)]
fn is_free(table: &Table, at: Spot, besides: usize) -> bool {
    is_in_the_ring(at) && table.crowd(at) <= besides
}

/// The first of the player's leaners, from one at random, that has room to land.
fn conversion(
    table: &Table,
    model: &Model,
    player: Seat,
    chance: &mut impl Chance,
) -> Option<Move> {
    let start = chance.below(table.leaners().count().max(1) as u32) as usize;
    let mut leaners = table.leaners().skip(start).chain(table.leaners().take(start));
    let has_room = |&leaner: &Slot| {
        table.piece(leaner).owner() == Some(player) && {
            let at = table.conversion_spot(leaner, model);
            is_free(table, at, usize::from(at.distance(table.spot(leaner)) < 1.0))
        }
    };
    leaners.find(has_room).map(Move::Convert)
}

/// On the opponent's base with the most leaners, and on the player's own.
fn drops(table: &Table, player: Seat) -> impl Iterator<Item = Move> {
    let mut loads = [0u8; SLOTS];
    for leaner in table.leaners() {
        if let Piece::Leaner { on, .. } = table.piece(leaner) {
            loads[on.index()] += 1;
        }
    }
    [player.opponent(), player].into_iter().filter_map(move |owner| {
        table.bases(owner).max_by_key(|base| loads[base.index()]).map(Move::DropOn)
    })
}
