//! From one seed to the random streams of any game, with no game depending on another.

use serde::{Deserialize, Serialize};

use crate::game::{MAX_SEATS, Sampler};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

/// The dice of one game, and the random numbers of each seat's strategy.
#[derive(Clone)]
pub struct Streams {
    pub dice: Sampler,
    pub rng: [Sampler; MAX_SEATS],
}

/// Each rotation has eight streams in a row. The first six are those of the first seats.
const FIRST_SEATS: usize = 6;
const DICE: usize = 6;

/// SplitMix64's finaliser: a one-to-one scrambling of 64 bits.
#[inline]
fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Seed {
    pub const USUAL: Self = Self(1);

    /// An unrelated seed for one stage of a search, so that its winner meets fresh games after.
    pub fn for_search(self, stage: u64) -> Self {
        Self(scramble(scramble(self.0 ^ 0x5ea2_c45e_a2c4_5ea2).wrapping_add(stage)))
    }

    /// An unrelated seed for each kind of training, so that no player is measured on games that it has met.
    pub fn for_training(self, is_adapting: bool, is_reply: bool) -> Self {
        Self(self.0 ^ 0x7ea1_7ea1_7ea1_7ea1)
            .for_search(u64::from(is_adapting) + 2 * u64::from(is_reply))
    }

    /// Every game of a rotation gets these same streams.
    #[inline(always)]
    pub fn streams(self, rotation: u64) -> Streams {
        let rng = std::array::from_fn(|seat| match seat.checked_sub(FIRST_SEATS) {
            None => Sampler::new(self.stream(rotation, seat)),
            Some(further) => Sampler::new(self.of_further_seats().stream(rotation, further)),
        });
        Streams { dice: Sampler::new(self.dice(rotation)), rng }
    }

    /// The seed of a rotation's dice.
    #[inline(always)]
    pub(super) fn dice(self, rotation: u64) -> u64 {
        self.stream(rotation, DICE)
    }

    #[inline(always)]
    fn of_further_seats(self) -> Self {
        Self(self.0 ^ 0xf0e7_4e25_5ea7_5ea7)
    }

    #[inline(always)]
    fn stream(self, rotation: u64, index: usize) -> u64 {
        scramble(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15))
            .wrapping_add(rotation << 3 | index as u64)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::Chance;

    #[test]
    fn every_seat_of_every_rotation_has_a_stream_of_its_own() {
        let streams = (0..100).map(|rotation| Seed(1).streams(rotation));
        let samplers = streams.flat_map(|Streams { dice, rng }| rng.into_iter().chain([dice]));
        let starts: BTreeSet<_> =
            samplers.map(|mut stream| [0; 2].map(|_| stream.below(u32::MAX))).collect();
        assert_eq!(starts.len(), 100 * (MAX_SEATS + 1));
    }
}
