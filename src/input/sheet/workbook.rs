//! The cells of an Excel or OpenDocument workbook, as the text that a spreadsheet would show.

use std::fmt::Display;
use std::io::Cursor;
use std::sync::Arc;

use calamine::{Data, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::grid::{Grid, Merge};
use super::layout::Layout;
use super::number::shown;
use super::row::{Cell, Kind};
use super::{Origin, Purpose, Sheet, header};
use crate::error::{Error, Result};
use crate::input::names::{self, quote};

/// Workbooks often hold the cards' pictures.
pub const MAX_MEGABYTES: u64 = 100;

const SECONDS_IN_A_DAY: f64 = 86_400.0;

type File<'a> = Cursor<&'a [u8]>;

pub fn sheet(
    bytes: &[u8],
    is_open_document: bool,
    worksheet: Option<&str>,
    purpose: &Purpose,
) -> Result<Option<Sheet>> {
    let file = Cursor::new(bytes);
    if is_open_document {
        let mut book = Ods::new(file).map_err(unreadable)?;
        let Some((name, mut grid)) = pick(&mut book, worksheet, purpose, of_open_document)? else {
            return Ok(None);
        };
        let layout = Layout::of_open_document(bytes, &name).map_err(unreadable)?;
        let (values, formulas) = (book.worksheet_range(&name), book.worksheet_formula(&name));
        let (values, formulas) = (values.map_err(unreadable)?, formulas.map_err(unreadable)?);
        for &(row, column) in &layout.unsaved {
            let place = (row as u32 - 1, column as u32);
            if let (None | Some(Data::Empty), Some(formula)) =
                (values.get_value(place), formulas.get_value(place))
            {
                grid.set(
                    row,
                    column,
                    unsaved(formula.split_once('=').map_or("", |(_, rest)| rest)),
                );
                purpose.check_cells(grid.size)?;
            }
        }
        table(grid, &layout, purpose)
    } else {
        let mut book = Xlsx::new(file).map_err(unreadable)?;
        let Some((name, grid)) = pick(&mut book, worksheet, purpose, of_excel)? else {
            return Ok(None);
        };
        let mut layout = Layout::of_excel(bytes, &name).map_err(unreadable)?;
        let merges = book.merge_cells_by_sheet_name(&name).map_err(unreadable)?;
        layout.merges.extend(merges.into_iter().map(Merge::from));
        table(grid, &layout, purpose)
    }
}

/// The header is found first, so that a title which is merged across the table stays one cell.
fn table(mut grid: Grid, layout: &Layout, purpose: &Purpose) -> Result<Option<Sheet>> {
    let rows = grid.to_rows();
    let Some(place) = header::find(&rows, purpose.headings) else { return Ok(None) };
    let header = grid.lower_header(rows[place].number, &layout.merges);
    drop(rows);
    let in_body = layout.merges.iter().filter(|merge| merge.top > header);
    let (banners, shared): (Vec<&Merge>, _) = in_body.partition(|merge| grid.is_banner(merge));
    for merge in shared {
        grid.share(merge, header);
        purpose.check_cells(grid.size)?;
    }
    let mut rows = grid.to_rows();
    for row in &mut rows {
        row.is_hidden = layout.hides(row.number);
        row.is_banner =
            row.filled().count() == 1 && banners.iter().any(|merge| merge.top == row.number);
    }
    let place = rows.partition_point(|row| row.number < header);
    Ok(Sheet::new(rows, place, Origin::Workbook(Arc::new(grid))))
}

fn unreadable(error: impl Display) -> Error {
    Error::input(format!(
        "it cannot be read as a workbook: {}",
        names::shortened(&error.to_string(), 200)
    ))
    .fix("open it in a spreadsheet and save it again, with no password.")
}

/// The name and the cells of the worksheet that was asked for, or of the only one in use.
fn pick<'a, W: Reader<File<'a>>>(
    book: &mut W,
    worksheet: Option<&str>,
    purpose: &Purpose,
    read: fn(&mut W, &str, &Purpose) -> Result<Grid>,
) -> Result<Option<(String, Grid)>> {
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(typed) = worksheet {
        let place =
            names::find(typed, sheets.iter().map(|sheet| &*sheet.name), "it has no worksheet")?;
        let name = &sheets[place].name;
        return Ok(Some((name.clone(), read(book, name, purpose)?)));
    }
    let (mut names, mut largest) = (Vec::new(), None::<(String, Grid)>);
    for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let grid = read(book, &sheet.name, purpose)?;
        names.extend((grid.size > 0).then(|| quote(&sheet.name)));
        if grid.size > largest.as_ref().map_or(0, |(_, grid)| grid.size) {
            largest = Some((sheet.name, grid));
        }
    }
    match largest {
        Some((name, _)) if names.len() > 1 => {
            Err(Error::input(format!("it has the worksheets {}", names::some_of(names, 10)))
                .fix(format!("name one, as in `{}`.", (purpose.worksheet_example)(&name))))
        }
        only => Ok(only),
    }
}

