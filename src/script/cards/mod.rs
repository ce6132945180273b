//! Cards, factions or other rows from a spreadsheet. Each number is an option, and each card can be an item.

mod column;
mod naming;
mod rows;
mod sections;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mlua::{Lua, LuaString, Table, Value};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::code::Code;
use super::values::{strictness, to_luau};
use crate::error::{Error, Result};
use crate::game::{OptionSpec, Settings};
use crate::input::names::{self, quote};
use crate::input::sheet::{Headings, Kind, Purpose, Row, Sheet};
use crate::input::surroundings::Surroundings;
use column::{AsCondition, Cell, LARGEST};
pub use naming::Naming;
use naming::key;

/// The headings that prices have unless a script names another.
const PRICES: [&str; 2] = ["cost", "price"];

/// What the rows of a sheet are.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Subject {
    #[default]
    Cards,
    Factions,
    /// The sheet with this name under `sheets`.
    Further(String),
}

impl Subject {
    /// The path by which a script reads the sheet, which is also the start of its options.
    pub fn key(&self) -> String {
        match self {
            Self::Cards => "cards".into(),
            Self::Factions => "factions".into(),
            Self::Further(name) => format!("sheets.{name}"),
        }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Cards => "card",
            Self::Factions => "faction",
            Self::Further(_) => "row",
        }
    }
}

/// What a script declares under `cards`, `factions` or one of its `sheets`.
pub struct CardFile {
    pub subject: Subject,
    pub file: String,
    pub sheet: Option<String>,
    pub naming: Naming,
    /// The heading of the prices, and what they are counted in.
    pub price: Option<String>,
    /// In place of that, a heading for each of several currencies.
    pub prices: Vec<String>,
    pub currency: Option<String>,
    pub taken_by: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Cards {
    subject: Subject,
    /// Each card's key, and its name as the file has it.
    names: Vec<(String, String)>,
    /// By key.
    columns: Vec<(String, Vec<Cell>)>,
    source: Option<Source>,
    /// The keys of the columns that the script gets as `true` and `false`, whatever they hold.
    marks: Vec<String>,
    /// The keys of the columns that the script never names.
    unread: Vec<String>,
    /// The keys of the rows that it does name.
    named: BTreeSet<String>,
    /// What was taken for granted in reading the file.
    pub assumptions: Vec<String>,
}

#[derive(Debug, PartialEq)]
struct Source {
    file: PathBuf,
    table: Sheet,
    /// In the table, of each of [`Cards::columns`].
    places: Vec<usize>,
    name_column: Option<usize>,
}

impl Cards {
    /// `script` is the path of the script whose `code` declares the file.
    pub fn read(
        declared: &CardFile,
        script: &Path,
        code: &Code,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        let noun = declared.subject.noun();
        if declared.file.contains(['/', '\\', ':']) {
            return Err(Error::input(format!(
                "{} cannot be the {noun} file",
                quote(&declared.file)
            ))
            .fix("save the sheet beside the script, and give its name alone."));
        }
        let file = script.with_file_name(&declared.file);
        let usual = naming::headings(&declared.subject);
        let mut sure = usual.sure.to_vec();
        if let Naming::Column(heading) = &declared.naming {
            sure.push(heading);
        }
        let purpose = Purpose {
            headings: Headings { sure: &sure, ..usual },
            max_megabytes: 1,
            max_cells: 1_000_000,
            worksheet_option: "sheet",
            worksheet_example: &|name| {
                let (key, file) = (declared.subject.key(), &declared.file);
                format!("{key} = {{ file = {}, sheet = {} }}", json!(file), json!(name))
            },
        };
        let sheet = Sheet::read(&file, declared.sheet.as_deref(), &purpose, surroundings)?;
        Self::of((file.clone(), sheet), declared, code).map_err(|error| {
            error.within(&quote(&surroundings.folder.join(file).to_string_lossy()))
        })
    }

