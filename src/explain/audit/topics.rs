//! Hands each finding to the file that has the words for its topic.

use super::wording::{AuditContext, Wording};
use super::{choices, comebacks, endings, items, options, seats, skill, strategies};
use crate::study::audit::{Evidence, Finding};

impl Wording {
    pub fn of(context: &AuditContext, finding: &Finding) -> Self {
        match &finding.evidence {
            Evidence::Skipped(reason) => Self::skipped(context, reason),
            Evidence::Seats(balance) => seats::wording(context, balance),
            Evidence::Sides(balance) => seats::of_balance(context, balance),
            Evidence::Difficulty(levels) => seats::difficulty(context, levels),
            Evidence::Draws(draws) => endings::draws(context, draws),
            Evidence::Unfinished(unfinished) => endings::unfinished(context, unfinished),
            Evidence::Tail(tail) => endings::tail(context, tail),
            Evidence::PureLuck => skill::pure_luck(context),
            Evidence::Skill(ladder) => skill::wording(context, ladder, finding.status),
            Evidence::Dominance(dominance) => strategies::wording(context, dominance),
            Evidence::Paths(paths) => strategies::paths(context, paths),
            Evidence::ForcedTurns(forced) => choices::forced_turns(context, forced),
            Evidence::RarestMove(rarest) => choices::rarest_move(context, rarest),
            Evidence::AllEventsHappen => Self::plain("Every declared event happens."),
            Evidence::SilentEvents(silent) => choices::silent_events(context, silent),
            Evidence::Comebacks(comebacks) => comebacks::wording(context, comebacks),
            Evidence::Combo(group, objective) => items::combo(context, group, *objective),
            Evidence::Item(worth) => items::wording(context, worth, finding.topic),
            Evidence::Answers(question, flaws, _) => items::answers(context, question, flaws),
            Evidence::Dealt(deal, objective) => items::dealt(context, deal, *objective),
            Evidence::Options(sensitivity) => options::wording(context, sensitivity),
        }
    }
}
