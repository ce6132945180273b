//! The words for one finding, and the phrases and commands that all topics share.

use crate::catalogue::{Catalogue, Entry, Variant};
use crate::error::Result;
use crate::explain::phrases;
use crate::explain::words;
use crate::study::audit::{Audit, Finding, FindingStatus, SkipReason, Topic};

/// The audit that is being explained, and its game.
pub struct AuditContext<'a> {
    pub audit: &'a Audit,
    pub entry: &'a Entry,
    pub seats: usize,
    /// The audited rules with the game's default players, whom a command need not name.
    default_matchup: Variant,
}

impl<'a> AuditContext<'a> {
    pub fn new(audit: &'a Audit, catalogue: &'a Catalogue, seats: usize) -> Result<Self> {
        let entry = catalogue.game(&audit.game)?;
        let player = entry.player(entry.default_player()).or_else(|_| entry.player("random"))?;
        let default_matchup = Variant::one_against(&audit.game, &audit.rules, seats, [&player; 2]);
        Ok(Self { audit, entry, seats, default_matchup })
    }

    /// Opens a sentence with the play that it holds for, such as `Under best play`.
    pub fn under(&self, variant: &Variant) -> String {
        match self.entry.spec.has_no_decisions {
            true => "Whoever plays".into(),
            false => words::capitalised(&phrases::level_by_side(
                variant,
                self.entry.spec.game_type.sides,
            )),
        }
    }

    /// The command that asks another study about the audited rules.
    pub fn command(&self, study: &str) -> String {
        self.entry.command(study, &self.default_matchup)
    }

    /// The command that shows all the figures of a level of play.
    pub fn level_command(&self, variant: &Variant) -> String {
        if variant.is_solved() { self.command("solve") } else { self.entry.command("run", variant) }
    }

    pub fn replay_command(&self, finding: &Finding) -> Option<String> {
        let game = finding.example.as_ref()?;
        Some(self.entry.replay_command(&game.variant, self.audit.sampling.seed, game.number))
    }
}

pub struct Wording {
    /// The finding and its figure.
    pub says: String,
    /// Shown only for a flaw.
    pub why_it_matters: &'static str,
    /// A command that looks into it further.
    pub command: Option<String>,
}

impl Wording {
    pub fn new(says: String, why_it_matters: &'static str, command: String) -> Self {
        Self { says, why_it_matters, command: Some(command) }
    }

    /// For a finding that is never a flaw.
    pub fn plain(says: impl Into<String>) -> Self {
        Self { says: says.into(), why_it_matters: "", command: None }
    }

    pub fn skipped(context: &AuditContext, reason: &SkipReason) -> Self {
        match reason {
            SkipReason::NoDecisions => Self::plain("There are no decisions."),
            SkipReason::OneSeat => Self::plain("There is one seat."),
            SkipReason::Cooperative => Self::plain("All seats win or lose together."),
            SkipReason::Payoffs => Self::plain("The game is played for payoffs, and not to win."),
            SkipReason::DealtTeams => Self::plain(
                "Teams are dealt in play, so no side's chance can be followed from the start.",
            ),
            SkipReason::OneStrategy => {
                Self::plain("There are not two strategies to compare. Name some with `-p`.")
            }
            SkipReason::NothingForSale => Self::plain("Nothing is for sale."),
            SkipReason::NoEvents => Self::plain("The game declares no events."),
            SkipReason::NoNumericRule => Self::plain("No rule is a number."),
            SkipReason::NoSingleWinner(variant) => {
                Self::plain(format!("{}, no game had a single winner.", context.under(variant)))
            }
            SkipReason::NoCommonMove(variant) => Self::plain(format!(
                "{}, no move was on offer often enough to judge.",
                context.under(variant)
            )),
            SkipReason::GoodPlayOverBudget => {
                Self::plain("Neither best play nor a table of `mcts` players fits the budget.")
            }
            SkipReason::PlayoutsOverBudget => {
                Self::plain("Playing games out from each turn does not fit the budget.")
            }
            SkipReason::OptionsOverBudget => {
                Self::plain("Trying other numbers does not fit the budget.")
            }
        }
    }
}

/// The topic's name in JSON.
pub fn topic_key(topic: Topic) -> &'static str {
    match topic {
        Topic::Seats => "seats",
        Topic::Teams => "teams",
        Topic::Factions => "factions",
        Topic::Difficulty => "difficulty",
        Topic::Draws => "draws",
        Topic::Unfinished => "unfinished",
        Topic::Tail => "tail",
        Topic::Skill => "skill",
        Topic::Dominant => "dominant",
        Topic::Paths => "paths",
        Topic::NoChoice => "no_choice",
        Topic::RareMove => "rare_move",
        Topic::Events => "events",
        Topic::Runaway => "runaway",
        Topic::Items => "items",
        Topic::MustBuy => "must_buy",
        Topic::DeadItem => "dead_item",
        Topic::Combo => "combo",
        Topic::Answers => "answers",
        Topic::Dealt => "dealt",
        Topic::Options => "options",
    }
}

pub fn status_name(status: FindingStatus) -> &'static str {
    match status {
        FindingStatus::Flaw => "FLAW",
        FindingStatus::Undecided => "undecided",
        FindingStatus::Sound => "sound",
        FindingStatus::Noted => "noted",
        FindingStatus::OverBudget => "over budget",
        FindingStatus::NotApplicable => "does not apply",
    }
}
