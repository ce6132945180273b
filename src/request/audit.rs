//! `audit` as it is typed: its settings, and the study that they make.

use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{GAME, GAMES, LEVEL, PLAYERS, RULES, SEED, Setting, Shape, TRAINING};
use super::{Request, across};
use crate::error::Result;
use crate::explain::Answer;
use crate::game::Settings;
use crate::input::names;
use crate::study::audit::{Audit, CHECKS, metrics, threshold_options};
use crate::study::rank::taught;

const THRESHOLDS: Setting = Setting::new(
    "thresholds",
    Shape::Pairs,
    "Move a threshold, as in seats=3%; repeatable. The findings list them all",
)
.typed("--threshold", "KEY=VALUE");

pub const ONLY: Setting = Setting::new("only", Shape::Commas, "Only these checks: seats, endings, skill, strategies, choices, moves, events, comebacks, items, options").typed("--only", "LIST");

pub static KIND: StudyKind = StudyKind {
    name: "audit",
    about: "What is wrong with my game?",
    examples: &["playtest audit accumulation --out out"],
    settings: &[GAME, PLAYERS.about("A strategy to compare; repeatable. The first stands for ordinary play [default: the game's own]"), RULES, THRESHOLDS, ONLY, across::EACH, LEVEL, TRAINING, GAMES.about("The budget, in games of ordinary play. Every check scales with it [default: set by the game]"), SEED],
    needs: None,
    lineup: Lineup::Field,
    has_fixed_games: false,
    has_long_runs: true,
    metrics,
    study: |request, input| across::each(request, input, study),
};

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let mut players =
        request.simple_players(entry, "leave it out: `audit` solves best play by itself.")?;
    if !request.has(&PLAYERS) && players.len() > 1 {
        players.retain(|player| player.name != "random");
    }
    let moved = request.all(&THRESHOLDS);
    for (done, threshold) in moved.iter().enumerate() {
        threshold.read(|_| thresholds(&moved[..=done]))?;
    }
    let only = request.read(&ONLY, |list| {
        let check =
            |typed: &str| names::find(typed, CHECKS.map(|check| check.name), "there is no check");
        list.split(',').map(check).collect::<Result<Vec<usize>>>()
    })?;
    Ok(Box::new(Audit {
        game: entry.spec.name.clone(),
        rules,
        players,
        level: request.level()?,
        learner: match request.learner(entry)? {
            Some(learner) if entry.spec.has_cards() => Some(taught(entry, &learner)?),
            learner => learner,
        },
        sampling: sampling.training_twice(),
        thresholds: thresholds(moved)?,
        checks: (0..CHECKS.len())
            .filter(|check| only.as_ref().is_none_or(|only| only.contains(check)))
            .collect(),
    }))
}

/// The usual thresholds, changed by each typed `KEY=VALUE`.
fn thresholds(assignments: &[impl AsRef<str>]) -> Result<Settings> {
    let options = threshold_options();
    Settings::assigned(&options, assignments, |key| {
        let valid = options.iter().map(|option| option.name.as_str());
        Ok(&options[names::find(key, valid, "there is no threshold")?])
    })
}
