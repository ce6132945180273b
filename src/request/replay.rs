//! `replay` as it is typed: its settings, and the study that they make.

use super::Request;
use super::kind::{Lineup, StudyInput, StudyKind};
use super::setting::{FIXED_SEATS, GAME, PLAYERS, RULES, SEED, Setting, Shape};
use crate::error::Result;
use crate::explain::Answer;
use crate::game::Seat;
use crate::input::numbers;
use crate::lab::MAX_GAMES;
use crate::study::replay::Replay;

const NUMBER: Setting =
    Setting::new("number", Shape::Number, "Which game, counted from 0 [default: 0]")
        .typed("--game", "K");

const SEAT: Setting = Setting::new(
    "seat",
    Shape::Number,
    "Tell only what this seat sees, counted from 1 [default: everything]",
)
.typed("--seat", "N");

pub static KIND: StudyKind = StudyKind {
    name: "replay",
    about: "Show me one game of a run, turn by turn",
    examples: &["playtest replay boxer -p greedy -p blocker --game 7"],
    settings: &[GAME, PLAYERS, RULES, SEED, NUMBER, SEAT, FIXED_SEATS],
    needs: None,
    lineup: Lineup::Table { default: None },
    has_fixed_games: false,
    has_long_runs: false,
    metrics: |_| Vec::new(),
    study,
};

fn study(request: &Request, input: StudyInput) -> Result<Box<dyn Answer>> {
    let StudyInput { entry, rules, sampling, .. } = input;
    let number = request.read(&NUMBER, |typed| numbers::count(typed, 0, MAX_GAMES))?.unwrap_or(0);
    let seats = entry.seats(&rules) as u64;
    let seat = request.read(&SEAT, |typed| numbers::count(typed, 1, seats))?;
    let seat = seat.map(|seat| Seat(seat as u8 - 1));
    let variant = request.variant(entry, rules)?;
    Ok(Box::new(Replay { variant, seed: sampling.seed, number, seat, person: None }))
}
