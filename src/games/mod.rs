//! The built-in games: a folder for each, with its rules, options and own strategies.

pub mod accumulation;
