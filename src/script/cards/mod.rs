//! Cards from a spreadsheet. Each number is an option, and each row can be an item.

mod sheet;

use serde_json::{Map, Value as Json, json};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::game::{OptionSpec, Settings};
use crate::input::names::{self, quote};
use crate::input::numbers;
use crate::input::source::printable;
use sheet::{NAME_HEADINGS, Sheet};

const LARGEST: f64 = 1e6;

#[derive(Debug, Default, PartialEq)]
pub struct Cards {
    /// Each card's name for scripts and flags, and as the file has it.
    names: Vec<(String, String)>,
    columns: Vec<(String, Column)>,
}

#[derive(Debug, PartialEq)]
enum Column {
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

/// `Gold Mine` as `gold_mine`.
fn key(text: &str) -> String {
    text.nfc()
        .collect::<String>()
        .to_lowercase()
        .replace(['\'', '’'], "")
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

impl Cards {
    pub fn read(text: &str) -> Result<Self> {
        let Sheet { separator, header, mut rows } = Sheet::find(text)?;
        let by_heading = header
            .iter()
            .position(|heading| NAME_HEADINGS.contains(&heading.to_lowercase().as_str()));
        let name_column =
            by_heading.or(header.iter().position(|heading| !heading.is_empty())).unwrap_or(0);
        let cell = |cells: &[String], column: usize| {
            printable(cells.get(column).map_or("", String::as_str))
        };
        rows.retain(|(_, cells)| *cells != header);
        let mut cards = Self::default();
        for (number, cells) in &rows {
            let (title, at_fault) = (cell(cells, name_column), |cause: String, fix: &str| {
                Err(Error::input(format!("row {number} {cause}")).fix(fix))
            });
            if let Some(stray) = (0..cells.len())
                .find(|&column| !cells[column].is_empty() && key(&cell(&header, column)).is_empty())
            {
                return at_fault(
                    format!("has {} under no heading", quote(&cells[stray])),
                    "give that column a heading. If a number has a decimal comma, put it in quotes or use a point.",
                );
            } else if key(&title).is_empty() {
                return at_fault("has no name".into(), "name the card, or empty the row.");
            } else if cards.names.iter().any(|(earlier, _)| *earlier == key(&title)) {
                return at_fault(
                    format!("is a second card called {}", quote(&title)),
                    "give each card one row, with a column for its copies.",
                );
            } else if filled_only_name(cells) && header.len() > 2 {
                return at_fault(
                    format!("has only {}, so it may be a note and not a card", quote(&title)),
                    "remove the row, or give the card its numbers.",
                );
            } else if ["total", "totals", "sum"].contains(&key(&title).as_str()) {
                return at_fault(
                    format!("is called {}, so it may be a sum and not a card", quote(&title)),
                    "remove the row, or rename the card.",
                );
            }
            cards.names.push((key(&title), title));
        }
        for (column, heading) in header
            .iter()
            .enumerate()
            .filter(|&(column, heading)| column != name_column && !key(heading).is_empty())
        {
            if key(heading) == "name"
                || cards.columns.iter().any(|(earlier, _)| *earlier == key(heading))
            {
                return Err(Error::input(format!("two columns are called {}", quote(heading)))
                    .fix("rename one."));
            }
            let cells: Vec<(usize, String)> =
                rows.iter().map(|(number, cells)| (*number, cell(cells, column))).collect();
            cards.columns.push((
                key(heading),
                Column::of(&cells, separator)
                    .map_err(|error| error.within(&format!("column {}", quote(heading))))?,
            ));
        }
        Ok(cards)
    }

    pub fn options(&self) -> Vec<OptionSpec> {
        let mut options = Vec::new();
        for (row, (card, title)) in self.names.iter().enumerate() {
            for (heading, column) in &self.columns {
                let Column::Numbers(numbers) = column else { continue };
                let (name, about) =
                    (format!("cards.{card}.{heading}"), format!("{title}: {heading}"));
                options.push(
                    match numbers.iter().all(|number| number.fract() == 0.0 && *number >= 0.0) {
                        true => OptionSpec::whole(
                            &name,
                            numbers[row] as u32,
                            (0, LARGEST as u32),
                            &about,
                        ),
                        false => {
                            OptionSpec::decimal(&name, numbers[row], (-LARGEST, LARGEST), &about)
                        }
                    },
                );
            }
        }
        options
    }

    /// Each card's name, title and price option. With no `heading`, that is `cost` or `price`, if there is one.
    pub fn priced(&self, heading: Option<&str>) -> Result<Vec<(String, String, String)>> {
        let numeric: Vec<&str> = self
            .columns
            .iter()
            .filter(|(_, column)| matches!(column, Column::Numbers(_)))
            .map(|(name, _)| name.as_str())
            .collect();
        let heading = match heading {
            Some(heading) => Some(
                numeric[names::find(
                    &key(heading),
                    numeric.iter().copied(),
                    "the card file has no column of numbers called",
                )?],
            ),
            None => ["cost", "price"].into_iter().find(|usual| numeric.contains(usual)),
        };
        Ok(heading
            .iter()
            .flat_map(|heading| {
                self.names.iter().map(move |(card, title)| {
                    (card.clone(), title.clone(), format!("cards.{card}.{heading}"))
                })
            })
            .collect())
    }

    pub fn names(&self) -> Json {
        self.names.iter().map(|(card, _)| card.as_str()).collect()
    }

    /// As a script gets them, with the numbers in force.
    pub fn under(&self, rules: &Settings) -> Json {
        let card = |(row, (card, title)): (usize, &(String, String))| {
            let field = |(heading, column): &(String, Column)| match column {
                Column::Numbers(_) => {
                    (heading.clone(), json!(rules.get(&format!("cards.{card}.{heading}"))))
                }
                Column::Texts(texts) => (heading.clone(), json!(texts[row])),
            };
            (
                card.clone(),
                Json::Object(
                    self.columns
                        .iter()
                        .map(field)
                        .chain([("name".into(), json!(title))])
                        .collect::<Map<_, _>>(),
                ),
            )
        };
        self.names.iter().enumerate().map(card).collect()
    }
}

fn filled_only_name(cells: &[String]) -> bool {
    cells.iter().filter(|cell| !cell.is_empty()).count() == 1
}

impl Column {
    /// It is numbers if half of its filled cells look like numbers. An empty cell is then 0.
    fn of(cells: &[(usize, String)], separator: u8) -> Result<Self> {
        let filled = cells.iter().filter(|(_, cell)| !cell.is_empty());
        let looks_numeric = |cell: &str| {
            cell.contains(|letter: char| letter.is_ascii_digit())
                && !cell.contains(|letter: char| letter.is_alphabetic() && !"eE".contains(letter))
        };
        if 2 * filled.clone().filter(|(_, cell)| looks_numeric(cell)).count() < filled.count() {
            return Ok(Self::Texts(cells.iter().map(|(_, cell)| cell.clone()).collect()));
        }
        cells
            .iter()
            .map(|(row, cell)| {
                number(cell, separator).map_err(|error| error.within(&format!("row {row}")))
            })
            .collect::<Result<_>>()
            .map(Self::Numbers)
    }
}

fn number(cell: &str, separator: u8) -> Result<f64> {
    let text = cell.replace('−', "-");
    let text = text.trim_matches(|letter: char| "$€£¥ ".contains(letter));
    // Only where commas part the cells is a point sure to be a decimal point.
    let marks: &[char] = if separator == b',' { &[','] } else { &[',', '.'] };
    if let Some((units, rest)) = text.trim_start_matches('-').split_once(marks)
        && (1..=3).contains(&units.len())
        && units != "0"
        && rest.len() == 3
        && rest.bytes().all(|digit| digit.is_ascii_digit())
    {
        return Err(Error::input(format!("{} could be {units}{rest} or a decimal", quote(cell)))
            .fix(format!("write {units}{rest}, or {units}.{rest}0.")));
    }
    let number =
        if text.is_empty() { Some(0.0) } else { numbers::decimal(&text.replace(',', ".")).ok() };
    number.filter(|number| number.abs() <= LARGEST).ok_or_else(|| {
        Error::input(format!(
            "{} is not a number up to a million, though others in its column are",
            quote(cell)
        ))
        .fix("write a plain number, or leave the cell empty for 0.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_says;

    const CLEAN: &str = "name,cost,rate,text\nGold Mine,3,1.5,\"Draw, then play\"\nMill,4,0,\n";

    #[test]
    fn each_number_is_an_option() {
        let options = Cards::read(CLEAN).unwrap().options();
        assert_eq!(
            Settings::defaults(&options).assignments(),
            [
                "cards.gold_mine.cost=3",
                "cards.gold_mine.rate=1.5",
                "cards.mill.cost=4",
                "cards.mill.rate=0"
            ]
        );
    }

    #[test]
    fn a_file_as_spreadsheets_save_it_reads_like_a_clean_one() {
        for saved in [
            "Name;Cost;Rate;Text\nGold Mine;3;1,5;Draw, then play\nMill;4;;\n",
            "sep=;\nname;cost;rate;text\nGold Mine;3,00;150%;Draw, then play\nMill;4\n",
            "My cards, second draft\n\nname\tcost\trate\ttext\n\n Gold Mine \t3\t1.5\tDraw, then play\n\t\t\t\nMill\t4\t0\t\n\n",
            "Cards,v2,,,,\n,,,,,\n,name,cost,rate,text,\n,Gold Mine,3,\"1,5\",\"Draw,\nthen play\",\n,Mill,€4,0,,\n",
            "Title\nThing,cost,rate,text\nGold Mine,3,1.5,\"Draw, then play\"\nMill,4,0,\"\"\n",
        ] {
            assert_eq!(
                Cards::read(saved).map_err(|error| error.to_string()),
                Ok(Cards::read(CLEAN).unwrap()),
                "{saved}"
            );
        }
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_row() {
        for (text, cause) in [
            ("name;cost\n\nMill;1.000\n", "row 3: `1.000` could be 1000"),
            ("name,cost\nMill,1,5\n", "row 2 has `5` under no heading"),
            ("name,cost\nMill,1\nFarm,2\nInn,three\n", "row 4: `three` is not a number"),
            ("name,cost\nMill,1\nmill,2\n", "row 3 is a second card"),
            ("name,cost\nMill,1\n,2\n", "row 3 has no name"),
            ("name,cost\nMill,1\nTotal,1\n", "row 3 is called `Total`"),
            ("Mill,1\nFarm,2\n", "no header"),
        ] {
            assert_says(&Cards::read(text).unwrap_err().to_string(), cause);
        }
    }
}
