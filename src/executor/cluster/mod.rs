//! Plays a batch as the tasks of job arrays, over a shared folder. Slurm does the scheduling.

mod job;
mod slurm;
mod status;
mod task;
mod throttle;
mod training_job;
mod watch;

use std::ops::Range;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::spec::{BatchSpec, VariantSpec};
use super::{Batch, Executor, Journal};
use crate::catalogue::{Needed, Variant};
use crate::engine::Joint;
use crate::error::Result;
use crate::stored::{Draft, cannot_write};
pub use job::Job;
pub use slurm::Slurm;
use training_job::TrainingJob;
use watch::Watch;

pub struct Cluster {
    slurm: Slurm,
    /// How many tasks a batch is cut into.
    jobs: u64,
    shared: PathBuf,
    /// Trained and solved players, for the tasks of every batch.
    players: TempDir,
    configuration: slurm::Configuration,
}

/// It removes itself.
fn folder_in(shared: &Path) -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("playtest-").rand_bytes(12).tempdir_in(shared);
    folder.map_err(|error| cannot_write(shared, &error.kind()))
}

impl Cluster {
    /// Fails now if Slurm does not answer, or the folder cannot be written.
    pub fn open(slurm: Slurm, jobs: u64, shared: &Path) -> Result<Self> {
        let configuration = slurm::configuration()?;
        let shared = std::path::absolute(shared).map_err(|error| cannot_write(shared, &error))?;
        Draft::new(&shared.join(".playtest"))?;
        Ok(Self { slurm, jobs, players: folder_in(&shared)?, shared, configuration })
    }

    pub(super) fn folder_of_players(&self) -> &Path {
        self.players.path()
    }

    /// Each training is a task, and leaves its player in [`Self::folder_of_players`].
    pub(super) fn train(
        &self,
        executor: &Executor,
        trainings: &[&(&Variant, Needed)],
        journal: &Journal,
    ) -> Result<()> {
        let memory = executor.limits.memory;
        let task = |(variant, needed): &&(&Variant, Needed)| {
            Ok((VariantSpec::of(executor.entry(variant)?, variant, memory), needed.role))
        };
        let job = TrainingJob {
            stamp: journal.stamp.clone(),
            tasks: trainings.iter().map(task).collect::<Result<_>>()?,
            shared: self.players.path().into(),
            threads: self.slurm.cores,
            memory,
        };
        let folder = folder_in(&self.shared)?;
        let path = job.write(folder.path())?;
        let note = format!("Training {} `learned` players as Slurm tasks.", trainings.len());
        executor.progress.note(&note);
        let collect = |number: usize, _| job.collect(&trainings[number].1.problem);
        let copy = || {
            trainings.iter().try_for_each(|(variant, needed)| {
                executor.entry(variant)?.copy_training(variant, needed.role, &executor.limits)
            })
        };
        copy()?;
        let ended = Watch::new(self, executor, (&path, trainings.len()), &collect).see_through();
        copy().and(ended).and(executor.go_on())
    }

    /// Whatever the tasks have played goes into the journal, even after a failure or an interrupt.
    pub(super) fn fill(
        &self,
        executor: &Executor,
        (batch, spec, empty): (&Batch, &BatchSpec, &Joint),
        gaps: Vec<Range<u64>>,
        journal: &Journal,
    ) -> Result<()> {
        if gaps.is_empty() || executor.interrupt().is_raised() {
            return Ok(());
        }
        if batch.variants.iter().any(Variant::is_solved) {
            let mut limits = executor.limits.fresh();
            limits.host.shares_policies = true;
            executor.seat_all(batch, limits)?;
        }
        let folder = folder_in(&self.shared)?;
        let job = Job {
            stamp: journal.stamp.clone(),
            spec: spec.clone(),
            tasks: job::cut(&gaps, self.jobs),
            threads: self.slurm.cores,
            memory: executor.limits.memory,
            shared: Some(self.players.path().into()),
        };
        let path = job.write(folder.path())?;
        let collect =
            |number, played| job.collect(&path, number, played, journal, empty, executor.progress);
        Watch::new(self, executor, (&path, job.tasks.len()), &collect).see_through()
    }
}
