//! A batch cut into tasks, in a file that each task reads.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::executor::spec::BatchSpec;
use crate::executor::work::length;
use crate::executor::{Executor, Journal, Plan, Progress, Stamp};
use crate::input::names::quote;
use crate::interrupt::Interrupt;
use crate::solve::Limits;
use crate::stored::envelope;

const KIND: &str = "job";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub(super) stamp: Stamp,
    #[serde(rename = "order")]
    pub(super) spec: BatchSpec,
    /// The rotations of each.
    pub(super) tasks: Vec<Range<u64>>,
    pub(super) threads: usize,
    pub(super) memory: u64,
}

/// About this many equal tasks. None spans two gaps.
pub(super) fn cut(gaps: &[Range<u64>], tasks: u64) -> Vec<Range<u64>> {
    let all: u64 = gaps.iter().map(length).sum();
    let cut = |gap: &Range<u64>| {
        let (start, size) = (gap.start, length(gap));
        let parts = (size * tasks / all).clamp(1, size);
        (0..parts).map(move |part| start + size * part / parts..start + size * (part + 1) / parts)
    };
    gaps.iter().flat_map(cut).collect()
}

/// A task's `jsonl` file is its checkpoint and in the end its result. Its `log` is what it printed.
pub(super) fn file_of(job: &Path, task: usize, ending: &str) -> PathBuf {
    job.with_file_name(format!("task-{task}.{ending}"))
}

impl Job {
    pub(super) fn write(&self, folder: &Path) -> Result<PathBuf> {
        envelope::write(&folder.join("job.jsonl"), KIND, self)
    }

    /// Plays one task of the job in this file, from where any earlier try left off.
    pub fn work(
        path: &Path,
        task: usize,
        catalogue: &Catalogue,
        (progress, interrupt): (&dyn Progress, Interrupt),
    ) -> Result<()> {
        let missing = || {
            Error::input(format!("there is no task {task} in {}", quote(&path.to_string_lossy())))
                .fix("give `--shared` a folder that every node can see.")
        };
        let job: Self = envelope::read(path, KIND)?.ok_or_else(missing)?;
        let catalogue = catalogue.within(job.spec.folder(), true);
        let batch = job.spec.batch(&catalogue, job.tasks.get(task).ok_or_else(missing)?.clone())?;
        let mut files = job.stamp.files.clone();
        files.extend(catalogue.surroundings.checksums());
        let stamp =
            Stamp::new(job.stamp.command.clone(), job.stamp.canonical_command.clone(), files);
        if let Some(why) = job.stamp.unlike(&stamp) {
            return Err(Error::input(format!("the job {why}"))
                .fix("change no file of the game while its jobs run."));
        }
        let journal = Journal::open(&file_of(path, task, "jsonl"), stamp, &catalogue)?;
        let plan = Plan { journal: Some(journal), ..Plan::HERE };
        let limits = Limits::new(job.memory, interrupt);
        let executor = Executor::new(&catalogue, progress, &plan, Some(job.threads), limits)?;
        executor.play(&batch)?;
        plan.journal.iter().try_for_each(Journal::save)?;
        executor.go_on()
    }
}
