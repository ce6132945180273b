//! An empty log for one game.

use super::headings::{Role, sure_role};
use crate::game::GameSpec;
use crate::input::names::listed;
use crate::input::sheet::Sheet;

/// The lines above the header are a title, which a reader passes over.
pub fn starter(spec: &GameSpec) -> Vec<u8> {
    let named = [("faction", &spec.factions), ("team", &spec.teams)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty());
    let guide = format!(
        "Plays of {}. Give each player a row. Write a play's number on each of its rows, and its length and events on the first.",
        spec.title()
    );
    let choices = named.clone().map(|(noun, names)| format!("The {noun}s are {}.", listed(names)));
    // An event may be called `play` or `score`, and then goes by what it counts, or has no column.
    let events = spec.events.iter().enumerate().filter_map(|(place, event)| {
        let is_its_own = |heading: &&str| sure_role(heading, spec) == Some(Role::Event(place));
        [&*event.name, &*event.about].into_iter().find(is_its_own)
    });
    let headings = (["play", "date", "version", "player", "seat"].into_iter())
        .chain(named.map(|(noun, _)| noun))
        .chain((!spec.has_no_scores).then_some("score"))
        .chain(["winner", "turns", "minutes"])
        .chain(events);
    let headings = Vec::from_iter(headings.map(String::from));
    let title = [guide].into_iter().chain(choices).map(|line| {
        let mut row = vec![String::new(); headings.len()];
        row[0] = line;
        row
    });
    Sheet::as_csv(&Vec::from_iter(title.chain([headings.clone()])), b',')
}
