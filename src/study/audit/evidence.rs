//! What a finding rests on.

use super::balance::Balance;
use super::choices::{ForcedTurns, RarestMove};
use super::comebacks::Comebacks;
use super::endings::{Draws, EndingRate, LengthTail};
use super::events::SilentEvents;
use super::finding::FindingStatus;
use super::items::ItemWorth;
use super::level::MeasuredLevel;
use super::options::Sensitivity;
use super::seats::SeatBalance;
use super::skill::SkillLadder;
use super::strategies::Dominance;
use crate::catalogue::Variant;
use crate::lab::objective::Objective;
use crate::study::rank::Group;

pub enum Evidence {
    Skipped(SkipReason),
    Seats(Box<SeatBalance>),
    /// Of teams or of factions.
    Sides(Box<Balance>),
    /// The level that says most of the game, and any weaker one to set beside it.
    Difficulty(Vec<MeasuredLevel>),
    Draws(Draws),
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
    Item(Box<ItemWorth>),
    Combo(Group, Objective),
    Options(Box<Sensitivity>),
}

/// Why a check has no figure to judge.
pub enum SkipReason {
    NoDecisions,
    OneSeat,
    Cooperative,
    /// It is played for payoffs, so a win says little.
    Payoffs,
    /// Who is on whose side is not settled from the start.
    DealtTeams,
    OneStrategy,
    NothingForSale,
    NoEvents,
    NoNumericRule,
    /// No game of this matchup was won by one side alone.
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
