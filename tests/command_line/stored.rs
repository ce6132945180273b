//! Files as each release wrote them, in `tests/stored/`. They are never written anew.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

use super::{games_played, playtest, printed, said};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().flatten() {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { std::fs::copy(from, to).map(drop).unwrap() }
    }
}

/// The output of a command in a copy of a folder of the samples, and that copy.
fn among_samples(below: &str, arguments: &str) -> (Output, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1").join(below),
        folder.path(),
    );
    (playtest(arguments).current_dir(&folder).output().unwrap(), folder)
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn read(folder: &TempDir, file: &str) -> String {
    std::fs::read_to_string(folder.path().join(file)).unwrap()
}

/// Fields may have been added since, and sentences may have changed.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            let is_figure = |key: &str| !["question", "answer", "notes", "version"].contains(&key);
            for (key, field) in fields.iter().filter(|(key, _)| is_figure(key)) {
                assert_keeps(now.get(key).expect(key), field, &format!("{place}/{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then, place));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn a_checkpoint_and_shards_of_format_1_give_every_figure_that_they_gave() {
    assert!(games_played(&among_samples("", "report balance.toml --out now").0) > 0);
    for command in ["report balance.toml --checkpoint checkpoint.jsonl", "merge shards"] {
        let (output, folder) = among_samples("", &format!("{command} --out now"));
        assert_eq!(games_played(&output), 0, "{command}");
        printed(output);
        let [then, now] = ["then", "now"]
            .map(|when| json(&read(&folder, &format!("{when}/balance/findings.json"))));
        assert_keeps(&now, &then, command);
    }
}

/// These were made before learned play was a default, which `--training off` asks for today.
#[test]
fn the_tallies_of_a_study_are_used_wherever_the_same_games_are_asked_for() {
    let worth = "worth accumulation red --memory 1MB -p raider --prices 6 --games 90";
    let tune = "tune pig --memory 1MB --vary goal=20,100 --target turns.mean=..9 --games 60";
    let audit = "audit pig --only seats --games 60";
    for (then, command) in [
        ("worth", format!("{worth} --checkpoint worth.checkpoint")),
        ("tune", format!("{tune} --checkpoint tune.checkpoint")),
        ("audit", format!("{audit} --checkpoint audit.checkpoint")),
    ] {
        let (output, folder) = among_samples("levels", &format!("{command} --training off --json"));
        let afresh = among_samples("levels", &format!("{}.new --training off", command)).0;
        assert!(games_played(&output) < games_played(&afresh), "{command}");
        let now = json(&printed(output));
        let then = json(&read(&folder, &format!("{then}.json")));
        for key in ["level", "curve", "candidates", "flaws", "learned"] {
            assert_keeps(&now[key], &then[key], &command);
        }
    }
}

#[test]
fn scripted_games_of_engine_1_are_played_again_and_their_file_is_kept() {
    for (then, command) in [
        ("market", "run market.luau --games 200 --checkpoint market.checkpoint"),
        ("market", "merge market-shards"),
        ("sum", "run sum.luau --games 200 --checkpoint sum.checkpoint"),
        (
            "two-reds",
            "run accumulation -p two-reds.luau -p random --games 200 --checkpoint two-reds.checkpoint",
        ),
        ("", "run text-keys.luau --games 200 --checkpoint text-keys.checkpoint"),
        ("", "run shared-table.luau --games 200 --checkpoint shared-table.checkpoint"),
        (
            "",
            "run sparse.luau -p sparse-player.luau -p random --games 200 --checkpoint sparse.checkpoint",
        ),
        ("", "merge text-keys-shards"),
    ] {
        let (output, folder) = among_samples("scripts", &format!("{command} --json"));
        assert!(said(&output).contains("engine 1"), "{command}: {}", said(&output));
        assert_eq!(games_played(&output), 200, "{command}");
        let now = json(&printed(output));
        if !then.is_empty() {
            assert_keeps(&now, &json(&read(&folder, &format!("{then}.json"))), command);
        }
    }
    let (output, _) = among_samples(
        "scripts",
        "run rare-leak.luau --games 200 --checkpoint rare-leak.checkpoint",
    );
    assert!(!output.status.success() && said(&output).contains("this changes `jackpot`"));
}

#[test]
fn a_scenario_and_a_baseline_of_format_1_still_pass_and_would_notice_a_change() {
    let check = "check balance.toml --baseline baseline.json --tolerance 0 --json";
    let (output, folder) = among_samples("", check);
    let checked = json(&printed(output))["scenarios"][0].take();
    let drifts = checked["baseline"].as_array().unwrap();
    assert_eq!((drifts.len(), &checked["targets"][0]["outcome"]), (3, &"pass".into()));
    let compared: u64 = drifts.iter().map(|drift| drift["compared"].as_u64().unwrap()).sum();
    assert_eq!(compared, read(&folder, "baseline.json").matches("\"metric\"").count() as u64);

    let changed = read(&folder, "balance.toml").replace("greens_to_buy = 2", "greens_to_buy = 3");
    std::fs::write(folder.path().join("balance.toml"), changed).unwrap();
    assert_eq!(playtest(check).current_dir(&folder).output().unwrap().status.code(), Some(1));
}

#[test]
fn a_report_of_format_1_is_known_as_ours_and_its_tables_keep_their_cells() {
    let (output, folder) = among_samples("", "report balance.toml --out then");
    printed(output);
    let rows = |table: &str| -> Vec<Value> {
        let mut lines = table.lines().map(|line| line.split(','));
        let headings = lines.next().unwrap();
        lines.map(|cells| headings.clone().zip(cells).collect()).collect()
    };
    for (table, then) in [
        ("games.csv", include_str!("../stored/format-1/then/balance/games.csv")),
        ("run-figures.csv", include_str!("../stored/format-1/then/balance/run-figures.csv")),
    ] {
        let now = read(&folder, &format!("then/balance/{table}"));
        let (mut now, then) = (rows(&now), rows(then));
        // A table of figures has a row for each metric, and metrics have been added.
        now.retain(|row| then.iter().any(|old| old["metric"] == row["metric"]));
        assert_keeps(&now.into(), &then.into(), table);
    }
}

#[test]
fn a_report_of_format_1_loses_no_edit_though_its_record_has_no_checksum() {
    let (_, folder) = among_samples("", "games");
    let report = || super::run(folder.path(), "report balance.toml --out then");
    let edit = |file: &str| std::fs::write(folder.path().join(file), "edited").unwrap();
    edit("then/balance/games.csv");
    let output = report();
    assert!(said(&output).contains("games.old.csv"), "{}", said(&output));
    printed(output);
    assert_eq!(read(&folder, "then/balance/games.old.csv"), "edited");
    edit("then/balance/games.csv");
    assert_eq!(report().status.code(), Some(2));

    let (_, folder) = among_samples("", "games");
    std::fs::write(folder.path().join("then/balance/run-figures.csv"), "edited").unwrap();
    let output = super::run(folder.path(), "report balance.toml --out then");
    assert!(said(&output).contains("has been changed since"), "{}", said(&output));
    assert_eq!(read(&folder, "then/balance/run-figures.csv"), "edited");
}

#[test]
fn the_files_in_a_list_of_format_2_are_known_as_ours() {
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-2/list"), folder.path());
    printed(super::run(folder.path(), "run pig --games 7 --out . --record games.csv"));
    assert_eq!(read(&folder, "games.csv").lines().count(), 8);
}

#[test]
fn a_saved_player_of_format_1_plays_the_games_that_it_played() {
    let command = "run pig --set goal=50 -p learned:file=pig.player -p hold --games 200 --json";
    let (output, folder) = among_samples("learned", command);
    assert_keeps(&json(&printed(output)), &json(&read(&folder, "pig.json")), command);
}

#[test]
fn a_saved_player_that_looks_ahead_plays_the_games_that_it_played() {
    let command =
        "run pig --set goal=20 -p learned:file=afterstates.player -p hold --games 200 --json";
    let (output, folder) = among_samples("learned", command);
    assert_keeps(&json(&printed(output)), &json(&read(&folder, "afterstates.json")), command);
}

/// Its players are not among the samples, and are trained again. Its 600 games settle little, and today's trials differ.
#[test]
fn a_ranking_of_format_1_resumes_and_none_of_its_verdicts_is_overturned() {
    let command = "rank village.luau --level learned --training 1k --games 600 --json";
    let (output, folder) =
        among_samples("rank", &format!("{command} --checkpoint rank.checkpoint"));
    let now = printed(output);
    assert_eq!(now, printed(among_samples("rank", command).0));
    let verdicts = |text: &str| {
        let verdict = |item: &Value| (item["name"].to_string(), item["verdict"].clone());
        BTreeMap::from_iter(json(text)["items"].as_array().unwrap().iter().map(verdict))
    };
    let (now, then) = (verdicts(&now), verdicts(&read(&folder, "rank.json")));
    assert!(now.keys().eq(then.keys()));
    for (now, then) in now.values().zip(then.values()) {
        assert!(now == then || now == "undecided" || then == "undecided", "{now} was {then}");
    }
}

#[test]
fn a_ranking_and_a_metagame_of_format_1_can_be_gone_on_from() {
    for command in [
        "rank s.luau --set cards.axe.cost=5 --since ranked --json",
        "meta h.luau --set bite=0 --set cards.red_0.power=10 --games 200k --since searched --json",
    ] {
        let moved = json(&printed(among_samples("since", command).0))["moved"].take();
        assert!(
            moved.as_array().unwrap().iter().any(|one| one["before"] == "too-strong"),
            "{moved}"
        );
    }
    let seated = "run h.luau -p random:deck=searched/found-decks.csv#red_0_and_red_5 --games 10";
    printed(among_samples("since", seated).0);
}

#[test]
fn a_job_of_format_1_is_still_played() {
    let (output, folder) = among_samples("job", "work job.jsonl 1");
    printed(output);
    let work = |file: &str| json(read(&folder, file).lines().nth(1).unwrap())["work"].take();
    assert_keeps(&work("task-1.jsonl"), &work("then.jsonl"), "work");
}

/// Its scenario names no level, and would turn to learned play today.
#[test]
fn a_baseline_of_simple_play_is_checked_under_simple_play() {
    let (output, folder) =
        among_samples("levels", "check worth.toml --baseline baseline.json --tolerance 0 --json");
    let compared = json(&printed(output))["scenarios"][0]["baseline"][0]["compared"].take();
    assert_eq!(compared, read(&folder, "baseline.json").matches("\"metric\"").count());
}
