//! Adds to a script the checks that keep its meaning the same however it is played.
//!
//! - Each loop round counts as a step, to the nearest 16 in a call, and so does each call of a function that could recurse.
//! - Each loop over a table takes its order from `runtime/tables.luau`.
//! - Each function that can change a table first has the state frozen, if a strategy has called it.
//! - Each variable that may outlive the loading of the script is registered, so that its tables
//!   can be frozen, and an assignment to it afterwards is an error.
//!
//! For speed, `tell` is not called where nobody listens, though its values are worked out, and a list
//! that is seen to grow starts with room.
//!
//! Nothing is added that holds a line break, so Luau's errors keep the script's own lines. The files
//! that it requires follow it in the same chunk, and their lines are counted on from its own.

mod globals;
mod mentions;
mod scopes;
mod statements;
#[cfg(test)]
mod tests;
mod visitor;

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::Lexer;
use full_moon::visitors::Visitor;

pub use globals::{Argument, Globals, Use};
pub use mentions::{FieldUse, Mentions};
pub use statements::Statement;
use statements::Statements;
use visitor::Instrumenter;

use crate::game::Digest;

/// The parser recurses, and Luau has already refused what is nested more than 1,000 deep.
const STACK_BYTES: usize = 256 << 20;

pub struct Instrumented {
    /// A chunk that takes the hooks of `runtime/guards.luau`. It returns a function that ends the
    /// loading, the script itself as a function, and whether any of its calls could be a write.
    pub text: String,
    pub globals: Globals,
    pub mentions: Mentions,
    pub tokens: Digest,
    pub outer_writes: Vec<OuterWrite>,
    /// Those that note that they are reached, by their numbers.
    pub statements: Option<Vec<Statement>>,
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

/// Our text in the place of these bytes, which are mostly none. `$` stands for the prefix of our own names.
struct Edit {
    bytes: Range<usize>,
    text: String,
}

/// The line that could not be read, and why.
type Unreadable = (Option<usize>, String);

/// How many of the chunk's lines a file takes.
pub fn lines_taken(text: &str) -> usize {
    text.matches('\n').count() + 1
}

/// Makes one chunk of a script and the files that it requires.
#[derive(Default)]
pub struct Linker {
    /// For each file, in the order of their bytes.
    edits: Vec<Vec<Edit>>,
    lines: usize,
    functions: usize,
    hides_writes: bool,
    globals: Globals,
    mentions: Mentions,
    tokens: Digest,
    outer_writes: Vec<OuterWrite>,
    statements: Option<Vec<Statement>>,
}

impl Linker {
    /// If it `covers`, each statement notes that it is reached.
    pub fn new(covers: bool) -> Self {
        Self { statements: covers.then(Vec::new), ..Self::default() }
    }

    /// Adds a file that Luau compiles, the script first. Gives its calls of `require`, by its own lines.
    pub fn add(&mut self, text: &str) -> Result<Vec<Use>, Unreadable> {
        std::thread::scope(|scope| {
            let parser = std::thread::Builder::new().stack_size(STACK_BYTES);
            let parser = parser
                .spawn_scoped(scope, || self.parse(text))
                .map_err(|error| (None, error.to_string()))?;
            parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn parse(&mut self, text: &str) -> Result<Vec<Use>, Unreadable> {
        let tree = full_moon::parse(text).map_err(|errors| {
            (Some(errors[0].range().0.line()), errors[0].error_message().into_owned())
        })?;
        self.mentions.visit_ast(&tree);
        let tokens = Lexer::new(text, LuaVersion::new()).collect().unwrap();
        for token in tokens.iter().filter(|token| !token.token_type().is_trivia()) {
            self.tokens =
                self.tokens.with_bytes(token.to_string().replace("\r\n", "\n").as_bytes());
        }
        let mut instrumenter = Instrumenter::after(self.functions);
        instrumenter.visit_ast(&tree);
        self.hides_writes |= instrumenter.hides_writes();
        self.functions = instrumenter.functions_met;
        if let Some(all) = &mut self.statements {
            let mut statements = Statements::after(self.lines);
            statements.visit_ast(&tree);
            for statement in statements.found {
                instrumenter.note_reaching(statement.byte, all.len());
                all.push(statement);
            }
        }
        let (edits, globals, outer_writes) = instrumenter.finish();
        let calls = globals.uses_of("require").iter().filter(|used| used.arguments.is_some());
        let calls = calls.cloned().collect();
        self.edits.push(edits);
        self.globals.append(globals, self.lines);
        let moved = |write: OuterWrite| OuterWrite { line: self.lines + write.line, ..write };
        self.outer_writes.extend(outer_writes.into_iter().map(moved));
        self.lines += lines_taken(text);
        Ok(calls)
    }

    /// This call in a file is to give what the `required` one returns.
    pub fn resolve(&mut self, file: usize, call: &Use, required: usize) {
        let edits = &mut self.edits[file];
        let place = edits.partition_point(|edit| edit.bytes.start <= call.byte);
        edits.insert(
            place,
            Edit { bytes: call.byte..call.byte, text: format!("$files[{required}].") },
        );
    }

    /// `texts` are those that were added.
    pub fn link(self, texts: &[&str]) -> Instrumented {
        // No name of the script's starts with this, so it can neither reach nor hide the hooks.
        let prefix = (0..)
            .map(|number| format!("_pt{number}_"))
            .find(|prefix| texts.iter().all(|text| !text.contains(prefix)))
            .expect("a script is finite");
        let ours = |code: &str| code.replace('$', &prefix);
        // Native code would take a type that it has not seen for one that no value has, and give way.
        let mut chunk = ours(
            "local $keep, $entered, $assign, $assign_global, $in_order, $more_steps, $protect, $once, $run = ... \
            local $loading, $files = true, {} type Move = any type Card = any ",
        );
        for (file, (text, edits)) in texts.iter().zip(&self.edits).enumerate() {
            let (opening, closing) = match file {
                0 => ("local $script = function(...) ".into(), "\nend "),
                _ => (format!("$files[{file}] = $once(function(...) "), "\nend) "),
            };
            chunk += &ours(&opening);
            let mut copied = 0;
            for Edit { bytes, text: ours_instead } in edits {
                // What would go into a replaced part, such as a type, is left out with it.
                let Some(kept) = text.get(copied..bytes.start) else { continue };
                chunk.extend([kept, " ", &ours(ours_instead), " "]);
                chunk.extend(text[bytes.clone()].matches('\n'));
                copied = bytes.end;
            }
            chunk.extend([&text[copied..], closing]);
        }
        chunk += &ours(&format!(
            "return function() $loading = false end, $script, {}",
            self.hides_writes
        ));
        let Self { globals, mentions, tokens, outer_writes, statements, .. } = self;
        Instrumented { text: chunk, globals, mentions, tokens, outer_writes, statements }
    }
}
