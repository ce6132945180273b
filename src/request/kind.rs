//! What the command line and scenarios need to know of a kind of study.

use super::Request;
use super::setting::Setting;
use crate::catalogue::{Catalogue, Entry};
use crate::error::Result;
use crate::explain::Answer;
use crate::game::{GameSpec, Settings};
use crate::lab::Sampling;
use crate::measure::Metric;

/// Each study describes itself with one of these, and [`super::KINDS`] lists them.
#[derive(Debug)]
pub struct StudyKind {
    /// Its command, and its `kind` in a scenario.
    pub name: &'static str,
    /// Its line in `--help`.
    pub about: &'static str,
    /// Commands that end its help.
    pub examples: &'static [&'static str],
    /// In the order in which a command is written out. Checkpoints store that command, so a new
    /// setting may go anywhere, and the others keep their order.
    pub settings: &'static [Setting],
    /// The scenario key that says what to study, if it needs one, with an example of its value.
    pub needs: Option<(&'static str, &'static str)>,
    pub(super) lineup: Lineup,
    /// Whether a number of games decides all its batches before any is played.
    pub has_fixed_games: bool,
    /// Whether its command takes the flags for checkpoints, shards and a cluster.
    pub has_long_runs: bool,
    /// Every metric that it can give, and so that a target can name.
    pub metrics: fn(&GameSpec) -> Vec<Metric>,
    pub(super) study: fn(&Request, StudyInput) -> Result<Box<dyn Answer>>,
}

/// What the players of a request stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lineup {
    /// They sit at one table. With none named, `default` plays, or else the game's usual player.
    Table { default: Option<&'static str> },
    /// The study chooses among them. With none named, it picks its own.
    Listed,
    /// They may be ranges. With none named, they are the game's strategies and `random`.
    Field,
    /// As `Listed`, but they may be ranges where they are the opponents of a tuned strategy.
    Opponents,
}

/// The parts of a request that every study needs, already read.
pub(super) struct StudyInput<'a> {
    pub catalogue: &'a Catalogue,
    pub entry: &'a Entry,
    pub rules: Settings,
    pub sampling: Sampling,
}

impl StudyKind {
    pub fn takes(&self, setting: &Setting) -> bool {
        self.setting(setting.key).is_some()
    }

    pub fn setting(&self, key: &str) -> Option<&'static Setting> {
        self.settings.iter().find(|setting| setting.key == key)
    }

    /// Whether its players are those who sit at one table, and not a field to choose from.
    pub fn has_one_table(&self) -> bool {
        matches!(self.lineup, Lineup::Table { .. })
    }
}

impl PartialEq for StudyKind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
