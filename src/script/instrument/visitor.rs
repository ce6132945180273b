//! Walks a script's syntax tree, and lists what is to be added where.

use std::collections::BTreeMap;

use full_moon::ast::luau::TypeFunction;
use full_moon::ast::{
    Block, Call, Expression, FunctionArgs, FunctionBody, FunctionCall, GenericFor, Index,
    NumericFor, Parameter, Prefix, Repeat, Stmt, Suffix, Var, VarExpression, While,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use rustc_hash::FxHashMap;

use super::scopes::Scopes;
use super::{Globals, OuterWrite};

/// In all text to insert, `$` stands for the prefix of our own names.
const COUNT_STEP: &str = "$steps -= 1 if $steps == 0 then $steps = $more_steps() end";

/// The functions of `table` that change their first argument.
const CHANGE_A_TABLE: [&str; 4] = ["insert", "remove", "sort", "clear"];
/// Those that change no table.
const ONLY_READ: [&str; 7] = ["clone", "concat", "create", "find", "isfrozen", "pack", "unpack"];

/// The order of insertions at one byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Loop,
    Registration,
    Check,
}

struct Function {
    number: usize,
    /// The byte at which its first statement starts.
    start: Option<usize>,
    /// The variable that `local function` declared for it.
    variable: Option<usize>,
    makes_calls: bool,
    /// Whether it can change any table, or a variable that is not its own.
    writes: bool,
    writes_outside: bool,
}

#[derive(Default)]
pub struct Instrumenter {
    scopes: Scopes,
    /// Those that enclose the node being visited, the outermost first.
    functions: Vec<Function>,
    pub functions_met: usize,
    /// The variable for the function that is visited next.
    named_function: Option<usize>,
    /// The parameters or loop variables of blocks that are yet to be visited.
    heads: FxHashMap<*const Block, Vec<String>>,
    /// The `until` of each `repeat` block, whose condition sees the block's variables.
    untils: FxHashMap<*const Block, usize>,
    /// A type function never runs, and may name no variable.
    type_functions: usize,
    insertions: Vec<(usize, Purpose, String)>,
    globals: Globals,
    /// How often `table` is named other than to call one of its functions, or to name one that only reads.
    loose_libraries: isize,
    /// Each with the variables of the named functions around it.
    outer_writes: Vec<(OuterWrite, Vec<usize>)>,
}

fn name_of(token: &TokenReference) -> String {
    token.token().to_string()
}

fn before(node: &impl Node) -> usize {
    node.start_position().expect("a parsed node has a place").bytes()
}

fn after(token: &TokenReference) -> usize {
    token.token().end_position().bytes()
}

/// The bytes at which a block's statements start.
fn starts(block: &Block) -> impl Iterator<Item = usize> {
    block.stmts().map(before).chain(block.last_stmt().map(before))
}

/// The name that `name.a[b]` starts with, unless a call stands between.
fn root_of(target: &Var) -> Option<&TokenReference> {
    match target {
        Var::Name(name) => Some(name),
        Var::Expression(path) => match path.prefix() {
            Prefix::Name(name) if path.suffixes().all(|step| matches!(step, Suffix::Index(_))) => {
                Some(name)
            }
            _ => None,
        },
        _ => None,
    }
}

impl Instrumenter {
    /// For a file whose functions are numbered on from those of earlier ones.
    pub fn after(functions_met: usize) -> Self {
        Self { functions_met, ..Self::default() }
    }

    /// Whether a function such as `table.insert` is kept or passed on, so that any call could be to it.
    pub fn hides_writes(&self) -> bool {
        self.loose_libraries > 0
    }

    /// The insertions in the order of their bytes, the globals, and the outer writes.
    pub fn finish(mut self) -> (Vec<(usize, String)>, Globals, Vec<OuterWrite>) {
        self.register_variables();
        self.insertions.sort_by_key(|&(byte, purpose, _)| (byte, purpose));
        let insertions = self.insertions.into_iter();
        let can_run = |around: &[usize]| around.iter().all(|&f| self.scopes.variables[f].is_used);
        let outer_writes = self.outer_writes.into_iter().filter(|(_, around)| can_run(around));
        (
            insertions.map(|(byte, _, text)| (byte, text)).collect(),
            self.globals,
            outer_writes.map(|(write, _)| write).collect(),
        )
    }

