//! The figures that studies measure, and their estimates from tallies and forecasts.

pub mod bounds;
pub mod data;
pub mod figures;
pub mod lead;
pub mod metric;
pub mod sample;
pub mod unfinished;
