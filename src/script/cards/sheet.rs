//! Finds the table in a file as spreadsheets really save it.

use std::io::Cursor;
use std::sync::Arc;

use polars_core::prelude::{DataType, Field, Schema};
use polars_io::SerReader;
use polars_io::prelude::CsvReadOptions;

use crate::error::{Error, Result};

const MAX_COLUMNS: usize = 256;

/// What the column of names may be called. With none of these, it is the first.
pub const NAME_HEADINGS: [&str; 3] = ["name", "card", "card name"];

pub struct Sheet {
    pub separator: u8,
    pub header: Vec<String>,
    /// Each with its number in the spreadsheet, and with no empty cells at its end.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl Sheet {
    /// The separator is the one that gives the most convincing header.
    pub fn find(text: &str) -> Result<Self> {
        let stated = text
            .lines()
            .next()
            .and_then(|line| line.trim_matches('"').strip_prefix("sep="))
            .and_then(|rest| rest.bytes().next());
        let separators = stated.map_or(b"|,;\t".to_vec(), |separator| vec![separator]);
        let sheets = separators.into_iter().filter_map(|separator| Self::with(text, separator));
        let sheet = sheets.max_by_key(|sheet| (has_names(&sheet.header), filled(&sheet.header)));
        sheet.ok_or_else(|| {
            Error::input("it has no header with cards under it")
                .fix("start with a row such as `name,cost`, and close every quote.")
        })
    }

    fn with(text: &str, separator: u8) -> Option<Self> {
        let mut rows = cells(text, separator)?;
        rows.retain(|(_, cells)| !cells.is_empty());
        let widths: Vec<usize> =
            rows.iter().map(|(_, cells)| filled(cells)).filter(|&width| width > 1).collect();
        let usual = *widths
            .iter()
            .max_by_key(|&width| (widths.iter().filter(|&other| other == width).count(), width))?;
        let is_words = |cells: &[String]| {
            cells.iter().all(|cell| cell.replace(',', ".").parse::<f64>().is_err())
        };
        let by_name = rows.iter().position(|(_, cells)| filled(cells) > 1 && has_names(cells));
        let header = by_name.or_else(|| {
            rows.iter()
                .position(|(_, cells)| filled(cells) >= usual)
                .filter(|&row| is_words(&rows[row].1))
        })?;
        let body = rows.split_off(header + 1);
        Some(Self { separator, header: rows.pop()?.1, rows: body })
            .filter(|sheet| !sheet.rows.is_empty())
    }
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn has_names(header: &[String]) -> bool {
    header.iter().any(|heading| NAME_HEADINGS.contains(&heading.to_lowercase().as_str()))
}

/// Every cell as trimmed text. A row of empty cells goes first, so that any row may be short.
fn cells(text: &str, separator: u8) -> Option<Vec<(usize, Vec<String>)>> {
    let schema = Schema::from_iter(
        (0..MAX_COLUMNS).map(|column| Field::new(column.to_string().into(), DataType::String)),
    );
    let padded = format!("{}\n{text}", char::from(separator).to_string().repeat(MAX_COLUMNS - 1));
    let options = CsvReadOptions::default()
        .with_has_header(false)
        .with_schema(Some(Arc::new(schema)))
        .with_n_threads(Some(1));
    let options = options.map_parse_options(|options| {
        options.with_separator(separator).with_truncate_ragged_lines(true)
    });
    let frame =
        options.into_reader_with_file_handle(Cursor::new(padded.into_bytes())).finish().ok()?;
    let columns: Vec<_> =
        frame.columns().iter().map(|column| column.str().ok()).collect::<Option<_>>()?;
    let used = columns.iter().rposition(|column| column.null_count() < column.len())? + 1;
    let row = |number: usize| {
        let mut cells: Vec<String> = columns[..used]
            .iter()
            .map(|column| {
                column
                    .get(number)
                    .unwrap_or_default()
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
            })
            .collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        (number, cells)
    };
    Some((1..frame.height()).map(row).collect())
}
