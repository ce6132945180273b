//! A training is done once, and gives the same player however it is stopped or spread.

use std::path::Path;
use std::process::Output;

use super::{answer, playtest, printed, run, said};

const TRAINING: &str = "Training `learned` for these rules.";

fn with_cache(folder: &Path, arguments: &str) -> Output {
    let mut command = playtest(arguments);
    command.env("PLAYTEST_CACHE", folder.join("cache")).current_dir(folder).output().unwrap()
}

#[test]
fn a_saved_player_and_its_findings_are_the_same_bytes_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let train = "train pig --set goal=20 --games 200 --seed 7 --json --save p";
        let findings = printed(run(folder.path(), &format!("{train} --threads {threads}")));
        (findings, std::fs::read(folder.path().join("p")).unwrap())
    });
    assert!(one == three);
    let seats = |player: &str| {
        let run =
            run(folder.path(), &format!("run pig --set goal=20 -p {player} --games 99 --json"));
        serde_json::from_str::<serde_json::Value>(&printed(run)).unwrap()["events"].take()
    };
    assert_eq!(seats("learned:file=p"), seats("learned:games=200,seed=7"));
}

#[test]
fn each_command_says_that_it_trains_and_the_next_does_not() {
    for command in ["run --games 10", "solve", "replay", "play"] {
        let folder = tempfile::tempdir().unwrap();
        let command = format!("{command} pig --set goal=10 -p learned:games=40");
        let [first, second] = [(); 2].map(|()| with_cache(folder.path(), &command));
        assert_eq!(said(&first).matches(TRAINING).count(), 1, "{command}");
        assert!(said(&first).contains("done once") && !said(&second).contains(TRAINING));
        assert_eq!(printed(first), printed(second));
    }
    let uncached = playtest("replay pig --set goal=10 -p learned:games=40").output().unwrap();
    assert!(said(&uncached).contains("cannot be kept"));
}

#[test]
fn shards_share_a_training_and_their_merge_needs_none() {
    let folder = tempfile::tempdir().unwrap();
    let study = "run pig --set goal=20 -p learned:games=100 -p hold --games 200 --json";
    let trains = [1, 2].map(|shard| {
        let output = with_cache(folder.path(), &format!("{study} --shard {shard}/2 --out shards"));
        said(&output).contains(TRAINING)
    });
    assert_eq!(trains, [true, false]);
    let merged = run(folder.path(), "merge shards --json");
    assert!(!said(&merged).contains(TRAINING));
    assert_eq!(printed(merged), answer(study));
}

#[cfg(unix)]
#[test]
fn with_no_cache_a_checkpoint_keeps_a_training_that_is_stopped() {
    use std::io::{BufRead, BufReader, Read};

    let folder = tempfile::tempdir().unwrap();
    let kept = || {
        let file = folder.path().join("saved.learned").read_dir().unwrap().next().unwrap().unwrap();
        let text = std::fs::read_to_string(file.path()).unwrap();
        serde_json::from_str::<serde_json::Value>(text.lines().nth(1).unwrap()).unwrap()
    };
    let stop = |after: std::time::Duration| {
        let mut child =
            super::start(folder.path(), "run pig -p learned:games=1e9 --checkpoint saved");
        let (mut errors, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        errors.read_line(&mut said).unwrap();
        std::thread::sleep(after);
        super::shell(&format!("kill -INT {}", child.id()));
        errors.read_to_string(&mut said).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(said.contains("the same command goes on with it"), "{said}");
        kept()["course"]["games"].as_u64().unwrap()
    };
    // A second run that began afresh would be stopped long before it caught up.
    let first = stop(std::time::Duration::from_secs(1));
    assert!(first > 0 && stop(std::time::Duration::ZERO) >= first);
}
