//! `tournament` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{GAME, GAMES, PLAYERS, PRECISION, RULES, SEED};
use crate::catalogue::Variant;
use crate::error::Result;
use crate::explain::Answer;
use crate::game::GameSpec;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::tournament::Tournament;

pub static KIND: StudyKind = StudyKind {
    name: "tournament",
    about: "Which strategy is best, and does one dominate?",
    examples: &["playtest tournament pig -p hold:at=15..30:5 --out out"],
    settings: &[GAME, PLAYERS.about("An entrant, such as `learned`, or a range of them; repeatable [default: all the game's strategies]"), RULES, GAMES, PRECISION, SEED],
    needs: None,
    lineup: Lineup::Field,
    has_fixed_games: true,
    has_long_runs: true,
    metrics,
    study,
};

fn metrics(spec: &GameSpec) -> Vec<Metric> {
    Objective::metrics(spec, |objective| match objective.has_shares() {
        true => vec![
            Metric::PlayerShare(0),
            Metric::DrawRate,
            Metric::UnfinishedRate,
            Metric::Rating,
            Metric::AgainstTheRest,
        ],
        false => vec![objective.metric(), Metric::UnfinishedRate],
    })
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let players = request.players(entry)?;
    let (game, sampling) = (entry.spec.name.clone(), sampling.training_twice());
    let entrants = Variant { game, rules, players, rotate: true, watch: None };
    let Variant { game, rules, players, .. } = entrants.clone();
    Ok(Request::with_learners(Tournament { game, rules, players, sampling }, entrants, 0, sampling))
}
