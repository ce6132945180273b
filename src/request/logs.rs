//! `logs` as it is typed: its flags, its scenario keys and the study that they make.

use std::path::Path;

use clap::Args;

use super::Request;
use super::flags::{FlagReader, SeedFlags, StudyFlags, arguments};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::catalogue::Axis;
use crate::catalogue::{Catalogue, Entry, Player};
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::{GameSpec, OptionSpec, Settings};
use crate::input::typed::{Typed, given};
use crate::input::{names, numbers};
<<<<<<< HEAD
use crate::logs::{Figure, Log, Reading, Scoring};
=======
use crate::lab::Sampling;
use crate::logs::{Figure, Log, Reading};
>>>>>>> 2f40ba6 (Gather what the studies share in a module of its own)
use crate::measure::Metric;
use crate::study::logs::fit::{MOST_FITTED, Unknown};
use crate::study::logs::{Logs, Model, model};

const MOST_GROUPS: usize = 24;
const MOST_GAMES: u64 = 1_000_000;

pub static KIND: StudyKind = StudyKind {
    name: "logs",
    keys: &[
        "file", "sheet", "columns", "scoring", "where", "by", "names", "fit", "vary", "players",
        "games", "seed", "training",
    ],
    needs: Some(("file", "\"plays.csv\"")),
    lineup: Lineup::Listed,
    has_fixed_games: false,
    has_long_runs: false,
    flags: FlagReader::of::<LogsFlags>(),
    metrics,
    study,
};

/// What only `logs` is told.
#[derive(Debug, Clone, Default)]
pub struct LogRequest {
    pub files: Vec<Typed>,
    pub sheet: Option<Typed>,
    pub scoring: Option<Typed>,
    /// Each is `ROLE=HEADING`.
    pub columns: Vec<Typed>,
    /// Each is `HEADING=VALUE`.
    pub only: Vec<Typed>,
    pub by: Option<Typed>,
    /// Each is `KEY` or `KEY=LIST`.
    pub fit: Vec<Typed>,
    pub shows_names: bool,
}

/// What do my real plays show, and does the model agree?
#[derive(Args)]
#[command(
    after_help = "Examples:\n  playtest logs plays.csv --by version\n  playtest logs plays.csv --game my-game.luau"
)]
struct LogsFlags {
    /// A spreadsheet, a BG Stats export (.json), or plays from BoardGameGeek (.xml); several exports are read together
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Say what a column holds, such as score=Pts; repeatable
    #[arg(long = "column", value_name = "ROLE=HEADING")]
    columns: Vec<String>,
    /// The worksheet, if several have something in them
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// What decides a play: highest, lowest, cooperative or other [default: as the export or --game has it, or else the highest score]
    #[arg(long, value_name = "RULE")]
    scoring: Option<String>,
    /// Use only the plays with this value, such as version=3; repeatable
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    only: Vec<String>,
    /// Compare groups of plays, such as versions of the rules
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Let the findings name a player
    #[arg(long)]
    names: bool,
    /// Set the plays beside this game's simulation
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    /// Change a rule of that game; repeatable
    #[arg(long, value_name = "KEY=VALUE", requires = "game")]
    set: Vec<String>,
    /// A player to fill its tables, in place of the levels of play; repeatable
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]", requires = "game")]
    players: Vec<String>,
    /// Find the values of an option, or of the player's parameter, that agree with the plays; up to three
    #[arg(long, value_name = "KEY[=LOW..HIGH]", requires = "game")]
    fit: Vec<String>,
    /// Give a length in minutes for these variants, as `compare` takes them
    #[arg(long, value_name = "KEY=LIST", requires = "game")]
    vary: Option<String>,
    /// Games to simulate for each level of play or value [default: 4000]
    #[arg(long, value_name = "N", requires = "game", allow_negative_numbers = true)]
    games: Option<String>,
    /// Games that a learned player trains on, or `off` for no learned play [default: up to three minutes' worth]
    #[arg(long, value_name = "N", requires = "game", allow_negative_numbers = true)]
    training: Option<String>,
    #[command(flatten)]
    seeding: SeedFlags,
}

