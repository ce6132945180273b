//! The folder that `--out` names. A list in it says which files are ours, and no other is touched.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::surroundings::Surroundings;
use crate::stored::Draft;

const LIST: &str = ".playtest-files.json";

/// Files by name, with their contents.
pub type Files = Vec<(String, Vec<u8>)>;

#[derive(Default, Serialize, Deserialize)]
struct Ours {
    format: u32,
    /// Each file that we wrote, with its checksum.
    files: BTreeMap<String, u32>,
}

pub struct Folder {
    path: PathBuf,
    ours: Ours,
    surroundings: Surroundings,
}

impl Folder {
    /// Fails now, and not after the long run, if it cannot be written or one of `names` is in the way.
    pub fn open(path: &Path, names: &[&str], surroundings: &Surroundings) -> Result<Self> {
        Draft::new(&path.join(LIST))?;
        surroundings.check_output(&path.join(LIST))?;
        let list = std::fs::read(path.join(LIST))
            .ok()
            .and_then(|bytes| crate::input::source::decode(&bytes));
        let folder = Self {
            path: path.into(),
            surroundings: surroundings.clone(),
            ours: list.and_then(|list| serde_json::from_str(&list).ok()).unwrap_or_default(),
        };
        names.iter().try_for_each(|name| folder.may_write(name))?;
        Ok(folder)
    }

    fn may_write(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        self.surroundings.check_output(&path)?;
        if path.symlink_metadata().is_ok() && !self.ours.files.contains_key(name) {
            return Err(Error::input(format!(
                "{} is in the way, and `playtest` did not write it",
                quote(&path.to_string_lossy())
            ))
            .fix("move it, or give `--out` another folder."));
        }
        Ok(())
    }

    /// A place for a file that is written bit by bit, and then handed to [`Self::write`].
    pub fn place_for(&self, name: &str) -> Result<PathBuf> {
        if !is_plain(name) {
            return Err(Error::input(format!("{} is not a plain file name", quote(name)))
                .fix("give a name with no folder: the file goes into the report's."));
        }
        self.may_write(name).map(|()| self.path.join(name))
    }

    /// No file is replaced until all are drafted. What we wrote here before, have not written
    /// now, and nobody has changed since, is removed if `replaces_all`.
    pub fn write(
        mut self,
        files: Files,
        mut drafts: Vec<Draft>,
        replaces_all: bool,
    ) -> Result<Vec<PathBuf>> {
        let mut now: BTreeMap<String, u32> = drafts
            .iter()
            .filter_map(|draft| Some((draft.path.file_name()?.to_str()?.into(), 0)))
            .collect();
        for (name, contents) in files {
            drafts.push(Draft::new(&self.place_for(&name)?)?.holding(&contents)?);
            if now.insert(name.clone(), crc32fast::hash(&contents)).is_some() {
                return Err(Error::input(format!(
                    "two files of the report would be called {}",
                    quote(&name)
                ))
                .fix("give one of the studies or records another name."));
            }
        }
        let is_as_we_left_it = |name: &str, checksum: u32| {
            is_plain(name)
                && self.may_write(name).is_ok()
                && std::fs::read(self.path.join(name))
                    .is_ok_and(|contents| crc32fast::hash(&contents) == checksum)
        };
        let stale: Vec<String> = self
            .ours
            .files
            .iter()
            .filter(|(name, checksum)| {
                replaces_all && !now.contains_key(*name) && is_as_we_left_it(name, **checksum)
            })
            .map(|(name, _)| name.clone())
            .collect();
        self.ours.files.retain(|name, _| !stale.contains(name) && self.path.join(name).exists());
        self.ours = Ours { format: 1, files: self.ours.files.into_iter().chain(now).collect() };
        // The list goes first, so that a file is never there without being known as ours.
        Draft::new(&self.path.join(LIST))?
            .holding(format!("{:#}\n", serde_json::json!(self.ours)).as_bytes())?
            .keep()?;
        let written = drafts.into_iter().map(Draft::keep).collect::<Result<_>>()?;
        stale.iter().for_each(|name| drop(std::fs::remove_file(self.path.join(name))));
        Ok(written)
    }
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':'])
}
