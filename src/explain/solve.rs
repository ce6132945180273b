//! The findings of `solve`.

use super::{Explain, Findings, exact, summary, words};
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::measure::figures::part;
use crate::measure::terms::Terms;
use crate::solve::NEGLIGIBLE;
use crate::study::exact::Solved;
use crate::study::rivalry::wins_of_all_games;
use crate::study::solve::Solve;

impl Explain for Solve {
    fn explain(&self, solved: Solved, catalogue: &Catalogue) -> Result<Findings> {
        let variant = &self.variant;
        let entry = catalogue.game(&variant.game)?;
        let mut findings = summary::findings("solve", entry, variant, &solved.figures);
        let figures = &solved.figures;
        if figures.terms == Terms::Table && part(figures.unfinished_rate) > NEGLIGIBLE {
            let wins = words::percent(wins_of_all_games(figures));
            findings
                .answer
                .push(format!("With unfinished games as losses, {wins} of all games are won."));
        }
        let seatings = if solved.figures.rotated { ", averaged over the seatings" } else { "" };
        findings.notes.push(format!(
            "These figures are exact{seatings}: every roll is weighed, and none is sampled."
        ));
        findings.notes.extend(exact::bounds_note(&solved.figures.bounds));
        findings.notes.extend(exact::cap_note(solved.cap, variant.rules.max_turns()));
        words::rest_on(&mut findings, entry, &variant.rules);
        Ok(findings)
    }
}
