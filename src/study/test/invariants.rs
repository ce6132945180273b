//! Holds a script to its `invariants` after the setup and after every turn.

use std::collections::BTreeMap;

use super::RuleViolation;
use crate::catalogue::{Entry, Variant, conformance};
use crate::engine::{GameSession, Seed};
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::failure::caught;
use crate::game::{Settings, Value};
use crate::input::names::quote;

/// Each table plays one part in this many of the usual games under the first rules, with the least and the most, and one under others.
const GAMES: (u64, u64, u64) = (20, 50, 2000);

/// The first invariant that the game breaks, and the turns until then.
fn breach(session: &mut dyn GameSession) -> Option<(Error, u32)> {
    let (mut turns, mut is_set_up) = (0, false);
    while session.result().is_none() {
        let ends_turn = session.step(None).ends_turn;
        turns += u32::from(ends_turn);
        if ends_turn || !std::mem::replace(&mut is_set_up, true) {
            match caught(|| session.broken_invariant()) {
                Ok(None) => {}
                Ok(Some(name)) => {
                    return Some((
                        Error::failure(format!("the invariant {} does not hold", quote(&name))),
                        turns,
                    ));
                }
                Err(error) => return Some((error, turns)),
            }
        }
    }
    None
}

/// For each invariant that is broken, the shortest game that was found to show it.
pub fn breaches(
    entry: &Entry,
    executor: &Executor,
    rule_sets: &[Settings],
) -> Result<Vec<RuleViolation>> {
    let mut shortest: BTreeMap<String, (u32, Error, Variant, u64)> = BTreeMap::new();
    for (place, rules) in rule_sets.iter().enumerate() {
        let games = if place == 0 {
            (entry.spec.default_games / GAMES.0).clamp(GAMES.1, GAMES.2)
        } else {
            1
        };
        for variant in conformance::tables(entry, rules) {
            let table = executor.seat(&variant)?;
            for game in 0..games {
                executor.go_on()?;
                let found = match caught(|| breach(table.start_game(Seed::USUAL, game).as_mut())) {
                    Ok(found) => found,
                    Err(error) => {
                        return Ok(vec![RuleViolation { error, game: Some((variant, game)) }]);
                    }
                };
                let Some((error, turns)) = found else { continue };
                if shortest.get(&error.cause).is_none_or(|known| turns < known.0) {
                    shortest.insert(error.cause.clone(), (turns, error, variant.clone(), game));
                }
            }
        }
        if !shortest.is_empty() {
            break;
        }
    }
    let violation = |(turns, error, mut variant, game): (u32, Error, Variant, u64)| {
        variant.rules.set("max_turns", Value::Whole(turns.max(1)));
        let when =
            if turns == 0 { "after the setup".into() } else { format!("after turn {turns}") };
        RuleViolation { error: error.within(&when), game: Some((variant, game)) }
    };
    Ok(shortest.into_values().map(violation).collect())
}
