//! Text that a person typed, with where they typed it.

use std::ops::Range;
use std::sync::Arc;

use super::source::Source;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Default)]
pub enum Origin {
    /// An argument whose errors speak for themselves.
    #[default]
    Argument,
    Flag(&'static str),
    File(Arc<Source>, Range<usize>),
}

impl Origin {
    /// Says where the input stood, unless the error already does.
    pub fn blame(&self, mut error: Error) -> Error {
        match self {
            Self::Flag(name) => return error.within(name),
            Self::File(source, span)
                if error.place.is_none() && error.kind != crate::error::Kind::Interrupted =>
            {
                error.place = Some(source.place(span))
            }
            _ => {}
        }
        error
    }
}

#[derive(Debug, Clone, Default)]
pub struct Typed {
    pub text: String,
    pub origin: Origin,
}

impl AsRef<str> for Typed {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Typed {
    pub fn argument(text: &str) -> Self {
        Self { text: text.into(), origin: Origin::Argument }
    }

    pub fn flag(name: &'static str, text: &Option<String>) -> Option<Self> {
        text.clone().map(|text| Self { text, origin: Origin::Flag(name) })
    }

    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(&self.text).map_err(|error| self.origin.blame(error))
    }
}

/// Reads a value, if it was given.
pub fn given<T>(typed: &Option<Typed>, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    typed.as_ref().map(|typed| typed.read(read)).transpose()
}
