//! One study gives the same bytes however its work is spread.

use std::path::Path;

use super::{answer, games_played, once, printed, run, said, shell, start};

/// It takes some seconds, so that it can be stopped on the way.
const STUDY: &str = "compare boxer -p greedy -p random --vary target=8,12 --games 500k --json";
/// Each of its six tasks lasts long enough to be found running.
const LONG_STUDY: &str =
    "compare boxer -p greedy -p random --vary target=8,12 --games 1500k --json";

#[cfg(unix)]
#[test]
fn a_study_is_the_same_on_one_thread_on_two_after_kills_and_from_five_shards() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, whole) = (folder.path(), answer(&format!("{STUDY} --threads 2")));

    let (resumable, saved) =
        (format!("{STUDY} --threads 1 --checkpoint saved"), folder.join("saved"));
    for signal in ["KILL", "INT"] {
        let (before, child) = (std::fs::read(&saved).ok(), start(folder, &resumable));
        once(|| (std::fs::read(&saved).ok() != before).then_some(()));
        shell(&format!("kill -{signal} {}", child.id()));
        child.wait_with_output().unwrap();
    }
    std::fs::write(folder.join(".playtest-draft-torn"), "{\"format\":1,\"ki").unwrap();
    let resumed = run(folder, &resumable);
    assert!(games_played(&resumed) < 1_000_000, "{}", said(&resumed));
    assert_eq!(printed(resumed), whole);

    for shard in 1..=5 {
        let output = run(folder, &format!("{STUDY} --shard {shard}/5 --out {shard}"));
        assert_eq!(games_played(&output), 200_000);
    }
    let merged = run(folder, "merge 4 2 5 1 3 --json");
    assert_eq!(games_played(&merged), 0);
    assert_eq!(printed(merged), whole);
}

fn ours(states: &str) -> Vec<String> {
    let listed = shell(&format!("squeue --noheader --array --states={states} --format=%i"));
    listed.lines().map(String::from).collect()
}

/// The parts run in turn, as they share the cluster.
#[test]
#[ignore = "needs Slurm: .ci/slurm cargo test --test command_line -- --ignored"]
fn on_slurm() {
    let folder = tempfile::tempdir().unwrap();
    let folder = &folder.path().join("it's 100% shared");
    std::fs::create_dir(folder).unwrap();
    a_killed_task_is_sent_again_and_the_bytes_are_the_same(folder);
    scripts_solved_players_and_lenses_go_through_too(folder);
    for signal in ["INT", "TERM", "HUP"] {
        a_signal_cancels_our_jobs(folder, signal);
    }
    a_task_that_always_fails_is_given_up(folder);
    what_slurm_will_not_run_is_refused(folder);
    let left: Vec<_> =
        folder.read_dir().unwrap().flatten().filter(|entry| entry.path().is_dir()).collect();
    assert!(left.is_empty() && ours("pending,running").is_empty(), "{left:?}");
}

fn a_killed_task_is_sent_again_and_the_bytes_are_the_same(folder: &Path) {
    let child =
        start(folder, &format!("{LONG_STUDY} --cluster slurm --jobs 6 --partition short --time 4"));
    once(|| {
        let kill = format!(
            "scancel --full --signal=KILL {} 2>/dev/null && echo done; true",
            ours("running").pop()?
        );
        (!shell(&kill).is_empty()).then_some(())
    });
    let output = child.wait_with_output().unwrap();
    assert!(said(&output).contains("is sent again"), "{}", said(&output));
    assert_eq!(printed(output), answer(LONG_STUDY));
    let jobs = shell("squeue --noheader --array --states=all '--format=%P %l'");
    assert_eq!(jobs, "short 4:00\n".repeat(7));
}

fn scripts_solved_players_and_lenses_go_through_too(folder: &Path) {
    std::fs::write(folder.join("pig.luau"), include_str!("../../scenarios/games/pig.luau"))
        .unwrap();
    for study in [
        "run pig.luau -p optimal -p random --set goal=12 --games 2000 --json",
        "audit pig --set goal=20 --training off --only choices --games 20k --json",
    ] {
        let [here, there] = ["", " --cluster slurm --jobs 3"]
            .map(|flags| printed(run(folder, &format!("{study}{flags}"))));
        assert_eq!(here, there);
    }
}

fn a_signal_cancels_our_jobs(folder: &Path, signal: &str) {
    let child = start(folder, "run boxer --games 1e11 --cluster slurm --jobs 9");
    once(|| (ours("running").len() > 1).then_some(()));
    shell(&format!("kill -{signal} {}", child.id()));
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(ours("pending,running"), [""; 0]);
}

fn a_task_that_always_fails_is_given_up(folder: &Path) {
    std::fs::write(folder.join("bad.luau"), "return function(view, moves)\n  if view.pot > 90 then error('too rich') end\n  return moves[1]\nend\n").unwrap();
    let output = run(folder, "run pig -p bad.luau --games 1000 --cluster slurm --jobs 1");
    assert_eq!(output.status.code(), Some(4), "{}", said(&output));
    assert!(
        said(&output).contains("failed 4 times") && said(&output).contains("too rich"),
        "{}",
        said(&output)
    );
}

fn what_slurm_will_not_run_is_refused(folder: &Path) {
    for (flags, cause) in [
        ("--partition nowhere", "nvalid partition"),
        ("--partition short --time 6", "will never start"),
    ] {
        let output = run(folder, &format!("run pig --cluster slurm {flags}"));
        assert_eq!(output.status.code(), Some(4));
        assert!(said(&output).contains(cause), "{}", said(&output));
    }
}
