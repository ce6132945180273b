//! Troubles that a one-node cluster cannot be made to have, played by scripts in Slurm's place.

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Output, Stdio};

use tempfile::TempDir;

use super::{answer, once, playtest, printed, said, shell};

const STUDY: &str = "run pig --games 900 --json";

/// Each task of an array becomes a file in `queue`. The cluster that takes it is `far`.
const ENQUEUE: &str = r#"id=$(wc -l < sbatch.log); cat > "job-$id"
    for task in $(seq 0 "$last"); do touch "queue/$id $task"; done
    echo "$id;far""#;

/// Runs the first task in the queue, and lists the rest.
const RUN_ONE: &str = r#"ls queue | head -n 1 | while read -r id task; do
        SLURM_ARRAY_TASK_ID=$task sh "job-$id"; rm "queue/$id $task"; done
    ls queue | sed 's/$/ PENDING Priority/'"#;

struct Fake(TempDir);

impl Fake {
    /// `sbatch` runs before the array is queued, with `last` as the number of its last task.
    fn new(sbatch: &str, squeue: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("queue")).unwrap();
        let last = r#"last=$(echo "$*" | sed 's/.*--array=0-\([0-9]*\).*/\1/')"#;
        for (program, body) in [
            ("scontrol", "echo 'MaxArraySize = 1001'; cat configuration 2>/dev/null || true"),
            ("sbatch", &format!("{last}\n{sbatch}\n{ENQUEUE}")),
            (
                "squeue",
                &format!(
                    "case $* in *--clusters=far*) echo 'CLUSTER: far';; *) exit;; esac\n{squeue}"
                ),
            ),
            ("scancel", "rm -f queue/*"),
        ] {
            let path = folder.path().join(program);
            std::fs::write(&path, format!("#!/bin/sh\necho \"$*\" >> {program}.log\n{body}\n"))
                .unwrap();
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
        Self(folder)
    }

