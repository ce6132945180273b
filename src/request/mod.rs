//! A question as it was typed. Flags and scenario files both make one, and it builds the study.

pub mod audit;
mod claims;
mod compare;
pub mod flags;
mod kind;
pub mod logs;
mod metrics;
mod players;
mod range;
mod rank;
pub mod replay;
pub mod run;
mod solve;
mod tournament;
pub mod train;
pub mod tune;
pub mod worth;

use crate::catalogue::{Catalogue, Entry};
use crate::engine::Seed;
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::Settings;
use crate::input::typed::{Typed, given};
use crate::input::{names, numbers};
use crate::lab::{Effort, MAX_GAMES, Sampling};
use crate::stats::Confidence;
pub use kind::StudyKind;
use kind::{Lineup, StudyInput};
pub use metrics::find_metrics;

/// Every kind of study, in the order in which they are listed to the user.
pub static KINDS: &[&StudyKind] = &[
    &run::KIND,
    &solve::KIND,
    &rank::KIND,
    &worth::KIND,
    &compare::KIND,
    &claims::KIND,
    &tournament::KIND,
    &replay::KIND,
    &audit::KIND,
    &tune::KIND,
    &train::KIND,
    &logs::KIND,
];

/// About what the most games allowed can reach.
const FINEST_PRECISION: f64 = 1e-6;

/// What does not apply to the kind is left empty.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub kind: &'static StudyKind,
    pub game: Typed,
    /// Each is `KEY=VALUE`.
    pub set: Vec<Typed>,
    pub players: Vec<Typed>,
    pub vary: Vec<Typed>,
    /// Each is `NAME[:KEY=VALUE,…]`, where the key `game` names a game of its own.
    pub variants: Vec<Typed>,
    /// What a comparison is about.
    pub figure: Option<Typed>,
    pub fixed_seats: bool,
    pub readings: bool,
    pub games: Option<Typed>,
    pub precision: Option<Typed>,
    pub seed: Option<Typed>,
    /// The item of `worth`, or the rule of `claims`.
    pub subject: Option<Typed>,
    pub prices: Option<Typed>,
    pub level: Option<Typed>,
    /// The games that a learned player trains on, or `off`.
    pub training: Option<Typed>,
    /// So it is in a scenario, whose findings must stay as they were before there was learned play.
    pub learns_only_if_asked: bool,
    pub must_buy: Option<Typed>,
    pub real_choice: Option<Typed>,
    pub number: Option<Typed>,
    pub seat: Option<Typed>,
    /// Each is `KEY=VALUE`.
    pub thresholds: Vec<Typed>,
    /// The checks of an audit, with commas.
    pub only: Option<Typed>,
    /// Each is `METRIC=LOW..HIGH`.
    pub targets: Vec<Typed>,
    /// `KEY` or `KEY=LIST`: where the targets must hold.
    pub across: Option<Typed>,
    pub strategy: Option<Typed>,
    pub candidates: Option<Typed>,
    /// The file for a sheet with better numbers.
    pub fix: Option<Typed>,
    pub log: logs::LogRequest,
}

/// All that is needed to repeat a study.
#[derive(Debug, Clone)]
pub struct Setup {
    pub game: String,
    pub rules: Settings,
    /// The rules that are not the game's defaults, as `KEY=VALUE`.
    pub changes: Vec<String>,
    pub assumptions: Vec<String>,
    /// With none, the study picks its own.
    pub players: Vec<String>,
    pub seed: Option<Seed>,
    pub usual_games: u64,
    pub command: String,
}

impl Request {
    pub fn new(kind: &'static StudyKind, game: Typed) -> Self {
        Self { kind, game, ..Self::default() }
    }

    pub fn sampling(&self) -> Result<Sampling> {
        let games =
            given(&self.games, |typed| numbers::count(typed, 1, MAX_GAMES))?.map(Effort::Games);
        let effort = games.or(given(&self.precision, precision)?.map(Effort::Precision));
        let seed = given(&self.seed, |typed| numbers::count(typed, 0, u64::MAX))?
            .map_or(Seed::USUAL, Seed);
        Ok(Sampling {
            effort: effort.unwrap_or(Effort::Usual),
            seed,
            confidence: Confidence::USUAL,
            steers: false,
            scores: false,
            trains_twice: false,
        })
    }

