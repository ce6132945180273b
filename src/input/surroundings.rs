//! Where typed paths start from, whether programs may be started, and what has been read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::source::Source;
use crate::error::Result;

/// The checksum of each file, by its path.
pub type Checksums = BTreeMap<String, u32>;

#[derive(Debug, Clone)]
pub struct Surroundings {
    pub folder: PathBuf,
    pub allows_programs: bool,
    /// Shared with all that are made from these.
    read: Arc<Mutex<Checksums>>,
}

impl Default for Surroundings {
    /// Those of the command line.
    fn default() -> Self {
        Self { folder: PathBuf::new(), allows_programs: true, read: Arc::default() }
    }
}

impl Surroundings {
    pub fn elsewhere(&self, folder: &Path, allows_programs: bool) -> Self {
        Self { folder: folder.into(), allows_programs, read: self.read.clone() }
    }

    /// `path` starts from the folder.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Source> {
        let source = Source::read(&self.folder.join(path))?;
        self.note(&source.path, source.text.as_bytes());
        Ok(source)
    }

    /// Answers depend on this file.
    pub fn note(&self, path: &Path, contents: &[u8]) {
        let mut read = self.read.lock().expect("nothing panics while it is held");
        read.insert(portable(path), crc32fast::hash(contents));
    }

    pub fn checksums(&self) -> Checksums {
        self.read.lock().expect("nothing panics while it is held").clone()
    }
}

/// As it is written on any system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
