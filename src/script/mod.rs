//! Games and strategies in Luau.

mod cards;
mod code;
mod counts;
mod coverage;
mod data;
mod decks;
mod declaration;
mod dice;
mod digest;
mod examples;
mod external;
mod features;
mod game;
mod guess;
mod history;
mod holdings;
mod instrument;
mod json;
mod keys;
mod layout;
mod limits;
mod locals;
mod lookahead;
mod machine;
mod memory;
mod narration;
mod offer;
mod outsider;
mod per_thread;
mod piles;
mod policy;
mod raw;
mod read;
mod recall;
mod run;
mod sandbox;
mod starters;
mod state;
mod step;
mod strategy;
mod tables;
#[cfg(test)]
mod tests;
mod values;
mod view;

use std::path::Path;

pub use coverage::{UnknownWord, Unreached};
pub use external::{External, ExternalAgent, Outsider};
pub use game::Scripted;
pub use policy::PolicyFile;
pub use read::Script;
pub use starters::{DEFINITIONS, GAME_STARTER, STRATEGY_STARTER};
pub use view::MEMORY;

/// The engine number of scripted games and of strategy files. Engine 1 looped over a table in Luau's
/// own order, copied a shared table once for each of its places, and gave files their view as JSON.
pub const ENGINE: u32 = 2;

pub fn is_script(typed: &str) -> bool {
    Path::new(typed.trim()).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("luau"))
}
