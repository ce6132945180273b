//! Cells that commas, semicolons, tabs or bars keep apart.

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord, Terminator};

use super::header::{self, Headings};
use super::row::{Cell, Row};
use super::{Origin, Purpose, Sheet};
use crate::error::{Error, Result};

/// The later wins a tie.
const SEPARATORS: &[u8] = b"|,;\t";

/// The separator is chosen by this many rows.
const SAMPLE: usize = 1000;

/// Follows the file's own text, so that a quote which is never closed swallows it.
const LAST_LINE: &str = "end";

pub fn sheet(text: &str, purpose: &Purpose) -> Result<Option<Sheet>> {
    let separator = separator(text, purpose.headings);
    let text = format!("{text}\n{LAST_LINE}");
    let (mut all, mut cells) = (Vec::new(), 0);
    for row in rows(&text, separator) {
        cells += row.cells.len();
        purpose.check_cells(cells)?;
        all.push(row);
    }
    let is_whole = all.pop_if(|last| last.filled().eq([(0, LAST_LINE)])).is_some();
    if let Some(Row { number, .. }) = all.last().filter(|_| !is_whole) {
        return Err(Error::input(format!("row {number} opens a quote that is never closed"))
            .fix("close it, or put the cell in quotes and double the one inside."));
    }
    let place = header::find(&all, purpose.headings);
    Ok(place.and_then(|place| Sheet::new(all, place, Origin::Text { separator })))
}

/// The one that the file states, or else the one under which the most rows fit a header.
fn separator(text: &str, headings: Headings) -> u8 {
    let stated = text.trim_start_matches('"').strip_prefix("sep=");
    let merit = |&separator: &u8| {
        let rows = Vec::from_iter(rows(text, separator).take(SAMPLE));
        let Some(place) = header::find(&rows, headings) else {
            // A table that lacks its header is not to be split at another mark for that.
            let alike = header::usual_width(rows.iter().map(|row| row.cells.len()));
            return (false, alike.map_or(0, |usual| usual.rows - 1), 0);
        };
        let header = &rows[place];
        let fits = |row: &&Row| row.filled().count() > 1 && row.cells.len() <= header.cells.len();
        let fitting = rows[place + 1..].iter().filter(fits).count();
        (header.find(headings.sure).is_some(), fitting, header.filled().count())
    };
    let best = || SEPARATORS.iter().copied().max_by_key(merit).unwrap_or(b',');
    stated.and_then(|rest| rest.bytes().next()).filter(u8::is_ascii).unwrap_or_else(best)
}

/// Those that have anything in them.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    records(text, separator)
        .map(|record| Row::new(record.number, record.cells.iter().map(Cell::of_text)))
        .filter(|row| row.filled().next().is_some())
}

pub struct Record {
    /// The row's number in a spreadsheet.
    pub number: usize,
    /// Where it lies in the text, without the end of its line.
    pub span: Range<usize>,
    cells: StringRecord,
}

fn reader() -> ReaderBuilder {
    let mut reader = ReaderBuilder::new();
    reader.has_headers(false).flexible(true);
    reader
}

/// The lines of `text` may end in any way.
pub fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut reader = reader().delimiter(separator).from_reader(text.as_bytes());
    let (mut number, mut end) = (0, 0);
    std::iter::from_fn(move || {
        let mut cells = StringRecord::new();
        reader.read_record(&mut cells).ok().filter(|&is_read| is_read)?;
        // The reader skips empty lines, which a spreadsheet counts.
        let start = text.len() - text[end..].trim_start_matches(['\r', '\n']).len();
        number += text[end..start].replace("\r\n", "\n").len() + usize::from(number == 0);
        end = text[..reader.position().byte() as usize].trim_end_matches(['\r', '\n']).len();
        Some(Record { number, span: start..end, cells })
    })
}

impl Record {
    /// Where each cell lies in the `text`, with its quotes.
    pub fn cell_spans(&self, text: &str, separator: u8) -> Vec<Range<usize>> {
        // A reader gives the positions of records alone, so this one takes each cell for a record.
        let mut of_cells = reader();
        of_cells.delimiter(b'\n').terminator(Terminator::Any(separator));
        let mut start = self.span.start;
        let mut spans = Vec::new();
        for _ in 1..self.cells.len() {
            let rest = &text.as_bytes()[start..self.span.end];
            let mut reader = of_cells.from_reader(rest);
            let is_filled = rest.first() != Some(&separator)
                && reader.read_byte_record(&mut csv::ByteRecord::new()).unwrap_or(false);
            let length = if is_filled { reader.position().byte() as usize - 1 } else { 0 };
            spans.push(start..start + length);
            start += length + 1;
        }
        spans.push(start..self.span.end);
        spans
    }
}
