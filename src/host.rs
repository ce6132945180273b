//! What a command offers to the trainings and solves that come up within it. None of it changes a result.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};

/// Hears how much of a training is done, from 0 to 1, and in how many games. It is dropped when the
/// training ends.
pub type Gauge = Box<dyn Fn(f64, u64) + Sync>;

/// Gives a gauge for a training that starts.
pub type Gauges = Arc<dyn Fn(TrainingNotice) -> Gauge + Send + Sync>;

#[derive(Clone, Copy)]
pub struct TrainingNotice {
    /// Its length, as a part of a full training.
    pub part: f64,
    /// Whether the player will outlast the command.
    pub is_kept: bool,
}

#[derive(Clone, Default)]
pub struct Host {
    pub gauges: Option<Gauges>,
    /// The folder beside a checkpoint, in which its trainings are kept.
    pub checkpoint: Option<PathBuf>,
    /// The folder in which a command and its tasks on a cluster pass players to each other.
    pub shared: Option<PathBuf>,
    /// Whether solved players go there too. They are large, so only those that a task needs do.
    pub shares_policies: bool,
}

impl Host {
    pub fn gauge(&self, notice: TrainingNotice) -> Gauge {
        self.gauges.as_ref().map_or(Box::new(|_, _| ()), |gauges| gauges(notice))
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Host").finish_non_exhaustive()
    }
}

/// With 0, it has a thread for each core.
pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        Error::input(format!("could not start the threads: {error}"))
            .fix("ask for fewer with `--threads`.")
    })
}
