//! The candidate moves of a decision. A table has endless spots, so a few are drawn at random.

use super::table::{DIRECTIONS, Model, Piece, RADIUS, SLOTS, Slot, Spot, Table};
use crate::game::{Chance, Seat};

const LEANS: usize = 12;
const PLACES: usize = 12;

/// Spots are drawn up to the first many times, or up to the second while none is legal.
const DRAWS: u32 = 36;
const DRAWS_FOR_ONE: u32 = 192;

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

    /// Twelve spots to lean, one that crowds the opponent, a conversion, and a drop on a base of each colour.
    pub fn for_action(
        table: &Table,
        model: &Model,
        player: Seat,
        chance: &mut impl Chance,
    ) -> Self {
        let (mut offers, mut bases) = (Self::of([]), [None; SLOTS]);
        let count =
            table.bases(player).zip(&mut bases).map(|(base, place)| *place = Some(base)).count()
                as u32;
        let lean = |base: Slot, heading: Spot| {
            let aim = table.spot(base).moved(heading, model.lean(table.piece(base).discs()));
            is_free(table, aim, 0.0).then_some(Move::Lean { base, aim })
        };
        let mut taken = [u32::MAX; LEANS];
        for draw in 0..DRAWS_FOR_ONE {
            if offers.count == LEANS || (draw >= DRAWS && offers.count > 0) || count == 0 {
                break;
            }
            let drawn = chance.below(count * DIRECTIONS);
            if let Some(offer) = bases[(drawn / DIRECTIONS) as usize]
                .and_then(|base| lean(base, Spot::heading(drawn % DIRECTIONS)))
                && !taken.contains(&drawn)
            {
                taken[offers.count] = drawn;
                offers.add(offer);
            }
        }

        let theirs = table.bases(player.opponent());
        let target = { theirs }
            .nth(chance.below(theirs.count().max(1) as u32) as usize)
            .map(|base| table.spot(base));
        let crowding = target.and_then(|target| {
            let distance = |&base: &Slot| table.spot(base).distance(target);
            let base = table.bases(player).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            lean(base, table.spot(base).towards(target))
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

/// Wholly inside the circle, and a diameter or more from the red disc and all but `besides` pieces.
#[inline(always)]
fn is_free(table: &Table, at: Spot, besides: f32) -> bool {
    (1.0..=(RADIUS - 0.5) * (RADIUS - 0.5)).contains(&at.squared()) && table.crowd(at) <= besides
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
            is_free(table, at, f32::from(at.distance(table.spot(leaner)) < 1.0))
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
