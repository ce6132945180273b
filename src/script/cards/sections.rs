//! The rows of a card sheet that head its sections.

use super::naming::key;
use crate::input::names::quote;
use crate::input::sheet::{Row, Sheet};
use crate::script::instrument::Mentions;

/// Takes the headings out of the sheet, and returns each in quotes.
///
/// A heading is merged across the table. Or it is one of several lone cells that each have cards
/// under them, the first of which stands right under the header, and that the script does not name.
pub fn remove(sheet: &mut Sheet, mentions: &Mentions) -> Vec<String> {
    let is_wide = sheet.header.filled().count() > 2;
    let is_lone = |row: &Row| is_wide && row.filled().count() == 1;
    let text = |row: &Row| row.filled().next().map_or("", |(_, cell)| cell).to_string();
    let lone = Vec::from_iter((0..sheet.rows.len()).filter(|&place| is_lone(&sheet.rows[place])));
    let heads_cards = |&place: &usize| {
        sheet.rows.get(place + 1).is_some_and(|next| !is_lone(next))
            && !mentions.use_of(&key(&text(&sheet.rows[place]))).is_read()
    };
    let has_sections = matches!(lone[..], [0, _, ..]) && lone.iter().all(heads_cards);
    let is_heading = |row: &mut Row| row.is_banner || (has_sections && is_lone(row));
    sheet.rows.extract_if(.., is_heading).map(|row| quote(&text(&row))).collect()
}
