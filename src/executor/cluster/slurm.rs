//! Slurm's commands, as their manual pages give them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, Result};
use crate::input::names::{for_shell, shortened};

/// The states in which a job has ended for good.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];
/// The reasons for which a job waits for ever.
const HOPELESS: [&str; 3] = ["PartitionTimeLimit", "PartitionConfig", "BadConstraints"];

/// What each job asks Slurm for.
pub struct Slurm {
    pub partition: Option<String>,
    pub time: Option<String>,
    pub cores: usize,
}

/// An array's job id, and a place in that array.
pub type Id = (String, usize);

pub struct Standing {
    pub state: String,
    reason: String,
}

impl Standing {
    pub fn has_ended(&self) -> bool {
        ENDED.contains(&self.state.as_str())
    }

    pub fn why_it_cannot_start(&self) -> Option<&str> {
        HOPELESS.into_iter().find(|&reason| self.state == "PENDING" && self.reason == reason)
    }
}

fn run(program: &str, arguments: &[String], input: &str) -> Result<String> {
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
    let output = command.spawn().and_then(|mut child| {
        let _ = child.stdin.take().expect("piped").write_all(input.as_bytes());
        child.wait_with_output()
    });
    let output = output.map_err(|error| {
        Error::input(format!("Slurm's `{program}` could not be started: {error}"))
            .fix("run this where you submit jobs, or leave out `--cluster`.")
    })?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ");
        return Err(Error::failure(format!(
            "Slurm's `{program}` failed: {}",
            shortened(&said, 600)
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The most tasks in one array.
pub fn largest_array() -> Result<usize> {
    let configuration = run("scontrol", &["show".into(), "config".into()], "")?;
    Some(array_size(&configuration)).filter(|&size| size > 0).ok_or_else(|| {
        Error::failure("this cluster has job arrays turned off").fix("use `--shard` instead.")
    })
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
    /// Sends one array that runs `playtest work JOB TASK` for each task, and gives its job id.
    pub fn send(&self, name: &str, job: &Path, tasks: &[usize]) -> Result<String> {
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
        let printed = run("sbatch", &arguments, &script).map_err(|error| {
            error.fix("Check `--partition`, `--time`, `--jobs` and `--threads` against `sinfo`.")
        })?;
        Ok(printed.trim().split(';').next().unwrap_or_default().into())
    }
}

/// The tasks with this name that Slurm still remembers.
pub fn standings(name: &str) -> Result<BTreeMap<Id, Standing>> {
    let arguments = ["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T %r"];
    let arguments: Vec<String> =
        arguments.map(String::from).into_iter().chain([format!("--name={name}")]).collect();
    Ok(run("squeue", &arguments, "")?.lines().filter_map(standing).collect())
}

fn standing(line: &str) -> Option<(Id, Standing)> {
    let mut words = line.split_whitespace();
    let id = (words.next()?.into(), words.next()?.parse().ok()?);
    Some((
        id,
        Standing { state: words.next()?.into(), reason: words.next().unwrap_or_default().into() },
    ))
}

pub fn cancel(name: &str) -> Result<()> {
    run("scancel", &[format!("--name={name}")], "").map(drop)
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

    #[test]
    fn a_task_that_is_being_cleaned_up_or_requeued_has_not_ended() {
        let ended = |state| standing(&format!("12 3 {state} None")).unwrap().1.has_ended();
        assert_eq!(["COMPLETING", "REQUEUED", "TIMEOUT"].map(ended), [false, false, true]);
    }
}
