//! The rules of a game: the part of the contract that every game must give.

use super::{Chance, GameSpec, Observer, Outcome, Scores, Seat, Settings, Sitter, Viewer};

/// What a position is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// This seat picks one of [`Game::moves`]. The same seat may be asked many times in a row.
    Choice(Seat),
    /// Nobody decides anything: [`Game::advance`] goes on.
    Automatic,
    Over(Outcome),
}

/// Whether a step was the last of a turn. The turn that wins counts, so it ends too.
#[must_use]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Continues,
    Ends,
}

/// The rules of a game under fixed options, for one seating. They never change once built.
///
/// A game goes in steps, one or more to a turn. The engine counts turns and applies `max_turns`.
/// Small steps suit the solver, which lists every outcome of each.
pub trait Game: Sized + Send + Sync + 'static {
    /// Everything that changes in play. Small, and cheap to copy.
    type State: Clone;
    type Move: Copy + PartialEq + std::fmt::Debug;

    /// The position before any chance. Shuffling and dealing are an automatic first step.
    fn start(&self) -> Self::State;

    fn next(&self, state: &Self::State) -> Next;

    /// Appends the legal moves, at least one, when a choice is next. Among equally good moves
    /// the solver takes the first, so those that bring the end nearer go first.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    /// Makes a legal move.
    fn play(
        &self,
        state: &mut Self::State,
        chosen: Self::Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn;

    /// Takes a step that needs no decision. Only a game that says [`Next::Automatic`] is asked.
    fn advance(
        &self,
        _state: &mut Self::State,
        _chance: &mut impl Chance,
        _observer: &mut impl Observer,
    ) -> Turn {
        unreachable!("a game with automatic steps implements `advance`")
    }

    /// Each seat's points, in a game that has any.
    fn scores(&self, _state: &Self::State) -> Option<Scores> {
        None
    }

    /// What `seat` may know as it is about to choose, for a strategy from outside the game.
    fn view(&self, _state: &Self::State, _seat: Seat, _viewer: &mut impl Viewer) {}

    /// The view, with the seat counted from 1.
    fn view_as_json(&self, state: &Self::State, seat: Seat) -> serde_json::Value {
        let mut fields = serde_json::Map::new();
        fields.number("seat", seat.0 + 1);
        self.view(state, seat, &mut fields);
        fields.into()
    }

    /// Whether some seat cannot see all of the state.
    fn hides_information(&self) -> bool {
        false
    }
}

/// A game that declares itself in its type, as a built-in one does.
pub trait Rulebook: Game {
    /// Rises with any release in which a seed gives other games of it, as when a rule or one of its
    /// strategies changes. Checkpoints and shards of another number are then refused.
    const ENGINE: u32 = 1;

    /// The game's options, events and items.
    fn spec() -> GameSpec;

    /// How many seats there are under these options: 1 to [`super::MAX_SEATS`].
    fn seats(_rules: &Settings) -> usize {
        2
    }

    /// Builds the rules. `sitters` has one entry for each seat; its bans must be honoured.
    fn new(rules: &Settings, sitters: &[Sitter]) -> Self;

    /// Values for the unlimited options that exact methods need limited. `level` starts at 2,
    /// and a higher one is looser. The engine applies only those that the user left unlimited.
    fn bounds(_rules: &Settings, _level: u32) -> Vec<(&'static str, u32)> {
        Vec::new()
    }
}
