//! Other simulators, from PyPI, each in an environment of its own.

use std::process::Command;
use std::sync::LazyLock;

use crate::Result;
use crate::playtest::{ROOT, SCRATCH, output_of};

static OPENSPIEL: LazyLock<Result<String>> = LazyLock::new(|| install("open_spiel", "2.0.2"));
static PYMINION: LazyLock<Result<String>> = LazyLock::new(|| install("pyminion", "0.4.0"));

/// Gives the environment's Python.
fn install(package: &str, version: &str) -> Result<String> {
    let home = format!("{SCRATCH}/{package}");
    let python = format!("{home}/bin/python");
    let wanted = format!("{package}=={version}");
    output_of(Command::new("python3").args(["-m", "venv", &home]))
        .and_then(|_| output_of(Command::new(&python).args(["-m", "pip", "install", &wanted])))
        .map_err(|why| format!("could not install {package}: {why}"))?;
    Ok(python)
}

fn rate(python: &Result<String>, script: &str, arguments: &[&str]) -> Result<f64> {
    let path = format!("{ROOT}/benches/{script}");
    let printed = output_of(Command::new(python.clone()?).arg(path).args(arguments))?;
    printed.trim().parse().map_err(|_| format!("{script} did not print its rate"))
}

/// Of `playouts` or `search` in the game of that script, in a second.
pub fn openspiel(work: &str, game: &str) -> Result<f64> {
    rate(&OPENSPIEL, "openspiel.py", &[work, game])
}

/// Games of money against money with Smithy, in a second.
pub fn pyminion() -> Result<f64> {
    rate(&PYMINION, "dominion.py", &[])
}
