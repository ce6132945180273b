//! All the cells of a worksheet, and what its merged cells mean for its table.

use std::collections::BTreeMap;

use calamine::Dimensions;

use super::row::{Cell, Row};

#[derive(Debug, Default, PartialEq)]
pub struct Grid {
    /// By row number, as a spreadsheet counts. Line breaks within a cell are kept.
    pub rows: BTreeMap<usize, Vec<Cell>>,
    /// The number of cells, with the empty ones before the last in each row.
    pub size: usize,
    /// Whether a merged cell has given its value to another row or column of the table.
    pub has_shared_cells: bool,
}

/// The cells that are merged into one, by row number and column.
#[derive(Debug, Clone, Copy)]
pub struct Merge {
    pub top: usize,
    pub bottom: usize,
    pub left: usize,
    pub right: usize,
}

impl From<Dimensions> for Merge {
    fn from(Dimensions { start, end }: Dimensions) -> Self {
        let [top, bottom] = [start.0.min(end.0), start.0.max(end.0)].map(|row| row as usize + 1);
        Self { top, bottom, left: start.1 as usize, right: end.1 as usize }
    }
}

impl Grid {
    pub fn set(&mut self, row: usize, column: usize, cell: Cell) {
        if cell.text.trim().is_empty() {
            return;
        }
        let cells = self.rows.entry(row).or_default();
        self.size += (column + 1).saturating_sub(cells.len());
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell;
    }

    pub fn to_rows(&self) -> Vec<Row> {
        self.rows.iter().map(|(&number, cells)| Row::new(number, cells.iter().cloned())).collect()
    }

    fn filled(&self, row: usize) -> impl Iterator<Item = usize> {
        let cells = self.rows.get(&row).into_iter().flatten().enumerate();
        cells.filter(|(_, cell)| !cell.text.is_empty()).map(|(column, _)| column)
    }

    /// Whether the merged cell is all that its row has, and reaches across columns.
    pub fn is_banner(&self, merge: &Merge) -> bool {
        merge.left < merge.right && self.filled(merge.top).eq([merge.left])
    }

    /// In a header of two tiers, headings are merged down beside those that have others under them.
    /// This moves them to the lower tier, and gives the number of the row that is then the header.
    pub fn lower_header(&mut self, header: usize, merges: &[Merge]) -> usize {
        let tall = merges.iter().filter(|merge| merge.top == header && merge.bottom > header);
        let lower = tall.clone().map(|merge| merge.bottom).min();
        let Some(lower) = lower.filter(|lower| self.rows.contains_key(lower)) else {
            return header;
        };
        for column in Vec::from_iter(self.filled(header)) {
            if self.filled(lower).all(|filled| filled != column) {
                let heading = std::mem::take(&mut self.rows.entry(header).or_default()[column]);
                self.set(lower, column, heading);
            }
        }
        lower
    }

    /// Gives a merged cell's value to the cells that it covers, in the columns that have a heading.
    /// A row with nothing of its own stays empty.
    pub fn share(&mut self, merge: &Merge, header: usize) {
        let value = self.rows.get(&merge.top).and_then(|cells| cells.get(merge.left));
        let Some(value) = value.filter(|value| !value.text.is_empty()).cloned() else { return };
        let is_covered = |column: &usize| (merge.left..=merge.right).contains(column);
        let columns = Vec::from_iter(self.filled(header).filter(is_covered));
        for row in Vec::from_iter(self.rows.range(merge.top..=merge.bottom).map(|(&row, _)| row)) {
            for &column in
                columns.iter().filter(|&&column| [row, column] != [merge.top, merge.left])
            {
                self.set(row, column, value.clone());
                self.has_shared_cells = true;
            }
        }
    }
}
