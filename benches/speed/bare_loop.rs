//! The bare loop, which plays one matchup with no options or statistics.

use std::process::Command;
use std::sync::LazyLock;

use crate::Result;
use crate::playtest::{ROOT, SCRATCH, output_of};

/// Built as its own header says.
static BINARY: LazyLock<Result<String>> = LazyLock::new(|| {
    let binary = format!("{SCRATCH}/bare_loop");
    let source = format!("{ROOT}/benches/baseline/bare_loop.rs");
    output_of(Command::new("rustc").args(["--edition", "2021", "-O", &source, "-o", &binary]))?;
    Ok(binary)
});

fn rate_over(game: &str, games: f64) -> Result<f64> {
    let printed = output_of(Command::new(BINARY.clone()?).args([game, &games.to_string()]))?;
    let seconds = printed.split_whitespace().nth(1).and_then(|word| word.parse::<f64>().ok());
    Ok(games / seconds.ok_or("the bare loop did not print its seconds")?)
}

/// Games per second.
pub fn rate(game: &str) -> Result<f64> {
    rate_over(game, 1e7)
}

/// The games per second of two loops at once, over those of one.
pub fn gain_of_two() -> Result<f64> {
    let rate = || rate_over("pig", 3e6);
    let (one, other) = std::thread::scope(|scope| {
        let other = scope.spawn(rate);
        (rate(), other.join().expect("it does not panic"))
    });
    Ok((one? + other?) / rate()?)
}