    fn start(&self, study: &str) -> Child {
        let path = format!("{}:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        let mut command = playtest(&format!("{study} --cluster slurm"));
        command
            .env("PATH", path)
            .current_dir(&self.0)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.spawn().unwrap()
    }

    fn run(&self, study: &str) -> Output {
        self.start(study).wait_with_output().unwrap()
    }

    fn calls(&self, program: &str) -> Vec<String> {
        let log = std::fs::read_to_string(self.0.path().join(format!("{program}.log")));
        log.unwrap_or_default().lines().map(String::from).collect()
    }
}

#[test]
fn tasks_are_sent_as_others_finish_where_submitted_jobs_are_limited() {
    let limit = r#"if [ $(($(ls queue | wc -l) + last)) -ge 3 ]; then
        echo "sbatch: error: AssocMaxSubmitJobLimit" >&2; exit 1; fi"#;
    let slurm = Fake::new(limit, RUN_ONE);
    assert_eq!(printed(slurm.run(&format!("{STUDY} --jobs 9"))), answer(STUDY));
    assert!(
        slurm
            .calls("squeue")
            .iter()
            .all(|call| call.contains("--user=") && call.contains("--name="))
    );
}

#[test]
fn a_failed_sbatch_is_tried_again() {
    let outage = r#"if [ $(wc -l < sbatch.log) -le 2 ]; then
        echo "sbatch: error: Socket timed out on send/recv operation" >&2; exit 1; fi"#;
    let slurm = Fake::new(outage, RUN_ONE);
    assert_eq!(printed(slurm.run(&format!("{STUDY} --jobs 2"))), answer(STUDY));
    assert_eq!(slurm.calls("sbatch").len(), 3);
}

#[test]
fn a_job_that_can_never_start_is_cancelled_with_the_reason() {
    for reason in
        ["QOSMaxWallDurationPerJobLimit", "AssocGrpCPUMinutesLimit", "launch failed requeued held"]
    {
        let slurm = Fake::new("", &format!("ls queue | sed 's/$/ PENDING {reason}/'"));
        let output = slurm.run(&format!("{STUDY} --jobs 1"));
        assert_eq!(output.status.code(), Some(4));
        assert!(
            said(&output).split("error:").nth(1).unwrap().contains(reason),
            "{}",
            said(&output)
        );
        assert!(slurm.calls("scancel").last().unwrap().contains("--clusters=far"));
    }
}

#[test]
fn a_wait_that_may_pass_is_explained_once() {
    let blocked = "if [ $(wc -l < squeue.log) -le 3 ]; then ls queue | sed 's/$/ PENDING AssocMaxJobsLimit/'; exit; fi";
    let output = Fake::new("", &format!("{blocked}\n{RUN_ONE}")).run(&format!("{STUDY} --jobs 2"));
    assert_eq!(said(&output).matches("AssocMaxJobsLimit").count(), 1);
    assert_eq!(printed(output), answer(STUDY));
}

#[test]
fn an_invalid_account_is_waited_out_unless_the_cluster_enforces_accounts() {
    let at_first = "if [ $(wc -l < squeue.log) -le 3 ]; then ls queue | sed 's/$/ PENDING InvalidAccount/'; exit; fi";
    let enforcing = |what: &str| {
        let slurm = Fake::new("", &format!("{at_first}\n{RUN_ONE}"));
        let line = format!("AccountingStorageEnforce = {what}\n");
        std::fs::write(slurm.0.path().join("configuration"), line).unwrap();
        slurm.run(&format!("{STUDY} --jobs 2"))
    };
    assert_eq!(printed(enforcing("none")), answer(STUDY));
    let refused = enforcing("associations,limits,qos");
    assert_eq!(refused.status.code(), Some(4));
    assert!(said(&refused).contains("never start our jobs: InvalidAccount"), "{}", said(&refused));
}

#[test]
fn a_task_that_times_out_is_given_up_only_if_it_does_not_advance() {
    let time_out = |run: &str| {
        let each = format!(r#"{run}; rm "queue/$id $task"; echo "$id $task TIMEOUT None""#);
        Fake::new("", &format!("ls queue | while read -r id task; do {each}; done"))
    };
    let study = "run pig -p random --games 1e11 --jobs 1";
    let stuck = time_out("true").run(study);
    assert!(said(&stuck).contains("failed 4 times, and last ended as TIMEOUT"), "{}", said(&stuck));

    let slurm = time_out(r#"SLURM_ARRAY_TASK_ID=$task timeout 0.2 sh "job-$id""#);
    let child = slurm.start(study);
    once(|| (slurm.calls("sbatch").len() > 5).then_some(()));
    shell(&format!("kill -TERM {}", child.id()));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Partial result"));
}

/// The shared files are dated back as the tasks are sent, so that any which a task makes again shows.
#[test]
fn tasks_load_trained_and_solved_players_and_make_only_damaged_ones_again() {
    let study =
        "run pig --set goal=14 --set sides=3 -p learned:games=100 -p optimal --games 200 --json";
    let (files, whole) = ("playtest-*/*.player playtest-*/*.columns", answer(study));
    for (damage, are_made_again) in [("true", false), ("truncate -s 9", true)] {
        let sbatch = format!("{damage} {files}; touch -t 200101010000 {files}");
        let slurm = Fake::new(&sbatch, &format!("{RUN_ONE}\nls -l {files} > left"));
        assert_eq!(printed(slurm.run(&format!("{study} --jobs 2"))), whole);
        let left = std::fs::read_to_string(slurm.0.path().join("left")).unwrap();
        assert!(left.contains(".player") && left.contains(".columns"), "{left}");
        assert!(left.lines().all(|file| file.contains(" 2001 ") != are_made_again), "{left}");
    }
}

#[test]
fn tasks_load_an_equilibrium() {
    let study = "run kuhn.luau -p optimal -p random --games 400 --json";
    let slurm = Fake::new("cat playtest-*/*.policy > sent", RUN_ONE);
    std::fs::write(slurm.0.path().join("kuhn.luau"), include_str!("../games/kuhn.luau")).unwrap();
    let here = printed(super::run(slurm.0.path(), study));
    assert_eq!(printed(slurm.run(&format!("{study} --jobs 2"))), here);
    let sent = std::fs::read_to_string(slurm.0.path().join("sent")).unwrap();
    assert!(sent.contains("mixed strategy"));
}

#[test]
fn separate_trainings_are_tasks() {
    let study = "compare pig -p learned:games=60 --vary goal=10,15,20 --games 100 --json";
    let slurm = Fake::new("", RUN_ONE);
    let output = slurm.run(&format!("{study} --jobs 1"));
    // Each variant has two. The shorter one that tests the player is alone, and stays here.
    assert!(slurm.calls("sbatch")[0].contains("--array=0-5"));
    assert!(said(&output).contains("Training 6 `learned` players as Slurm tasks"));
    assert_eq!(printed(output), answer(study));
    let left = slurm.0.path().read_dir().unwrap().flatten();
    assert!(
        left.into_iter().all(|file| !file.file_name().to_string_lossy().starts_with("playtest-"))
    );
}
