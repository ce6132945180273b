//! A question as it was typed. Flags and scenario files both make one, and it builds the study.

mod across;
pub mod audit;
mod claims;
mod compare;
pub mod flags;
mod kind;
pub mod logs;
mod meta;
mod metrics;
mod players;
mod range;
mod rank;
pub mod replay;
pub mod run;
pub mod setting;
mod solve;
mod tournament;
pub mod train;
pub mod tune;
pub mod worth;

use std::collections::BTreeMap;

use crate::catalogue::{Catalogue, Entry};
use crate::engine::Seed;
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::Settings;
use crate::input::typed::Typed;
use crate::input::{names, numbers};
use crate::lab::{Effort, MAX_GAMES, Sampling};
use crate::stats::Confidence;
pub use kind::StudyKind;
use kind::{Lineup, StudyInput};
pub use metrics::find_metrics;
use setting::{GAME, GAMES, PLAYERS, PRECISION, RULES, SEED, Setting, Shape};

/// Every kind of study, in the order in which they are listed to the user.
pub static KINDS: &[&StudyKind] = &[
    &run::KIND,
    &solve::KIND,
    &rank::KIND,
    &meta::KIND,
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

#[derive(Debug, Clone)]
pub struct Request {
    pub kind: &'static StudyKind,
    /// What was typed for each setting, by its key.
    values: BTreeMap<&'static str, Vec<Typed>>,
    /// Its files go into the folder of a scenario's report.
    pub is_in_a_report: bool,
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
        Self { kind, values: BTreeMap::new(), is_in_a_report: false }.with(&GAME, [game])
    }

    /// The same request, with these values in the place of any that the setting had.
    pub fn with(mut self, setting: &Setting, values: impl IntoIterator<Item = Typed>) -> Self {
        self.values.insert(setting.key, Vec::from_iter(values));
        self
    }

    pub fn all(&self, setting: &Setting) -> &[Typed] {
        self.values.get(setting.key).map_or(&[], Vec::as_slice)
    }

    pub fn one(&self, setting: &Setting) -> Option<&Typed> {
        self.all(setting).first()
    }

    /// Whether the setting was given, or for a flag whether it is on.
    pub fn has(&self, setting: &Setting) -> bool {
        self.one(setting).is_some()
    }

    /// Reads the setting's value, if it was given.
    pub fn read<T>(
        &self,
        setting: &Setting,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.one(setting).map(|typed| typed.read(read)).transpose()
    }

    pub fn read_all<T>(
        &self,
        setting: &Setting,
        read: impl Fn(&str) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.all(setting).iter().map(|typed| typed.read(&read)).collect()
    }

    /// Only `logs` can do without a game, and is then never asked for one.
    pub fn game(&self) -> &Typed {
        self.one(&GAME).expect("the request names a game")
    }

    pub fn sampling(&self) -> Result<Sampling> {
        let games =
            self.read(&GAMES, |typed| numbers::count(typed, 1, MAX_GAMES))?.map(Effort::Games);
        let effort = games.or(self.read(&PRECISION, precision)?.map(Effort::Precision));
        let seed =
            self.read(&SEED, |typed| numbers::count(typed, 0, u64::MAX))?.map_or(Seed::USUAL, Seed);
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
        let (entry, set) = (self.game().read(|game| catalogue.game(game))?, self.all(&RULES));
        for (done, assignment) in set.iter().enumerate() {
            assignment.read(|_| entry.spec.rules(&set[..=done]))?;
        }
        let rules = entry.spec.rules(set)?;
        let decks = entry.spec.decks.as_ref().filter(|_| !set.is_empty());
        decks.map_or(Ok(()), |decks| entry.check_lists(&decks.given, &rules))?;
        for player in self.all(&setting::PLAYERS).iter().chain(self.all(&setting::STRATEGY)) {
            player.read(|typed| entry.check_deck_of(typed, &rules))?;
        }
        Ok((entry, rules))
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
                let field = players::field_of(entry, self.all(&PLAYERS))?;
                if self.has(&PLAYERS) { field } else { Vec::new() }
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
            seed: self.kind.takes(&SEED).then_some(self.sampling()?.seed),
            command: self.command(),
        })
    }

    /// The files that its repair is written to.
    pub fn repaired_sheets(&self, catalogue: &Catalogue) -> Result<Vec<String>> {
        let spec = &self.rules(catalogue)?.0.spec;
        Ok(self.read(&rank::FIX, |typed| rank::names_of_copies(spec, typed))?.unwrap_or_default())
    }

    /// Whether its games are known before any is played, so that it can be split into shards.
    pub fn has_fixed_plan(&self) -> bool {
        self.kind.has_fixed_games && !self.has(&PRECISION)
    }

    /// The command, with its game, rules, players and numbers in standard spelling.
    pub fn canonical_command(&self, setup: &Setup) -> Result<String> {
        let all = |texts: &[String]| Vec::from_iter(texts.iter().map(|text| Typed::argument(text)));
        let one = |number: &dyn ToString| Some(Typed::argument(&number.to_string()));
        let Sampling { effort, seed, .. } = self.sampling()?;
        let (games, precision) = match effort {
            Effort::Usual => (None, None),
            Effort::Games(games) => (one(&games), None),
            Effort::Precision(precision) => (None, one(&precision)),
        };
        let canonical = (self.clone())
            .with(&GAME, one(&setup.game))
            .with(&RULES, all(&setup.changes))
            .with(&PLAYERS, all(&setup.players))
            .with(&GAMES, games)
            .with(&PRECISION, precision)
            .with(&SEED, one(&seed.0));
        Ok(canonical.command())
    }

    /// The command line that asks the same.
    fn command(&self) -> String {
        let mut line = vec!["playtest", self.kind.name];
        for setting in self.kind.settings.iter().filter(|setting| setting.shape != Shape::Output) {
            let flag = Some(setting.short.unwrap_or(setting.flag)).filter(|flag| !flag.is_empty());
            for value in self.all(setting) {
                line.extend(
                    flag.into_iter().chain((setting.shape != Shape::Flag).then_some(&*value.text)),
                );
            }
        }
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
