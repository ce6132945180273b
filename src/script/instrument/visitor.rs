//! Walks a script's syntax tree, and lists what is to be added where.

use std::collections::BTreeMap;
use std::ops::Range;

use full_moon::ast::luau::TypeFunction;
use full_moon::ast::{
    Block, Call, Expression, Field, FunctionArgs, FunctionBody, FunctionCall, GenericFor, Index,
    NumericFor, Parameter, Prefix, Repeat, Stmt, Suffix, Var, VarExpression, While,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use rustc_hash::FxHashMap;

use super::scopes::Scopes;
use super::{Edit, Globals, OuterWrite};

/// In all text to insert, `$` stands for the prefix of our own names.
const COUNT_STEP: &str = "$run.steps -= 1 if $run.steps <= 0 then $more_steps() end";

/// A loop counts its rounds in a local of its function, which is far quicker, and passes them on 16 at a time.
const START_COUNT: &str = "local $rounds = 8";
const COUNT_ROUND: &str = "$rounds -= 1 if $rounds <= 0 then $rounds = 16 \
    $run.steps -= 16 if $run.steps <= 0 then $more_steps() end end";

/// The functions of `table` that change their first argument.
const CHANGE_A_TABLE: [&str; 4] = ["insert", "remove", "sort", "clear"];
/// Those that change no table.
const ONLY_READ: [&str; 7] = ["clone", "concat", "create", "find", "isfrozen", "pack", "unpack"];

/// The calls whose result a loop can go through as it is.
const IN_ORDER: [&str; 7] =
    ["ipairs", "cards_in", "kinds_in", "for_sale", "peek", "reveal", "seats_in"];

/// The places that a list starts with, if it is seen to grow: within at most one loop, and within more.
const ROOM: [usize; 2] = [8, 32];

/// The order of edits at one byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Loop,
    Registration,
    Check,
    Rewrite,
}

struct Function {
    number: usize,
    /// The byte at which its first statement starts.
    start: Option<usize>,
    /// The variable that `local function` declared for it.
    variable: Option<usize>,
    /// Of functions that could be the script's own.
    calls: isize,
    /// Whether it can change any table, or a variable that is not its own.
    writes: bool,
    writes_outside: bool,
    has_loops: bool,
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
    /// The loops that enclose the node being visited.
    loops: usize,
    /// For each numeric `for` among those, its variable if it counts up from 1.
    counters: Vec<Option<String>>,
    edits: Vec<(Purpose, Edit)>,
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

    /// The statement at this byte has this number.
    pub fn note_reaching(&mut self, byte: usize, number: usize) {
        self.insert(
            byte,
            Purpose::Check,
            format!("if not $run.reached[{number}] then $run.reach({number}) end"),
        );
    }

    /// The edits in the order of their bytes, the globals, and the outer writes.
    pub fn finish(mut self) -> (Vec<Edit>, Globals, Vec<OuterWrite>) {
        self.register_variables();
        self.edits.sort_by_key(|(purpose, edit)| (edit.bytes.start, *purpose));
        let can_run = |around: &[usize]| around.iter().all(|&f| self.scopes.variables[f].is_used);
        let outer_writes = self.outer_writes.into_iter().filter(|(_, around)| can_run(around));
        (
            self.edits.into_iter().map(|(_, edit)| edit).collect(),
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
            self.edits.push((Purpose::Registration, Edit { bytes: byte..byte, text }));
        }
    }

    fn insert(&mut self, byte: usize, purpose: Purpose, text: impl Into<String>) {
        self.replace(byte..byte, purpose, text);
    }

    fn replace(&mut self, bytes: Range<usize>, purpose: Purpose, text: impl Into<String>) {
        if self.type_functions == 0 {
            self.edits.push((purpose, Edit { bytes, text: text.into() }));
        }
    }

    /// Whether it is a call of one of these globals, and no more.
    fn calls(&self, call: &FunctionCall, globals: &[&str]) -> bool {
        call.suffixes().count() == 1
            && globals.iter().any(|global| self.is_global(call.prefix(), global))
    }

