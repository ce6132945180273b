//! What one check came to.

use serde::Serialize;

use crate::explain::chart::Chart;
use crate::explain::findings::Table;
use crate::measure::data::{Data, Datum, Place};
use crate::stats::Estimate;

/// From the most to the least in need of attention.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The whole interval is past the threshold.
    Flaw,
    /// The interval spans the threshold, or the players could not put it to the test.
    Undecided,
    /// None of the interval is past the threshold.
    Sound,
    /// A figure with no threshold.
    Noted,
    OverBudget,
    NotApplicable,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["FLAW", "undecided", "sound", "noted", "over budget", "does not apply"][self as usize]
    }
}

/// A threshold, and the worst that its figure could be.
#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub at: f64,
    pub worst: f64,
}

impl Limit {
    pub fn at_most(at: f64, worst: f64) -> Self {
        Self { at, worst: worst.max(at + 1e-9) }
    }

    pub fn at_least(at: f64, worst: f64) -> Self {
        Self { at, worst: worst.min(at - 1e-9) }
    }

    /// How far a value is on the way from the threshold to the worst.
    pub fn excess(self, value: f64) -> f64 {
        if (value - self.at).abs() < 1e-12 {
            0.0
        } else {
            (value - self.at) / (self.worst - self.at)
        }
    }

    pub fn judge(self, estimate: Option<Estimate>) -> Status {
        match estimate
            .map(|estimate| [estimate.low, estimate.high].map(|end| self.excess(end) > 0.0))
        {
            Some([true, true]) => Status::Flaw,
            Some([false, false]) => Status::Sound,
            _ => Status::Undecided,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    /// What kind of flaw it is about.
    pub topic: &'static str,
    pub status: Status,
    /// The figure, in a sentence.
    pub says: String,
    /// Why it matters, if it is a flaw.
    pub matters: &'static str,
    pub figure: Option<Datum>,
    pub threshold: Option<f64>,
    /// Orders the flaws.
    pub severity: f64,
    pub replay: Option<String>,
    pub deeper: Option<String>,
}

impl Finding {
    pub fn new(topic: &'static str, status: Status, says: impl Into<String>) -> Self {
        let (matters, figure, threshold, severity, replay, deeper) = Default::default();
        Self {
            topic,
            status,
            says: says.into(),
            matters,
            figure,
            threshold,
            severity,
            replay,
            deeper,
        }
    }

    /// `weight`, up to 1, is how grave the worst flaw of this kind would be.
    pub fn judged(
        topic: &'static str,
        says: String,
        figure: Datum,
        limit: Limit,
        weight: f64,
    ) -> Self {
        let excess =
            figure.estimate.map_or(0.0, |estimate| limit.excess(estimate.value).clamp(0.0, 1.0));
        Self {
            severity: weight * (1.0 + excess) / 2.0,
            threshold: Some(limit.at),
            figure: Some(figure.clone()),
            ..Self::new(topic, limit.judge(figure.estimate), says)
        }
    }

    pub fn matters(self, matters: &'static str) -> Self {
        Self { matters, ..self }
    }

    pub fn deeper(self, command: String) -> Self {
        Self { deeper: Some(command), ..self }
    }

    pub fn is_flaw(&self) -> bool {
        self.status == Status::Flaw
    }
}

#[derive(Default)]
pub struct Evidence {
    pub findings: Vec<Finding>,
    pub data: Data,
    pub tables: Vec<Table>,
    pub charts: Vec<Chart>,
    pub notes: Vec<String>,
}

impl Evidence {
    /// Keeps a figure for tables and targets.
    pub fn figure(&mut self, at: &Place, metric: &str, estimate: Option<Estimate>) -> Datum {
        self.data.add(at, metric, estimate);
        Datum { at: at.clone(), metric: metric.into(), estimate }
    }

    pub fn skip(&mut self, topic: &'static str, status: Status, why: impl Into<String>) {
        self.findings.push(Finding::new(topic, status, why));
    }

    pub fn extend(&mut self, more: Self) {
        self.findings.extend(more.findings);
        self.data.figures.extend(more.data.figures);
        self.tables.extend(more.tables);
        self.charts.extend(more.charts);
        self.notes.extend(more.notes);
    }
}
