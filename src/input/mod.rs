//! Names and numbers as people type them.

pub mod names;
pub mod numbers;
pub mod quoting;
pub mod sheet;
pub mod source;
pub mod surroundings;
pub mod typed;
