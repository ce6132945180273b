//! Which column names the cards, and the keys by which scripts and flags know cards and columns.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::Subject;
use crate::error::Result;
use crate::input::names;
use crate::input::sheet::{Headings, Sheet};

/// What a script says of its cards' names.
#[derive(Debug, Clone, PartialEq)]
pub enum Naming {
    Unsaid,
    Column(String),
    ByRow,
}

/// Those of a column of names.
pub fn headings(subject: &Subject) -> Headings<'static> {
    let sure = match subject {
        Subject::Cards => &["name", "card", "card name"][..],
        Subject::Factions => &["name", "faction", "faction name"],
        Subject::Further(_) => &["name"],
    };
    Headings { sure, likely: &["title"], example: "name,cost" }
}

/// Numbers under these tell cards apart.
const OF_IDENTITY: [&str; 7] = ["id", "card id", "number", "no", "no.", "nr", "#"];
/// Numbers under these never do, though they may all differ.
const OF_AMOUNT: [&str; 7] = ["count", "copies", "qty", "quantity", "amount", "cost", "price"];

/// `None` if the cards are to be numbered by row.
pub fn name_column(sheet: &Sheet, naming: &Naming, subject: &Subject) -> Result<Option<usize>> {
    let Sheet { header, rows, .. } = sheet;
    let headed: Vec<usize> = header.filled().map(|(column, _)| column).collect();
    match naming {
        Naming::ByRow => return Ok(None),
        Naming::Column(typed) => {
            let keys: Vec<String> =
                headed.iter().map(|&column| full_key(header.cell(column))).collect();
            let lacks = "it has no column";
            return Ok(Some(
                headed[names::find(&full_key(typed), keys.iter().map(String::as_str), lacks)?],
            ));
        }
        Naming::Unsaid => {}
    }
    let cells = |column: usize| {
        rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    };
    let has_words = |&column: &usize| cells(column).any(|cell| cell.parse::<f64>().is_err());
    let tells_apart = |&column: &usize| {
        let filled = cells(column).count();
        2 * filled >= rows.len() && FxHashSet::from_iter(cells(column)).len() == filled
    };
    let title =
        header.find(headings(subject).likely).filter(|column| cells(*column).next().is_some());
    let is_under = |column: usize, headings: &[&str]| header.find(headings) == Some(column);
    let first = headed[0];
    let is_amount = |column: usize| {
        !has_words(&column) && OF_AMOUNT.iter().any(|heading| is_under(column, &[heading]))
    };
    let first_names_them = tells_apart(&first)
        && (has_words(&first)
            || is_under(first, &OF_IDENTITY)
            || !(title.is_some() || is_amount(first)));
    let after_amounts =
        headed.iter().copied().find(|&column| cells(column).next().is_some() && !is_amount(column));
    Ok((header.find(&["name"]))
        .or(header.find(headings(subject).sure))
        .or(first_names_them.then_some(first))
        .or(title)
        .or(after_amounts.filter(has_words).filter(tells_apart)))
}

/// `Gold Mine` as `gold_mine`.
pub fn key(text: &str) -> String {
    joined(&plain(text), |letter| !letter.is_alphanumeric())
}

/// As [`key`], but with its signs, symbols and marks: `Lamp+` as `lamp_plus`.
fn full_key(text: &str) -> String {
    let text = plain(text).replace('+', " plus ");
    let mut spelled = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_sign = "-−".contains(letter) && letters.peek().is_none_or(char::is_ascii_digit);
        if is_sign { spelled += " minus " } else { spelled.push(letter) }
    }
    // These would part a flag's value, or need quotes in it.
    joined(&spelled, |letter| letter.is_whitespace() || "_-.,:;=\"()[]\\".contains(letter))
}

fn plain(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase().replace(['\'', '’'], "")
}

fn joined(text: &str, is_gap: impl Fn(char) -> bool) -> String {
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The [`key`] of each, or its full key where that is empty or another's. Some may still be alike.
pub fn keys(texts: &[&str]) -> Vec<String> {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    texts.iter().for_each(|text| *counts.entry(key(text)).or_default() += 1);
    let key = |text: &&str| match key(text) {
        key if key.is_empty() || counts[&key] > 1 => full_key(text),
        key => key,
    };
    texts.iter().map(key).collect()
}
