//! A copy of a sheet in which a few numbers differ.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::grid::Grid;
use super::number::{Number, is_beside_a_number, number, shown};
use super::{Origin, Sheet, delimited};
use crate::input::source::encoding_of;

#[derive(Debug, Clone, Copy)]
pub struct NewCell {
    /// A place among [`Sheet::rows`].
    pub row: usize,
    pub column: usize,
    pub number: f64,
}

/// A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
pub fn inert(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    format!("{}{text}", if is_formula { "'" } else { "" })
}

impl Sheet {
    /// A file of text keeps every other byte of the `original`. A worksheet is copied as CSV, with
    /// each cell in its place.
    pub fn copy_with(&self, original: &[u8], cells: &[NewCell]) -> Vec<u8> {
        match &self.origin {
            Origin::Text { separator } => self.copy_of_text(original, *separator, cells),
            Origin::Workbook(grid) => self.copy_of_worksheet(grid, cells),
        }
    }

    pub fn as_csv(rows: &[Vec<String>], separator: u8) -> Vec<u8> {
        let mut writer =
            csv::WriterBuilder::new().flexible(true).delimiter(separator).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).expect("memory can be written"));
        writer.into_inner().expect("memory can be written")
    }

    /// The cells to change in the row with this number, from left to right.
    fn changes_in(&self, number: usize, cells: &[NewCell]) -> Vec<NewCell> {
        let in_row = cells.iter().filter(|cell| self.rows[cell.row].number == number);
        let mut in_row = Vec::from_iter(in_row.copied());
        in_row.sort_by_key(|cell| cell.column);
        in_row
    }

    fn copy_of_worksheet(&self, grid: &Grid, cells: &[NewCell]) -> Vec<u8> {
        let width = grid.rows.values().map(Vec::len).max().unwrap_or(0);
        let (mut copy, mut last) = (Vec::new(), 0);
        for (&number, row) in &grid.rows {
            let mut texts = Vec::from_iter(row.iter().map(|cell| cell.text.clone()));
            texts.resize(width, String::new());
            for cell in self.changes_in(number, cells) {
                texts[cell.column] = shown(cell.number);
            }
            copy.extend(std::iter::repeat_n(b'\n', number - last - 1));
            copy.extend(Self::as_csv(&[texts], b','));
            last = number;
        }
        copy
    }

    fn copy_of_text(&self, original: &[u8], separator: u8, cells: &[NewCell]) -> Vec<u8> {
        let encoding = encoding_of(original);
        let (whole, lengths) = decoded(original, encoding);
        let text = whole.trim_start_matches('\u{feff}');
        let (skipped, text) = (whole.len() - text.len(), text.trim_end_matches('\u{1a}'));
        let in_original =
            |place: usize| lengths.partition_point(|&length| length < skipped + place);

        let (mut copy, mut copied) = (Vec::new(), 0);
        let mut replace = |span: Range<usize>, new: &str| {
            copy.extend(&original[copied..in_original(span.start)]);
            copy.extend(encoded(new, encoding));
            copied = in_original(span.end);
        };
        for record in delimited::records(text, separator) {
            let changes = self.changes_in(record.number, cells);
            let Some(last) = changes.last() else { continue };
            let mut spans = record.cell_spans(text, separator);
            let (end, mut width) = (record.span.end, spans.len());
            spans.resize(width.max(last.column + 1), end..end);
            for cell in &changes {
                // A row may stop short of the cell.
                let lacking = (cell.column + 1).saturating_sub(width);
                if lacking > 0 {
                    replace(end..end, &char::from(separator).to_string().repeat(lacking));
                }
                width += lacking;
                let span = &spans[cell.column];
                let old = &text[span.clone()];
                let new = self.spelling(cell);
                if new.contains(char::from(separator)) && !old.starts_with('"') {
                    replace(span.clone(), &format!("\"{new}\""));
                } else {
                    let digits = number_within(old);
                    replace(span.start + digits.start..span.start + digits.end, &new);
                }
            }
        }
        copy.extend(&original[copied..]);
        copy
    }

    /// The new number, with the decimal mark of its column, and in hundredths if the old one was.
    fn spelling(&self, cell: &NewCell) -> String {
        let is_percent = self.rows[cell.row].cell(cell.column).contains('%');
        let mut text = shown(if is_percent { cell.number * 100.0 } else { cell.number });
        let column = self.rows.iter().map(|row| row.cell(cell.column));
        let mut marks = column.filter_map(|old| old.chars().rfind(|mark| ".,".contains(*mark)));
        let is_usual = matches!(self.origin, Origin::Text { separator: b';' });
        if marks.next().map_or(is_usual, |mark| mark == ',') {
            text = text.replace('.', ",");
        }
        if let Some(Number::Ambiguous { .. }) = number(&text, self.has_decimal_points()) {
            text.push('0');
        }
        if is_percent { text + "%" } else { text }
    }
}

/// The part of a cell that a new number replaces. Quotes, spaces and a currency's sign stay.
fn number_within(cell: &str) -> Range<usize> {
    let stays = |letter: char| letter == '"' || is_beside_a_number(letter);
    let rest = cell.trim_start_matches(stays);
    if rest.is_empty() {
        let inside = usize::from(cell.starts_with('"'));
        return inside..inside;
    }
    let start = cell.len() - rest.len();
    start..start + rest.trim_end_matches(stays).len()
}

/// The text, and its length after each number of bytes has been decoded.
fn decoded(bytes: &[u8], encoding: &'static Encoding) -> (String, Vec<usize>) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut text, mut lengths) = (String::new(), vec![0]);
    for byte in bytes.chunks(1) {
        let mut letters = [0; 16];
        let (_, _, written, _) = decoder.decode_to_utf8(byte, &mut letters, false);
        text += &String::from_utf8_lossy(&letters[..written]);
        lengths.push(text.len());
    }
    (text, lengths)
}

/// Every encoding but UTF-16 writes the `ascii` of a number alike.
fn encoded(ascii: &str, encoding: &'static Encoding) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_16LE => ascii.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => ascii.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => ascii.into(),
    }
}
