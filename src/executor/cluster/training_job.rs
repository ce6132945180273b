//! Separate trainings as the tasks of a job. Each leaves its player in the shared folder.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::task::Collected;
use super::task::{no_task, stamp_on_this_node};
use crate::catalogue::{Catalogue, Role};
use crate::error::Result;
use crate::executor::Stamp;
use crate::executor::spec::VariantSpec;
use crate::host::Host;
use crate::interrupt::Interrupt;
use crate::learn::PlayerCache;
use crate::solve::Limits;
use crate::stored::envelope;

const KIND: &str = "job of trainings";

#[derive(Serialize, Deserialize)]
pub struct TrainingJob {
    pub stamp: Stamp,
    pub tasks: Vec<(VariantSpec, Role)>,
    pub shared: PathBuf,
    pub threads: usize,
    pub memory: u64,
}

impl TrainingJob {
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        envelope::write(&folder.join("job.jsonl"), KIND, self)
    }

    pub fn read(path: &Path) -> Option<Self> {
        envelope::read(path, KIND).ok()?
    }

    /// Goes on from where any earlier try left off. `path` is the job's own.
    pub fn work(
        &self,
        path: &Path,
        task: usize,
        catalogue: &Catalogue,
        interrupt: Interrupt,
    ) -> Result<()> {
        let (spec, role) = self.tasks.get(task).ok_or_else(|| no_task(path, task))?;
        let catalogue = catalogue.within(Path::new(&spec.folder), true);
        let variant = spec.variant(&catalogue)?;
        stamp_on_this_node(&self.stamp, &catalogue)?;
        let host = Host { shared: Some(self.shared.clone()), ..Host::default() };
        let limits = Limits::new(self.memory, interrupt).on_threads(self.threads).with_host(host);
        catalogue.game(&variant.game)?.train_for(&variant, *role, &limits)
    }

    /// A training has advanced if it has been kept again.
    pub fn collect(&self, problem: &str) -> Collected {
        let cache = PlayerCache::new([&*self.shared], problem);
        let kept = cache.training_kept_at().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        Collected { mark: kept.map_or(0, |at| at.as_millis() as u64), is_done: cache.has_player() }
    }
}
