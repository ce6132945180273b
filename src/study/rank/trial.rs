//! One intervention on some cards: what it is made under, and what it shows.

use crate::catalogue::Bounds;
use crate::engine::inspection::CardGames;
use crate::game::Settings;
use crate::lab::objective::Gain;
use crate::lab::verdict::Uses;
use crate::stats::Estimate;

/// A card in this part of the games counts as in all.
pub const EVERY_GAME: f64 = 0.9;

/// Games go on until a worth is known this closely, as a part of the largest share. They stop once their own
/// noise is within the second, even if its interval spans a threshold.
pub const PRECISION: f64 = 0.015;
pub const FINEST: f64 = 0.003;

/// The rules and the bans under which a measurement is made.
#[derive(Debug, Clone)]
pub struct Conditions {
    pub rules: Settings,
    /// Learned players train on briefly for these rules, and only know the rest from their teaching.
    pub trained_for: Settings,
    /// Nobody may take these cards.
    pub removed: Vec<usize>,
}

impl Conditions {
    /// Players are trained for these rules.
    pub fn of(rules: &Settings) -> Self {
        Self { rules: rules.clone(), trained_for: rules.clone(), removed: Vec::new() }
    }

    pub fn without(&self, cards: &[usize]) -> Self {
        Self { removed: [&self.removed[..], cards].concat(), ..self.clone() }
    }

    pub fn trained(self) -> Self {
        Self { trained_for: self.rules.clone(), ..self }
    }
}

/// What one trial shows.
#[derive(Debug, Clone, Default)]
pub struct Measured {
    /// The free side's share or gain, in the games that have the cards.
    pub size: Option<Estimate>,
    /// The part of its margin that more games would narrow.
    pub noise: Option<f64>,
    /// Games may still go on a figure whose verdict is settled.
    pub has_games_to_spare: bool,
    /// The part of their usual copies that banned seats were left with all the same.
    pub leak: f64,
    /// The answer that a denied seat mostly gives in its place.
    pub instead: Option<usize>,
    /// Both are as in [`crate::lab::verdict::Evidence`].
    pub appeal: Option<Estimate>,
    pub uses: Option<Uses>,
    /// The bounds that best play was solved within, unless they were shown not to matter.
    pub bounds: Bounds,
    /// Under best play, the part of all games in which the card is bought.
    pub buy_rate: Option<Estimate>,
    /// Under best play, the gain with the two figures that it is the difference of.
    pub gain: Option<Gain>,
}

/// What some trials show, and the usual games beside them.
pub struct Survey {
    pub trials: Vec<Measured>,
    /// It has no cards under best play, whose trials play no games.
    pub usual: CardGames,
    pub unfinished: Option<Estimate>,
}
