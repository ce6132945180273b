//! Slurm's commands, as their manual pages give them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::status::Status;
use crate::error::{Error, Result};
use crate::input::names::{for_shell, shortened};
use crate::interrupt::{kill_group, unless_overdue};

/// How often a wait for a command looks at whether to go on.
const PATIENCE: Duration = Duration::from_millis(50);

/// What each job asks Slurm for.
pub struct Slurm {
    pub partition: Option<String>,
    pub time: Option<String>,
    pub cores: usize,
}

/// A job array.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Array {
    id: String,
    /// The cluster that took it, where `sbatch` had a choice.
    pub cluster: Option<String>,
}

/// An array, and a place in it.
pub type Id = (Array, usize);

/// Gives an error once a command is not worth waiting for, as when the controller does not answer.
pub type GoOn<'a> = &'a dyn Fn() -> Result<()>;

fn run(program: &str, arguments: &[String], input: &str, go_on: GoOn) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // These would hide our jobs from us, or make `scancel` ask.
    for (name, _) in std::env::vars_os() {
        if ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            command.env_remove(name);
        }
    }
    // Ctrl-C must not stop a command halfway, as we would lose track of its jobs.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let not_started = |error: std::io::Error| {
        Error::input(format!("Slurm's `{program}` could not be started: {error}"))
            .fix("run this where you submit jobs, or leave out `--cluster`.")
    };
    let mut child = command.spawn().map_err(not_started)?;
    let _ = child.stdin.take().expect("piped").write_all(input.as_bytes());
    let output = output_of(child, go_on)?.map_err(not_started)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ");
        return Err(Error::failure(format!(
            "Slurm's `{program}` failed: {}",
            shortened(&said, 600)
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn output_of(child: Child, go_on: GoOn) -> Result<std::io::Result<Output>> {
    let leader = child.id();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output()));
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(output) => return Ok(output),
            Err(RecvTimeoutError::Timeout) => go_on().inspect_err(|_| kill_group(leader))?,
            Err(RecvTimeoutError::Disconnected) => unreachable!("the thread sends before it ends"),
        }
    }
}

/// What we need to know of a cluster's configuration.
pub struct Configuration {
    /// The most tasks in one array.
    pub largest_array: usize,
    /// Whether a job needs a valid account.
    pub enforces_accounts: bool,
}

pub fn configuration() -> Result<Configuration> {
    let shown = run("scontrol", &["show".into(), "config".into()], "", &unless_overdue)?;
    let largest_array = Some(array_size(&shown)).filter(|&size| size > 0).ok_or_else(|| {
        Error::failure("this cluster has job arrays turned off").fix("use `--shard` instead.")
    })?;
    let enforced = shown.lines().find(|line| line.starts_with("AccountingStorageEnforce"));
    let enforces_accounts = enforced.is_some_and(|line| line.contains("associations"));
    Ok(Configuration { largest_array, enforces_accounts })
}

fn array_size(configuration: &str) -> usize {
    let setting = |name: &str| {
        let after = configuration.split_once(name)?.1.trim_start_matches([' ', '=']);
        after.split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let size = setting("MaxArraySize").unwrap_or(1001);
    setting("max_array_tasks").map_or(size, |tasks| tasks.min(size))
}

impl Slurm {
    /// Sends one array that runs `playtest work JOB TASK` for each task.
    pub fn send(&self, name: &str, job: &Path, tasks: &[usize]) -> Result<Array> {
        let program = std::env::current_exe()
            .map_err(|error| Error::failure(format!("cannot find this program: {error}")))?;
        let word = |path: &Path| for_shell(&path.to_string_lossy());
        let numbers: Vec<String> = tasks.iter().map(usize::to_string).collect();
        let script = format!(
            "#!/bin/sh\nset -- {}\nshift \"$SLURM_ARRAY_TASK_ID\"\nexec {} work {} \"$1\" >{}\"$1\".log 2>&1\n",
            numbers.join(" "),
            word(&program),
            word(job),
            word(&job.with_file_name("task-")),
        );
        let mut arguments = vec![
            "--parsable".into(),
            "--output=/dev/null".into(),
            "--ntasks=1".into(),
            format!("--job-name={name}"),
            format!("--array=0-{}", tasks.len() - 1),
            format!("--cpus-per-task={}", self.cores),
        ];
        arguments.extend(self.partition.iter().map(|name| format!("--partition={name}")));
        arguments.extend(self.time.iter().map(|time| format!("--time={time}")));
        let printed = run("sbatch", &arguments, &script, &unless_overdue)?;
        let mut parts =
            printed.trim().lines().next_back().unwrap_or_default().split(';').map(String::from);
        Ok(Array { id: parts.next().unwrap_or_default(), cluster: parts.next() })
    }
}

/// Picks our jobs on a cluster. With the user, the controller sends only that user's; by a name
/// alone, it would send every job for the command to sift.
fn ours(name: &str, cluster: &Option<String>) -> Vec<String> {
    let mut filters = vec![format!("--name={name}")];
    #[cfg(unix)]
    filters.push(format!("--user={}", rustix::process::getuid().as_raw()));
    filters.extend(cluster.iter().map(|cluster| format!("--clusters={cluster}")));
    filters
}

/// The tasks with this name that the cluster still remembers.
pub fn statuses(name: &str, cluster: &Option<String>, go_on: GoOn) -> Result<BTreeMap<Id, Status>> {
    let arguments = ["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T %r"];
    let arguments: Vec<String> =
        arguments.map(String::from).into_iter().chain(ours(name, cluster)).collect();
    let listed = run("squeue", &arguments, "", go_on)?;
    Ok(listed.lines().filter_map(|line| status(line, cluster)).collect())
}

/// A reason may have spaces in it.
fn status(line: &str, cluster: &Option<String>) -> Option<(Id, Status)> {
    let mut words = line.trim().splitn(4, ' ');
    let array = Array { id: words.next()?.into(), cluster: cluster.clone() };
    let place = words.next()?.parse().ok()?;
    let state = words.next()?.into();
    Some(((array, place), Status { state, reason: words.next().unwrap_or_default().into() }))
}

pub fn cancel_all(name: &str, cluster: &Option<String>, go_on: GoOn) -> Result<()> {
    run("scancel", &ours(name, cluster), "", go_on).map(drop)
}

pub fn cancel((Array { id, cluster }, place): &Id) -> Result<()> {
    let cluster = cluster.iter().map(|cluster| format!("--clusters={cluster}"));
    let arguments: Vec<String> = cluster.chain([format!("{id}_{place}")]).collect();
    run("scancel", &arguments, "", &unless_overdue).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_no_larger_than_either_of_slurms_limits() {
        assert_eq!(array_size("MaxArraySize            = 4\nMaxJobCount = 9"), 4);
        let both =
            "MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=1000,bf_continue";
        assert_eq!(array_size(both), 1000);
        assert_eq!(array_size("MaxArraySize = 0"), 0);
    }
}
