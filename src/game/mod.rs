//! What a game is: state, moves, chance, events and options.
//!
//! Rules are written once, against a source of [`Chance`] and an [`Observer`]. A [`Sampler`]
//! plays them, an [`Enumerator`] lists every way that they can go, and an observer that listens
//! tells the game in words.

mod chance;
mod claim;
mod dice;
mod enumerator;
mod given;
mod graph;
mod observer;
mod options;
mod picture;
mod register;
mod sampler;
mod seat;
mod spec;
mod tracer;
mod view;

pub use chance::Chance;
pub use claim::{Claim, Expected};
pub use dice::{Die, Faces, Roll};
pub use enumerator::{Enumerator, Unlistable};
pub use given::Given;
pub use graph::{Atom, Graph};
pub use observer::{Event, Observer, Unobserved};
pub use options::{Kind, OptionSpec, Role, Settings, Value};
pub use picture::{Disc, Paint, Picture};
pub use register::Register;
pub use sampler::Sampler;
pub use seat::{MAX_SEATS, Outcome, Scores, Seat, Seats, two_scores};
pub use spec::{EventSpec, GameSpec, ItemSpec, Sitter};
pub use tracer::{Tracer, Wanted};
pub use view::{Digest, Viewer};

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

    /// The position, for a person at `seat` who is about to choose. It tells nothing hidden.
    fn describe(&self, _state: &Self::State, _seat: Seat) -> String {
        String::new()
    }

    /// A legal move in the rulebook's words, as an entry in a list: "buy a red die".
    fn name(&self, _state: &Self::State, chosen: Self::Move) -> String {
        format!("{chosen:?}")
    }

    /// Each seat's points, in a game that has any.
    fn scores(&self, _state: &Self::State) -> Option<Scores> {
        None
    }

    /// The position as a replay draws it, if words are not enough.
    fn picture(&self, _state: &Self::State) -> Option<Picture> {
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

    /// A legal move, as such a strategy is offered it. No two are alike.
    fn move_as_json(&self, state: &Self::State, chosen: Self::Move) -> serde_json::Value {
        self.name(state, chosen).into()
    }

    /// Whether every strategy of this game sees only [`Game::view`], and so needs no new deal.
    fn guards_its_views(&self) -> bool {
        false
    }

    /// Whether some seat cannot see all of the state.
    fn hides_information(&self) -> bool {
        false
    }

    /// Deals anew all that `seat` cannot see. The result may depend only on what it can see.
    /// Strategies are shown such a copy, never the real state.
    fn redeal(&self, _state: &mut Self::State, _seat: Seat, _chance: &mut impl Chance) {}

    /// The number above every [`Game::key`], or why the positions cannot be numbered. The reason
    /// completes "it has no exact answer, as …".
    fn keys(&self) -> Result<u64, String> {
        Err("its positions cannot be listed".into())
    }

    /// Numbers an unfinished position for the solver, the more densely the better. Positions
    /// may share a key if they play alike: their moves correspond, in order, and make the
    /// same draws to the same effect.
    fn key(&self, _state: &Self::State) -> u64 {
        unreachable!("a game that counts its keys implements `key`")
    }

    /// Whether no play can ever come back to a key. The solver is then several times faster.
    fn never_repeats(&self) -> bool {
        false
    }

    /// For a game that never repeats: its positions in lots, the latest in play first. The solver
    /// values them in that order, which is faster than finding them from the start. It finds any
    /// that are left out or out of order by itself. Neighbouring lots go to different threads,
    /// if there are several.
    fn lots(&self, _threads: usize) -> Vec<u32> {
        Vec::new()
    }

    /// Visits the unfinished positions of one of the [`Game::lots`], the latest in play first.
    fn each_in_lot(&self, _lot: u32, _visit: impl FnMut(Self::State)) {}

    /// For a game that never repeats: [`Game::key`] for what one [`Game::advance`] from `state` leads
    /// to. It can work out once what all those positions share.
    #[inline(always)]
    fn keys_after(&self, _state: &Self::State) -> impl Fn(&Self::State) -> u64 {
        |state| self.key(state)
    }

    /// Whether adding half of [`Game::keys`] to a key gives the same position with the two players
    /// changed over. A game that also never repeats is then solved in half the time.
    fn is_mirrored(&self) -> bool {
        false
    }

    /// False if positions that share a key can differ in their views.
    fn keys_keep_views(&self) -> bool {
        true
    }

    /// Whether keys go by [`Sitter::player`] and not by seat, so that a key means the same when
    /// two players change seats. One solve then serves both seatings.
    fn keys_follow_players(&self) -> bool {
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

    /// How many seats there are under these options: 1 to [`MAX_SEATS`].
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
