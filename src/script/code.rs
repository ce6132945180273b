//! A script compiled, and Luau's errors about it in a designer's terms.

mod files;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use mlua::chunk::Compiler;

use super::coverage::Coverage;
use super::instrument::{Globals, Mentions, OuterWrite, Use, lines_taken};
use super::raw::Bytecode;
use super::starters::DEFINITIONS;
use crate::error::{Error, Result};
use crate::game::Digest;
use crate::input::names::shortened;
use crate::input::source::{Source, printable};
use crate::input::surroundings::Surroundings;

const OUTSIDE_THE_STATE: &str = "It would outlast the game, and no search could see it. Keep all that changes in the state, \
    and work out there, in `setup`, whatever depends on `rules` or `cards`.";

pub const OUT_OF_MEMORY: &str = "it needs more than 256 MB of memory";

/// `math.lerp` stays a plain call, as it is the one operation that native code fuses and so rounds otherwise.
pub fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(2).set_disabled_builtins(["math.lerp"])
}

#[derive(Debug)]
pub struct Code {
    pub source: Source,
    /// In the order in which they follow it in the chunk.
    required: Vec<Source>,
    /// Of the instrumented script.
    pub bytecode: Arc<Bytecode>,
    pub mentions: Mentions,
    /// Of all in its files but comments and spacing.
    pub tokens: Digest,
    pub coverage: Option<Arc<Coverage>>,
    globals: Globals,
    outer_writes: Vec<OuterWrite>,
}

/// What the driver noted as a call failed.
#[derive(Default)]
pub struct Circumstances {
    pub line: Option<usize>,
    /// `scores` or `strategy`, if it was one of those.
    pub doing: String,
}

impl Code {
    /// `path` is that of the script, as it was typed.
    pub fn read(path: &str, surroundings: &Surroundings) -> Result<Self> {
        Self::read_covering(path, surroundings, false)
    }

    /// If it `covers`, it notes which of its statements are reached, and runs more slowly.
    pub fn read_covering(path: &str, surroundings: &Surroundings, covers: bool) -> Result<Self> {
        let (mut sources, instrumented) = files::read(path, surroundings, covers)?;
        let bytecode = files::compile(&instrumented.text, &Vec::from_iter(&sources))?;
        let code = Self {
            source: sources.remove(0),
            required: sources,
            bytecode: Bytecode::new(bytecode),
            mentions: instrumented.mentions,
            tokens: instrumented.tokens,
            coverage: instrumented.statements.map(|statements| Coverage::new(statements).into()),
            globals: instrumented.globals,
            outer_writes: instrumented.outer_writes,
        };
        code.check_argument_counts().map(|()| code)
    }

    /// Luau drops the arguments that a function has no use for, so `lose(seat)` would make all lose.
    fn check_argument_counts(&self) -> Result<()> {
        let declared =
            DEFINITIONS.lines().filter_map(|line| line.strip_prefix("declare function "));
        for (name, rest) in declared.filter_map(|declared| declared.split_once('(')) {
            let name = name.trim_end_matches("<T>");
            let (parameters, _) = rest.rsplit_once("):").expect("each declares what it returns");
            let names =
                parameters.split(", ").filter_map(|parameter| Some(parameter.split_once(':')?.0));
            let names = Vec::from_iter(names);
            let has_too_many = |used: &&Use| {
                used.arguments.as_ref().is_some_and(|given| given.len() > names.len())
            };
            if let Some(used) =
                self.uses_of(name).iter().find(has_too_many).filter(|_| !names.contains(&"..."))
            {
                let cause = format!("`{name}` is given more arguments than it takes");
                return Err(failure(&self.sources(), Some(used.line), &cause)
                    .fix(format!("It is called as `{name}({})`.", names.join(", "))));
            }
        }
        Ok(())
    }

    pub fn sources(&self) -> Vec<&Source> {
        std::iter::once(&self.source).chain(&self.required).collect()
    }

    /// Whether the script or a file that it requires names this global.
    pub fn uses(&self, global: &str) -> bool {
        !self.uses_of(global).is_empty()
    }

    pub fn uses_of(&self, global: &str) -> &[Use] {
        self.globals.uses_of(global)
    }

    /// The error, placed where the global is first named.
    pub fn at_use_of(&self, global: &str, error: Error) -> Error {
        let line = self.uses_of(global).first().map(|used| used.line);
        Error { place: Some(place(&self.sources(), line)), ..error }
    }

    /// A line of the chunk, as `FILE:LINE`, and the text that stands there.
    pub fn line(&self, line: usize) -> (String, String) {
        let (source, line) = file_and_line(&self.sources(), line);
        let file = source.path.file_name().unwrap_or_default().to_string_lossy();
        let text = source.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        (printable(&format!("{file}:{line}")), printable(text.trim()))
    }

    /// The same in a few words.
    pub fn quoted(&self, line: usize) -> String {
        let (place, text) = self.line(line);
        format!("{place} {}", shortened(&text, 60))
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
        Err(failure(&self.sources(), Some(*line), &cause).fix(OUTSIDE_THE_STATE))
    }

    pub fn explain(&self, error: &mlua::Error, circumstances: &Circumstances) -> Error {
        explain(&self.sources(), error, circumstances)
    }
}

/// `line` is one of the chunk that the `sources` make up.
fn file_and_line<'a>(sources: &[&'a Source], mut line: usize) -> (&'a Source, usize) {
    let mut file = 0;
    while file + 1 < sources.len() && line > lines_taken(&sources[file].text) {
        line -= lines_taken(&sources[file].text);
        file += 1;
    }
    (sources[file], line)
}

fn place(sources: &[&Source], line: Option<usize>) -> String {
    match line.map(|line| file_and_line(sources, line)) {
        Some((source, line)) => source.place_of_line(Some(line)),
        None => sources[0].place_of_line(None),
    }
}

fn failure(sources: &[&Source], line: Option<usize>, cause: &str) -> Error {
    let cause = printable(&cause.chars().take(500).collect::<String>());
    let place = Some(place(sources, line));
    Error { place, ..Error::failure(format!("the script failed: {cause}")) }
}

/// The line and the rest of `12: message`.
fn located(text: &str) -> Option<(usize, &str)> {
    let (line, rest) = text.split_once(':')?;
    Some((line.parse().ok()?, rest.trim_start()))
}

fn explain(sources: &[&Source], mut error: &mlua::Error, circumstances: &Circumstances) -> Error {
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
    let failure = |cause: &str| failure(sources, line, cause);
    match circumstances.doing.as_str() {
        _ if cause == "not enough memory" => failure(OUT_OF_MEMORY),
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
