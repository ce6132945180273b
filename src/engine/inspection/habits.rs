//! What is chosen early and late in a game, and how games are opened.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::choices::kind;
use crate::engine::seeds::Streams;
use crate::engine::{Played, Sums, ask};
use crate::game::{Observation, Observer, Playable, Seat, Turn, take_step};
use crate::input::source::printable;
use crate::players::Strategy;

/// An opening is this many of the first seat's choices.
const OPENING: usize = 2;

/// Of the decisions that had two kinds of move or more. It grows with the games, so it is for few.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Habits {
    /// For each kind of move: in the first third of a game's turns, and in the last.
    pub moves: BTreeMap<String, [Habit; 2]>,
    /// The games that began with each.
    pub openings: BTreeMap<String, u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Habit {
    pub offered: Sums,
    /// Crossed with `offered`.
    pub made: Sums,
}

struct Decision {
    turn: u32,
    seat: Seat,
    offers: Vec<String>,
    made: String,
}

/// `None` if all the seat's moves are of one kind.
fn decision<G: Playable>(
    game: &G,
    state: &G::State,
    seat: Seat,
    turn: u32,
    chosen: G::Move,
) -> Option<Decision> {
    let mut moves = Vec::new();
    game.moves(state, seat, &mut moves);
    let mut kinds = Vec::from_iter(moves.into_iter().map(|each| kind(game, state, each)));
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.len() < 2 {
        return None;
    }
    // The same card may be bought, played or discarded.
    let view = Observation::new(game, state, seat).to_json();
    let question = view["question"].as_str().map(printable);
    let label = |kind: String| match &question {
        Some(question) => format!("{question}: {kind}"),
        None => kind,
    };
    let made = label(kind(game, state, chosen));
    Some(Decision { turn, seat, offers: kinds.into_iter().map(label).collect(), made })
}

impl Habits {
    /// Plays the very game that [`crate::engine::play()`] does.
    pub fn watch<G: Playable, S: Strategy<G>>(
        &mut self,
        (game, players, max_turns): (&G, &[S], u32),
        Streams { mut dice, mut rng }: Streams,
        observer: &mut impl Observer,
    ) -> Played {
        let (mut state, mut turns, mut move_buffer) = (game.start(), 0, Vec::new());
        let mut decisions = Vec::new();
        loop {
            if let Some(played) = Played::at(game.next(&state), turns, max_turns) {
                self.add(&decisions);
                return played;
            }
            let turn = take_step(game, &mut state, &mut dice, observer, |state, seat, _| {
                let (player, rng) = (&players[seat.index()], &mut rng[seat.index()]);
                let chosen = ask(game, player, state, seat, turns, &mut move_buffer, rng);
                decisions.extend(decision(game, state, seat, turns, chosen));
                chosen
            });
            turns += u32::from(turn == Turn::Ends);
        }
    }

    /// Those of one game. If they fall in fewer than three turns, it has no early or late.
    fn add(&mut self, decisions: &[Decision]) {
        let turns = decisions.last().map_or(0, |last| last.turn + 1);
        let mut counts: BTreeMap<(&String, usize), [u64; 2]> = BTreeMap::new();
        for Decision { turn, offers, made, .. } in decisions {
            let is_in = [*turn < turns / 3, *turn >= turns - turns / 3];
            let Some(third) = is_in.iter().position(|&is_in| is_in) else { continue };
            for offer in offers {
                let [offered, chosen] = counts.entry((offer, third)).or_default();
                *offered += 1;
                *chosen += u64::from(offer == made);
            }
        }
        for ((name, third), [offered, made]) in counts {
            let habit = &mut self.moves.entry(name.clone()).or_default()[third];
            habit.offered.merge(Sums::of(offered, offered));
            habit.made.merge(Sums::of(made, offered));
        }
        let first = decisions.iter().filter(|decision| decision.seat == Seat::FIRST).take(OPENING);
        let opening = Vec::from_iter(first.map(|decision| decision.made.as_str()));
        if !opening.is_empty() {
            *self.openings.entry(opening.join(", then ")).or_default() += 1;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (name, more) in &other.moves {
            for (habit, more) in self.moves.entry(name.clone()).or_default().iter_mut().zip(more) {
                habit.offered.merge(more.offered);
                habit.made.merge(more.made);
            }
        }
        for (opening, games) in &other.openings {
            *self.openings.entry(opening.clone()).or_default() += games;
        }
    }
}
