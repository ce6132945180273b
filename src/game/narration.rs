//! A game in words and pictures, for people and bots.

use super::{Game, Layout, Picture, Seat};

/// Nothing here can change how a game goes.
pub trait Narration: Game {
    /// The position, for a person at `seat` who is about to choose. It tells nothing hidden.
    fn describe(&self, _state: &Self::State, _seat: Seat) -> String {
        String::new()
    }

    /// A legal move in the rulebook's words, as an entry in a list: "buy a red die".
    fn name(&self, _state: &Self::State, chosen: Self::Move) -> String {
        format!("{chosen:?}")
    }

    /// The same move for a person who has the [`Self::layout`] before them.
    fn in_words(&self, state: &Self::State, chosen: Self::Move) -> String {
        self.name(state, chosen)
    }

    /// The name of something that should hold between any two turns, and does not hold here.
    fn broken_invariant(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// The position as a replay draws it, if words are not enough.
    fn picture(&self, _state: &Self::State) -> Option<Picture> {
        None
    }

    /// The position as a seat sees it or, with none, with nothing hidden.
    fn layout(&self, _state: &Self::State, _seat: Option<Seat>) -> Option<Layout> {
        None
    }

    /// A legal move, as such a strategy is offered it. No two are alike.
    fn move_as_json(&self, state: &Self::State, chosen: Self::Move) -> serde_json::Value {
        self.name(state, chosen).into()
    }
}
