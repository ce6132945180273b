//! A repair of cards and factions, and its test by players who are trained afresh.

use super::cards::Scope;
use super::{Column, Fix, Lab, Rank, Ranking, Verdict, factions, fix};
use crate::error::{Kind, Result};
use crate::lab::Level;
use crate::lab::Sampling;

/// Factions are repaired and tested at most this often.
const ROUNDS: u64 = 3;
/// The stage of a search whose seed the games that confirm a repair take.
const CONFIRMING: u64 = 1 << 24;

impl Rank {
    pub(super) fn fix(&self, lab: &Lab, ranking: &Ranking) -> Result<Fix> {
        let for_cards = if self.vary.is_empty() { &[Column::Price][..] } else { &self.vary };
        let (mut rules, beyond_repair) = fix::repair(lab, &ranking.of_cards, for_cards)?;
        if ranking.has_unfair_factions() {
            rules = factions::repair(lab, &self.vary, &rules)?;
        }
        let mut fix = Fix { rules: self.rules.clone(), beyond_repair, after: None };
        // Players who have trained for the new numbers may find the factions uneven again.
        for round in 1..=ROUNDS {
            if rules == fix.rules {
                break;
            }
            let repaired = Self {
                rules: rules.clone(),
                level: if lab.is_learned() { Some(Level::Learned) } else { self.level },
                sampling: Sampling {
                    seed: self.sampling.seed.for_search(CONFIRMING + round),
                    ..self.sampling
                },
                ..self.clone()
            };
            let tested = repaired.rank(lab.executor, Scope { repairs: true, prices: false });
            if lab.executor.interrupt().is_raised() {
                return Ok(if fix.after.is_some() { fix } else { Fix { rules, ..fix } });
            }
            let (lab, after, _) = tested?;
            if fix.after.as_ref().is_some_and(|earlier| earlier.flaws() < after.flaws()) {
                break;
            }
            let goes_on = after.has_unfair_factions() && round < ROUNDS;
            (fix.rules, fix.after) = (rules.clone(), Some(after));
            match goes_on.then(|| factions::repair(&lab, &self.vary, &rules)) {
                Some(Err(error)) if error.kind == Kind::Interrupted => break,
                better => rules = better.transpose()?.unwrap_or(rules),
            }
        }
        if let Some(after) = &fix.after {
            fix.beyond_repair.retain(|&card| {
                !matches!(after.of_cards.card(card).verdict, Verdict::Sound | Verdict::Staple)
            });
        }
        Ok(fix)
    }
}
