//! Metrics, their places and their ranges in words.

use crate::engine::Score;
use crate::explain::{rounded, words};
use crate::game::GameSpec;
use crate::measure::Metric;
use crate::measure::bounds::{Range, RangeVerdict};
use crate::measure::data::Place;
use crate::measure::paired::PairedMetric;
use crate::script::is_script;
use crate::stats::Estimate;

impl Metric {
    /// The metric's name in a sentence. One with no better words goes by its key.
    pub fn title(&self, spec: &GameSpec) -> String {
        let paired = PairedMetric::compared(spec).find(|paired| paired.metric(spec) == *self);
        match (self, paired) {
            (Self::SeatShare(seat), _) => format!("{}'s share", spec.seat_title(*seat)),
            (Self::ItemWorth(name), _) => match spec.item(name) {
                Ok(item) => format!("the worth of the {}", spec.items[item].title),
                Err(_) => format!("`{self}`"),
            },
            (Self::MeanTurns, _) => "the mean length in turns".into(),
            (Self::DrawRate, _) => "the rate of draws".into(),
            (Self::UnfinishedRate, _) => "the rate of unfinished games".into(),
            (_, Some(PairedMetric::Event(event))) => {
                format!("the count of {}", spec.event_title(event))
            }
            (_, Some(paired)) => paired.title(spec),
            (_, None) => format!("`{self}`"),
        }
    }

    /// An estimate of this metric for a sentence: `63%` or `16`.
    pub fn rounded(&self, estimate: Option<Estimate>) -> String {
        match estimate {
            Some(estimate) if !self.is_proportion() => rounded::amount(estimate.value),
            _ => rounded::rate(estimate),
        }
    }

    /// An estimate of this metric: `62.6% (±0.1)` or `16.14 (±0.01)`.
    pub fn in_words(&self, estimate: Option<Estimate>) -> String {
        if self.is_proportion() { words::percent(estimate) } else { words::number(estimate) }
    }
}

impl PairedMetric {
    /// The metric's name in a sentence.
    pub fn title(self, spec: &GameSpec) -> String {
        match self {
            Self::Unfairness => "unfairness",
            Self::FirstSeatEdge => "the first seat's edge",
            Self::Share if spec.seats.1 == 1 => "the win rate",
            Self::Share => "the first player's share",
            Self::Draws => words::shared_wins(spec.seats.1),
            Self::WinRate => "the win rate",
            Self::PlayerWinRate => "the first player's win rate",
            Self::PayoffGap => "the payoff gap",
            Self::FirstSeatPayoff => "the first seat's payoff",
            Self::Payoff => "the first player's payoff",
            Self::Score(Score::Mean) => "the mean score",
            Self::Score(Score::Winner) => "the winning score",
            Self::Score(Score::Margin) => "the margin",
            Self::TeamWinRate(team) => return format!("the win rate of `{}`", spec.teams[team]),
            Self::FactionShare(at) => return format!("the share of `{}`", spec.factions[at]),
            Self::FactionWinRate(at) => return format!("the win rate of `{}`", spec.factions[at]),
            Self::FactionPayoff(at) => return format!("the payoff of `{}`", spec.factions[at]),
            Self::Unfinished => "unfinished games",
            Self::Turns => "mean turns",
            Self::Event(event) => return format!("`{}`", spec.events[event].name),
        }
        .into()
    }

    /// As [`Self::title`], but a script's event goes by the title that its author gave it.
    pub fn label(self, spec: &GameSpec) -> String {
        match self {
            Self::Event(event) if is_script(&spec.name) && !spec.events[event].about.is_empty() => {
                format!("`{}`", spec.events[event].about.replace('`', ""))
            }
            _ => self.title(spec),
        }
    }

    /// A level: `62.6% (±0.1)`, `12.6 points (±0.1)` or `16.14 (±0.01)`.
    pub fn level_in_words(self, level: Option<Estimate>) -> String {
        match (self, level) {
            (_, None) => "–".into(),
            (Self::Unfairness | Self::FirstSeatEdge, Some(level)) => level.points(),
            (_, Some(level)) if self.is_proportion() => level.percent(),
            (_, Some(level)) => level.number(),
        }
    }

    /// A level for a sentence.
    pub fn rounded(self, level: Estimate) -> String {
        match self {
            Self::Unfairness | Self::FirstSeatEdge if level.value < 0.0 => {
                format!("-{}", rounded::points(level.value))
            }
            Self::Unfairness | Self::FirstSeatEdge => rounded::points(level.value),
            _ if self.is_proportion() => rounded::rate(Some(level)),
            _ => rounded::amount(level.value),
        }
    }

    /// A difference for a table: `+1.2 (±0.3)`, in points if it is of proportions.
    pub fn signed(self, difference: Option<Estimate>) -> String {
        difference.map_or("–".into(), |difference| difference.scaled(self.scale()).signed())
    }

    /// From the metric's unit to the one that is shown.
    pub fn scale(self) -> f64 {
        if self.is_proportion() { 100.0 } else { 1.0 }
    }
}

impl Place {
    /// ` at price=6, level=best`, or nothing.
    pub fn in_words(&self) -> String {
        let pairs: Vec<String> =
            self.0.iter().map(|(key, value)| format!("{key}={value}")).collect();
        if pairs.is_empty() { String::new() } else { format!(" at {}", pairs.join(", ")) }
    }
}

impl RangeVerdict {
    pub fn name(self) -> &'static str {
        ["pass", "undecided", "FAIL"][self as usize]
    }
}

impl Range {
    /// `from 45% to 55%`.
    pub fn in_words(self, metric: &Metric) -> String {
        let shown = |end: f64| {
            if metric.is_proportion() { words::plain_percent(end) } else { end.to_string() }
        };
        match (self.min.map(shown), self.max.map(shown)) {
            (Some(min), Some(max)) => format!("from {min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (_, max) => format!("at most {}", max.unwrap_or_default()),
        }
    }
}
