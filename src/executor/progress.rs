//! How a long study says where it is. Nothing here reaches the findings.

use std::ops::{Add, Mul};

use crate::catalogue::{Entry, PlayerKind, Variant};
use crate::host::Gauges;

/// An amount of work. Each kind has a pace of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cost {
    /// Games between the game's own strategies. A game with a search or a bot counts as many.
    pub games: f64,
    pub learned_games: f64,
    /// Full trainings. Training on from another player counts as a part of one.
    pub trainings: f64,
    /// Tables that are solved.
    pub solves: f64,
}

impl Cost {
    pub const NOTHING: Self = Self { games: 0.0, learned_games: 0.0, trainings: 0.0, solves: 0.0 };

    pub fn games(games: u64) -> Self {
        Self { games: games as f64, ..Self::NOTHING }
    }

    pub fn of_a_game(table: &Variant) -> Self {
        let has_a_search =
            table.players.iter().any(|player| matches!(player.kind, PlayerKind::Search(_)));
        match table.is_learned() && !has_a_search {
            true => Self { learned_games: 1.0, ..Self::NOTHING },
            false => Self::games(Entry::cost_of_a_game(&table.players)),
        }
    }

    pub fn trainings(trainings: f64) -> Self {
        Self { trainings, ..Self::NOTHING }
    }

    pub fn solves(solves: usize) -> Self {
        Self { solves: solves as f64, ..Self::NOTHING }
    }

    /// Combines each kind of work with the same kind of `other`.
    pub fn zip_with(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            games: combine(self.games, other.games),
            learned_games: combine(self.learned_games, other.learned_games),
            trainings: combine(self.trainings, other.trainings),
            solves: combine(self.solves, other.solves),
        }
    }

    pub fn any_games(self) -> f64 {
        self.games + self.learned_games
    }

    /// What is left after `spent`. No kind of work falls below nothing.
    pub fn less(self, spent: Self) -> Self {
        self.zip_with(spent, |own, spent| (own - spent).max(0.0))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        self.zip_with(more, f64::add)
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        self.zip_with(self, |own, _| own * times)
    }
}

/// Hears of progress, from any thread. Only a [`super::Budget`] calls `plan` and `stage`.
pub trait Progress: Sync {
    /// The stages after the present one are now planned to cost this much.
    fn plan(&self, _later: Cost) {}

    /// A stage begins, and whatever the last one left undone will not be done.
    fn stage(&self, _cost: Cost, _later: Cost) {}

    /// Says what the study is doing now.
    fn doing(&self, _label: &str) {}

    /// This work has just been done.
    fn advance(&self, _done: Cost) {}

    /// This work was found in a checkpoint, and says nothing of the pace.
    fn recalled(&self, _found: Cost) {}

    /// Counts games that have been played, whatever each cost.
    fn played(&self, _games: u64) {}

    /// Shows a line to whoever is watching.
    fn note(&self, _line: &str) {}

    /// Trainings report to these, as they may come up in any stage.
    fn gauges(&self) -> Option<Gauges> {
        None
    }
}

pub struct Silent;

impl Progress for Silent {}
