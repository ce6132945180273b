//! Speed and memory of the `playtest` binary, as ratios to a bare loop in the same run.
//!
//! `cargo bench` prints every row. `cargo bench -- WORD` prints those whose name has that word.
//! `cargo bench -- openspiel` installs OpenSpiel with Python, and prints the rows that need it.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const PAIRS: usize = 7;
const RAIDER: &str = "run accumulation -p raider:reds=1 -p saver";
const PIG_SCRIPT: &str = "scenarios/games/pig.luau";
/// The figures that add up to the moves of a game.
const PIG_MOVES: [&str; 2] = ["/events/roll", "/events/hold"];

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

/// OpenSpiel, from PyPI, in an environment of its own.
struct Peer(PathBuf);

impl Peer {
    fn install() -> Self {
        let home = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("openspiel");
        let python = home.join("bin/python");
        let succeeds =
            |command: &mut Command| command.status().is_ok_and(|status| status.success());
        assert!(
            succeeds(Command::new("python3").args(["-m", "venv"]).arg(&home))
                && succeeds(Command::new(&python).args([
                    "-m",
                    "pip",
                    "install",
                    "-q",
                    "open_spiel==2.0.2"
                ])),
            "Python could not install OpenSpiel"
        );
        Self(python)
    }

    /// Of `playouts` or `search`, in a second.
    fn rate(&self, work: &str) -> f64 {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/openspiel.py");
        let output = Command::new(&self.0).args([script, work]).output().expect("the peer runs");
        String::from_utf8_lossy(&output.stdout).trim().parse().expect("the peer prints its rate")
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

fn words() -> Vec<String> {
    std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect()
}

/// Prints the median and range of a measure, unless the arguments ask for other rows.
fn row(name: &str, times: usize, measure: impl Fn() -> f64) {
    if words().is_empty() || words().iter().any(|word| name.contains(word)) {
        let mut figures: Vec<f64> = (0..times).map(|_| measure()).collect();
        figures.sort_by(f64::total_cmp);
        let (median, least, most) = (figures[times / 2], figures[0], figures[times - 1]);
        println!("{name:<64} {median:>8.2}  ({least:.2} to {most:.2})");
    }
}

fn against_the_bare_loop() {
    let bare = Baseline::build();
    row("bare accumulation: million games a second", PAIRS, || bare.rate("accumulation") / 1e6);
    row("bare pig: million games a second", PAIRS, || bare.rate("pig") / 1e6);
    row("accumulation: one thread over the bare loop", PAIRS, || {
        rate(&format!("{RAIDER} --games 50M --threads 1")) / bare.rate("accumulation")
    });
    row("pig: one thread over the bare loop", PAIRS, || {
        rate("run pig -p hold:at=20 --games 20M --threads 1") / bare.rate("pig")
    });
    row("polarity: one game in bare games", PAIRS, || {
        bare.rate("accumulation") / rate("run polarity -p careful --games 20k --threads 1")
    });
    for games in ["200k", "20M"] {
        row(&format!("pig.luau, {games} games: one game in bare games"), 3, || {
            bare.rate("pig") / rate(&format!("run {PIG_SCRIPT} --games {games} --threads 1"))
        });
    }
    row("a Luau strategy: one game in bare games", 3, || {
        let players = "-p scenarios/players/two-reds.luau -p saver";
        bare.rate("accumulation")
            / rate(&format!("run accumulation {players} --games 2M --threads 1"))
    });
    for (study, times) in
        [("solve accumulation", PAIRS), ("worth accumulation red --prices 4..14", 5)]
    {
        row(&format!("{study}: million bare games"), times, || {
            timed(&format!("{study} --threads 2")).0 * bare.rate("accumulation") / 1e6
        });
    }
}

/// Moves in a second, as the script's interpreter makes them: too few games for a transition table.
fn scripts() {
    // The script plays the built-in game, which counts its moves. A turn of Market is two.
    let pig = timed("run pig --games 1M").1;
    let moves: f64 =
        PIG_MOVES.iter().filter_map(|figure| pig.pointer(figure)?["value"].as_f64()).sum();
    row("market.luau: moves a second over pig.luau", PAIRS, || {
        2.0 * per_second(
            "run scenarios/games/market.luau --games 30k --threads 1",
            &["/turns/mean"],
        ) / (moves * rate(&format!("run {PIG_SCRIPT} --games 80k --threads 1")))
    });
}

fn scaling() {
    let bare = Baseline::build();
    row("two threads: two bare loops at once over one", PAIRS, || {
        let both = std::thread::scope(|scope| {
            let other = scope.spawn(|| bare.rate("pig"));
            bare.rate("pig") + other.join().expect("it ends")
        });
        both / bare.rate("pig")
    });
    for (game, games) in [
        ("accumulation", "3M"),
        ("boxer", "1M"),
        ("digit -p random", "3M"),
        ("pig", "10M"),
        ("polarity", "40k"),
        ("polydi", "500k"),
    ] {
        let rate = |threads: u32| rate(&format!("run {game} --games {games} --threads {threads}"));
        row(&format!("{game}: two threads over one"), PAIRS, || rate(2) / rate(1));
        row(&format!("{game}: thousand games a second"), 1, || rate(1) / 1e3);
    }
    let raider = |games: &str| format!("{RAIDER} --games {games} --threads 1");
    row("time: 100 million games over 10 million", 3, || {
        timed(&raider("100M")).0 / timed(&raider("10M")).0
    });
    row("memory: MB for 100 million games", 1, || peak_memory(&raider("100M")));
    row("memory: 100 million games over 10 million", 1, || {
        peak_memory(&raider("100M")) / peak_memory(&raider("10M"))
    });
    row("checkpoint: time with one over time without", PAIRS, || {
        let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/checkpoint");
        let _ = std::fs::remove_file(file);
        timed(&format!("{} --checkpoint {file}", raider("50M"))).0 / timed(&raider("50M")).0
    });
}

fn against_openspiel() {
    let peer = Peer::install();
    row("openspiel: our random games of pig over its", PAIRS, || {
        rate("run pig -p random --games 2M --threads 1") / peer.rate("playouts")
    });
    row("openspiel: our search iterations over its", PAIRS, || {
        // Every roll and hold was a search of a thousand iterations.
        let search = "run pig -p mcts:iterations=1000,playout=random --games 20 --threads 1";
        1000.0 * per_second(search, &PIG_MOVES) / peer.rate("search")
    });
}

fn main() {
    against_the_bare_loop();
    scripts();
    scaling();
    if words().iter().any(|word| word == "openspiel") {
        against_openspiel();
    }
}
