//! The rules of a game: the part of the contract that every game must give.

use super::{
    Chance, GameSpec, GameType, Observer, Outcome, PlayerConfig, Scores, Seat, Seats, Settings,
    Viewer,
};

/// What a position is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// This seat picks one of [`Game::moves`]. The same seat may be asked many times in a row.
    Choice(Seat),
    /// Each of these seats picks a move without knowing the others'.
    Simultaneous(Seats),
    /// Nobody decides anything: [`Game::advance`] goes on.
    Automatic,
    Over(Outcome),
}

impl Next {
    /// The seats that are to choose.
    pub fn movers(self) -> Seats {
        match self {
            Self::Choice(seat) => Seats::from_iter([seat]),
            Self::Simultaneous(seats) => seats,
            Self::Automatic | Self::Over(_) => Seats::default(),
        }
    }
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

    #[inline(always)]
    fn game_type(&self) -> GameType {
        GameType::PLAIN
    }

    /// The position before any chance. Shuffling and dealing are an automatic first step.
    fn start(&self) -> Self::State;

    fn next(&self, state: &Self::State) -> Next;

    /// Appends the legal moves of a seat that is to choose, at least one. Among equally good moves
    /// the solver takes the first, so those that bring the end nearer go first.
    fn moves(&self, state: &Self::State, seat: Seat, moves: &mut Vec<Self::Move>);

    /// Makes a legal move.
    fn play(
        &self,
        state: &mut Self::State,
        chosen: Self::Move,
        chance: &mut impl Chance,
        observer: &mut impl Observer,
    ) -> Turn;

    /// Makes a legal move for each seat of a [`Next::Simultaneous`], in the order of the seats.
    fn play_together(
        &self,
        _state: &mut Self::State,
        _chosen: &[(Seat, Self::Move)],
        _chance: &mut impl Chance,
        _observer: &mut impl Observer,
    ) -> Turn {
        unreachable!("a game with simultaneous moves implements `play_together`")
    }

    /// Takes a step that needs no decision. Only a game that says [`Next::Automatic`] is asked.
    fn advance(
        &self,
        _state: &mut Self::State,
        _chance: &mut impl Chance,
        _observer: &mut impl Observer,
    ) -> Turn {
        unreachable!("a game with automatic steps implements `advance`")
    }

    /// In a finished game whose type has payoffs, and within their range.
    fn payoff(&self, _state: &Self::State, _seat: Seat) -> f64 {
        unreachable!("a game with payoffs implements `payoff`")
    }

    /// In a finished game. Where there are teams, it is a place in [`GameSpec::teams`].
    fn side(&self, _state: &Self::State, seat: Seat) -> usize {
        self.game_type().sides.side_of(seat)
    }

    /// A place in [`GameSpec::factions`], once they have been dealt. No two seats have the same.
    fn faction(&self, _state: &Self::State, _seat: Seat) -> Option<usize> {
        None
    }

    /// Each seat's points, in a game that has any.
    fn scores(&self, _state: &Self::State) -> Option<Scores> {
        None
    }

    /// Shows the viewer what `seat` knows. Where information is hidden, that is all that the seat has
    /// been shown, its own past included, and nothing else. [`super::Observation`] reads it.
    fn view(&self, _state: &Self::State, _seat: Seat, _viewer: &mut impl Viewer) {}
}

/// Takes the next step of a game that is not over. `choose` is asked for each seat that moves, and
/// is given the chance that the step will use.
#[inline(always)]
pub fn take_step<G: Game, C: Chance>(
    game: &G,
    state: &mut G::State,
    chance: &mut C,
    observer: &mut impl Observer,
    mut choose: impl FnMut(&G::State, Seat, &mut C) -> G::Move,
) -> Turn {
    match game.next(state) {
        Next::Choice(seat) => {
            let chosen = choose(state, seat, chance);
            game.play(state, chosen, chance, observer)
        }
        Next::Simultaneous(seats) => {
            let chosen: Vec<_> =
                seats.iter().map(|seat| (seat, choose(state, seat, chance))).collect();
            game.play_together(state, &chosen, chance, observer)
        }
        Next::Automatic | Next::Over(_) => game.advance(state, chance, observer),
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

    /// Builds the rules. `configs` has one entry for each seat; its bans must be honoured.
    fn new(rules: &Settings, configs: &[PlayerConfig]) -> Self;

    /// Values for the unlimited options that exact methods need limited. `level` starts at 2,
    /// and a higher one is looser. The engine applies only those that the user left unlimited.
    fn bounds(_rules: &Settings, _level: u32) -> Vec<(&'static str, u32)> {
        Vec::new()
    }
}
