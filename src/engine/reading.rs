//! One game in which a [`Reader`] has some of the seats, or all.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Agent, Played, Streams, ask};
use crate::failure::caught;
use crate::game::{Features, Turn, Unobserved, take_step};
use crate::players::{Playbook, Reader, Seated};

/// The reader has the seats with no player. Gives the last position too.
pub fn play_with_reader<G: Playbook>(
    (game, players, max_turns): (&G, &[Option<&Agent<G>>], u32),
    mut streams: Streams,
    reader: &Rc<RefCell<dyn Reader>>,
) -> (Played, G::State) {
    let seated = (players.iter())
        .map(|player| player.map_or(Some(Seated::Reader(reader.clone())), Agent::seated));
    match game.plays_whole_games().then(|| seated.collect::<Option<Vec<_>>>()).flatten() {
        Some(seated) => {
            let chance = (streams.dice, &mut streams.rng[..]);
            let (outcome, turns, last) =
                game.play_whole(&seated, max_turns, chance, &mut Unobserved);
            (Played { outcome, turns }, last)
        }
        None => step_through(game, players, max_turns, streams, &mut *reader.borrow_mut()),
    }
}

fn step_through<G: Playbook>(
    game: &G,
    players: &[Option<&Agent<G>>],
    max_turns: u32,
    Streams { mut dice, mut rng }: Streams,
    reader: &mut dyn Reader,
) -> (Played, G::State) {
    thread_local! {
        static FEATURES: RefCell<Features> = RefCell::default();
    }
    let (mut state, mut moves, mut turns) = (game.start(), Vec::new(), 0);
    reader.start_game();
    loop {
        if let Some(played) = Played::at(game.next(&state), turns, max_turns) {
            return (played, state);
        }
        let turn = take_step(game, &mut state, &mut dice, &mut Unobserved, |state, seat, _| {
            let luck = &mut rng[seat.index()];
            if let Some(player) = players[seat.index()] {
                return ask(game, player, state, seat, turns, &mut moves, luck);
            }
            moves.clear();
            game.moves(state, seat, &mut moves);
            if moves.len() == 1 && !reader.hears_lone_moves() {
                return moves[0];
            }
            FEATURES.with_borrow_mut(|features| {
                features.start(seat, players.len());
                game.features(state, seat, &moves, features);
                features.turn = turns;
                if reader.looks_ahead(seat) && moves.len() > 1 {
                    game.afterstates(state, seat, &moves, features);
                }
                moves[reader.choose(seat, features, luck)]
            })
        });
        turns += u32::from(turn == Turn::Ends);
        if turn == Turn::Ends && reader.wants_scores() {
            // Faulty scores do not stop a training, as they do not stop a run.
            let scores = caught(|| game.scores(&state)).ok().flatten();
            scores.iter().for_each(|scores| reader.note_scores(scores));
        }
    }
}
