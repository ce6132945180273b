//! Whether a longer training gains anything: its player takes the place of a shorter training's on one side
//! of the table, on the same dice.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;

use super::arena::Arena;
use crate::engine::Seed;
use crate::error::Result;
use crate::failure::caught;
use crate::game::{Chance, Features, Key, Sampler, Seat, Sides};
use crate::players::Reader;
use crate::players::learned::{Learned, Network};

/// A smaller gain is no gain. It is a part of an even share: 1 point with two seats.
const LEAST_GAIN: f64 = 0.02;

/// Pairs of games are played so many at a time, until the gain is known well enough, and up to so many.
const PAIRS: u64 = 500;
const MOST_PAIRS: u64 = 8000;

/// In standard errors: a gain is taken to be within this of its mean.
const MARGIN: f64 = 1.3;

/// One player has the seats of one side, and another has the rest.
struct Table {
    side: usize,
    sides: Sides,
    on_that_side: Learned,
    others: Learned,
    /// A seat of that side that had a choice.
    chooser: Option<Seat>,
}

impl Reader for Table {
    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        let is_on_that_side = self.sides.side_of(seat) == self.side;
        self.chooser = self.chooser.or(is_on_that_side.then_some(seat));
        let player = if is_on_that_side { &mut self.on_that_side } else { &mut self.others };
        player.choose(seat, features, luck)
    }
}

/// What the game with this number is worth to one side with the `longer` network, and with the `shorter`.
/// `None` if that side has no choice in it.
fn pair(
    arena: &dyn Arena,
    seed: Seed,
    game: u64,
    longer: &Arc<Network>,
    shorter: &Arc<Network>,
) -> Option<[f64; 2]> {
    let (context, sides) = (arena.context(game), arena.game_type().sides);
    let seat = Sampler::new(Key(game).with(Key(seed.0)).0).below(context.seats() as u32);
    let player =
        |network: &Arc<Network>| Learned::new((network.clone(), 1.0), context.clone(), 0, 0);
    let worth = |network| {
        let (side, on_that_side) = (sides.side_of(Seat(seat as u8)), player(network));
        let table = Table { side, sides, on_that_side, others: player(shorter), chooser: None };
        let table = Rc::new(RefCell::new(table));
        let (worths, _) = arena.play(seed, game, &(table.clone() as Rc<RefCell<dyn Reader>>));
        table.borrow().chooser.map(|seat| worths[seat.index()])
    };
    Some([worth(longer)?, worth(shorter)?])
}

/// Whether the `longer` network is shown to gain next to nothing over the `shorter`. Worths are in
/// multiples of `scale`. A side that always ends alike, and never ahead, has yet to start learning.
pub fn is_level(
    arena: &dyn Arena,
    seed: Seed,
    longer: &Arc<Network>,
    shorter: &Arc<Network>,
    scale: f64,
) -> Result<bool> {
    let least_gain = LEAST_GAIN * 2.0 / arena.context(0).seats().max(2) as f64 * scale;
    let mut pairs: Vec<[f64; 2]> = Vec::new();
    for first in (0..MOST_PAIRS).step_by(PAIRS as usize) {
        let play = |game| caught(|| pair(arena, seed, game, longer, shorter));
        for played in Vec::from_par_iter((first..first + PAIRS).into_par_iter().map(play)) {
            pairs.extend(played?);
        }
        let (count, gains) = (pairs.len() as f64, pairs.iter().map(|[now, before]| now - before));
        let gain = gains.clone().sum::<f64>() / count;
        let error = gains.map(|each| (each - gain) * (each - gain)).sum::<f64>().sqrt() / count;
        let has_not_begun = pairs.iter().all(|pair| pair[0] == pairs[0][0] && pair[0] <= 0.0);
        if has_not_begun || gain - MARGIN * error > least_gain {
            return Ok(false);
        } else if gain + MARGIN * error < least_gain {
            return Ok(true);
        }
    }
    Ok(false)
}
