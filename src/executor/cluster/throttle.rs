//! How many tasks to send, and when to try again after `sbatch` has failed.
//!
//! A cluster may limit the jobs that a user has submitted, each task of an array counting as one.
//! The limit also depends on their other jobs, so it is found by trying.

use std::time::{Duration, Instant};

use crate::error::{Error, Kind};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How long `sbatch` may keep failing while we have no job to wait for.
const OUTAGE: Duration = Duration::from_secs(300);

/// Parts of what `sbatch` says where a smaller array, or a later one, may be taken.
const TOO_MANY: [&str; 4] =
    ["submitjob", "job submit limit", "job array specification", "temporarily"];
/// And of what it says where the request itself is at fault.
const WRONG: [&str; 8] = [
    "invalid",
    "unrecognized",
    "not available",
    "denied",
    "more processors",
    "can not be satisfied",
    "perjob",
    "qosmin",
];

pub struct Throttle {
    largest_array: usize,
    /// The most tasks for the next array.
    size: usize,
    pause: Duration,
    not_before: Instant,
    /// Since when nothing has been accepted, with none of our jobs in the queue.
    stuck_since: Option<Instant>,
}

impl Throttle {
    pub fn new(largest_array: usize) -> Self {
        Self {
            largest_array,
            size: largest_array,
            pause: FIRST_PAUSE,
            not_before: Instant::now(),
            stuck_since: None,
        }
    }

    /// How many tasks the next array may have, which is none for a while after a failure.
    pub fn allowance(&self) -> usize {
        if Instant::now() < self.not_before { 0 } else { self.size }
    }

    pub fn accepted(&mut self) {
        self.pause = FIRST_PAUSE;
        self.stuck_since = None;
    }

    /// This many of our tasks have left the queue, so as many may now fit.
    pub fn freed(&mut self, tasks: usize) {
        if tasks > 0 {
            self.size = self.size.max(tasks).min(self.largest_array);
            self.not_before = Instant::now();
        }
    }

    /// An array of `tasks` was refused while `queued` others were with Slurm. Gives the error back
    /// if trying again is of no use.
    pub fn refused(&mut self, error: &Error, tasks: usize, queued: usize) -> Result<(), Error> {
        let said = error.cause.to_lowercase();
        let says = |parts: &[&str]| parts.iter().any(|part| said.contains(part));
        if says(&TOO_MANY) && tasks > 1 {
            self.size = tasks / 2;
            return Ok(());
        }
        let is_wrong = error.kind != Kind::Failure || says(&WRONG);
        self.stuck_since = (queued == 0).then(|| self.stuck_since.unwrap_or_else(Instant::now));
        if self.stuck_since.is_some_and(|since| is_wrong || since.elapsed() > OUTAGE) {
            return Err(error.clone());
        }
        self.not_before = Instant::now() + self.pause;
        self.pause = LONGEST_PAUSE.min(2 * self.pause);
        Ok(())
    }
}
