//! The names and texts in a script, which show what it expects of its card file.

use std::collections::BTreeSet;

use full_moon::ast::{BinOp, Expression, Index, Suffix, Var};
use full_moon::tokenizer::{Token, TokenType};
use full_moon::visitors::Visitor;

#[derive(Debug, Default)]
pub struct Mentions {
    /// Every name and every text.
    words: BTreeSet<String>,
    /// Each text that something is compared with, and that thing's field if it is written as one.
    comparisons: BTreeSet<(String, Option<String>)>,
}

impl Mentions {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether it has `x.field == "text"`, in any letter case, or such a test that could be of that field.
    pub fn compares(&self, field: &str, text: &str) -> bool {
        let has = |field| self.comparisons.contains(&(text.to_lowercase(), field));
        has(Some(field.into())) || (!text.is_empty() && has(None))
    }
}

fn literal(token: &Token) -> Option<String> {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => Some(literal.to_string()),
        _ => None,
    }
}

fn text_of(expression: &Expression) -> Option<String> {
    match expression {
        Expression::String(token) => literal(token.token()),
        _ => None,
    }
}

fn field_of(expression: &Expression) -> Option<String> {
    let Expression::Var(Var::Expression(path)) = expression else { return None };
    match path.suffixes().last()? {
        Suffix::Index(Index::Dot { name, .. }) => Some(name.token().to_string()),
        Suffix::Index(Index::Brackets { expression, .. }) => text_of(expression),
        _ => None,
    }
}

impl Visitor for Mentions {
    fn visit_identifier(&mut self, name: &Token) {
        self.words.insert(name.to_string());
    }

    fn visit_string_literal(&mut self, text: &Token) {
        self.words.extend(literal(text));
    }

    fn visit_expression(&mut self, expression: &Expression) {
        if let Expression::BinaryOperator {
            lhs,
            binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_),
            rhs,
        } = expression
        {
            for (text, other) in [(lhs, rhs), (rhs, lhs)] {
                self.comparisons
                    .extend(text_of(text).map(|text| (text.to_lowercase(), field_of(other))));
            }
        }
    }
}
