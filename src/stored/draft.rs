//! A file that is written whole or not at all.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::input::names::quote;

/// A hidden file beside its final place. It removes itself unless it is kept.
pub struct Draft {
    pub path: PathBuf,
    hidden: NamedTempFile,
}

impl Draft {
    /// Makes the folder too. It tries writing there, so that a failure comes before the long run.
    pub fn new(path: &Path) -> Result<Self> {
        let folder = folder_of(path);
        if let Some(file) = folder.ancestors().find(|place| place.is_file()) {
            return Err(cannot_write(file, &"it is a file, not a folder"));
        }
        if path.is_dir() {
            return Err(cannot_write(path, &"it is a folder, not a file"));
        }
        // Whoever asked has seen no file at such a path, and may think it free.
        if let Some(detour) =
            folder.ancestors().find(|place| place.ends_with("..") && !place.exists())
        {
            return Err(cannot_write(
                path,
                &format!("there is no folder {}", quote(&detour.to_string_lossy())),
            ));
        }
        let open = || {
            std::fs::create_dir_all(folder)?;
            let mut hidden = tempfile::Builder::new()
                .prefix(".playtest-draft-")
                .make_in(folder, |path| File::create_new(path))?;
            hidden.write_all(&[0; 4096])?;
            hidden.as_file().set_len(0)?;
            std::io::Seek::rewind(&mut hidden).map(|()| hidden)
        };
        Ok(Self {
            path: path.into(),
            hidden: open().map_err(|error: std::io::Error| cannot_write(folder, &error.kind()))?,
        })
    }

    pub fn file(&self) -> &File {
        self.hidden.as_file()
    }

    pub(super) fn hidden_path(&self) -> &Path {
        self.hidden.path()
    }

    pub fn holding(self, contents: &[u8]) -> Result<Self> {
        self.file()
            .write_all(contents)
            .and_then(|()| self.file().sync_all())
            .map_err(|error| cannot_write(&self.path, &error))?;
        Ok(self)
    }

    /// Replaces any file of that name.
    pub fn keep(self) -> Result<PathBuf> {
        self.file().sync_all().map_err(|error| cannot_write(&self.path, &error))?;
        self.hidden.persist(&self.path).map_err(|error| cannot_write(&self.path, &error.error))?;
        Ok(self.path)
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn cannot_write(path: &Path, why: &dyn Display) -> Error {
    Error::input(format!("cannot write to {}: {why}", quote(&path.to_string_lossy())))
        .fix("choose a place that you may write to, on a disk with room.")
}
