//! Real plays, as people keep them: a spreadsheet, a BG Stats export, or BoardGameGeek's XML.

mod cells;
mod columns;
mod exports;
mod figure;
mod rows;
pub mod starter;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use figure::{Figure, key};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::game::{GameSpec, Sides};
use crate::input::names::{self, quote};
use crate::input::sheet::{Headings, Sheet};
use crate::input::source::{bytes_in, decode};
use crate::input::surroundings::Surroundings;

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
    /// The plays that went to the highest score, as no winner was marked.
    pub won_by_score: usize,
    /// All win or lose together.
    pub is_cooperative: bool,
}

/// Any form of log, as rows of text.
struct Table {
    headings: Vec<String>,
    /// Each with its place.
    rows: Vec<(String, Vec<String>)>,
    has_decimal_points: bool,
    problems: Vec<String>,
    assumptions: Vec<String>,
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
}

impl Log {
    pub fn read(file: &Path, reading: &Reading, surroundings: &Surroundings) -> Result<Self> {
        let path = surroundings.folder.join(file);
        let in_file = |error: Error| error.within(&quote(&path.to_string_lossy()));
        let is_cooperative =
            reading.game.is_some_and(|game| game.game_type.sides == Sides::Cooperative);
        let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let table = if let "json" | "bgsplay" | "xml" = ending.as_str() {
            let bytes = bytes_in(&path, MAX_MEGABYTES)?;
            let text = decode(&bytes).ok_or_else(|| {
                in_file(Error::input("it is not a text file").fix("export it again."))
            })?;
            surroundings.note(&path, text.as_bytes());
            let read = if ending == "xml" { exports::boardgamegeek } else { exports::bg_stats };
            read(&text, is_cooperative).map_err(in_file)?
        } else {
            sheet(file, reading, surroundings)?
        };
        let mut log = rows::plays(table, reading).map_err(in_file)?;
        log.pick(reading).map_err(in_file)?;
        log.settle_results(is_cooperative);
        log.name_lone_players();
        Ok(log)
    }

    /// The heading as the file has it.
    pub fn field(&self, typed: &str) -> Result<&str> {
        let fields = self.fields.iter().map(String::as_str);
        Ok(&self.fields[names::find(typed, fields, "the plays have no column")?])
    }

    /// Each value that a heading has, in the order of the file.
    pub fn values(&self, heading: &str) -> Vec<String> {
        let mut seen = std::collections::BTreeSet::new();
        let values = self.plays.iter().filter_map(|play| play.field(heading));
        values.filter(|value| seen.insert(value.to_lowercase())).collect()
    }

    fn keep(&mut self, heading: &str, value: &str) {
        self.plays.retain(|play| play.field(heading).is_some_and(|own| names::same(&own, value)));
    }

    /// Keeps the plays that were asked for. Those of several games are never mixed unasked.
    fn pick(&mut self, reading: &Reading) -> Result<()> {
        for typed in reading.only {
            let (heading, value) = names::assignment(typed)?;
            let heading = self.field(heading)?.to_string();
            let values = self.values(&heading);
            let found = names::find(
                value,
                values.iter().map(String::as_str),
                &format!("no play has the {heading}"),
            )?;
            self.keep(&heading, &values[found]);
        }
        let titles = self.values("game");
        let are_titles =
            titles.iter().any(|title| !title.contains(|letter: char| letter.is_ascii_digit()));
        if titles.len() > 1 && are_titles && !reading.by.is_some_and(|by| names::same(by, "game")) {
            let own = reading
                .game
                .and_then(|game| titles.iter().find(|title| names::same(title, &game.title())));
            let own = own.ok_or_else(|| {
                let quoted = titles.iter().map(|title| quote(title)).collect();
                Error::input(format!("it has plays of {}", names::some_of(quoted, 12))).fix(
                    format!(
                        "pick one, as with `--where {}`.",
                        names::for_shell(&format!("game={}", titles[0]))
                    ),
                )
            })?;
            self.assumptions.push(format!("Only the plays of {own} are used."));
            self.keep("game", own);
        }
        match self.plays.len() {
            0 => Err(Error::input("it has no plays that can be used")
                .fix(self.problems.first().cloned().unwrap_or("add some, and ask again.".into()))),
            1..=MAX_PLAYS => Ok(()),
            _ => Err(Error::input("it has more than 10,000 plays")
                .fix("pick some with `--where`, or split it.")),
        }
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

    /// Where no winner is marked among rivals, the highest score wins.
    fn settle_results(&mut self, is_declared_cooperative: bool) {
        let winners = |play: &Play| play.participants.iter().filter(|one| one.has_won).count();
        let marked = Vec::from_iter(self.plays.iter().filter(|play| play.has_result));
        self.is_cooperative = is_declared_cooperative
            || (marked.iter().all(|play| [0, play.participants.len()].contains(&winners(play)))
                && marked.iter().any(|play| winners(play) > 0)
                && marked.iter().any(|play| winners(play) == 0 || play.participants.len() == 1));
        for play in self.plays.iter_mut().filter(|play| !self.is_cooperative && winners(play) == 0)
        {
            let scores: Option<Vec<f64>> = play.participants.iter().map(|one| one.score).collect();
            if let Some(scores) = scores.filter(|scores| scores.len() > 1) {
                let best = scores.into_iter().fold(f64::MIN, f64::max);
                play.participants.iter_mut().for_each(|one| one.has_won = one.score == Some(best));
                self.won_by_score += 1;
            }
            play.has_result = winners(play) > 0;
        }
    }
}

fn sheet(file: &Path, reading: &Reading, surroundings: &Surroundings) -> Result<Table> {
    let mapped = reading.columns.iter().filter_map(|typed| typed.split_once('='));
    let usual = ["play", "player", "seat", "winner", "score", "p1", "p1 score", "player 1"];
    let sure = Vec::from_iter(usual.into_iter().chain(mapped.map(|(_, heading)| heading.trim())));
    let headings = Headings { sure: &sure, likely: &[], example: "play,player,seat,score" };
    let sheet = Sheet::read(file, reading.worksheet, headings, surroundings)?;
    let width = sheet.header.filled().last().map_or(0, |(column, _)| column + 1);
    let (mut rows, mut problems) = (Vec::new(), Vec::new());
    for row in &sheet.rows {
        let place = format!("row {}", row.number);
        if row.filled().next().is_some_and(|(_, first)| cells::heads_a_summary(first)) {
            problems.push(format!("{place} seems to sum up the others, so it is left out."));
            continue;
        } else if row.filled().any(|(column, _)| column >= width) {
            problems.push(format!(
                "{place} has more cells than there are headings, so those are left out."
            ));
        }
        rows.push((place, (0..width).map(|column| row.cell(column).nfkc().collect()).collect()));
    }
    let headings = (0..width).map(|column| sheet.header.cell(column).into()).collect();
    Ok(Table {
        headings,
        rows,
        has_decimal_points: sheet.has_decimal_points(),
        problems,
        assumptions: Vec::new(),
    })
}
