//! A range that tuned rules must bring a figure into.

use crate::error::{Error, Result};
use crate::game::GameSpec;
use crate::input::names::{self, quote};
use crate::measure::bounds::Range;
use crate::measure::data;
use crate::stats::Estimate;

pub const SKILL: &str = "skill";
const WORTH: &str = "worth.";
/// By how much a figure misses if it cannot be measured at all.
pub const HOPELESS: f64 = 1e6;

#[derive(Debug, Clone)]
pub struct Goal {
    pub metric: String,
    pub range: Range,
}

/// Those of one table of players, each item's worth, and the reward for skill.
pub fn metrics(spec: &GameSpec) -> Vec<String> {
    let of_a_table = data::of_a_table(spec)
        .into_iter()
        .filter(|metric| metric != "share" && !metric.ends_with("_player_share"));
    of_a_table
        .chain(spec.items.iter().map(|item| format!("{WORTH}{}", item.name)))
        .chain([SKILL.into()])
        .collect()
}

impl Goal {
    /// From `METRIC=LOW..HIGH`, where either end may be left out.
    pub fn parse(spec: &GameSpec, typed: &str) -> Result<Self> {
        let (name, range) = names::assignment(typed)?;
        let metrics = metrics(spec);
        let metric = metrics
            [names::find(name, metrics.iter().map(String::as_str), "`tune` has no metric")?]
        .clone();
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
        Ok(Self { range: Range::new(end(low)?, end(high)?)?, metric })
    }

    /// The item whose worth this is about.
    pub fn item(&self, spec: &GameSpec) -> Option<usize> {
        spec.item(self.metric.strip_prefix(WORTH)?).ok()
    }

    /// How far outside the range a figure lies, in widths of the range.
    pub fn miss(&self, figure: Option<Estimate>) -> Estimate {
        let Some(figure) = figure else { return Estimate::exact(HOPELESS) };
        let (min, max) = self.range.ends();
        let width =
            if (max - min).is_finite() { max - min } else { min.abs().min(max.abs()) / 10.0 };
        let outside = |low: f64, high: f64| (min - high).max(low - max).max(0.0) / width.max(0.01);
        let [value, low, high] =
            [figure.value, figure.low, figure.high].map(|value| outside(value, value));
        Estimate { value, low: outside(figure.low, figure.high), high: low.max(high) }
    }
}
