//! Plays a copy of a script that notes its statements, to find those that no game reaches.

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

/// The games of a table that fails are not played on, as the checks of `test` report that.
fn play(entry: &Entry, executor: &Executor, variant: &Variant, games: std::ops::Range<u64>) {
    let _ = caught(|| {
        let table = entry.seat(variant, &executor.limits).ok()?;
        for game in games.clone().take(2) {
            table.records(Seed::USUAL, game..game + 1);
        }
        if games.start == 0 {
            let mut session = table.start_game(Seed::USUAL, 0);
            while entry.script.as_ref()?.invariants > 0 && session.result().is_none() {
                session.step(None).ends_turn.then(|| session.broken_invariant());
            }
        }
        table.play(Seed::USUAL, games, &mut GameResults::default());
        Some(())
    });
}

/// What no game reaches under any of these rules, between the game's own strategies and `random`. The first has most games.
pub fn unreached(
    entry: &Entry,
    executor: &Executor,
    rule_sets: &[Settings],
) -> Result<Vec<Unreached>> {
    let Some(entry) = entry.covering()? else { return Ok(Vec::new()) };
    let script = entry.script.as_ref().expect("only a script is covered");
    let most = entry.spec.default_games / PART;
    let [few, rest] = [0..most / 16, most / 16..most].map(|games| (&rule_sets[0], games));
    let others = rule_sets[1..].iter().map(|rules| (rules, 0..OTHER_RULES_GAMES));
    // The long run comes last, as it cannot reach the lines that only other rules do.
    for (rules, games) in [few].into_iter().chain(others).chain([rest]) {
        for variant in conformance::tables(&entry, rules) {
            play(
                &entry,
                executor,
                &variant,
                games.start / variant.rotation().games as u64
                    ..games.end.div_ceil(variant.rotation().games as u64),
            );
            executor.go_on()?;
        }
        if script.unreached().is_empty() {
            break;
        }
    }
    script.failed_examples();
    Ok(script.unreached())
}
