//! Files that we write: whole or not at all, never in place of somebody's work, and read back only
//! as they were written.

mod draft;
pub mod envelope;
mod list;
mod overwrite;

pub use draft::{Draft, cannot_write, folder_of};
pub use list::{FileList, Purpose};
pub use overwrite::{Obstacle, Overwrite, Reason};