    pub fn rules<'a>(&self, catalogue: &'a Catalogue) -> Result<(&'a Entry, Settings)> {
        let entry = self.game.read(|game| catalogue.game(game))?;
        for (done, assignment) in self.set.iter().enumerate() {
            assignment.read(|_| entry.spec.rules(&self.set[..=done]))?;
        }
        Ok((entry, entry.spec.rules(&self.set)?))
    }

    /// The study that answers it.
    pub fn study(&self, catalogue: &Catalogue, sampling: Sampling) -> Result<Box<dyn Answer>> {
        let (entry, rules) = self.rules(catalogue)?;
        (self.kind.study)(self, StudyInput { catalogue, entry, rules, sampling })
    }

    pub fn setup(&self, catalogue: &Catalogue) -> Result<Setup> {
        let (entry, rules) = self.rules(catalogue)?;
        let players = match self.kind.lineup {
            Lineup::Table { .. } => self.variant(entry, rules.clone())?.players,
            Lineup::Opponents => {
                let field = players::field_of(entry, &self.players)?;
                if self.players.is_empty() { Vec::new() } else { field }
            }
            Lineup::Listed | Lineup::Field => self.players(entry)?,
        };
        Ok(Setup {
            game: entry.spec.name.clone(),
            changes: rules.changes_from(&entry.spec.defaults()).assignments(),
            rules,
            assumptions: entry.spec.assumptions.iter().chain(&entry.spec.caveat).cloned().collect(),
            usual_games: entry.usual_games(&players),
            players: players.into_iter().map(|player| player.name).collect(),
            seed: self.kind.takes("seed").then_some(self.sampling()?.seed),
            command: self.command(),
        })
    }

    /// The files that its repair is written to.
    pub fn repaired_sheets(&self, catalogue: &Catalogue) -> Result<Vec<String>> {
        let spec = &self.rules(catalogue)?.0.spec;
        Ok(given(&self.fix, |typed| rank::names_of_copies(spec, typed))?.unwrap_or_default())
    }

    /// Whether its games are known before any is played, so that it can be split into shards.
    pub fn has_fixed_plan(&self) -> bool {
        self.kind.has_fixed_games && self.precision.is_none()
    }

    /// The command, with its game, rules, players and numbers in standard spelling.
    pub fn canonical_command(&self, setup: &Setup) -> Result<String> {
        let all = |texts: &[String]| texts.iter().map(|text| Typed::argument(text)).collect();
        let one = |number: &dyn ToString| Some(Typed::argument(&number.to_string()));
        let Sampling { effort, seed, .. } = self.sampling()?;
        let (games, precision) = match effort {
            Effort::Usual => (None, None),
            Effort::Games(games) => (one(&games), None),
            Effort::Precision(precision) => (None, one(&precision)),
        };
        let game = Typed::argument(&setup.game);
        let set = all(&setup.changes);
        let players = all(&setup.players);
        Ok(Self { game, set, players, games, precision, seed: one(&seed.0), ..self.clone() }
            .command())
    }

    /// The command line that asks the same.
    fn command(&self) -> String {
        let mut line: Vec<&str> = vec!["playtest", self.kind.name];
        let (game, subject) = (self.game.text.as_str(), self.subject.iter().map(AsRef::as_ref));
        match *self.kind == logs::KIND {
            true => line.extend(self.log.files.iter().map(AsRef::as_ref).chain(["--game", game])),
            false => line.extend([game].into_iter().chain(subject)),
        }
        for (flag, values) in [
            ("-p", &self.players[..]),
            ("--set", &self.set),
            ("--sheet", self.log.sheet.as_slice()),
            ("--scoring", self.log.scoring.as_slice()),
            ("--column", &self.log.columns),
            ("--where", &self.log.only),
            ("--by", self.log.by.as_slice()),
            ("--fit", &self.log.fit),
            ("--variant", &self.variants),
            ("--fix", self.fix.as_slice()),
            ("--vary", &self.vary),
            ("--figure", self.figure.as_slice()),
            ("--target", &self.targets),
            ("--across", self.across.as_slice()),
            ("--threshold", &self.thresholds),
            ("--strategy", self.strategy.as_slice()),
            ("--only", self.only.as_slice()),
            ("--candidates", self.candidates.as_slice()),
            ("--prices", self.prices.as_slice()),
            ("--level", self.level.as_slice()),
            ("--training", self.training.as_slice()),
            ("--must-buy", self.must_buy.as_slice()),
            ("--real-choice", self.real_choice.as_slice()),
            ("--games", self.games.as_slice()),
            ("--precision", self.precision.as_slice()),
            ("--seed", self.seed.as_slice()),
            ("--game", self.number.as_slice()),
            ("--seat", self.seat.as_slice()),
        ] {
            line.extend(values.iter().flat_map(|value| [flag, &value.text]));
        }
        line.extend(
            [
                ("--fixed-seats", self.fixed_seats),
                ("--readings", self.readings),
                ("--names", self.log.shows_names),
            ]
            .iter()
            .filter(|flag| flag.1)
            .map(|flag| flag.0),
        );
        line.into_iter().map(names::for_shell).collect::<Vec<_>>().join(" ")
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
