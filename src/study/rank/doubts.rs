//! What learned players are too weak to show.

use super::result::{CardRanking, Ranking, Reason, Verdict};
use crate::lab::objective::Yardstick;

const HARDLY_WON: f64 = 0.05;

impl Ranking {
    /// Takes such verdicts back.
    pub(super) fn weigh_the_players(&mut self) {
        let Some(strength) = &self.strength else { return };
        let (is_beaten, has_learned) = (!strength.can_show_a_flaw(), strength.beats_random());
        // Nothing is learned in a game that is hardly ever won.
        let is_hopeless = self.objective.yardstick == Yardstick::WinRate
            && self.of_cards.results.last().is_some_and(|&wins| wins < HARDLY_WON);
        for card in &mut self.of_cards.ranked {
            card.verdict = match card.verdict {
                _ if card.reason == Some(Reason::Dealt) && !is_beaten => continue,
                Verdict::Weak | Verdict::Dead if is_beaten || !has_learned || is_hopeless => {
                    Verdict::Untested
                }
                Verdict::TooStrong | Verdict::Sound if is_beaten => Verdict::Undecided,
                Verdict::Sound if !has_learned => Verdict::Undecided,
                _ => continue,
            };
            (card.reason, card.fair_price) = (Some(Reason::WeakPlayers), None);
        }
        if is_beaten {
            let factions = self.factions.iter_mut().flat_map(|factions| &mut factions.ranked);
            factions.for_each(|faction| faction.verdict = Verdict::Undecided);
            let CardRanking { combos, substitutes, dominated, .. } = &mut self.of_cards;
            (*combos, *substitutes, *dominated) = Default::default();
        }
    }
}
