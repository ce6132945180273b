//! The built-in games: a folder for each, with its rules, options and own strategies.

pub mod accumulation;
pub mod boxer;
pub mod digit;
pub mod pig;
pub mod polarity;
pub mod polydi;

/// `1 token` or `2 tokens`.
fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
