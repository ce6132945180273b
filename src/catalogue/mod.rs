//! From names to running games and players.

mod arena;
mod change;
pub mod conformance;
mod decks;
mod earlier;
mod entry;
mod learners;
mod player;
mod policies;
mod scripts;
mod seating;
mod teams;
#[cfg(test)]
pub mod tests;
mod variant;

pub use change::{Axis, Change};
pub use earlier::EarlierPlayer;
pub use entry::{Bounds, Entry};
pub use learners::{
    ADAPTING, ADAPTING_BRIEFLY, Needed, PRACTISING, PRACTISING_DECKS, Role, SPOILING,
};
pub use player::{Player, PlayerKind, general_players};
pub use teams::FixedTeams;
pub use variant::Variant;

use std::path::{Path, PathBuf};

use elsa::sync::FrozenMap;

use crate::error::{Error, Result};
use crate::games;
use crate::input::names;
use crate::input::surroundings::Surroundings;
use crate::script::is_script;

/// The games that can be asked about. A script joins them when it is first named.
pub struct Catalogue {
    makers: Vec<fn() -> Entry>,
    entries: Vec<Entry>,
    scripts: FrozenMap<String, Box<Entry>>,
    pub surroundings: Surroundings,
}

impl Catalogue {
    pub fn built_in() -> Self {
        let makers = [
            Entry::of::<games::accumulation::Accumulation>,
            Entry::of::<games::boxer::Boxer>,
            Entry::of::<games::digit::Digit>,
            Entry::of::<games::polydi::Polydi>,
            Entry::of::<games::polarity::Polarity>,
            Entry::of::<games::pig::Pig>,
        ];
        Self::of(&makers, Surroundings::default())
    }

    fn of(makers: &[fn() -> Entry], surroundings: Surroundings) -> Self {
        let mut catalogue = Self {
            makers: Vec::new(),
            entries: Vec::new(),
            scripts: FrozenMap::new(),
            surroundings,
        };
        makers.iter().for_each(|&make| catalogue.add(make));
        catalogue
    }

    /// The same games, for paths that are typed somewhere else.
    pub fn within(&self, folder: &Path, allows_programs: bool) -> Self {
        Self::of(&self.makers, self.surroundings.elsewhere(folder, allows_programs))
    }

    /// The same games, with their trained players kept in this folder.
    pub fn with_cache(&self, folder: Option<PathBuf>) -> Self {
        let mut surroundings = self.surroundings.clone();
        surroundings.cache = folder;
        Self::of(&self.makers, surroundings)
    }

    /// The same games, with every script to be read anew.
    pub fn afresh(&self) -> Self {
        Self::of(&self.makers, self.surroundings.clone())
    }

    /// It takes the place of any game of the same name.
    pub fn add(&mut self, make: fn() -> Entry) {
        let mut entry = make();
        entry.surroundings = self.surroundings.clone();
        self.entries.retain(|earlier| earlier.spec.name != entry.spec.name);
        self.makers.push(make);
        self.entries.push(entry);
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// A script that plainly breaks the engine's rules is refused, as its figures would be wrong.
    pub fn game(&self, typed: &str) -> Result<&Entry> {
        self.find(typed, scripts::validate)
    }

    /// For the study that looks into such breaks.
    pub fn unvalidated(&self, typed: &str) -> Result<&Entry> {
        self.find(typed, |_| Ok(()))
    }

    fn find(&self, typed: &str, validate: fn(&Entry) -> Result<()>) -> Result<&Entry> {
        if !is_script(typed) {
            let found = names::find(
                typed,
                self.entries.iter().map(|entry| entry.spec.name.as_str()),
                "there is no game",
            );
            let advised = |error: Error| {
                let error = error.fix("A script's name ends in `.luau`.");
                scripts::suggest_file(error, typed, &self.surroundings)
            };
            return Ok(&self.entries[found.map_err(advised)?]);
        }
        if let Some(entry) = self.scripts.get(typed) {
            return Ok(entry);
        }
        let entry = scripts::entry(typed, &self.surroundings)?;
        validate(&entry)?;
        Ok(self.scripts.insert(typed.into(), Box::new(entry)))
    }
}
