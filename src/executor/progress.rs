//! How a long study says where it is. Nothing here reaches the findings.

use crate::host::Gauges;

/// Hears of progress, from any thread.
pub trait Progress: Sync {
    /// A new stage of `steps` steps, games unless it is solving. Its length may be unknown.
    fn stage(&self, _doing: &str, _steps: Option<u64>) {}

    /// The study has this many parts, each about as long as the others.
    fn expect_parts(&self, _parts: usize) {}

    fn part_done(&self) {}

    /// This stage turns out to have more steps.
    fn extend(&self, _steps: u64) {}

    fn advance(&self, _steps: u64) {}

    /// A line for whoever is watching.
    fn note(&self, _line: &str) {}

    /// These games have been played, and each is a step.
    fn played(&self, _games: u64) {}

    /// For trainings, which may come up in any stage and leave it as it was.
    fn gauges(&self) -> Option<Gauges> {
        None
    }
}

/// An expected wait in whole minutes, if it is long enough to tell of.
pub fn minutes_to_tell(seconds: f64) -> Option<f64> {
    (seconds > 20.0).then(|| libm::ceil(seconds / 60.0))
}

/// Passes on only what is being done, for work that is done several times over.
pub struct WithoutNotes<'a>(pub &'a dyn Progress);

impl Progress for WithoutNotes<'_> {
    fn stage(&self, doing: &str, _steps: Option<u64>) {
        self.0.stage(doing, None);
    }

    fn played(&self, games: u64) {
        self.0.played(games);
    }
}

pub struct Silent;

impl Progress for Silent {}
