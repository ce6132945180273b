//! A scripted game in words.

use serde_json::Value as Json;

use super::game::Scripted;
use super::json::{as_text, to_json};
use super::layout::{board, row_named, spaced};
use super::state::{Move, State};
use crate::game::{Layout, Narration, Seat};
use crate::input::source::printable;

impl Scripted {
    /// A move as text, part by part.
    pub(super) fn parts_of(&self, state: &State, chosen: Move) -> Vec<String> {
        match self.move_as_json(state, chosen) {
            Json::Array(parts) => parts.iter().map(as_text).collect(),
            whole => vec![as_text(&whole)],
        }
    }

    /// The sentence with each name of several words, such as `chart_room`, as its sheet has it or else with spaces.
    pub(super) fn with_titles(&self, sentence: &str) -> String {
        let is_in_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let titled = |piece: &str| {
            let name = piece.trim_end_matches(|letter| !is_in_a_name(letter));
            let row = name.contains('_').then(|| row_named(&self.script.spec, name)).flatten();
            row.map_or(piece.replace('_', " "), |row| row.title.clone() + &piece[name.len()..])
        };
        sentence.split_inclusive(|letter| !is_in_a_name(letter)).map(titled).collect()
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
        let shared = to_json(state.peek(|words| &words.state)).unwrap_or_default();
        let mut boards = shared
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(_, field)| board(field, self.configs.len()));
        if let [.., row, column] = &mut parts[..]
            && let (Ok(down), Ok(across)) = (row.parse::<usize>(), column.parse::<usize>())
            && boards.any(|rows| {
                (1..=rows.len()).contains(&down) && (1..=rows[0].len()).contains(&across)
            })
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
