//! Exact answers, kept in the journal if there is one.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::journal::Journal;
use super::spec::VariantSpec;
use super::work::Work;
use super::{Cost, Executor, Progress};
use crate::catalogue::{Entry, Variant};
use crate::error::{Error, Result};
use crate::failure::caught;
use crate::solve::{Cap, Detail, Forecast, Limits};

pub struct Solver<'a> {
    limits: Limits,
    /// The whole of it, of which the limits may have a part.
    memory: u64,
    journal: Option<&'a Journal>,
    progress: &'a dyn Progress,
}

impl Solver<'_> {
    /// For solves that must not take long. They are not kept, so they are always charged for.
    pub fn weighing_at_most(&self, outcomes_weighed: u64) -> Self {
        Self { limits: self.limits.weighing_at_most(outcomes_weighed), journal: None, ..*self }
    }

    /// For a study that allows for an equilibrium being one of many, and for bounds on its value.
    pub fn listing_histories(self) -> Self {
        Self { limits: self.limits.listing_histories(true), ..self }
    }

    /// The first player's share at a table of `optimal` players. It is not for a solver that is
    /// [`Self::listing_histories`].
    pub fn value(&self, entry: &Entry, variant: &Variant) -> Result<f64> {
        self.recall_or_solve(
            VariantSpec::of(entry, variant, self.memory),
            (|work| &work.values, |work| &mut work.values),
            || Ok(entry.seat(variant, &self.limits)?.solved_value()),
        )
    }

    /// One for each game of a rotation, and how any solved players stand to `max_turns`.
    pub fn forecasts(
        &self,
        entry: &Entry,
        variant: &Variant,
        detail: Detail,
    ) -> Result<(Vec<Forecast>, Cap)> {
        self.recall_or_solve(
            VariantSpec::of(entry, variant, self.memory).in_detail(detail),
            (|work| &work.forecasts, |work| &mut work.forecasts),
            || {
                let table = entry.seat(variant, &self.limits)?;
                Ok((caught(|| table.forecasts(detail, &self.limits))??, table.cap()))
            },
        )
    }

    /// An answer that more memory might have changed is not kept.
    fn recall_or_solve<T: Clone>(
        &self,
        problem: VariantSpec,
        (answers, answers_mut): Answers<T>,
        solve: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(journal) = self.journal else { return solve() };
        if let Some(answer) = journal.look(|work| answers(work).get(&problem).cloned()) {
            return Ok(answer);
        }
        let answer = solve()?;
        if !self.limits.were_reached() {
            journal
                .add(self.progress, |work| drop(answers_mut(work).insert(problem, answer.clone())));
        }
        Ok(answer)
    }
}

/// Where one kind of answer is kept: to look, and to add.
type Answers<T> =
    (fn(&Work) -> &BTreeMap<VariantSpec, T>, fn(&mut Work) -> &mut BTreeMap<VariantSpec, T>);

impl<'a> Executor<'a> {
    /// For a solve that runs alone.
    pub fn solver(&self) -> Solver<'a> {
        let (journal, progress) = (self.plan.journal.as_ref(), self.progress);
        let limits = self.limits.fresh().listing_histories(false);
        Solver { limits, memory: self.limits.memory, journal, progress }
    }

    /// Solves problems side by side, each in its part of the memory. One that needed more is
    /// solved again alone, so the results do not depend on the number of threads.
    pub fn solve_each<P: Sync, T: Send>(
        &self,
        problems: &[P],
        solve: impl Fn(&P, &Solver) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let is_ours = |&place: &usize| self.plan.shard.is_none_or(|shard| shard.takes(place));
        let ours: Vec<usize> = (0..problems.len()).filter(is_ours).collect();
        let (whole, sharers) = (self.solver(), self.limits.threads.min(ours.len()).max(1));
        let attempt = |(turn, &place): (usize, &usize)| {
            // The last to start would otherwise run on alone, with threads idle beside it.
            let late = ours.len() % sharers;
            let threads =
                whole.limits.threads / if turn + late >= ours.len() { late } else { sharers };
            let part = whole.limits.with_memory(whole.memory / sharers as u64);
            let limits = part.on_threads(threads).listing_histories(false);
            let solver = Solver { limits, ..whole };
            let result = solve(&problems[place], &solver);
            let stands = sharers == 1 || !solver.limits.were_reached();
            whole.progress.advance(Cost::solves(stands.into()));
            (place, stands.then_some(result))
        };
        let mut attempts: BTreeMap<usize, Option<Result<T>>> =
            self.pool.install(|| ours.iter().enumerate().par_bridge().map(attempt).collect());
        let result = |(place, problem)| match attempts.remove(&place) {
            None => Err(Error::elsewhere()),
            Some(Some(result)) => result,
            Some(None) => {
                let result = solve(problem, &self.solver());
                self.progress.advance(Cost::solves(1));
                result
            }
        };
        problems.iter().enumerate().map(result).collect()
    }
}
