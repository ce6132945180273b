//! `logs` as it is typed: its settings, and the study that they make.

use std::path::Path;

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{GAME, GAMES, PLAYERS, RULES, SEED, Setting, Shape, TRAINING, VARY};
use crate::catalogue::Axis;
use crate::catalogue::{Catalogue, Entry, Player, Variant};
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::{GameSpec, OptionSpec, Settings};
use crate::input::{names, numbers};
use crate::lab::Sampling;
use crate::logs::{Figure, Log, Reading, Scoring};
use crate::measure::Metric;
use crate::study::logs::fit::{MOST_FITTED, Unknown};
use crate::study::logs::{Logs, Model, model};

const MOST_GROUPS: usize = 24;
const MOST_GAMES: u64 = 1_000_000;

const FILES: Setting = Setting::new("file", Shape::List, "A spreadsheet, a BG Stats export (.json), or plays from BoardGameGeek (.xml); several exports are read together").typed("", "FILE").constrained(|arg| arg.required(true).num_args(1..));

const SHEET: Setting =
    Setting::new("sheet", Shape::Text, "The worksheet, if several have something in them")
        .typed("--sheet", "NAME");

const SCORING: Setting = Setting::new("scoring", Shape::Text, "What decides a play: highest, lowest, cooperative or other [default: as the export or --game has it, or else the highest score]").typed("--scoring", "RULE");

const COLUMNS: Setting =
    Setting::new("columns", Shape::List, "Say what a column holds, such as score=Pts; repeatable")
        .typed("--column", "ROLE=HEADING");

const WHERE: Setting = Setting::new(
    "where",
    Shape::Pairs,
    "Use only the plays with this value, such as version=3; repeatable",
)
.typed("--where", "COLUMN=VALUE");

const BY: Setting =
    Setting::new("by", Shape::Text, "Compare groups of plays, such as versions of the rules")
        .typed("--by", "COLUMN");

const FIT: Setting = Setting::new("fit", Shape::List, "Find the values of an option, or of the player's parameter, that agree with the plays; up to three").typed("--fit", "KEY[=LOW..HIGH]");

const NAMES: Setting =
    Setting::new("names", Shape::Flag, "Let the findings name a player").typed("--names", "");

/// A setting that means nothing without `--game`.
const fn of_the_game(setting: Setting) -> Setting {
    setting.constrained(|arg| arg.requires(GAME.key))
}

pub static KIND: StudyKind = StudyKind {
    name: "logs",
    about: "What do my real plays show, and does the model agree?",
    examples: &[
        "playtest logs plays.csv --by version",
        "playtest logs plays.csv --game my-game.luau",
    ],
    settings: &[
        FILES,
        GAME.typed("--game", "GAME")
            .about("Set the plays beside this game's simulation")
            .constrained(|arg| arg),
        of_the_game(
            PLAYERS
                .about("A player to fill its tables, in place of the levels of play; repeatable"),
        ),
        of_the_game(RULES.about("Change a rule of that game; repeatable")),
        SHEET,
        SCORING,
        COLUMNS,
        WHERE,
        BY,
        of_the_game(FIT),
        of_the_game(
            VARY.about("Give a length in minutes for these variants, as `compare` takes them"),
        ),
        of_the_game(TRAINING),
        of_the_game(
            GAMES.about("Games to simulate for each level of play or value [default: 4000]"),
        ),
        SEED,
        NAMES,
    ],
    needs: Some(("file", "\"plays.csv\"")),
    lineup: Lineup::Listed,
    has_fixed_games: false,
    has_long_runs: false,
    metrics,
    study,
};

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
    request.read(&GAMES, |typed| numbers::count(typed, 100, MOST_GAMES))?;
    let players = request.players(entry)?;
    let usual =
        players.first().cloned().map_or_else(|| entry.player(entry.default_player()), Ok)?;
    let unknowns = request.read_all(&FIT, |typed| unknown(typed, entry, &rules, &usual))?;
    let is_twice = |(place, one): (usize, &Unknown)| {
        unknowns[..place].iter().any(|earlier| earlier.option.name == one.option.name)
    };
    if unknowns.len() > MOST_FITTED || unknowns.iter().enumerate().any(is_twice) {
        return Err(Error::input("a fit takes up to three values, each once")
            .fix("set the others with `--set`."));
    } else if !unknowns.is_empty() && players.len() > 1 {
        return Err(Error::input("a fit is for one kind of player").fix("give `-p` once."));
    } else if request.all(&VARY).len() > 1 {
        return Err(
            Error::input("minutes are given for the values of one option").fix("vary only one.")
        );
    }
    let table = entry.variant(rules.clone(), &[&usual.name], &usual.name)?;
    let axis = request.read(&VARY, |typed| Axis::parse(entry, &table, typed))?;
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
    let game = table.map(|table| catalogue.game(&table.game)).transpose()?.map(|entry| &entry.spec);
    let scoring = match (request.read(&SCORING, Scoring::parse)?, table) {
        (None, Some(table)) => model::scoring(catalogue, table.clone())?,
        (said, _) => said,
    };
    let [columns, only, files] = [COLUMNS, WHERE, FILES].map(|setting| {
        Vec::from_iter(request.all(&setting).iter().map(|typed| typed.text.clone()))
    });
    let [by, worksheet] = [BY, SHEET].map(|setting| request.one(&setting).map(AsRef::as_ref));
    let reading = Reading { columns: &columns, only: &only, by, worksheet, game, scoring };
    let paths = Vec::from_iter(files.iter().map(Path::new));
    let first = request
        .one(&FILES)
        .ok_or_else(|| Error::input("no file is named").fix("name a log of plays."))?;
    let log = first.read(|_| Log::read(&paths, &reading, &catalogue.surroundings))?;
    let by = request.read(&BY, |typed| {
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
    Ok(Logs { files, log, by, shows_names: request.has(&NAMES), model: None, sampling })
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
