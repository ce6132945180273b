//! Exact values, for any game that can number its positions and list its chance.
//!
//! [`Policy`] is best play, or the best reply to a given player. [`forecast()`] is what a fixed
//! matchup comes to. [`MixedPolicy`] and [`forecast_histories`] are the same where seats have secrets,
//! move at once or play for payoffs. No result depends on the machine or its threads.

mod any_best;
mod chain;
mod contest;
mod cycle;
mod ending;
mod equilibrium;
mod forecast;
mod induction;
mod policy;
mod search;
mod stored;
mod table;
#[cfg(test)]
mod tests;
mod values;

pub use any_best::AnyBest;
pub use contest::Contest;
pub use ending::Ending;
pub use equilibrium::{
    Mix, MixedPolicy, Replies, Strategies, by_keys_or_histories, forecast_histories,
};
pub use forecast::{Detail, Forecast, forecast};
pub use policy::{Cap, Policy};
pub use table::Column;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::error::{Error, Result};
use crate::game::{Playable, Unlistable};
use crate::host::Host;
use crate::interrupt::Interrupt;
use std::sync::{Arc, Mutex};

/// Moves whose values differ by less than this are equally good.
const TIE: f64 = 1e-10;

/// A probability too small to show in any answer.
pub const NEGLIGIBLE: f64 = 1e-9;

/// What one solve may use.
#[derive(Debug)]
pub struct Limits {
    /// In bytes.
    pub memory: u64,
    pub threads: usize,
    pub interrupt: Interrupt,
    pub host: Host,
    /// How many more outcomes may be weighed. It stands for time, but is the same on any machine.
    outcomes_left: AtomicU64,
    /// The problems that have been charged for, if the outcomes are limited.
    charged: Option<Mutex<Vec<String>>>,
    /// Whether a policy is to keep the value of each position.
    pub keeps_values: bool,
    /// Whether a game that keys of positions cannot solve is tried over its histories.
    pub lists_histories: bool,
    /// Set once more memory might have given another result.
    pinched: Arc<AtomicBool>,
}

impl Limits {
    pub const DEFAULT_MEMORY: u64 = 4_000_000_000;

    pub fn new(memory: u64, interrupt: Interrupt) -> Self {
        Self {
            memory,
            threads: 1,
            interrupt,
            host: Host::default(),
            outcomes_left: u64::MAX.into(),
            charged: None,
            keeps_values: false,
            lists_histories: true,
            pinched: Arc::default(),
        }
    }

    /// The same memory, interrupt and host, for another solve.
    pub fn fresh(&self) -> Self {
        self.with_memory(self.memory)
    }

    /// As [`Self::fresh`], with other memory.
    pub fn with_memory(&self, memory: u64) -> Self {
        let limits = Self::new(memory, self.interrupt.clone());
        limits.on_threads(self.threads).with_host(self.host.clone())
    }

    pub fn with_host(self, host: Host) -> Self {
        Self { host, ..self }
    }

    pub fn on_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    pub fn keeping_values(self, keeps_values: bool) -> Self {
        Self { keeps_values, ..self }
    }

    /// What is left of these limits, for a policy that is to keep its values.
    pub fn left_for_values(&self) -> Self {
        let left = self.weighing_at_most(self.outcomes_left());
        left.keeping_values(true).listing_histories(self.lists_histories)
    }

    pub fn listing_histories(self, lists_histories: bool) -> Self {
        Self { lists_histories, ..self }
    }

    /// These limits, for a solve that must not take long. It lists no histories.
    pub fn weighing_at_most(&self, outcomes_weighed: u64) -> Self {
        Self {
            outcomes_left: outcomes_weighed.into(),
            charged: Some(Mutex::default()),
            keeps_values: self.keeps_values,
            lists_histories: false,
            pinched: self.pinched.clone(),
            ..self.fresh()
        }
    }

