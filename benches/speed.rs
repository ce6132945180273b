//! Speed and memory of the `playtest` binary, as ratios to a bare loop in the same run.
//!
//! `cargo bench` prints every row. `cargo bench -- WORD` prints those whose name has that word.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const PAIRS: usize = 5;
const RAIDER: &str = "run accumulation -p raider:reds=1 -p saver";

/// The bare loop, built as its own header says.
struct Baseline(PathBuf);

impl Baseline {
    fn build() -> Self {
        let binary = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("bare_loop");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baseline/bare_loop.rs");
        let built = Command::new("rustc")
            .args(["--edition", "2021", "-O", source, "-o"])
            .arg(&binary)
            .status();
        assert!(built.is_ok_and(|status| status.success()), "rustc could not build the baseline");
        Self(binary)
    }

    /// Games per second.
    fn rate(&self, game: &str) -> f64 {
        const GAMES: f64 = 1e7;
        let output = Command::new(&self.0)
            .args([game, &GAMES.to_string()])
            .output()
            .expect("the baseline runs");
        let seconds = String::from_utf8_lossy(&output.stdout)
            .split_whitespace()
            .nth(1)
            .map(str::parse::<f64>);
        GAMES / seconds.and_then(Result::ok).expect("the baseline prints its seconds")
    }
}

fn playtest(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_playtest"));
    command.args(arguments.split_whitespace()).arg("--json").stderr(Stdio::null());
    command
}

/// The whole process is timed, with its start and its statistics.
fn timed(arguments: &str) -> (f64, serde_json::Value) {
    let began = Instant::now();
    let output = playtest(arguments).output().expect("playtest runs");
    assert!(output.status.success(), "`playtest {arguments}` failed");
    (
        began.elapsed().as_secs_f64(),
        serde_json::from_slice(&output.stdout).expect("playtest prints JSON"),
    )
}

/// Games per second.
fn rate(arguments: &str) -> f64 {
    let (seconds, findings) = timed(arguments);
    findings["games"].as_f64().expect("a run counts its games") / seconds
}

/// How much of these figures per game is played in a second.
fn per_second(arguments: &str, figures: &[&str]) -> f64 {
    let (seconds, findings) = timed(arguments);
    let number = |path: &str| {
        findings.pointer(path).and_then(|number| number.as_f64()).expect("a run has it")
    };
    figures.iter().map(|figure| number(&format!("{figure}/value"))).sum::<f64>() * number("/games")
        / seconds
}

/// The most resident memory in MB, where the system tells it as Linux does.
fn peak_memory(arguments: &str) -> f64 {
    let mut child = playtest(arguments).stdout(Stdio::null()).spawn().expect("playtest runs");
    let mut peak = f64::NAN;
    while child.try_wait().expect("the child can be watched").is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = peak.max(kilobytes.and_then(|size| size.parse().ok()).unwrap_or(f64::NAN) / 1e3);
        std::thread::sleep(Duration::from_millis(10));
    }
    peak
}

/// Prints the median and range of a measure, unless the arguments ask for other rows.
fn row(name: &str, times: usize, measure: impl Fn() -> f64) {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if words.is_empty() || words.iter().any(|word| name.contains(word)) {
        let mut figures: Vec<f64> = (0..times).map(|_| measure()).collect();
        figures.sort_by(f64::total_cmp);
        println!(
            "{name:<68} {:>8.2}  ({:.2} to {:.2})",
            figures[times / 2],
            figures[0],
            figures[times - 1]
        );
    }
}

fn main() {
    let bare = Baseline::build();
    let raider = |threads: u32| rate(&format!("{RAIDER} --games 50M --threads {threads}"));
    let in_bare_games =
        |study: &str| timed(&format!("{study} --threads 2")).0 * bare.rate("accumulation") / 1e6;

    row("bare accumulation: million games a second", PAIRS, || bare.rate("accumulation") / 1e6);
    row("accumulation: one thread over the bare loop", PAIRS, || {
        raider(1) / bare.rate("accumulation")
    });
    row("accumulation: two threads over one", PAIRS, || raider(2) / raider(1));
    for games in ["1M", "20M"] {
        let pig = || rate(&format!("run pig -p hold:at=20 --games {games} --threads 1"));
        row(&format!("pig, {games} games: one thread over the bare loop"), PAIRS, || {
            pig() / bare.rate("pig")
        });
    }
    for game in ["accumulation", "boxer", "digit", "pig", "polarity", "polydi"] {
        row(&format!("{game}, default players: million turns a second"), 3, || {
            per_second(&format!("run {game} --threads 1"), &["/turns/mean"]) / 1e6
        });
    }
    row("polarity: one game in bare accumulation games", PAIRS, || {
        bare.rate("accumulation") / rate("run polarity --threads 1")
    });
    let script = "scenarios";
    for (games, threads) in [("200k", 1), ("200k", 2), ("20M", 2)] {
        row(
            &format!(
                "pig.luau, {games} games on {threads} threads: bare games for one, on each core"
            ),
            3,
            || {
                bare.rate("pig") * f64::from(threads)
                    / rate(&format!(
                        "run {script}/games/pig.luau --games {games} --threads {threads}"
                    ))
            },
        );
    }
    row("market.luau: million turns a second", 3, || {
        per_second(&format!("run {script}/games/market.luau --threads 1"), &["/turns/mean"]) / 1e6
    });
    row("a Luau strategy in accumulation: bare games for one", 3, || {
        bare.rate("accumulation")
            / rate(&format!(
                "run accumulation -p {script}/players/two-reds.luau -p saver --games 2M --threads 1"
            ))
    });
    for playout in ["default", "random"] {
        // Every roll and hold was a search of a thousand iterations.
        row(&format!("mcts in pig, {playout} playouts: million iterations a second"), 3, || {
            per_second(
                &format!("run pig -p mcts:playout={playout} --games 20 --threads 1"),
                &["/events/roll", "/events/hold"],
            ) / 1e3
        });
    }
    row("memory: MB for 100 million games", 1, || peak_memory(&format!("{RAIDER} --games 100M")));
    row("memory: 100 million games over 10 million", 1, || {
        peak_memory(&format!("{RAIDER} --games 100M"))
            / peak_memory(&format!("{RAIDER} --games 10M"))
    });
    row("solve accumulation: time in million bare games", 3, || {
        in_bare_games("solve accumulation")
    });
    row("worth of red at 4 to 14: time in million bare games", 1, || {
        in_bare_games("worth accumulation red --prices 4..14")
    });
}
