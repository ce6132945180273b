//! Runs and times a `playtest` binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use crate::Result;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// A timed run plays for about this long, and for at least this many times its start-up.
const SECONDS: f64 = 0.6;
const START_UPS: f64 = 5.0;
/// A run of so few games is all start-up.
const FEW_GAMES: u64 = 2;

/// What a command prints, or else the first line of its complaint.
pub fn output_of(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().to_owned();
    let failed = |why: &str| format!("{} failed: {why}", program.display());
    let output = command.output().map_err(|error| failed(&error.to_string()))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let is_error = |line: &&str| line.to_lowercase().contains("error");
    let line = complaint.lines().find(is_error).or(complaint.lines().last());
    Err(failed(line.unwrap_or(&output.status.to_string())))
}

/// A binary, and the folder that it runs in.
#[derive(Clone, Copy)]
pub struct Playtest {
    pub binary: &'static str,
    pub folder: &'static str,
    /// Where it keeps trained players, if anywhere.
    pub cache: Option<&'static str>,
}

pub const PLAYTEST: Playtest =
    Playtest { binary: env!("CARGO_BIN_EXE_playtest"), folder: ROOT, cache: None };

pub const IN_SCRATCH: Playtest = Playtest { folder: SCRATCH, ..PLAYTEST };

impl Playtest {
    /// With the binary that `PLAYTEST_BINARY` names, if any. It keeps players where `PLAYTEST_CACHE` says, or else in this `cache`.
    pub fn as_asked(self, cache: &str) -> Self {
        let absolute = |path| std::path::absolute(path).expect("it is a path");
        let text = |path: PathBuf| &*path.to_string_lossy().into_owned().leak();
        let [binary, asked] =
            ["PLAYTEST_BINARY", "PLAYTEST_CACHE"].map(|name| std::env::var_os(name).map(absolute));
        let cache = text(asked.unwrap_or(Path::new(SCRATCH).join(cache)));
        Self { binary: binary.map_or(self.binary, text), cache: Some(cache), ..self }
    }

    fn command(self, arguments: &str) -> Command {
        let mut command = Command::new(self.binary);
        command
            .current_dir(self.folder)
            .args(shell_words::split(arguments).expect("its quotes are closed"))
            .arg("--json");
        command.env("PLAYTEST_CACHE", self.cache.unwrap_or_default());
        command
    }

    /// The seconds of the whole process, with its start and its statistics; and its findings.
    pub fn timed(self, arguments: &str) -> Result<(f64, Json)> {
        let began = Instant::now();
        let printed = output_of(&mut self.command(arguments))?;
        let seconds = began.elapsed().as_secs_f64();
        Ok((seconds, serde_json::from_str(&printed).map_err(|error| error.to_string())?))
    }

    pub fn seconds(self, arguments: &str) -> Result<f64> {
        Ok(self.timed(arguments)?.0)
    }

    /// Games per second of the whole process.
    pub fn rate(self, arguments: &str) -> Result<f64> {
        let (seconds, findings) = self.timed(arguments)?;
        Ok(number(&findings, "/games")? / seconds)
    }

    /// The most resident memory in MB, where the system tells it as Linux does.
    pub fn peak_memory(self, arguments: &str) -> Result<f64> {
        let failed = |error: std::io::Error| error.to_string();
        let mut command = self.command(arguments);
        let mut child =
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().map_err(failed)?;
        let mut peak = None;
        loop {
            match child.try_wait().map_err(failed)? {
                Some(status) if status.success() => break,
                Some(status) => return Err(format!("playtest failed: {status}")),
                None => peak = high_water_mark(child.id()).or(peak),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        peak.ok_or("this system does not tell a process's memory".into())
    }
}

fn high_water_mark(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1e3)
}

pub fn number(findings: &Json, path: &str) -> Result<f64> {
    findings.pointer(path).and_then(Json::as_f64).ok_or(format!("the findings lack {path}"))
}

/// A `run` whose start-up is known, and whose games are enough to time.
#[derive(Clone)]
pub struct Run {
    playtest: Playtest,
    /// The game, its players and its rules.
    matchup: String,
    start_up: f64,
    pub games: u64,
    pub threads: u32,
}

impl Run {
    /// On one thread.
    pub fn of(playtest: Playtest, matchup: &str, games: u64) -> Result<Self> {
        let matchup = matchup.into();
        let run = Self { playtest, matchup, start_up: 0.0, games: FEW_GAMES, threads: 1 };
        Ok(Self { start_up: run.seconds()?.min(run.seconds()?), games, ..run })
    }

    /// With as many games as a short trial calls for.
    pub fn sized(playtest: Playtest, matchup: &str) -> Result<Self> {
        let mut run = Self::of(playtest, matchup, FEW_GAMES)?;
        let wanted = SECONDS.max(START_UPS * run.start_up);
        let mut seconds = 0.0;
        while seconds < wanted / 4.0 {
            run.games *= if seconds < wanted / 50.0 { 8 } else { 3 };
            seconds = playtest.seconds(&run.arguments())? - run.start_up;
        }
        run.games = (run.games as f64 * wanted / seconds).ceil() as u64;
        Ok(run)
    }

    pub fn with_games(&self, games: u64) -> Self {
        Self { games, ..self.clone() }
    }

    pub fn with_threads(&self, threads: u32) -> Self {
        Self { threads, ..self.clone() }
    }

    pub fn arguments(&self) -> String {
        format!("run {} --games {} --threads {}", self.matchup, self.games, self.threads)
    }

    pub fn findings(&self) -> Result<Json> {
        Ok(self.playtest.timed(&self.arguments())?.1)
    }

    /// The seconds without the start-up, and the findings.
    pub fn timed(&self) -> Result<(f64, Json)> {
        let (seconds, findings) = self.playtest.timed(&self.arguments())?;
        Ok((seconds - self.start_up, findings))
    }

    /// Without the start-up.
    pub fn seconds(&self) -> Result<f64> {
        self.seconds_beyond(self.start_up)
    }

    /// Games per second, without the start-up.
    pub fn rate(&self) -> Result<f64> {
        Ok(self.games as f64 / self.seconds()?)
    }

    /// Games per second, without all that the run costs if each game stops after its first turn.
    pub fn rate_after_first_turn(&self) -> Result<f64> {
        let cut_short =
            self.playtest.seconds(&format!("{} --set max_turns=1", self.arguments()))?;
        Ok(self.games as f64 / self.seconds_beyond(cut_short)?)
    }

    fn seconds_beyond(&self, overhead: f64) -> Result<f64> {
        let seconds = self.playtest.seconds(&self.arguments())? - overhead;
        if seconds > 0.0 { Ok(seconds) } else { Err("the machine is too busy to time it".into()) }
    }
}
