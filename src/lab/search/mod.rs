//! Searches among candidates.

pub mod grid;
pub mod space;
