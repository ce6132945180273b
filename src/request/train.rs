//! `train` as it is typed: its flags, its scenario keys and the study that they make.

use std::path::PathBuf;

use clap::Args;

use super::Request;
use super::flags::{FlagReader, RuleFlags, StudyFlags};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::catalogue::{Catalogue, Variant};
use crate::error::{Error, Result};
use crate::explain::{Answer, words};
use crate::game::GameSpec;
use crate::input::names::for_shell;
use crate::input::numbers;
use crate::input::typed::{Typed, given};
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::train::Train;

/// As the parameter `games` of `learned` has it.
const MAX_GAMES: u64 = 1_000_000_000;

pub static KIND: StudyKind = StudyKind {
    name: "train",
    keys: &["games", "seed"],
    needs: None,
    lineup: Lineup::Listed,
    has_fixed_games: false,
    has_long_runs: true,
    flags: FlagReader::of::<TrainFlags>(),
    metrics,
    study: |request, input| Ok(Box::new(train(request, input)?) as Box<dyn Answer>),
};

/// How strong does `learned` become, and how does it play?
#[derive(Args)]
#[command(after_help = "Example:\n  playtest train pig --save pig.player --out out")]
struct TrainFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// How many games to train on [default: those of `-p learned`]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// Another seed gives a separate training [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Also write the player to this file, for `-p learned:file=FILE`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl StudyFlags for TrainFlags {
    fn request(&self) -> Request {
        Request {
            games: Typed::flag("--games", &self.games),
            seed: Typed::flag("--seed", &self.seed),
            ..self.rules.request(&KIND)
        }
    }

    fn save(&self) -> Option<PathBuf> {
        self.save.clone()
    }
}

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    Objective::metrics(spec, |objective| {
        let own = objective.with_no_lone_share().metric();
        vec![own, Metric::LateGain, Metric::ReplyGain]
    })
}

fn train(request: &Request, input: StudyInput) -> Result<Train> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let game = entry.spec.name.clone();
    if entry.spec.has_no_decisions {
        return Err(Error::input(format!(
            "there is nothing to learn. {}",
            words::no_decisions(entry)
        ))
        .fix(format!("`playtest run {}` compares its seats.", for_shell(&game))));
    }
    let games = given(&request.games, |typed| numbers::count(typed, 1, MAX_GAMES))?;
    let seed = given(&request.seed, |typed| numbers::count(typed, 0, u32::MAX.into()))?;
    let mut learner = entry.learned_player(games)?;
    if let Some(seed) = seed.filter(|&seed| seed != u64::from(learner.parameters().whole("seed"))) {
        learner = entry.player(&learner.retyped([format!("seed={seed}")]))?;
    }
    Ok(Train { game, rules, learner, sampling })
}

/// The player that a request of this kind trains, at every seat.
pub fn own_table(request: &Request, catalogue: &Catalogue) -> Result<Variant> {
    let (entry, rules) = request.rules(catalogue)?;
    let input = StudyInput { catalogue, entry, rules, sampling: request.sampling()? };
    Ok(train(request, input)?.own_table(entry))
}