    /// A variable in a function outlives the loading only if that call of the function was part
    /// of it, which `$outer_NAME` remembers.
    fn register_variables(&mut self) {
        let mut by_byte: BTreeMap<usize, (String, Vec<&str>)> = BTreeMap::new();
        for variable in &self.scopes.variables {
            let may_outlive = variable.is_captured || variable.is_top_level;
            let Some(byte) = variable.first_seen_at.filter(|_| may_outlive) else { continue };
            let (flags, names) = by_byte.entry(byte).or_default();
            names.push(&variable.name);
            if variable.is_assigned_by_closure && variable.depth > 0 {
                *flags += &format!("local $outer_{} = $loading ", variable.name);
            }
        }
        for (byte, (flags, names)) in by_byte {
            let names = names.join(", ");
            let text = format!("{flags}if $loading then $keep(function() return {names} end) end");
            self.insertions.push((byte, Purpose::Registration, text));
        }
    }

    fn insert(&mut self, byte: usize, purpose: Purpose, text: impl Into<String>) {
        if self.type_functions == 0 {
            self.insertions.push((byte, purpose, text.into()));
        }
    }

    fn declare(&mut self, name: &TokenReference) -> usize {
        self.scopes.declare(name_of(name), self.functions.len())
    }

    fn is_global(&self, prefix: &Prefix, global: &str) -> bool {
        matches!(prefix, Prefix::Name(name) if name_of(name) == global)
            && self.scopes.find(global).is_none()
    }

    fn read(&mut self, token: &TokenReference) {
        let name = name_of(token);
        let Some(place) = self.scopes.find(&name) else {
            self.loose_libraries += isize::from(name == "table");
            return self.globals.note(token, None, !self.functions.is_empty());
        };
        let variable = &mut self.scopes.variables[place];
        variable.is_used |= self.functions.iter().all(|around| around.variable != Some(place));
        variable.is_captured |= variable.depth < self.functions.len() && self.type_functions == 0;
    }

    /// `statement` is the byte at which the assignment starts.
    fn assign(&mut self, target: &Var, statement: usize) {
        match (target, root_of(target)) {
            (Var::Name(name), _) => self.assign_variable(name, statement),
            (_, Some(root)) => self.note_write(root),
            _ => self.note_any_write(),
        }
    }

    fn assign_variable(&mut self, token: &TokenReference, statement: usize) {
        let name = name_of(token);
        let Some(place) = self.scopes.find(&name) else {
            let check = format!("do $assign_global(\"{name}\") end");
            return self.insert(statement, Purpose::Check, check);
        };
        let variable = &mut self.scopes.variables[place];
        if variable.depth < self.functions.len() {
            variable.is_assigned_by_closure = true;
            let is_outer =
                if variable.depth > 0 { format!("$outer_{name} and ") } else { "".into() };
            let check = format!("if {is_outer}not $loading then $assign(\"{name}\") end");
            self.insert(statement, Purpose::Check, check);
            self.note_write(token);
        }
    }

    fn note_any_write(&mut self) {
        if let Some(function) = self.functions.last_mut() {
            function.writes = true;
        }
    }

    /// This variable, or a table that it leads to, is changed here.
    fn note_write(&mut self, token: &TokenReference) {
        self.note_any_write();
        let variable = name_of(token);
        let is_outer = self
            .scopes
            .find(&variable)
            .is_some_and(|place| self.scopes.variables[place].depth == 0);
        let around = self.functions.iter().filter_map(|function| function.variable).collect();
        if let Some(function) = self.functions.last_mut().filter(|_| is_outer) {
            function.writes_outside = true;
            let line = token.token().start_position().line();
            self.outer_writes
                .push((OuterWrite { variable, line, function: function.number }, around));
        }
    }

    /// The `f` of `table.f`.
    fn of_library(&self, prefix: &Prefix, first: Option<&Suffix>) -> Option<String> {
        match first? {
            Suffix::Index(Index::Dot { name, .. }) if self.is_global(prefix, "table") => {
                Some(name_of(name))
            }
            _ => None,
        }
    }
}

/// The `list` of `table.insert(list, 1)`.
fn first_argument(call: &FunctionCall) -> Option<&Var> {
    let Suffix::Call(Call::AnonymousCall(given)) = call.suffixes().nth(1)? else { return None };
    let FunctionArgs::Parentheses { arguments, .. } = &**given else { return None };
    let Expression::Var(argument) = arguments.iter().next()? else { return None };
    Some(argument)
}

impl Visitor for Instrumenter {
    fn visit_block(&mut self, block: &Block) {
        let until = self.untils.get(&std::ptr::from_ref(block)).copied();
        self.scopes.open(starts(block).chain(until).collect());
        for name in self.heads.remove(&std::ptr::from_ref(block)).unwrap_or_default() {
            self.scopes.declare(name, self.functions.len());
        }
    }

