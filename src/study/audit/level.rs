//! A level of play: the same kind of player at every seat, and the figures of their games.

use crate::catalogue::Variant;
use crate::measure::data::Place;
use crate::measure::figures::Figures;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Random,
    Simple,
    Search,
    Learned,
    Best,
}

impl Strength {
    /// The name that targets and JSON use.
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

#[derive(Clone)]
pub struct MeasuredLevel {
    pub strength: Strength,
    pub variant: Variant,
    pub figures: Figures,
    /// These players play the same game every time.
    pub is_one_game: bool,
}

impl MeasuredLevel {
    pub fn place(&self) -> Place {
        Place::default().with("level", self.strength.key())
    }

    pub fn is_best(&self) -> bool {
        self.variant.is_solved()
    }

    pub fn is_learned(&self) -> bool {
        self.strength == Strength::Learned
    }

    /// The mean length of a game, or `max_turns` if none finished.
    pub fn turns(&self) -> f64 {
        let max_turns = self.variant.rules.max_turns();
        self.figures.turns.mean.map_or(max_turns.into(), |mean| mean.value.max(1.0))
    }
}
