//! The figures that studies measure, and their estimates from tallies and forecasts.

pub mod bounds;
pub mod data;
mod differences;
pub mod figures;
mod gaps;
pub mod lead;
mod matchups;
mod metric;
pub mod paired;
pub mod sample;
pub mod scores;
pub mod terms;
#[cfg(test)]
mod tests;
pub mod unfinished;

pub use metric::{Metric, ORDINALS, Unit};
pub use unfinished::MANY_UNFINISHED;
