//! What every study is built from: tables to measure, the players of a panel, verdicts and searches.

pub mod exact;
mod level;
pub mod objective;
pub mod panel;
pub mod sampling;
pub mod search;
pub mod settling;
mod streams;
pub mod strength;
mod tables;
pub mod verdict;

pub use level::Level;
pub use panel::Panel;
pub use sampling::{Effort, MAX_GAMES, Sampling};
pub use streams::Stream;
pub use strength::Doubt;
pub use tables::Lab;
pub use verdict::Thresholds;
