//! The commands, and the study that each one builds.

use clap::{Args, Parser, Subcommand};

use super::flags::{Common, Matchup, Rules, Sample, Seeding, flag};
use super::play::Play;
use crate::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::input::{names, numbers};
use crate::study::worth::{self, Level, Thresholds};
use crate::study::{MAX_GAMES, Study, claims, compare, games, replay, run, solve, tournament};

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
        /// Repeat the study under each other reading of the rules, and say if the verdict holds
        #[arg(long)]
        readings: bool,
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
        #[arg(long, value_name = "KEY=LIST", required = true)]
        vary: Vec<String>,
        #[command(flatten)]
        sample: Sample,
        /// Repeat the study under each other reading of the rules, and say if the verdict holds
        #[arg(long)]
        readings: bool,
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
}

#[derive(Args)]
pub struct Worth {
    #[command(flatten)]
    rules: Rules,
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
    sample: Sample,
    /// Repeat the study under each other reading of the rules, and say if the verdict holds
    #[arg(long)]
    readings: bool,
}

impl Command {
    pub fn study(&self, catalogue: &Catalogue) -> Result<Box<dyn Study>> {
        Ok(match self {
            Self::Games { game } => Box::new(games::Games { game: game.clone() }),
            Self::Run { matchup, sample, readings } => Box::new(run::Run {
                variant: matchup.variant(catalogue, None)?,
                sampling: sample.sampling()?,
                readings: *readings,
            }),
            Self::Solve { matchup } => {
                Box::new(solve::Solve { variant: matchup.variant(catalogue, Some("optimal"))? })
            }
            Self::Worth(worth) => Box::new(worth.study(catalogue)?),
            Self::Compare { matchup, vary, sample, readings } => {
                let variant = matchup.variant(catalogue, None)?;
                let entry = catalogue.game(&variant.game)?;
                let axes = vary
                    .iter()
                    .map(|typed| compare::Axis::parse(entry, &variant, typed))
                    .collect::<Result<_>>()?;
                Box::new(compare::Compare {
                    variant,
                    axes,
                    sampling: sample.sampling()?,
                    readings: *readings,
                })
            }
            Self::Claims { rules, rule, sample } => {
                let (entry, rules) = rules.resolve(catalogue)?;
                Box::new(claims::Claims {
                    game: entry.spec.name.clone(),
                    rules,
                    only: rule.clone(),
                    sampling: sample.sampling()?,
                })
            }
            Self::Tournament { rules, players, sample } => {
                let (entry, rules) = rules.resolve(catalogue)?;
                let (game, players) =
                    (entry.spec.name.clone(), tournament::players(entry, players)?);
                Box::new(tournament::Tournament {
                    game,
                    rules,
                    players,
                    sampling: sample.sampling()?,
                })
            }
            Self::Replay { matchup, number, seeding } => Box::new(replay::Replay {
                variant: matchup.variant(catalogue, None)?,
                seed: seeding.seed()?,
                number: flag("--game", number, |typed| numbers::count(typed, 0, MAX_GAMES))?
                    .unwrap_or(0),
            }),
            Self::Play(_) => {
                return Err(Error::input(
                    "`play` needs a person at the terminal, and has no findings",
                )
                .fix("leave out `--json` and `--out`."));
            }
        })
    }
}

impl Worth {
    fn study(&self, catalogue: &Catalogue) -> Result<worth::Worth> {
        let (entry, rules) = self.rules.resolve(catalogue)?;
        let item = entry.spec.item(&self.item)?;
        let level = |typed: &str| {
            Ok([Level::Best, Level::Simple]
                [names::find(typed, ["best", "simple"], "there is no level")?])
        };
        Ok(worth::Worth {
            game: entry.spec.name.clone(),
            prices: worth::prices(entry, &rules, item, self.prices.as_deref())
                .map_err(|error| error.within("--prices"))?,
            rules,
            item,
            thresholds: Thresholds {
                must_buy: flag("--must-buy", &self.must_buy, numbers::decimal)?
                    .unwrap_or(Thresholds::USUAL.must_buy),
                real_choice: flag("--real-choice", &self.real_choice, numbers::decimal)?
                    .unwrap_or(Thresholds::USUAL.real_choice),
            },
            only: flag("--level", &self.level, level)?,
            players: self.players.iter().map(|typed| entry.player(typed)).collect::<Result<_>>()?,
            sampling: self.sample.sampling()?,
            readings: self.readings,
        })
    }
}
