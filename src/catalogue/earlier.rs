//! The players that an earlier study has left, for a learned player to train on from.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::surroundings::Surroundings;
use crate::learn::Trained;

/// The file of one seed. It is read whole only if a training needs it.
#[derive(Clone)]
pub struct EarlierPlayer {
    /// What the files of all seeds start with, as it was typed.
    pub stem: String,
    path: PathBuf,
    checksum: u32,
    /// The names of the cards and answers that it is to be taught most.
    pub favoured: Vec<String>,
}

/// It tells trainings apart, and so must have all that they depend on.
impl std::fmt::Debug for EarlierPlayer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        (self.checksum, &self.favoured).fmt(formatter)
    }
}

impl PartialEq for EarlierPlayer {
    fn eq(&self, other: &Self) -> bool {
        (self.checksum, &self.favoured) == (other.checksum, &other.favoured)
    }
}

fn missing(path: &Path) -> Error {
    Error::input(format!("there is no learned player in {}", quote(&path.to_string_lossy())))
        .fix("`playtest rank GAME --out DIR` leaves its players in DIR.")
}

impl EarlierPlayer {
    pub fn file_name(stem: &str, seed: u32) -> String {
        format!("{stem}-{seed}.player")
    }

    pub fn open(
        stem: &str,
        seed: u32,
        favoured: Vec<String>,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        let path = surroundings.folder.join(Self::file_name(stem, seed));
        let checksum = Trained::checksum_in(&path).ok_or_else(|| missing(&path))?;
        surroundings.depend_on(&path, &checksum.to_le_bytes());
        Ok(Self { stem: stem.into(), path, checksum, favoured })
    }

    pub(super) fn read(&self) -> Result<Trained> {
        if Trained::checksum_in(&self.path) != Some(self.checksum) {
            let name = quote(&self.path.to_string_lossy());
            return Err(Error::input(format!("{name} was replaced while this command ran"))
                .fix("run the command again."));
        }
        Trained::read(&self.path)?.ok_or_else(|| missing(&self.path))
    }
}
