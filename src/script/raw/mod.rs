//! Luau's values, read where they lie, and functions that Luau calls with no conversion. Through
//! `mlua`, a call that deals a card costs many times what the dealing does.
//!
//! This is the crate's only `unsafe` code. Luau never moves a text or a table, and frees none that its
//! stack or a [`Pinned`] leads to. One rule is left to callers, as `mlua` can change any table: what
//! is read out of a table is not kept while that table is changed or a script runs.

#![allow(unsafe_code)]

mod call;
mod layout;
mod loan;
mod math;
mod native;
mod value;

pub use call::{Call, Refusal, function, resume_any_panic};
pub use loan::Loan;
pub use native::{Bytecode, Chunk, Vm};
pub use value::{Data, Pinned, TableRef, Text};