impl StudyFlags for LogsFlags {
    fn request(&self) -> Request {
        let flagged = |flag, texts: &[String]| {
            texts.iter().filter_map(|text| Typed::flag(flag, &Some(text.clone()))).collect()
        };
        self.seeding.of(Request {
            set: arguments(&self.set),
            players: arguments(&self.players),
            vary: arguments(self.vary.as_slice()),
            games: Typed::flag("--games", &self.games),
            training: Typed::flag("--training", &self.training),
            log: LogRequest {
                files: arguments(&self.files),
                scoring: Typed::flag("--scoring", &self.scoring),
                sheet: Typed::flag("--sheet", &self.sheet),
                columns: arguments(&self.columns),
                only: arguments(&self.only),
                by: Typed::flag("--by", &self.by),
                fit: flagged("--fit", &self.fit),
                shows_names: self.names,
            },
            ..Request::new(&KIND, Typed::argument(self.game.as_deref().unwrap_or_default()))
        })
    }
}

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    let own = [Metric::MeanRounds, Metric::MeanMinutes, Metric::Disagreements, Metric::Fitted];
    Metric::of_a_game(spec).chain(own).collect()
}

fn study(
    request: &Request,
    StudyInput { catalogue, entry, rules, sampling }: StudyInput,
) -> Result<Box<dyn Answer>> {
    let table = entry.variant(rules.clone(), &[] as &[&str], entry.default_player())?;
    let mut logs = read(request, catalogue, Some(&table), sampling)?;
    given(&request.games, |typed| numbers::count(typed, 100, MOST_GAMES))?;
    let players = request.players(entry)?;
    let usual =
        players.first().cloned().map_or_else(|| entry.player(entry.default_player()), Ok)?;
    let unknowns: Vec<Unknown> = (request.log.fit.iter())
        .map(|typed| typed.read(|typed| unknown(typed, entry, &rules, &usual)))
        .collect::<Result<_>>()?;
    let is_twice = |(place, one): (usize, &Unknown)| {
        unknowns[..place].iter().any(|earlier| earlier.option.name == one.option.name)
    };
    if unknowns.len() > MOST_FITTED || unknowns.iter().enumerate().any(is_twice) {
        return Err(Error::input("a fit takes up to three values, each once")
            .fix("set the others with `--set`."));
    } else if !unknowns.is_empty() && players.len() > 1 {
        return Err(Error::input("a fit is for one kind of player").fix("give `-p` once."));
    } else if request.vary.len() > 1 {
        return Err(
            Error::input("minutes are given for the values of one option").fix("vary only one.")
        );
    }
    let table = entry.variant(rules.clone(), &[&usual.name], &usual.name)?;
    let axis = request
        .vary
        .first()
        .map(|axis| axis.read(|typed| Axis::parse(entry, &table, typed)))
        .transpose()?;
    if axis.is_some()
        && logs.log.plays.iter().filter(|play| Figure::Minutes.of(play).is_some()).count() < 2
    {
        return Err(Error::input("a length in minutes needs two plays or more with their minutes")
            .fix("add a column `minutes`, or name one with `--column minutes=HEADING`."));
    }
    logs.model = Some(Model {
        game: entry.spec.name.clone(),
        learner: request.learner(entry)?,
        rules,
        players,
        unknowns,
        axis,
    });
    Ok(Box::new(logs))
}

