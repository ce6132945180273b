//! The commands that ask a study, and the request that each one makes.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::flags::{MatchupFlags, ReadingFlags, RuleFlags, SampleFlags, SeedFlags, arguments};
use super::spread::Spread;
use crate::input::typed::Typed;
use crate::request::{Kind, Request};

#[derive(Subcommand)]
pub enum StudyCommand {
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
}

impl StudyCommand {
    /// The study that it asks, with its flags for long runs.
    pub fn request(&self) -> (Request, Option<&Spread>) {
        match self {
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
        }
    }

    /// The file that is to have a row for each game.
    pub fn record(&self) -> Option<&Path> {
        if let Self::Run { record, .. } = self { record.as_deref() } else { None }
    }
}

#[derive(Args)]
#[group(skip)]
pub struct WorthFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// The item, as `playtest games GAME` names it
    item: String,
    /// Prices to try, such as 4..14, 10..50:5 or 6,8,12 [default: around today's]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    prices: Option<String>,
    /// Only this level of play: best or simple [default: both]
    #[arg(long)]
    level: Option<String>,
    /// A player for simple play to choose from; repeatable [default: the game's own]
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// A must-buy starts at this multiple of an even share [default: 1.2]
    #[arg(long, value_name = "TIMES")]
    must_buy: Option<String>,
    /// A real choice starts at this multiple of an even share [default: 1.02]
    #[arg(long, value_name = "TIMES")]
    real_choice: Option<String>,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    readings: ReadingFlags,
}

impl WorthFlags {
    pub fn request(&self) -> Request {
        Request {
            subject: Some(Typed::argument(&self.item)),
            prices: Typed::flag("--prices", &self.prices),
            level: Typed::flag("--level", &self.level),
            must_buy: Typed::flag("--must-buy", &self.must_buy),
            real_choice: Typed::flag("--real-choice", &self.real_choice),
            players: arguments(&self.players),
            readings: self.readings.readings,
            ..self.sample.of(self.rules.request(Kind::Worth))
        }
    }
}

#[derive(Args)]
#[group(skip)]
pub struct AuditFlags {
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
    seeding: SeedFlags,
}

impl AuditFlags {
    pub fn request(&self) -> Request {
        self.seeding.of(Request {
            players: arguments(&self.players),
            only: Typed::flag("--only", &self.only),
            thresholds: arguments(&self.thresholds),
            games: Typed::flag("--games", &self.games),
            ..self.rules.request(Kind::Audit)
        })
    }
}

#[derive(Args)]
#[group(skip)]
pub struct TuneFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// An option that may change, and its values, such as red_cost=4..14; repeatable
    #[arg(long, value_name = "KEY=LIST", required = true)]
    vary: Vec<String>,
    /// A figure and its range, such as first_seat_share=48%..52%, worth.red=51%..60% or draw_rate=..5%; repeatable
    #[arg(long = "target", value_name = "METRIC=LOW..HIGH")]
    targets: Vec<String>,
    /// The level of play: best or simple [default: best, if that is solved quickly]
    #[arg(long)]
    level: Option<String>,
    /// Tune this player's parameters for the highest share, and not the rules
    #[arg(long, value_name = "NAME[:KEY=VALUE,…]")]
    strategy: Option<String>,
    /// A player for simple play to choose from or, with --strategy, an opponent; repeatable
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// The most candidates to try [default: 80 under best play, and otherwise 200]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    candidates: Option<String>,
    /// Fresh games for each finalist [default: set by the game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    #[command(flatten)]
    seeding: SeedFlags,
}

impl TuneFlags {
    pub fn request(&self) -> Request {
        self.seeding.of(Request {
            vary: arguments(&self.vary),
            targets: arguments(&self.targets),
            level: Typed::flag("--level", &self.level),
            strategy: Typed::flag("--strategy", &self.strategy),
            players: arguments(&self.players),
            candidates: Typed::flag("--candidates", &self.candidates),
            games: Typed::flag("--games", &self.games),
            ..self.rules.request(Kind::Tune)
        })
    }
}
