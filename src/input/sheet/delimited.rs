//! Cells that commas, semicolons, tabs or bars keep apart.

use super::{Headings, Row, Sheet};
use crate::error::{Error, Result};

/// The later wins a tie.
const SEPARATORS: &[u8] = b"|,;\t";

/// Follows the file's own text, so that a quote which is never closed swallows it.
const LAST_LINE: &str = "end";

/// The separator is the one under which the most rows fit a header.
pub fn sheet(text: &str, headings: Headings) -> Result<Option<Sheet>> {
    let stated =
        text.trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.as_bytes().get(..1));
    let readings = stated.unwrap_or(SEPARATORS).iter().filter_map(|&separator| {
        let (rows, open_quote) = rows(text, separator);
        Some((Sheet::among(rows, headings, Some(separator))?, open_quote))
    });
    let best = readings.max_by_key(|(Sheet { header, rows, .. }, _)| {
        let fits = |row: &&Row| row.filled().count() > 1 && row.cells.len() <= header.cells.len();
        (
            header.find(headings.sure).is_some(),
            rows.iter().filter(fits).count(),
            header.filled().count(),
        )
    });
    match best {
        Some((_, Some(row))) => {
            Err(Error::input(format!("row {row} opens a quote that is never closed"))
                .fix("close it, or put the cell in quotes and double the one inside."))
        }
        best => Ok(best.map(|(sheet, _)| sheet)),
    }
}

/// With the number of a row that leaves a quote open.
fn rows(text: &str, separator: u8) -> (Vec<Row>, Option<usize>) {
    let text = format!("{text}\n{LAST_LINE}");
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut rows: Vec<Row> = Vec::new();
    for record in reader.into_records().flatten() {
        // The reader skips empty lines, which a spreadsheet counts.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let skipped = text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        rows.push(Row::new(rows.last().map_or(0, |row| row.number) + skipped + 1, &record));
    }
    let is_whole = rows.pop_if(|last| last.cells == [LAST_LINE]).is_some();
    let open_quote = rows.last().map(|row| row.number).filter(|_| !is_whole);
    (rows, open_quote)
}
