//! `--fix`: a repair of the game as a whole.
//!
//! Each round mends the flaws that are known, the worst first. The game is then ranked again under the new numbers, and
//! the next round goes back over whatever that shows. Players who are trained from nothing test the last numbers.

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

/// The numbers are ranked again at most so often before their last test. Best play needs no further test, and has one more.
const REVIEWS: usize = 2;
/// The parts of a ranking's games for each round's changes, for each review, and for the last test.
const MENDING: [f64; REVIEWS + 1] = [0.3, 0.2, 0.15];
const REVIEWING: f64 = 0.25;
const TESTING: f64 = 0.8;
/// In a round, learners train on for at most so many cards' new numbers.
const ADAPTATIONS: f64 = 4.0;

const REVIEW: Scope = Scope { repairs: false, prices: Prices::None, rechecks: false, plans: false };
const TEST: Scope = Scope { repairs: true, rechecks: true, ..REVIEW };

fn cost_of_mending(lab: &Experiment, level: Level, round: usize) -> Cost {
    let adaptations = if level == Level::Learned { ADAPTATIONS } else { 0.0 };
    Cost {
        trainings: adaptations * ADAPTING_BRIEFLY * TRAININGS as f64,
        ..lab.cost_at(level, MENDING[round])
    }
}

/// Changes the numbers that are behind this ranking's flaws.
fn mend(lab: &Experiment, ranking: &Ranking, mending: &mut Mending, round: usize) -> Result<()> {
    lab.executor.budget.stage("Mending", cost_of_mending(lab, lab.panel.level, round));
    let flaws = flaws::of_choices(lab, ranking, mending);
    let of_deals = dealt::miss(lab, ranking);
    // What is dealt comes last, as the other changes bear on it, unless there may be no changes left by then.
    let first = flaws.partition_point(|flaw| mending.most.is_none() || flaw.miss > of_deals);
    chosen::mend(lab, ranking, &flaws[..first], mending)?;
    dealt::mend(lab, ranking, mending)?;
    chosen::mend(lab, ranking, &flaws[first..], mending)
}

/// How far a ranking is from having no flaw.
fn miss(lab: &Experiment, ranking: &Ranking) -> f64 {
    flaws::miss(lab, ranking) + dealt::miss(lab, ranking)
}

impl Rank {
    pub(super) fn cost_of_a_fix(&self, lab: &Experiment, level: Level) -> Cost {
        if self.copies.is_empty() {
            return Cost::NOTHING;
        }
        let trains = level == Level::Learned && !lab.entry.spec.has_no_decisions;
        let rounds = (0..=REVIEWS).map(|round| cost_of_mending(lab, level, round));
        let tests = lab.cost_of_a_ranking(level, REVIEW) * (REVIEWS as f64 * REVIEWING + TESTING);
        let panel = if trains { Panel::cost_of_a_learner() } else { Cost::NOTHING };
        rounds.fold(tests + panel, |sum, round| sum + round)
    }

    fn sampling_of(&self, round: usize) -> Sampling {
        Sampling { seed: Stream::CONFIRMING.nth(round).of(self.sampling.seed), ..self.sampling }
    }

    /// Leaves in `best` the best numbers that have been tested, whenever it is interrupted.
    fn search(&self, lab: &Experiment, ranking: &Ranking, best: &mut Fix) -> Result<()> {
        let (mut mending, mut least) = (Mending::new(self, ranking), miss(lab, ranking));
        let (today, is_exact) = (least, !lab.is_sampled());
        mend(lab, ranking, &mut mending, 0)?;
        let mut reviewed = self.rules.clone();
        for round in 1..=REVIEWS + usize::from(is_exact) {
            if mending.rules == reviewed {
                break;
            }
            reviewed = mending.rules.clone();
            let part = if is_exact { 1.0 } else { REVIEWING };
            let review = lab
                .under_other_rules(&reviewed, self.sampling_of(round), part)?
                .rank_all(REVIEW)?;
            lab.executor.go_on()?;
            let tested = mending.clone();
            let mended = (round <= REVIEWS).then(|| {
                let lab =
                    lab.under_other_rules(&reviewed, self.sampling_of(REVIEWS + 2 + round), 1.0)?;
                mend(&lab, &review, &mut mending, round)
            });
            if miss(lab, &review) < least {
                least = miss(lab, &review);
                *best = tested.fix(review, if is_exact { Test::Exact } else { Test::TrainedOn });
            }
            mended.transpose()?;
        }
        if mending.rules == self.rules {
            best.beyond_repair = mending.beyond_repair;
        } else if !is_exact {
            let fresh = Self {
                rules: mending.rules.clone(),
                sampling: self.sampling_of(0),
                since: None,
                part: TESTING,
                may_solve: false,
                ..self.clone()
            };
            let scope = Scope { plans: !lab.panel.player.plan.is_empty(), ..TEST };
            let (_, after) = fresh.rank(lab.executor, scope, |_, _, _| {})?;
            lab.executor.go_on()?;
            *best = match miss(lab, &after) < today {
                true => mending.fix(after, Test::Fresh),
                false => Fix { was_no_better: true, ..Fix::nothing(&self.rules) },
            };
        } else {
            best.was_no_better = best.after.is_none();
        }
        Ok(())
    }

    pub(super) fn fix(&self, lab: &Experiment, ranking: &Ranking) -> Result<Fix> {
        let mut best = Fix::nothing(&self.rules);
        match self.search(lab, ranking, &mut best) {
            Err(error) if error.kind != Kind::Interrupted && !error.is_inexact() => Err(error),
            _ => Ok(best),
        }
    }
}
