//! A copy of a sheet in which a few cells differ.

use std::ops::Range;

use super::{Row, Sheet};

/// A cell's place among [`Sheet::rows`], its column, and its new text.
pub type NewCell = (usize, usize, String);

impl Sheet {
    /// Every other byte of the `original` file stays, if that is delimited text with one byte for each
    /// separator. Of any other file, the table is copied as CSV.
    pub fn copy_with(&self, original: &[u8], cells: &[NewCell]) -> Vec<u8> {
        let span = |(row, column, _): &NewCell| {
            let row = &self.rows[*row];
            let span = span_of(original, self.separator?, (row.number, *column))?;
            let old =
                Row::new(0, [String::from_utf8_lossy(&original[span.clone()]).replace('"', "")]);
            (old.cell(0) == row.cell(*column) && !original.contains(&0)).then_some(span)
        };
        let spans = cells.iter().map(|cell| Some((span(cell)?, &cell.2)));
        match spans.collect::<Option<Vec<_>>>().filter(|_| self.separator.is_some()) {
            Some(mut spans) => {
                let mut copy = original.to_vec();
                spans.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
                spans.into_iter().for_each(|(span, text)| drop(copy.splice(span, text.bytes())));
                copy
            }
            None => {
                let mut rows = Vec::from_iter(
                    [&self.header].into_iter().chain(&self.rows).map(|row| row.cells.clone()),
                );
                for (row, column, text) in cells {
                    let row = &mut rows[row + 1];
                    row.resize(row.len().max(column + 1), String::new());
                    row[*column].clone_from(text);
                }
                Self::as_csv(&rows, self.separator.unwrap_or(b','))
            }
        }
    }

    pub fn as_csv(rows: &[Vec<String>], separator: u8) -> Vec<u8> {
        let mut writer =
            csv::WriterBuilder::new().flexible(true).delimiter(separator).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).expect("memory can be written"));
        writer.into_inner().expect("memory can be written")
    }
}

/// Where the cell with this row number and column lies. A CSV reader does not say.
fn span_of(text: &[u8], separator: u8, wanted: (usize, usize)) -> Option<Range<usize>> {
    let (mut at, mut start, mut is_quoted) = ((1, 0), 0, false);
    for (place, &byte) in text.iter().chain(b"\n").enumerate() {
        if byte == b'"' && text[start] == b'"' {
            is_quoted = !is_quoted;
        } else if !is_quoted && [separator, b'\r', b'\n'].contains(&byte) {
            let is_after_return = byte == b'\n' && text[..place].ends_with(b"\r");
            if !is_after_return {
                if at == wanted {
                    return Some(start..place);
                }
                at = if byte == separator { (at.0, at.1 + 1) } else { (at.0 + 1, 0) };
            }
            start = place + 1;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::super::{Headings, delimited};

    fn copy(original: &[u8], text: &str) -> Vec<u8> {
        let sheet = delimited::sheet(text, Headings { sure: &["name"], likely: &[], example: "" });
        sheet.unwrap().unwrap().copy_with(original, &[(0, 2, "12".into()), (1, 2, "7".into())])
    }

    #[test]
    fn only_the_changed_cells_differ() {
        let text =
            "My cards\n\nname;text;cost\nAxe;\"one; \"\"two\"\"\nthree\";\"3\"\n\nBow;5\" long;";
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
        assert_eq!(copy(&saved(text), text), saved(&(text.replace("\"3\"", "12") + "7")));
    }

    #[test]
    fn a_file_with_wide_letters_is_copied_as_plain_text() {
        let text = "name\ttext\tcost\nAxe\té\t3\nBow\t\t4\n";
        let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(copy(&wide, text), text.replace('3', "12").replace('4', "7").into_bytes());
    }
}