    fn visit_block_end(&mut self, block: &Block) {
        if !self.untils.contains_key(&std::ptr::from_ref(block)) {
            self.scopes.close();
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let start = self.scopes.next_statement();
        match statement {
            Stmt::Assignment(assignment) => {
                assignment.variables().iter().for_each(|target| self.assign(target, start));
            }
            Stmt::CompoundAssignment(assignment) => self.assign(assignment.lhs(), start),
            Stmt::FunctionDeclaration(function) => {
                let names = function.name().names();
                let first = names.iter().next().expect("a function has a name");
                self.read(first);
                if names.len() == 1 && function.name().method_name().is_none() {
                    self.assign_variable(first, start);
                } else {
                    self.note_write(first);
                }
                let receiver = function.name().method_name().map(|_| "self".into());
                self.heads.insert(function.body().block(), Vec::from_iter(receiver));
            }
            Stmt::LocalFunction(function) => {
                self.named_function = Some(self.declare(function.name()));
            }
            Stmt::ConstFunction(function) => {
                self.named_function = Some(self.declare(function.name()));
            }
            _ => {}
        }
    }

    fn visit_stmt_end(&mut self, statement: &Stmt) {
        let names = match statement {
            Stmt::LocalAssignment(locals) => locals.names(),
            Stmt::ConstAssignment(constants) => constants.names(),
            _ => return,
        };
        for name in names {
            self.declare(name);
        }
    }

    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(name) = variable {
            self.read(name);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.read(name);
        }
    }

    fn visit_call(&mut self, _: &Call) {
        if let Some(function) = self.functions.last_mut() {
            function.makes_calls = true;
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        if let Prefix::Name(name) = call.prefix()
            && self.scopes.find(&name_of(name)).is_none()
        {
            self.globals.note(name, Some(call), !self.functions.is_empty());
        }
        let Some(called) = self.of_library(call.prefix(), call.suffixes().next()) else { return };
        self.loose_libraries -= 1;
        match first_argument(call).and_then(root_of) {
            Some(root) if CHANGE_A_TABLE.contains(&&*called) => self.note_write(root),
            _ if ONLY_READ.contains(&&*called) => {}
            _ => self.note_any_write(),
        }
    }

    fn visit_var_expression(&mut self, path: &VarExpression) {
        let named = self.of_library(path.prefix(), path.suffixes().next());
        self.loose_libraries -=
            isize::from(named.is_some_and(|named| ONLY_READ.contains(&&*named)));
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let parameters = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(name) => Some(name_of(name)),
            _ => None,
        });
        self.heads.entry(body.block()).or_default().extend(parameters);
        self.functions_met += 1;
        self.functions.push(Function {
            number: self.functions_met,
            start: starts(body.block()).next(),
            variable: self.named_function.take(),
            makes_calls: false,
            writes: false,
            writes_outside: false,
        });
    }

    /// A function that calls none cannot recurse, so it need not count as a step.
    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        let function = self.functions.pop().expect("it was entered");
        let Some(start) = function.start else { return };
        if function.makes_calls {
            self.insert(start, Purpose::Loop, COUNT_STEP);
        }
        if function.writes {
            self.insert(start, Purpose::Loop, "if $reading then $protect() end");
        }
        if function.writes_outside {
            let entered = format!("if $loading then $entered({}) end", function.number);
            self.insert(start, Purpose::Registration, entered);
        }
    }

    fn visit_while(&mut self, repetition: &While) {
        self.insert(after(repetition.do_token()), Purpose::Loop, COUNT_STEP);
    }

    fn visit_repeat(&mut self, repetition: &Repeat) {
        self.insert(after(repetition.repeat_token()), Purpose::Loop, COUNT_STEP);
        self.untils.insert(repetition.block(), before(repetition.until_token()));
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.scopes.close();
    }

    fn visit_numeric_for(&mut self, repetition: &NumericFor) {
        self.insert(after(repetition.do_token()), Purpose::Loop, COUNT_STEP);
        self.heads.insert(repetition.block(), vec![name_of(repetition.index_variable())]);
    }

    fn visit_generic_for(&mut self, repetition: &GenericFor) {
        let is_ipairs = matches!(
            repetition.expressions().iter().next(),
            Some(Expression::FunctionCall(call)) if self.is_global(call.prefix(), "ipairs")
        );
        if !is_ipairs {
            self.insert(after(repetition.in_token()), Purpose::Loop, "$in_order(");
            self.insert(before(repetition.do_token()), Purpose::Loop, ")");
        }
        self.insert(after(repetition.do_token()), Purpose::Loop, COUNT_STEP);
        self.heads.insert(repetition.block(), repetition.names().iter().map(name_of).collect());
    }

    fn visit_type_function(&mut self, _: &TypeFunction) {
        self.type_functions += 1;
    }

    fn visit_type_function_end(&mut self, _: &TypeFunction) {
        self.type_functions -= 1;
    }
}
