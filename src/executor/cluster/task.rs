//! What the tasks of every kind of job share.

use crate::catalogue::Catalogue;
use crate::error::Error;
use crate::error::Result;
use crate::executor::Stamp;
use crate::input::names::quote;
use std::path::Path;
use std::path::PathBuf;

/// A task's `jsonl` file is its checkpoint and in the end its result. Its `log` is what it printed.
pub(super) fn file_of(job: &Path, task: usize, ending: &str) -> PathBuf {
    job.with_file_name(format!("task-{task}.{ending}"))
}

pub(super) fn no_task(job: &Path, task: usize) -> Error {
    Error::input(format!("there is no task {task} in {}", quote(&job.to_string_lossy())))
        .fix("give `--shared` a folder that every node can see.")
}

/// An error if the files that the catalogue has read are not those that the job was sent with.
pub(super) fn stamp_on_this_node(sent: &Stamp, catalogue: &Catalogue) -> Result<Stamp> {
    let mut files = sent.files.clone();
    files.extend(catalogue.surroundings.checksums());
    let stamp = Stamp::new(sent.command.clone(), sent.canonical_command.clone(), files);
    sent.unlike(&stamp).map_or(Ok(stamp), |why| {
        Err(Error::input(format!("the job {why}"))
            .fix("change no file of the game while its jobs run."))
    })
}

/// How far a task has come.
pub struct Collected {
    /// It rises as the task advances.
    pub mark: u64,
    pub is_done: bool,
}
