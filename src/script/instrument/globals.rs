//! Where a script names each global, and what it plainly passes to those that it calls.

use std::collections::BTreeMap;

use full_moon::ast::{Call, Expression, FunctionArgs, FunctionCall, Suffix};
use full_moon::tokenizer::{TokenReference, TokenType};

#[derive(Debug, Default)]
pub struct Globals(BTreeMap<String, Vec<Use>>);

/// One place at which a global is named.
#[derive(Debug, Clone)]
pub struct Use {
    pub line: usize,
    /// Where the name starts in its own file.
    pub byte: usize,
    pub is_in_a_function: bool,
    /// `None` if it is not called here.
    pub arguments: Option<Vec<Argument>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Argument {
    Number(f64),
    /// As it is written, with any escapes.
    Text(String),
    /// Known only as the script runs.
    Other,
}

impl Globals {
    pub fn uses_of(&self, global: &str) -> &[Use] {
        self.0.get(global).map_or(&[], Vec::as_slice)
    }

    /// A `call` is noted before the name that it starts with.
    pub(super) fn note(
        &mut self,
        name: &TokenReference,
        call: Option<&FunctionCall>,
        is_in_a_function: bool,
    ) {
        let start = name.token().start_position();
        let uses = self.0.entry(name.token().to_string()).or_default();
        if uses.last().is_none_or(|last| last.byte != start.bytes()) {
            let arguments = call.and_then(arguments);
            uses.push(Use { line: start.line(), byte: start.bytes(), is_in_a_function, arguments });
        }
    }

    /// Takes in those of a file that comes after so many lines.
    pub(super) fn append(&mut self, other: Self, lines_before: usize) {
        for (name, uses) in other.0 {
            let moved = uses.into_iter().map(|used| Use { line: lines_before + used.line, ..used });
            self.0.entry(name).or_default().extend(moved);
        }
    }
}

fn arguments(call: &FunctionCall) -> Option<Vec<Argument>> {
    let Suffix::Call(Call::AnonymousCall(given)) = call.suffixes().next()? else { return None };
    let argument = |expression: &Expression| match expression {
        Expression::Number(token) | Expression::String(token) => literal(token),
        _ => Argument::Other,
    };
    Some(match &**given {
        FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(argument).collect(),
        FunctionArgs::String(token) => vec![literal(token)],
        _ => vec![Argument::Other],
    })
}

fn literal(token: &TokenReference) -> Argument {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => Argument::Text(literal.to_string()),
        TokenType::Number { text } => text.parse().map_or(Argument::Other, Argument::Number),
        _ => Argument::Other,
    }
}
