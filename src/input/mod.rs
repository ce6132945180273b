//! Names and numbers as people type them.

pub mod names;
pub mod numbers;
pub mod source;
pub mod surroundings;
pub mod typed;
