//! From names to running games and players.

mod change;
#[cfg(test)]
pub mod conformance;
mod entry;
mod player;
mod policies;
mod seating;
mod table;
mod variant;

pub use change::Change;
pub use entry::{Bounds, Entry};
pub use player::{Mind, Player, general_players};
pub use table::Table;
pub use variant::Variant;

use crate::error::Result;
use crate::games;
use crate::input::names;

/// The games that can be asked about.
pub struct Catalogue {
    entries: Vec<Entry>,
}

impl Catalogue {
    pub fn built_in() -> Self {
        let mut catalogue = Self { entries: Vec::new() };
        catalogue.add(Entry::of::<games::accumulation::Accumulation>());
        catalogue.add(Entry::of::<games::boxer::Boxer>());
        catalogue.add(Entry::of::<games::digit::Digit>());
        catalogue.add(Entry::of::<games::polydi::Polydi>());
        catalogue.add(Entry::of::<games::polarity::Polarity>());
        catalogue.add(Entry::of::<games::pig::Pig>());
        catalogue
    }

    pub fn add(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn game(&self, typed: &str) -> Result<&Entry> {
        let valid = self.entries.iter().map(|entry| entry.spec.name.as_str());
        Ok(&self.entries[names::find(typed, valid, "there is no game")?])
    }
}
