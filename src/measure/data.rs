//! A study's estimates as a flat list, for tidy tables, targets and baselines.

use serde::{Deserialize, Serialize};

use crate::catalogue::Change;
use crate::explain::words::ORDINALS;
use crate::game::{GameSpec, MAX_SEATS};
use crate::input::names;
use crate::measure::figures::Figures;
use crate::measure::metric::Metric;
use crate::stats::Estimate;

/// Starts the name of each figure under another reading. Those are for tables only.
pub const READINGS: &str = "readings.";

/// The metric that counts the flaws of all an audit's checks.
pub const FLAWS: &str = "flaws";

const OF_A_TABLE: [&str; 8] = [
    "unfairness",
    "draw_rate",
    "no_winner_rate",
    "unfinished_rate",
    "endless_rate",
    "turns.mean",
    "turns.median",
    "turns.p99",
];

/// Which price, variant or matchup: pairs of a key and its value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place(pub Vec<(String, String)>);

impl Place {
    pub fn of(changes: &[Change]) -> Self {
        changes.iter().fold(Self::default(), |place, change| place.with(&change.key, &change.value))
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.0.push((key.into(), value.to_string()));
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| names::same(key, known)).map(|(_, value)| value.as_str())
    }

    /// Whether it has each of these values, as a person might type them.
    pub fn has(&self, wanted: &Place) -> bool {
        let same = |typed: &str, known: &str| {
            names::same(&typed.replace(' ', ""), &known.replace(' ', ""))
                || typed.parse::<f64>().is_ok_and(|typed| Ok(typed) == known.parse())
        };
        wanted.0.iter().all(|(key, typed)| self.get(key).is_some_and(|known| same(typed, known)))
    }

    /// Its pairs, but for the keys of `other`.
    pub fn besides(&self, other: &Place) -> Place {
        Self(self.0.iter().filter(|(key, _)| other.get(key).is_none()).cloned().collect())
    }

    /// ` at price=6, level=best`, or nothing.
    pub fn in_words(&self) -> String {
        let pairs: Vec<String> =
            self.0.iter().map(|(key, value)| format!("{key}={value}")).collect();
        if pairs.is_empty() { String::new() } else { format!(" at {}", pairs.join(", ")) }
    }

    pub fn json(&self) -> serde_json::Value {
        self.0.iter().cloned().collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Datum {
    pub at: Place,
    pub metric: String,
    pub estimate: Option<Estimate>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Data {
    /// What is meant where a key is left out: today's price, the strongest level of play.
    pub usual: Place,
    pub figures: Vec<Datum>,
    /// The rate of unfinished games behind the figures at a place, where that is not one of them.
    #[serde(skip)]
    pub unfinished: Vec<(Place, Estimate)>,
}

impl Data {
    pub fn add(&mut self, at: &Place, metric: impl Into<String>, estimate: Option<Estimate>) {
        self.figures.push(Datum { at: at.clone(), metric: metric.into(), estimate });
    }

    /// The figures of one table of players.
    pub fn add_table(&mut self, at: &Place, figures: &Figures) {
        for (index, (seat, player)) in figures.seats.iter().zip(&figures.players).enumerate() {
            let [seat_metric, player_metric] = shares(index);
            self.add(at, seat_metric, seat.share);
            self.add(at, player_metric, player.share);
        }
        let Figures { draw_rate, no_winner_rate, unfinished_rate, endless_rate, turns, .. } =
            figures;
        let unfairness = Metric::unfairness(figures.seats.iter().map(|seat| seat.share));
        let estimates = [
            unfairness,
            *draw_rate,
            *no_winner_rate,
            *unfinished_rate,
            *endless_rate,
            turns.mean,
            turns.median,
            turns.p99,
        ];
        for (metric, estimate) in OF_A_TABLE
            .into_iter()
            .zip(estimates)
            .filter(|(metric, estimate)| estimate.is_some() || *metric != "endless_rate")
        {
            self.add(at, metric, estimate);
        }
        figures
            .events
            .iter()
            .for_each(|(event, mean)| self.add(at, format!("events.{event}"), *mean));
    }
}

/// The metrics of a seat's share and of a player's.
fn shares(index: usize) -> [String; 2] {
    [
        format!("{}_seat_share", ORDINALS[index]),
        if index == 0 { "share".into() } else { format!("{}_player_share", ORDINALS[index]) },
    ]
}

/// The metrics of one table of players.
pub fn of_a_table(spec: &GameSpec) -> Vec<String> {
    let events = spec.events.iter().map(|event| format!("events.{}", event.name));
    (0..spec.seats.1.min(MAX_SEATS))
        .flat_map(shares)
        .chain(OF_A_TABLE.map(String::from))
        .chain(events)
        .collect()
}

/// Whether a metric is a share or rate, or a difference of those, and not a count.
pub fn is_proportion(metric: &str) -> bool {
    metric.starts_with("worth.")
        || !(metric.contains("turns.")
            || metric.contains("events.")
            || [FLAWS, "lead_changes"].contains(&metric))
}

pub fn in_words(metric: &str, estimate: Option<Estimate>) -> String {
    if is_proportion(metric) {
        crate::explain::words::percent(estimate)
    } else {
        crate::explain::words::number(estimate)
    }
}