    fn of((file, mut sheet): (PathBuf, Sheet), declared: &CardFile, code: &Code) -> Result<Self> {
        if let Some((row, stray)) = sheet.overflow() {
            return Err(Error::input(format!("row {} has {} under no heading", row.number, quote(stray)))
                .fix("give that column a heading. If a number has a decimal comma, put it in quotes or use a point."));
        }
        // What stands beside the table is a note.
        let Sheet { header, rows, .. } = &mut sheet;
        rows.retain(|row| header.filled().any(|(column, _)| !row.cell(column).is_empty()));
        let subject = &declared.subject;
        let sections = sections::remove(&mut sheet, &code.mentions);
        let name_column = naming::name_column(&sheet, &declared.naming, subject)?;
        let names = names_in(&sheet, name_column, subject)?;
        let named =
            names.iter().filter(|(key, title)| code.mentions.has(key) || code.mentions.has(title));
        let named = named.map(|(key, _)| key.clone()).collect();
        let mut cards = Self { subject: subject.clone(), names, named, ..Self::default() };
        let noun = subject.noun();
        if declared.naming == Naming::Unsaid && name_column.is_none() {
            cards.assumptions.push(format!(
                "No column of the {noun} file names its {noun}s, so they are numbered by row."
            ));
        }
        if !sections.is_empty() {
            let sections = names::some_of(sections, 6);
            cards.assumptions.push(format!(
                "In the {noun} file, these head sections and are no {noun}s: {sections}."
            ));
        }
        let hidden = sheet.rows.iter().zip(&cards.names).filter(|(row, _)| row.is_hidden);
        let hidden = Vec::from_iter(hidden.map(|(_, (_, title))| title.clone()));
        if !hidden.is_empty() {
            let hidden = names::some_of(hidden, 6);
            cards
                .assumptions
                .push(format!("The hidden rows of the {noun} file are {noun}s too: {hidden}."));
        }

        let (columns, headings): (Vec<usize>, Vec<&str>) = sheet.header.filled().unzip();
        let mut places = Vec::new();
        for (place, heading) in naming::keys(&headings).into_iter().enumerate() {
            let is_price = declared
                .price
                .as_ref()
                .map_or(PRICES.contains(&&*heading), |price| key(price) == heading)
                || declared.prices.iter().any(|price| key(price) == heading);
            let is_read = (is_price && *subject == Subject::Cards) || code.mentions.has(&heading);
            if cards.columns.iter().any(|(earlier, _)| *earlier == heading) {
                if is_read {
                    return Err(Error::input(format!(
                        "two columns are called {}",
                        quote(headings[place])
                    ))
                    .fix("rename one."));
                }
                continue;
            }
            let column = columns[place];
            let cells = Vec::from_iter(sheet.rows.iter().map(|row| match row.kind(column) {
                Kind::Date | Kind::Time if !is_read => (row.number, "a date or a time"),
                _ => (row.number, row.cell(column)),
            }));
            let as_text = || cells.iter().map(|&(_, cell)| Cell::Text(cell.into())).collect();
            let expects = |text: &str| code.mentions.expects(&heading, text);
            if is_read || name_column == Some(column) {
                let mut rows = sheet.rows.iter().filter(|row| !expects(row.cell(column)));
                rows.try_for_each(|row| row.check(column))?;
            }
            let used = code.mentions.use_of(&heading);
            let has_lists = !is_price && cells.iter().any(|(_, cell)| column::is_a_list(cell));
            let read = match column::read(&cells, sheet.has_decimal_points(), &expects) {
                _ if name_column == Some(column) || has_lists => as_text(),
                Ok(cells) if matches!(cells[..], [Cell::Switch(_), ..]) && used.is_text => {
                    as_text()
                }
                // What a script never names may hold anything.
                Err(_) if !is_read => as_text(),
                read => read
                    .map_err(|error| error.within(&format!("column {}", quote(headings[place]))))?,
            };
            let always = format!(
                "`if {noun}.{heading}` holds for every {noun}, as 0 and an empty text count as true"
            );
            match AsCondition::of(&read, used, &expects) {
                AsCondition::Sound => {}
                AsCondition::Marks => cards.marks.push(heading.clone()),
                AsCondition::Unclear => cards.assumptions.push(format!("A test such as {always}.")),
                AsCondition::AlwaysTrue => {
                    return Err(Error::input(always).fix(format!(
                        "compare it, as in `{noun}.{heading} > 0` or `{noun}.{heading} ~= \"\"`."
                    )));
                }
            }
            cards.unread.extend((!is_read).then(|| heading.clone()));
            cards.columns.push((heading, read));
            places.push(columns[place]);
        }
        cards.source = Some(Source { file, table: sheet, places, name_column });
        Ok(cards)
    }