/// The study of the plays alone. A `table` gives its game's events, seats and scoring.
pub fn read(
    request: &Request,
    catalogue: &Catalogue,
    table: Option<&Variant>,
    sampling: Sampling,
) -> Result<Logs> {
    let asked = &request.log;
    let game = table.map(|table| catalogue.game(&table.game)).transpose()?.map(|entry| &entry.spec);
    let scoring = match (given(&asked.scoring, Scoring::parse)?, table) {
        (None, Some(table)) => model::scoring(catalogue, table.clone())?,
        (said, _) => said,
    };
    let [columns, only] = [&asked.columns, &asked.only]
        .map(|all| Vec::from_iter(all.iter().map(|typed| typed.text.clone())));
    let [by, worksheet] = [&asked.by, &asked.sheet].map(|typed| typed.as_ref().map(AsRef::as_ref));
    let reading = Reading { columns: &columns, only: &only, by, worksheet, game, scoring };
    let files = Vec::from_iter(asked.files.iter().map(|file| file.text.clone()));
    let paths = Vec::from_iter(files.iter().map(Path::new));
    let first = asked
        .files
        .first()
        .ok_or_else(|| Error::input("no file is named").fix("name a log of plays."))?;
    let log = first.read(|_| Log::read(&paths, &reading, &catalogue.surroundings))?;
    let by = given(&asked.by, |typed| {
        let heading = log.field(typed)?;
        match log.values(heading).len() {
            2..=MOST_GROUPS => Ok(heading.to_string()),
            count => Err(Error::input(format!(
                "the plays have {count} different values of {}",
                names::quote(heading)
            ))
            .fix(format!("give a column with 2 to {MOST_GROUPS}."))),
        }
    })?;
    Ok(Logs { files, log, by, shows_names: asked.shows_names, model: None, sampling })
}

/// From `KEY` or `KEY=LIST`. Of a list of numbers only the least and the most count.
fn unknown(typed: &str, entry: &Entry, rules: &Settings, player: &Player) -> Result<Unknown> {
    let (key, list) = typed.split_once('=').map_or((typed, None), |(key, list)| (key, Some(list)));
    let spec = &entry.spec;
    let strategies = [entry.strategies.clone(), crate::catalogue::general_players()].concat();
    let strategy = strategies.iter().find(|strategy| strategy.is_named_by(&player.name));
    let parameters = strategy.iter().flat_map(|strategy| &strategy.parameters);
    let all: Vec<(&OptionSpec, &Settings)> = (spec
        .options
        .iter()
        .filter(|option| option.name != "players")
        .map(|option| (option, rules)))
    .chain(spec.traits.iter().map(|option| (option, &player.config.traits)))
    .chain(parameters.map(|option| (option, player.parameters())))
    .collect();
    let lacks = format!("neither {} nor `{}` has", spec.title(), player.name);
    let (option, settings) =
        all[names::find(key, all.iter().map(|(option, _)| option.name.as_str()), &lacks)?];
    let today = settings.get(&option.name).clone();
    let mut values =
        match list.map(|list| list.split_once("..").filter(|(_, end)| !end.contains([':', ',']))) {
            None => Unknown::usual_values(option, &today),
            Some(Some((least, most))) => vec![option.parse(least)?, option.parse(most)?],
            Some(None) => numbers::list(list.unwrap_or_default())?
                .iter()
                .map(|value| option.parse(value))
                .collect::<Result<_>>()?,
        };
    let mut unknown = Unknown {
        option: option.clone(),
        is_a_rule: std::ptr::eq(settings, rules),
        today,
        values: Vec::new(),
    };
    if unknown.is_a_number() {
        values.retain(|value| value.number().is_some());
        values.sort_by(|a, b| {
            a.number().partial_cmp(&b.number()).unwrap_or(std::cmp::Ordering::Equal)
        });
        values = values.first().into_iter().chain(values.last()).cloned().collect();
    }
    values.dedup();
    if values.len() < 2 {
        return Err(Error::input(format!("there is only one value of `{}` to try", option.name))
            .fix(format!("give a range or a list: it takes {}.", option.kind)));
    }
    unknown.values = values;
    Ok(unknown)
}
