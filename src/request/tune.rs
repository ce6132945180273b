//! Reads the targets of `tune`, and the parameters of a strategy that it varies.

use super::find_metric;
use crate::catalogue::{Entry, Player};
use crate::error::{Error, Result};
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::input::numbers;
use crate::measure::bounds::Range;
use crate::study::compare::Axis;
use crate::study::tune::{TuneGoal, metrics};

/// Reads `METRIC=LOW..HIGH`, where either end may be left out.
pub fn parse_goal(spec: &GameSpec, typed: &str) -> Result<TuneGoal> {
    let (name, range) = names::assignment(typed)?;
    let metric = find_metric(name, metrics(spec), "`tune` has no metric")?;
    let ends = range.split_once("..").filter(|(_, high)| !high.starts_with('.'));
    let (low, high) = ends.ok_or_else(|| {
        Error::input(format!("{} is not a range", quote(range)))
            .fix("write it as 48%..52%, or leave one end open, as in ..5%.")
    })?;
    let end = |typed: &str| {
        Some(typed.trim())
            .filter(|typed| !typed.is_empty())
            .map(|typed| Range::end(&metric, typed))
            .transpose()
    };
    Ok(TuneGoal { range: Range::new(end(low)?, end(high)?)?, metric })
}

/// Reads `KEY=A..B`, for one of the strategy's parameters.
pub fn parse_parameter_axis(entry: &Entry, strategy: &Player, typed: &str) -> Result<Axis> {
    let (key, list) = names::assignment(typed)?;
    let keys: Vec<&str> = strategy.parameters().iter().map(|(key, _)| key).collect();
    let key = keys
        [names::find(key, keys.iter().copied(), &format!("`{}` has no parameter", strategy.name))?];
    let mut values = Vec::new();
    for typed in numbers::list(list)? {
        let value = entry
            .player(&strategy.retyped([format!("{key}={typed}")]))?
            .parameters()
            .get(key)
            .clone();
        values.extend((!values.contains(&value)).then_some(value));
    }
    Ok(Axis { key: key.into(), values })
}
