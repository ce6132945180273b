//! Finds the table in a spreadsheet, as people really save one.

mod copy;
mod delimited;
mod workbook;

use std::path::Path;

use super::names::{self, quote};
use super::source::printable;
use super::surroundings::Surroundings;
use crate::error::{Error, Result};

const DELIMITED: [&str; 3] = ["csv", "tsv", "txt"];
const WORKBOOKS: [&str; 3] = ["xlsx", "xlsm", "ods"];

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// As a spreadsheet numbers it.
    pub number: usize,
    /// Each on one line, with no space at its ends.
    cells: Vec<String>,
}

impl Row {
    fn new(number: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let tidy = |cell: &str| printable(&cell.split_whitespace().collect::<Vec<_>>().join(" "));
        Self { number, cells: cells.into_iter().map(|cell| tidy(cell.as_ref())).collect() }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// The first column whose cell is one of these, in any letter case.
    pub fn find(&self, texts: &[&str]) -> Option<usize> {
        self.cells.iter().position(|cell| texts.iter().any(|text| names::same(cell, text)))
    }
}

/// How a header is known.
#[derive(Clone, Copy)]
pub struct Headings<'a> {
    /// A row with one of these is the header, wherever it stands.
    pub sure: &'a [&'a str],
    /// Otherwise it is the first row that is as full as most. That has no number, or one of these.
    pub likely: &'a [&'a str],
    /// A header, for the error if there is none.
    pub example: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sheet {
    pub header: Row,
    /// None is empty.
    pub rows: Vec<Row>,
    /// What keeps the cells apart, if it is not a workbook.
    separator: Option<u8>,
}

fn ends_in(file: &Path, endings: &[&str]) -> bool {
    file.extension()
        .is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

impl Sheet {
    /// `worksheet` may be left out if only one has anything in it.
    pub fn read(
        file: &Path,
        worksheet: Option<&str>,
        headings: Headings,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        let path = surroundings.folder.join(file);
        let name = quote(&path.to_string_lossy());
        let found = if ends_in(file, &WORKBOOKS) {
            let bytes = super::source::bytes_in(&path, workbook::MAX_MEGABYTES)?;
            surroundings.note(&path, &bytes);
            let rows = workbook::rows(bytes, ends_in(file, &["ods"]), worksheet);
            rows.map(|rows| Self::among(rows, headings, None))
        } else if !ends_in(file, &DELIMITED) {
            Err(Error::input("this kind of file cannot be read")
                .fix("save it as .csv, .xlsx or .ods."))
        } else if worksheet.is_some() {
            Err(Error::input("it has no worksheets")
                .fix("leave out `sheet`, which is for .xlsx and .ods."))
        } else {
            delimited::sheet(&surroundings.read(file)?.text, headings)
        };
        let none = || {
            Error::input("it has no header with rows under it").fix(format!(
                "start with a row such as `{}`, and fill in the rows under it.",
                headings.example
            ))
        };
        found.and_then(|sheet| sheet.ok_or_else(none)).map_err(|error| error.within(&name))
    }

    /// Rows above the header are a title. The header may be repeated further down.
    fn among(mut rows: Vec<Row>, headings: Headings, separator: Option<u8>) -> Option<Self> {
        let filled = |row: &Row| row.filled().count();
        rows.retain(|row| filled(row) > 0);
        let mut widths: Vec<usize> = rows.iter().map(filled).filter(|&width| width > 1).collect();
        widths.sort_unstable();
        let usual =
            widths.chunk_by(usize::eq).max_by_key(|alike| alike.len()).map(|alike| alike[0]);
        let is_sure =
            |row: &Row| (filled(row) > 1 || usual.is_none()) && row.find(headings.sure).is_some();
        let is_likely = |row: &Row| {
            row.filled().all(|(_, cell)| cell.replace(',', ".").parse::<f64>().is_err())
                || row.find(headings.likely).is_some()
        };
        let header = rows.iter().position(is_sure).or_else(|| {
            let usual = usual?;
            rows.iter().position(|row| filled(row) >= usual).filter(|&row| is_likely(&rows[row]))
        })?;
        let mut body = rows.split_off(header + 1);
        let header = rows.pop()?;
        body.retain(|row| !row.filled().eq(header.filled()));
        (!body.is_empty()).then_some(Self { header, rows: body, separator })
    }

    /// Whether a point in a number is sure to be a decimal point.
    pub fn has_decimal_points(&self) -> bool {
        matches!(self.separator, None | Some(b','))
    }

    /// A row with more cells than the header has room for, and its last. A separator within one of
    /// its cells has probably split that.
    pub fn overflow(&self) -> Option<(&Row, &str)> {
        let width = self.separator.map(|_| self.header.cells.len())?;
        self.rows.iter().find_map(|row| {
            let (column, last) = row.filled().last()?;
            let is_shifted =
                column >= width || (row.cells.len() > width && self.header.cell(column).is_empty());
            is_shifted.then_some((row, last))
        })
    }
}
