//! `replay` as it is typed: its flags, its scenario keys and the study that they make.

use clap::Args;

use super::Request;
use super::flags::{FlagReader, MatchupFlags, SeedFlags, StudyFlags};
use super::kind::{Lineup, StudyInput, StudyKind};
use crate::error::Result;
use crate::explain::Answer;
use crate::game::Seat;
use crate::input::numbers;
use crate::input::typed::{Typed, given};
use crate::lab::MAX_GAMES;
use crate::study::replay::Replay;

pub static KIND: StudyKind = StudyKind {
    name: "replay",
    keys: &["players", "seed", "fixed_seats", "number", "seat"],
    needs: None,
    lineup: Lineup::Table { default: None },
    has_fixed_games: false,
    has_long_runs: false,
    flags: FlagReader::of::<ReplayFlags>(),
    metrics: |_| Vec::new(),
    study,
};

/// Show me one game of a run, turn by turn
#[derive(Args)]
#[command(after_help = "Example:\n  playtest replay boxer -p greedy -p blocker --game 7")]
struct ReplayFlags {
    #[command(flatten)]
    matchup: MatchupFlags,
    /// Which game, counted from 0 [default: 0]
    #[arg(long = "game", value_name = "K", allow_negative_numbers = true)]
    number: Option<String>,
    /// Tell only what this seat sees, counted from 1 [default: everything]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seat: Option<String>,
    #[command(flatten)]
    seeding: SeedFlags,
}

impl StudyFlags for ReplayFlags {
    fn request(&self) -> Request {
        let number = Typed::flag("--game", &self.number);
        Request {
            number,
            seat: Typed::flag("--seat", &self.seat),
            ..self.seeding.of(self.matchup.request(&KIND))
        }
    }
}

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let number = given(&request.number, |typed| numbers::count(typed, 0, MAX_GAMES))?.unwrap_or(0);
    let seats = entry.seats(&rules) as u64;
    let seat = given(&request.seat, |typed| numbers::count(typed, 1, seats))?;
    let seat = seat.map(|seat| Seat(seat as u8 - 1));
    let variant = request.variant(entry, rules)?;
    Ok(Box::new(Replay { variant, seed: sampling.seed, number, seat }))
}
