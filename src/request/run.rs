//! `run` as it is typed: its flags, its scenario keys and the study that they make.

use std::path::PathBuf;

use clap::Args;

use super::Request;
use super::flags::{FlagReader, MatchupFlags, ReadingFlags, SampleFlags, StudyFlags};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::error::Result;
use crate::explain::Answer;
use crate::measure::Metric;
use crate::study::run::Run;

pub static KIND: StudyKind = StudyKind {
    name: "run",
    keys: &["players", "games", "precision", "seed", "fixed_seats", "readings", "record"],
    needs: None,
    lineup: Lineup::Table { default: None },
    has_fixed_games: true,
    has_long_runs: true,
    flags: FlagReader::of::<RunFlags>(),
    metrics: |spec| Metric::of_a_game(spec).collect(),
    study,
};

/// Who wins, how often, and after how long?
#[derive(Args)]
#[command(
    after_help = "Example:\n  playtest run accumulation -p raider:reds=1 -p saver --set red_cost=8"
)]
struct RunFlags {
    #[command(flatten)]
    matchup: MatchupFlags,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    readings: ReadingFlags,
    /// Also write a row for each game to this .parquet or .csv file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl StudyFlags for RunFlags {
    fn request(&self) -> Request {
        Request { readings: self.readings.readings, ..self.sample.of(self.matchup.request(&KIND)) }
    }

    fn record(&self) -> Option<PathBuf> {
        self.record.clone()
    }
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let variant = request.variant(entry, rules)?;
    Ok(Box::new(Run { variant, sampling, readings: request.readings }))
}