    /// Luau makes a list anew each time that it doubles.
    fn make_room(&mut self, list: &TokenReference) {
        let Some(variable) = self.scopes.find(&name_of(list)) else { return };
        let variable = &mut self.scopes.variables[variable];
        let room = ROOM[usize::from(self.loops > variable.loops + 1)];
        for (byte, entries) in std::mem::take(&mut variable.list_ends) {
            if entries < room {
                let (comma, spare) =
                    (if entries > 0 { ", " } else { "" }, vec!["nil"; room - entries]);
                self.insert(byte, Purpose::Check, format!("{comma}{}", spare.join(", ")));
            }
        }
    }

    /// `list[place] = …` makes a list grow, if `place` is the variable of a loop that counts up from 1.
    fn make_room_for(&mut self, target: &Var) {
        let Var::Expression(path) = target else { return };
        if let (Prefix::Name(list), [Suffix::Index(Index::Brackets { expression, .. })]) =
            (path.prefix(), &Vec::from_iter(path.suffixes())[..])
            && let Expression::Var(Var::Name(place)) = &**expression
            && self.counters.contains(&Some(name_of(place)))
        {
            self.make_room(list);
        }
    }

    /// A loop's body starts at this byte.
    fn enter_loop(&mut self, byte: usize) {
        self.loops += 1;
        self.functions.last_mut().into_iter().for_each(|function| function.has_loops = true);
        self.insert(
            byte,
            Purpose::Loop,
            if self.functions.is_empty() { COUNT_STEP } else { COUNT_ROUND },
        );
    }

    /// A `tell` with a fixed number of values is called only if anyone listens.
    fn quieten(&mut self, call: &FunctionCall) {
        let Some(Suffix::Call(Call::AnonymousCall(given))) = call.suffixes().next() else { return };
        let FunctionArgs::Parentheses { parentheses, arguments } = &**given else { return };
        if self.calls(call, &["tell"])
            && arguments.len() <= 8
            && arguments.iter().last().is_some_and(is_one_value)
        {
            let values = Vec::from_iter((0..arguments.len()).map(|place| format!("$value{place}")))
                .join(", ");
            let (opening, closing) = parentheses.tokens();
            self.replace(
                before(call)..after(opening),
                Purpose::Rewrite,
                format!("do local {values} ="),
            );
            let told = format!("if $run.told then tell({values}) end end");
            self.replace(before(closing)..after(closing), Purpose::Rewrite, told);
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
        self.make_room_for(target);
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

/// Whether a call that starts with this global is of one of the engine's or Luau's own functions, and
/// of none that could call the script's.
fn never_calls_back(global: &TokenReference, call: &FunctionCall) -> bool {
    match (&*name_of(global), &Vec::from_iter(call.suffixes())[..]) {
        ("require", _) => false,
        (_, [Suffix::Call(Call::AnonymousCall(_))]) => true,
        ("math" | "bit32", [Suffix::Index(_), Suffix::Call(_)]) => true,
        ("table", [Suffix::Index(Index::Dot { name, .. }), Suffix::Call(_)]) => {
            ONLY_READ.iter().chain(&["insert", "remove"]).any(|&known| known == name_of(name))
        }
        _ => false,
    }
}

fn is_one_value(expression: &Expression) -> bool {
    match expression {
        Expression::FunctionCall(_) | Expression::TypeAssertion { .. } => false,
        Expression::Symbol(symbol) => name_of(symbol) != "...",
        _ => true,
    }
}

/// Of each list such as `{ a, b }` that the value may be: the byte of its closing brace, and its length.
fn list_ends(value: &Expression) -> Vec<(usize, usize)> {
    let table = match value {
        Expression::TableConstructor(table) => table,
        Expression::IfExpression(choice) => {
            return [choice.if_expression(), choice.else_expression()].map(list_ends).concat();
        }
        _ => return Vec::new(),
    };
    let is_entry = |field: &Field| matches!(field, Field::NoKey(entry) if is_one_value(entry));
    let has_last_comma = table.fields().last().is_some_and(|last| last.punctuation().is_some());
    let is_plain = table.fields().iter().all(is_entry) && !has_last_comma;
    Vec::from_iter(is_plain.then(|| (before(table.braces().tokens().1), table.fields().len())))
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
            Stmt::FunctionCall(call) => self.quieten(call),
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
        let (names, values) = match statement {
            Stmt::LocalAssignment(locals) => (locals.names(), locals.expressions()),
            Stmt::ConstAssignment(constants) => (constants.names(), constants.expressions()),
            _ => return,
        };
        let mut values = values.iter();
        for name in names {
            let variable = self.declare(name);
            let variable = &mut self.scopes.variables[variable];
            (variable.list_ends, variable.loops) =
                (values.next().map_or(Vec::new(), list_ends), self.loops);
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
            function.calls += 1;
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        if let Prefix::Name(name) = call.prefix()
            && self.scopes.find(&name_of(name)).is_none()
        {
            self.globals.note(name, Some(call), !self.functions.is_empty());
            if let Some(function) =
                self.functions.last_mut().filter(|_| never_calls_back(name, call))
            {
                function.calls -= 1;
            }
        }
        let Some(called) = self.of_library(call.prefix(), call.suffixes().next()) else { return };
        self.loose_libraries -= 1;
        if let (Some(Var::Name(list)), "insert") = (first_argument(call), &*called) {
            self.make_room(list);
        }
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
            calls: 0,
            writes: false,
            writes_outside: false,
            has_loops: false,
        });
    }

    /// A function that calls none of the script's cannot recurse, so it need not count as a step.
    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        let function = self.functions.pop().expect("it was entered");
        let Some(start) = function.start else { return };
        if function.has_loops {
            self.insert(start, Purpose::Loop, START_COUNT);
        }
        if function.calls > 0 {
            self.insert(start, Purpose::Loop, COUNT_STEP);
        }
        if function.writes {
            self.insert(
                start,
                Purpose::Loop,
                "if $run.doing > 0 and not $run.frozen then $protect() end",
            );
        }
        if function.writes_outside {
            let entered = format!("if $loading then $entered({}) end", function.number);
            self.insert(start, Purpose::Registration, entered);
        }
    }

