//! The cells of an Excel or OpenDocument workbook, as the text that a spreadsheet would show.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::Row;
use crate::error::{Error, Result};
use crate::input::names::{self, quote};

/// Workbooks often hold the cards' pictures.
pub const MAX_MEGABYTES: u64 = 100;

/// Of one worksheet, with the empty ones before the last in each row.
const MAX_CELLS: usize = 1_000_000;

/// By row and column, counted from 0.
#[derive(Default)]
struct Cells {
    rows: BTreeMap<usize, Vec<String>>,
    count: usize,
}

impl Cells {
    fn set(&mut self, row: usize, column: usize, text: String) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let cells = self.rows.entry(row).or_default();
        self.count += (column + 1).saturating_sub(cells.len());
        if self.count > MAX_CELLS {
            return Err(Error::input("it has a worksheet of more than a million cells")
                .fix("name the worksheet with the cards, as in `sheet = \"Cards\"`, and keep only them on it."));
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        Ok(())
    }

    fn into_rows(self) -> Vec<Row> {
        self.rows.into_iter().map(|(row, cells)| Row::new(row + 1, cells)).collect()
    }
}

fn unreadable(error: impl Display) -> Error {
    Error::input(format!(
        "it cannot be read as a workbook: {}",
        names::shortened(&error.to_string(), 200)
    ))
    .fix("open it in a spreadsheet and save it again, with no password.")
}

/// A number has the 15 digits that spreadsheets show, so that a formula's 2.9999999999999996 is 3.
fn text(cell: &Data) -> String {
    match cell {
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        // As a number it would count days, and it is mostly a range such as 1-3 gone wrong.
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            "a date or a time".into()
        }
        other => other.to_string(),
    }
}

pub fn rows(bytes: Vec<u8>, is_open_document: bool, worksheet: Option<&str>) -> Result<Vec<Row>> {
    let file = Cursor::new(bytes);
    let cells = if is_open_document {
        pick(Ods::new(file).map_err(unreadable)?, worksheet, of_open_document)
    } else {
        pick(Xlsx::new(file).map_err(unreadable)?, worksheet, of_excel)
    };
    cells.map(Cells::into_rows)
}

type File = Cursor<Vec<u8>>;

fn pick<W: Reader<File>>(
    mut workbook: W,
    worksheet: Option<&str>,
    read: fn(&mut W, &str) -> Result<Cells>,
) -> Result<Cells> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(typed) = worksheet {
        let place =
            names::find(typed, sheets.iter().map(|sheet| &*sheet.name), "it has no worksheet")?;
        return read(&mut workbook, &sheets[place].name);
    }
    let (mut names, mut found) = (Vec::new(), Cells::default());
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let cells = read(&mut workbook, &sheet.name)?;
        if cells.count > 0 {
            names.push(quote(&sheet.name));
            found = cells;
        }
    }
    if names.len() > 1 {
        return Err(Error::input(format!("it has the worksheets {}", names::some_of(names, 10)))
            .fix("name one, as in `cards = { file = \"cards.xlsx\", sheet = \"Cards\" }`."));
    }
    Ok(found)
}

/// Cell by cell, as one stray cell far away would make a whole range huge.
fn of_excel(workbook: &mut Xlsx<File>, name: &str) -> Result<Cells> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut cells = Cells::default();
    while let Some(cell) = reader.next_cell_with_formula().map_err(unreadable)? {
        let text = match (Data::from(cell.value), cell.formula) {
            // A program wrote it, and no spreadsheet has worked it out since.
            (Data::Empty, Some(formula)) => format!("={formula}, which was saved with no result"),
            (value, _) => text(&value),
        };
        cells.set(cell.pos.0 as usize, cell.pos.1 as usize, text)?;
    }
    Ok(cells)
}

fn of_open_document(workbook: &mut Ods<File>, name: &str) -> Result<Cells> {
    let range = workbook.worksheet_range(name).map_err(unreadable)?;
    let (top, left) = range.start().unwrap_or_default();
    let mut cells = Cells::default();
    for (row, column, cell) in range.used_cells() {
        cells.set(top as usize + row, left as usize + column, text(cell))?;
    }
    Ok(cells)
}
