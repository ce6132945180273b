//! Speed and memory of the `playtest` binary, as ratios to a baseline in the same run.
//!
//! `cargo bench` prints every row. `cargo bench -- WORD` prints those whose name has that word.
//! `PLAYTEST_RELEASED` names a binary of the last release, which is otherwise built from git.
//! `cargo bench -- strength` and `cargo bench -- flaws` print other tables: see [`strength`] and [`flaws`].

mod bare_loop;
mod built_in;
mod commands;
mod flaws;
mod peers;
mod playtest;
mod release;
mod rows;
mod scripts;
mod strength;
mod waiting;

/// The error says why a row has no figure. The other rows go on.
type Result<T> = std::result::Result<T, String>;

fn main() {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    if let Some(further) = words.strip_prefix(&["strength".into()]) {
        return strength::print(further);
    } else if let Some(further) = words.strip_prefix(&["flaws".into()]) {
        return flaws::print(further);
    }
    waiting::print();
    scripts::print();
    built_in::print();
    commands::print();
}
