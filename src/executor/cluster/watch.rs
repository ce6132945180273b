//! Sends a job's tasks, collects what they play, and sends again those that fail.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Cluster;
use super::job::{Job, file_of};
use super::slurm::{self, Id, Standing};
use crate::error::{Error, Result};
use crate::executor::work::{Piece, length};
use crate::executor::{Executor, Journal};
use crate::input::source::margined;
use crate::sim::Joint;

/// How often a task is sent in all.
const TRIES: u32 = 4;
/// Looks come a tenth of the time so far apart, within these limits, to spare the controller.
const SOONEST: Duration = Duration::from_millis(200);
const LATEST: Duration = Duration::from_secs(30);
/// How long a shared folder may take to show a file that a node has written.
const FOLDER_LAG: Duration = Duration::from_secs(60);
/// How long the controller may fail to answer.
const OUTAGE: Duration = Duration::from_secs(300);
/// How long cancelled tasks get to stop writing.
const LAST_WRITES: Duration = Duration::from_secs(5);
const LOG_LINES: usize = 15;

#[derive(Default)]
struct Task {
    /// While it is with Slurm.
    id: Option<Id>,
    tries: u32,
    /// How many of its first rotations are in the journal.
    played: u64,
    /// When Slurm first said that it had succeeded.
    completed: Option<Instant>,
}

pub struct Watch<'a> {
    cluster: &'a Cluster,
    executor: &'a Executor<'a>,
    job: &'a Job,
    path: &'a Path,
    /// Of our Slurm jobs, and of no others.
    name: String,
    journal: &'a Journal,
    empty: &'a Joint,
    /// Those that are not done, by number.
    open: BTreeMap<usize, Task>,
}

impl<'a> Watch<'a> {
    pub fn new(
        cluster: &'a Cluster,
        executor: &'a Executor<'a>,
        (job, path): (&'a Job, &'a Path),
        (journal, empty): (&'a Journal, &'a Joint),
    ) -> Self {
        let name =
            path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into();
        let open = (0..job.tasks.len()).map(|number| (number, Task::default())).collect();
        Self { cluster, executor, job, path, name, journal, empty, open }
    }

    /// No job of ours is left running, however it ends.
    pub fn see_through(mut self) -> Result<()> {
        let ended = self.follow();
        if self.open.values().any(|task| task.tries > 0) {
            if let Err(error) = slurm::cancel(&self.name) {
                let (cause, name) = (error.cause, &self.name);
                self.executor
                    .progress
                    .note(&format!("warning: {cause}. Run `scancel --name={name}`."));
            }
            let cancelled = Instant::now();
            while cancelled.elapsed() < LAST_WRITES
                && slurm::standings(&self.name)
                    .is_ok_and(|all| !all.values().all(Standing::has_ended))
            {
                std::thread::sleep(SOONEST);
            }
            self.collect();
        }
        ended
    }

    fn follow(&mut self) -> Result<()> {
        let (began, mut answered) = (Instant::now(), Instant::now());
        while !self.open.is_empty() {
            self.send()?;
            let look = Instant::now() + (began.elapsed() / 10).clamp(SOONEST, LATEST);
            while Instant::now() < look {
                if self.executor.interrupt().is_raised() {
                    return Ok(());
                }
                std::thread::sleep(SOONEST / 10);
            }
            // Asked before the files are read, so that a task which has ended has written its last.
            let standings = slurm::standings(&self.name);
            self.collect();
            match standings {
                Ok(standings) => {
                    answered = Instant::now();
                    self.judge(&standings)?;
                }
                Err(error) if answered.elapsed() > OUTAGE => return Err(error),
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn send(&mut self) -> Result<()> {
        let unsent = self.open.iter().filter(|(_, task)| task.id.is_none());
        let unsent: Vec<usize> = unsent.map(|(&number, _)| number).collect();
        for numbers in unsent.chunks(self.cluster.largest_array) {
            let array = self.cluster.slurm.send(&self.name, self.path, numbers)?;
            for (place, number) in numbers.iter().enumerate() {
                let task = self.open.get_mut(number).expect("it is open");
                (task.id, task.tries, task.completed) =
                    (Some((array.clone(), place)), task.tries + 1, None);
            }
        }
        Ok(())
    }

    /// A file that cannot be read yet is read at a later look.
    fn collect(&mut self) {
        let Self { job, path, journal, empty, executor, .. } = *self;
        self.open.retain(|&number, task| {
            let rotations = &job.tasks[number];
            let work =
                Journal::read(&file_of(path, number, "jsonl"), &job.stamp).unwrap_or_default();
            let tally = work.recall(&job.order, rotations, empty).start;
            let (played, up_to) =
                (tally.rotations(), |played| rotations.start..rotations.start + played);
            if played > task.played {
                executor.progress.played(tally.games() / played * (played - task.played));
                let piece = Piece { rotations: up_to(played), tally };
                journal.add(executor.progress, |work| {
                    work.put(&job.order, piece, &up_to(task.played))
                });
                task.played = played;
            }
            task.played < length(rotations)
        });
    }

    fn judge(&mut self, standings: &BTreeMap<Id, Standing>) -> Result<()> {
        for (&number, task) in &mut self.open {
            let standing = task.id.as_ref().and_then(|id| standings.get(id));
            if let Some(reason) = standing.and_then(Standing::why_it_cannot_start) {
                return Err(Error::failure(format!("Slurm will never start our jobs: {reason}"))
                    .fix("`sinfo` shows what each partition allows. Change `--time`, `--partition` or `--threads`."));
            }
            let state = standing.map_or("unknown to Slurm", |standing| &standing.state);
            if standing.is_some_and(|standing| !standing.has_ended())
                || (state == "COMPLETED"
                    && task.completed.get_or_insert_with(Instant::now).elapsed() < FOLDER_LAG)
            {
                continue;
            }
            let which = format!("task {} of {}", number + 1, self.job.tasks.len());
            if task.tries == TRIES {
                return Err(given_up(&which, state, &file_of(self.path, number, "log")));
            }
            self.executor
                .progress
                .note(&format!("Slurm {which} ended as {state}, and is sent again."));
            task.id = None;
        }
        Ok(())
    }
}

fn given_up(which: &str, state: &str, log: &Path) -> Error {
    let log = std::fs::read(log).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let lines: Vec<&str> = log.iter().flat_map(|log| log.lines()).collect();
    let tail = margined(&lines[lines.len().saturating_sub(LOG_LINES)..].join("\n"));
    Error::failure(format!("Slurm {which} failed {TRIES} times, and last ended as {state}{tail}"))
        .fix(match state {
            "TIMEOUT" => "raise `--time` or `--jobs`.",
            "OUT_OF_MEMORY" => "ask for more memory, as with `SBATCH_MEM_PER_NODE=8G`.",
            _ if log.is_err() || state == "COMPLETED" => {
                "every node must see this program, this folder and `--shared` under the same paths."
            }
            _ => "`--checkpoint` keeps what the other tasks play.",
        })
}
