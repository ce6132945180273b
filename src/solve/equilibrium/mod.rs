//! Games with secrets, simultaneous moves or payoffs, solved over every history of play.
//!
//! The game tree is walked once, into the *sequence form*: each seat's information sets, and for
//! each ending the last move of each seat on the way there. Counterfactual regret minimisation then
//! needs neither the rules nor the tree, and exact best replies bound the value.

mod forecast;
mod policy;
mod regret;
mod sequences;
mod size;
mod step;
#[cfg(test)]
mod tests;
mod tree;

pub use forecast::{Strategies, forecast_histories};
pub use policy::{Mix, MixedPolicy};
pub use tree::Replies;

use super::Limits;
use crate::error::{Error, Result};
use crate::failure::caught;

/// The answer by keys of positions or, where those cannot give one, over histories. `over_histories`
/// is told why they cannot, and a refusal gives both reasons.
pub fn by_keys_or_histories<T>(
    limits: &Limits,
    by_keys: impl FnOnce() -> Result<T>,
    over_histories: impl FnOnce(&Error) -> Result<T>,
) -> Result<T> {
    let why = match caught(by_keys).and_then(|answer| answer) {
        Err(why) if why.needs_histories && limits.lists_histories => why,
        answer => return answer,
    };
    caught(|| over_histories(&why)).and_then(|answer| answer).map_err(|error| {
        if !error.is_inexact() {
            return error;
        }
        let cause = format!("{}, and {}", why.cause, error.cause);
        error.fix.into_iter().fold(Error { cause, kind: error.kind, ..why }, Error::fix)
    })
}
