//! `solve` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{FIXED_SEATS, GAME, PLAYERS, RULES};
use crate::error::Result;
use crate::explain::Answer;
use crate::measure::Metric;
use crate::study::solve::Solve;

pub static KIND: StudyKind = StudyKind {
    name: "solve",
    about: "The same, exactly. Players default to `optimal`",
    examples: &["playtest solve accumulation -p exploit -p saver"],
    settings: &[GAME, PLAYERS, RULES, FIXED_SEATS],
    needs: None,
    lineup: Lineup::Table { default: Some("optimal") },
    has_fixed_games: false,
    has_long_runs: false,
    metrics: |spec| Metric::of_a_game(spec).collect(),
    study,
};

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, .. } = input;
    Ok(Box::new(Solve { variant: request.variant(entry, rules)? }))
}
