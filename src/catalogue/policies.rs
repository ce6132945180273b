//! Solved policies, kept so that each is solved once for its rules.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::engine::Agent;
use crate::error::Result;
use crate::game::Digest;
use crate::players::Playbook;
use crate::solve::{Cap, Contest, Limits, MixedPolicy, Policy, by_keys_or_histories};

#[derive(Default)]
pub struct Policies {
    by_keys: Mutex<VecDeque<Kept>>,
    /// Each with its problem.
    mixed: Mutex<VecDeque<(String, Arc<MixedPolicy>)>>,
}

#[derive(Clone)]
struct Kept {
    problem: String,
    policy: Arc<Policy>,
    /// The outcomes that were weighed for it.
    ways: u64,
}

/// Where the tasks on a cluster find the policy, if it is for them. Where it cannot be written,
/// each solves for itself.
fn shared_file(problem: &str, limits: &Limits) -> Option<PathBuf> {
    let folder = limits.host.shared.as_ref().filter(|_| limits.host.shares_policies)?;
    let name =
        Digest::default().with_bytes(format!("{problem} {}", limits.keeps_values).as_bytes());
    Some(folder.join(format!("{name}.policy")))
}

impl Policies {
    /// The player for each seat that is not `given`, as [`Policy::solve`] takes them. `problem` must
    /// spell out all that it depends on.
    pub fn agent<G: Playbook>(
        &self,
        problem: String,
        seatings: &[&G],
        given: &[Option<&Agent<G>>],
        max_turns: u32,
        limits: &Limits,
    ) -> Result<Agent<G>> {
        let mixed = || self.mixed.lock().expect("nothing panics while it is held");
        let found = mixed().iter().find(|(known, _)| *known == problem).map(|kept| kept.1.clone());
        let file = shared_file(&problem, limits);
        let share = |policy: Arc<MixedPolicy>| {
            if let Some(file) = file.as_ref().filter(|file| !file.exists()) {
                let _ = policy.write(file, &problem);
            }
            Agent::Mixed(policy)
        };
        if let Some(policy) = found.filter(|_| limits.lists_histories) {
            return Ok(share(policy));
        }
        let by_keys = || {
            // A study that lists no histories takes a policy's values for shares of a win.
            if seatings[0].game_type().payoffs.is_some() && !limits.lists_histories {
                return Err(Contest::needs_histories());
            }
            let solve = |limits: &Limits| Policy::solve(seatings, given, max_turns, limits);
            self.get_or_solve(&problem, limits, solve).map(Agent::Solved)
        };
        by_keys_or_histories(limits, by_keys, |why| {
            let &[game] = seatings else {
                unreachable!("a game whose keys follow its players is solved by them")
            };
            let policy = Arc::new(
                match file.as_ref().and_then(|file| MixedPolicy::read(file, &problem, why)) {
                    Some(policy) => policy,
                    None => MixedPolicy::solve(game, given, max_turns, why, limits)?,
                },
            );
            let mut kept = mixed();
            kept.push_back((problem.clone(), policy.clone()));
            drop_oldest(&mut kept, |(_, policy)| policy.bytes(), limits);
            Ok(share(policy))
        })
    }

    /// A problem is charged to the limits once, whether or not it was kept, so that what fits a
    /// budget does not depend on earlier work.
    fn get_or_solve(
        &self,
        problem: &str,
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
        let file = shared_file(&problem, limits);
        let found = found.or_else(|| {
            let (policy, ways) = Policy::read(file.as_ref()?, &problem)?;
            Some(self.keep(Kept { problem: problem.clone(), policy: policy.into(), ways }, limits))
        });
        let is_new = found.is_none();
        let Kept { policy, ways, problem } = match found {
            Some(kept) => kept,
            None => {
                let allowed = if owes { limits.outcomes_left() } else { u64::MAX };
                let meter = limits.weighing_at_most(allowed);
                let policy = Arc::new(solve(&meter)?);
                self.keep(Kept { problem, policy, ways: allowed - meter.outcomes_left() }, limits)
            }
        };
        if let Some(file) = file.filter(|file| is_new || !file.exists()) {
            let _ = policy.write(&file, &problem, ways);
        }
        if policy.cap == Cap::Unchecked {
            limits.note_reached();
        }
        limits.spend(if owes { ways } else { 0 }).map(|()| policy)
    }

    fn keep(&self, newest: Kept, limits: &Limits) -> Kept {
        let mut kept = self.kept();
        kept.push_back(newest.clone());
        drop_oldest(&mut kept, |kept| kept.policy.bytes(), limits);
        newest
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        self.by_keys.lock().expect("nothing panics while it is held")
    }
}

/// The oldest are dropped once they take an eighth of the solver's memory.
fn drop_oldest<T>(kept: &mut VecDeque<T>, bytes: impl Fn(&T) -> u64, limits: &Limits) {
    while kept.len() > 2 && kept.iter().map(&bytes).sum::<u64>() > limits.memory / 8 {
        kept.pop_front();
    }
}