/// Cell by cell, as one stray cell far away would make a whole range huge.
fn of_excel(book: &mut Xlsx<File>, name: &str, purpose: &Purpose) -> Result<Grid> {
    let mut reader = book.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut grid = Grid::default();
    while let Some(found) = reader.next_cell_with_formula().map_err(unreadable)? {
        let read = match (Data::from(found.value), found.formula) {
            (Data::Empty, Some(formula)) => unsaved(&formula),
            (value, _) => cell(&value),
        };
        purpose.check_cells(grid.size.max(found.pos.1 as usize))?;
        grid.set(found.pos.0 as usize + 1, found.pos.1 as usize, read);
    }
    Ok(grid)
}

fn of_open_document(book: &mut Ods<File>, name: &str, purpose: &Purpose) -> Result<Grid> {
    let range = book.worksheet_range(name).map_err(unreadable)?;
    let (top, left) = range.start().unwrap_or_default();
    let mut grid = Grid::default();
    for (row, column, value) in range.used_cells() {
        grid.set(top as usize + row + 1, left as usize + column, cell(value));
        purpose.check_cells(grid.size)?;
    }
    Ok(grid)
}

fn unsaved(formula: &str) -> Cell {
    Cell { text: format!("={formula}"), kind: Kind::Unsaved }
}

fn cell(value: &Data) -> Cell {
    match value {
        Data::Float(number) => Cell::of_text(&shown(*number)),
        Data::Bool(flag) => Cell::of_text(&flag.to_string().to_uppercase()),
        Data::Error(error) => Cell { text: error.to_string(), kind: Kind::Error },
        // A time of day is kept as a fraction of the day 0.
        Data::DateTime(days) if days.is_duration() || days.as_f64() < 1.0 => {
            time(days.as_f64() * SECONDS_IN_A_DAY)
        }
        Data::DateTime(moment) => date(&iso_date(moment)),
        Data::DateTimeIso(text) => date(text),
        Data::DurationIso(text) => iso_seconds(text).map_or_else(|| Cell::of_text(text), time),
        other => Cell::of_text(&other.to_string()),
    }
}

fn time(seconds: f64) -> Cell {
    let sign = if seconds.round() < 0.0 { "-" } else { "" };
    let whole = seconds.abs().round() as u64;
    let text = format!("{sign}{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
    Cell { text, kind: Kind::Time }
}

/// From the form `2026-03-13T19:30:00`. Midnight is left out.
fn date(iso: &str) -> Cell {
    let text = iso.trim_end_matches('Z').trim_end_matches("T00:00:00").replace('T', " ");
    Cell { text, kind: Kind::Date }
}

fn iso_date(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
}

/// The length of a duration such as `PT01H30M00S` or `P1DT2H`.
fn iso_seconds(duration: &str) -> Option<f64> {
    let (sign, rest) = duration.split_once('P')?;
    let seconds = |part: &str| {
        let units = [('D', SECONDS_IN_A_DAY), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
        units
            .iter()
            .find_map(|&(unit, size)| Some(part.strip_suffix(unit)?.parse::<f64>().ok()? * size))
    };
    let parts = rest.split_inclusive(char::is_alphabetic).filter(|&part| part != "T");
    Some(parts.map(seconds).sum::<Option<f64>>()? * if sign == "-" { -1.0 } else { 1.0 })
}
