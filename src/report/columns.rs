//! A table in plain text that fits a width. One that cannot is cut into parts, each with the rows' names.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Width, presets};
use textwrap::core::display_width;

use crate::explain::findings::{Align, TextTable};

const GAP: usize = 2;
/// Words are wrapped to no less than this, and a single longer one is broken at twice this.
const NARROW: usize = 16;

struct Column {
    place: usize,
    /// With its heading and any words wrapped. Figures never are.
    least: usize,
    /// With nothing wrapped.
    most: usize,
}

fn column(table: &TextTable, place: usize) -> Column {
    let (heading, align) = &table.columns[place];
    let cells = table.rows.iter().filter_map(|row| row.get(place));
    let widest = cells.clone().map(|cell| display_width(cell)).max().unwrap_or(0);
    let words = cells.chain([heading]).flat_map(|text| text.split(' '));
    let word = words.map(display_width).max().unwrap_or(0).min(2 * NARROW);
    let least = word.max(if *align == Align::Right { widest } else { widest.min(NARROW) });
    Column { place, least, most: widest.max(display_width(heading)) }
}

pub fn table(source: &TextTable, width: usize) -> String {
    let mut columns = Vec::from_iter((0..source.columns.len()).map(|place| column(source, place)));
    columns.retain(|column| column.most > 0);
    let needs =
        |columns: &[&Column]| columns.iter().map(|column| column.least + GAP).sum::<usize>();
    // A row is named by two cells if the first is only its number, or is not its own.
    let repeats = source.rows.windows(2).any(|pair| pair[0].first() == pair[1].first());
    let has_two = repeats || source.columns.first().is_some_and(|(heading, _)| heading.is_empty());
    let (names, rest) = columns.split_at(columns.len().min(1 + usize::from(has_two)));
    let mut parts = vec![Vec::from_iter(names)];
    for column in rest {
        match parts.last_mut() {
            Some(part)
                if part.len() == names.len() || needs(part) + column.least + GAP <= width =>
            {
                part.push(column)
            }
            _ => parts.push(names.iter().chain([column]).collect()),
        }
    }
    let written = parts.iter().map(|part| write(source, part, width.saturating_sub(needs(part))));
    Vec::from_iter(written).join("\n")
}

/// The `spare` room goes first to the columns that need the least of it.
fn write(source: &TextTable, columns: &[&Column], mut spare: usize) -> String {
    let mut widths = Vec::from_iter(columns.iter().map(|column| column.least));
    let mut by_need = Vec::from_iter(0..columns.len());
    by_need.sort_by_key(|&place| columns[place].most.saturating_sub(widths[place]));
    for (done, &place) in by_need.iter().enumerate() {
        let given =
            columns[place].most.saturating_sub(widths[place]).min(spare / (columns.len() - done));
        widths[place] += given;
        spare -= given;
    }
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Disabled);
    table.set_header(columns.iter().map(|column| &source.columns[column.place].0));
    let cells = |row: &Vec<String>| {
        Vec::from_iter(
            columns.iter().map(|column| row.get(column.place).cloned().unwrap_or_default()),
        )
    };
    table.add_rows(source.rows.iter().map(cells));
    for ((shown, column), width) in table.column_iter_mut().zip(columns).zip(widths) {
        shown.set_padding((GAP as u16, 0));
        shown.set_constraint(ColumnConstraint::Absolute(Width::Fixed((width + GAP) as u16)));
        if source.columns[column.place].1 == Align::Right {
            shown.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]
        #[test]
        fn a_table_fits_80_columns_and_loses_no_figure(name in "[a-z ]{1,90}", heading in "[a-z ]{0,40}", figures in 1..20usize) {
            let figure = |place| format!("{place}.5% (0.25 to 99.75)");
            let headings = Vec::from_iter(["name".into()].into_iter().chain((0..figures).map(|_| format!(">{heading}"))));
            let row = [name].into_iter().chain((0..figures).map(figure)).collect();
            let text = table(&TextTable::new(&headings, [row]), 80);
            prop_assert!(text.lines().all(|line| display_width(line) <= 80), "{}", text);
            prop_assert!((0..figures).all(|place| text.contains(&figure(place))), "{}", text);
        }
    }
}
