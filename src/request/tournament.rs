//! `tournament` as it is typed: its flags, its scenario keys and the study that they make.

use clap::Args;

use super::Request;
use super::flags::{FlagReader, RuleFlags, SampleFlags, StudyFlags, arguments};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::catalogue::Variant;
use crate::error::Result;
use crate::explain::Answer;
use crate::game::GameSpec;
use crate::lab::objective::Objective;
use crate::measure::Metric;
use crate::study::tournament::Tournament;

pub static KIND: StudyKind = StudyKind {
    name: "tournament",
    keys: &["players", "games", "precision", "seed"],
    needs: None,
    lineup: Lineup::Field,
    has_fixed_games: true,
    has_long_runs: true,
    flags: FlagReader::of::<TournamentFlags>(),
    metrics,
    study,
};

/// Which strategy is best, and does one dominate?
#[derive(Args)]
#[command(after_help = "Example:\n  playtest tournament pig -p hold:at=15..30:5 --out out")]
struct TournamentFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// An entrant, such as `learned`, or a range of them; repeatable [default: all the game's strategies]
    #[arg(short, long = "player", value_name = "NAME[:KEY=VALUE,…]")]
    players: Vec<String>,
    #[command(flatten)]
    sample: SampleFlags,
}

impl StudyFlags for TournamentFlags {
    fn request(&self) -> Request {
        Request { players: arguments(&self.players), ..self.sample.of(self.rules.request(&KIND)) }
    }
}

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
    Ok(Request::with_learners(
        Tournament { game, rules, players, sampling },
        entrants,
        (0, sampling),
    ))
}
