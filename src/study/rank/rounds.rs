//! A repair of cards and factions, and its test by players who are trained afresh.

use super::cards::Scope;
use super::experiment::Experiment;
use super::prices::Column;
use super::question::Rank;
use super::result::{Fix, Ranking};
use super::{factions, fix};
use crate::error::{Kind, Result};
use crate::executor::Cost;
use crate::lab::verdict::Verdict;
use crate::lab::{Level, Panel, Sampling, Stream};

/// Factions are repaired and tested at most this often.
const ROUNDS: usize = 3;
/// The cards are mended with as much as this part of a ranking.
const MENDING: f64 = 1.0;
const TESTING: Scope = Scope { repairs: true, prices: false };

fn cost_of_a_panel(lab: &Experiment, level: Level) -> Cost {
    let trains = level == Level::Learned && !lab.entry.spec.has_no_decisions;
    if trains { Panel::cost_of_a_learner() } else { Cost::NOTHING }
}

impl Rank {
    pub(super) fn cost_of_a_fix(&self, lab: &Experiment, level: Level) -> Cost {
        if self.copies.is_empty() {
            return Cost::NOTHING;
        }
        let rounds = if lab.entry.spec.faction_sheet.is_some() { ROUNDS } else { 1 };
        let round = factions::cost_of_a_repair(lab, level)
            + cost_of_a_panel(lab, level)
            + lab.cost_of_a_ranking(level, TESTING);
        lab.cost_at(level, if lab.cards.is_empty() { 0.0 } else { MENDING }) + round * rounds as f64
    }

    pub(super) fn fix(&self, lab: &Experiment, ranking: &Ranking) -> Result<Fix> {
        let for_cards = if self.vary.is_empty() { &[Column::Price][..] } else { &self.vary };
        lab.executor.budget.stage(
            "Mending",
            lab.cost_at(lab.panel.level, if lab.cards.is_empty() { 0.0 } else { MENDING }),
        );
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
                level: if lab.panel.level == Level::Learned {
                    Some(Level::Learned)
                } else {
                    self.level
                },
                sampling: Sampling {
                    seed: Stream::CONFIRMING.nth(round).of(self.sampling.seed),
                    ..self.sampling
                },
                ..self.clone()
            };
            let tested = repaired.rank(lab.executor, TESTING, |_, _, _| {});
            if lab.executor.interrupt().is_raised() {
                return Ok(if fix.after.is_some() { fix } else { Fix { rules, ..fix } });
            }
            let (lab, after) = tested?;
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
                !matches!(
                    after.of_cards.card(card).judged.verdict,
                    Verdict::Sound | Verdict::Staple
                )
            });
        }
        Ok(fix)
    }
}
