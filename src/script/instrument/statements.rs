//! Lists a file's statements, so that each can note that it has been reached.

use full_moon::ast::{Block, Field, FunctionBody, LastStmt, Prefix, Stmt};
use full_moon::node::Node;
use full_moon::visitors::Visitor;

/// What a script declares under these is for `test`, and is no part of its rules.
const OF_TESTS: [&str; 2] = ["invariants", "examples"];

#[derive(Debug, Clone)]
pub struct Statement {
    pub byte: usize,
    pub line: usize,
    /// The first line of the function that it is in, and 0 outside all.
    pub function: usize,
    /// The byte at which its block starts, and how many blocks enclose it.
    pub block: usize,
    pub depth: usize,
}

/// It leaves out types, and calls of `error`, which are not meant to be reached.
#[derive(Default)]
pub struct Statements {
    pub found: Vec<Statement>,
    /// Those of the chunk before this file.
    lines_before: usize,
    functions: Vec<usize>,
    blocks: Vec<usize>,
    /// How many of the enclosing nodes are left out.
    skipped: usize,
}

fn is_of_tests(field: &Field) -> bool {
    matches!(field, Field::NameKey { key, .. } if OF_TESTS.contains(&&*key.token().to_string()))
}

impl Statements {
    pub fn after(lines_before: usize) -> Self {
        Self { lines_before, ..Self::default() }
    }

    fn add(&mut self, node: &impl Node) {
        let Some(start) = node.start_position().filter(|_| self.skipped == 0) else { return };
        self.found.push(Statement {
            byte: start.bytes(),
            line: self.lines_before + start.line(),
            function: self.functions.last().copied().unwrap_or(0),
            block: self.blocks.last().copied().unwrap_or(0),
            depth: self.blocks.len(),
        });
    }
}

impl Visitor for Statements {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::TypeFunction(_) | Stmt::ExportedTypeFunction(_) => self.skipped += 1,
            Stmt::TypeDeclaration(_) | Stmt::ExportedTypeDeclaration(_) => {}
            Stmt::FunctionCall(call) if matches!(call.prefix(), Prefix::Name(name) if name.token().to_string() == "error") =>
                {}
            _ => self.add(statement),
        }
    }

    fn visit_stmt_end(&mut self, statement: &Stmt) {
        self.skipped -=
            usize::from(matches!(statement, Stmt::TypeFunction(_) | Stmt::ExportedTypeFunction(_)));
    }

    fn visit_last_stmt(&mut self, statement: &LastStmt) {
        self.add(statement);
    }

    fn visit_block(&mut self, block: &Block) {
        self.blocks.push(block.start_position().map_or(0, |start| start.bytes()));
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.blocks.pop();
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.functions
            .push(self.lines_before + body.start_position().map_or(0, |start| start.line()));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.functions.pop();
    }

    fn visit_field(&mut self, field: &Field) {
        self.skipped += usize::from(is_of_tests(field));
    }

    fn visit_field_end(&mut self, field: &Field) {
        self.skipped -= usize::from(is_of_tests(field));
    }
}
