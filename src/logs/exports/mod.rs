//! The plays of BG Stats and of BoardGameGeek, as a table with a row for each player.

mod bg_stats;
mod boardgamegeek;

use std::path::Path;

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::table::{Row, Table};
use super::{MAX_MEGABYTES, Scoring, cells};
use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::source::{bytes_in, decode, printable};
use crate::input::surroundings::Surroundings;

const HEADINGS: [&str; 14] = [
    "play", "game", "date", "location", "board", "rounds", "minutes", "player", "seat", "first",
    "faction", "team", "score", "winner",
];
/// The limit on the plays of all games together.
const MAX_EXPORTED: usize = 1_000_000;

#[derive(Default)]
struct ExportedPlayer {
    name: String,
    seat: String,
    is_first: bool,
    faction: String,
    team: String,
    score: String,
    has_won: bool,
}

#[derive(Default)]
struct ExportedPlay {
    /// The play's identifier, which is the same in every export. It is empty if the file gives none.
    id: String,
    game: String,
    date: String,
    location: String,
    board: String,
    rounds: String,
    minutes: String,
    players: Vec<ExportedPlayer>,
    /// How many more plays this entry stands for. Each has its length, but not its result.
    repeats: usize,
    scoring: Option<Scoring>,
    is_ignored: bool,
}

#[derive(Default)]
struct Export {
    plays: Vec<ExportedPlay>,
    /// How many entries the source has, of which this is one page.
    total: usize,
    assumptions: Vec<&'static str>,
}

/// Exports write 0 for what was not noted.
fn unless_zero(text: String) -> String {
    if text == "0" { String::new() } else { text }
}

fn reader(file: &Path) -> Option<fn(&str) -> Result<Export>> {
    match &*file.extension()?.to_string_lossy().to_lowercase() {
        "json" | "bgsplay" => Some(bg_stats::read),
        "xml" => Some(boardgamegeek::read),
        _ => None,
    }
}

pub fn is_an_export(file: &Path) -> bool {
    reader(file).is_some()
}

fn read_one(file: &Path, surroundings: &Surroundings) -> Result<Export> {
    let path = surroundings.folder.join(file);
    let in_file = |error: Error| error.within(&quote(&path.to_string_lossy()));
    let read = reader(file).ok_or_else(|| {
        in_file(
            Error::input("only exports can be read together")
                .fix("put the plays of a spreadsheet in one file, and give it alone."),
        )
    })?;
    let bytes = bytes_in(&path, MAX_MEGABYTES)?;
    let text = decode(&bytes)
        .ok_or_else(|| in_file(Error::input("it is not a text file").fix("export it again.")))?;
    surroundings.note(&path, text.as_bytes());
    read(&text).map_err(in_file)
}

pub fn read(files: &[&Path], surroundings: &Surroundings) -> Result<Table> {
    let mut table = Table::of_export(HEADINGS.map(String::from).into(), Vec::new());
    let (mut ids, mut total, mut entries, mut doubles, mut plays) =
        (FxHashSet::default(), 0, 0, 0, 0);
    for file in files {
        let export = read_one(file, surroundings)?;
        total = total.max(export.total);
        for assumption in export.assumptions.into_iter().map(String::from) {
            table
                .assumptions
                .extend((!table.assumptions.contains(&assumption)).then_some(assumption));
        }
        for (number, play) in (1..).zip(export.plays) {
            if !play.id.is_empty() && !ids.insert(play.id.clone()) {
                doubles += 1;
                continue;
            } else if plays + play.repeats >= MAX_EXPORTED {
                return Err(Error::input("the exports have more than 1,000,000 plays")
                    .fix("export the plays of one game."));
            }
            let place = match files {
                [_] => format!("play {number}"),
                _ => format!("play {number} of {}", quote(&file.to_string_lossy())),
            };
            entries += 1;
            plays += play.add_rows(plays + 1, &place, &mut table.rows);
        }
    }
    table.assumptions.extend(
        (doubles > 0)
            .then(|| format!("Plays that come a second time count once: {doubles} of them.")),
    );
    table.partial = (entries < total).then(|| {
        format!("These are only {entries} of the {total} entries on BoardGameGeek, which gives 100 to a page. Save the other pages, and name all the files.")
    });
    Ok(table)
}

impl ExportedPlay {
    /// Numbers its plays from `first`, and returns how many they are.
    fn add_rows(mut self, first: usize, place: &str, rows: &mut Vec<Row>) -> usize {
        if self.players.iter().all(|player| cells::amount(&player.score, true) == Some(0.0)) {
            self.players.iter_mut().for_each(|player| player.score.clear());
        }
        let row = |number: usize, player: &ExportedPlayer| {
            let mark = |is_marked: bool| if is_marked { "yes" } else { "" };
            let cells: [&str; HEADINGS.len()] = [
                &number.to_string(),
                &self.game,
                &self.date,
                &self.location,
                &self.board,
                &self.rounds,
                &self.minutes,
                &player.name,
                &player.seat,
                mark(player.is_first),
                &player.faction,
                &player.team,
                &player.score,
                mark(player.has_won),
            ];
            Row {
                place: place.into(),
                cells: cells.map(|cell| printable(cell.trim()).nfkc().collect()).into(),
                scoring: self.scoring,
                is_ignored: self.is_ignored,
                problems: Vec::new(),
            }
        };
        let nobody = ExportedPlayer::default();
        rows.extend(self.players.iter().map(|player| row(first, player)));
        let without_players = usize::from(!self.players.is_empty())..=self.repeats;
        rows.extend(without_players.map(|repeat| row(first + repeat, &nobody)));
        1 + self.repeats
    }
}
