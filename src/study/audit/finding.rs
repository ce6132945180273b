//! One finding of an audit, and how a figure is judged against its threshold.

use serde::Serialize;

use super::evidence::{Evidence, SkipReason};
use crate::catalogue::Variant;
use crate::lab::Doubt;
use crate::measure::data::Datum;
use crate::stats::Estimate;

/// The kind of flaw that a finding is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Seats,
    Teams,
    Factions,
    /// How often a co-operative table wins.
    Difficulty,
    Draws,
    Unfinished,
    Tail,
    Skill,
    Dominant,
    Paths,
    NoChoice,
    RareMove,
    Events,
    Runaway,
    /// Items in general, when none was measured.
    Items,
    MustBuy,
    DeadItem,
    Combo,
    /// The named answers to one question.
    Answers,
    /// One kind of thing that is dealt to the seats.
    Dealt,
    Options,
}

/// From the most to the least in need of attention.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingStatus {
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

/// A threshold, and the worst that its figure could be.
#[derive(Debug, Clone, Copy)]
pub struct FlawThreshold {
    pub at: f64,
    worst: f64,
}

impl FlawThreshold {
    pub fn at_most(at: f64, worst: f64) -> Self {
        Self { at, worst: worst.max(at + 1e-9) }
    }

    pub fn at_least(at: f64, worst: f64) -> Self {
        Self { at, worst: worst.min(at - 1e-9) }
    }

    /// How far a value is on the way from the threshold to the worst.
    fn excess(self, value: f64) -> f64 {
        if (value - self.at).abs() < 1e-12 {
            0.0
        } else {
            (value - self.at) / (self.worst - self.at)
        }
    }

    pub fn judge(self, estimate: Option<Estimate>) -> FindingStatus {
        match estimate
            .map(|estimate| [estimate.low, estimate.high].map(|end| self.excess(end) > 0.0))
        {
            Some([true, true]) => FindingStatus::Flaw,
            Some([false, false]) => FindingStatus::Sound,
            _ => FindingStatus::Undecided,
        }
    }
}

/// A game that shows a flaw, by its number under the audit's seed.
pub struct ExampleGame {
    pub variant: Variant,
    pub number: u64,
}

impl ExampleGame {
    pub fn new(variant: &Variant, number: u64) -> Self {
        Self { variant: variant.clone(), number }
    }
}

pub struct Finding {
    pub topic: Topic,
    pub status: FindingStatus,
    pub evidence: Evidence,
    /// The figure that decided the status.
    pub figure: Option<Datum>,
    pub threshold: Option<f64>,
    /// From 0 to 1. Of findings with the same status, the most severe comes first.
    pub severity: f64,
    pub example: Option<ExampleGame>,
    /// It rests on learned play.
    pub is_learned: bool,
    pub weak_play: Option<Doubt>,
}

impl Finding {
    pub fn new(topic: Topic, status: FindingStatus, evidence: Evidence) -> Self {
        Self {
            topic,
            status,
            evidence,
            figure: None,
            threshold: None,
            severity: 0.0,
            example: None,
            is_learned: false,
            weak_play: None,
        }
    }

    /// `weight`, up to 1, is the severity of the worst possible flaw of this kind.
    pub fn judged(
        topic: Topic,
        evidence: Evidence,
        figure: Datum,
        threshold: FlawThreshold,
        weight: f64,
    ) -> Self {
        let status = threshold.judge(figure.estimate);
        let excess = figure
            .estimate
            .map_or(0.0, |estimate| threshold.excess(estimate.value).clamp(0.0, 1.0));
        Self {
            severity: weight * (1.0 + excess) / 2.0,
            threshold: Some(threshold.at),
            figure: Some(figure),
            ..Self::new(topic, status, evidence)
        }
    }

    /// With a reason, a finding that has a threshold is undecided.
    pub fn withheld(self, reason: Option<Doubt>) -> Self {
        match (self.status, reason) {
            (FindingStatus::Flaw | FindingStatus::Sound | FindingStatus::Undecided, Some(_)) => {
                Self {
                    status: FindingStatus::Undecided,
                    weak_play: self.weak_play.or(reason),
                    example: None,
                    ..self
                }
            }
            _ => self,
        }
    }

    pub fn is_flaw(&self) -> bool {
        self.status == FindingStatus::Flaw
    }
}

impl SkipReason {
    pub fn status(&self) -> FindingStatus {
        match self {
            Self::NoDecisions
            | Self::OneSeat
            | Self::Cooperative
            | Self::Payoffs
            | Self::DealtTeams
            | Self::OneStrategy
            | Self::NothingForSale
            | Self::NoEvents
            | Self::NoNumericRule
            | Self::NoSingleWinner(_) => FindingStatus::NotApplicable,
            Self::NoCommonMove(_) => FindingStatus::Undecided,
            Self::GoodPlayOverBudget | Self::PlayoutsOverBudget | Self::OptionsOverBudget => {
                FindingStatus::OverBudget
            }
        }
    }
}
