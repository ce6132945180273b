//! The commands, and what each one asks.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use clap_complete::Shell;

use super::flags::{
    Common, MatchupFlags, ReadingFlags, RuleFlags, SampleFlags, SeedFlags, arguments,
};
use super::new::New;
use super::play::Play;
use super::scenarios::{Check, Scenarios};
use super::spread::Spread;
use super::studies::{AuditFlags, TuneFlags, WorthFlags};
use crate::input::typed::Typed;
use crate::request::{Kind, Request};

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

#[derive(Subcommand)]
pub enum Command {
    /// Which games, options, strategies and assumptions are there?
    #[command(after_help = "Example:\n  playtest games accumulation")]
    Games {
        /// The game to describe in full
        game: Option<String>,
    },
    /// Who wins, how often, and after how long?
    #[command(
        after_help = "Example:\n  playtest run accumulation -p raider:reds=1 -p saver --set red_cost=8"
    )]
    Run {
        #[command(flatten)]
        matchup: MatchupFlags,
        #[command(flatten)]
        sample: SampleFlags,
        #[command(flatten)]
        readings: ReadingFlags,
        /// Also write a row for each game to this .parquet or .csv file
        #[arg(long, value_name = "FILE")]
        record: Option<PathBuf>,
        #[command(flatten)]
        spread: Spread,
    },
    /// The same, exactly. Players default to `optimal`
    #[command(after_help = "Example:\n  playtest solve accumulation -p exploit -p saver")]
    Solve {
        #[command(flatten)]
        matchup: MatchupFlags,
    },
    /// Is this item worth its price, and what should it cost?
    #[command(after_help = "Example:\n  playtest worth accumulation red --prices 4..14 --out out")]
    Worth {
        #[command(flatten)]
        worth: WorthFlags,
        #[command(flatten)]
        spread: Spread,
    },
    /// What does this rule change do?
    #[command(
        after_help = "Example:\n  playtest compare polarity --vary ending=printed,reply_only,scored_only,house"
    )]
    Compare {
        #[command(flatten)]
        matchup: MatchupFlags,
        /// An option and its values, such as red_cost=6,8 or red_cost=4..14; repeat it for a grid
        #[arg(long, value_name = "KEY=LIST", required_unless_present = "variants")]
        vary: Vec<String>,
        /// A named variant with its own rules, or with game=FILE its own script; repeatable
        #[arg(long = "variant", value_name = "NAME[:KEY=VALUE,…]")]
        variants: Vec<String>,
        #[command(flatten)]
        sample: SampleFlags,
        #[command(flatten)]
        readings: ReadingFlags,
        #[command(flatten)]
        spread: Spread,
    },
    /// Do the house rules do what they claim?
    #[command(after_help = "Example:\n  playtest claims polarity tower_power")]
    Claims {
        #[command(flatten)]
        rules: RuleFlags,
        /// Only the claims about this rule
        rule: Option<String>,
        #[command(flatten)]
        sample: SampleFlags,
        #[command(flatten)]
        spread: Spread,
    },
    /// Which strategy is best, and does one dominate?
    #[command(after_help = "Example:\n  playtest tournament pig -p hold:at=15..30:5 --out out")]
    Tournament {
        #[command(flatten)]
        rules: RuleFlags,
        /// An entrant, or a range of them; repeatable [default: all the game's strategies]
        #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
        players: Vec<String>,
        #[command(flatten)]
        sample: SampleFlags,
        #[command(flatten)]
        spread: Spread,
    },
    /// What is wrong with my game?
    #[command(after_help = "Example:\n  playtest audit accumulation --out out")]
    Audit {
        #[command(flatten)]
        audit: AuditFlags,
        #[command(flatten)]
        spread: Spread,
    },
    /// Which numbers should I change?
    #[command(
        after_help = "Examples:\n  playtest tune accumulation --vary second_start_cash=0..6 --target first_seat_share=48%..52%\n  playtest tune pig --strategy hold --vary at=10..40 -p hold:at=20"
    )]
    Tune {
        #[command(flatten)]
        tune: TuneFlags,
        #[command(flatten)]
        spread: Spread,
    },
    /// Show me one game of a run, turn by turn
    #[command(after_help = "Example:\n  playtest replay boxer -p greedy -p blocker --game 7")]
    Replay {
        #[command(flatten)]
        matchup: MatchupFlags,
        /// Which game, counted from 0 [default: 0]
        #[arg(long = "game", value_name = "K", allow_negative_numbers = true)]
        number: Option<String>,
        #[command(flatten)]
        seeding: SeedFlags,
    },
    /// Let me play one
    #[command(after_help = "Example:\n  playtest play pig -p optimal --seat 2")]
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
    /// Start a scenario, a game or a strategy
    #[command(after_help = "Example:\n  playtest new boxer balance.toml")]
    New(New),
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

impl Command {
    /// The study that it asks, if it is one, with its flags for long runs.
    pub fn request(&self) -> Option<(Request, Option<&Spread>)> {
        Some(match self {
            Self::Run { matchup, sample, readings, spread, .. } => {
                let request = sample.of(matchup.request(Kind::Run));
                (Request { readings: readings.readings, ..request }, Some(spread))
            }
            Self::Solve { matchup } => (matchup.request(Kind::Solve), None),
            Self::Worth { worth, spread } => (worth.request(), Some(spread)),
            Self::Audit { audit, spread } => (audit.request(), Some(spread)),
            Self::Tune { tune, spread } => (tune.request(), Some(spread)),
            Self::Compare { matchup, vary, variants, sample, readings, spread } => {
                let vary = arguments(vary);
                let variants = arguments(variants);
                let readings = readings.readings;
                (
                    Request {
                        vary,
                        variants,
                        readings,
                        ..sample.of(matchup.request(Kind::Compare))
                    },
                    Some(spread),
                )
            }
            Self::Claims { rules, rule, sample, spread } => {
                let subject = rule.as_deref().map(Typed::argument);
                (Request { subject, ..sample.of(rules.request(Kind::Claims)) }, Some(spread))
            }
            Self::Tournament { rules, players, sample, spread } => {
                let players = arguments(players);
                (Request { players, ..sample.of(rules.request(Kind::Tournament)) }, Some(spread))
            }
            Self::Replay { matchup, number, seeding } => {
                let number = Typed::flag("--game", number);
                (Request { number, ..seeding.of(matchup.request(Kind::Replay)) }, None)
            }
            _ => return None,
        })
    }
}
