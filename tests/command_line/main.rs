//! The binary, as a designer runs it.

#[cfg(unix)]
mod fake_slurm;
mod long_runs;
#[cfg(unix)]
mod signals;
mod stored;
mod table;
mod training;

use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

/// It has no cache, so that no test meets another's players, or the user's.
fn playtest(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_playtest"));
    command.args(arguments.split(' ').filter(|word| !word.is_empty()));
    command.env("PLAYTEST_CACHE", "");
    command
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn answer(arguments: &str) -> String {
    printed(playtest(arguments).output().unwrap())
}

fn start(folder: &Path, arguments: &str) -> Child {
    let mut command = playtest(arguments);
    command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(folder: &Path, arguments: &str) -> Output {
    start(folder, arguments).wait_with_output().unwrap()
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// From the line on the time taken.
fn games_played(output: &Output) -> u64 {
    let said = said(output);
    let games =
        said.rsplit_once("played ").map_or("0", |(_, rest)| rest.split(' ').next().unwrap());
    games.replace(',', "").parse().unwrap()
}

fn once<T>(look: impl Fn() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn shell(command: &str) -> String {
    printed(Command::new("sh").args(["-c", command]).output().unwrap())
}

#[test]
fn the_json_is_byte_identical_on_one_two_and_seven_threads() {
    for study in [
        "run accumulation -p raider -p random --games 100k",
        "run accumulation -p raider -p saver --precision 0.1%",
        "solve accumulation --set greens_to_buy=3",
        "run polydi --set players=5 --games 2000",
        "tournament boxer --games 5000",
        "compare polarity --vary tower_power=false,true --games 300",
        "run pig -p mcts:iterations=20 -p hold --games 200",
        "worth accumulation red --prices 5..7 --games 20k --set greens_to_buy=2",
    ] {
        let [one, two, seven] =
            [1, 2, 7].map(|threads| answer(&format!("{study} --json --threads {threads}")));
        assert!(one == two && two == seven, "{study}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&one).unwrap()["format"], 1);
    }
}

#[test]
fn bad_input_exits_with_2_and_names_the_fix() {
    for (arguments, advice) in [
        ("run acumulation", "did you mean `accumulation`?"),
        ("run accumulation -p raidr", "did you mean `raider`?"),
        ("run accumulation -p raider:red=2", "did you mean `reds`?"),
        ("run accumulation -p saver:ban=ambr", "did you mean `amber`?"),
        ("worth accumulation apropriator", "did you mean `appropriator`?"),
        ("run accumulation --set red_cots=8", "did you mean `red_cost`?"),
        ("run accumulation --set defence=pair", "did you mean `pairs`?"),
        ("run accumulation --set red_cost=0", "takes 1 to 10000"),
        ("run accumulation --set red_cost=4 --set red_cost=5", "both 4 and 5"),
        ("run accumulation -p saver -p saver -p saver", "once for each of the 2"),
        ("run accumulation --games 0", "from 1 to 1,000,000,000,000"),
        ("run accumulation --games 5 --precision 1%", "cannot be used with"),
        ("run accumulation --precision 5", "less than 50%"),
        ("worth accumulation red --prices 14..4", "runs backwards"),
        ("solve accumulation -p exploit", "name that player too"),
    ] {
        let output = playtest(arguments).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
        assert!(error.contains(advice), "{arguments}: {error}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = playtest("run accumulation --games 1000").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn out_writes_charts_whose_titles_state_the_findings_and_leaves_other_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.txt"), "mine").unwrap();
    let study = "worth accumulation red --prices 5..7 --games 20k --set greens_to_buy=2 --out";
    printed(playtest(study).arg(folder.path()).output().unwrap());
    for (name, title) in [
        ("worth", "The red (appropriator) die is"),
        ("seats", "The first seat wins"),
        ("length", "A game lasts"),
    ] {
        let svg = std::fs::read_to_string(folder.path().join(format!("{name}.svg"))).unwrap();
        let chart = roxmltree::Document::parse(&svg).unwrap();
        assert!(
            chart.descendants().any(|node| node.text().is_some_and(|text| text.contains(title))),
            "{svg}"
        );
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("mine.txt")).unwrap(), "mine");
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_the_run() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = playtest("run accumulation --games 1e12 --out").arg(file.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("it is a file"));
}

fn play(arguments: &str, typed: &[u8]) -> String {
    let mut child =
        playtest(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), typed).unwrap();
    printed(child.wait_with_output().unwrap())
}

#[test]
fn play_numbers_the_moves_gives_hints_and_leaves_cleanly_at_the_end_of_input() {
    let shown = play("play pig --adviser hold", b"hint\r\n7\n\xff\nHOLD\n");
    for phrase in [
        "1. roll\n    2. hold",
        "`hold` would play 1. roll.",
        "`7` is not one of the moves",
        "Seat 1 holds, banks 0",
        "You left the game in turn 3.",
    ] {
        assert!(shown.contains(phrase), "no {phrase:?} in {shown}");
    }
}

#[test]
fn a_learned_opponent_also_gives_the_hints() {
    let shown = play("play pig --set goal=20 -p learned:games=50", b"hint\n");
    assert!(shown.contains("`learned:games=50` would play"), "{shown}");
}

#[test]
fn a_person_who_plays_as_a_strategy_does_gets_its_game() {
    let shown = play("play pig --seat 2 --set goal=30 --seed 4", "1\n".repeat(500).as_bytes());
    let replay = answer("replay pig -p hold -p hold:at=99 --set goal=30 --seed 4");
    let steps = Vec::from_iter(replay.lines().filter(|line| line.starts_with("  ")));
    assert!(steps.len() > 5 && steps.iter().all(|step| shown.contains(step)), "{shown} {replay}");
}

#[test]
fn every_command_has_an_example_in_its_help_and_a_completion() {
    let (help, completions) = (answer("--help"), answer("completions zsh"));
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let commands = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = commands.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.len() > 15, "{help}");
    for command in commands {
        assert!(
            answer(&format!("{command} --help")).contains(&format!("\n  playtest {command}")),
            "{command}"
        );
        assert!(completions.contains(&format!("'{command}:")), "{command}");
    }
}
