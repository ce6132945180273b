//! Where typed paths start from, whether programs may be started, and what has been read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use super::names::quote;
use super::source::Source;
use crate::error::{Error, Result};

/// The checksum of each file, by its path.
pub type Checksums = BTreeMap<String, u32>;

#[derive(Debug, Clone)]
pub struct Surroundings {
    pub folder: PathBuf,
    pub allows_programs: bool,
    /// Where trained players are kept from one command to the next, if anywhere.
    pub cache: Option<PathBuf>,
    /// Shared with all that are made from these.
    files: Arc<Mutex<Files>>,
}

#[derive(Debug, Default)]
struct Files {
    read: Checksums,
    /// Those that no output may replace.
    protected: BTreeSet<PathBuf>,
}

impl Default for Surroundings {
    /// The surroundings of the command line.
    fn default() -> Self {
        Self { folder: PathBuf::new(), allows_programs: true, cache: None, files: Arc::default() }
    }
}

impl Surroundings {
    pub fn elsewhere(&self, folder: &Path, allows_programs: bool) -> Self {
        Self { folder: folder.into(), allows_programs, ..self.clone() }
    }

    /// The same, for files that are read again and on which no stored work rests.
    pub fn unnoted(&self) -> Self {
        Self { files: Arc::default(), ..self.clone() }
    }

    /// `path` starts from the folder.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Source> {
        let source = Source::read(&self.folder.join(path))?;
        self.note(&source.path, source.text.as_bytes());
        Ok(source)
    }

    /// Answers depend on this file.
    pub fn note(&self, path: &Path, contents: &[u8]) {
        self.depend_on(path, contents);
        self.protect(path);
    }

    /// As [`Self::note`], for an output of an earlier command, which this one may replace with its own.
    pub fn depend_on(&self, path: &Path, contents: &[u8]) {
        self.files().read.insert(portable(path), crc32fast::hash(contents));
    }

    pub fn checksums(&self) -> Checksums {
        self.files().read.clone()
    }

    /// No output is to replace this file, if it is one.
    pub fn protect(&self, path: &Path) {
        if path.is_file() {
            self.files().protected.insert(path.into());
        }
    }

    /// Refuses a place for output that is one of the command's other files, however it is spelled.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        let files = self.files();
        let Some(input) = files.protected.iter().find(|input| is_same_file(input, path)) else {
            return Ok(());
        };
        let [path, input] = [path, input].map(|path| quote(&path.to_string_lossy()));
        let other_name = if path == input { String::new() } else { format!(" is {input}, and") };
        Err(Error::input(format!(
            "{path}{other_name} is in use by this command, so it is left as it is"
        ))
        .fix("give the output another name."))
    }

    /// Checks a place that will be written, and keeps every other output from it.
    pub fn claim(&self, path: &Path) -> Result<()> {
        self.check_output(path)?;
        self.files().protected.insert(path.into());
        Ok(())
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().expect("nothing panics while it is held")
    }
}

/// Neither need be there yet, but its folder must.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    if one.is_file() && other.is_file() {
        return same_file::is_same_file(one, other).unwrap_or(false);
    }
    let place =
        |path: &Path| Some(path.parent()?.join(".").canonicalize().ok()?.join(path.file_name()?));
    place(one).is_some_and(|place_of_one| Some(place_of_one) == place(other))
}

/// The path in a spelling that is the same on every system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
