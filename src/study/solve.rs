//! `solve`: what `run` estimates, worked out exactly.

use super::exact;
use crate::catalogue::{Entry, Variant};
use crate::error::Result;
use crate::executor::Executor;
use crate::explain::{Answer, Findings, summary, words};

pub struct Solve {
    pub variant: Variant,
}

impl Answer for Solve {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let (entry, variant) = (executor.entry(&self.variant)?, &self.variant);
        executor.progress.stage("Solving", None);
        let solved = exact::solve(entry, variant, Entry::LEAST_LEVEL, &executor.solver())
            .map_err(|error| exact::refusal(entry, variant, error))?;
        let mut findings = summary::findings("solve", entry, variant, &solved.figures);
        let seatings = if solved.figures.rotated { ", averaged over the seatings" } else { "" };
        findings.notes.push(format!(
            "These figures are exact{seatings}: every roll is weighed, and none is sampled."
        ));
        findings.notes.extend(crate::explain::exact::bounds_note(&solved.figures.bounds));
        findings
            .notes
            .extend(crate::explain::exact::cap_note(solved.cap, variant.rules.max_turns()));
        words::rest_on(&mut findings, entry, &variant.rules);
        Ok(findings)
    }
}
