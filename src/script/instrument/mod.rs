//! Adds to a script the checks that keep its meaning the same however it is played.
//!
//! - Each loop round and each call counts as a step.
//! - Each loop over a table takes its order from `runtime/tables.luau`.
//! - Each function that can change a table first has the state frozen, if a strategy has called it.
//! - Each variable that may outlive the loading of the script is registered, so that its tables
//!   can be frozen, and an assignment to it afterwards is an error.
//!
//! Nothing is added that holds a line break, so Luau's errors keep the script's own lines.

mod mentions;
mod scopes;
#[cfg(test)]
mod tests;
mod visitor;

use std::collections::BTreeSet;

use full_moon::visitors::Visitor;

pub use mentions::Mentions;
use visitor::Instrumenter;

/// The parser recurses, and Luau has already refused what is nested more than 1,000 deep.
const STACK_BYTES: usize = 256 << 20;

pub struct Instrumented {
    /// A chunk that takes the hooks of `runtime/guards.luau`. It returns a function that starts a
    /// call, one that ends the loading, and the script itself as a function.
    pub text: String,
    /// The globals that the script names.
    pub globals: BTreeSet<String>,
    pub mentions: Mentions,
    pub outer_writes: Vec<OuterWrite>,
}

/// A statement in a function that changes a variable from outside all functions, or its table.
/// That is an error, unless the function is one that runs as the script is loaded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OuterWrite {
    pub variable: String,
    pub line: usize,
    /// The number that the function gives to the hook `entered`.
    pub function: usize,
}

/// For a script that Luau compiles. An error has the line that could not be read, and why.
pub fn instrument(script: &str) -> Result<Instrumented, (Option<usize>, String)> {
    std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(STACK_BYTES);
        let parser = parser
            .spawn_scoped(scope, || parse_and_instrument(script))
            .map_err(|error| (None, error.to_string()))?;
        parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn parse_and_instrument(script: &str) -> Result<Instrumented, (Option<usize>, String)> {
    let tree = full_moon::parse(script).map_err(|errors| {
        (Some(errors[0].range().0.line()), errors[0].error_message().into_owned())
    })?;
    // No name of the script's starts with this, so it can neither reach nor hide the hooks.
    let prefix = (0..)
        .map(|number| format!("_pt{number}_"))
        .find(|prefix| !script.contains(prefix))
        .expect("a script is finite");
    let mut instrumenter = Instrumenter::new(&prefix);
    instrumenter.visit_ast(&tree);
    let protect_now =
        if instrumenter.hides_writes() { "if reading then $protect() end" } else { "" };
    let (insertions, globals, outer_writes) = instrumenter.finish();

    let mut text = format!(
        "local $keep, $entered, $assign, $assign_global, $in_order, $more_steps, $freeze_state = ... \
        local $steps, $loading, $reading = 1, true, false \
        local function $protect() $reading = false $freeze_state() end \
        return function(steps, reading) $steps, $reading = steps, reading {protect_now} end, \
        function() $loading = false end, \
        function(...) "
    )
    .replace('$', &prefix);
    let mut copied = 0;
    for (byte, insertion) in insertions {
        text.extend([&script[copied..byte], " ", &insertion, " "]);
        copied = byte;
    }
    text.extend([&script[copied..], "\nend"]);
    let mut mentions = Mentions::default();
    mentions.visit_ast(&tree);
    Ok(Instrumented { text, globals, mentions, outer_writes })
}
