//! A level of play: the same kind of player at every seat, and the figures of their games.

use crate::catalogue::Variant;
use crate::lab::Level;
use crate::measure::data::Place;
use crate::measure::figures::Figures;

#[derive(Clone)]
pub struct MeasuredLevel {
    pub level: Level,
    pub variant: Variant,
    pub figures: Figures,
    /// These players play the same game every time.
    pub is_one_game: bool,
}

impl MeasuredLevel {
    pub fn place(&self) -> Place {
        Place::default().with("level", self.level.key())
    }

    pub fn is_best(&self) -> bool {
        self.variant.is_solved()
    }

    pub fn is_learned(&self) -> bool {
        self.level == Level::Learned
    }

    /// The mean length of a game, or `max_turns` if none finished.
    pub fn turns(&self) -> f64 {
        let max_turns = self.variant.rules.max_turns();
        self.figures.turns.mean.map_or(max_turns.into(), |mean| mean.value.max(1.0))
    }
}
