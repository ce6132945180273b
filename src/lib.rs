//! Balance testing for tabletop games.
//!
//! `playtest` plays millions of games between computer players, or solves a game exactly, and
//! answers a designer's question in plain words. [`ask`] takes the same arguments as the command
//! line, and gives the [`Findings`] as text or JSON. [`custom`] adds a game written in Rust.

// The C++ library that Luau needs.
extern crate link_cplusplus;

mod catalogue;
mod cli;
pub mod custom;
mod engine;
mod error;
mod executor;
mod explain;
mod failure;
mod game;
mod games;
mod host;
mod input;
mod interrupt;
mod lab;
mod learn;
mod logs;
mod measure;
mod players;
mod report;
mod request;
mod scenario;
mod script;
mod solve;
mod stats;
mod stored;
mod study;
#[cfg(test)]
mod testing;

pub use cli::{ask, main};
pub use error::Error;
pub use explain::Findings;
