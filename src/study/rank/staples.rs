//! Cards that win because they are needed at any price, and not because they are too cheap. No price is higher than a
//! ban on all seats, so that is what is tried.

use super::experiment::Experiment;
use super::result::CardRanking;
use super::trial::EVERY_GAME;
use crate::error::Result;
use crate::lab::verdict::{Reason, Verdict};

/// Tests each of these cards that may be too strong. A staple is in every game, and is no bargain.
pub fn excuse(lab: &Experiment, ranking: &mut CardRanking, cards: &[usize]) -> Result<()> {
    let conditions = ranking.repaired(lab);
    for group in ranking.groups(cards) {
        let one = ranking.card(group[0]);
        let may_be_too_strong = one.judged.worth.is_some_and(|worth| worth.high >= lab.must_buy());
        if !may_be_too_strong
            || !matches!(one.judged.reason, None | Some(Reason::Substitute))
            || one.stocked < EVERY_GAME
            || ranking.is_a_bargain(&group)
        {
            continue;
        }
        let copies: u64 = group.iter().map(|&card| ranking.card(card).uptake.copies).sum();
        let is_bought_again =
            !one.evidence.is_free && copies > one.uptake.games * lab.objective.seats as u64;
        let reason = match lab.effect(&conditions, &conditions.without(&group))? {
            Some(effect)
                if effect.breaks_the_game() && one.judged.verdict == Verdict::TooStrong =>
            {
                Reason::NoGameWithoutIt
            }
            Some(effect) if effect.slows_the_game() && is_bought_again => Reason::MainSource,
            _ => continue,
        };
        ranking.add(lab, &group, |one| one.evidence.staple = Some(reason));
    }
    Ok(())
}
