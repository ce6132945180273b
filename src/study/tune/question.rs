//! What a tuning of the rules is asked.

use super::goal::TuneGoal;
use crate::catalogue::Axis;
use crate::catalogue::Change;
use crate::catalogue::Player;
use crate::error::Error;
use crate::game::Settings;
use crate::game::Value;
use crate::lab::Level;
use crate::lab::Sampling;
use crate::lab::search::space::Space;

pub struct TuneRules {
    pub game: String,
    pub rules: Settings,
    pub space: Space,
    pub goals: Vec<TuneGoal>,
    /// The goals must hold at each of these values, such as at every number of players.
    pub across: Option<Axis>,
    /// With none, best play if it can be solved quickly, or else learned play.
    pub level: Option<Level>,
    /// With none, there is no learned play.
    pub learner: Option<Player>,
    /// Simple play chooses among these. With none, among the game's own.
    pub players: Vec<Player>,
    /// The most candidates to try, besides today's rules.
    pub candidates: Option<usize>,
    pub sampling: Sampling,
}

/// Why other play was used although no level was asked for.
pub enum NoBestPlay {
    TooSlow,
    Unsolvable(Error),
}

impl TuneRules {
    /// Today's rules with these changes.
    pub fn rules_with(&self, changes: &[Change]) -> Settings {
        changes
            .iter()
            .fold(self.rules.clone(), |rules, change| rules.with(&change.key, change.value.clone()))
    }

    /// Each setting at which the goals must hold, with today's rules under it and these changes.
    pub fn settings_with(&self, changes: &[Change]) -> Vec<(Option<Change>, Settings)> {
        let rules = self.rules_with(changes);
        let Some(Axis { key, values }) = &self.across else { return vec![(None, rules)] };
        let setting = |value: &Value| {
            (
                Some(Change { key: key.clone(), value: value.clone() }),
                rules.clone().with(key, value.clone()),
            )
        };
        values.iter().map(setting).collect()
    }
}
