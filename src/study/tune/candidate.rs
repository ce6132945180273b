//! A measured set of rules, and its side effects on what the goals do not cover.

use crate::catalogue::{Bounds, Change, Variant};
use crate::measure::Metric;
use crate::measure::bounds::RangeVerdict;
use crate::measure::figures::Figures;
use crate::stats::Estimate;

/// A rate that rises by more than this is a large side effect.
const LARGE_RISE: f64 = 0.05;
/// Length or skill that changes by more than this part of itself is a large side effect.
const LARGE_PART: f64 = 0.25;

/// One set of rules, measured in full on the study's own seed.
pub struct RulesCandidate {
    pub changes: Vec<Change>,
    /// The size of the change from today's rules.
    pub distance: f64,
    pub variant: Variant,
    pub figures: Figures,
    /// The figure of each goal.
    pub estimates: Vec<Option<Estimate>>,
    pub skill: Option<Estimate>,
    /// The worst outcome among the goals.
    pub outcome: RangeVerdict,
    /// How far the figures lie outside the goals' ranges, in all.
    pub miss: Estimate,
    /// Bounds that an exact figure assumes, and that may matter.
    pub assumed: Bounds,
}

/// A figure that is watched for every candidate, whatever the goals are.
#[derive(Debug, Clone, Copy)]
pub enum SideEffect {
    Length,
    Draws,
    Unfinished,
    Skill,
}

impl SideEffect {
    pub const ALL: [Self; 4] = [Self::Length, Self::Draws, Self::Unfinished, Self::Skill];

    pub fn metric(self) -> Metric {
        match self {
            Self::Length => Metric::MeanTurns,
            Self::Draws => Metric::DrawRate,
            Self::Unfinished => Metric::UnfinishedRate,
            Self::Skill => Metric::Skill,
        }
    }

    pub fn figure(self, candidate: &RulesCandidate) -> Option<Estimate> {
        match self {
            Self::Length => candidate.figures.turns.mean,
            Self::Draws => candidate.figures.draw_rate,
            Self::Unfinished => candidate.figures.unfinished_rate,
            Self::Skill => candidate.skill,
        }
    }

    /// A figure that can no longer be measured counts as a large side effect.
    pub(super) fn is_large(self, today: &RulesCandidate, candidate: &RulesCandidate) -> bool {
        let Some(before) = self.figure(today) else { return false };
        let Some(after) = self.figure(candidate) else { return true };
        match self {
            Self::Length => (after.value - before.value).abs() > LARGE_PART * before.value,
            Self::Draws | Self::Unfinished => after.value > before.value + LARGE_RISE,
            Self::Skill => {
                after.value < (1.0 - LARGE_PART) * before.value && after.high < before.low
            }
        }
    }
}
