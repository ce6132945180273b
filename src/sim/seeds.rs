//! From one seed to the random streams of any game, with no game depending on another.

use serde::{Deserialize, Serialize};

use crate::game::{MAX_SEATS, Sampler};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

/// The dice of one game, and the luck of each seat's strategy.
pub struct Streams {
    pub dice: Sampler,
    pub luck: [Sampler; MAX_SEATS],
}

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

    /// Every game of a rotation gets these same streams.
    #[inline(always)]
    pub fn streams(self, rotation: u64) -> Streams {
        let luck = std::array::from_fn(|seat| Sampler::new(self.stream(rotation, seat)));
        Streams { dice: Sampler::new(self.dice(rotation)), luck }
    }

    /// The seed of a rotation's dice.
    #[inline(always)]
    pub(super) fn dice(self, rotation: u64) -> u64 {
        self.stream(rotation, MAX_SEATS)
    }

    #[inline(always)]
    fn stream(self, rotation: u64, index: usize) -> u64 {
        scramble(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15))
            .wrapping_add(rotation << 3 | index as u64)
    }
}
