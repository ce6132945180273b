//! Speed and memory of the `playtest` binary, as ratios to a baseline in the same run.
//!
//! `cargo bench` prints every row. `cargo bench -- WORD` prints those whose name has that word.
//! `PLAYTEST_RELEASED` names a binary of the last release, which is otherwise built from git.

mod bare_loop;
mod built_in;
mod peers;
mod playtest;
mod release;
mod rows;
mod scripts;

/// The error says why a row has no figure. The other rows go on.
type Result<T> = std::result::Result<T, String>;

fn main() {
    scripts::print();
    built_in::print();
}