    fn visit_while(&mut self, repetition: &While) {
        self.enter_loop(after(repetition.do_token()));
    }

    fn visit_repeat(&mut self, repetition: &Repeat) {
        self.enter_loop(after(repetition.repeat_token()));
        self.untils.insert(repetition.block(), before(repetition.until_token()));
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.loops -= 1;
        self.scopes.close();
    }

    fn visit_while_end(&mut self, _: &While) {
        self.loops -= 1;
    }

    fn visit_numeric_for_end(&mut self, _: &NumericFor) {
        self.loops -= 1;
        self.counters.pop();
    }

    fn visit_generic_for_end(&mut self, _: &GenericFor) {
        self.loops -= 1;
    }

    fn visit_numeric_for(&mut self, repetition: &NumericFor) {
        self.enter_loop(after(repetition.do_token()));
        self.heads.insert(repetition.block(), vec![name_of(repetition.index_variable())]);
        let starts_at_1 =
            matches!(repetition.start(), Expression::Number(first) if name_of(first) == "1");
        let counts_up = starts_at_1 && repetition.step().is_none();
        self.counters.push(counts_up.then(|| name_of(repetition.index_variable())));
    }

    /// `$in_order` may give a list of keys and their table, and the loop then looks each value up.
    fn visit_generic_for(&mut self, repetition: &GenericFor) {
        let names = Vec::from_iter(repetition.names().iter().map(name_of));
        let is_in_order = matches!(
            repetition.expressions().iter().next(),
            Some(Expression::FunctionCall(call)) if self.calls(call, &IN_ORDER)
        );
        if !is_in_order {
            let head = before(repetition.for_token())..after(repetition.in_token());
            self.replace(
                head,
                Purpose::Rewrite,
                "do local $over, $subject, $start, $keyed = $in_order(",
            );
            let value = names.get(1).map_or("$value", String::as_str);
            let key = if names[0] == value { "$key" } else { &names[0] };
            let further: String = names.iter().skip(2).map(|name| format!(", {name}")).collect();
            let opening = format!(
                ") for {key}, {value}{further} in $over, $subject, $start do if $keyed then \
                {key}, {value} = {value}, $keyed[{value}] if {value} == nil then continue end end"
            );
            let token = repetition.do_token();
            self.replace(before(token)..after(token), Purpose::Rewrite, opening);
            self.insert(after(repetition.end_token()), Purpose::Loop, "end");
        }
        self.enter_loop(after(repetition.do_token()));
        self.heads.insert(repetition.block(), names);
    }

    fn visit_type_function(&mut self, _: &TypeFunction) {
        self.type_functions += 1;
    }

    fn visit_type_function_end(&mut self, _: &TypeFunction) {
        self.type_functions -= 1;
    }
}
