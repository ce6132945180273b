//! The work done for one question so far, and the checkpoint that it is saved to.
//!
//! A study is not saved. It is asked again from its start, and finds its batches already played.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Progress;
use super::engines::outdated;
use super::stamp::Stamp;
use super::work::Work;
use crate::catalogue::Catalogue;
use crate::error::{Error, Kind, Result};
use crate::input::names::quote;
use crate::stored::{Draft, envelope};

const KIND: &str = "checkpoint";
/// Saves come a tenth of the time so far apart, within these limits.
const SOONEST: Duration = Duration::from_millis(500);
const LATEST: Duration = Duration::from_secs(60);
/// But saving takes no more than one part in this many of the time.
const SAVING_PART: u32 = 20;

#[derive(Serialize, Deserialize)]
struct Checkpoint<W> {
    stamp: Stamp,
    work: W,
}

pub struct Journal {
    pub stamp: Stamp,
    pub path: Option<PathBuf>,
    began: Instant,
    state: Mutex<State>,
}

struct State {
    work: Work,
    is_saved: bool,
    due: Instant,
}

impl Journal {
    /// One that is never saved.
    pub fn of(stamp: Stamp, work: Work) -> Self {
        let began = Instant::now();
        let state = Mutex::new(State { work, is_saved: true, due: began + SOONEST });
        Self { stamp, path: None, began, state }
    }

    /// Goes on from the checkpoint, if there is one. The file is not written until there is work in it.
    pub fn open(path: &Path, stamp: Stamp) -> Result<Self> {
        let read = Self::read(path, &stamp).map(|work| Self::of(stamp, work));
        let journal = read.map_err(|error| match error.kind {
            Kind::Interrupted => error,
            _ => error.fix("To start afresh, remove it or give `--checkpoint` another name."),
        })?;
        Draft::new(path)?;
        Ok(Self { path: Some(path.into()), ..journal })
    }

    /// Says which of its games this release does not play alike, and so plays again. `subject` names the work.
    pub fn tell_what_is_outdated(
        &self,
        catalogue: &Catalogue,
        subject: &str,
        progress: &dyn Progress,
    ) -> Result<()> {
        let changes =
            self.look(|work| outdated(work, catalogue)).map_err(|error| error.within(subject))?;
        changes.inspect(|changes| {
            progress.note(&format!(
                "Some games in {subject} are played again, as {changes}. Its tallies are kept."
            ));
        });
        Ok(())
    }

    pub(super) fn read(path: &Path, asked: &Stamp) -> Result<Work> {
        let Some(Checkpoint { stamp, work }) = envelope::read(path, KIND)? else {
            return Ok(Work::default());
        };
        stamp.unlike(asked).map_or(Ok(work), |why| {
            Err(Error::input(format!("the checkpoint {} {why}", quote(&path.to_string_lossy())))
                .fix("It is left as it is."))
        })
    }

    /// Trainings are too large to be written at each save, so they are kept beside the checkpoint.
    pub(super) fn folder_of_players(&self) -> Option<PathBuf> {
        self.path.as_ref().map(|path| path.with_added_extension("learned"))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while it is held")
    }

    pub fn look<T>(&self, look: impl FnOnce(&Work) -> T) -> T {
        look(&self.state().work)
    }

    /// When play should next pause, so that its games can be saved.
    pub(super) fn due(&self) -> Option<Instant> {
        self.path.as_ref().map(|_| self.state().due)
    }

    /// A save that fails here is only a warning, as the work can still be finished.
    pub(super) fn add(&self, progress: &dyn Progress, add: impl FnOnce(&mut Work)) {
        let mut state = self.state();
        add(&mut state.work);
        state.is_saved = false;
        if Instant::now() >= state.due
            && let Err(error) = self.write(&mut state)
        {
            progress.note(&format!("warning: progress is not being saved: {}", error.cause));
            state.due += LATEST;
        }
    }

    pub fn save(&self) -> Result<()> {
        self.write(&mut self.state())
    }

    fn write(&self, state: &mut State) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| !state.is_saved) else { return Ok(()) };
        let began = Instant::now();
        let written = envelope::write(
            path,
            KIND,
            &Checkpoint { stamp: self.stamp.clone(), work: &state.work },
        );
        let pause = (self.began.elapsed() / 10).clamp(SOONEST, LATEST);
        state.due = Instant::now() + pause.max(SAVING_PART * began.elapsed());
        state.is_saved = written.is_ok();
        written.map(drop)
    }
}
