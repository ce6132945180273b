//! All that a designer can edit, and what has changed between two states of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use similar::{DiffTag, TextDiff};

use crate::catalogue::Entry;
use crate::game::{Settings, SheetSpec};

/// An edit of up to so many numbers or lines is a small one. A new row counts as two.
const SMALL: usize = 6;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Design {
    /// See [`crate::script::Script::texts`].
    texts: Vec<(String, String)>,
    rows: Vec<Row>,
    /// Those that are in no sheet.
    options: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Row {
    sheet: String,
    name: String,
    title: String,
    /// Each heading with its cell, but for the name and those that are empty. Numbers are those in force.
    cells: Vec<(String, String)>,
}

/// One difference. A cell or an option that is not there is empty.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Difference {
    Cell {
        sheet: String,
        name: String,
        title: String,
        column: String,
        from: String,
        to: String,
    },
    Added {
        sheet: String,
        name: String,
        title: String,
    },
    Dropped {
        sheet: String,
        name: String,
        title: String,
    },
    Renamed {
        sheet: String,
        name: String,
        title: String,
        from: String,
        from_title: String,
    },
    Option {
        name: String,
        from: String,
        to: String,
    },
    /// Some lines in a row, of which `line` is the first in the file as it is now.
    Lines {
        file: String,
        line: usize,
        from: Vec<String>,
        to: Vec<String>,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Edit(pub Vec<Difference>);

fn rows_of(sheet: &SheetSpec, rules: &Settings) -> Vec<Row> {
    let rows = sheet.rows.iter().zip(&sheet.table.rows).map(|(row, in_the_file)| {
        let cell = |(place, heading): (usize, &str)| {
            let text = match row.numbers.iter().find(|cell| cell.place == place) {
                Some(number) => rules.get(&number.option).to_string(),
                None => Some(in_the_file.cell(place)).filter(|&text| text != row.title)?.into(),
            };
            (!text.is_empty()).then(|| (heading.to_lowercase(), text))
        };
        let cells = sheet.table.header.filled().filter_map(cell).collect();
        Row { sheet: sheet.key.clone(), name: row.name.clone(), title: row.title.clone(), cells }
    });
    rows.collect()
}

impl Row {
    fn cell(&self, heading: &str) -> &str {
        self.cells.iter().find(|cell| cell.0 == heading).map_or("", |cell| &cell.1)
    }

    fn differences_from(&self, old: &Self) -> Vec<Difference> {
        let dropped = old.cells.iter().filter(|cell| self.cell(&cell.0).is_empty());
        let headings = self.cells.iter().chain(dropped).map(|cell| &cell.0);
        let changed = headings.filter(|heading| self.cell(heading) != old.cell(heading));
        let difference = |column: &String| Difference::Cell {
            sheet: self.sheet.clone(),
            name: self.name.clone(),
            title: self.title.clone(),
            column: column.clone(),
            from: old.cell(column).into(),
            to: self.cell(column).into(),
        };
        changed.map(difference).collect()
    }

    fn is(&self, other: &Self) -> bool {
        (&self.sheet, &self.name) == (&other.sheet, &other.name)
    }
}

fn differences_of_text(file: &str, old: &str, new: &str) -> Vec<Difference> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines().map(str::trim)));
    let filled = |lines: &[&str]| {
        Vec::from_iter(lines.iter().filter(|line| !line.is_empty()).map(|&line| line.to_string()))
    };
    let lines = |change: &similar::DiffOp| {
        let (from, to) = (filled(&old[change.old_range()]), filled(&new[change.new_range()]));
        let line = change.new_range().start + 1;
        (change.tag() != DiffTag::Equal && from != to).then(|| Difference::Lines {
            file: file.into(),
            line,
            from,
            to,
        })
    };
    TextDiff::from_slices(&old, &new).ops().iter().filter_map(lines).collect()
}

