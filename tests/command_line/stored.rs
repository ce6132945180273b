//! Files as each release wrote them, in `tests/stored/`. They are never written anew.

use std::path::Path;
use std::process::Output;

use super::long_runs::games_played;
use super::{playtest, printed};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().flatten() {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { std::fs::copy(from, to).map(drop).unwrap() }
    }
}

/// The output of a command in a copy of the samples, and that copy.
fn among_samples(arguments: &str) -> (Output, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1"), folder.path());
    (playtest(arguments).current_dir(&folder).output().unwrap(), folder)
}

#[test]
fn a_checkpoint_and_shards_of_format_1_open_whole() {
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    for command in ["report balance.toml --checkpoint checkpoint.jsonl", "merge shards"] {
        let (output, folder) = among_samples(&format!("{command} --out now"));
        assert_eq!(games_played(&output), 0, "{command}");
        printed(output);
        let [then, now] = ["then", "now"].map(|when| {
            json(
                &std::fs::read_to_string(folder.path().join(when).join("balance/findings.json"))
                    .unwrap(),
            )
        });
        for figure in ["0/findings/seats", "1/findings/differences", "2/findings/curve"] {
            let figure = format!("/studies/{figure}");
            assert_eq!(now.pointer(&figure), Some(then.pointer(&figure).unwrap()));
        }
    }
}

#[test]
fn a_scenario_and_a_baseline_of_format_1_still_pass() {
    let checked = printed(among_samples("check balance.toml --baseline baseline.json").0);
    assert!(checked.contains("Yes: 4 passed, 0 failed and 0 undecided"), "{checked}");
}

#[test]
fn a_report_of_format_1_is_known_as_ours_and_its_tables_keep_their_columns() {
    let (output, folder) = among_samples("report balance.toml --out then");
    printed(output);
    for (table, then) in [
        ("games.csv", include_str!("../stored/format-1/then/balance/games.csv")),
        ("run-figures.csv", include_str!("../stored/format-1/then/balance/run-figures.csv")),
    ] {
        let now = std::fs::read_to_string(folder.path().join("then/balance").join(table)).unwrap();
        let columns: Vec<&str> = now.lines().next().unwrap().split(',').collect();
        assert!(then.lines().next().unwrap().split(',').all(|column| columns.contains(&column)));
    }
}
