//! The figures that studies measure, and their estimates from tallies and forecasts.

pub mod bounds;
pub mod data;
pub mod figures;
mod keyed;
pub mod lead;
pub mod metric;
pub mod sample;
mod text_keys;
pub mod unfinished;

pub use keyed::{Metric, ORDINALS, Unit};
pub use unfinished::MANY_UNFINISHED;
