//! Plays a copy of a script that notes its statements, to find those that no game reaches.

use std::ops::Range;

use super::RuleViolation;
use crate::catalogue::{Entry, Variant, conformance};
use crate::engine::{GameResults, Seed};
use crate::error::Result;
use crate::executor::Executor;
use crate::failure::caught;
use crate::game::Settings;
use crate::script::Unreached;

/// Under the first rules, each table plays at most one part in this many of the usual games. Under others it plays a few.
const PART: u64 = 4;
const OTHER_RULES_GAMES: u64 = 3;

fn play(
    entry: &Entry,
    executor: &Executor,
    variant: &Variant,
    games: Range<u64>,
) -> Result<(), Box<RuleViolation>> {
    let failed =
        |game| move |error| Box::new(RuleViolation { error, game: Some((variant.clone(), game)) });
    let table = entry.seat(variant, &executor.limits).map_err(failed(0))?;
    for game in games.clone().take(2) {
        caught(|| table.records(Seed::USUAL, game..game + 1)).map_err(failed(game))?;
    }
    if games.start == 0 && entry.script.as_ref().is_some_and(|script| script.invariants > 0) {
        let mut session = table.start_game(Seed::USUAL, 0);
        let check_invariants = || {
            while session.result().is_none() {
                session.step(None).ends_turn.then(|| session.broken_invariant());
            }
        };
        caught(check_invariants).map_err(failed(0))?;
    }
    let mut results = GameResults::default();
    caught(|| table.play(Seed::USUAL, games, &mut results))
        .map_err(|error| failed(results.latest_game())(error))
}

/// What no game reaches under any of these rules, between the game's own strategies and `random`. The first has most games.
/// If a game fails, that failure takes its place.
pub fn unreached(
    entry: &Entry,
    executor: &Executor,
    rule_sets: &[Settings],
) -> Result<Result<Vec<Unreached>, Box<RuleViolation>>> {
    let Some(entry) = entry.covering()? else { return Ok(Ok(Vec::new())) };
    let script = entry.script.as_ref().expect("only a script is covered");
    let most = entry.spec.default_games / PART;
    let [few, rest] = [0..most / 16, most / 16..most].map(|games| (&rule_sets[0], games));
    let others = rule_sets[1..].iter().map(|rules| (rules, 0..OTHER_RULES_GAMES));
    // The long run comes last, as it cannot reach the lines that only other rules do.
    for (rules, games) in [few].into_iter().chain(others).chain([rest]) {
        for variant in conformance::tables(&entry, rules) {
            let rotation = variant.rotation().games as u64;
            let played = play(
                &entry,
                executor,
                &variant,
                games.start / rotation..games.end.div_ceil(rotation),
            );
            executor.go_on()?;
            if let Err(failure) = played {
                return Ok(Err(failure));
            }
        }
        if script.unreached().is_empty() {
            break;
        }
    }
    script.failed_examples();
    Ok(Ok(script.unreached()))
}
