//! Seeds apart from a study's own, so that nothing is picked and measured on the same dice.

use crate::engine::Seed;

/// Stored work is kept under its seed, so these numbers never change.
#[derive(Debug, Clone, Copy)]
pub struct Stream(u64);

impl Stream {
    /// The rounds of a race.
    pub const ROUNDS: Self = Self(0);
    /// The races by which one strategy takes a table over from another.
    pub const TAKEOVERS: Self = Self(100);
    /// A table that another is set against.
    pub const BASELINE: Self = Self(1 << 20);
    /// The contests that test a learner.
    pub const CONTESTS: Self = Self(1 << 21);
    pub const SECOND_TRAINING: Self = Self(1 << 22);
    /// The interventions of a ranking.
    pub const TRIALS: Self = Self(1 << 23);
    /// The rankings that confirm a repair.
    pub const CONFIRMING: Self = Self(1 << 24);
    /// The games that pick plans, and those that measure them.
    pub const PLANS: Self = Self(1 << 25);
    /// The games by which a repair keeps watch on the seats, the factions and the length.
    pub const BALANCE: Self = Self(1 << 26);
    /// The games that steer a search for decks, and the choices of that search.
    pub const DECKS: Self = Self(1 << 27);
    /// The points from which a search starts.
    pub const SCATTER: Self = Self(u64::MAX);

    pub fn nth(self, place: usize) -> Self {
        Self(self.0 + place as u64)
    }

    pub fn of(self, seed: Seed) -> Seed {
        seed.for_search(self.0)
    }
}
