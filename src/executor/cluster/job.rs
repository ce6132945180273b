//! A batch cut into tasks, in a file that each task reads.

use super::task::file_of;
use super::task::no_task;
use super::task::stamp_on_this_node;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::task::Collected;
use super::training_job::TrainingJob;
use crate::catalogue::Catalogue;
use crate::engine::Joint;
use crate::error::Result;
use crate::executor::Cost;
use crate::executor::spec::BatchSpec;
use crate::executor::work::{Piece, length};
use crate::executor::{Executor, Journal, Plan, Progress, Stamp};
use crate::host::Host;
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
    /// The folder of the players that have been trained or solved.
    #[serde(default)]
    pub(super) shared: Option<PathBuf>,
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

impl Job {
    pub(super) fn write(&self, folder: &Path) -> Result<PathBuf> {
        envelope::write(&folder.join("job.jsonl"), KIND, self)
    }

    /// Adds to the journal what a task has played beyond its first `before` rotations. A file that
    /// cannot be read yet is read at a later look.
    pub(super) fn collect(
        &self,
        path: &Path,
        task: usize,
        before: u64,
        journal: &Journal,
        empty: &Joint,
        progress: &dyn Progress,
    ) -> Collected {
        let rotations = &self.tasks[task];
        let work = Journal::read(&file_of(path, task, "jsonl"), &self.stamp).unwrap_or_default();
        let tally = work.recall(&self.spec, rotations, empty).start;
        let (played, up_to) =
            (tally.rotations(), |played| rotations.start..rotations.start + played);
        if played > before {
            let games = tally.games() / played * (played - before);
            progress.played(games);
            progress.advance(Cost::games(games));
            let piece = Piece { rotations: up_to(played), tally };
            journal.add(progress, |work| work.put(&self.spec, piece, &up_to(before)));
        }
        Collected { mark: played, is_done: played >= length(rotations) }
    }

    /// Does one task of the job in this file, from where any earlier try left off.
    pub fn work(
        path: &Path,
        task: usize,
        catalogue: &Catalogue,
        progress: &dyn Progress,
        interrupt: Interrupt,
    ) -> Result<()> {
        if let Some(job) = TrainingJob::read(path) {
            return job.work(path, task, catalogue, interrupt);
        }
        let missing = || no_task(path, task);
        let job: Self = envelope::read(path, KIND)?.ok_or_else(missing)?;
        let catalogue = catalogue.within(job.spec.folder(), true);
        let batch = job.spec.batch(&catalogue, job.tasks.get(task).ok_or_else(missing)?.clone())?;
        let stamp = stamp_on_this_node(&job.stamp, &catalogue)?;
        let journal = Journal::open(&file_of(path, task, "jsonl"), stamp)?;
        let plan = Plan { journal: Some(journal), ..Plan::HERE };
        let limits = Limits::new(job.memory, interrupt);
        let mut executor = Executor::new(&catalogue, progress, &plan, Some(job.threads), limits)?;
        executor.limits.host =
            Host { shared: job.shared, shares_policies: true, ..Host::default() };
        executor.play(&batch)?;
        plan.journal.iter().try_for_each(Journal::save)?;
        executor.go_on()
    }
}
