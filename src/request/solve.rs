//! `solve` as it is typed: its flags, its scenario keys and the study that they make.

use clap::Args;

use super::Request;
use super::flags::{FlagReader, MatchupFlags, StudyFlags};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::error::Result;
use crate::explain::Answer;
use crate::measure::Metric;
use crate::study::solve::Solve;

pub static KIND: StudyKind = StudyKind {
    name: "solve",
    keys: &["players", "fixed_seats"],
    needs: None,
    lineup: Lineup::Table { default: Some("optimal") },
    has_fixed_games: false,
    has_long_runs: false,
    flags: FlagReader::of::<SolveFlags>(),
    metrics: |spec| Metric::of_a_game(spec).collect(),
    study,
};

/// The same, exactly. Players default to `optimal`
#[derive(Args)]
#[command(after_help = "Example:\n  playtest solve accumulation -p exploit -p saver")]
struct SolveFlags {
    #[command(flatten)]
    matchup: MatchupFlags,
}

impl StudyFlags for SolveFlags {
    fn request(&self) -> Request {
        self.matchup.request(&KIND)
    }
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, .. } = input;
    Ok(Box::new(Solve { variant: request.variant(entry, rules)? }))
}
