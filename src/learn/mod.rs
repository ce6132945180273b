//! Training the player `learned`, by self-play.

mod adam;
mod arena;
mod cache;
mod method;
mod pupil;
mod rewards;
mod stored;
pub mod teaching;
#[cfg(test)]
mod tests;
mod training;

use std::time::{Duration, Instant};

pub use arena::{Arena, Bout, Bouts};
pub use cache::Shelf;
pub use pupil::Lesson;
pub use stored::{Origin, Trained};
pub use training::{Budget, Training};

use crate::error::{Error, Result};
use crate::host::{Host, TrainingNotice};
use crate::interrupt::Interrupt;

/// Rises with any release in which a seed trains another player.
pub const ENGINE: u32 = 1;

/// A training is kept this often, so that little is lost if it is killed.
const KEPT_EVERY: Duration = Duration::from_secs(20);

/// What a training may use. None of it changes the player.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub threads: usize,
    pub interrupt: &'a Interrupt,
    pub host: &'a Host,
    pub notice: TrainingNotice,
}

/// Goes on from where the shelf says that the same training was stopped, if it was.
pub fn train(arena: &dyn Arena, fresh: Training, shelf: &Shelf, means: Means) -> Result<Training> {
    let mut training = shelf.training().unwrap_or(fresh);
    if training.done() >= 1.0 {
        return Ok(training);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(means.threads).build();
    let pool = pool.map_err(|error| {
        Error::input(format!("could not start the threads: {error}"))
            .fix("ask for fewer with `--threads`.")
    })?;
    let mut lessons = Vec::from_iter((0..means.threads).map(|_| Lesson::default()));
    let mut kept = Instant::now();
    let gauge = means.host.gauge(means.notice);
    let gauge = &*gauge;
    pool.install(|| {
        while training.done() < 1.0 {
            gauge(training.done(), training.course.games);
            let round = match means.interrupt.is_raised() {
                true => Err(Error::interrupted()),
                false => training.round(arena, &mut lessons),
            };
            if kept.elapsed() > KEPT_EVERY || means.interrupt.is_raised() {
                shelf.keep_training(&training);
                kept = Instant::now();
            }
            round?;
        }
        gauge(1.0, training.course.games);
        Ok(training)
    })
}