    pub fn options(&self) -> Vec<OptionSpec> {
        let is_whole =
            |cell: &Cell| cell.number().is_none_or(|number| number.fract() == 0.0 && number >= 0.0);
        let are_whole: Vec<bool> =
            self.columns.iter().map(|(_, cells)| cells.iter().all(is_whole)).collect();
        let mut options = Vec::new();
        for (row, (card, title)) in self.names.iter().enumerate() {
            for ((heading, cells), &is_whole) in self.columns.iter().zip(&are_whole) {
                let Some(number) = cells[row].number() else { continue };
                let name = self.option(card, heading);
                let about = format!("{title}: {heading}");
                options.push(match is_whole {
                    true => OptionSpec::whole(&name, number as u32, (0, LARGEST as u32), &about),
                    false => OptionSpec::decimal(&name, number, -LARGEST, LARGEST, &about),
                });
            }
        }
        options
    }

    /// The key, title and price option of each card with a price. With no `heading`, that is `cost`
    /// or `price`, if there is one.
    pub fn priced(&self, heading: Option<&str>) -> Result<Vec<(String, String, String)>> {
        let mut numeric: Vec<_> = self.columns.iter().collect();
        numeric.retain(|(_, cells)| cells.iter().any(|cell| cell.number().is_some()));
        let headings = numeric.iter().map(|(heading, _)| heading.as_str());
        let place = match heading {
            Some(heading) => Some(names::find(
                &key(heading),
                headings,
                "the card file has no column of numbers called",
            )?),
            None => PRICES
                .iter()
                .find_map(|&usual| headings.clone().position(|heading| heading == usual)),
        };
        let Some((heading, prices)) = place.map(|place| numeric[place]) else {
            return Ok(Vec::new());
        };
        let priced = self.names.iter().zip(prices).filter(|(_, price)| price.number().is_some());
        Ok(priced
            .map(|((card, title), _)| (card.clone(), title.clone(), self.option(card, heading)))
            .collect())
    }

    /// Factions that have only their names.
    pub fn of_factions(names: Vec<String>) -> Self {
        let names = names.into_iter().map(|name| (name.clone(), name)).collect();
        Self { subject: Subject::Factions, names, ..Self::default() }
    }

    /// Every cell, as text.
    pub fn contents(&self) -> String {
        let cell = |cell: &Cell| match cell {
            Cell::Number(number) => json!(number),
            Cell::Switch(is_on) => json!(is_on),
            Cell::Text(text) => json!(text),
        };
        let columns = self
            .columns
            .iter()
            .map(|(heading, cells)| (heading, Vec::from_iter(cells.iter().map(cell))));
        json!([self.names, Vec::from_iter(columns)]).to_string()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(card, _)| card.as_str())
    }

    /// Gives a script `cards` and `card_names`; or `factions` and `faction_names`, if it has any.
    pub fn set_globals(&self, lua: &Lua, globals: &Table, rules: &Settings) -> mlua::Result<()> {
        if self.subject == Subject::Factions && self.names.is_empty() {
            return Ok(());
        }
        let (rows, names) = self.for_luau(lua, rules)?;
        globals.raw_set(self.subject.key(), rows)?;
        globals.raw_set(format!("{}_names", self.subject.noun()), names)
    }

    /// Gives a script `sheets` and `sheet_names`.
    pub fn set_further(
        sheets: &[(String, Self)],
        lua: &Lua,
        globals: &Table,
        rules: &Settings,
    ) -> mlua::Result<()> {
        let (all_rows, all_names) = (lua.create_table()?, lua.create_table()?);
        for (name, sheet) in sheets {
            let (rows, names) = sheet.for_luau(lua, rules)?;
            all_rows.raw_set(name.as_str(), rows)?;
            all_names.raw_set(name.as_str(), names)?;
        }
        for (global, table) in [("sheets", all_rows), ("sheet_names", all_names)] {
            let known = sheets.iter().map(|(name, _)| name.clone()).collect();
            table.set_metatable(Some(strictness(lua, known, "`sheets`")?))?;
            table.set_readonly(true);
            globals.raw_set(global, table)?;
        }
        Ok(())
    }

