//! `--fix`: a repair of the game as a whole.
//!
//! Each round mends the flaws that are known, the worst first. The game is then ranked again under the new numbers, and
//! the next round goes back over whatever that shows. One of those rankings is by players who are trained from nothing.

mod balance;
mod chosen;
mod dealt;
mod flaws;
mod mending;
#[cfg(test)]
mod tests;

pub use mending::{Figure, Gain, numbers_of};

use super::cards::{Prices, Scope};
use super::experiment::Experiment;
use super::question::Rank;
use super::result::{Fix, Ranking, Test};
use crate::error::{Kind, Result};
use crate::executor::Cost;
use crate::lab::panel::ADAPTING_BRIEFLY;
use crate::lab::sampling::TRAININGS;
use crate::lab::{Level, Panel, Sampling, Stream};
use mending::Mending;

/// Who tests the changes of each round, and the parts of a ranking's games for finding them and for that test. Fresh players
/// differ from those who have trained on, so the later rounds correct for what they find.
const ROUNDS: [(Test, f64, f64); 5] = [
    (Test::TrainedOn, 0.25, 0.2),
    (Test::Fresh, 0.15, 0.5),
    (Test::Corrected, 0.15, 0.5),
    (Test::Corrected, 0.1, 0.35),
    (Test::Corrected, 0.1, 0.35),
];
/// The rounds after so many are only for what is dealt, and for what is too strong. They strengthen nothing, as that
/// could go too far with no round left to take it back.
const USUAL_ROUNDS: usize = 3;
/// In a round, learners train on for at most so many cards' new numbers.
const ADAPTATIONS: f64 = 4.0;

const REVIEW: Scope = Scope { repairs: false, prices: Prices::None, rechecks: false, plans: false };
const TEST: Scope = Scope { repairs: true, ..REVIEW };

fn cost_of_mending(lab: &Experiment, level: Level, round: usize) -> Cost {
    let adaptations = if level == Level::Learned { ADAPTATIONS } else { 0.0 };
    Cost {
        trainings: adaptations * ADAPTING_BRIEFLY * TRAININGS as f64,
        ..lab.cost_at(level, ROUNDS[round].1)
    }
}

/// Changes the numbers that are behind this ranking's flaws.
fn mend(lab: &Experiment, ranking: &Ranking, mending: &mut Mending, round: usize) -> Result<()> {
    lab.executor.budget.stage("Mending", cost_of_mending(lab, lab.panel.level, round));
    let mut flaws = flaws::of_choices(lab, ranking, mending);
    flaws.retain(|flaw| round < USUAL_ROUNDS || flaw.ceiling.is_some());
    let of_deals = dealt::miss(lab, ranking, mending);
    // What is dealt comes last, as the other changes bear on it, unless there may be no changes left by then.
    let first = flaws.partition_point(|flaw| mending.most.is_none() || flaw.miss > of_deals);
    chosen::mend(lab, ranking, &flaws[..first], mending)?;
    dealt::mend(lab, ranking, mending, round)?;
    chosen::mend(lab, ranking, &flaws[first..], mending)
}

/// How far a ranking is from having no flaw.
fn miss(lab: &Experiment, ranking: &Ranking, mending: &Mending) -> f64 {
    flaws::miss(lab, ranking) + dealt::miss(lab, ranking, mending)
}

/// A repair in progress.
struct Search<'a> {
    rank: &'a Rank,
    mending: Mending,
    /// The best numbers that have been tested, with how far they miss. Before any are, that is how far today's do.
    best: Fix,
    least: f64,
    today: f64,
}

