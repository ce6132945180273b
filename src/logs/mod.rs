//! Real plays, as people keep them: a spreadsheet, a BG Stats export, or BoardGameGeek's XML.

pub mod append;
mod cells;
mod columns;
mod exports;
mod figure;
mod grouping;
mod headings;
mod picking;
mod results;
mod rows;
mod sense;
pub mod starter;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use figure::{Figure, key};
pub use results::{Scoring, WinnersByScore};

use crate::error::{Error, Result};
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::input::surroundings::Surroundings;
use columns::Columns;
use table::Table;

const MAX_PLAYS: usize = 10_000;
const MAX_MEGABYTES: u64 = 50;

/// One player's part in a play. Anything may be unknown.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Participant {
    pub name: Option<String>,
    /// Counted from 0.
    pub seat: Option<usize>,
    pub faction: Option<String>,
    pub team: Option<String>,
    pub score: Option<f64>,
    pub has_won: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Play {
    /// Where it stands in its file: `row 5`.
    pub place: String,
    /// With one row for a whole table, a lone participant stands for it.
    pub participants: Vec<Participant>,
    /// How many played, if that is known.
    pub players: Option<usize>,
    /// Whether it is known who won, which may be nobody.
    pub has_result: bool,
    /// Turns, rounds, minutes and events.
    pub counts: Vec<(Figure, f64)>,
    /// Each cell that is the play's own and no player's, by its heading.
    pub fields: Vec<(String, String)>,
}

impl Play {
    /// `players` is also there where no column has it.
    pub fn field(&self, heading: &str) -> Option<String> {
        let own = self.fields.iter().find(|(known, _)| names::same(known, heading));
        let players = self.players.filter(|_| names::same(heading, "players"));
        own.map(|(_, cell)| cell.clone()).or(players.map(|players| players.to_string()))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Log {
    pub plays: Vec<Play>,
    /// Each heading, and what it was read as.
    pub columns: Vec<(String, String)>,
    /// The headings by which plays can be picked or grouped.
    pub fields: Vec<String>,
    /// Each names a place, and says what could not be understood there. None has a player's name.
    pub problems: Vec<String>,
    /// What had to be assumed.
    pub assumptions: Vec<String>,
    /// Says so if the files hold only a part of the plays that there are.
    pub partial: Option<String>,
    /// How many plays went to the highest score as no winner was marked, and how many to the lowest.
    pub won_by_highest: usize,
    pub won_by_lowest: usize,
    /// All win or lose together.
    pub is_cooperative: bool,
}

/// A play as it was read, before any is picked or left out.
#[derive(Default)]
struct Draft {
    play: Play,
    /// What its export says of it.
    scoring: Option<Scoring>,
    is_ignored: bool,
    is_left_out: bool,
    /// Its winner is given as a draw.
    is_drawn: bool,
    /// How many of those who took part are said to have lost.
    losers: usize,
    problems: Vec<String>,
    /// What is wrong with who took part. In many plays, it shows that a column was misread.
    misfit: Option<sense::Misfit>,
}

/// How to read a file.
#[derive(Default)]
pub struct Reading<'a> {
    /// Each is `ROLE=HEADING`.
    pub columns: &'a [String],
    /// Each is `HEADING=VALUE`, which a play must have.
    pub only: &'a [String],
    /// The heading that plays will be grouped by.
    pub by: Option<&'a str>,
    pub worksheet: Option<&'a str>,
    pub game: Option<&'a GameSpec>,
    /// What the user or the game says decides a play.
    pub scoring: Option<Scoring>,
}

impl Log {
    /// Several files are exports from one source, which may overlap.
    pub fn read(files: &[&Path], reading: &Reading, surroundings: &Surroundings) -> Result<Self> {
        let table = match files {
            [file] if !exports::is_an_export(file) => Table::of_sheet(file, reading, surroundings)?,
            _ => exports::read(files, surroundings)?,
        };
        let name = |file: &&Path| quote(&surroundings.folder.join(file).to_string_lossy());
        Self::of(table, reading)
            .map_err(|error| error.within(&names::some_of(files.iter().map(name).collect(), 3)))
    }

    fn of(mut table: Table, reading: &Reading) -> Result<Self> {
        let columns = Columns::of(&table, reading)?;
        table.complete(|column| columns.all[column].role)?;
        let groups = grouping::groups(&table, &columns)?;
        let mut log = Self {
            columns: columns.described(&table, reading),
            fields: columns.fields(&table),
            assumptions: table.assumptions.clone(),
            partial: table.partial.clone(),
            ..Self::default()
        };
        let mut drafts = rows::drafts(&table, &columns, &groups, reading, &mut log.assumptions)?;
        log.pick(&mut drafts, reading)?;
        if !table.is_an_export {
            sense::check(&drafts, &table, &columns, reading)?;
        }
        log.settle(&mut drafts, &table, reading)?;
        for Draft { play, problems, is_left_out, .. } in drafts {
            log.problems.extend(problems);
            let has_scores = play.participants.iter().any(|one| one.score.is_some());
            match play.has_result || has_scores || !play.counts.is_empty() {
                _ if is_left_out => {}
                true => log.plays.push(play),
                false => log.problems.push(format!(
                    "{} has no winner, score or length, so it is left out.",
                    play.place
                )),
            }
        }
        log.problems.extend(table.problems);
        log.name_lone_players();
        match log.plays.len() {
            0 => Err(Error::input("it has no plays that can be used")
                .fix(log.problems.first().cloned().unwrap_or("add some, and ask again.".into()))),
            1..=MAX_PLAYS => Ok(log),
            _ => Err(Error::input("it has more than 10,000 plays")
                .fix("pick some with `--where`, or split it.")),
        }
    }

    /// The heading as the file has it.
    pub fn field(&self, typed: &str) -> Result<&str> {
        let fields = self.fields.iter().map(String::as_str);
        Ok(&self.fields[names::find(typed, fields, "the plays have no column")?])
    }

    /// Each value that a heading has, in the order of the file.
    pub fn values(&self, heading: &str) -> Vec<String> {
        picking::values(self.plays.iter(), heading)
    }

    /// A slip in a play's number cuts a row off from the others.
    fn name_lone_players(&mut self) {
        let lone = Vec::from_iter(self.plays.iter().filter(|play| play.participants.len() == 1));
        if !self.is_cooperative && 2 * lone.len() < self.plays.len() {
            self.problems.extend(lone.iter().map(|play| {
                format!("{} is a play with one player, so it gives no seat or faction.", play.place)
            }));
        }
    }
}
