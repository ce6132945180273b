//! `solve`: what `run` estimates, worked out exactly.

use super::Study;
use super::ties::{self, TiedFigure};
use crate::catalogue::{Entry, Variant};
use crate::error::Result;
use crate::executor::Executor;
use crate::lab::exact::{self, Solved};

pub struct Solve {
    pub variant: Variant,
}

impl Study for Solve {
    type Result = (Solved, Vec<TiedFigure>);

    fn run(&self, executor: &Executor) -> Result<Self::Result> {
        let entry = executor.entry(&self.variant)?;
        executor.progress.doing("Solving");
        let solver = executor.solver().listing_histories();
        let solved = exact::solve(entry, &self.variant, Entry::LEAST_LEVEL, &solver)
            .map_err(|error| exact::refusal(entry, &self.variant, error))?;
        Ok((solved, ties::figures(executor, &self.variant, ties::OUTCOMES)?))
    }
}
