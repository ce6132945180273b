//! `rank` as it is typed: its settings, and the study that they make.

use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{
    GAME, GAMES, LEVEL, MUST_BUY, PLAYERS, REAL_CHOICE, RULES, SEED, SINCE, Setting, Shape,
    TRAINING,
};
use super::{Request, across};
use crate::catalogue::Entry;
use crate::error::{Error, Result};
use crate::explain::Answer;
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::input::numbers;
use crate::input::source::bytes_in;
use crate::lab::Level;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::rank::{Column, Rank, SheetCopy, taught};
use crate::study::since::Since;

pub const FIX: Setting = Setting::new(
    "fix",
    Shape::Text,
    "Write a copy of the sheet with better numbers, and test it with new players",
)
.typed("--fix", "FILE");

pub(super) const COLUMNS: Setting = Setting::new("columns", Shape::List, "Columns that --fix may change, with commas; repeatable [default: prices first, and then any number that the script reads]").typed("--vary", "COLUMN");

pub const CHANGES: Setting =
    Setting::new("changes", Shape::Number, "The most numbers that --fix may change")
        .typed("--changes", "N");
const MOST_CHANGES: u64 = 10_000;

pub static KIND: StudyKind = StudyKind {
    name: "rank",
    about: "Which cards, choices and factions are broken, and what should their numbers be?",
    examples: &["playtest rank my-game.luau --out out", "playtest rank my-game.luau --since out --out out", "playtest rank my-game.luau --fix better.csv --changes 3"],
    settings: &[GAME, PLAYERS.about("A strategy that the learner must match, or whose play is judged with --level simple; repeatable"), RULES, SINCE, FIX, COLUMNS, CHANGES, across::EACH, LEVEL, TRAINING.about("Games that a learned player trains on [default: up to five minutes' worth]"), MUST_BUY, REAL_CHOICE, GAMES.about("About the most games for all the trials, such as 500k or 1M [default: set by the game]"), SEED],
    needs: None,
    lineup: Lineup::Listed,
    has_fixed_games: false,
    has_long_runs: true,
    metrics,
    study: |request, input| across::each(request, input, study),
};

/// The sheet has been read already, so this only has to be no less than that limit.
const MAX_MEGABYTES: u64 = 100;

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    let of_cards = [Metric::Worth, Metric::BuyRate, Metric::FairPrice]
        .into_iter()
        .filter(|_| spec.has_cards());
    of_cards
        .chain(Metric::of_a_game(spec).filter(Metric::is_of_factions))
        .chain([Metric::Flaws])
        .collect()
}

/// `price` stands for all of a card's price, whatever its columns are called.
fn column(spec: &GameSpec, typed: &str) -> Result<Column> {
    let cells = spec.sheets().flat_map(|sheet| &sheet.rows).flat_map(|row| &row.numbers);
    let mut columns = Vec::from_iter(cells.map(|cell| cell.column.as_str()));
    columns.extend(spec.cards().iter().any(|card| !card.prices.is_empty()).then_some("price"));
    columns.sort_unstable();
    columns.dedup();
    let key = typed.trim().replace(' ', "_");
    let found = columns
        [names::find(&key, columns.iter().copied(), "there is no column of numbers called")?];
    let prices = spec.card_sheet.as_ref().map_or(&[][..], |sheet| &sheet.prices);
    let is_whole_price = prices == [found] || (found == "price" && spec.has_cards());
    Ok(if is_whole_price { Column::Price } else { Column::Named(found.into()) })
}

/// The file for the copy of each sheet. All but the first have their own names added.
pub(super) fn names_of_copies(spec: &GameSpec, typed: &str) -> Result<Vec<String>> {
    let name = typed
        .rsplit_once('.')
        .filter(|(_, ending)| ["csv", "tsv", "txt"].iter().any(|known| names::same(ending, known)));
    let Some((stem, ending)) = name else {
        return Err(Error::input(format!(
            "the copy is plain text, and cannot be called {}",
            quote(typed)
        ))
        .fix("end its name in .csv."));
    };
    let own = spec.sheets().skip(1).map(|sheet| sheet.key.trim_start_matches("sheets."));
    Ok([typed.into()].into_iter().chain(own.map(|own| format!("{stem}-{own}.{ending}"))).collect())
}

