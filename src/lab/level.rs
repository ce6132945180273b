//! The levels of play.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Best,
    Learned,
    Simple,
}

impl Level {
    /// The level as data and scenario files spell it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Learned => "learned",
            Self::Simple => "simple",
        }
    }
}
