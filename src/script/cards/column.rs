//! What the cells of one column hold: numbers, switches or text.

use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::sheet::{self, Number};
use crate::script::instrument::FieldUse;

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

/// Luau takes 0 and an empty text as true, so `if card.flying` would hold for every card.
#[derive(PartialEq)]
pub enum AsCondition {
    /// No condition can go wrong.
    Sound,
    /// The script is to get `true` for a mark, and `false` for none.
    Marks,
    /// The script needs the values, and its condition may be on a field of its own with that name.
    Unclear,
    /// The script needs the values, and its condition always holds.
    AlwaysTrue,
}

impl AsCondition {
    pub fn of(cells: &[Cell], used: FieldUse, expects: &dyn Fn(&str) -> bool) -> Self {
        let is_plain = |cell: &Cell| cell.is_a_mark() || matches!(cell, Cell::Switch(_));
        let is_a_letter = |cell: &Cell| matches!(cell, Cell::Text(text) if text.chars().count() <= 1 && !expects(text));
        let mut marks = cells.iter().filter(|cell| cell.is_a_mark());
        let first = marks.next();
        let are_ticks =
            !used.is_text && cells.iter().all(is_a_letter) && marks.all(|mark| Some(mark) == first);
        match () {
            () if used.is_only_a_condition() => Self::Marks,
            () if !used.is_a_condition() || cells.iter().all(is_plain) => Self::Sound,
            () if are_ticks => Self::Marks,
            () if used.is_written || used.is_text => Self::Unclear,
            () => Self::AlwaysTrue,
        }
    }
}

/// Such as `0,2,3` or `1, 2`, which no way of writing a number explains.
pub fn is_a_list(cell: &str) -> bool {
    let is_a_number = |text: &str| sheet::number(text, true).is_some();
    !is_a_number(cell) && cell.split([',', ';']).all(is_a_number)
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
    let number = match sheet::number(cell, has_decimal_points) {
        Some(Number::Clear(number)) => Some(number),
        Some(Number::Ambiguous { thousands, decimal }) => {
            return Err(Error::input(format!("{} could be {thousands} or a decimal", quote(cell)))
                .fix(format!("write {thousands}, or {decimal:.4}.")));
        }
        None => cell.is_empty().then_some(0.0),
    };
    number.filter(|number| number.abs() <= LARGEST).ok_or_else(|| {
        Error::input(format!("{} is not a number up to a million, though others in its column are", quote(cell)))
            .fix("write a plain number, or leave the cell empty for 0. A script that tests for such a text, as with `card.cost == \"X\"`, gets it as text.")
    })
}
