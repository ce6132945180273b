//! A sheet as the studies see it: rows whose numbers are options.

use super::column::Cell;
use super::naming::key;
use super::{CardFile, Cards, PRICES};
use crate::error::Result;
use crate::game::{NumberCell, RowSpec, SheetSpec};
use crate::input::names;
use crate::input::source::printable;
use crate::script::UnknownWord;

/// The heading of the column that marks staples.
const STAPLE: &str = "staple";

impl Cards {
    /// The columns that the script names; or `cost` or `price`; or all such as `gold_cost`.
    fn price_columns(&self, declared: &CardFile) -> Result<Vec<String>> {
        let has_numbers = |cells: &[Cell]| cells.iter().any(|cell| cell.number().is_some());
        let numeric = self.columns.iter().filter(|(_, cells)| has_numbers(cells));
        let headings = Vec::from_iter(numeric.map(|(heading, _)| heading.as_str()));
        let find = |typed: &String| {
            let lacks = "the card file has no column of numbers called";
            Ok(headings[names::find(&key(typed), headings.iter().copied(), lacks)?].into())
        };
        let named: Vec<String> =
            declared.price.iter().chain(&declared.prices).map(find).collect::<Result<_>>()?;
        let is_a_cost = |heading: &&&str| heading.split('_').any(|word| PRICES.contains(&word));
        Ok(match PRICES.iter().find(|usual| headings.contains(usual)) {
            _ if !named.is_empty() => named,
            Some(&usual) => vec![usual.into()],
            None => headings.iter().filter(is_a_cost).map(|&heading| heading.into()).collect(),
        })
    }

    /// The file and the heading of each column that the script never names, but for the names and the marks of staples.
    pub fn unread_columns(&self) -> Vec<(String, String)> {
        let Some(source) = &self.source else { return Vec::new() };
        let file = source.file.file_name().unwrap_or_default().to_string_lossy();
        let columns = self.columns.iter().zip(&source.places).filter(|((key, _), place)| {
            self.unread.contains(key) && key != STAPLE && source.name_column != Some(**place)
        });
        columns
            .map(|(_, &place)| (printable(&file), source.table.header.cell(place).into()))
            .collect()
    }

    /// See [`UnknownWord`].
    pub fn unknown_words(&self, is_known: impl Fn(&str) -> bool) -> Vec<UnknownWord> {
        let mut found = Vec::new();
        let name_column = self.source.as_ref().and_then(|source| {
            source.places.iter().position(|&place| source.name_column == Some(place))
        });
        for (place, (column, cells)) in self.columns.iter().enumerate() {
            let words = cells.iter().zip(&self.names).filter_map(|(cell, (_, row))| match cell {
                Cell::Text(word) if !word.is_empty() => Some((word, row)),
                _ => None,
            });
            let (known, unknown): (Vec<_>, Vec<_>) = words.partition(|(word, _)| is_known(word));
            let is_lone = |(word, _): &&(&String, _)| {
                unknown.iter().filter(|other| other.0 == *word).count() == 1
            };
            let lone = Vec::from_iter(unknown.iter().filter(is_lone));
            if name_column != Some(place)
                && !self.unread.contains(column)
                && lone.len() <= known.len()
            {
                found.extend(lone.into_iter().map(|&(word, row)| UnknownWord {
                    row: row.clone(),
                    column: column.clone(),
                    word: word.clone(),
                }));
            }
        }
        found
    }

    /// `None` if they come from no sheet.
    pub fn spec(&self, declared: Option<&CardFile>) -> Result<Option<SheetSpec>> {
        let Some((source, declared)) = self.source.as_ref().zip(declared) else { return Ok(None) };
        let row = |(row, (name, title)): (usize, &(String, String))| {
            let mut spec = RowSpec {
                name: name.clone(),
                title: title.clone(),
                numbers: Vec::new(),
                words: Vec::new(),
                kinds: Vec::new(),
                labels: Vec::new(),
                notes: Vec::new(),
                is_named: self.named.contains(name),
                is_staple: false,
            };
            let mut has_no_text = true;
            for ((column, cells), &place) in self.columns.iter().zip(&source.places) {
                match &cells[row] {
                    cell if column == STAPLE => spec.is_staple = cell.is_a_mark(),
                    _ if source.name_column == Some(place) => {}
                    Cell::Number(_) => {
                        let option = self.option(name, column);
                        let is_read = !self.unread.contains(column);
                        spec.numbers.push(NumberCell {
                            column: column.clone(),
                            place,
                            option,
                            is_read,
                        });
                    }
                    Cell::Text(text) if self.unread.contains(column) => {
                        spec.notes.push(text.clone())
                    }
                    _ if self.unread.contains(column) => {}
                    Cell::Switch(is_on) => {
                        spec.words.push(is_on.to_string());
                        spec.kinds.extend(is_on.then(|| column.clone()));
                        spec.labels.extend(is_on.then(|| column.clone()));
                    }
                    Cell::Text(text) => {
                        spec.words.push(text.clone());
                        spec.kinds.push(text.clone());
                        let is_the_first = std::mem::replace(&mut has_no_text, false);
                        spec.labels.extend((!text.is_empty()).then(|| match is_the_first {
                            true => text.clone(),
                            false => format!("{column} {text}"),
                        }));
                    }
                }
            }
            spec
        };
        Ok(Some(SheetSpec {
            key: self.subject.key(),
            file: source.file.clone(),
            table: source.table.clone(),
            rows: self.names.iter().enumerate().map(row).collect(),
            prices: self.price_columns(declared)?,
            currency: declared.currency.clone().map(super::one_and_many),
        }))
    }
}
