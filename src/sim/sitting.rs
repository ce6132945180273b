//! One game taken a step at a time, to be told or to be joined by a person.

use serde_json::Value;

use super::play::{Played, ask, step};
use super::seeds::Streams;
use crate::game::{Event, Next, Observer, Picture, Playable, Seat, Turn};
use crate::strategy::Strategy;

/// What one step came to.
#[derive(Debug, Default)]
pub struct Told {
    pub sentences: Vec<String>,
    pub events: Vec<(Event, u32)>,
    pub ends_turn: bool,
}

impl Observer for Told {
    fn count(&mut self, event: Event, times: u32) {
        self.events.push((event, times));
    }

    fn is_listening(&self) -> bool {
        true
    }

    fn tell(&mut self, sentence: impl FnOnce() -> String) {
        self.sentences.push(sentence());
    }
}

/// A choice as a person is shown it.
pub struct Question {
    pub position: String,
    pub moves: Vec<String>,
    /// The view and the moves, as a script or a bot gets them.
    pub as_json: (Value, Value),
}

/// A game in progress, with its type hidden.
pub trait Sitting {
    /// `Some` once the game is over or out of turns.
    fn result(&self) -> Option<Played>;

    fn picture(&self) -> Option<Picture>;

    /// The choice before `seat`, if it is theirs.
    fn question(&self, seat: Seat) -> Option<Question>;

    /// Which of the question's moves that seat's player would make. Asking changes nothing.
    fn advice(&self, seat: Seat) -> usize;

    /// Goes on with one of the question's moves or, given none, as the players would.
    fn step(&mut self, answer: Option<usize>) -> Told;
}

pub struct InPlay<'a, G: Playable, S> {
    game: &'a G,
    players: &'a [S],
    max_turns: u32,
    streams: Streams,
    state: G::State,
    turns: u32,
}

impl<'a, G: Playable, S: Strategy<G>> InPlay<'a, G, S> {
    pub fn new(game: &'a G, players: &'a [S], max_turns: u32, streams: Streams) -> Self {
        Self { game, players, max_turns, streams, state: game.start(), turns: 0 }
    }

    fn moves(&self) -> Vec<G::Move> {
        let mut moves = Vec::new();
        self.game.moves(&self.state, &mut moves);
        moves
    }
}

impl<G: Playable, S: Strategy<G>> Sitting for InPlay<'_, G, S> {
    fn result(&self) -> Option<Played> {
        Played::at(self.game.next(&self.state), self.turns, self.max_turns)
    }

    fn picture(&self) -> Option<Picture> {
        self.game.picture(&self.state)
    }

    fn question(&self, seat: Seat) -> Option<Question> {
        (self.game.next(&self.state) == Next::Choice(seat)).then(|| Question {
            as_json: (
                self.game.view_as_json(&self.state, seat),
                self.moves()
                    .into_iter()
                    .map(|each| self.game.move_as_json(&self.state, each))
                    .collect(),
            ),
            position: self.game.describe(&self.state, seat),
            moves: self
                .moves()
                .into_iter()
                .map(|chosen| self.game.name(&self.state, chosen))
                .collect(),
        })
    }

    fn advice(&self, seat: Seat) -> usize {
        let (player, mut luck) =
            (&self.players[seat.index()], self.streams.luck[seat.index()].clone());
        let chosen =
            ask(self.game, player, &self.state, (seat, self.turns), &mut Vec::new(), &mut luck);
        self.moves().iter().position(|&legal| legal == chosen).expect("a player's move is legal")
    }

    fn step(&mut self, answer: Option<usize>) -> Told {
        let (mut told, game) = (Told::default(), self.game);
        let turn = match answer.map(|answer| self.moves()[answer]) {
            Some(chosen) => game.play(&mut self.state, chosen, &mut self.streams.dice, &mut told),
            None => {
                let Streams { dice, luck } = &mut self.streams;
                step(
                    game,
                    self.players,
                    (&mut self.state, self.turns),
                    (dice, luck),
                    &mut Vec::new(),
                    &mut told,
                )
            }
        };
        told.ends_turn = turn == Turn::Ends;
        self.turns += u32::from(told.ends_turn);
        told
    }
}
