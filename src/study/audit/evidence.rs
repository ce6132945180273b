//! What a finding rests on.

use super::choices::{ForcedTurns, RarestMove, SilentEvents};
use super::comebacks::Comebacks;
use super::endings::{EndingRate, LengthTail};
use super::finding::FindingStatus;
use super::items::ItemWorth;
use super::options::Sensitivity;
use super::seats::SeatBalance;
use super::skill::SkillLadder;
use super::strategies::Dominance;
use crate::catalogue::Variant;

pub enum Evidence {
    Skipped(SkipReason),
    Seats(Box<SeatBalance>),
    Draws(EndingRate),
    Unfinished(EndingRate),
    Tail(Box<LengthTail>),
    /// The game has no decisions, so skill plays no part.
    PureLuck,
    Skill(Box<SkillLadder>),
    Dominance(Dominance),
    ForcedTurns(ForcedTurns),
    RarestMove(Box<RarestMove>),
    AllEventsHappen,
    SilentEvents(SilentEvents),
    Comebacks(Box<Comebacks>),
    Item(ItemWorth),
    Options(Box<Sensitivity>),
}

/// Why a check has no figure to judge.
pub enum SkipReason {
    NoDecisions,
    OneSeat,
    OneStrategy,
    NothingForSale,
    NoEvents,
    NoNumericRule,
    /// No game of this matchup was won by one seat alone.
    NoSingleWinner(Variant),
    /// This matchup was offered no move often enough.
    NoCommonMove(Variant),
    GoodPlayOverBudget,
    PlayoutsOverBudget,
    OptionsOverBudget,
}

impl SkipReason {
    pub fn status(&self) -> FindingStatus {
        match self {
            Self::NoDecisions
            | Self::OneSeat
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
