//! Several games between `random` players, taken a step each in turn.
//!
//! Rules with no branches spend their time waiting for the step before. The processor fills those
//! waits with the other games. Rules with branches only get slower so.

use super::play::{Played, step};
use super::seeds::{Seed, Streams};
use super::sheet::Sheet;
use crate::game::{Game, MAX_SEATS, Turn};
use crate::strategy::Random;

const ABREAST: usize = 4;
const MAX_EVENTS: usize = 8;

struct Going<G: Game> {
    rotation: u64,
    state: G::State,
    turns: u32,
    streams: Streams,
    counts: [u64; MAX_EVENTS],
}

/// Writes the game with this `shift` of each rotation into the sheet, as [`super::play()`] would
/// play it. The game is [`Game::IS_BRANCHLESS`].
#[inline(never)]
pub fn play_abreast<G: Game>(
    game: &G,
    max_turns: u32,
    (seed, shift): (Seed, usize),
    mut rotations: impl Iterator<Item = u64>,
    sheet: &mut Sheet,
) {
    let start = |rotation| {
        let (state, streams) = (game.start(), seed.streams(rotation));
        Going::<G> { rotation, state, turns: 0, streams, counts: [0; MAX_EVENTS] }
    };
    let mut going: Vec<_> = rotations.by_ref().take(ABREAST).map(start).collect();
    while !going.is_empty() {
        let (place, played) = until_one_ends(game, max_turns, &mut going);
        let (row, totals) = sheet.row(going[place].rotation, shift);
        *row = played;
        totals.iter_mut().zip(going[place].counts).for_each(|(total, count)| *total += count);
        match rotations.next() {
            Some(rotation) => going[place] = start(rotation),
            None => drop(going.swap_remove(place)),
        }
    }
}

/// The place of that game, and how it went.
#[inline(never)]
fn until_one_ends<G: Game>(game: &G, max_turns: u32, going: &mut [Going<G>]) -> (usize, Played) {
    let mut room = Vec::new();
    loop {
        for (place, Going { state, turns, streams, counts, .. }) in going.iter_mut().enumerate() {
            if let Some(played) = Played::at(game.next(state), *turns, max_turns) {
                return (place, played);
            }
            let (players, chance) = (&[Random; MAX_SEATS], (&mut streams.dice, &mut streams.luck));
            let turn =
                step(game, players, (state, *turns), chance, &mut room, &mut &mut counts[..]);
            *turns += u32::from(turn == Turn::Ends);
        }
    }
}
