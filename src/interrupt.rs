//! The request to stop early, shared by everything that can take long.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::failure::raise;

/// Only a signal sets this, so it belongs to the whole process.
static OVERDUE: AtomicBool = AtomicBool::new(false);

/// Games in progress have had their time to end after a signal, and are now given up.
pub fn declare_overdue() {
    OVERDUE.store(true, Ordering::Relaxed);
}

/// For the slow work within one game: a script, a bot or a search.
#[inline]
pub fn unless_overdue() -> Result<()> {
    if OVERDUE.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
}

/// As [`unless_overdue`], where there is no result to return.
#[inline]
pub fn leave_if_overdue() {
    unless_overdue().unwrap_or_else(|error| raise(error))
}

/// Clones share one flag. Once raised it stays raised.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Ends a process that leads a group, and all that it has started. It does nothing outside Unix.
pub fn kill_group(_leader: u32) {
    #[cfg(unix)]
    if let Some(leader) = rustix::process::Pid::from_raw(_leader as i32) {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}
