//! Games worth a look, by their numbers in the run.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Played;

/// Among equals it keeps the lowest number, so the order of merging leaves no trace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notable {
    /// Among finished games: the turns, and the number.
    pub longest: Option<(u32, u64)>,
    pub shortest: Option<(u32, u64)>,
    pub unfinished: Option<u64>,
}

impl Notable {
    /// `games` are numbered from `first`.
    pub fn among(games: &[Played], first: u64) -> Self {
        let (mut most, mut fewest, mut all_finished) = (0, u32::MAX, true);
        for game in games {
            let finished = game.outcome.is_some();
            most = most.max(if finished { game.turns } else { 0 });
            fewest = fewest.min(if finished { game.turns } else { u32::MAX });
            all_finished &= finished;
        }
        let number = |is: &dyn Fn(&Played) -> bool| {
            games.iter().position(is).map(|index| first + index as u64)
        };
        let lasting =
            |turns| Some((turns, number(&|game| game.outcome.is_some() && game.turns == turns)?));
        let unfinished = if all_finished { None } else { number(&|game| game.outcome.is_none()) };
        Self { longest: lasting(most), shortest: lasting(fewest), unfinished }
    }

    pub fn merge(&mut self, other: Self) {
        self.longest = self
            .longest
            .into_iter()
            .chain(other.longest)
            .max_by_key(|&(turns, number)| (turns, Reverse(number)));
        self.shortest = self.shortest.into_iter().chain(other.shortest).min();
        self.unfinished = self.unfinished.into_iter().chain(other.unfinished).min();
    }
}
