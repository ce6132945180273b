//! `train` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{GAME, GAMES, RULES, SEED, Setting, Shape};
use crate::catalogue::{Catalogue, Variant};
use crate::error::{Error, Result};
use crate::explain::{Answer, words};
use crate::game::GameSpec;
use crate::input::names::for_shell;
use crate::input::numbers;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::train::Train;

/// The same limit as on the parameter `games` of `learned`.
const MAX_GAMES: u64 = 1_000_000_000;

pub const SAVE: Setting = Setting::new(
    "save",
    Shape::Output,
    "Also write the player to this file, for `-p learned:file=FILE`",
)
.typed("--save", "FILE")
.only_on_the_command_line();

pub static KIND: StudyKind = StudyKind {
    name: "train",
    about: "How strong does `learned` become, and how does it play?",
    examples: &["playtest train pig --save pig.player --out out"],
    settings: &[
        GAME,
        RULES,
        GAMES.about("How many games to train on [default: those of `-p learned`]"),
        SEED.about("Another seed gives a separate training [default: 1]"),
        SAVE,
    ],
    needs: None,
    lineup: Lineup::Listed,
    has_fixed_games: false,
    has_long_runs: true,
    metrics,
    study: |request, input| Ok(Box::new(train(request, input)?) as Box<dyn Answer>),
};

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
    let games = request.read(&GAMES, |typed| numbers::count(typed, 1, MAX_GAMES))?;
    let seed = request.read(&SEED, |typed| numbers::count(typed, 0, u32::MAX.into()))?;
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
