//! A game of your own, in Rust. Implement [`Rules`], and hand it to [`main`] for the whole command line.
//!
//! `examples/dice_race.rs` is a whole program. `tests/contract/` has small games with hidden cards,
//! payoffs, simultaneous moves, teams and co-operative play.

mod adapter;
mod declaration;
mod options;
mod step;

use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::process::ExitCode;

use serde::Serialize;

pub use declaration::Declaration;
pub use options::Options;
pub use step::Step;

use crate::failure::raise;
use crate::{Error, Findings};

/// The rules of a game under fixed options. Seats are counted from 0.
///
/// ```
/// use playtest::custom::{self, Declaration, Next, Options, Rules, Step};
///
/// /// The first seat wins on 1 to 4 of one die.
/// struct Toss;
///
/// impl Rules for Toss {
///     type State = Option<u32>;
///     type Move = u8;
///
///     fn declare() -> Declaration {
///         Declaration::new("toss", "One roll decides", 2)
///     }
///     fn new(_: &Options) -> Self {
///         Toss
///     }
///     fn start(&self) -> Option<u32> {
///         None
///     }
///     fn next(&self, face: &Option<u32>) -> Next {
///         face.map_or(Next::Automatic, |face| Next::Over(vec![usize::from(face > 4)]))
///     }
///     fn moves(&self, _: &Option<u32>, _: &mut Vec<u8>) {}
///     fn play(&self, face: &mut Option<u32>, _: Option<u8>, step: &mut Step) {
///         *face = Some(step.roll(6));
///     }
/// }
///
/// assert!(custom::ask::<Toss>(["solve", "toss"])?.to_text().contains("66.67%"));
/// # Ok::<(), playtest::Error>(())
/// ```
pub trait Rules: Sized + Send + Sync + 'static {
    /// Everything that changes in play. Scripts and bots get it as `view.state`, less what is hidden.
    type State: Clone + Hash + Serialize;
    /// A move. People, scripts and bots know it by how it displays.
    type Move: Copy + PartialEq + Debug + Display;

    /// The game's name, seats, options, events, items and strategies.
    fn declare() -> Declaration;

    /// Builds the rules.
    fn new(options: &Options) -> Self;

    /// The position before any chance.
    fn start(&self) -> Self::State;

    /// What a position is waiting for.
    fn next(&self, state: &Self::State) -> Next;

    /// Appends the legal moves, at least one, when a choice is next.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    /// Makes a legal move or, given none, takes an automatic step. It must depend on nothing but
    /// its arguments, as the solver runs it once for each way that its rolls can go.
    fn play(&self, state: &mut Self::State, chosen: Option<Self::Move>, step: &mut Step);

    /// The move of a declared strategy. The default is the first legal move.
    fn choose(&self, _strategy: &str, _state: &Self::State, moves: &[Self::Move]) -> Self::Move {
        moves[0]
    }

    /// As [`Self::moves`], for rules that need the seat, as they do where several choose at once.
    fn moves_for(&self, state: &Self::State, _seat: usize, moves: &mut Vec<Self::Move>) {
        self.moves(state, moves);
    }

    /// As [`Self::choose`], for a strategy that needs its seat.
    fn choose_for(
        &self,
        strategy: &str,
        state: &Self::State,
        _seat: usize,
        moves: &[Self::Move],
    ) -> Self::Move {
        self.choose(strategy, state, moves)
    }

    /// Makes the moves of a [`Next::Simultaneous`], each with its seat, in the order of the seats.
    fn play_together(
        &self,
        _state: &mut Self::State,
        _chosen: &[(usize, Self::Move)],
        _step: &mut Step,
    ) {
        missing("play_together", "simultaneous moves")
    }

    /// Blanks all that `seat` does not know. No player is ever shown more than what is left, so keep
    /// in the state whatever a seat should remember. `optimal` needs each seat to remember all that
    /// it has seen and chosen.
    fn hide(&self, _state: &mut Self::State, _seat: usize) {
        missing("hide", "hidden information")
    }

    /// Fills in at random what [`Self::hide`] has blanked, as any position that `seat` could be in.
    /// Strategies and searches work on the result.
    fn determinize(&self, _state: &mut Self::State, _seat: usize, _step: &mut Step) {
        missing("determinize", "hidden information")
    }

    /// What a seat is paid in a finished game, within the declared range.
    fn payoff(&self, _state: &Self::State, _seat: usize) -> i32 {
        missing("payoff", "payoffs")
    }

    /// A seat's points, in a game that has any. They go into records, and rank the seats.
    fn score(&self, _state: &Self::State, _seat: usize) -> Option<f64> {
        None
    }
}

fn missing(method: &str, feature: &str) -> ! {
    raise(
        Error::failure(format!("the game declares {feature}"))
            .fix(format!("Implement `Rules::{method}`.")),
    )
}

/// What a position is waiting for.
///
/// ```
/// use playtest::custom::Next;
///
/// fn next(is_dealt: bool, bids: Option<[u32; 2]>) -> Next {
///     match bids {
///         _ if !is_dealt => Next::Automatic,
///         None => Next::Simultaneous(vec![0, 1]),
///         Some([first, second]) if first == second => Next::Choice(0),
///         Some([first, second]) => Next::Over(vec![usize::from(second > first)]),
///     }
/// }
/// assert_eq!(next(true, Some([2, 5])), Next::Over(vec![1]));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// This seat chooses a move.
    Choice(usize),
    /// Nobody decides anything.
    Automatic,
    /// These seats share the win. There may be none. Where seats play on one side, name all of it.
    Over(Vec<usize>),
    /// Each of these seats chooses a move without knowing the others'.
    Simultaneous(Vec<usize>),
}

/// Runs the `playtest` command line with your game beside the built-in ones.
///
/// ```
/// fn command_line<MyGame: playtest::custom::Rules>() -> std::process::ExitCode {
///     playtest::custom::main::<MyGame>()
/// }
/// ```
pub fn main<R: Rules>() -> ExitCode {
    crate::cli::main_with(&adapter::catalogue::<R>())
}

/// As [`crate::ask`], with your game beside the built-in ones. [`Rules`] has an example.
pub fn ask<R: Rules>(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Result<Findings, Error> {
    crate::cli::ask_of(&adapter::catalogue::<R>(), arguments)
}
