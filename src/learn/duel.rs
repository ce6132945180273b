//! What one network gains over another: it takes the other's place on one side of the table, on the same dice.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;

use super::arena::{Arena, Lesson};
use crate::engine::Seed;
use crate::error::Result;
use crate::failure::caught;
use crate::game::{Chance, Features, Key, Sampler, Seat, Sides};
use crate::players::Reader;
use crate::players::learned::{Learned, Network};

/// In standard errors: a gain is taken to be within this of its mean.
const MARGIN: f64 = 1.3;

/// Pairs of games are played so many at a time.
const PAIRS: u64 = 500;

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
    fn looks_ahead(&self, seat: Seat) -> bool {
        let is_on_that_side = self.sides.side_of(seat) == self.side;
        if is_on_that_side { &self.on_that_side } else { &self.others }.looks_ahead(seat)
    }

    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize {
        let is_on_that_side = self.sides.side_of(seat) == self.side;
        self.chooser = self.chooser.or(is_on_that_side.then_some(seat));
        let player = if is_on_that_side { &mut self.on_that_side } else { &mut self.others };
        player.choose(seat, features, luck)
    }
}

#[derive(Clone, Copy)]
pub struct Duel<'a> {
    pub arena: &'a dyn Arena,
    pub seed: Seed,
    /// The most pairs of games.
    pub pairs: u64,
}

/// In the arena's worths.
#[derive(Clone, Copy)]
pub struct Gain {
    pub mean: f64,
    pub margin: f64,
    /// What the side had with the holder.
    pub before: f64,
    /// A side that always ends alike, and never ahead, has yet to start learning.
    pub has_not_begun: bool,
}

impl Duel<'_> {
    /// What the game with this number is worth to one side with the `challenger`, and with the `holder`.
    /// `None` if that side has no choice in it.
    fn pair(self, game: u64, challenger: &Arc<Network>, holder: &Arc<Network>) -> Option<[f64; 2]> {
        let Self { arena, seed, .. } = self;
        let (context, sides) = (arena.context(game), arena.game_type().sides);
        let seat = Sampler::new(Key(game).with(Key(seed.0)).0).below(context.seats() as u32);
        let player =
            |network: &Arc<Network>| Learned::new((network.clone(), 1.0), context.clone(), 0, 0);
        let free = Lesson::free();
        let worth = |network| {
            let (side, on_that_side) = (sides.side_of(Seat(seat as u8)), player(network));
            let table = Table { side, sides, on_that_side, others: player(holder), chooser: None };
            let table = Rc::new(RefCell::new(table));
            let ended = arena.play(seed, game, &free, &(table.clone() as Rc<RefCell<dyn Reader>>));
            table.borrow().chooser.map(|seat| ended.worths[seat.index()])
        };
        Some([worth(challenger)?, worth(holder)?])
    }

    /// What the holder's side has to lose, where payoffs have this `scale`. It is at most an even share.
    pub fn at_stake(self, gain: Gain, scale: f64) -> f64 {
        let even = 2.0 / self.arena.context(0).seats().max(2) as f64;
        match self.arena.game_type().payoffs {
            Some(_) => even * scale,
            None => even.min(gain.before + 1.0),
        }
    }

    /// It stops early once the gain `is_known` well enough.
    pub fn gain(
        self,
        challenger: &Arc<Network>,
        holder: &Arc<Network>,
        is_known: impl Fn(Gain) -> bool,
    ) -> Result<Gain> {
        let mut pairs: Vec<[f64; 2]> = Vec::new();
        let mut gain = Gain { mean: 0.0, margin: 0.0, before: 0.0, has_not_begun: true };
        for first in (0..self.pairs).step_by(PAIRS as usize) {
            let play = |game| caught(|| self.pair(game, challenger, holder));
            for played in
                Vec::from_par_iter((first..self.pairs.min(first + PAIRS)).into_par_iter().map(play))
            {
                pairs.extend(played?);
            }
            let (count, gains) =
                (pairs.len().max(1) as f64, pairs.iter().map(|[now, before]| now - before));
            let mean = gains.clone().sum::<f64>() / count;
            let error = gains.map(|each| (each - mean) * (each - mean)).sum::<f64>().sqrt() / count;
            let has_not_begun = pairs.iter().all(|pair| pair[0] == pairs[0][0] && pair[0] <= 0.0);
            let before = pairs.iter().map(|pair| pair[1]).sum::<f64>() / count;
            gain = Gain { mean, margin: MARGIN * error, before, has_not_begun };
            if is_known(gain) {
                break;
            }
        }
        Ok(gain)
    }
}

/// Whether other dice change the ending of any of a few random games.
pub fn has_luck(arena: &dyn Arena, seed: Seed) -> Result<bool> {
    const GAMES: u64 = 16;
    let ending = |game: u64, dice: u64| {
        let random = Learned::new((Arc::default(), 1.0), arena.context(game).clone(), 0, 0);
        let lesson = Lesson { dice: Some(dice), ..Lesson::free() };
        let ended = arena.play(
            seed,
            game,
            &lesson,
            &(Rc::new(RefCell::new(random)) as Rc<RefCell<dyn Reader>>),
        );
        (ended.worths, ended.turns)
    };
    caught(|| (0..GAMES).any(|game| ending(game, game) != ending(game, GAMES + game)))
}
