//! Flags that several studies share, and how a study's flags become a request.

use std::path::PathBuf;

use clap::{ArgMatches, Args, Command};

use super::{Request, StudyKind};
use crate::input::typed::Typed;

/// The flags of one study's command. The comment on the type is that command's line in `--help`.
pub(super) trait StudyFlags: Args {
    fn request(&self) -> Request;

    /// The file that is to have a row for each game.
    fn record(&self) -> Option<PathBuf> {
        None
    }

    /// The file that is to have the trained player.
    fn save(&self) -> Option<PathBuf> {
        None
    }
}

/// What a study's command asks for.
pub struct FlagValues {
    pub request: Request,
    pub outputs: Outputs,
}

/// The files that a study's own flags name.
#[derive(Default)]
pub struct Outputs {
    /// It is to have a row for each game.
    pub record: Option<PathBuf>,
    /// It is to have the trained player.
    pub save: Option<PathBuf>,
}

/// The flags of any study, with their type hidden.
#[derive(Debug)]
pub struct FlagReader {
    /// Adds the flags and their help to a command.
    pub declare: fn(Command) -> Command,
    pub read: fn(&ArgMatches) -> Result<FlagValues, clap::Error>,
}

impl FlagReader {
    pub(super) const fn of<F: StudyFlags>() -> Self {
        Self {
            declare: F::augment_args,
            read: |matches| {
                let flags = F::from_arg_matches(matches)?;
                let outputs = Outputs { record: flags.record(), save: flags.save() };
                Ok(FlagValues { request: flags.request(), outputs })
            },
        }
    }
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
    pub fn request(&self, kind: &'static StudyKind) -> Request {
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
    pub fn request(&self, kind: &'static StudyKind) -> Request {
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

#[derive(Args)]
pub struct LevelFlags {
    /// The level of play: best, learned or simple [default: strongest, which is best or else learned]
    #[arg(long)]
    level: Option<String>,
    /// Games that a learned player trains on, or `off` for no learned play [default: up to three minutes' worth]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    training: Option<String>,
}

impl LevelFlags {
    pub fn of(&self, request: Request) -> Request {
        Request {
            level: Typed::flag("--level", &self.level),
            training: Typed::flag("--training", &self.training),
            ..request
        }
    }
}
