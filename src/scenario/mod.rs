//! Scenario files: a designer's questions and targets, kept beside the game.

mod baseline;
mod check;
mod gate;
mod keys;
mod read;
mod schema;
mod starter;
mod target;
#[cfg(test)]
mod tests;
mod toml_values;
mod unfinished;

use std::path::{Path, PathBuf};

pub use baseline::Baseline;
pub use check::{Checked, findings as checked_findings, tolerance};
pub use schema::schema;
pub use starter::starter;
pub use target::TargetVerdict;

use crate::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::explain::Findings;
use crate::input::names::quote;
use crate::input::source::printable;
use crate::input::typed::{Origin, Typed};
use crate::lab::Sampling;
use crate::request::{Request, Setup};
use target::{Look, Target};

pub struct Scenario {
    /// The file's name without its ending. It names the report's folder, and the entry in a baseline.
    pub name: String,
    pub file_name: String,
    /// Its paths start from the file's folder.
    pub catalogue: Catalogue,
    pub title: String,
    pub about: Option<String>,
    pub questions: Vec<ScenarioStudy>,
    targets: Vec<Target>,
    /// How far a figure may move from the baseline.
    tolerance: Option<f64>,
    pub threads: Option<Typed>,
    pub memory: Option<Typed>,
}

/// One study of a scenario.
pub struct ScenarioStudy {
    pub id: String,
    pub request: Request,
    pub setup: Setup,
    /// A file's name in the report's folder.
    pub record: Option<Typed>,
    origin: Origin,
}

impl ScenarioStudy {
    pub fn answer(&self, executor: &Executor) -> Result<Findings> {
        self.ask(&self.request, self.request.sampling()?, executor)
    }

    pub fn has_fixed_plan(&self) -> bool {
        self.request.has_fixed_plan()
    }

    /// Findings that an interrupt cut short are of no use to a report or a gate.
    fn ask(&self, request: &Request, sampling: Sampling, executor: &Executor) -> Result<Findings> {
        let findings = request
            .study(executor.catalogue, sampling)?
            .answer(executor)
            .map_err(|error| self.origin.blame(error))?;
        executor.go_on()?;
        findings.failure.clone().map_or(Ok(findings), Err)
    }
}

impl Scenario {
    /// Reads each file, and each `.toml` file directly in each folder. All are checked before any is run.
    pub fn read_all(
        paths: &[PathBuf],
        catalogue: &Catalogue,
        allows_programs: bool,
    ) -> Result<Vec<Self>> {
        let mut files: Vec<PathBuf> = Vec::new();
        for path in paths {
            for file in if path.is_dir() { files_in(path)? } else { vec![path.clone()] } {
                match files
                    .iter()
                    .find(|other| stem(other).to_lowercase() == stem(&file).to_lowercase())
                {
                    None => files.push(file),
                    Some(other) if other.canonicalize().ok() == file.canonicalize().ok() => {}
                    Some(other) => {
                        let [one, other] =
                            [&file, other].map(|path| quote(&path.to_string_lossy()));
                        return Err(Error::input(format!("{other} and {one} have the same name"))
                            .fix("rename one: the name tells their reports and baselines apart."));
                    }
                }
            }
        }
        let read = |file: &PathBuf| {
            let around = catalogue.within(file.parent().unwrap_or(Path::new("")), allows_programs);
            read::scenario(catalogue.surroundings.read(file)?, around)
        };
        files.iter().map(read).collect()
    }

    /// Each target against findings that are already there, one for each question.
    pub fn verdicts(&self, findings: &[Findings]) -> Result<Vec<TargetVerdict>> {
        let verdicts = self
            .targets
            .iter()
            .map(|target| target.judge(self, &findings[target.question].data, Look::Last));
        Ok(verdicts.collect::<Result<Vec<_>>>()?.concat())
    }
}

fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    printable(&stem).trim_start_matches('.').into()
}

/// In the order of their names. Hidden files, such as an editor's, are left out.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let name = quote(&folder.to_string_lossy());
    let entries = std::fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
    });
    let mut files =
        entries.map_err(|error| Error::input(format!("cannot read the folder {name}: {error}")))?;
    files.retain(|file| {
        let is_hidden =
            file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '~']));
        !is_hidden
            && !file.is_dir()
            && file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    });
    files.sort();
    if files.is_empty() {
        return Err(Error::input(format!("the folder {name} has no scenario"))
            .fix("scenarios end in `.toml`; `playtest new GAME` writes one."));
    }
    Ok(files)
}
