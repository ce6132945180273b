//! Games and strategies in Luau, and bots in other processes.

mod bot;
mod cards;
mod declaration;
mod game;
mod machine;
mod outsider;
mod per_thread;
mod policy;
mod sandbox;
mod starters;
#[cfg(test)]
mod tests;
mod values;

use std::path::{Path, PathBuf};

pub use bot::{Program, stop_all_bots};
pub use game::{Script, Scripted};
pub use outsider::{Outside, Outsider};
pub use policy::PolicyFile;
pub use starters::{DEFINITIONS, GAME_STARTER, STRATEGY_STARTER};

/// Where typed paths start from, and whether programs may be started.
#[derive(Debug, Clone)]
pub struct Surroundings {
    pub folder: PathBuf,
    pub allows_programs: bool,
}

impl Default for Surroundings {
    /// Those of the command line.
    fn default() -> Self {
        Self { folder: PathBuf::new(), allows_programs: true }
    }
}

pub fn is_script(typed: &str) -> bool {
    Path::new(typed.trim()).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("luau"))
}
