//! A script's `examples`: a position, the rolls and answers that follow, and what must then be true.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::Value as Json;

use super::declaration::Part;
use super::game::Scripted;
use super::json::{FUNCTION, as_parts, as_text};
use super::read::Script;
use super::state::{Move, State};
use crate::error::{Error, Result};
use crate::failure::{caught, raise};
use crate::game::{
    Game, GameSpec, Narration, Next, PlayerConfig, Sampler, Seat, Turn, Unobserved, take_step,
};
use crate::input::names::{listed, quote, some_of};

const KEYS: [&str; 9] =
    ["name", "rules", "setup", "seat", "rolls", "answers", "turns", "winners", "expect"];
/// With no number of `turns`, an example that has not used all that it gives after so many is refused.
const MOST_TURNS: u32 = 1000;

#[derive(Debug)]
pub struct Example {
    name: String,
    /// As `KEY=VALUE`.
    rules: Vec<String>,
    rolls: Vec<u32>,
    /// Each has its parts with a space between them.
    answers: Vec<String>,
    turns: Option<u32>,
    /// Counted from 1, in rising order. It is empty if the game must go on or end with no winner.
    winners: Option<Vec<u32>>,
}

fn whole_numbers(part: &Part, key: &str) -> Result<Vec<u32>> {
    let whole = |number: &Json| number.as_u64().and_then(|number| u32::try_from(number).ok());
    let numbers = part.list(key)?.iter().map(whole).collect::<Option<_>>();
    numbers.ok_or_else(|| part.wrong(key, "a list of whole numbers"))
}

fn example(place: usize, declared: &Json, spec: &GameSpec) -> Result<Example> {
    let part = Part::of(declared, &format!("example {place}"), &KEYS)?;
    let count =
        |key: &str, most| part.count(key, most).map(|count| count.map(|count| count as u32));
    let rules =
        Part::of(part.get("rules"), "`rules`", &[]).map(|_| part.get("rules").as_object())?;
    let rules = Vec::from_iter(
        rules.into_iter().flatten().map(|(key, value)| format!("{key}={}", as_text(value))),
    );
    let answer = |answer: &Json| as_parts(answer).join(" ");
    let mut winners =
        (!part.get("winners").is_null()).then(|| whole_numbers(&part, "winners")).transpose()?;
    winners.iter_mut().for_each(|winners| winners.sort_unstable());
    part.has_function("setup", false)?;
    part.has_function("expect", winners.is_none())?;
    count("seat", spec.seats.1)?;
    spec.rules(&rules)?;
    Ok(Example {
        name: part.text("name")?.unwrap_or(format!("number {place}")),
        rules,
        rolls: whole_numbers(&part, "rolls")?,
        answers: part.list("answers")?.iter().map(answer).collect(),
        turns: count("turns", MOST_TURNS as usize)?,
        winners,
    })
}

/// The examples in what a script returns, and how many invariants it has.
pub fn declared(declared: &Json, spec: &GameSpec) -> Result<(Vec<Example>, usize)> {
    let game = Part::of(declared, "what the script returns", &[])?;
    let invariants: Option<Vec<&Json>> = match game.get("invariants") {
        Json::Null => Some(Vec::new()),
        Json::Array(checks) => Some(checks.iter().collect()),
        named => named.as_object().map(|checks| checks.values().collect()),
    };
    let invariants = invariants
        .filter(|checks| checks.iter().all(|check| *check == FUNCTION))
        .ok_or_else(|| {
            game.wrong("invariants", "a table of functions")
                .fix("write `{ [\"no debt\"] = function(state) return state.coins >= 0 end }`.")
        })?;
    let examples =
        (1..).zip(game.list("examples")?).map(|(place, declared)| example(place, declared, spec));
    Ok((examples.collect::<Result<_>>()?, invariants.len()))
}

/// The move that the next answer names. A lone move is made whether or not it is given.
fn answer(game: &Scripted, state: &State, seat: Seat, answers: &mut VecDeque<&String>) -> Move {
    let mut moves = Vec::new();
    game.moves(state, seat, &mut moves);
    let named = moves.iter().copied().find(|&each| {
        answers.front().is_some_and(|answer| {
            [game.name(state, each), game.in_words(state, each)].contains(answer)
        })
    });
    if named.is_some() {
        answers.pop_front();
    }
    named.or(moves.first().copied().filter(|_| moves.len() == 1)).unwrap_or_else(|| {
        let question = state.question().map_or("to move".into(), |question| quote(&question));
        let given = answers
            .front()
            .map_or("no answer is left".into(), |answer| format!("{} is not legal", quote(answer)));
        let legal = some_of(moves.iter().map(|&each| quote(&game.name(state, each))).collect(), 12);
        raise(Error::failure(format!(
            "seat {} is asked {question}, and {given}; its moves are {legal}",
            seat.0 + 1
        )))
    })
}

impl Example {
    fn play(&self, script: &Arc<Script>, number: usize) -> Result<()> {
        let rules = script.spec.rules(&self.rules)?;
        let game =
            Scripted::new(script, &rules, &vec![PlayerConfig::default(); script.seats(&rules)]);
        let (mut state, mut dice, machine) = (game.start(), Sampler::new(0), game.machine());
        machine.ask::<()>("use_example", number);
        let _ = game.advance(&mut state, &mut dice, &mut Unobserved);
        let dealer = &machine.sandbox.dealer;
        dealer.borrow_mut().given_rolls = Some(self.rolls.iter().copied().collect());
        let rolls_left = || dealer.borrow().given_rolls.as_ref().map_or(0, VecDeque::len);
        let (mut answers, mut turns) = (VecDeque::from_iter(&self.answers), 0);
        while !matches!(state.next, Next::Over(_)) && turns < self.turns.unwrap_or(MOST_TURNS) {
            let turn =
                take_step(&game, &mut state, &mut dice, &mut Unobserved, |state, seat, _| {
                    answer(&game, state, seat, &mut answers)
                });
            turns += u32::from(turn == Turn::Ends);
            if turn == Turn::Ends && self.turns.is_none() && answers.is_empty() && rolls_left() == 0
            {
                break;
            }
        }
        let winners = match state.next {
            Next::Over(outcome) => {
                Vec::from_iter(outcome.winners.iter().map(|seat| u32::from(seat.0) + 1))
            }
            _ => Vec::new(),
        };
        let seats = |seats: &[u32]| match seats {
            [] => "nobody".into(),
            _ => listed(&Vec::from_iter(seats.iter().map(|seat| format!("seat {seat}")))),
        };
        let holds =
            || machine.ask("example_holds", state.laid_out().expect("it has been set up").number);
        let fault = match &self.winners {
            _ if rolls_left() > 0 => format!("{} of its rolls were not needed", rolls_left()),
            _ if !answers.is_empty() => {
                format!("nobody was asked for its answer {}", quote(answers[0]))
            }
            Some(wanted) if *wanted != winners => {
                format!("{} should have won, and {} did", seats(wanted), seats(&winners))
            }
            _ if holds() => return Ok(()),
            _ => {
                let table = game.table(&state, None);
                format!("its `expect` does not hold. It ends so: {}", table.in_a_line())
            }
        };
        Err(Error::failure(fault))
    }
}

impl Script {
    /// What is wrong with each example that fails.
    pub fn failed_examples(self: &Arc<Self>) -> Vec<Error> {
        let failed = (1..).zip(&self.examples).filter_map(|(number, example)| {
            let error = caught(|| example.play(self, number)).and_then(|played| played).err()?;
            Some(error.within(&format!("the example {} fails", quote(&example.name))))
        });
        failed.collect()
    }
}
