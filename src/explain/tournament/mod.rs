//! The findings of `tournament`.

mod charts;
mod figures;
mod replies;
mod sentences;
mod tables;

use serde_json::json;

use super::{Explain, Findings, exact, words};
use crate::catalogue::Catalogue;
use crate::engine::Seed;
use crate::error::Result;
use crate::study::tournament::{PlayedTournament, Tournament, TournamentResult};

impl Explain for Tournament {
    fn explain(&self, result: TournamentResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let question = format!("Which strategy is best at {}?", words::capitalised(&self.game));
        let seed = self.sampling.seed;
        let (mut findings, is_partial, bounds) = match result {
            TournamentResult::Played(played) => {
                (by_shares(&played, question, seed), played.is_partial, played.bounds)
            }
            TournamentResult::Replies(played) => {
                (replies::findings(&played, question, seed), played.is_partial, played.bounds)
            }
            TournamentResult::NoDecisions => {
                let figures = json!({
                    "game": self.game, "rules": self.rules, "decisions": false,
                    "best": [], "players": [], "matchups": [],
                });
                let mut findings = Findings::new("tournament", question, &figures);
                findings.answer.push(format!(
                    "None: {} `playtest run {}` compares its seats.",
                    words::no_decisions(entry),
                    self.game
                ));
                return Ok(findings);
            }
        };
        if is_partial {
            findings.partial = true;
            findings
                .answer
                .insert(0, "Partial result: interrupted before every matchup was played.".into());
        }
        findings.notes.extend(exact::bounds_note(&bounds));
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

fn by_shares(played: &PlayedTournament, question: String, seed: Seed) -> Findings {
    let mut findings = Findings::new("tournament", question, &figures::json(played, seed));
    findings.answer.push(sentences::best(played));
    findings.answer.extend(sentences::unfinished(played));
    findings.answer.extend([sentences::cycles(played), sentences::dominated(played)]);
    findings.answer.extend(sentences::mix(played));
    findings.answer.extend(sentences::copies(played));
    findings.tables.push(tables::ratings(played));
    findings.tables.extend(tables::matrix(played));
    findings.data = figures::data(played);
    findings.charts = charts::of(played);
    findings.notes = sentences::notes(played, seed);
    findings
}

fn player_name(played: &PlayedTournament, player: usize) -> &str {
    &played.entrants.players[player].name
}

/// The name of the strategy at a place in the field.
fn place_name(played: &PlayedTournament, place: usize) -> &str {
    player_name(played, played.standings.distinct[place])
}