    /// The rows by name, with the numbers that are in force under `rules`, and the list of their names.
    fn for_luau(&self, lua: &Lua, rules: &Settings) -> mlua::Result<(Table, Value)> {
        let one = match self.subject {
            Subject::Cards => "a card",
            Subject::Factions => "a faction",
            Subject::Further(_) => "a row",
        };
        let mut fields: Vec<String> = self.columns.iter().map(|(key, _)| key.clone()).collect();
        let lacks_name = !fields.iter().any(|field| field == "name");
        fields.extend(lacks_name.then(|| "name".into()));
        let keys: Vec<LuaString> =
            fields.iter().map(|field| lua.create_string(field)).collect::<mlua::Result<_>>()?;
        let strict = strictness(lua, fields, one)?;

        let rows = lua.create_table()?;
        for (row, (card, title)) in self.names.iter().enumerate() {
            let table = lua.create_table_with_capacity(0, keys.len())?;
            for (key, (heading, cells)) in keys.iter().zip(&self.columns) {
                let is_a_mark = self.marks.contains(heading);
                match &cells[row] {
                    Cell::Number(_) => match rules.get(&self.option(card, heading)).number() {
                        number if is_a_mark => table.raw_set(key, number != Some(0.0)),
                        number => table.raw_set(key, number),
                    },
                    cell if is_a_mark => table.raw_set(key, cell.is_a_mark()),
                    Cell::Switch(is_on) => table.raw_set(key, *is_on),
                    Cell::Text(text) => table.raw_set(key, text.as_str()),
                }?;
            }
            if lacks_name {
                table.raw_set("name", title.as_str())?;
            }
            table.set_metatable(Some(strict.clone()))?;
            table.set_readonly(true);
            rows.raw_set(card.as_str(), table)?;
        }
        rows.set_readonly(true);
        Ok((rows, to_luau(lua, &self.keys().collect())?))
    }

    fn option(&self, card: &str, heading: &str) -> String {
        format!("{}.{card}.{heading}", self.subject.key())
    }
}

/// A currency's name for one of it, and for many.
pub fn one_and_many(one: String) -> (String, String) {
    let many = if one.ends_with('s') { one.clone() } else { format!("{one}s") };
    (one, many)
}

/// Each card's key and title.
fn names_in(
    sheet: &Sheet,
    name_column: Option<usize>,
    subject: &Subject,
) -> Result<Vec<(String, String)>> {
    let noun = subject.noun();
    let title = |(place, row): (usize, &Row)| {
        name_column.map_or((place + 1).to_string(), |column| row.cell(column).into())
    };
    let titles: Vec<String> = sheet.rows.iter().enumerate().map(title).collect();
    let keys = naming::keys(&titles.iter().map(String::as_str).collect::<Vec<_>>());
    let mut earlier: FxHashMap<&str, &str> = FxHashMap::default();
    for ((row, title), card) in sheet.rows.iter().zip(&titles).zip(&keys) {
        let at_fault = |cause: String, fix: &str| {
            Err(Error::input(format!("row {} {cause}", row.number)).fix(fix))
        };
        let first = row.filled().next().map_or("", |(_, cell)| cell);
        let label = if name_column.is_some() { title } else { first };
        if card.is_empty() {
            return at_fault("has no name".into(), &format!("name the {noun}, or empty the row."));
        } else if let Some(twin) = earlier.insert(card, title) {
            return match names::same(twin, title) {
                true if *subject != Subject::Cards => at_fault(
                    format!("is a second {noun} called {}", quote(title)),
                    "give each name one row.",
                ),
                true => at_fault(
                    format!("is a second card called {}", quote(title)),
                    "give each card one row, with a column for its copies. Or number the cards by row: `cards = { file = …, name = false }`.",
                ),
                false => at_fault(
                    format!(
                        "has {}, which a script cannot tell from {}: both are `{card}`",
                        quote(title),
                        quote(twin)
                    ),
                    "rename one.",
                ),
            };
        } else if row.filled().count() == 1 && sheet.header.filled().count() > 2 {
            return at_fault(
                format!("has only {}, so it may be a note and not a {noun}", quote(first)),
                &format!("remove the row, or give the {noun} its numbers."),
            );
        } else if ["total", "totals", "sum"].contains(&&*key(label)) {
            return at_fault(
                format!("is called {}, so it may be a sum and not a {noun}", quote(label)),
                &format!("remove the row, or rename the {noun}."),
            );
        }
    }
    Ok(keys.into_iter().zip(titles).collect())
}
