//! A line for each game, where a tally keeps only sums.

use super::Played;
use crate::game::{Event, Observer, Scores};

/// Games with consecutive numbers.
#[derive(Debug, Default, PartialEq)]
pub struct GameRecords {
    pub first: u64,
    pub games: Vec<(Played, Option<Scores>)>,
    /// For each game in turn, the count of each event.
    pub counts: Vec<u64>,
}

/// Counts into one game's line.
impl Observer for &mut [u64] {
    #[inline(always)]
    fn count(&mut self, event: Event, times: u32) {
        self[event.0] += u64::from(times);
    }
}
