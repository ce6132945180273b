//! `solve`: what `run` estimates, worked out exactly.

use super::Study;
use super::exact::{self, Solved};
use crate::catalogue::{Entry, Variant};
use crate::error::Result;
use crate::executor::Executor;

pub struct Solve {
    pub variant: Variant,
}

impl Study for Solve {
    type Result = Solved;

    fn run(&self, executor: &Executor) -> Result<Solved> {
        let entry = executor.entry(&self.variant)?;
        executor.progress.stage("Solving", None);
        let solver = executor.solver().listing_histories();
        exact::solve(entry, &self.variant, Entry::LEAST_LEVEL, &solver)
            .map_err(|error| exact::refusal(entry, &self.variant, error))
    }
}
