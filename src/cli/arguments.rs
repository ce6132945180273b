//! The commands. Those that ask a study are in `studies`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};
use clap_complete::Shell;

use super::flags::Common;
use super::new::New;
use super::play::Play;
use super::scenarios::{Check, Scenarios};
use super::spread::Spread;
use super::studies::StudyCommand;

/// Answers a game designer's questions by playing millions of games, or by solving them exactly
#[derive(Parser)]
#[command(
    name = "playtest",
    version,
    after_help = "Example:\n  playtest worth accumulation red --out out"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

impl Arguments {
    /// An error leaves out clap's tip to pass an unknown flag as a value, which nobody means.
    pub fn read(words: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        Self::try_parse_from(words).map_err(|mut error| {
            if let Some(ContextValue::StyledStrs(mut tips)) = error.remove(ContextKind::Suggested) {
                tips.retain(|tip| !tip.to_string().contains("as a value"));
                if !tips.is_empty() {
                    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
                }
            }
            error
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Which games, options, strategies and assumptions are there?
    #[command(after_help = "Example:\n  playtest games accumulation")]
    Games {
        /// The game to describe in full
        game: Option<String>,
    },
    #[command(flatten)]
    Study(Box<StudyCommand>),
    /// Let me play one
    #[command(
        after_help = "Example:\n  playtest play pig -p optimal --seat 2\n  playtest play my-game.luau --browser"
    )]
    Play(Play),
    /// Answer the questions in scenario files, and write a report of each
    #[command(after_help = "Example:\n  playtest report scenarios --out reports")]
    Report {
        #[command(flatten)]
        scenarios: Scenarios,
        #[command(flatten)]
        spread: Spread,
    },
    /// Does the balance still hold?
    #[command(
        after_help = "Example:\n  playtest check scenarios --baseline baseline.json --out results"
    )]
    Check {
        #[command(flatten)]
        check: Check,
        #[command(flatten)]
        spread: Spread,
    },
    /// Join the shards of a study, and give its findings
    #[command(
        after_help = "Example:\n  playtest run pig --shard 1/2 --out shards\n  playtest run pig --shard 2/2 --out shards\n  playtest merge shards"
    )]
    Merge {
        /// The folders that the shards were written to, or their files
        #[arg(required = true, value_name = "DIR")]
        places: Vec<PathBuf>,
        /// Let the study start the programs of its bots
        #[arg(long)]
        allow_programs: bool,
    },
    /// Does my game keep the engine's rules?
    #[command(after_help = "Example:\n  playtest test my-game.luau")]
    Test {
        /// The game, or the path of its script
        game: String,
    },
    /// Start a scenario, a game, a strategy or a log of plays
    #[command(after_help = "Example:\n  playtest new boxer balance.toml")]
    New(New),
    /// Print all that a script may say, with one whole game, as one text
    #[command(after_help = "Example:\n  playtest manual > manual.md")]
    Manual,
    /// Print a script that lets your shell complete commands and flags
    #[command(after_help = "Example:\n  playtest completions bash")]
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
    /// One task of a job that `--cluster` sent
    #[command(hide = true)]
    Work { job: PathBuf, task: usize },
}
