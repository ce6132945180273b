//! One game taken a step at a time, to be told or to be joined by a person.

use serde_json::Value;

use super::play::{Played, ask};
use super::seeds::Streams;
use crate::game::{
    Event, Layout, Observation, Observer, Picture, Playable, Seat, SeatResult, Seats, Turn,
    take_step,
};
use crate::players::{Decision, Strategy};

/// What one step came to.
#[derive(Debug, Default)]
pub struct Told {
    /// Each with the seats that hear it.
    sentences: Vec<(String, Seats)>,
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
        self.tell_only(Seats::ANY, sentence);
    }

    fn tell_only(&mut self, hearers: Seats, sentence: impl FnOnce() -> String) {
        self.sentences.push((sentence(), hearers));
    }
}

impl Told {
    /// What one seat hears, or with none, everything.
    pub fn heard_by(&self, seat: Option<Seat>) -> impl Iterator<Item = &String> {
        let heard = self
            .sentences
            .iter()
            .filter(move |(_, hearers)| seat.is_none_or(|seat| hearers.contains(seat)));
        heard.map(|(sentence, _)| sentence)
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
pub trait GameSession {
    /// `Some` once the game is over or out of turns.
    fn result(&self) -> Option<Played>;

    /// For each seat, once the game is over.
    fn seat_results(&self) -> Option<Vec<SeatResult>>;

    fn picture(&self) -> Option<Picture>;

    /// As this seat sees it or, with none, with nothing hidden.
    fn layout(&self, seat: Option<Seat>) -> Option<Layout>;

    /// Each seat's chance to win, if this seat is to choose and its player can tell.
    fn chances(&self, seat: Seat) -> Option<Vec<f64>>;

    /// The choice before `seat`, if it is theirs.
    fn question(&self, seat: Seat) -> Option<Question>;

    /// Which of the question's moves that seat's player would make. Asking changes nothing.
    fn advice(&self, seat: Seat) -> usize;

    /// Goes on with a seat's answer to its question, if there is one, and otherwise as the players would.
    fn step(&mut self, answer: Option<(Seat, usize)>) -> Told;
}

pub struct TypedSession<'a, G: Playable, S> {
    game: &'a G,
    players: &'a [S],
    max_turns: u32,
    streams: Streams,
    state: G::State,
    turns: u32,
}

impl<'a, G: Playable, S: Strategy<G>> TypedSession<'a, G, S> {
    pub fn new(game: &'a G, players: &'a [S], max_turns: u32, streams: Streams) -> Self {
        Self { game, players, max_turns, streams, state: game.start(), turns: 0 }
    }

    fn moves(&self, seat: Seat) -> Vec<G::Move> {
        let mut moves = Vec::new();
        self.game.moves(&self.state, seat, &mut moves);
        moves
    }
}

impl<G: Playable, S: Strategy<G>> GameSession for TypedSession<'_, G, S> {
    fn result(&self) -> Option<Played> {
        Played::at(self.game.next(&self.state), self.turns, self.max_turns)
    }

    fn seat_results(&self) -> Option<Vec<SeatResult>> {
        Some(SeatResult::all(self.game, &self.state, self.result()?.outcome?, self.players.len()))
    }

    fn picture(&self) -> Option<Picture> {
        self.game.picture(&self.state)
    }

    fn layout(&self, seat: Option<Seat>) -> Option<Layout> {
        self.game.layout(&self.state, seat)
    }

    fn chances(&self, seat: Seat) -> Option<Vec<f64>> {
        let Self { game, state, turns: turn, .. } = self;
        let decision =
            Decision { game: *game, state, seat, turn: *turn, move_buffer: &mut Vec::new() };
        let has_winners = game.game_type().payoffs.is_none();
        has_winners.then(|| self.players[seat.index()].chances(decision, self.players.len()))?
    }

    fn question(&self, seat: Seat) -> Option<Question> {
        self.game.next(&self.state).movers().contains(seat).then(|| Question {
            as_json: (
                Observation::new(self.game, &self.state, seat).to_json(),
                self.moves(seat)
                    .into_iter()
                    .map(|each| self.game.move_as_json(&self.state, each))
                    .collect(),
            ),
            position: self.game.describe(&self.state, seat),
            moves: self
                .moves(seat)
                .into_iter()
                .map(|chosen| self.game.name(&self.state, chosen))
                .collect(),
        })
    }

    fn advice(&self, seat: Seat) -> usize {
        let (player, mut rng) =
            (&self.players[seat.index()], self.streams.rng[seat.index()].clone());
        let chosen =
            ask(self.game, player, &self.state, seat, self.turns, &mut Vec::new(), &mut rng);
        self.moves(seat)
            .iter()
            .position(|&legal| legal == chosen)
            .expect("a player's move is legal")
    }

    fn step(&mut self, answer: Option<(Seat, usize)>) -> Told {
        let mut told = Told::default();
        let answer = answer.map(|(seat, place)| (seat, self.moves(seat)[place]));
        let Streams { dice, rng } = &mut self.streams;
        let turn =
            take_step(self.game, &mut self.state, dice, &mut told, |state, seat, _| match answer {
                Some((answering, chosen)) if answering == seat => chosen,
                _ => {
                    let player = &self.players[seat.index()];
                    ask(
                        self.game,
                        player,
                        state,
                        seat,
                        self.turns,
                        &mut Vec::new(),
                        &mut rng[seat.index()],
                    )
                }
            });
        told.ends_turn = turn == Turn::Ends;
        self.turns += u32::from(told.ends_turn);
        told
    }
}
