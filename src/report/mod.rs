//! Findings as text, charts and files. Nothing here knows one study from another.

mod folder;
mod story;
mod svg;
mod text;

pub use folder::Folder;
pub use text::text;
