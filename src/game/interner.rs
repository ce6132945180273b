//! Numbers positions as they are met, for a game that has no numbering of its own.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::Digest;
use crate::error::Error;
use crate::failure::raise;

#[derive(Debug, Default)]
pub struct StateInterner(Mutex<FxHashMap<Digest, u32>>);

impl StateInterner {
    /// Meeting this many takes a script minutes.
    pub const KEYS: u64 = 4_000_000;

    /// The numbers depend on the order of meeting, and no result depends on them.
    pub fn key(&self, position: Digest) -> u64 {
        let mut keys = self.0.lock().expect("nothing panics while it is held");
        let next = keys.len() as u32;
        if u64::from(next) == Self::KEYS && !keys.contains_key(&position) {
            drop(keys);
            raise(
                Error::unsolvable("it has more than 4 million positions")
                    .fix("Make it smaller with `--set`, or keep less in its state."),
            );
        }
        u64::from(*keys.entry(position).or_insert(next))
    }
}
