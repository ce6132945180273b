//! Ctrl-C, SIGTERM and SIGHUP give the result so far, and leave nothing running.

use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;

use super::{answer, once, shell, start};

/// It answers its first 2,000 questions at once, and then never again.
const STALLING_BOT: &str = r#"echo $$ >> bots; asked=0
    while read -r line; do case $line in *'"choose"'*)
        asked=$((asked + 1)); [ $asked -gt 2000 ] && touch stalled && sleep 3000
        id=${line#*'"id":'}; echo "{\"id\":${id%%[,\}]*},\"move\":\"hold\"}";; esac; done"#;

fn signalled(child: Child, signal: &str) -> Output {
    shell(&format!("kill -{signal} {}", child.id()));
    let waiting = std::thread::spawn(|| child.wait_with_output().unwrap());
    once(|| waiting.is_finished().then_some(()));
    waiting.join().unwrap()
}

fn partial(output: &Output) -> Value {
    let findings: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &findings["partial"]), (Some(130), &true.into()));
    findings
}

fn appears(file: &Path) {
    once(|| file.exists().then_some(()));
}

#[test]
fn a_signal_prints_the_first_games_with_none_missing() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let command = "run accumulation -p random --json";
        let child = start(folder.path(), &format!("{command} --games 1e12 --checkpoint saved"));
        appears(&folder.path().join("saved"));
        let partial = partial(&signalled(child, signal));
        let whole = answer(&format!("{command} --games {}", partial["games"]));
        assert_eq!(partial["seats"], serde_json::from_str::<Value>(&whole).unwrap()["seats"]);
    }
}

#[test]
fn a_game_that_waits_for_a_bot_is_given_up_and_the_bot_is_ended() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("bot.sh"), STALLING_BOT).unwrap();
    let child = start(
        folder,
        "run pig -p bot:run=sh\tbot.sh,seconds=3000 -p hold --games 1M --threads 2 --json",
    );
    appears(&folder.join("stalled"));
    assert!(partial(&signalled(child, "TERM"))["games"].as_u64().unwrap() > 10);
    for bot in std::fs::read_to_string(folder.join("bots")).unwrap().lines() {
        assert!(shell(&format!("kill -0 {bot} 2>/dev/null && echo alive; true")).is_empty());
    }
}

/// Game 1,000 or so takes days, in moves that each keep within their limit.
#[test]
fn a_slow_game_is_given_up_with_all_that_come_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "return { max_turns = 1e6, setup = function() return { slow = roll(1000) == 1 } end,
        moves = function() return { 'go' } end,
        play = function(state) if state.slow then for _ = 1, 1e6 do end end_turn() else win(roll(2)) end end }";
    std::fs::write(folder.path().join("g.luau"), script).unwrap();
    let child = start(folder.path(), "run g.luau --games 200k --threads 2 --json");
    std::thread::sleep(std::time::Duration::from_secs(2));
    let partial = partial(&signalled(child, "INT"));
    let whole = super::printed(super::run(
        folder.path(),
        &format!("run g.luau --games {} --json", partial["games"]),
    ));
    assert_eq!(partial["seats"], serde_json::from_str::<Value>(&whole).unwrap()["seats"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_ends_a_run_unless_it_is_under_nohup() {
    for (handling, goes_on) in [("--default-signal=HUP", false), ("--ignore-signal=HUP", true)] {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("saved");
        let mut command = Command::new("env");
        command.args([handling, env!("CARGO_BIN_EXE_playtest")]).current_dir(&folder);
        command.args(
            "run pig -p random --games 1e12 --threads 1 --checkpoint saved --json".split(' '),
        );
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        appears(&saved);
        if goes_on {
            shell(&format!("kill -HUP {}", child.id()));
            for _ in 0..2 {
                let before = std::fs::read(&saved).unwrap();
                once(|| (std::fs::read(&saved).unwrap() != before).then_some(()));
            }
        }
        partial(&signalled(child, if goes_on { "TERM" } else { "HUP" }));
    }
}
