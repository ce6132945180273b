//! Files that we write: whole or not at all, and read back only as they were written.

mod draft;
pub mod envelope;

pub use draft::{Draft, cannot_write};
