//! One game taken a step at a time, to be told or to be joined by a person.

use serde_json::Value;

use super::play::{Played, ask};
use super::seeds::{Seed, Streams};
use crate::game::{
    Chance, Event, Face, Layout, Observation, Observer, Picture, Playable, Seat, SeatResult, Seats,
    Turn, Unobserved, take_step,
};
use crate::input::source::printable;
use crate::players::{Decision, Strategy, results_of};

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

impl Question {
    /// The script's own name for it.
    pub fn asked(&self) -> Option<String> {
        self.as_json.0["question"].as_str().map(|asked| printable(&asked.replace('_', " ")))
    }

    pub fn parts(&self, place: usize) -> &[Value] {
        let chosen = &self.as_json.1[place];
        chosen.as_array().map_or(std::slice::from_ref(chosen), Vec::as_slice)
    }

    /// The texts in the move at this place, any of which may name a card.
    pub fn words(&self, place: usize) -> impl Iterator<Item = &str> {
        self.parts(place).iter().filter_map(Value::as_str)
    }

    /// The name and the face of the first card that the move at this place names.
    pub fn card<'a>(&self, place: usize, layout: &'a Layout) -> Option<(&'a String, &'a Face)> {
        self.words(place).find_map(|word| layout.faces.get_key_value(word))
    }

    /// The row and the column, counted from 0, if the move at this place is a cell of a board.
    pub fn cell(&self, place: usize) -> Option<(usize, usize)> {
        let [.., row, column] = self.parts(place) else { return None };
        let (row, column) = (row.as_u64()? as usize, column.as_u64()? as usize);
        self.moves[place]
            .ends_with(&format!("row {row}, column {column}"))
            .then(|| (row - 1, column - 1))
    }
}

/// A player as it plays in a game that is only tried out.
struct Quick<'a, S>(&'a S);

impl<G: Playable, S: Strategy<G>> Strategy<G> for Quick<'_, S> {
    fn choose(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        self.0.choose_quickly(decision, rng)
    }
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

    /// The same, with no search.
    fn quick_advice(&self, seat: Seat) -> usize;

    /// The seat's payoff or its part of a win, if it makes the move at this place and quick players finish the game on
    /// the dice with this number.
    fn play_out(&self, seat: Seat, place: usize, dice: u64) -> f64;

    /// A place in the game's factions.
    fn faction(&self, seat: Seat) -> Option<usize>;

    /// See [`crate::game::Narration::broken_invariant`].
    fn broken_invariant(&self) -> Option<String>;

    /// A copy, which goes on by itself with the same dice.
    fn fork<'a>(&self) -> Box<dyn GameSession + 'a>
    where
        Self: 'a;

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

    fn place_of_choice(&self, player: &impl Strategy<G>, seat: Seat) -> usize {
        let mut rng = self.streams.rng[seat.index()].clone();
        let chosen =
            ask(self.game, player, &self.state, seat, self.turns, &mut Vec::new(), &mut rng);
        self.moves(seat)
            .iter()
            .position(|&legal| legal == chosen)
            .expect("a player's move is legal")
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
                .map(|chosen| self.game.in_words(&self.state, chosen))
                .collect(),
        })
    }

    fn advice(&self, seat: Seat) -> usize {
        self.place_of_choice(&self.players[seat.index()], seat)
    }

    fn quick_advice(&self, seat: Seat) -> usize {
        self.place_of_choice(&Quick(&self.players[seat.index()]), seat)
    }

    fn play_out(&self, seat: Seat, place: usize, dice: u64) -> f64 {
        let Streams { mut dice, mut rng } = Seed::USUAL.for_search(0).streams(dice);
        let (mut state, mut turns, mut first) =
            (self.state.clone(), self.turns, Some(self.moves(seat)[place]));
        while Played::at(self.game.next(&state), turns, self.max_turns).is_none() {
            let turn =
                take_step(self.game, &mut state, &mut dice, &mut Unobserved, |state, mover, _| {
                    let (player, rng) =
                        (Quick(&self.players[mover.index()]), &mut rng[mover.index()]);
                    first.take_if(|_| mover == seat).unwrap_or_else(|| {
                        ask(self.game, &player, state, mover, turns, &mut Vec::new(), rng)
                    })
                });
            turns += u32::from(turn == Turn::Ends);
        }
        results_of(self.game, &state, self.players.len())[seat.index()]
    }

    fn faction(&self, seat: Seat) -> Option<usize> {
        self.game.faction(&self.state, seat)
    }

    fn broken_invariant(&self) -> Option<String> {
        self.game.broken_invariant(&self.state)
    }

    fn fork<'a>(&self) -> Box<dyn GameSession + 'a>
    where
        Self: 'a,
    {
        Box::new(Self { streams: self.streams.clone(), state: self.state.clone(), ..*self })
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
