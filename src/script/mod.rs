//! Games and strategies in Luau, and bots in other processes.

mod bot;
mod briefing;
mod cards;
mod declaration;
mod game;
mod machine;
mod outsider;
mod per_thread;
mod piles;
mod policy;
mod read;
mod sandbox;
mod starters;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;

pub use bot::{Program, stop_all_bots};
pub use game::Scripted;
pub use outsider::{Outside, Outsider};
pub use policy::PolicyFile;
pub use read::Script;
pub use starters::{DEFINITIONS, GAME_STARTER, STRATEGY_STARTER};

pub fn is_script(typed: &str) -> bool {
    Path::new(typed.trim()).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("luau"))
}