impl Design {
    pub fn of(entry: &Entry, rules: &Settings) -> Self {
        let options = rules.iter().filter(|(name, _)| !name.contains('.'));
        let lists = entry.spec.decks.iter().flat_map(|decks| &decks.given).map(|list| {
            let title = |card| &entry.spec.card_rows()[usize::from(card)].title;
            let cells =
                list.deck.counts().map(|(card, copies)| (title(card).clone(), copies.to_string()));
            Row {
                sheet: "decks".into(),
                name: list.name.clone(),
                title: list.title.clone(),
                cells: cells.collect(),
            }
        });
        Self {
            texts: entry.script.as_ref().map_or(Vec::new(), |script| script.texts()),
            rows: entry
                .spec
                .sheets()
                .flat_map(|sheet| rows_of(sheet, rules))
                .chain(lists)
                .collect(),
            options: options.map(|(name, value)| (name.into(), value.to_string())).collect(),
        }
    }

    /// Whether the two could be states of one game: they have a row, or else most of their script, in common.
    pub fn is_akin_to(&self, old: &Self) -> bool {
        let shares_a_row = self.rows.iter().any(|row| old.rows.iter().any(|other| row.is(other)));
        shares_a_row
            || match (self.texts.first(), old.texts.first()) {
                (Some(new), Some(old)) => TextDiff::from_words(&old.1, &new.1).ratio() > 0.75,
                (None, None) => self.options.keys().eq(old.options.keys()),
                _ => false,
            }
    }

    /// A row under a new name is taken for one that is gone if at most a quarter of its cells differ.
    pub fn edit_from(&self, old: &Self) -> Edit {
        let mut gone =
            Vec::from_iter(old.rows.iter().filter(|row| !self.rows.iter().any(|new| new.is(row))));
        let mut all = Vec::new();
        for row in &self.rows {
            let Row { sheet, name, title, .. } = row.clone();
            let differing = |&(_, old): &(usize, &&Row)| row.differences_from(old).len();
            let renamed = (gone.iter().enumerate().filter(|(_, old)| old.sheet == sheet))
                .min_by_key(differing)
                .filter(|nearest| 4 * differing(nearest) <= row.cells.len());
            match (old.rows.iter().find(|old| old.is(row)), renamed) {
                (Some(old), _) => all.extend(row.differences_from(old)),
                (None, Some((place, _))) => {
                    let old = gone.remove(place);
                    let (from, from_title) = (old.name.clone(), old.title.clone());
                    all.push(Difference::Renamed { sheet, name, title, from, from_title });
                    all.extend(row.differences_from(old));
                }
                (None, None) => all.push(Difference::Added { sheet, name, title }),
            }
        }
        all.extend(
            gone.into_iter().cloned().map(|Row { sheet, name, title, .. }| Difference::Dropped {
                sheet,
                name,
                title,
            }),
        );
        for (name, to) in &self.options {
            let from = old.options.get(name).filter(|&from| from != to);
            all.extend(from.map(|from| Difference::Option {
                name: name.clone(),
                from: from.clone(),
                to: to.clone(),
            }));
        }
        for (place, (file, text)) in self.texts.iter().enumerate() {
            // The script itself may have been saved under another name.
            let earlier = old
                .texts
                .iter()
                .enumerate()
                .find(|old| if place == 0 { old.0 == 0 } else { old.1.0 == *file });
            all.extend(differences_of_text(file, earlier.map_or("", |(_, old)| &old.1), text));
        }
        Edit(all)
    }
}

impl Edit {
    pub fn is_small(&self) -> bool {
        let size = |difference: &Difference| match difference {
            Difference::Added { .. } | Difference::Renamed { .. } => 2,
            Difference::Lines { from, to, .. } => from.len().max(to.len()),
            _ => 1,
        };
        self.0.iter().map(size).sum::<usize>() <= SMALL
    }

    /// The names of the rows that are new, or have other cells.
    pub fn rows(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.0.iter().filter_map(|difference| match difference {
            Difference::Cell { name, .. }
            | Difference::Added { name, .. }
            | Difference::Renamed { name, .. } => Some(name.as_str()),
            _ => None,
        }));
        names.dedup();
        names
    }

    /// What the row that had this name is called now.
    pub fn name_now<'a>(&'a self, then: &'a str) -> &'a str {
        let renamed = self.0.iter().find_map(|difference| match difference {
            Difference::Renamed { name, from, .. } if from == then => Some(name.as_str()),
            _ => None,
        });
        renamed.unwrap_or(then)
    }
}
