//! The suite that every game passes, built in or scripted.

use std::collections::BTreeSet;

use super::{Entry, Variant};
use crate::engine::Matchup;
use crate::engine::{GameResults, Remarks, Rotation, Seed};
use crate::error::{Error, Result};
use crate::game::{Chance, Kind, OptionSpec, Sampler, Settings, Value};

/// Checks each step of one game, and that the engine's own loop then plays the very same game.
/// With no `remarks` it is quick, as it leaves hidden information unchecked.
pub fn examine(
    table: &dyn Matchup,
    rotation: Rotation,
    game: u64,
    remarks: Option<&mut Remarks>,
) -> Result<()> {
    let flawed = |flaw: String| Error::failure(format!("{flaw}."));
    let (refereed, (number, shift), mut results) = (
        table.referee(Seed::USUAL, game, remarks).map_err(flawed)?,
        rotation.place_of(game),
        GameResults::default(),
    );
    table.play(Seed::USUAL, number..number + 1, &mut results);
    let differs = || {
        flawed(
            "the same seed gave two different games. Keep all that changes in the game's state"
                .into(),
        )
    };
    (results.games[shift] == refereed).then_some(()).ok_or_else(differs)
}

/// The default, both ends of the range, and each other reading.
fn telling_values(option: &OptionSpec) -> Vec<Value> {
    let mut values = match &option.kind {
        // A card's numbers have no range of their own, and the longest games only take long.
        _ if option.name.contains('.') => Vec::new(),
        _ if option.name == "max_turns" => vec![Value::Whole(1)],
        &Kind::Whole { min, max } | &Kind::Limit { min, max } => {
            vec![Value::Whole(min), Value::Whole(max)]
        }
        &Kind::Decimal { min, max } => vec![Value::Decimal(min), Value::Decimal(max)],
        Kind::Flag => vec![Value::Flag(false), Value::Flag(true)],
        Kind::Choice { choices } => choices.iter().cloned().map(Value::Word).collect(),
    };
    values.extend(option.plausible().cloned());
    values.push(option.default.clone());
    values
}

/// Each option alone at each telling value, then seeded mixes of them, kept short. No two are alike.
pub fn rule_sets(entry: &Entry) -> Vec<Settings> {
    let (options, defaults, mut chance) =
        (&entry.spec.options, entry.spec.defaults(), Sampler::new(1));
    let short = || defaults.clone().with("max_turns", Value::Whole(defaults.max_turns().min(300)));
    let mut sets = vec![defaults.clone()];
    for option in options.iter().filter(|option| telling_values(option).len() > 1) {
        sets.extend(
            telling_values(option).into_iter().map(|value| short().with(&option.name, value)),
        );
    }
    for _ in 0..40 {
        let mut rules = short();
        for option in options.iter().filter(|option| option.name != "max_turns") {
            let values = telling_values(option);
            if chance.below(2) == 0 {
                rules.set(&option.name, values[chance.below(values.len() as u32) as usize].clone());
            }
        }
        sets.push(rules);
    }
    // The defaults, kept short, are the defaults again.
    let mut met = BTreeSet::from([short().assignments()]);
    let others = sets.split_off(1).into_iter().filter(|rules| met.insert(rules.assignments()));
    sets.extend(others);
    sets
}

/// Each of the game's own strategies, and `random`, against a table of the next. In a game with decks, the first also
/// meets `random` with any legal decks.
pub fn tables(entry: &Entry, rules: &Settings) -> Vec<Variant> {
    let names: Vec<&str> =
        entry.strategies.iter().map(|strategy| strategy.name.as_str()).chain(["random"]).collect();
    let table = |index: usize| {
        let mut players = vec![names[(index + 1) % names.len()]; entry.seats(rules)];
        players[0] = names[index];
        entry.variant(rules.clone(), &players, "random").expect("its own strategies fit its seats")
    };
    let with_any_decks = entry.spec.decks.as_ref().map(|_| {
        let mut players = vec!["random:decks=any".to_string(); entry.seats(rules)];
        players[0] = format!("{}:decks=any", names[0]);
        entry.variant(rules.clone(), &players, "random").expect("its own strategies fit its seats")
    });
    (0..names.len()).map(table).chain(with_any_decks).collect()
}
