//! A row of a spreadsheet, and what kind of thing each cell is.

use crate::error::{Error, Result};
use crate::input::names::{self, quote};
use crate::input::source::printable;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// Text, a number, `TRUE` or `FALSE`.
    #[default]
    Plain,
    /// A workbook's date, as `2026-03-13` or `2026-03-13 19:30:00`.
    Date,
    /// A workbook's time of day or duration, always with hours, minutes and seconds: `0:45:00`.
    Time,
    /// What a formula leaves when it fails, such as `#N/A`.
    Error,
    /// A formula that no spreadsheet has worked out since a program wrote it.
    Unsaved,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Cell {
    pub text: String,
    pub kind: Kind,
}

impl Cell {
    /// An error is known by its form, as a file of text keeps nothing else of it.
    pub fn of_text(text: &str) -> Self {
        let name = text.trim().strip_prefix('#').unwrap_or_default();
        let is_error = name == "N/A"
            || (name.ends_with(['!', '?'])
                && name.contains(char::is_uppercase)
                && !name.contains(|letter: char| letter.is_lowercase() || letter == ' '));
        Self { text: text.into(), kind: if is_error { Kind::Error } else { Kind::Plain } }
    }

    fn tidied(self) -> Self {
        let mut text = printable(&self.text.split_whitespace().collect::<Vec<_>>().join(" "));
        if self.kind == Kind::Unsaved {
            text += ", which was saved with no result";
        }
        Self { text, ..self }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    /// The row's number in a spreadsheet.
    pub number: usize,
    /// Whether a workbook hides it, or has filtered it out.
    pub is_hidden: bool,
    /// Whether its only cell is merged across several columns, as a heading is.
    pub is_banner: bool,
    /// Each is on one line, with no space at its ends.
    pub(super) cells: Vec<Cell>,
}

impl Row {
    pub(super) fn new(number: usize, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { number, cells: cells.into_iter().map(Cell::tidied).collect(), ..Self::default() }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn kind(&self, column: usize) -> Kind {
        self.cells.get(column).map_or(Kind::Plain, |cell| cell.kind)
    }

    /// Refuses a cell that holds an error or an unsaved formula in the place of a value.
    pub fn check(&self, column: usize) -> Result<()> {
        let (cause, fix) = match self.kind(column) {
            Kind::Error => (
                format!("has the error {}", quote(self.cell(column))),
                "mend its formula, or type the value in.",
            ),
            Kind::Unsaved => (
                "has a formula that was saved with no result".into(),
                "open the file in a spreadsheet and save it again, so that its formulas have values.",
            ),
            Kind::Plain | Kind::Date | Kind::Time => return Ok(()),
        };
        let (letters, row) = (column_letters(column), self.number);
        Err(Error::input(format!("cell {letters}{row}, in row {row}, {cause}")).fix(fix))
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let texts = self.cells.iter().map(|cell| cell.text.as_str());
        texts.enumerate().filter(|(_, text)| !text.is_empty())
    }

    /// The first column whose cell is one of these, in any letter case.
    pub fn find(&self, texts: &[&str]) -> Option<usize> {
        self.cells.iter().position(|cell| texts.iter().any(|text| names::same(&cell.text, text)))
    }
}

/// `A` for column 0, and `AA` for column 26.
pub(super) fn column_letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
