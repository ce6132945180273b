//! Solved policies, kept so that each is solved once for its rules.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::error::Result;
use crate::solve::{Cap, Limits, Policy};

#[derive(Default)]
pub struct Policies(Mutex<VecDeque<Kept>>);

#[derive(Clone)]
struct Kept {
    problem: String,
    policy: Arc<Policy>,
    /// The outcomes that were weighed for it.
    ways: u64,
}

impl Policies {
    /// `problem` must spell out all that the policy depends on. It is charged to the limits once,
    /// whether or not it was kept, so that what fits a budget does not depend on earlier work.
    pub fn get_or_solve(
        &self,
        problem: String,
        limits: &Limits,
        solve: impl FnOnce(&Limits) -> Result<Policy>,
    ) -> Result<Arc<Policy>> {
        // Another limit on memory may lead to another treatment of the cap.
        let problem = format!("{problem} in {}", limits.memory);
        let owes = limits.owes_for(&problem);
        let serves = |kept: &&Kept| {
            kept.problem == problem && (kept.policy.has_values() || !limits.keeps_values)
        };
        let found = self.kept().iter().find(serves).cloned();
        let Kept { policy, ways, .. } = match found {
            Some(kept) => kept,
            None => {
                let allowed = if owes { limits.outcomes_left() } else { u64::MAX };
                let meter = limits.weighing_at_most(allowed);
                let policy = Arc::new(solve(&meter)?);
                self.keep(Kept { problem, policy, ways: allowed - meter.outcomes_left() }, limits)
            }
        };
        if policy.cap == Cap::Unchecked {
            limits.note_reached();
        }
        limits.spend(if owes { ways } else { 0 }).map(|()| policy)
    }

    /// The oldest are dropped once they take an eighth of the solver's memory.
    fn keep(&self, newest: Kept, limits: &Limits) -> Kept {
        let mut kept = self.kept();
        kept.push_back(newest.clone());
        while kept.len() > 2
            && kept.iter().map(|kept| kept.policy.bytes()).sum::<u64>() > limits.memory / 8
        {
            kept.pop_front();
        }
        newest
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        self.0.lock().expect("nothing panics while it is held")
    }
}