    /// True the first time that limited outcomes are to pay for this problem.
    pub fn owes_for(&self, problem: &str) -> bool {
        self.charged.as_ref().is_some_and(|charged| {
            let mut charged = charged.lock().expect("nothing panics while it is held");
            let is_new = charged.iter().all(|earlier| earlier != problem);
            charged.extend(is_new.then(|| problem.into()));
            is_new
        })
    }

    pub fn outcomes_left(&self) -> u64 {
        self.outcomes_left.load(Ordering::Relaxed)
    }

    pub fn spend(&self, outcomes_weighed: u64) -> Result<()> {
        let spent = self.outcomes_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
            left.checked_sub(outcomes_weighed)
        });
        spent.map(drop).map_err(|_| Error::too_long())
    }

    pub fn were_reached(&self) -> bool {
        self.pinched.load(Ordering::Relaxed)
    }

    pub fn note_reached(&self) {
        self.pinched.store(true, Ordering::Relaxed);
    }

    /// Called often enough that a solve stops before it has outgrown its memory by much.
    fn allow(&self, bytes: usize) -> Result<()> {
        if self.interrupt.is_raised() {
            return Err(Error::interrupted());
        }
        if bytes as u64 > self.memory {
            return Err(self.too_large(None));
        }
        Ok(())
    }

    fn too_large(&self, needs: Option<u64>) -> Error {
        self.note_reached();
        let size = |bytes: u64| match bytes {
            ..1_000_000_000 => format!("{:.0} MB", bytes as f64 / 1e6),
            _ => format!("{:.1} GB", bytes as f64 / 1e9),
        };
        let limit = size(self.memory);
        Error::unsolvable(match needs {
            Some(needs) if needs <= self.memory => {
                return Error::unsolvable(format!(
                    "it needs about {}, which the system will not grant",
                    size(needs)
                ))
                .fix("Free some memory, or make the game smaller with `--set`.");
            }
            Some(needs) => {
                format!("it needs about {}, and the solver may use {limit}", size(needs))
            }
            None => format!("it needs more than the {limit} that the solver may use"),
        })
        .fix("Raise the limit with `--memory`, or make the game smaller with `--set`.")
    }
}

impl From<Unlistable> for Error {
    fn from(why: Unlistable) -> Self {
        Error::unsolvable(match why {
            Unlistable::Continuous => "the game or a player uses chance that cannot be listed",
            Unlistable::TooMany => "a single roll has too many outcomes to list",
            Unlistable::Endless => "one step can roll again without end",
        })
    }
}

/// The game's number of keys, if they can solve it.
fn keys_of(game: &impl Playable) -> Result<u64> {
    let game_type = game.game_type();
    if game_type.hides_information {
        return Err(Error::needs_histories("its players cannot see everything"));
    } else if game_type.has_simultaneous_moves {
        return Err(Error::needs_histories("its players move at the same time"));
    }
    game.keys().map_err(Error::unsolvable)
}

/// A state, and the turns completed on the way to it.
struct Position<G: Playable> {
    state: G::State,
    turn: u32,
}

/// How positions are numbered. With a clock, the same state at another turn is another position.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Numbering {
    per_turn: u64,
    /// The turn at which play stops.
    cap: u32,
    /// A key from here on is the mirror image of the one that is this much less.
    count: u64,
}

impl Numbering {
    fn timeless(keys: u64) -> Self {
        Self { per_turn: 0, cap: u32::MAX, count: keys }
    }

    fn clocked(keys: u64, cap: u32) -> Option<Self> {
        Some(Self { per_turn: keys, cap, count: keys.checked_mul(u64::from(cap) + 1)? })
    }

    #[inline(always)]
    fn key<G: Playable>(&self, game: &G, state: &G::State, turn: u32) -> u64 {
        game.key(state) + self.per_turn * u64::from(turn)
    }

    /// The key under which a position is kept, and whether that is its mirror image.
    #[inline(always)]
    fn fold(&self, key: u64) -> (u64, bool) {
        let is_image = key >= self.count;
        (key - if is_image { self.count } else { 0 }, is_image)
    }
}
