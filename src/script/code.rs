//! A script compiled, and Luau's errors about it in a designer's terms.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlua::chunk::Compiler;

use super::instrument::{Mentions, OuterWrite, instrument};
use crate::error::{Error, Result};
use crate::input::source::{Source, printable};

const OUTSIDE_THE_STATE: &str = "It would outlast the game, and no search could see it. Keep all that changes in the state, \
    and work out there, in `setup`, whatever depends on `rules` or `cards`.";

pub fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(2)
}

#[derive(Debug)]
pub struct Code {
    pub source: Arc<Source>,
    /// Of the instrumented script.
    pub bytecode: Vec<u8>,
    /// Whether loops and views are as in [engine 1](super::ENGINE), to compare with.
    pub is_engine_1: bool,
    pub mentions: Mentions,
    globals: BTreeSet<String>,
    outer_writes: Vec<OuterWrite>,
}

/// What the driver noted as a call failed.
#[derive(Default)]
pub struct Circumstances {
    pub line: Option<usize>,
    /// `loading`, `rules`, `moves`, `scores` or `strategy`.
    pub doing: String,
}

impl Code {
    pub fn compile(source: Source, is_engine_1: bool) -> Result<Self> {
        let compile = |text: &str| {
            compiler().compile(text).map_err(|error| {
                let error = match error {
                    mlua::Error::SyntaxError { message, .. } => {
                        mlua::Error::runtime(format!("script:{}", message.trim_start_matches(':')))
                    }
                    other => other,
                };
                explain(&source, &error, &Circumstances::default())
            })
        };
        // Luau's own account of a syntax error is the better one.
        compile(&source.text)?;
        let instrumented = instrument(&source.text).map_err(|(line, why)| {
            failure(&source, line, &format!("this Luau cannot be checked: {why}"))
                .fix("Write it another way.")
        })?;
        Ok(Self {
            bytecode: compile(&instrumented.text)?,
            source: Arc::new(source),
            is_engine_1,
            mentions: instrumented.mentions,
            globals: instrumented.globals,
            outer_writes: instrumented.outer_writes,
        })
    }

    pub fn uses(&self, global: &str) -> bool {
        self.globals.contains(global)
    }

    /// Refuses the script before any game if it would change something outside the state, however
    /// rarely. Functions that `ran_while_loading` are left to fail if they do so in a game.
    pub fn check_outer_writes(&self, ran_while_loading: impl Fn(usize) -> bool) -> Result<()> {
        let Some(OuterWrite { variable, line, .. }) =
            self.outer_writes.iter().find(|write| !ran_while_loading(write.function))
        else {
            return Ok(());
        };
        let cause = format!("this changes `{variable}`, which is outside the game's state");
        Err(failure(&self.source, Some(*line), &cause).fix(OUTSIDE_THE_STATE))
    }

    pub fn explain(&self, error: &mlua::Error, circumstances: &Circumstances) -> Error {
        explain(&self.source, error, circumstances)
    }
}

fn failure(source: &Source, line: Option<usize>, cause: &str) -> Error {
    let cause = printable(&cause.chars().take(500).collect::<String>());
    let place = Some(source.place_of_line(line));
    Error { place, ..Error::failure(format!("the script failed: {cause}")) }
}

/// The line and the rest of `12: message`.
fn located(text: &str) -> Option<(usize, &str)> {
    let (line, rest) = text.split_once(':')?;
    Some((line.parse().ok()?, rest.trim_start()))
}

fn explain(source: &Source, mut error: &mlua::Error, circumstances: &Circumstances) -> Error {
    while let mlua::Error::CallbackError { cause, .. } = error {
        error = cause;
    }
    if let Some(ours) = error.downcast_ref::<Error>() {
        return ours.clone();
    }
    let message = match error {
        mlua::Error::MemoryError(message) | mlua::Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    };
    let message = message.lines().next().unwrap_or_default();
    let in_script = message.strip_prefix("script:").and_then(located);
    let in_runtime = message.strip_prefix("playtest:").and_then(located);
    let cause = in_script.or(in_runtime).map_or(message, |(_, rest)| rest);
    let line = in_script.map(|(line, _)| line).or(circumstances.line);
    let failure = |cause: &str| failure(source, line, cause);
    match circumstances.doing.as_str() {
        _ if cause == "not enough memory" => failure("it needs more than 256 MB of memory"),
        _ if cause.contains("Unicode character") => failure(cause).fix(
            "Names in Luau have only a to z, digits and `_`. Write other keys in brackets: `card[\"stärke\"]`.",
        ),
        _ if cause.contains("attempt to call a nil value") => failure(cause)
            .fix("Check the name. Scripts have no files, clock or `math.random`: use `roll`."),
        _ if cause.ends_with("outside the game's state") => failure(cause).fix(OUTSIDE_THE_STATE),
        _ if !cause.contains("readonly") => failure(cause),
        "strategy" => failure("a strategy changed the state, or another table that it may only read")
            .fix("Work on a copy, from `table.clone`. A strategy keeps nothing from one choice to the next."),
        "scores" => failure("`scores` changed the state, or another table that it may only read")
            .fix("Add the scores up in a new table."),
        _ => failure("this changes a table that is frozen, or was made outside the game's state").fix(
            "A table that is made as the script is loaded serves every game, so it cannot change. \
            Make it in `setup`, or copy it there with `table.clone`.",
        ),
    }
}
