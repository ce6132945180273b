//! One option or trait set to another value.

use std::fmt;

use serde_json::json;

use super::{Entry, Variant};
use crate::error::{Error, Result};
use crate::game::{OptionSpec, Value};
use crate::input::names;

#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    /// An option of the game, or a trait of its players.
    pub key: String,
    pub value: Value,
}

/// An option or trait, and the values to try.
pub struct Axis {
    pub key: String,
    pub values: Vec<Value>,
}

impl Axis {
    pub fn refuse_repeats(axes: &[Self]) -> Result<()> {
        match axes
            .iter()
            .enumerate()
            .find(|(index, axis)| axes[..*index].iter().any(|earlier| earlier.key == axis.key))
        {
            Some((_, Self { key, .. })) => Err(Error::input(format!("`{key}` is varied twice"))
                .fix("give all its values in one list, with commas.")),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}", self.key, self.value)
    }
}

impl Change {
    pub fn listed(changes: &[Change]) -> String {
        changes.iter().map(Change::to_string).collect::<Vec<_>>().join(", ")
    }

    pub fn json(changes: &[Change]) -> serde_json::Value {
        changes.iter().map(|change| (change.key.clone(), json!(change.value))).collect()
    }
}

impl Entry {
    pub fn option_or_trait(&self, typed: &str) -> Result<&OptionSpec> {
        let all: Vec<&OptionSpec> = self.spec.options.iter().chain(&self.spec.traits).collect();
        let found = names::find(
            typed,
            all.iter().map(|option| option.name.as_str()),
            &format!("{} has no option", self.spec.name),
        );
        Ok(all[found.map_err(|error| error.fix(self.spec.listing()))?])
    }

    pub fn is_trait(&self, key: &str) -> bool {
        self.spec.traits.iter().any(|option| option.name == key)
    }

    /// From `KEY=VALUE`.
    pub fn change(&self, typed: &str) -> Result<Change> {
        let (key, value) = names::assignment(typed)?;
        let option = self.option_or_trait(key)?;
        Ok(Change { key: option.name.clone(), value: option.parse(value)? })
    }

    /// The value in force: for a trait, the first player's.
    pub fn current<'a>(&self, variant: &'a Variant, key: &str) -> &'a Value {
        if self.is_trait(key) {
            variant.players[0].config.traits.get(key)
        } else {
            variant.rules.get(key)
        }
    }

    /// A trait changes for every player. A table of one kind of player grows or shrinks to fit.
    pub fn changed(&self, variant: &Variant, changes: &[Change]) -> Result<Variant> {
        let mut changed = variant.clone();
        for Change { key, value } in changes {
            if self.is_trait(key) {
                changed.players.iter_mut().for_each(|player| player.set_trait(key, value));
            } else {
                changed.rules.set(key, value.clone());
            }
        }
        let seats = self.seats(&changed.rules);
        if seats != changed.players.len() && !changed.has_one_player() {
            return Err(Error::input(format!(
                "with {} there are {seats} seats, and {} players were given",
                Change::listed(changes),
                changed.players.len()
            ))
            .fix("give `-p` once, to fill every seat."));
        }
        changed.players.resize(seats, changed.players[0].clone());
        Ok(changed)
    }
}
