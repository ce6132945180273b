//! A range that tuned rules must bring a figure into.

use crate::game::GameSpec;
use crate::measure::bounds::Range;
use crate::measure::data;
use crate::stats::Estimate;

pub const SKILL: &str = "skill";
const WORTH: &str = "worth.";
/// The miss of a figure that cannot be measured at all.
pub const HOPELESS: f64 = 1e6;

#[derive(Debug, Clone)]
pub struct TuneGoal {
    pub metric: String,
    pub range: Range,
}

/// The metrics that a goal can name: those of one table of players,
/// each item's worth, and the reward for skill.
pub fn metrics(spec: &GameSpec) -> Vec<String> {
    let of_a_table = data::of_a_table(spec)
        .into_iter()
        .filter(|metric| metric != "share" && !metric.ends_with("_player_share"));
    of_a_table
        .chain(spec.items.iter().map(|item| format!("{WORTH}{}", item.name)))
        .chain([SKILL.into()])
        .collect()
}

impl TuneGoal {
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
