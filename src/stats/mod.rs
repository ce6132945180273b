//! Intervals, as functions of counts. Nothing here knows what a game is.
//!
//! The unit of sampling is a *rotation*: the games that share their dice. Only `+ − × ÷`, square
//! roots and `libm` are used, so that every platform prints the same digits.

mod amounts;
mod confidence;
pub mod differences;
mod estimate;
pub mod few;
mod field;
mod intervals;
mod moments;
mod signed;
#[cfg(test)]
mod tests;

pub use amounts::Amounts;
pub use confidence::Confidence;
pub use estimate::Estimate;
pub use field::Field;
pub use intervals::{mean, proportion, quantile, rate};
pub use moments::{Moments, Ratio};
pub use signed::Signed;
