//! The names and texts in a script, which show what it expects of its card file.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::luau::{ElseIfExpression, IfExpression};
use full_moon::ast::{
    Assignment, BinOp, Call, ElseIf, Expression, Field, FunctionArgs, FunctionCall, If, Index,
    Prefix, Suffix, UnOp, Var, VarExpression, While,
};
use full_moon::node::Node;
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
    fields: BTreeMap<String, FieldUse>,
    /// Each name that is followed by a key in brackets, and whether that is always a plain number.
    indexed: BTreeMap<String, bool>,
    /// Each variable by which a row of a sheet is found, as `name` in `cards[name]`.
    row_keys: BTreeSet<String>,
    /// The variable and the field of each call such as `add("supply", name, cards[name].supply)`.
    copies: BTreeSet<(String, String)>,
}

/// What a script does with the fields of one name, whichever table they are of.
#[derive(Debug, Clone, Copy, Default)]
pub struct FieldUse {
    reads: isize,
    /// How many of the reads are conditions, as in `if card.flying`.
    conditions: isize,
    /// How many of those only guard another read, as in `card.bonus and card.bonus > 0`.
    guards: isize,
    /// It stands beside `..`, or a method of it is called, which `true` and `false` do not allow.
    pub is_text: bool,
    /// The script has a field of its own with this name.
    pub is_written: bool,
}

impl FieldUse {
    pub fn is_read(self) -> bool {
        self.reads > 0
    }

    pub fn is_a_condition(self) -> bool {
        self.conditions > self.guards
    }

    pub fn is_only_a_condition(self) -> bool {
        self.is_a_condition() && self.reads == self.conditions
    }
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
        (is_loose && !text.is_empty() && self.use_of(field).conditions == 0)
            || self.comparisons.contains(&(text, field.into()))
    }

    /// Whether it has `name[1]` or the like, and never a key that is worked out, as in `name[seat]`.
    pub fn indexes_only_by_number(&self, name: &str) -> bool {
        self.indexed.get(name) == Some(&true)
    }

    /// Whether the field says how many copies of a sheet's card are added to a pile.
    pub fn counts_copies_by(&self, field: &str) -> bool {
        self.copies.iter().any(|(card, count)| count == field && self.row_keys.contains(card))
    }

    pub fn use_of(&self, field: &str) -> FieldUse {
        self.fields.get(field).copied().unwrap_or_default()
    }

    fn note(&mut self, field: Option<String>, change: impl FnOnce(&mut FieldUse)) {
        if let Some(field) = field {
            change(self.fields.entry(field).or_default());
        }
    }

    fn count_loose(&mut self, text: Option<String>, times: isize) {
        if let Some(text) = text {
            *self.loose_texts.entry(text.to_lowercase()).or_default() += times;
        }
    }

    fn note_condition(&mut self, condition: &Expression) {
        self.note_guard(condition, None);
    }

    /// `guarded` is worked out only if `condition` holds. The left of an `and` is noted when that is visited.
    fn note_guard(&mut self, condition: &Expression, guarded: Option<&Expression>) {
        match condition {
            Expression::Parentheses { expression, .. } => self.note_guard(expression, guarded),
            Expression::BinaryOperator { binop: BinOp::And(_), rhs, .. } => {
                self.note_guard(rhs, guarded);
            }
            Expression::BinaryOperator { lhs, binop: BinOp::Or(_), rhs } => {
                self.note_guard(lhs, guarded);
                self.note_guard(rhs, guarded);
            }
            other => {
                let Some(field) = field_of(other) else { return };
                let mut later = guarded.into_iter().flat_map(Node::tokens);
                let is_a_guard = later.any(|token| token.token().to_string() == field);
                self.note(Some(field), |used| {
                    used.conditions += 1;
                    used.guards += isize::from(is_a_guard);
                });
            }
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
    last_field(path)
}

fn last_field(path: &VarExpression) -> Option<String> {
    field_in(path.suffixes().last()?)
}

fn field_in(suffix: &Suffix) -> Option<String> {
    match suffix {
        Suffix::Index(Index::Dot { name, .. }) => Some(name.token().to_string()),
        Suffix::Index(Index::Brackets { expression, .. }) => text_of(expression),
        _ => None,
    }
}

fn variable(expression: &Expression) -> Option<String> {
    let Expression::Var(Var::Name(name)) = expression else { return None };
    Some(name.token().to_string())
}

/// The variable that has the card in a call of `add`, and the field that has its copies, unless that is another card's.
fn copies_added(call: &FunctionCall) -> Option<(String, String)> {
    let (Prefix::Name(name), Some(Suffix::Call(Call::AnonymousCall(arguments)))) =
        (call.prefix(), call.suffixes().next())
    else {
        return None;
    };
    let FunctionArgs::Parentheses { arguments, .. } = &**arguments else { return None };
    let [_, card, Expression::Var(Var::Expression(copies))] = Vec::from_iter(arguments.iter())[..]
    else {
        return None;
    };
    let card = variable(card).filter(|_| name.token().to_string() == "add")?;
    let is_its_own = copies.suffixes().all(|suffix| match suffix {
        Suffix::Index(Index::Brackets { expression, .. }) => {
            variable(expression).is_none_or(|key| key == card)
        }
        _ => true,
    });
    Some((card, last_field(copies).filter(|_| is_its_own)?))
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
            self.note(Some(key.token().to_string()), |used| used.is_written = true);
        }
    }

    fn visit_suffix(&mut self, suffix: &Suffix) {
        self.note(field_in(suffix), |used| used.reads += 1);
    }

    fn visit_var_expression(&mut self, path: &VarExpression) {
        let first = match path.prefix() {
            Prefix::Name(name) => Some(name.token().to_string()),
            _ => None,
        };
        let is_of_a_sheet = matches!(first.as_deref(), Some("cards" | "sheets"));
        let owners = std::iter::once(first).chain(path.suffixes().map(field_in));
        for (owner, suffix) in owners.zip(path.suffixes()) {
            let (Some(owner), Suffix::Index(Index::Brackets { expression, .. })) = (owner, suffix)
            else {
                continue;
            };
            *self.indexed.entry(owner).or_insert(true) &=
                matches!(**expression, Expression::Number(_));
            self.row_keys.extend(variable(expression).filter(|_| is_of_a_sheet));
        }
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        for target in assignment.variables() {
            let Var::Expression(path) = target else { continue };
            self.note(last_field(path), |used| {
                used.reads -= 1;
                used.is_written = true;
            });
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.copies.extend(copies_added(call));
        for (owner, next) in call.suffixes().zip(call.suffixes().skip(1)) {
            if matches!(next, Suffix::Call(Call::MethodCall(_))) {
                self.note(field_in(owner), |used| used.is_text = true);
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
            Expression::UnaryOperator { unop: UnOp::Not(_), expression } => {
                self.note_condition(expression);
            }
            Expression::BinaryOperator { lhs, binop: BinOp::And(_), rhs } => {
                self.note_guard(lhs, Some(rhs));
            }
            Expression::BinaryOperator { lhs, binop: BinOp::TwoDots(_), rhs } => {
                for side in [lhs, rhs] {
                    self.count_loose(text_of(side), -1);
                    self.note(field_of(side), |used| used.is_text = true);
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
