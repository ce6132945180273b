//! Training the player `learned`, by self-play.

mod adam;
mod arena;
mod average;
mod backward;
mod cache;
mod collapse;
mod duel;
mod growth;
mod hyperparameters;
mod learner;
mod novelty;
mod plans;
mod rewards;
mod skill;
mod stored;
pub mod teaching;
#[cfg(test)]
mod tests;
mod training;
mod trials;

use std::time::{Duration, Instant};

pub use arena::{Arena, Environment, Environments};
pub use cache::PlayerCache;
pub use plans::Practised;
pub use skill::Skill;
pub use stored::{Fingerprint, NETWORK, Origin, Trained};
use training::Workspace;
pub use training::{Budget, Training};
pub use trials::TRIALS;

use crate::error::{Error, Result};
use crate::host::{Host, TrainingNotice, pool};
use crate::interrupt::Interrupt;

/// Rises with any release in which a seed trains another player.
pub const ENGINE: u32 = 3;

/// A training is kept this often, so that little is lost if it is killed.
const KEPT_EVERY: Duration = Duration::from_secs(20);

/// What a training may use. None of it changes the player.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub threads: usize,
    pub interrupt: &'a Interrupt,
    pub host: &'a Host,
    pub notice: TrainingNotice,
}

/// Goes on from where the cache says that the same training was stopped, if it was.
pub fn train(
    arena: &dyn Arena,
    fresh: Training,
    cache: &PlayerCache,
    resources: Resources,
) -> Result<Training> {
    let mut training = cache.training().unwrap_or(fresh);
    if training.done() >= 1.0 {
        return Ok(training);
    }
    let pool = pool(resources.threads)?;
    let mut kept = Instant::now();
    let gauge = resources.host.gauge(resources.notice);
    let gauge = &*gauge;
    pool.install(|| {
        let mut workspace = Workspace::new();
        while training.done() < 1.0 {
            gauge(training.done(), training.games());
            let round = match resources.interrupt.is_raised() {
                true => Err(Error::interrupted()),
                false => training.round(arena, &mut workspace),
            };
            if kept.elapsed() > KEPT_EVERY || resources.interrupt.is_raised() {
                cache.keep_training(&training);
                kept = Instant::now();
            }
            round?;
        }
        gauge(1.0, training.games());
        Ok(training)
    })
}