pub(super) fn copies(entry: &Entry, typed: &str, is_in_a_report: bool) -> Result<Vec<SheetCopy>> {
    let files = names_of_copies(&entry.spec, typed)?;
    if is_in_a_report && (typed.contains(['/', '\\', ':']) || typed.starts_with('.')) {
        return Err(Error::input(format!("{} is not a plain file name", quote(typed)))
            .fix("give a name with no folder: the file goes into the report's."));
    }
    let mut copies = Vec::new();
    for (sheet, file) in entry.spec.sheets().zip(files) {
        let original = bytes_in(&entry.surroundings.folder.join(&sheet.file), MAX_MEGABYTES)?;
        copies.push(SheetCopy { file, original: Some((sheet.clone(), original)) });
    }
    if copies.is_empty() {
        copies.push(SheetCopy { file: typed.into(), original: None });
    }
    Ok(copies)
}

/// A ranking of everything, with no repair.
pub(super) fn ranking(request: &Request, input: StudyInput) -> Result<Rank> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let thresholds = request.price_thresholds()?;
    thresholds.check(Objective::of(&entry.spec, entry.seats(&rules)).with_no_lone_share())?;
    let (level, players) = (
        request.level()?,
        request.simple_players(entry, "leave it out: best play is solved by itself.")?,
    );
    if level == Some(Level::Best) && !players.is_empty() {
        return Err(Error::input(
            "`-p` names the players of simple play, and only best play is asked for",
        )
        .fix("leave out one of the two."));
    }
    Ok(Rank {
        game: entry.spec.name.clone(),
        rules,
        thresholds,
        level,
        learner: request.learner(entry)?.map(|learner| taught(entry, &learner)).transpose()?,
        players,
        only: None,
        sampling: sampling.training_twice(),
        copies: Vec::new(),
        vary: Vec::new(),
        most_changes: None,
        since: None,
        staples: Default::default(),
        part: 1.0,
        may_solve: true,
    })
}

/// Those that a repair may change.
pub(super) fn columns(request: &Request, spec: &GameSpec) -> Result<Vec<Column>> {
    let mut vary = Vec::new();
    for typed in request.all(&COLUMNS) {
        vary.extend(typed.read(|list| {
            match request.one(&FIX) {
                None => Err(Error::input("columns are named to vary, and no repair is asked for")
                    .fix("add `--fix FILE`.")),
                Some(_) => {
                    list.split(',').map(|typed| column(spec, typed)).collect::<Result<Vec<_>>>()
                }
            }
        })?);
    }
    Ok(vary)
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let (entry, vary) = (input.entry, columns(request, &input.entry.spec)?);
    let copies = request.read(&FIX, |typed| {
        if request.has(&across::EACH) {
            return Err(Error::input(
                "a repair is for one set of rules, and `across` names several",
            )
            .fix("leave out one of the two."));
        } else if !entry.spec.has_cards()
            && entry.spec.factions.is_empty()
            && entry.spec.further_sheets.is_empty()
        {
            return Err(Error::input(format!(
                "{} has no cards, items, factions or sheets to repair",
                entry.spec.name
            ))
            .fix("leave out `--fix`, or search its options with `tune`."));
        }
        copies(entry, typed, request.is_in_a_report)
    })?;
    let most_changes = most_changes(request)?;
    let since = request.read(&SINCE, |typed| match request.has(&across::EACH) {
        true => Err(Error::input(
            "an earlier ranking is of one set of rules, and `across` names several",
        )
        .fix("leave out one of the two.")),
        false => Since::read(typed, KIND.name, entry, &input.rules),
    })?;
    let going_on = since.as_ref().filter(|since| !since.starts_afresh());
    Ok(Box::new(Rank {
        copies: copies.unwrap_or_default(),
        vary,
        most_changes,
        part: going_on.map_or(1.0, |since| since.parts().games),
        may_solve: going_on
            .is_none_or(|since| since.snapshot.level == Level::Best || !since.edit.is_small()),
        since,
        ..ranking(request, input)?
    }))
}

pub(super) fn most_changes(request: &Request) -> Result<Option<usize>> {
    request.read(&CHANGES, |typed| match request.has(&FIX) {
        true => Ok(numbers::count(typed, 1, MOST_CHANGES)? as usize),
        false => Err(Error::input("a number of changes is given, and no repair is asked for")
            .fix("add `--fix FILE`.")),
    })
}
