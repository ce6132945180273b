//! `audit` as it is typed: its flags, its scenario keys and the study that they make.

use clap::Args;

use super::Request;
use super::flags::{FlagReader, LevelFlags, RuleFlags, SeedFlags, StudyFlags, arguments};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::error::Result;
use crate::explain::Answer;
use crate::game::Settings;
use crate::input::names;
use crate::input::typed::{Typed, given};
use crate::study::audit::{Audit, CHECKS, metrics, threshold_options};
use crate::study::rank::taught;

pub static KIND: StudyKind = StudyKind {
    name: "audit",
    keys: &["players", "games", "seed", "only", "thresholds", "level", "training"],
    needs: None,
    lineup: Lineup::Field,
    has_fixed_games: false,
    has_long_runs: true,
    flags: FlagReader::of::<AuditFlags>(),
    metrics,
    study,
};

/// What is wrong with my game?
#[derive(Args)]
#[command(after_help = "Example:\n  playtest audit accumulation --out out")]
struct AuditFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// A strategy to compare; repeatable. The first stands for ordinary play [default: the game's own]
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// Only these checks: seats, endings, skill, strategies, choices, moves, events, comebacks, items, options
    #[arg(long, value_name = "LIST")]
    only: Option<String>,
    /// Move a threshold, as in seats=3%; repeatable. The findings list them all
    #[arg(long = "threshold", value_name = "KEY=VALUE")]
    thresholds: Vec<String>,
    /// The budget, in games of ordinary play. Every check scales with it [default: set by the game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    #[command(flatten)]
    level: LevelFlags,
    #[command(flatten)]
    seeding: SeedFlags,
}

impl StudyFlags for AuditFlags {
    fn request(&self) -> Request {
        self.seeding.of(Request {
            players: arguments(&self.players),
            only: Typed::flag("--only", &self.only),
            thresholds: arguments(&self.thresholds),
            games: Typed::flag("--games", &self.games),
            ..self.level.of(self.rules.request(&KIND))
        })
    }
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let mut players =
        request.simple_players(entry, "leave it out: `audit` solves best play by itself.")?;
    if request.players.is_empty() && players.len() > 1 {
        players.retain(|player| player.name != "random");
    }
    for (done, threshold) in request.thresholds.iter().enumerate() {
        threshold.read(|_| thresholds(&request.thresholds[..=done]))?;
    }
    let only = given(&request.only, |list| {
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
        thresholds: thresholds(&request.thresholds)?,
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
