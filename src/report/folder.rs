//! The folder that `--out` names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::surroundings::Surroundings;
use crate::stored::{Draft, FileList, Obstacle, Overwrite, Purpose};

/// Files by name, with their contents.
pub type Files = Vec<(String, Vec<u8>)>;

pub struct Folder {
    pub path: PathBuf,
    surroundings: Surroundings,
}

impl Folder {
    /// Fails now, and not after the long run, if it cannot be written.
    pub fn open(path: &Path, surroundings: &Surroundings) -> Result<Self> {
        Draft::new(&path.join(FileList::NAME))?;
        surroundings.check_output(&path.join(FileList::NAME))?;
        Ok(Self { path: path.into(), surroundings: surroundings.clone() })
    }

    /// What is in the way of files with these names. One that the command uses is an error.
    pub fn obstacles(&self, names: &[impl AsRef<str>]) -> Result<Vec<Obstacle>> {
        let places = names.iter().map(|name| self.place_for(name.as_ref()));
        Ok(FileList::read(&self.path).obstacles(places.collect::<Result<Vec<_>>>()?))
    }

    /// A place for a file that is written bit by bit, and then handed to [`Self::write`].
    pub fn place_for(&self, name: &str) -> Result<PathBuf> {
        if !FileList::is_plain(name) {
            return Err(Error::input(format!("{} is not a plain file name", quote(name)))
                .fix("give a name with no folder: the file goes into the report's."));
        }
        let path = self.path.join(name);
        self.surroundings.check_output(&path).map(|()| path)
    }

    /// No file is replaced until all are drafted.
    pub fn write(
        &self,
        files: Files,
        mut drafts: Vec<Draft>,
        purpose: Purpose,
        overwrite: Overwrite,
    ) -> Result<Vec<PathBuf>> {
        let mut taken = BTreeSet::from_iter(drafts.iter().map(|draft| draft.path.clone()));
        for (name, contents) in files {
            let path = self.place_for(&name)?;
            drafts.push(Draft::new(&path)?.holding(&contents)?);
            if !taken.insert(path) {
                return Err(Error::input(format!(
                    "two files of the report would be called {}",
                    quote(&name)
                ))
                .fix("give one of the studies or records another name."));
            }
        }
        let is_in_use = |path: &Path| self.surroundings.check_output(path).is_err();
        FileList::keep(&self.path, drafts, purpose, overwrite, is_in_use)
    }
}
