//! Carries a script's or a bot's failure out of the game loop, which has no results to check.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::error::{Error, Result};

/// Leaves every caller up to the nearest [`caught`]. Unlike a panic, it prints nothing.
pub fn raise(error: Error) -> ! {
    resume_unwind(Box::new(error))
}

/// A real panic goes on its way.
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        *payload.downcast::<Error>().unwrap_or_else(|panic| resume_unwind(panic))
    })
}
