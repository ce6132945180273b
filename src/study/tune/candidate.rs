//! A measured set of rules, and its side effects on what the goals do not cover.

use crate::catalogue::{Bounds, Change, Variant};
use crate::game::{GameSpec, GameType, Sides};
use crate::lab::strength::LearnerStrength;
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
    /// One for each setting at which the goals must hold.
    pub tables: Vec<MeasuredTable>,
    /// The worst outcome among the goals, at any of them.
    pub outcome: RangeVerdict,
    /// How far the figures lie outside the goals' ranges, in all.
    pub miss: Estimate,
}

/// A candidate at one setting, such as one number of players.
pub struct MeasuredTable {
    /// `None` if the goals are held at today's setting alone.
    pub at: Option<Change>,
    pub variant: Variant,
    pub figures: Figures,
    /// The figure of each goal, and its outcome if the goal applies here.
    pub estimates: Vec<Option<Estimate>>,
    pub outcomes: Vec<Option<RangeVerdict>>,
    pub miss: Estimate,
    pub skill: Option<Estimate>,
    /// Bounds that an exact figure assumes, and that may matter.
    pub assumed: Bounds,
    /// The tests of the candidate's learner, under learned play.
    pub strength: Option<LearnerStrength>,
    /// The goals on items that the learned players gain nothing by, and may not know how to use.
    pub untested: Vec<Metric>,
    /// The goals that a weaker learner meets and this one misses, or the other way round.
    pub moving: Vec<Metric>,
}

impl RulesCandidate {
    /// Whether every figure is within its range, though the learned players cannot vouch for that.
    pub fn is_withheld(&self) -> bool {
        self.outcome == RangeVerdict::Undecided && self.miss.high == 0.0 && self.doubted().is_some()
    }

    /// A learned player who is too weak, at any setting.
    pub fn doubted(&self) -> Option<&LearnerStrength> {
        self.tables
            .iter()
            .flat_map(|table| &table.strength)
            .find(|strength| strength.doubt().is_some())
    }

    /// The setting that is furthest from meeting the goals, or the first of several.
    pub fn worst(&self) -> &MeasuredTable {
        let by_miss = |a: &&MeasuredTable, b: &&MeasuredTable| {
            a.outcome().cmp(&b.outcome()).then(a.miss.value.total_cmp(&b.miss.value))
        };
        self.tables.iter().rev().max_by(by_miss).expect("there is a setting")
    }
}

impl MeasuredTable {
    pub fn outcome(&self) -> RangeVerdict {
        self.outcomes.iter().flatten().copied().max().unwrap_or(RangeVerdict::Pass)
    }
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

    /// Those that the game can have.
    pub fn watched(spec: &GameSpec) -> impl Iterator<Item = Self> + use<> {
        let GameType { sides, payoffs, .. } = spec.game_type;
        Self::ALL.into_iter().filter(move |effect| match effect {
            Self::Draws => sides != Sides::Cooperative,
            Self::Skill => payoffs.is_none(),
            Self::Length | Self::Unfinished => true,
        })
    }

    pub fn metric(self) -> Metric {
        match self {
            Self::Length => Metric::MeanTurns,
            Self::Draws => Metric::DrawRate,
            Self::Unfinished => Metric::UnfinishedRate,
            Self::Skill => Metric::Skill,
        }
    }

    pub fn figure(self, candidate: &MeasuredTable) -> Option<Estimate> {
        match self {
            Self::Length => candidate.figures.turns.mean,
            Self::Draws => candidate.figures.draw_rate,
            Self::Unfinished => candidate.figures.unfinished_rate,
            Self::Skill => candidate.skill,
        }
    }

    /// A figure that can no longer be measured counts as a large side effect.
    pub(super) fn is_large(self, today: &MeasuredTable, candidate: &MeasuredTable) -> bool {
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
