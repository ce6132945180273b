//! The command line: arguments in, findings and an exit code out.

mod arguments;
mod examples;
mod flags;
mod forecast;
mod manual;
mod merge;
mod new;
mod outputs;
mod play;
mod progress;
mod record;
mod scenarios;
mod session;
mod signals;
mod spread;
mod studies;
mod within;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use crate::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::executor::{Job, Silent};
use crate::explain::Findings;
use crate::failure::caught;
use crate::input::numbers;
use crate::input::typed::given;
use crate::interrupt::Interrupt;
use crate::report;
use crate::request::flags::FlagValues;
use crate::request::logs;
use crate::request::setting::GAME;
use crate::study::games::Games;
use crate::study::test::Test;
use arguments::{Arguments, Command};
use progress::Bar;
use session::{Reply, Session};
use spread::GameSource;

/// Runs the `playtest` command line on this process's arguments.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     playtest::main()
/// }
/// ```
pub fn main() -> ExitCode {
    main_with(&Catalogue::built_in())
}

pub(crate) fn main_with(catalogue: &Catalogue) -> ExitCode {
    let catalogue = &catalogue.with_cache(cache_folder());
    let arguments = Arguments::read(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let common = &arguments.common;
    let is_plain = !common.json && common.out.is_none();
    let done = match &arguments.command {
        Command::Play(play) if is_plain => {
            let bar = Bar::new();
            let session = Session::new(catalogue, common, &bar, signals::catch());
            caught(|| play.run(&session)).and_then(|played| played).map(|()| 0)
        }
        Command::Manual if is_plain => print(&manual::text()).map(|_| 0),
        Command::Completions { shell } if is_plain => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "playtest", &mut script);
            print(&String::from_utf8_lossy(&script)).map(|_| 0)
        }
        Command::Work { job, task } => {
            caught(|| Job::work(job, *task, catalogue, &Silent, signals::catch()))
                .and_then(|done| done)
                .map(|()| 0)
        }
        _ => answer_and_print(catalogue, &arguments, signals::catch()),
    };
    ExitCode::from(done.unwrap_or_else(|error| {
        tell(&format!("error: {error}"));
        error.exit_code()
    }))
}

/// Answers a question, given as the arguments of the command line, and prints nothing.
///
/// ```
/// let findings = playtest::ask(["solve", "accumulation", "-p", "saver"])?;
/// assert!(findings.to_text().contains("The first seat wins 62.55% of games"));
/// # Ok::<(), playtest::Error>(())
/// ```
pub fn ask(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Findings, Error> {
    ask_of(&Catalogue::built_in(), arguments)
}

pub(crate) fn ask_of(
    catalogue: &Catalogue,
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Result<Findings> {
    let words = std::iter::once("playtest".into()).chain(arguments.into_iter().map(Into::into));
    let arguments = Arguments::read(words).map_err(|error| {
        Error::input(error.to_string().trim_start_matches("error: ").trim_end())
    })?;
    let session = Session::new(catalogue, &arguments.common, &Silent, Interrupt::default());
    let Reply { findings, written } = answer(&arguments.command, &session)?;
    written.map(|_| findings)
}

fn answer(command: &Command, session: &Session) -> Result<Reply> {
    caught(|| match command {
        Command::Games { game } => session.study("games", &Games { game: game.clone() }),
        Command::Test { game } => session.study("test", &Test { game: game.clone() }),
        Command::Report { scenarios, spread } => {
            scenarios.report(GameSource::Flags(spread), session)
        }
        Command::Check { check, spread } => check.run(GameSource::Flags(spread), session),
        Command::Merge { places, allow_programs } => merge::merge(places, *allow_programs, session),
        Command::New(new) => new.run(session),
        Command::Study(study) => {
            let FlagValues { request, outputs } = &study.asked;
            if !request.has(&GAME) {
                let study = logs::read(request, session.catalogue, None, request.sampling()?)?;
                return session.study(logs::KIND.name, &study);
            }
            match given(&study.within, numbers::seconds)? {
                Some(seconds) => within::study(request, seconds, outputs, session),
                None => GameSource::Flags(&study.spread).study(request, outputs, session),
            }
        }
        Command::Play(_) | Command::Manual | Command::Completions { .. } | Command::Work { .. } => {
            Err(Error::input("this command is for a terminal, and has no findings")
                .fix("leave out `--json` and `--out`."))
        }
    })?
}

impl Findings {
    /// The findings as the command line prints them.
    pub fn to_text(&self) -> String {
        report::text(self, None)
    }
}

fn answer_and_print(
    catalogue: &Catalogue,
    arguments: &Arguments,
    interrupt: Interrupt,
) -> Result<u8> {
    let bar = Bar::new();
    let common = &arguments.common;
    let session =
        Session { is_the_program: true, ..Session::new(catalogue, common, &bar, interrupt) };
    let answered = answer(&arguments.command, &session);
    let speed = bar.finish();
    let Reply { findings, written } = answered?;
    let listening = print(&if common.json {
        findings.to_json()
    } else {
        report::text(&findings, terminal_width())
    })?;
    let paths: Vec<String> = written?.iter().map(|path| path.display().to_string()).collect();
    if listening {
        let wrote = (!paths.is_empty()).then(|| format!("Wrote {}", paths.join(", ")));
        wrote.into_iter().chain(speed).for_each(|line| tell(&line));
    }
    Ok(findings.exit_code())
}

/// `PLAYTEST_CACHE` overrides the system's place for such things. If it is empty, nothing is kept.
fn cache_folder() -> Option<std::path::PathBuf> {
    match std::env::var_os("PLAYTEST_CACHE") {
        Some(folder) => std::path::absolute(folder).ok(),
        None => Some(dirs::cache_dir()?.join("playtest")),
    }
}

/// `COLUMNS` overrides the width that the terminal reports. A file or a pipe has no width.
fn terminal_width() -> Option<u16> {
    let set = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let width =
        set.filter(|&columns| columns > 0).or(terminal_size::terminal_size().map(|size| size.0.0));
    width.filter(|_| io::stdout().is_terminal())
}

/// Returns false if the pipe was closed, which is not an error.
fn print(text: &str) -> Result<bool> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::input(format!("cannot write the findings: {error}"))
            .fix("send them somewhere with room.")),
    }
}

/// Writes a line to standard error. A failure is ignored, as it could not be reported.
fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
