//! What every study is built from.

pub mod exact;
mod level;
pub mod objective;
pub mod sampling;
pub mod search;
pub mod strength;
pub mod verdict;

pub use level::Level;
pub use sampling::{Effort, MAX_GAMES, Sampling};
pub use verdict::Thresholds;
