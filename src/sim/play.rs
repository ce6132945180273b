//! The game loop.

use super::seeds::Streams;
use crate::game::{Chance, Enumerator, Game, Next, Observer, Outcome, Seat, Turn, Unobserved};
use crate::strategy::{Decision, Strategy};

/// How one game went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Played {
    /// `None` if it was unfinished.
    pub outcome: Option<Outcome>,
    pub turns: u32,
}

/// Plays one game between `players`, by seat. `room` is kept between games to spare allocation.
#[inline(always)]
pub fn play<G: Game, S: Strategy<G>>(
    game: &G,
    players: &[S],
    max_turns: u32,
    streams: Streams,
    room: &mut Vec<G::Move>,
    observer: &mut impl Observer,
) -> Played {
    let Streams { mut dice, mut luck } = streams;
    let (mut state, mut turns) = (game.start(), 0);
    loop {
        let turn = match game.next(&state) {
            Next::Over(outcome) => return Played { outcome: Some(outcome), turns },
            _ if turns == max_turns => return Played { outcome: None, turns },
            Next::Automatic => game.advance(&mut state, &mut dice, observer),
            Next::Choice(seat) => {
                let (player, luck) = (&players[seat.index()], &mut luck[seat.index()]);
                let chosen = ask(game, player, &state, (seat, turns), room, luck);
                game.play(&mut state, chosen, &mut dice, observer)
            }
        };
        turns += u32::from(turn == Turn::Ends);
    }
}

/// Puts a choice to a player, who is shown only what their seat may know.
#[inline(always)]
fn ask<G: Game, S: Strategy<G>>(
    game: &G,
    player: &S,
    state: &G::State,
    (seat, turn): (Seat, u32),
    room: &mut Vec<G::Move>,
    luck: &mut impl Chance,
) -> G::Move {
    if game.hides_information() {
        let mut guess = state.clone();
        game.redeal(&mut guess, seat, luck);
        return player.choose(Decision { game, state: &guess, seat, turn, room }, luck);
    }
    player.choose(Decision { game, state, seat, turn, room }, luck)
}

/// False if neither the game nor the players ever draw between two possibilities, so that every
/// game at this table is the same game.
pub fn uses_chance<G: Game, S: Strategy<G>>(game: &G, players: &[S], max_turns: u32) -> bool {
    let (mut chance, mut room) = (Enumerator::up_to(1), Vec::new());
    let (mut state, mut turns) = (game.start(), 0);
    while turns < max_turns && !matches!(game.next(&state), Next::Over(_)) {
        let one_way = chance.each(|chance| {
            let turn = match game.next(&state) {
                Next::Choice(seat) => {
                    let chosen =
                        ask(game, &players[seat.index()], &state, (seat, turns), &mut room, chance);
                    game.play(&mut state, chosen, chance, &mut Unobserved)
                }
                _ => game.advance(&mut state, chance, &mut Unobserved),
            };
            turns += u32::from(turn == Turn::Ends);
        });
        if one_way.is_err() {
            return true;
        }
    }
    false
}
