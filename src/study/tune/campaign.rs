//! Searches for rules that meet the targets, and confirms the finalists.

use super::goal::HOPELESS;
use super::search::search;
use super::tuner::{Candidate, TuneRules, Tuner};
use super::verdict;
use crate::error::{Kind, Result};
use crate::executor::Executor;
use crate::explain::{Answer, Findings};
use crate::measure::bounds::Outcome;
use crate::stats::Estimate;
use std::collections::BTreeMap;

/// The most candidates tried by default, under best play and under simple play.
const CANDIDATES: [usize; 2] = [80, 200];

impl Answer for TuneRules {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let mut tuner = Tuner::new(self, executor)?;
        executor.progress.stage("Measuring today's rules", None);
        let today = tuner.in_full(Vec::new(), 0.0)?;
        if today.outcome == Outcome::Pass {
            return Ok(verdict::of_rules(&tuner, &today, &[], None));
        }

        let most = self.candidates.unwrap_or(CANDIDATES[tuner.level as usize]);
        let (mut players, mut tried, mut unsolved) = (BTreeMap::new(), 0, 0);
        let found = search(
            &self.space,
            most,
            (tuner.games, self.sampling),
            &mut |points, sampling, bar| {
                tried += points.iter().filter(|&point| !players.contains_key(point)).count();
                executor.progress.stage(
                    &format!("Candidate {tried} of at most {}", self.space.size().min(most as u64)),
                    None,
                );
                let misses = tuner.misses(points, &mut players, sampling, bar)?;
                unsolved += misses.iter().filter(|miss| miss.is_none()).count();
                Ok(misses
                    .into_iter()
                    .map(|miss| miss.unwrap_or(Estimate::exact(HOPELESS * HOPELESS)))
                    .collect())
            },
        )?;
        tuner.notes.extend((unsolved > 0).then(|| {
            format!("{unsolved} of the candidates had no exact answer, and were left out.")
        }));

        let mut finalists: Vec<Candidate> = Vec::new();
        for (done, point) in found.finalists.iter().enumerate() {
            if finalists.iter().filter(|finalist| finalist.outcome == Outcome::Pass).count()
                == super::SHOWN
            {
                break;
            }
            executor.progress.stage(&format!("Confirming finalist {}", done + 1), None);
            match executor
                .go_on()
                .and_then(|()| tuner.in_full(self.space.changes(point), self.space.distance(point)))
            {
                Err(error) if error.kind == Kind::Interrupted => break,
                Err(error) if error.is_inexact() => {}
                finalist => finalists.push(finalist?),
            }
        }
        let rank = |finalist: &Candidate| {
            if finalist.outcome == Outcome::Fail { finalist.miss.value } else { 0.0 }
        };
        finalists.sort_by(|a, b| {
            a.outcome
                .cmp(&b.outcome)
                .then(rank(a).total_cmp(&rank(b)))
                .then(a.distance.total_cmp(&b.distance))
        });
        finalists.truncate(super::SHOWN);
        Ok(verdict::of_rules(&tuner, &today, &finalists, Some(&found)))
    }
}
