//! A line for each game, where a tally keeps only sums.

use super::Played;
use crate::game::{Event, Observer, Scores};

/// Games with consecutive numbers.
#[derive(Debug, Default, PartialEq)]
pub struct GameRecords {
    pub first: u64,
    pub games: Vec<(Played, Option<Scores>)>,
    /// For each game, if the game has teams, factions or payoffs. An unfinished one has no seats.
    pub seats: Vec<Vec<SeatRecord>>,
    /// For each game in turn, the count of each event.
    pub counts: Vec<u64>,
}

/// One seat at the end of a game. Its team and faction are places in the game's lists of those.
#[derive(Debug, PartialEq)]
pub struct SeatRecord {
    pub team: usize,
    pub faction: Option<usize>,
    pub payoff: Option<f64>,
}

/// Counts into one game's line.
impl Observer for &mut [u64] {
    #[inline(always)]
    fn count(&mut self, event: Event, times: u32) {
        self[event.0] += u64::from(times);
    }
}
