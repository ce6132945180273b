//! Weaker players from one training. They choose by the same scores at a higher temperature, so they err most where
//! moves are close.

use std::sync::Arc;

use super::arena::Arena;
use super::duel::Duel;
use super::stored::Trained;
use crate::engine::Seed;
use crate::error::Result;
use crate::host::pool;
use crate::players::learned::Network;

/// The novice falls short of the expert by this part of what random play does.
const NOVICE: f64 = 2.0 / 3.0;

/// A temperature is sought up to so many doublings of the expert's, by halving that range so many times.
const DOUBLINGS: f32 = 10.0;
const HALVINGS: u32 = 7;

/// Each comparison has one pair of games for so many of the training's, within these bounds.
const TRAINED_FOR_A_PAIR: u64 = 100;
const PAIRS: (u64, u64) = (500, 10_000);

#[derive(Clone, Copy, PartialEq)]
pub enum Skill {
    Novice,
    /// It is as far ahead of the novice as the expert is of it.
    Club,
}

/// The number of doublings, up to `most`, at which a player becomes too weak.
fn bisect(most: f32, is_too_weak: impl Fn(f32) -> Result<bool>) -> Result<f32> {
    let (mut low, mut high) = (0.0, most);
    for _ in 0..HALVINGS {
        let middle = (low + high) / 2.0;
        *if is_too_weak(middle)? { &mut high } else { &mut low } = middle;
    }
    Ok((low + high) / 2.0)
}

impl Skill {
    /// `None` for the expert, who is the trained player itself.
    pub fn named(name: &str) -> Option<Self> {
        [("novice", Self::Novice), ("club", Self::Club)]
            .into_iter()
            .find(|each| each.0 == name)
            .map(|each| each.1)
    }

    pub fn of(self, expert: &Trained, arena: &dyn Arena, threads: usize) -> Result<Trained> {
        let pairs = (expert.games / TRAINED_FOR_A_PAIR).clamp(PAIRS.0, PAIRS.1);
        let duel = Duel { arena, seed: Seed(expert.origin.seed.into()).for_search(1), pairs };
        let heated = |doublings: f32| {
            let inverse_temperature = expert.network.inverse_temperature * libm::exp2f(-doublings);
            Arc::new(Network { inverse_temperature, ..(*expert.network).clone() })
        };
        let loss = |weaker: f32, stronger: f32| {
            duel.gain(&heated(weaker), &heated(stronger), |_| false).map(|gain| -gain.mean)
        };
        let doublings = pool(threads)?.install(|| {
            let of_random = loss(f32::INFINITY, 0.0)?;
            let novice = bisect(DOUBLINGS, |novice| Ok(loss(novice, 0.0)? > NOVICE * of_random))?;
            match self {
                Self::Novice => Ok(novice),
                Self::Club => bisect(novice, |club| Ok(loss(club, 0.0)? > loss(novice, club)?)),
            }
        })?;
        Ok(Trained { network: heated(doublings), ..expert.clone() })
    }
}
