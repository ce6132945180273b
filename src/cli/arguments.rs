//! The commands, and what each one asks.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::flags::{Common, Matchup, Readings, Rules, Sample, Seeding, arguments};
use super::new::New;
use super::play::Play;
use super::scenarios::{Check, Scenarios};
use super::session::{Answer, Session};
use super::studies::{Audit, Tune, Worth};
use crate::error::{Error, Result};
use crate::failure::caught;
use crate::input::typed::Typed;
use crate::study::games::Games;
use crate::study::request::{Kind, Request};
use crate::study::test::Test;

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
        matchup: Matchup,
        #[command(flatten)]
        sample: Sample,
        #[command(flatten)]
        readings: Readings,
        /// Also write a row for each game to this .parquet or .csv file
        #[arg(long, value_name = "FILE")]
        record: Option<PathBuf>,
    },
    /// The same, exactly. Players default to `optimal`
    #[command(after_help = "Example:\n  playtest solve accumulation -p exploit -p saver")]
    Solve {
        #[command(flatten)]
        matchup: Matchup,
    },
    /// Is this item worth its price, and what should it cost?
    #[command(after_help = "Example:\n  playtest worth accumulation red --prices 4..14 --out out")]
    Worth(Worth),
    /// What does this rule change do?
    #[command(
        after_help = "Example:\n  playtest compare polarity --vary ending=printed,reply_only,scored_only,house"
    )]
    Compare {
        #[command(flatten)]
        matchup: Matchup,
        /// An option and its values, such as red_cost=6,8 or red_cost=4..14; repeat it for a grid
        #[arg(long, value_name = "KEY=LIST", required_unless_present = "variants")]
        vary: Vec<String>,
        /// A named variant with its own rules, or with game=FILE its own script; repeatable
        #[arg(long = "variant", value_name = "NAME[:KEY=VALUE,…]")]
        variants: Vec<String>,
        #[command(flatten)]
        sample: Sample,
        #[command(flatten)]
        readings: Readings,
    },
    /// Do the house rules do what they claim?
    #[command(after_help = "Example:\n  playtest claims polarity tower_power")]
    Claims {
        #[command(flatten)]
        rules: Rules,
        /// Only the claims about this rule
        rule: Option<String>,
        #[command(flatten)]
        sample: Sample,
    },
    /// Which strategy is best, and does one dominate?
    #[command(after_help = "Example:\n  playtest tournament pig -p hold:at=15..30:5 --out out")]
    Tournament {
        #[command(flatten)]
        rules: Rules,
        /// An entrant, or a range of them; repeatable [default: all the game's strategies]
        #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
        players: Vec<String>,
        #[command(flatten)]
        sample: Sample,
    },
    /// What is wrong with my game?
    #[command(after_help = "Example:\n  playtest audit accumulation --out out")]
    Audit(Audit),
    /// Which numbers should I change?
    #[command(
        after_help = "Examples:\n  playtest tune accumulation --vary second_start_cash=0..6 --target first_seat_share=48%..52%\n  playtest tune pig --strategy hold --vary at=10..40 -p hold:at=20"
    )]
    Tune(Tune),
    /// Show me one game of a run, turn by turn
    #[command(after_help = "Example:\n  playtest replay boxer -p greedy -p blocker --game 7")]
    Replay {
        #[command(flatten)]
        matchup: Matchup,
        /// Which game, counted from 0 [default: 0]
        #[arg(long = "game", value_name = "K", allow_negative_numbers = true)]
        number: Option<String>,
        #[command(flatten)]
        seeding: Seeding,
    },
    /// Let me play one
    #[command(after_help = "Example:\n  playtest play pig -p optimal --seat 2")]
    Play(Play),
    /// Answer the questions in scenario files, and write a report of each
    #[command(after_help = "Example:\n  playtest report scenarios --out reports")]
    Report(Scenarios),
    /// Does the balance still hold?
    #[command(
        after_help = "Example:\n  playtest check scenarios --baseline baseline.json --out results"
    )]
    Check(Check),
    /// Does my game keep the engine's rules?
    #[command(after_help = "Example:\n  playtest test my-game.luau")]
    Test {
        /// The game, or the path of its script
        game: String,
    },
    /// Start a scenario, a game or a strategy
    #[command(after_help = "Example:\n  playtest new boxer balance.toml")]
    New(New),
}

impl Command {
    pub fn answer(&self, session: &Session) -> Result<Answer> {
        caught(|| self.dispatch(session))?
    }

    fn dispatch(&self, session: &Session) -> Result<Answer> {
        let request = match self {
            Self::Games { game } => {
                return session.study(&Games { game: game.clone() }, None, None);
            }
            Self::Test { game } => return session.study(&Test { game: game.clone() }, None, None),
            Self::Report(scenarios) => return scenarios.report(session),
            Self::Check(check) => return check.run(session),
            Self::New(new) => return new.run(session),
            Self::Play(_) => {
                return Err(Error::input(
                    "`play` needs a person at the terminal, and has no findings",
                )
                .fix("leave out `--json` and `--out`."));
            }
            Self::Run { matchup, sample, readings, .. } => {
                Request { readings: readings.readings, ..sample.of(matchup.request(Kind::Run)) }
            }
            Self::Solve { matchup } => matchup.request(Kind::Solve),
            Self::Worth(worth) => worth.request(),
            Self::Audit(audit) => audit.request(),
            Self::Tune(tune) => tune.request(),
            Self::Compare { matchup, vary, variants, sample, readings } => Request {
                vary: arguments(vary),
                variants: arguments(variants),
                readings: readings.readings,
                ..sample.of(matchup.request(Kind::Compare))
            },
            Self::Claims { rules, rule, sample } => Request {
                subject: rule.as_deref().map(Typed::argument),
                ..sample.of(rules.request(Kind::Claims))
            },
            Self::Tournament { rules, players, sample } => Request {
                players: arguments(players),
                ..sample.of(rules.request(Kind::Tournament))
            },
            Self::Replay { matchup, number, seeding } => Request {
                number: Typed::flag("--game", number),
                ..seeding.of(matchup.request(Kind::Replay))
            },
        };
        let record = if let Self::Run { record, .. } = self { record.as_deref() } else { None };
        let study = request.study(session.catalogue, request.sampling()?)?;
        session.study(study.as_ref(), Some(&request.setup(session.catalogue)?), record)
    }
}
