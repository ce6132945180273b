//! Sends a job's tasks, collects what they play, and sends again those that fail.

use super::task::Collected;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::Cluster;
use super::slurm::{self, GoOn, Id};
use super::status::Status;
use super::task::file_of;
use super::throttle::Throttle;
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::input::names::shortened;
use crate::input::source::margined;
use crate::interrupt::unless_overdue;

/// How often a task may fail in all.
const TRIES: u32 = 4;
/// Looks come a tenth of the time so far apart, within these limits, to spare the controller.
const SOONEST: Duration = Duration::from_millis(200);
const LATEST: Duration = Duration::from_secs(30);
/// How long a shared folder may take to show a file that a node has written.
const FOLDER_LAG: Duration = Duration::from_secs(60);
/// How long the controller may fail to answer.
const OUTAGE: Duration = Duration::from_secs(300);
/// How long cancelled tasks get to stop writing.
const LAST_WRITES: Duration = Duration::from_secs(1);
/// How long `scancel` gets. Past it, our jobs may be left running.
const CANCELLING: Duration = Duration::from_secs(20);
const LOG_LINES: usize = 15;

/// Takes in the work of the task with this number, which had come to this mark.
type Collect<'a> = &'a dyn Fn(usize, u64) -> Collected;

#[derive(Default)]
struct Task {
    /// While it is with Slurm.
    id: Option<Id>,
    failures: u32,
    /// Whether more of it has been played since it last ended.
    has_advanced: bool,
    /// See [`Collected`].
    mark: u64,
    /// When Slurm first said that it had succeeded.
    completed: Option<Instant>,
}

pub struct Watch<'a> {
    cluster: &'a Cluster,
    executor: &'a Executor<'a>,
    tasks: usize,
    path: &'a Path,
    /// The name that our Slurm jobs have, and no others.
    name: String,
    collect: Collect<'a>,
    /// Those that are not done, by number.
    open: BTreeMap<usize, Task>,
    throttle: Throttle,
    /// Those that have taken an array. `None` is the usual one.
    clusters: BTreeSet<Option<String>>,
    /// A failed `sbatch` may have queued its array all the same.
    may_have_strays: bool,
    /// What has been said about waiting, so that it is said once.
    said: BTreeSet<String>,
}

impl<'a> Watch<'a> {
    pub fn new(
        cluster: &'a Cluster,
        executor: &'a Executor<'a>,
        (path, tasks): (&'a Path, usize),
        collect: Collect<'a>,
    ) -> Self {
        let name =
            path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into();
        let open = (0..tasks).map(|number| (number, Task::default())).collect();
        Self {
            cluster,
            executor,
            tasks,
            path,
            name,
            collect,
            open,
            throttle: Throttle::new(cluster.configuration.largest_array),
            clusters: BTreeSet::new(),
            may_have_strays: false,
            said: BTreeSet::new(),
        }
    }

    /// No job of ours is left running, however it ends.
    pub fn see_through(mut self) -> Result<()> {
        let ended = self.follow();
        if !self.open.is_empty() || self.may_have_strays {
            self.cancel();
            self.collect();
        }
        ended.or_else(|error| if error.kind == Kind::Interrupted { Ok(()) } else { Err(error) })
    }

    fn cancel(&mut self) {
        let for_at_most = |time: Duration| {
            let began = Instant::now();
            move || {
                (began.elapsed() < time)
                    .then_some(())
                    .ok_or_else(|| Error::failure("Slurm did not answer"))
            }
        };
        if self.may_have_strays && self.clusters.is_empty() {
            self.clusters.insert(std::env::var("SBATCH_CLUSTERS").ok());
        }
        let (name, go_on) = (&self.name, for_at_most(CANCELLING));
        for cluster in &self.clusters {
            if let Err(Error { cause, .. }) = slurm::cancel_all(name, cluster, &go_on) {
                self.executor
                    .progress
                    .note(&format!("warning: {cause}. Run `scancel --name={name}`."));
            }
        }
        let go_on = for_at_most(LAST_WRITES);
        while go_on().is_ok()
            && self.statuses(&go_on).is_ok_and(|all| !all.values().all(Status::has_ended))
        {
            std::thread::sleep(SOONEST / 2);
        }
    }

    fn statuses(&self, go_on: GoOn) -> Result<BTreeMap<Id, Status>> {
        let mut all = BTreeMap::new();
        for cluster in &self.clusters {
            all.extend(slurm::statuses(&self.name, cluster, go_on)?);
        }
        Ok(all)
    }

    fn queued(&self) -> usize {
        self.open.values().filter(|task| task.id.is_some()).count()
    }

    fn say_once(&mut self, note: String) {
        if !self.said.contains(&note) {
            self.executor.progress.note(&note);
            self.said.insert(note);
        }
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
            let statuses = self.statuses(&unless_overdue);
            let queued = self.queued();
            self.collect();
            match statuses {
                Ok(statuses) => {
                    answered = Instant::now();
                    self.judge(&statuses)?;
                }
                Err(error) if answered.elapsed() > OUTAGE => return Err(error),
                Err(_) => {}
            }
            self.throttle.freed(queued - self.queued());
        }
        Ok(())
    }

