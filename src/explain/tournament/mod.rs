//! The findings of `tournament`.

mod charts;
mod figures;
mod replies;
mod sentences;
mod tables;

use serde_json::json;

use super::{Explain, Findings, exact, words};
use crate::catalogue::{Catalogue, Entry};
use crate::engine::Seed;
use crate::error::Result;
use crate::input::names::for_shell;
use crate::study::tournament::{PlayedTournament, Tournament, TournamentResult};

impl Explain for Tournament {
    fn explain(&self, result: TournamentResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = catalogue.game(&self.game)?;
        let question = format!("Which strategy is best at {}?", entry.spec.title());
        let title = entry.spec.title();
        let seed = self.sampling.seed;
        let (mut findings, is_partial, bounds) = match result {
            TournamentResult::Played(played) => {
                (by_shares(&played, entry, question, seed), played.is_partial, played.bounds)
            }
            TournamentResult::Replies(played) => (
                replies::findings(&played, &title, question, seed),
                played.is_partial,
                played.bounds,
            ),
            TournamentResult::NoDecisions => {
                let figures = json!({
                    "game": self.game, "rules": self.rules, "decisions": false,
                    "best": [], "players": [], "matchups": [],
                });
                let mut findings = Findings::new("tournament", question, &figures);
                findings.say(format!("None: {}", words::no_decisions(entry)));
                findings.opening.advise(format!(
                    "`playtest run {}` compares its seats.",
                    for_shell(&self.game)
                ));
                return Ok(findings);
            }
        };
        if is_partial {
            findings.interrupted("before every matchup was played");
        }
        findings.notes.extend(exact::bounds_note(&bounds));
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

fn by_shares(played: &PlayedTournament, entry: &Entry, question: String, seed: Seed) -> Findings {
    let game = &entry.spec.title();
    let mut findings = Findings::new("tournament", question, &figures::json(played, seed));
    findings.opening = sentences::opening(played, entry);
    findings.details.push(sentences::best(played));
    findings.details.extend(sentences::unfinished(played));
    findings.details.extend([sentences::cycles(played), sentences::dominated(played)]);
    findings.details.extend(sentences::mix(played));
    findings.details.extend(sentences::copies(played));
    findings.tables.push(tables::ratings(played));
    findings.tables.extend(tables::matrix(played));
    findings.data = figures::data(played);
    findings.charts = charts::of(played, game);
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
