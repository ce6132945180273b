//! A scripted game in words.

use serde_json::Value as Json;

use super::game::Scripted;
use super::json::{as_parts, to_json};
use super::layout::{has_cell, row_named, spaced};
use super::state::{Move, State};
use crate::game::{Layout, Narration, Seat};
use crate::input::source::printable;

impl Scripted {
    pub(super) fn parts_of(&self, state: &State, chosen: Move) -> Vec<String> {
        as_parts(&self.move_as_json(state, chosen))
    }

    /// The sentence with each name of several words, such as `chart_room`, as its sheet has it or else with spaces.
    /// A name of one word could be a plain word, so it gets its title only in a list of names.
    pub(super) fn with_titles(&self, sentence: &str) -> String {
        let is_in_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let pieces = Vec::from_iter(sentence.split_inclusive(|letter| !is_in_a_name(letter)));
        let name = |place: usize| pieces[place].trim_end_matches(|letter| !is_in_a_name(letter));
        let row = |place: usize| row_named(&self.script.spec, name(place));
        let starts_a_list = |place: usize| {
            matches!(pieces[place..], [first, " ", _, ..] if first.ends_with(','))
                && row(place).is_some()
                && row(place + 2).is_some()
        };
        let titled = |(place, piece): (usize, &&str)| {
            let is_a_name = piece.contains('_')
                || starts_a_list(place)
                || place.checked_sub(2).is_some_and(starts_a_list);
            match is_a_name.then(|| row(place)).flatten() {
                Some(row) => row.title.clone() + &piece[name(place).len()..],
                None => piece.replace('_', " "),
            }
        };
        pieces.iter().enumerate().map(titled).collect()
    }
}

impl Narration for Scripted {
    fn describe(&self, state: &State, seat: Seat) -> String {
        let asked = state.question().map(|question| format!(" Choose: {question}."));
        self.table(state, Some(seat)).in_a_line() + &asked.unwrap_or_default()
    }

    fn layout(&self, state: &State, seat: Option<Seat>) -> Option<Layout> {
        Some(self.table(state, seat))
    }

    fn name(&self, state: &State, chosen: Move) -> String {
        printable(&self.parts_of(state, chosen).join(" "))
    }

    /// Two numbers that end a move are a cell, if the state has a board with such a cell.
    fn in_words(&self, state: &State, chosen: Move) -> String {
        let (spec, mut parts) = (&self.script.spec, self.parts_of(state, chosen));
        let shared = || to_json(state.peek(|words| &words.state)).unwrap_or_default();
        if let [.., row, column] = &mut parts[..]
            && let (Ok(down), Ok(across)) = (row.parse::<usize>(), column.parse::<usize>())
            && has_cell(&shared(), self.configs.len(), down, across)
        {
            (*row, *column) = (format!("row {down},"), format!("column {across}"));
        }
        let word = |part: &String| {
            row_named(spec, part).map_or_else(|| spaced(part), |row| row.title.clone())
        };
        Vec::from_iter(parts.iter().map(word)).join(" ")
    }

    fn move_as_json(&self, state: &State, chosen: Move) -> Json {
        state.machine().unless_failed(to_json(state.offered(chosen)))
    }

    fn broken_invariant(&self, state: &State) -> Option<String> {
        let slot = state.laid_out()?;
        let name: Option<mlua::LuaString> = slot.machine.ask("broken_invariant", slot.number);
        name.map(|name| printable(&name.to_string_lossy()))
    }
}
