//! The game loop.

use super::Agent;
use super::seeds::Streams;
use crate::game::{
    Enumerator, MAX_SEATS, Next, Observer, Outcome, Playable, Sampler, Turn, Unobserved, take_step,
};
pub use crate::players::ask;
use crate::players::{Playbook, Strategy};

/// How one game went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Played {
    /// `None` if it was unfinished.
    pub outcome: Option<Outcome>,
    pub turns: u32,
}

impl Played {
    /// The result, if play stops at this point.
    #[inline(always)]
    pub fn at(next: Next, turns: u32, max_turns: u32) -> Option<Self> {
        match next {
            Next::Over(outcome) => Some(Self { outcome: Some(outcome), turns }),
            _ => (turns == max_turns).then_some(Self { outcome: None, turns }),
        }
    }
}

/// Plays one game between `players`, by seat, and gives its last state too. `move_buffer` is kept
/// between games to spare allocation.
#[inline(always)]
pub fn play<G: Playable, S: Strategy<G>>(
    game: &G,
    players: &[S],
    max_turns: u32,
    streams: Streams,
    move_buffer: &mut Vec<G::Move>,
    observer: &mut impl Observer,
) -> (Played, G::State) {
    let Streams { mut dice, mut rng } = streams;
    let (mut state, mut turns) = (game.start(), 0);
    loop {
        if let Some(played) = Played::at(game.next(&state), turns, max_turns) {
            return (played, state);
        }
        let turn =
            step(game, players, &mut state, turns, (&mut dice, &mut rng), move_buffer, observer);
        turns += u32::from(turn == Turn::Ends);
    }
}

/// As [`play`], but the loop is left to the game where that is faster.
pub fn play_at<G: Playbook>(
    game: &G,
    players: &[Agent<G>],
    max_turns: u32,
    mut streams: Streams,
    observer: &mut impl Observer,
) -> (Played, G::State) {
    let seated = || players.iter().map(Agent::seated).collect::<Option<Vec<_>>>();
    let Some(seated) = game.plays_whole_games().then(seated).flatten() else {
        return play(game, players, max_turns, streams, &mut Vec::new(), observer);
    };
    let (outcome, turns, last) =
        game.play_whole(&seated, max_turns, (streams.dice, &mut streams.rng[..]), observer);
    (Played { outcome, turns }, last)
}

/// Takes the next step of a game that is not over.
#[inline(always)]
pub(super) fn step<G: Playable, S: Strategy<G>>(
    game: &G,
    players: &[S],
    state: &mut G::State,
    turns: u32,
    (dice, rng): (&mut Sampler, &mut [Sampler; MAX_SEATS]),
    move_buffer: &mut Vec<G::Move>,
    observer: &mut impl Observer,
) -> Turn {
    take_step(
        game,
        state,
        dice,
        observer,
        #[inline(always)]
        |state, seat, _| {
            ask(
                game,
                &players[seat.index()],
                state,
                seat,
                turns,
                move_buffer,
                &mut rng[seat.index()],
            )
        },
    )
}

/// False if neither the game nor the players ever draw between two possibilities, so that every
/// game at this table is the same game.
pub fn uses_chance<G: Playable, S: Strategy<G>>(game: &G, players: &[S], max_turns: u32) -> bool {
    let (mut chance, mut move_buffer) = (Enumerator::up_to(1), Vec::new());
    let (mut state, mut turns) = (game.start(), 0);
    while turns < max_turns && !matches!(game.next(&state), Next::Over(_)) {
        let one_way = chance.each(|chance| {
            let turn =
                take_step(game, &mut state, chance, &mut Unobserved, |state, seat, chance| {
                    ask(game, &players[seat.index()], state, seat, turns, &mut move_buffer, chance)
                });
            turns += u32::from(turn == Turn::Ends);
        });
        if one_way.is_err() {
            return true;
        }
    }
    false
}
