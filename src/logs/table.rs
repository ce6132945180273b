//! Any form of log, as rows of text.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::headings::Role;
use super::{MAX_MEGABYTES, Reading, Scoring, cells};
use crate::error::{Error, Result};
use crate::input::names::{self, quote};
use crate::input::sheet::{Headings, Kind, Purpose, Sheet};
use crate::input::surroundings::Surroundings;

#[derive(Default)]
pub struct Row {
    /// Where it stands in its file: `row 5`.
    pub place: String,
    pub cells: Vec<String>,
    pub scoring: Option<Scoring>,
    pub is_ignored: bool,
    pub problems: Vec<String>,
}

/// A cell that holds an error or an unsaved formula. It is blank in its [`Row`].
struct Fault {
    row: usize,
    column: usize,
    kind: Kind,
    error: Error,
}

#[derive(Default)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    /// An export's columns are known, and need no checking.
    pub is_an_export: bool,
    pub has_decimal_points: bool,
    /// Those that are of no play.
    pub problems: Vec<String>,
    pub assumptions: Vec<String>,
    pub partial: Option<String>,
    faults: Vec<Fault>,
}

impl Table {
    pub fn of_export(headings: Vec<String>, rows: Vec<Row>) -> Self {
        Self { headings, rows, is_an_export: true, has_decimal_points: true, ..Self::default() }
    }

    pub fn of_sheet(file: &Path, reading: &Reading, surroundings: &Surroundings) -> Result<Self> {
        let mapped = reading.columns.iter().filter_map(|typed| typed.split_once('='));
        let usual = ["play", "player", "seat", "winner", "score", "p1", "p1 score", "player 1"];
        let sure =
            Vec::from_iter(usual.into_iter().chain(mapped.map(|(_, heading)| heading.trim())));
        let purpose = Purpose {
            headings: Headings { sure: &sure, likely: &[], example: "play,player,seat,score" },
            max_megabytes: MAX_MEGABYTES,
            max_cells: 5_000_000,
            worksheet_option: "--sheet",
            worksheet_example: &|name| format!("--sheet {}", names::for_shell(name)),
        };
        let sheet = Sheet::read(file, reading.worksheet, &purpose, surroundings)?;
        let width = sheet.header.filled().last().map_or(0, |(column, _)| column + 1);
        let mut table = Self {
            headings: (0..width).map(|column| sheet.header.cell(column).into()).collect(),
            has_decimal_points: sheet.has_decimal_points(),
            ..Self::default()
        };
        for row in sheet.rows.iter().filter(|row| !row.is_banner) {
            let place = format!("row {}", row.number);
            if row.filled().next().is_some_and(|(_, first)| cells::heads_a_summary(first)) {
                table
                    .problems
                    .push(format!("{place} seems to sum up the others, so it is left out."));
                continue;
            }
            let overflow = row.filled().any(|(column, _)| column >= width).then(|| {
                format!("{place} has more cells than there are headings, so those are left out.")
            });
            let cell = |column: usize| match row.check(column) {
                Ok(()) => row.cell(column).nfkc().collect(),
                Err(error) => {
                    table.faults.push(Fault {
                        row: table.rows.len(),
                        column,
                        kind: row.kind(column),
                        error,
                    });
                    String::new()
                }
            };
            let cells = (0..width).map(cell).collect();
            table.rows.push(Row {
                place,
                cells,
                problems: Vec::from_iter(overflow),
                ..Row::default()
            });
        }
        let hidden = sheet.rows.iter().filter(|row| row.is_hidden).count();
        table.assumptions.extend(
            (hidden > 0)
                .then(|| format!("Rows that the workbook hides are read too: {hidden} of them.")),
        );
        Ok(table)
    }

    /// The cells of a column that are not blank.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().filter_map(move |row| row.cell(column))
    }

    /// Names the faults in the columns that are read, and fills in the cells that people leave blank
    /// where they would repeat the one above.
    pub fn complete(&mut self, role_of: impl Fn(usize) -> Role) -> Result<()> {
        for Fault { row, column, kind, error } in std::mem::take(&mut self.faults) {
            match role_of(column) {
                Role::Other => {}
                _ if kind == Kind::Unsaved => return Err(error),
                _ => {
                    let (row, heading) = (&mut self.rows[row], quote(&self.headings[column]));
                    row.problems.push(format!(
                        "{} has an error under {heading}, so that counts as blank.",
                        row.place
                    ));
                }
            }
        }
        for (column, heading) in self.headings.iter().enumerate().filter(|_| !self.is_an_export) {
            let role = role_of(column);
            if !matches!(role, Role::Play | Role::Date | Role::Version)
                && !names::same(heading, "game")
            {
                continue;
            }
            let mut above = String::new();
            for row in &mut self.rows {
                if let Some(cell) = row.cell(column) {
                    above = cell.into();
                }
                row.cells[column].clone_from(&above);
            }
        }
        Ok(())
    }
}

impl Row {
    /// `None` if it is blank.
    pub fn cell(&self, column: usize) -> Option<&str> {
        Some(self.cells[column].as_str()).filter(|cell| !cells::is_blank(cell))
    }
}
