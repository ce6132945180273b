//! The files that one study writes. All their places are checked before it starts.

use std::path::{Path, PathBuf};

use super::record::fill_record;
use crate::error::Result;
use crate::executor::Executor;
use crate::explain::Findings;
use crate::input::surroundings::Surroundings;
use crate::learn::Trained;
use crate::report::{self, Folder, Record};
use crate::request::Setup;
use crate::request::flags::Outputs;
use crate::stored::{Draft, FileList, Overwrite, Purpose, folder_of};

/// What a command is asked to write.
pub struct Wanted<'a> {
    /// The study's command, such as `run`.
    pub study: &'a str,
    /// The folder for its report.
    pub out: Option<&'a Path>,
    pub named: &'a Outputs,
    /// The copies that `--fix` writes.
    pub sheets: Vec<String>,
}

pub struct Places {
    folder: Option<Folder>,
    record: Option<Record>,
    /// The place for the trained player.
    pub save: Option<PathBuf>,
    overwrite: Overwrite,
}

impl Places {
    pub fn open(wanted: Wanted, surroundings: &Surroundings, overwrite: Overwrite) -> Result<Self> {
        let Wanted { study, out, named: Outputs { record, save }, sheets } = wanted;
        let opened = record.as_ref().map(|path| Record::open(path, surroundings)).transpose()?;
        let listed = sheets.iter().map(Path::new).chain(record.as_deref());
        for path in listed.clone().chain(save.as_deref()) {
            Draft::new(path)?;
            surroundings.claim(path)?;
        }
        let folder = out.map(|path| Folder::open(path, surroundings)).transpose()?;
        let mut obstacles = match &folder {
            Some(folder) => folder.obstacles(&report::names_of_study(study))?,
            None => Vec::new(),
        };
        obstacles.extend(listed.flat_map(|path| FileList::beside(path).obstacles([path])));
        obstacles.extend(save.as_deref().and_then(Trained::obstacle));
        overwrite.check(obstacles)?;
        Ok(Self { folder, record: opened, save: save.clone(), overwrite })
    }

    /// Writes all but the player.
    pub fn write(
        self,
        findings: &Findings,
        setup: Option<&Setup>,
        executor: &Executor,
    ) -> Result<Vec<PathBuf>> {
        let Self { folder, record, overwrite, .. } = self;
        let keep = |draft: Draft| {
            let folder = folder_of(&draft.path).to_owned();
            FileList::keep(&folder, vec![draft], Purpose::Named, overwrite, |_| true)
        };
        let mut written = Vec::new();
        for (name, contents) in &findings.files {
            written.extend(keep(Draft::new(Path::new(name))?.holding(contents)?)?);
        }
        if let Some(folder) = folder {
            let files = report::of_study(findings, setup)?;
            written.extend(folder.write(files, Vec::new(), Purpose::Report, overwrite)?);
        }
        if let Some((mut record, counted)) = record.zip(findings.counted.as_ref()) {
            fill_record(&mut record, counted, executor)
                .map_err(|error| error.within("no record was written"))?;
            written.extend(keep(record.draft)?);
        }
        Ok(written)
    }
}