    /// Sends as many of the waiting tasks as the cluster takes.
    fn send(&mut self) -> Result<()> {
        let unsent = self.open.iter().filter(|(_, task)| task.id.is_none());
        let unsent: Vec<usize> = unsent.map(|(&number, _)| number).collect();
        let mut unsent = &unsent[..];
        while let (numbers @ [_, ..], rest) =
            unsent.split_at(self.throttle.allowance().min(unsent.len()))
        {
            self.executor.go_on()?;
            match self.cluster.slurm.send(&self.name, self.path, numbers) {
                Ok(array) => {
                    self.throttle.accepted();
                    self.clusters.insert(array.cluster.clone());
                    for (place, number) in numbers.iter().enumerate() {
                        let task = self.open.get_mut(number).expect("it is open");
                        task.id = Some((array.clone(), place));
                        task.completed = None;
                    }
                    unsent = rest;
                }
                Err(error) => {
                    self.may_have_strays |= error.kind != Kind::BadInput;
                    self.executor.go_on()?;
                    self.throttle.refused(&error, numbers.len(), self.queued()).map_err(|error| {
                        error.fix("Check `--partition`, `--time`, `--jobs` and `--threads` against `sinfo`.")
                    })?;
                    self.say_once(format!("{}. The tasks are sent as it takes them.", error.cause));
                }
            }
        }
        Ok(())
    }

    fn collect(&mut self) {
        self.open.retain(|&number, task| {
            let Collected { mark, is_done } = (self.collect)(number, task.mark);
            task.has_advanced |= mark > task.mark;
            task.mark = task.mark.max(mark);
            !is_done
        });
    }

    fn judge(&mut self, statuses: &BTreeMap<Id, Status>) -> Result<()> {
        let mut waiting = self.open.values().filter_map(|task| statuses.get(task.id.as_ref()?));
        let enforces_accounts = self.cluster.configuration.enforces_accounts;
        if let Some(Status { reason, .. }) =
            waiting.clone().find(|status| status.can_never_start(enforces_accounts))
        {
            return Err(Error::failure(format!("Slurm will never start our jobs: {}", shortened(reason, 200))).fix(
                "`sinfo` and `sacctmgr show qos` show what is allowed. Change `--time`, `--partition` or `--threads`, or ask who runs the cluster.",
            ));
        }
        if waiting.clone().all(|status| status.state != "RUNNING")
            && let Some(Status { reason, .. }) =
                waiting.find(|status| status.is_blocked() && !status.is_held_after_failure())
        {
            self.say_once(format!(
                "Slurm is not starting our jobs: {}. Waiting; Ctrl-C cancels them.",
                shortened(reason, 200)
            ));
        }
        for (&number, task) in &mut self.open {
            let Some(id) = &task.id else { continue };
            let state = match statuses.get(id) {
                None => "unknown to Slurm".into(),
                Some(status) if status.is_held_after_failure() => {
                    // If this fails, the job goes with the rest at the end.
                    self.may_have_strays |= slurm::cancel(id).is_err();
                    format!("held ({})", shortened(&status.reason, 200))
                }
                Some(status) if !status.has_ended() => continue,
                Some(status) if status.state != "COMPLETED" => status.state.clone(),
                Some(_)
                    if task.completed.get_or_insert_with(Instant::now).elapsed() < FOLDER_LAG =>
                {
                    continue;
                }
                Some(status) => status.state.clone(),
            };
            let has_advanced = std::mem::take(&mut task.has_advanced);
            task.failures +=
                u32::from(!(has_advanced && statuses.get(id).is_some_and(Status::was_cut_short)));
            let which = format!("task {} of {}", number + 1, self.tasks);
            if task.failures == TRIES {
                return Err(given_up(&which, &state, &file_of(self.path, number, "log")));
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
            _ if state.starts_with("held") => {
                "Slurm could not launch it, as when a node's prolog fails. `sinfo -R` shows why."
            }
            _ if log.is_err() || state == "COMPLETED" => {
                "every node must see this program, this folder and `--shared` under the same paths."
            }
            _ => "`--checkpoint` keeps what the other tasks play.",
        })
}
