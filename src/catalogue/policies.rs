//! Solved policies, kept so that each is solved once for its rules.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::error::Result;
use crate::solve::{Limits, Policy};

#[derive(Default)]
pub struct Policies(Mutex<VecDeque<(String, Arc<Policy>)>>);

impl Policies {
    /// `problem` must spell out all that the policy depends on. The oldest policies are dropped
    /// once they take an eighth of the solver's memory.
    pub fn get_or_solve(
        &self,
        problem: String,
        limits: &Limits,
        solve: impl FnOnce() -> Result<Policy>,
    ) -> Result<Arc<Policy>> {
        // Another limit on memory may lead to another treatment of the cap.
        let problem = format!("{problem} in {}", limits.memory);
        let serves = |(solved, policy): &&(String, Arc<Policy>)| {
            *solved == problem && (policy.has_values() || !limits.keeps_values)
        };
        if let Some((_, policy)) = self.kept().iter().find(serves) {
            return Ok(policy.clone());
        }
        let policy = Arc::new(solve()?);
        let mut kept = self.kept();
        kept.push_back((problem, policy.clone()));
        while kept.len() > 2
            && kept.iter().map(|(_, policy)| policy.bytes()).sum::<u64>() > limits.memory / 8
        {
            kept.pop_front();
        }
        Ok(policy)
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<(String, Arc<Policy>)>> {
        self.0.lock().expect("nothing panics while it is held")
    }
}
