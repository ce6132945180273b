//! The studies that have many flags of their own.

use clap::Args;

use super::flags::{ReadingFlags, RuleFlags, SampleFlags, SeedFlags, arguments};
use crate::input::typed::Typed;
use crate::request::{Kind, Request};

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
