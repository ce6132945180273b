//! `run` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{
    FIXED_SEATS, GAME, GAMES, PLAYERS, PRECISION, READINGS, RULES, SEED, Setting, Shape,
};
use crate::error::Result;
use crate::explain::Answer;
use crate::measure::Metric;
use crate::study::run::Run;

pub const RECORD: Setting = Setting::new(
    "record",
    Shape::Output,
    "Also write a row for each game to this .parquet or .csv file",
)
.typed("--record", "FILE");

pub static KIND: StudyKind = StudyKind {
    name: "run",
    about: "Who wins, how often, and after how long?",
    examples: &["playtest run accumulation -p raider:reds=1 -p saver --set red_cost=8"],
    settings: &[GAME, PLAYERS, RULES, GAMES, PRECISION, SEED, FIXED_SEATS, READINGS, RECORD],
    needs: None,
    lineup: Lineup::Table { default: None },
    has_fixed_games: true,
    has_long_runs: true,
    metrics: |spec| Metric::of_a_game(spec).collect(),
    study,
};

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let variant = request.variant(entry, rules)?;
    let run = Run { variant: variant.clone(), sampling, readings: request.has(&READINGS) };
    Ok(Request::with_learners(run, variant, 0, sampling))
}
