//! From a script's file to a game like any other.

use std::sync::Arc;

use serde_json::Value as Json;

use super::{Entry, conformance};
use crate::engine::Seed;
use crate::error::{Error, Result};
use crate::failure::caught;
use crate::game::{PlayerConfig, Value};
use crate::input::names::{for_shell, quote};
use crate::input::numbers::round_down;
use crate::input::surroundings::Surroundings;
use crate::interrupt::{Interrupt, unless_overdue};
use crate::learn::Fingerprint;
use crate::script::{self, Script, Scripted};
use crate::solve::Limits;

/// About how much [`work`] takes a second or two.
const USUAL_WORK: u64 = 200_000_000;

/// The first steps of the first games tell how much work a game is.
const TRIAL: (u64, usize) = (4, 5000);

/// A new script is checked for this many turns.
const VALIDATED_TURNS: u32 = 40;

impl Entry {
    /// A copy of a scripted game, whose script notes the statements that its games reach.
    pub fn covering(&self) -> Result<Option<Self>> {
        let surroundings = &self.surroundings.unnoted();
        let copy =
            |_| entry_of(Script::read_covering(&self.spec.name, surroundings, true)?, surroundings);
        self.script.as_ref().map(copy).transpose()
    }
}

pub fn entry(typed: &str, surroundings: &Surroundings) -> Result<Entry> {
    entry_of(Script::read(typed, surroundings)?, surroundings)
}

fn entry_of(script: Script, surroundings: &Surroundings) -> Result<Entry> {
    let script = Arc::new(script);
    let (seated, built) = (script.clone(), script.clone());
    let mut entry = Entry::new(
        script.spec.clone(),
        script.strategies.clone(),
        move |rules| seated.seats(rules),
        move |rules, configs| Scripted::new(&built, rules, configs),
    );
    entry.surroundings = surroundings.clone();
    entry.fingerprint = Fingerprint {
        of_text: script.digest_of_text().to_string(),
        of_code: script.digest_of_code().to_string(),
    };
    entry.script = Some(script.clone());
    entry.solver_pace = 50_000;
    entry.engine = script::ENGINE;
    let rules = entry.spec.defaults();
    let usual =
        Scripted::new(&script, &rules, &vec![PlayerConfig::default(); script.seats(&rules)]);
    entry.search_engine = if caught(|| usual.is_guessed()) == Ok(false) { 1 } else { 2 };
    for strategy in &entry.strategies {
        strategy
            .trials
            .iter()
            .try_for_each(|trial| entry.player(&format!("{}:{trial}", strategy.name)).map(drop))
            .map_err(|error| error.within("`trials`"))?;
    }
    entry.spec.default_games =
        round_down(USUAL_WORK / caught(|| work(&entry)).ok().flatten().unwrap_or(USUAL_WORK))
            .clamp(1000, 200_000);
    // A trial that was given up would plan other games than a checkpoint holds.
    unless_overdue().map(|()| entry)
}

/// If an unknown name only lacks the ending of a script that is there, that is all the advice.
pub(super) fn suggest_file(error: Error, name: &str, surroundings: &Surroundings) -> Error {
    let file = format!("{}.luau", name.trim());
    match surroundings.folder.join(&file).is_file() {
        true => Error::input(error.cause).fix(format!("did you mean {}?", quote(&file))),
        false => error,
    }
}

fn limits() -> Limits {
    Limits::new(0, Interrupt::default())
}

/// The mean steps of a game, each weighed by the size of a view. It does not depend on the machine.
fn work(entry: &Entry) -> Option<u64> {
    let table =
        entry.seat(&conformance::tables(entry, &entry.spec.defaults())[0], &limits()).ok()?;
    let (mut steps, mut size) = (0, 20);
    for mut session in (0..TRIAL.0).map(|game| table.start_game(Seed::USUAL, game)) {
        for step in 0..TRIAL.1 {
            if session.result().is_some() {
                break;
            }
            let question = (step < 4).then(|| session.question(crate::game::Seat::FIRST)).flatten();
            if let Some(Json::Object(mut view)) = question.map(|question| question.as_json.0) {
                view.retain(|part, _| !script::MEMORY.contains(&part.as_str()));
                size = size.max(Json::Object(view).to_string().len() as u64 / 3);
            }
            session.step(None);
            steps += 1;
        }
    }
    Some(size * steps / TRIAL.0)
}

/// A script's own errors are left for the study to meet, which can name the game that shows them.
pub fn validate(entry: &Entry) -> Result<()> {
    let rules = entry.spec.defaults();
    let rules =
        rules.clone().with("max_turns", Value::Whole(rules.max_turns().min(VALIDATED_TURNS)));
    for variant in conformance::tables(entry, &rules) {
        let table = entry.seat(&variant, &limits())?;
        let examined = caught(|| conformance::examine(table.as_ref(), variant.rotation(), 0, None));
        examined.unwrap_or(Ok(())).map_err(|error| {
            error
                .within(&entry.spec.name)
                .fix(format!("`playtest test {}` looks further.", for_shell(&entry.spec.name)))
        })?;
    }
    Ok(())
}
