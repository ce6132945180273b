//! The work that a study plans, stage by stage, and what it has spent.
//!
//! It is counted in games, trainings and solves, and never in seconds. So a study that keeps to its
//! budget gives the same findings on any machine.

use std::sync::{Mutex, MutexGuard};

use super::progress::{Cost, Progress};

pub struct Budget<'a> {
    progress: &'a dyn Progress,
    left: Mutex<Left>,
}

#[derive(Default)]
struct Left {
    of_stage: Cost,
    later: Cost,
}

impl<'a> Budget<'a> {
    pub fn new(progress: &'a dyn Progress) -> Self {
        Self { progress, left: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Left> {
        self.left.lock().expect("nothing panics while it is held")
    }

    /// Adds work to the stages that are still to come.
    pub fn plan(&self, cost: Cost) {
        let mut left = self.lock();
        left.later = left.later + cost;
        self.progress.plan(left.later);
    }

    /// Replaces all that was planned for the stages to come.
    pub fn plan_anew(&self, cost: Cost) {
        self.lock().later = Cost::NOTHING;
        self.plan(cost);
    }

    /// Begins a stage, which takes its `cost` from the plan. What the last stage left is given up.
    pub fn stage(&self, doing: &str, cost: Cost) {
        let mut left = self.lock();
        *left = Left { of_stage: cost, later: left.later.less(cost) };
        self.progress.stage(cost, left.later);
        self.progress.doing(doing);
    }

    /// As [`Self::stage`], but the stage also gets what the last one left.
    pub fn stage_with_the_rest(&self, doing: &str, cost: Cost) {
        let rest = self.left();
        let later = self.lock().later;
        self.lock().later = later + rest;
        self.stage(doing, cost + rest);
    }

    /// Adds work to the present stage.
    pub fn extend(&self, cost: Cost) {
        let mut left = self.lock();
        left.of_stage = left.of_stage + cost;
        self.progress.stage(left.of_stage, left.later);
    }

    /// What the present stage may still spend.
    pub fn left(&self) -> Cost {
        self.lock().of_stage
    }

    /// Charges the present stage. Work that was recalled from a checkpoint or the cache costs the same
    /// as work that was done now.
    pub fn spend(&self, cost: Cost) {
        let mut left = self.lock();
        left.of_stage = left.of_stage.less(cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::executor::Silent;

    #[test]
    fn a_stage_hands_on_only_what_it_has_not_spent() {
        let budget = Budget::new(&Silent);
        budget.plan(Cost::games(100));
        budget.stage("First", Cost::games(30));
        budget.spend(Cost::games(10));
        budget.stage_with_the_rest("Second", Cost::games(50));
        assert_eq!((budget.left(), budget.lock().later), (Cost::games(70), Cost::games(20)));
        budget.spend(Cost::games(500));
        assert_eq!(budget.left(), Cost::NOTHING);
    }
}
