//! The names and texts in a script, which show what it expects of its card file.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::luau::{ElseIfExpression, IfExpression};
use full_moon::ast::{
    BinOp, Call, ElseIf, Expression, Field, FunctionCall, If, Index, Suffix, UnOp, Var, While,
};
use full_moon::tokenizer::{Token, TokenType};
use full_moon::visitors::Visitor;

#[derive(Debug, Default)]
pub struct Mentions {
    /// Every name and every text.
    words: BTreeSet<String>,
    /// Each text, in lower case, that a field is compared with, and that field.
    comparisons: BTreeSet<(String, String)>,
    /// How often each text or key stands, in lower case, other than in those or beside `..`.
    loose_texts: BTreeMap<String, isize>,
    /// The fields that are conditions, as in `if card.flying`.
    conditions: BTreeSet<String>,
    /// The fields that stand beside `..`, or whose methods are called.
    text_fields: BTreeSet<String>,
}

impl Mentions {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether it has `x.field == "text"`, in any letter case, or has that text where it could meet
    /// the field, which is never a condition.
    pub fn expects(&self, field: &str, text: &str) -> bool {
        let text = text.to_lowercase();
        let is_loose = self.loose_texts.get(&text).is_some_and(|&times| times > 0);
        (is_loose && !text.is_empty() && !self.conditions.contains(field))
            || self.comparisons.contains(&(text, field.into()))
    }

    /// Whether it does with the field what cannot be done with `true` or `false`.
    pub fn uses_as_text(&self, field: &str) -> bool {
        self.text_fields.contains(field)
    }

    fn count_loose(&mut self, text: Option<String>, times: isize) {
        if let Some(text) = text {
            *self.loose_texts.entry(text.to_lowercase()).or_default() += times;
        }
    }

    fn note_condition(&mut self, condition: &Expression) {
        match condition {
            Expression::Parentheses { expression, .. } => self.note_condition(expression),
            Expression::BinaryOperator { lhs, binop: BinOp::And(_) | BinOp::Or(_), rhs } => {
                self.note_condition(lhs);
                self.note_condition(rhs);
            }
            other => self.conditions.extend(field_of(other)),
        }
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
    field_in(path.suffixes().last()?)
}

fn field_in(suffix: &Suffix) -> Option<String> {
    match suffix {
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
        self.count_loose(literal(text), 1);
    }

    fn visit_field(&mut self, field: &Field) {
        if let Field::NameKey { key, .. } = field {
            self.count_loose(Some(key.token().to_string()), 1);
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        for (owner, next) in call.suffixes().zip(call.suffixes().skip(1)) {
            if matches!(next, Suffix::Call(Call::MethodCall(_))) {
                self.text_fields.extend(field_in(owner));
            }
        }
    }

    fn visit_if(&mut self, branch: &If) {
        self.note_condition(branch.condition());
    }

    fn visit_else_if(&mut self, branch: &ElseIf) {
        self.note_condition(branch.condition());
    }

    fn visit_if_expression(&mut self, branch: &IfExpression) {
        self.note_condition(branch.condition());
    }

    fn visit_else_if_expression(&mut self, branch: &ElseIfExpression) {
        self.note_condition(branch.condition());
    }

    fn visit_while(&mut self, repetition: &While) {
        self.note_condition(repetition.condition());
    }

    fn visit_expression(&mut self, expression: &Expression) {
        match expression {
            Expression::UnaryOperator { unop: UnOp::Not(_), expression: condition }
            | Expression::BinaryOperator { lhs: condition, binop: BinOp::And(_), .. } => {
                self.note_condition(condition);
            }
            Expression::BinaryOperator { lhs, binop: BinOp::TwoDots(_), rhs } => {
                for side in [lhs, rhs] {
                    self.count_loose(text_of(side), -1);
                    self.text_fields.extend(field_of(side));
                }
            }
            Expression::BinaryOperator {
                lhs,
                binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_),
                rhs,
            } => {
                for (one, other) in [(lhs, rhs), (rhs, lhs)] {
                    if let Some((text, field)) = text_of(one).zip(field_of(other)) {
                        self.comparisons.insert((text.to_lowercase(), field));
                        self.count_loose(Some(text), -1);
                    }
                }
            }
            _ => {}
        }
    }
}
