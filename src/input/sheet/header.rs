//! Which row of a spreadsheet is the header. The rows above it are a title.

use super::row::Row;

/// How a header is known.
#[derive(Clone, Copy)]
pub struct Headings<'a> {
    /// A row with one of these is the header, wherever it stands.
    pub sure: &'a [&'a str],
    /// Otherwise it is the first row that is as full as most. That row must have one of these, or
    /// no number, or a word above a column whose cells all have digits.
    pub likely: &'a [&'a str],
    /// A header, for the error if there is none.
    pub example: &'a str,
}

pub struct UsualWidth {
    pub cells: usize,
    /// How many rows have it.
    pub rows: usize,
}

/// The most common of the widths above 1.
pub fn usual_width(widths: impl Iterator<Item = usize>) -> Option<UsualWidth> {
    let mut widths = Vec::from_iter(widths.filter(|&width| width > 1));
    widths.sort_unstable();
    let alike = widths.chunk_by(usize::eq).max_by_key(|alike| alike.len())?;
    Some(UsualWidth { cells: alike[0], rows: alike.len() })
}

/// The header's place among `rows`, none of which is empty.
pub fn find(rows: &[Row], headings: Headings) -> Option<usize> {
    let filled = |row: &Row| row.filled().count();
    let usual = usual_width(rows.iter().map(filled)).map(|usual| usual.cells);
    let is_sure =
        |row: &Row| (filled(row) > 1 || usual.is_none()) && row.find(headings.sure).is_some();
    rows.iter().position(is_sure).or_else(|| {
        let usual = usual?;
        let place = rows.iter().position(|row| filled(row) >= usual)?;
        let (row, under) = (&rows[place], &rows[place + 1..]);
        let has_digit = |cell: &str| cell.contains(|letter: char| letter.is_ascii_digit());
        let heads_digits = |(column, heading): (usize, &str)| {
            let cells = under.iter().filter(|row| filled(row) > 1).map(|row| row.cell(column));
            let mut cells = cells.filter(|cell| !cell.is_empty());
            !has_digit(heading) && cells.clone().count() > 1 && cells.all(has_digit)
        };
        let is_likely = row.find(headings.likely).is_some()
            || row.filled().all(|(_, cell)| cell.replace(',', ".").parse::<f64>().is_err())
            || row.filled().any(heads_digits);
        is_likely.then_some(place)
    })
}
