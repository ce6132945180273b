//! Finds the table in a spreadsheet, as people really save one.

mod copy;
mod delimited;
mod grid;
mod header;
mod layout;
mod number;
mod row;
#[cfg(test)]
mod tests;
mod workbook;

use std::path::Path;
use std::sync::Arc;

pub use copy::{NewCell, inert};
pub use header::Headings;
pub use number::{Number, number};
pub use row::{Kind, Row};

use super::names::quote;
use super::numbers::grouped;
use super::source::{Source, bytes_in};
use super::surroundings::Surroundings;
use crate::error::{Error, Result};
use grid::Grid;

const DELIMITED: [&str; 3] = ["csv", "tsv", "txt"];
const WORKBOOKS: [&str; 3] = ["xlsx", "xlsm", "ods"];

/// What a sheet is read for, which sets its header, its limits and the advice in its errors.
#[derive(Clone, Copy)]
pub struct Purpose<'a> {
    pub headings: Headings<'a>,
    /// The limit on a file of text. A workbook may be larger, as it may hold pictures.
    pub max_megabytes: u64,
    /// The limit on a worksheet or a file of text, counting the empty cells within each row.
    pub max_cells: usize,
    /// What names a worksheet, such as `--sheet`.
    pub worksheet_option: &'a str,
    /// What a user would type to choose the worksheet with this name.
    pub worksheet_example: &'a dyn Fn(&str) -> String,
}

impl Purpose<'_> {
    fn check_cells(&self, cells: usize) -> Result<()> {
        if cells <= self.max_cells {
            return Ok(());
        }
        Err(Error::input(format!("it has more than {} cells", grouped(self.max_cells as u64))).fix(
            format!(
                "keep only the table in it. In a workbook, name the table's worksheet with `{}`.",
                self.worksheet_option
            ),
        ))
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Origin {
    Text {
        separator: u8,
    },
    /// The whole worksheet, with its title and notes.
    Workbook(Arc<Grid>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sheet {
    pub header: Row,
    /// None is empty. A merged cell's value is in each row and column that it covers.
    pub rows: Vec<Row>,
    origin: Origin,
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
        purpose: &Purpose,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        let path = surroundings.folder.join(file);
        let name = quote(&path.to_string_lossy());
        let found = if ends_in(file, &WORKBOOKS) {
            let bytes = bytes_in(&path, workbook::MAX_MEGABYTES)?;
            surroundings.note(&path, &bytes);
            workbook::sheet(&bytes, ends_in(file, &["ods"]), worksheet, purpose)
        } else if !ends_in(file, &DELIMITED) {
            Err(Error::input("this kind of file cannot be read")
                .fix("save it as .csv, .xlsx or .ods."))
        } else if worksheet.is_some() {
            let option = purpose.worksheet_option;
            Err(Error::input("it has no worksheets")
                .fix(format!("leave out `{option}`, which is for .xlsx and .ods.")))
        } else {
            let Source { text, .. } = Source::read_up_to(&path, purpose.max_megabytes)?;
            surroundings.note(&path, text.as_bytes());
            delimited::sheet(&text, purpose)
        };
        let none = || {
            Error::input("it has no header with rows under it").fix(format!(
                "start with a row such as `{}`, and fill in the rows under it.",
                purpose.headings.example
            ))
        };
        found.and_then(|sheet| sheet.ok_or_else(none)).map_err(|error| error.within(&name))
    }

    /// `header` is a place among `rows`. The header may be repeated further down.
    fn new(mut rows: Vec<Row>, header: usize, origin: Origin) -> Option<Self> {
        let mut body = rows.split_off(header + 1);
        let header = rows.pop()?;
        body.retain(|row| !row.filled().eq(header.filled()));
        (!body.is_empty()).then_some(Self { header, rows: body, origin })
    }

    /// Whether a point in a number is sure to be a decimal point.
    pub fn has_decimal_points(&self) -> bool {
        matches!(self.origin, Origin::Workbook(_) | Origin::Text { separator: b',' })
    }

    /// A row with more cells than the header has room for, and its last. A separator within one of
    /// its cells has probably split that.
    pub fn overflow(&self) -> Option<(&Row, &str)> {
        let width =
            matches!(self.origin, Origin::Text { .. }).then_some(self.header.cells.len())?;
        self.rows.iter().find_map(|row| {
            let (column, last) = row.filled().last()?;
            let is_shifted =
                column >= width || (row.cells.len() > width && self.header.cell(column).is_empty());
            is_shifted.then_some((row, last))
        })
    }
}
