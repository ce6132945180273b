//! The results of games: a row for each game in a short run of rotations.

use std::ops::Range;

use super::ending::{Ending, ScoreFault};
use super::{Played, Rotation};
use crate::game::{Event, MAX_SEATS, Observer, Seat};

/// Reused from one run of rotations to the next, so that playing allocates nothing.
#[derive(Debug, Default)]
pub struct GameResults {
    first_rotation: u64,
    games_per_rotation: usize,
    pub games: Vec<Played>,
    /// For each rotation: the count of each event, and then the games in which the watched item
    /// was bought.
    counts: Vec<u64>,
    columns: usize,
    /// The rotation and shift of the game that was begun last.
    latest: (u64, usize),
    /// Whether the first games of a run are to have their scores read.
    pub wants_scores: bool,
    /// Of the finished games whose last position has something to tell, in any order.
    pub(super) endings: Vec<Ending>,
    pub(super) fixed_teams: Option<[u8; MAX_SEATS]>,
    pub(super) score_fault: Option<ScoreFault>,
}

/// Writes one game into its row.
pub struct EventCounter<'a> {
    counts: &'a mut [u64],
    /// Taken once the item is bought.
    watch: Option<(Seat, usize)>,
}

impl Observer for EventCounter<'_> {
    #[inline(always)]
    fn count(&mut self, event: Event, times: u32) {
        self.counts[event.0] += u64::from(times);
    }

    #[inline(always)]
    fn acquire(&mut self, seat: Seat, item: usize) {
        if self.watch == Some((seat, item)) {
            self.watch = None;
            self.counts[self.counts.len() - 1] += 1;
        }
    }
}

impl GameResults {
    /// Starts afresh, with an empty row for each game of these rotations.
    pub fn clear(&mut self, rotation: Rotation, rotations: Range<u64>, counters: usize) {
        let rows = (rotations.end - rotations.start) as usize;
        (self.first_rotation, self.games_per_rotation, self.columns) =
            (rotations.start, rotation.games, counters + 1);
        self.games.resize(rows * rotation.games, Played { outcome: None, turns: 0 });
        self.endings.clear();
        self.score_fault = None;
        self.counts.clear();
        self.counts.resize(rows * self.columns, 0);
    }

    /// Writes down the game that `play` plays, and whether the watched seat buys its item. It hands
    /// on what `play` gives.
    #[inline(always)]
    pub fn write<T>(
        &mut self,
        rotation: u64,
        shift: usize,
        watch: Option<(Seat, usize)>,
        play: impl FnOnce(&mut EventCounter) -> (Played, T),
    ) -> (Played, T) {
        self.latest = (rotation, shift);
        let (game, counts) = self.row(rotation, shift);
        let played = play(&mut EventCounter { counts, watch });
        *game = played.0;
        played
    }

    /// The number in the run of the game that was begun last: after a failure, the one that failed.
    pub fn latest_game(&self) -> u64 {
        self.latest.0 * self.games_per_rotation as u64 + self.latest.1 as u64
    }

    /// The place among [`Self::games`] of the game that was begun last.
    pub(super) fn latest_place(&self) -> usize {
        (self.latest_game() - self.first_game()) as usize
    }

    /// The number in the run of the first game here.
    pub fn first_game(&self) -> u64 {
        self.first_rotation * self.games_per_rotation as u64
    }

    #[inline(always)]
    pub(super) fn row(&mut self, rotation: u64, shift: usize) -> (&mut Played, &mut [u64]) {
        let row = (rotation - self.first_rotation) as usize;
        (
            &mut self.games[row * self.games_per_rotation + shift],
            &mut self.counts[row * self.columns..][..self.columns],
        )
    }

    pub(super) fn purchases_column(&self) -> usize {
        self.columns - 1
    }

    /// One counter, for each rotation.
    pub(super) fn column(&self, counter: usize) -> impl Iterator<Item = u64> {
        self.counts.chunks_exact(self.columns).map(move |row| row[counter])
    }
}
