//! The release that speed is measured against.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use crate::Result;
use crate::playtest::{PLAYTEST, Playtest, ROOT, SCRATCH, output_of};

pub const COMMIT: &str = "7955e6e";

static BINARY: LazyLock<Result<String>> =
    LazyLock::new(|| std::env::var("PLAYTEST_RELEASED").or_else(|_| build()));

pub fn playtest() -> Result<Playtest> {
    Ok(Playtest { binary: BINARY.as_ref()?, ..PLAYTEST })
}

/// The one player in a cache, as a word for `-p`.
pub fn kept_player(cache: &str) -> Result<String> {
    let file = std::fs::read_dir(cache).into_iter().flatten().flatten().next();
    let path = file.ok_or("the release kept no player")?.path();
    Ok(shell_words::quote(&format!("learned:file={}", path.display())).into())
}

fn build() -> Result<String> {
    let source = format!("{SCRATCH}/release-{COMMIT}");
    let binary = format!("{source}/target/release/playtest{EXE_SUFFIX}");
    if Path::new(&binary).exists() {
        return Ok(binary);
    }
    let archive = format!("{source}.tar");
    output_of(Command::new("git").current_dir(ROOT).args(["archive", "-o", &archive, COMMIT]))
        .map_err(|_| {
            format!("git has no commit {COMMIT} here; set PLAYTEST_RELEASED to a binary of it")
        })?;
    std::fs::create_dir_all(&source).map_err(|error| format!("{source}: {error}"))?;
    output_of(Command::new("tar").args(["-xf", &archive, "-C", &source]))?;
    eprintln!("Building release {COMMIT}, which takes some minutes the first time.");
    let build = ["build", "--release", "--locked", "--target-dir", "target"];
    output_of(Command::new(env!("CARGO")).current_dir(&source).args(build))?;
    Ok(binary)
}
