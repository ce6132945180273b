//! Plays a game apart from the engine's loop, and checks each step against the contract.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::play;
use crate::engine::{Played, Seed, Told, ask};
use crate::failure::{caught, raise};
use crate::game::{MAX_SEATS, Observation, Playable, Sampler, Seat, Turn, Unobserved, take_step};
use crate::players::Strategy;

const MAX_STEPS_IN_A_TURN: u32 = 5000;

/// In a game that guards its views, nothing can be kept outside the state, and a copy or a guess may cost
/// all the steps so far. So past this many choices, they are tried only at each power of two.
const FIRST_CHOICES: u32 = 12;

/// And guesses are made only in the first games.
const GUESSED_GAMES: u64 = 5;

const KEPT_OUTSIDE: &str =
    "Something that changes is kept outside the game's state. Move it into the state";

/// What the checks came to, short of an error.
#[derive(Debug, Default)]
pub struct Remarks {
    pub steps: u64,
    pub turns: u64,
    /// The choices at which a position was guessed from what the seat knows, and those at which none was found.
    pub guesses: u64,
    pub failed_guesses: u64,
    /// See [`crate::game::Determinize::unseen_roll`].
    pub after_unseen_rolls: BTreeSet<String>,
}

/// An error says what is wrong and how to mend it. A script's own failure is raised. Hidden
/// information is checked only with `remarks`, as that can take long.
pub fn referee<G: Playable, S: Strategy<G>>(
    game: &G,
    players: &[S],
    max_turns: u32,
    seed: Seed,
    number: u64,
    mut remarks: Option<&mut Remarks>,
) -> Result<Played, String> {
    let (mut streams, mut state, keys) = (
        seed.streams(number),
        game.start(),
        game.keys().ok().filter(|_| !game.game_type().hides_information),
    );
    let (mut turns, mut steps, mut choices) = (0, 0, 0u32);
    let view = |state: &G::State, seat: Seat| Observation::new(game, state, seat).key();
    let views =
        |state: &G::State| Vec::from_iter(Seat::all(players.len()).map(|seat| view(state, seat)));
    // Most studies never ask for scores, so a fault in them must not hide the other checks.
    let mut scored = Ok(());
    loop {
        let next = game.next(&state);
        scored = scored.and_then(|()| caught(|| game.scores(&state)).map(drop));
        if let Some(played) = Played::at(next, turns, max_turns) {
            if let Some(remarks) = remarks {
                remarks.turns += u64::from(turns);
            }
            return scored.map_or_else(|error| raise(error), |()| Ok(played));
        }
        let check = |holds: bool, flaw: &str| {
            if holds { Ok(()) } else { Err(format!("in turn {}, {flaw}", turns + 1)) }
        };
        check(
            steps < MAX_STEPS_IN_A_TURN,
            "the turn does not end. Call end_turn or win, or return from `turn`",
        )?;
        let offered = Vec::from_iter(next.movers().iter().map(|seat| offers(game, &state, seat)));
        for (legal, names) in &offered {
            check(!legal.is_empty(), "there is no legal move")?;
            // A game with continuous chance draws its moves, and may draw one twice.
            check(
                game.keys().is_err() || FxHashSet::from_iter(names).len() == names.len(),
                "a move is listed twice, so `random` would favour it. List each once",
            )?;
        }
        let has_choice = !next.movers().is_empty();
        choices += u32::from(has_choice);
        if let Some(remarks) = &mut remarks {
            remarks.steps += 1;
        }
        let is_early = choices.max(turns).max(steps) <= FIRST_CHOICES;
        if game.guards_its_views() && !is_early && !(has_choice && choices.is_power_of_two()) {
            let chance = (&mut streams.dice, &mut streams.rng);
            let turn = play::step(
                game,
                players,
                &mut state,
                turns,
                chance,
                &mut Vec::new(),
                &mut Unobserved,
            );
            (turns, steps) = if turn == Turn::Ends { (turns + 1, 0) } else { (turns, steps + 1) };
            continue;
        }
        check(keys.is_none_or(|keys| game.key(&state.clone()) < keys), "a key is out of range")?;
        let mut chosen = [None; MAX_SEATS];
        for (seat, (legal, names)) in next.movers().iter().zip(offered) {
            let (before, rng) = (views(&state), &mut streams.rng[seat.index()]);
            let choose = |state: &G::State, rng: &mut Sampler| {
                ask(game, &players[seat.index()], state, seat, turns, &mut Vec::new(), rng)
            };
            let first = choose(&state, &mut rng.clone());
            check(legal.contains(&first), "a strategy chose a move that is not legal")?;
            check(views(&state) == before, "a strategy changed the state. It may only read it")?;
            let mut for_guess = Sampler::new(number << 20 | u64::from(steps + turns));
            if let Some(remarks) =
                remarks.as_mut().filter(|_| number < GUESSED_GAMES || !game.guards_its_views())
                && let Some(other) = guess(game, &state, seat, choices, &mut for_guess, remarks)
            {
                let is_blind = view(&other, seat) == before[seat.index()]
                    && offers(game, &other, seat).1 == names;
                check(
                    is_blind && choose(&other, &mut rng.clone()) == first,
                    &format!("unseen cards changed a seat's view, moves or choice. {KEPT_OUTSIDE}"),
                )?;
            }
            check(
                choose(&state, rng) == first,
                &format!("a strategy chose differently when asked again. {KEPT_OUTSIDE}"),
            )?;
            chosen[seat.index()] = Some(first);
        }
        let step = |state: &mut G::State, dice: &mut Sampler| {
            let mut told = Told::default();
            let turn = take_step(game, state, dice, &mut told, |_, seat, _| {
                chosen[seat.index()].expect("each mover has been asked")
            });
            let movers = game.next(state).movers().iter();
            let names: Vec<_> = movers.map(|seat| offers(game, state, seat).1).collect();
            (turn, told.events, game.next(state), views(state), names)
        };
        let rehearsed = step(&mut state.clone(), &mut streams.dice.clone());
        let played = step(&mut state, &mut streams.dice);
        check(
            played == rehearsed,
            &format!("the same move on the same dice gave two results. {KEPT_OUTSIDE}"),
        )?;
        (turns, steps) = if played.0 == Turn::Ends { (turns + 1, 0) } else { (turns, steps + 1) };
    }
}

/// Another position that the seat should not be able to tell from this one, at the game's nth choice.
/// A game that guards its views guesses by playing its whole past again, so it is asked ever more rarely.
fn guess<G: Playable>(
    game: &G,
    state: &G::State,
    seat: Seat,
    nth: u32,
    rng: &mut Sampler,
    remarks: &mut Remarks,
) -> Option<G::State> {
    let guessed = if game.guards_its_views() {
        if nth <= FIRST_CHOICES {
            remarks.after_unseen_rolls.extend(game.unseen_roll(state, seat, rng));
        }
        nth.is_power_of_two().then(|| game.guesses(state, seat, 1, rng))??.pop()
    } else {
        let mut other = game.game_type().hides_information.then(|| state.clone())?;
        game.determinize(&mut other, seat, rng);
        Some(other)
    };
    remarks.guesses += u64::from(guessed.is_some());
    remarks.failed_guesses += u64::from(guessed.is_none());
    guessed
}

fn offers<G: Playable>(game: &G, state: &G::State, seat: Seat) -> (Vec<G::Move>, Vec<Value>) {
    let mut moves = Vec::new();
    game.moves(state, seat, &mut moves);
    let names = moves.iter().map(|&each| game.move_as_json(state, each)).collect();
    (moves, names)
}