impl Search<'_> {
    fn sampling(&self, round: usize) -> Sampling {
        let sampling = self.rank.sampling;
        Sampling { seed: Stream::CONFIRMING.nth(round).of(sampling.seed), ..sampling }
    }

    /// Goes on from the `ranking` of the `lab`'s rules, with the rounds from this one on.
    fn go_on(&mut self, lab: &Experiment, ranking: &Ranking, round: usize) -> Result<()> {
        let Some(&(test, _, part)) = ROUNDS.get(round) else { return Ok(()) };
        let test = if lab.is_sampled() { test } else { Test::Exact };
        mend(lab, ranking, &mut self.mending, round)?;
        let rules = self.mending.rules.clone();
        if rules == self.rank.rules {
            self.best =
                Fix { beyond_repair: self.mending.beyond_repair.clone(), ..Fix::nothing(&rules) };
            return Ok(());
        } else if rules == *lab.rules && test != Test::Fresh {
            self.best.beyond_repair.extend(&self.mending.beyond_repair);
            return Ok(());
        }
        let fresh = Rank {
            rules: rules.clone(),
            sampling: self.sampling(round),
            since: None,
            staples: lab.staples.clone(),
            part,
            may_solve: false,
            ..self.rank.clone()
        };
        let (tester, after) = match test {
            Test::Fresh => {
                let scope = Scope { plans: !lab.panel.player.plan.is_empty(), ..TEST };
                fresh.rank(lab.executor, scope, |_, _, _| {})?
            }
            _ => {
                let part = if test == Test::Exact { 1.0 } else { part };
                let tester = lab.under_other_rules(&rules, fresh.sampling, part)?;
                let after = tester.rank_all(if test == Test::Corrected { TEST } else { REVIEW })?;
                (tester, after)
            }
        };
        lab.executor.go_on()?;
        let miss = miss(&tester, &after, &self.mending);
        // What fresh players find counts for more than what the first ones do.
        if test == Test::Fresh {
            (self.best, self.least) = (Fix::nothing(&self.rank.rules), self.today);
        }
        if miss < self.least {
            (self.best, self.least) = (self.mending.clone().fix(after.clone(), test), miss);
        }
        self.best.was_no_better = self.best.after.is_none();
        let sampling = self.sampling(ROUNDS.len() + round);
        self.go_on(&tester.under_other_rules(&rules, sampling, 1.0)?, &after, round + 1)
    }
}

impl Rank {
    pub(super) fn cost_of_a_fix(&self, lab: &Experiment, level: Level) -> Cost {
        if self.copies.is_empty() {
            return Cost::NOTHING;
        }
        let trains = level == Level::Learned && !lab.entry.spec.has_no_decisions;
        let round = |(round, (.., part)): (usize, (Test, f64, f64))| {
            cost_of_mending(lab, level, round) + lab.cost_of_a_ranking(level, REVIEW) * part
        };
        let panel = if trains { Panel::cost_of_a_learner() } else { Cost::NOTHING };
        ROUNDS
            .into_iter()
            .take(USUAL_ROUNDS)
            .enumerate()
            .map(round)
            .fold(panel, |sum, round| sum + round)
    }

    /// After an interrupt, it has the best numbers that had been tested.
    pub(super) fn fix(&self, lab: &Experiment, ranking: &Ranking) -> Result<Fix> {
        let mending = Mending::new(self, ranking);
        let (best, today) = (Fix::nothing(&self.rules), miss(lab, ranking, &mending));
        let mut lab = lab.clone();
        let cards = ranking.of_cards.ranked.iter();
        lab.staples = cards.filter_map(|one| Some((one.card, one.evidence.staple?))).collect();
        let mut search = Search { rank: self, mending, best, least: today, today };
        match search.go_on(&lab, ranking, 0) {
            Err(error) if error.kind != Kind::Interrupted && !error.is_inexact() => {
                return Err(error);
            }
            _ => {}
        }
        let Fix { beyond_repair, after, .. } = &mut search.best;
        let last = after.as_ref().map_or(ranking, |(after, _)| after);
        beyond_repair.retain(|&card| last.of_cards.card(card).judged.verdict.is_a_flaw());
        beyond_repair.sort_unstable();
        beyond_repair.dedup();
        Ok(search.best)
    }
}
