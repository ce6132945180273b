//! Plays a batch as the tasks of job arrays, over a shared folder. Slurm does the scheduling.

mod job;
mod slurm;
mod status;
mod throttle;
mod watch;

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::spec::BatchSpec;
use super::{Executor, Journal};
use crate::engine::Joint;
use crate::error::Result;
use crate::stored::{Draft, cannot_write};
pub use job::Job;
pub use slurm::Slurm;
use watch::Watch;

pub struct Cluster {
    slurm: Slurm,
    /// How many tasks a batch is cut into.
    jobs: u64,
    shared: PathBuf,
    largest_array: usize,
}

impl Cluster {
    /// Fails now if Slurm does not answer, or the folder cannot be written.
    pub fn open(slurm: Slurm, jobs: u64, shared: &Path) -> Result<Self> {
        let largest_array = slurm::largest_array()?;
        let shared = std::path::absolute(shared).map_err(|error| cannot_write(shared, &error))?;
        Draft::new(&shared.join(".playtest"))?;
        Ok(Self { slurm, jobs, shared, largest_array })
    }

    /// Whatever the tasks have played goes into the journal, even after a failure or an interrupt.
    pub(super) fn fill(
        &self,
        executor: &Executor,
        (spec, empty): (&BatchSpec, &Joint),
        gaps: Vec<Range<u64>>,
        journal: &Journal,
    ) -> Result<()> {
        if gaps.is_empty() || executor.interrupt().is_raised() {
            return Ok(());
        }
        let folder =
            tempfile::Builder::new().prefix("playtest-").rand_bytes(12).tempdir_in(&self.shared);
        let folder = folder.map_err(|error| cannot_write(&self.shared, &error.kind()))?;
        let job = Job {
            stamp: journal.stamp.clone(),
            spec: spec.clone(),
            tasks: job::cut(&gaps, self.jobs),
            threads: self.slurm.cores,
            memory: executor.limits.memory,
        };
        let path = job.write(folder.path())?;
        Watch::new(self, executor, (&job, &path), (journal, empty)).see_through()
    }
}
