//! The files that `playtest new` writes for scripts.

pub const GAME_STARTER: &str = include_str!("game.luau");
pub const STRATEGY_STARTER: &str = include_str!("strategy.luau");
pub const DEFINITIONS: &str = include_str!("playtest.d.luau");
