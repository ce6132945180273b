//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;

use crate::catalogue::{Catalogue, Entry, Variant};
use crate::error::{Error, Result};
use crate::game::Settings;
use crate::input::{names, numbers};
use crate::sim::Seed;
use crate::solve::Limits;
use crate::stats::Confidence;
use crate::study::{Effort, MAX_GAMES, Sampling};

const MAX_THREADS: u64 = 1024;

/// About what the most games allowed can reach.
const FINEST_PRECISION: f64 = 1e-6;

/// Reads a flag's value, if it was given. An error names the flag.
pub fn flag<T>(
    name: &str,
    typed: &Option<String>,
    read: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    typed.as_deref().map(read).transpose().map_err(|error| error.within(name))
}

#[derive(Args)]
#[command(next_help_heading = "Output and machine")]
pub struct Common {
    /// Print the findings as JSON, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the charts and the JSON findings into this folder
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Threads to use. The findings are the same for any number [default: all cores]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    threads: Option<String>,
    /// The most memory that the solver may use [default: 4GB]
    #[arg(long, global = true, value_name = "SIZE")]
    memory: Option<String>,
}

impl Common {
    pub fn threads(&self) -> Result<Option<usize>> {
        flag(
            "--threads",
            &self.threads,
            |typed| Ok(numbers::count(typed, 1, MAX_THREADS)? as usize),
        )
    }

    pub fn memory(&self) -> Result<u64> {
        Ok(flag("--memory", &self.memory, numbers::size)?.unwrap_or(Limits::DEFAULT_MEMORY))
    }
}

#[derive(Args)]
pub struct Rules {
    /// The game, as `playtest games` names it
    game: String,
    /// Change a rule; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Rules {
    pub fn resolve<'a>(&self, catalogue: &'a Catalogue) -> Result<(&'a Entry, Settings)> {
        let entry = catalogue.game(&self.game)?;
        Ok((entry, entry.spec.rules(&self.set)?))
    }
}

#[derive(Args)]
pub struct Matchup {
    #[command(flatten)]
    rules: Rules,
    /// A player; repeat it for each seat. Given once, it fills all seats
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    /// Keep the players in the seats given, instead of rotating them
    #[arg(long)]
    fixed_seats: bool,
}

impl Matchup {
    /// With no players given, `default` or else the game's own default fills the seats.
    pub fn variant(&self, catalogue: &Catalogue, default: Option<&str>) -> Result<Variant> {
        let (entry, rules) = self.rules.resolve(catalogue)?;
        let variant =
            entry.variant(rules, &self.players, default.unwrap_or(entry.default_player()))?;
        Ok(Variant { rotate: !self.fixed_seats, ..variant })
    }
}

#[derive(Args)]
pub struct Sample {
    /// How many games, such as 1000000, 1e6 or 1M [default: set by the game]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// Or play until shares are known this closely, such as 0.001 or 0.1%
    #[arg(long, value_name = "P", conflicts_with = "games", allow_negative_numbers = true)]
    precision: Option<String>,
    #[command(flatten)]
    seeding: Seeding,
}

#[derive(Args)]
pub struct Seeding {
    /// The same seed gives the same games [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
}

impl Seeding {
    pub fn seed(&self) -> Result<Seed> {
        Ok(flag("--seed", &self.seed, |typed| numbers::count(typed, 0, u64::MAX))?
            .map_or(Seed::USUAL, Seed))
    }
}

impl Sample {
    pub fn sampling(&self) -> Result<Sampling> {
        let games = flag("--games", &self.games, |typed| numbers::count(typed, 1, MAX_GAMES))?;
        let precision = flag("--precision", &self.precision, precision)?;
        let effort = games.map(Effort::Games).or(precision.map(Effort::Precision));
        Ok(Sampling {
            effort: effort.unwrap_or(Effort::Usual),
            seed: self.seeding.seed()?,
            confidence: Confidence::USUAL,
        })
    }
}

fn precision(typed: &str) -> Result<f64> {
    let precision = numbers::decimal(typed)?;
    if (FINEST_PRECISION..0.5).contains(&precision) {
        return Ok(precision);
    }
    Err(Error::input(format!("{} is out of range", names::quote(typed)))
        .fix("give at least 0.0001% and less than 50%. One point of share is 0.01 or 1%."))
}
