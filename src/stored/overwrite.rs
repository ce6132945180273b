//! Which files an output may replace.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::input::names::quote;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    /// Only a file that we wrote, and that nobody has edited since.
    Ours,
    /// Any file, as `--force` asks.
    Any,
}

/// A file that stands where an output is to go, and that only `--force` replaces.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Obstacle {
    pub path: PathBuf,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NotOurs,
    Edited,
    /// It is not of this kind, such as a `learned player`.
    NotA(&'static str),
    NoChecksum,
    LaterFormat,
    /// It is a starter's place, which is for the designer to edit.
    Exists,
}

impl Obstacle {
    pub fn new(path: &Path, reason: Reason) -> Self {
        Self { path: path.into(), reason }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let why = match self.reason {
            Reason::NotOurs => "is in the way, and `playtest` did not write it",
            Reason::Edited => "has been changed since `playtest` wrote it",
            Reason::NotA(kind) => &format!("is not a {kind}"),
            Reason::NoChecksum => "may have been changed since an earlier release wrote it",
            Reason::LaterFormat => "is from a newer `playtest`",
            Reason::Exists => "is there already",
        };
        write!(formatter, "{} {why}", quote(&self.path.to_string_lossy()))
    }
}

impl Overwrite {
    /// The refusal names every obstacle, so that nobody who then adds `--force` loses a file unawares.
    pub fn check(self, obstacles: impl IntoIterator<Item = Obstacle>) -> Result<()> {
        if self == Self::Any {
            return Ok(());
        }
        let mut obstacles = Vec::from_iter(obstacles);
        obstacles.sort();
        obstacles.dedup();
        match &obstacles[..] {
            [] => Ok(()),
            [only] => Err(Error::input(format!("{only}, so it is left as it is"))
                .fix("move it, give the output another name, or add `--force` to replace it.")),
            all => Err(Error::input(format!(
                "{} files are left as they are:{}",
                all.len(),
                String::from_iter(all.iter().map(|one| format!("\n  {one}")))
            ))
            .fix("move them, give the outputs other names, or add `--force` to replace them.")),
        }
    }
}
