//! What the cells of one column hold: numbers, switches or text.

use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::numbers;

pub const LARGEST: f64 = 1e6;

/// As spreadsheets write them in English, German, French, Spanish, Italian, Portuguese and Dutch,
/// and as people type them.
const SWITCHES: [[&str; 2]; 8] = [
    ["false", "true"],
    ["falsch", "wahr"],
    ["faux", "vrai"],
    ["falso", "verdadero"],
    ["falso", "vero"],
    ["falso", "verdadeiro"],
    ["onwaar", "waar"],
    ["no", "yes"],
];

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Number(f64),
    Switch(bool),
    Text(String),
}

impl Cell {
    /// Whether it has a tick of any kind.
    pub fn is_a_mark(&self) -> bool {
        match self {
            Self::Number(number) => *number != 0.0,
            Self::Switch(is_on) => *is_on,
            Self::Text(text) => {
                !text.is_empty() && SWITCHES.iter().all(|[off, _]| text.to_lowercase() != *off)
            }
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

fn is_dash(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(|letter| "-–—−".contains(letter))
}

fn looks_numeric(cell: &str) -> bool {
    cell.contains(|letter: char| letter.is_ascii_digit())
        && !cell.contains(|letter: char| letter.is_alphabetic() && !"eE".contains(letter))
}

/// `cells` have the numbers of their rows. A cell that the script `expects` as text stays text.
///
/// It is numbers if half of its filled cells look like numbers. An empty cell is then 0.
pub fn read(
    cells: &[(usize, &str)],
    has_decimal_points: bool,
    expects: &dyn Fn(&str) -> bool,
) -> Result<Vec<Cell>> {
    let cells = cells
        .iter()
        .map(|&(row, cell)| (row, if is_dash(cell) && !expects(cell) { "" } else { cell }));
    let texts = cells.clone().map(|(_, cell)| cell);
    let filled = texts.clone().filter(|cell| !cell.is_empty());
    let are_all =
        |words: &&[&str; 2]| filled.clone().all(|cell| words.contains(&&*cell.to_lowercase()));
    if let Some(words @ [_, on]) = SWITCHES.iter().find(are_all)
        && filled.clone().next().is_some()
        && !texts.clone().chain(*words).any(expects)
    {
        return Ok(texts.map(|cell| Cell::Switch(cell.to_lowercase() == *on)).collect());
    }
    if 2 * filled.clone().filter(|cell| looks_numeric(cell)).count() < filled.count() {
        return Ok(texts.map(|cell| Cell::Text(cell.into())).collect());
    }
    let read = |(row, cell): (usize, &str)| match number(cell, has_decimal_points) {
        Ok(number) => Ok(Cell::Number(number)),
        Err(_) if expects(cell) => Ok(Cell::Text(cell.into())),
        Err(error) => Err(error.within(&format!("row {row}"))),
    };
    cells.map(read).collect()
}

fn number(cell: &str, has_decimal_points: bool) -> Result<f64> {
    let text = cell.replace('−', "-");
    let text = text.trim_matches(|letter: char| "$€£¥ ".contains(letter));
    let marks: &[char] = if has_decimal_points { &[','] } else { &[',', '.'] };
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
        Error::input(format!("{} is not a number up to a million, though others in its column are", quote(cell)))
            .fix("write a plain number, or leave the cell empty for 0. A script that tests for such a text, as with `card.cost == \"X\"`, gets it as text.")
    })
}
