//! The keys of a scenario file: its own, and the settings of every kind of study.

use crate::request::setting::{
    FIXED_SEATS, GAME, GAMES, PLAYERS, PRECISION, READINGS, RULES, SEED, Setting, Shape,
};
use crate::request::{KINDS, StudyKind};

/// At the top of the file these hold for every study that takes them. A study can give its own.
pub const SHARED: [Setting; 7] = [
    PLAYERS,
    RULES,
    GAMES.about("Games for each variant or matchup, and the most that check may play"),
    PRECISION,
    SEED,
    FIXED_SEATS,
    READINGS,
];

const OF_THE_FILE: [Setting; 8] = [
    GAME,
    Setting::new("title", Shape::Text, "The heading of the report"),
    Setting::new("about", Shape::Text, "A paragraph under the heading"),
    Setting::new("tolerance", Shape::Number, "How far a figure may move from the baseline"),
    Setting::new("threads", Shape::Number, "Threads to use, unless the command line says"),
    Setting::new(
        "memory",
        Shape::Text,
        "What the solver may use, such as 8GB, unless the command line says",
    ),
    Setting::new("study", Shape::Studies, "The questions. With none, the scenario is one run"),
    Setting::new("target", Shape::Targets, "What check holds the figures to"),
];

const OF_EVERY_STUDY: [Setting; 2] = [
    Setting::new("kind", Shape::StudyKind, "The command that asks this question"),
    Setting::new("id", Shape::Text, "Its name, for targets and files. The default is its kind"),
];

pub const VARIANT: [Setting; 3] = [
    Setting::new("name", Shape::Text, "What the variant is called"),
    Setting::new("game", Shape::Game, "A game or script of its own"),
    Setting::new("rules", Shape::Rules, "Options of its own"),
];

pub const TARGET: [Setting; 6] = [
    Setting::new("metric", Shape::Text, "The figure, such as first_seat_share or turns.mean"),
    Setting::new(
        "study",
        Shape::Text,
        "The id of its study. With none, a plain run of the scenario",
    ),
    Setting::new("where", Shape::Pairs, "Which price, variant or matchup, such as { price = 6 }"),
    Setting::new("min", Shape::Number, "The least that it may be"),
    Setting::new("max", Shape::Number, "The most that it may be"),
    Setting::new("title", Shape::Text, "What the target is for, in your words"),
];

/// The keys at the top of the file.
pub fn of_a_scenario() -> Vec<Setting> {
    [&OF_THE_FILE[..], &SHARED].concat()
}

/// The keys that a study of any kind may have, each once.
pub fn of_a_study() -> Vec<Setting> {
    let mut keys = [&OF_EVERY_STUDY[..], &SHARED].concat();
    for setting in
        KINDS.iter().flat_map(|kind| kind.settings).filter(|setting| setting.is_in_scenarios)
    {
        if keys.iter().all(|known| known.key != setting.key) {
            keys.push(*setting);
        }
    }
    keys
}

/// The kinds of study that list this key. If none does, all take it.
pub fn takers(key: &Setting) -> Vec<&'static StudyKind> {
    KINDS.iter().copied().filter(|kind| kind.takes(key)).collect()
}
