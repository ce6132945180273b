//! The folder that `--out` names. Each file in it is written whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{story, svg};
use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::study::Findings;

pub struct Folder(PathBuf);

impl Folder {
    /// Makes the folder and tries writing there, so that a failure comes before the long run.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Self(path.into());
        if path.exists() && !path.is_dir() {
            return Err(failure(path, &io::Error::other("it is a file, not a folder")));
        }
        (std::fs::create_dir_all(path).and_then(|()| folder.draft("playtest")))
            .map_err(|error| failure(path, &error))?;
        Ok(folder)
    }

    /// Writes the charts and the JSON findings, and gives their paths. No file is replaced until
    /// all have been drafted.
    pub fn write(&self, findings: &Findings) -> Result<Vec<PathBuf>> {
        let partial = if findings.partial { "Partial result. " } else { "" };
        let mut files = Vec::new();
        for chart in &findings.charts {
            files.push((format!("{}.svg", chart.name), svg::draw(chart, partial)?));
        }
        files.extend(
            (!findings.story.is_empty()).then(|| ("replay.html".into(), story::page(findings))),
        );
        files.push(("findings.json".into(), findings.to_json()));

        let mut drafts = Vec::new();
        for (name, contents) in files {
            let path = self.0.join(name);
            drafts.push((self.draft(&contents).map_err(|error| failure(&path, &error))?, path));
        }
        let publish = |(draft, path): (NamedTempFile, PathBuf)| match draft.persist(&path) {
            Ok(_) => Ok(path),
            Err(error) => Err(failure(&path, &error.error)),
        };
        drafts.into_iter().map(publish).collect()
    }

    /// A hidden file that removes itself unless it is kept.
    fn draft(&self, contents: &str) -> io::Result<NamedTempFile> {
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut draft = tempfile::Builder::new().prefix(".playtest-").make_in(&self.0, create)?;
        draft.as_file_mut().write_all(contents.as_bytes())?;
        draft.as_file().sync_all()?;
        Ok(draft)
    }
}

fn failure(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write to {}: {error}", quote(&path.to_string_lossy())))
        .fix("give `--out` a folder that you may write to, on a disk with room.")
}
