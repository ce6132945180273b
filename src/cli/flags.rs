//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;

use crate::input::typed::Typed;
use crate::request::{Kind, Request};

#[derive(Args, Clone)]
#[command(next_help_heading = "Output and machine")]
pub struct Common {
    /// Print the findings as JSON, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the report, with its charts and tables, into this folder
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Threads to use. The findings are the same for any number [default: all cores]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<String>,
    /// The most memory that the solver may use [default: 4GB]
    #[arg(long, global = true, value_name = "SIZE")]
    pub memory: Option<String>,
}

pub fn arguments(texts: &[String]) -> Vec<Typed> {
    texts.iter().map(|text| Typed::argument(text)).collect()
}

#[derive(Args)]
pub struct RuleFlags {
    /// The game, as `playtest games` names it, or the path of a .luau script
    game: String,
    /// Change a rule; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl RuleFlags {
    pub fn request(&self, kind: Kind) -> Request {
        Request { set: arguments(&self.set), ..Request::new(kind, Typed::argument(&self.game)) }
    }
}

#[derive(Args)]
pub struct MatchupFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// A player; repeat it for each seat. Given once, it fills all seats
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// Keep the players in the seats given, instead of rotating them
    #[arg(long)]
    fixed_seats: bool,
}

impl MatchupFlags {
    pub fn request(&self, kind: Kind) -> Request {
        Request {
            players: arguments(&self.players),
            fixed_seats: self.fixed_seats,
            ..self.rules.request(kind)
        }
    }
}

#[derive(Args)]
pub struct SampleFlags {
    /// How many games, such as 1000000, 1e6 or 1M [default: set by the game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// Or play until shares are known this closely, such as 0.001 or 0.1%
    #[arg(long, value_name = "P", conflicts_with = "games", allow_negative_numbers = true)]
    precision: Option<String>,
    #[command(flatten)]
    seeding: SeedFlags,
}

impl SampleFlags {
    pub fn of(&self, request: Request) -> Request {
        self.seeding.of(Request {
            games: Typed::flag("--games", &self.games),
            precision: Typed::flag("--precision", &self.precision),
            ..request
        })
    }
}

#[derive(Args)]
pub struct SeedFlags {
    /// The same seed gives the same games [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
}

impl SeedFlags {
    pub fn of(&self, request: Request) -> Request {
        Request { seed: Typed::flag("--seed", &self.seed), ..request }
    }
}

#[derive(Args)]
pub struct ReadingFlags {
    /// Repeat the study under each other reading of the rules, and say if the verdict holds
    #[arg(long)]
    pub readings: bool,
}
