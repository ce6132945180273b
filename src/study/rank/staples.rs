//! Cards that win because they are needed at any price, and not because they are too cheap. No price is higher than a
//! ban on all seats, so that is what is tried.

use super::experiment::Experiment;
use super::result::{CardRanking, RankedCard};
use super::trial::EVERY_GAME;
use crate::engine::inspection::Uptake;
use crate::error::Result;
use crate::lab::objective::Objective;
use crate::lab::verdict::{Reason, Verdict};
use crate::measure::figures::part;

impl CardRanking {
    /// Whether the group has a price and is in every game, and a seat takes it more than once. Any one substitute
    /// counts as taking the group, but a combo needs each of its parts.
    pub fn is_bought_again_and_again(&self, group: &[usize], objective: Objective) -> bool {
        let one = self.card(group[0]);
        let copies = group.iter().map(|&card| self.card(card).uptake.copies);
        let times =
            if one.evidence.is_in_a_combo { copies.min().unwrap_or(0) } else { copies.sum() };
        !one.evidence.is_free
            && one.stocked >= EVERY_GAME
            && times > one.uptake.games * objective.seats as u64
    }
}

/// Whether these cards may be good at the first chance, and displace dearer ones that are in every game: players mostly
/// pass over such a card to take them, or would not miss most of those.
pub fn is_a_bargain(lab: &Experiment, ranking: &CardRanking, cards: &[usize]) -> bool {
    let forced = ranking.card(cards[0]).evidence.forced_alone;
    let sum = |of: fn(&Uptake) -> u64| {
        cards.iter().map(|&card| of(&ranking.card(card).uptake)).sum::<u64>()
    };
    let price = |card: usize| lab.cards[card].price(lab.rules);
    let dearer = ranking
        .ranked
        .iter()
        .filter(|one| one.stocked >= EVERY_GAME && price(one.card) > price(cards[0]));
    let is_idle = |one: &&RankedCard| part(one.judged.worth) < lab.real_choice();
    forced.is_none_or(|forced| forced.high >= lab.thresholds.harmful(lab.scale))
        && (2 * sum(|uptake| uptake.over_dearer) > sum(|uptake| uptake.copies)
            || 2 * dearer.clone().filter(is_idle).count() > dearer.count())
}

/// Why the game needs this group, if it may be too strong and is a staple. A staple is in every game, and is no bargain.
fn need_for(lab: &Experiment, ranking: &CardRanking, group: &[usize]) -> Result<Option<Reason>> {
    let one = ranking.card(group[0]);
    let may_be_too_strong = one.judged.worth.is_some_and(|worth| worth.high >= lab.must_buy());
    if !may_be_too_strong
        || !matches!(one.judged.reason, None | Some(Reason::Substitute))
        || one.stocked < EVERY_GAME
        || is_a_bargain(lab, ranking, group)
    {
        return Ok(None);
    }
    let is_bought_again = ranking.is_bought_again_and_again(group, lab.objective);
    let conditions = ranking.repaired(lab);
    Ok(match lab.effect(&conditions, &conditions.without(group))? {
        Some(effect) if effect.breaks_the_game() && one.judged.verdict == Verdict::TooStrong => {
            Some(Reason::NoGameWithoutIt)
        }
        Some(effect) if effect.slows_the_game() && is_bought_again => Some(Reason::MainSource),
        _ => None,
    })
}

/// Marks the staples among these cards.
pub fn excuse(lab: &Experiment, ranking: &mut CardRanking, cards: &[usize]) -> Result<()> {
    for group in ranking.groups(cards) {
        let known = lab.staples.get(&group[0]).copied();
        if let Some(reason) = need_for(lab, ranking, &group)?.or(known) {
            ranking.add(lab, &group, |one| one.evidence.staple = Some(reason));
        }
    }
    Ok(())
}
