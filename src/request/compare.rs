//! The values that `--vary` names.

use crate::catalogue::{Entry, Variant};
use crate::error::{Error, Result};
use crate::input::{names, numbers};
use crate::study::compare::Axis;

impl Axis {
    /// From `KEY=A,B` or `KEY=A..B`. A single value is compared with the one in force.
    pub fn parse(entry: &Entry, variant: &Variant, typed: &str) -> Result<Self> {
        let (key, list) = names::assignment(typed)?;
        let option = entry.option_or_trait(key)?;
        let key = option.name.clone();
        if variant.players.iter().any(|player| entry.is_trait(&key) && player.names(&key)) {
            return Err(Error::input(format!("`{key}` is both varied and given to a player"))
                .fix("leave it out of the player."));
        }
        let mut values = Vec::new();
        for value in numbers::list(list)? {
            let value = option.parse(&value)?;
            if values.contains(&value) {
                return Err(Error::input(format!("{} has {value} twice", names::quote(typed)))
                    .fix("keep one of them."));
            }
            values.push(value);
        }
        if let [only] = &values[..] {
            let current = entry.current(variant, &key);
            if only == current {
                return Err(Error::input(format!(
                    "{key}={only} is the rule already, so there is nothing to compare"
                ))
                .fix(format!("give two values or more: `{key}` takes {}.", option.kind)));
            }
            values.insert(0, current.clone());
        }
        Ok(Self { key, values })
    }
}
