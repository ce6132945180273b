//! The levels of play.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Random,
    /// The game's own strategies.
    Simple,
    /// `mcts`.
    Search,
    Learned,
    Best,
}

impl Level {
    /// The level as data and scenario files spell it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Simple => "simple",
            Self::Search => "search",
            Self::Learned => "learned",
            Self::Best => "best",
        }
    }
}
