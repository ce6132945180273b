//! What a strategy is, and the strategies that suit any game.

mod bot;
mod match_info;
pub mod mcts;
mod random;

pub use bot::{Program, stop_all_bots};
pub use match_info::MatchInfo;
pub use random::Random;

use crate::game::{Chance, Observer, OptionSpec, Outcome, Playable, Sampler, Seat, Settings};

/// A choice put to a strategy.
pub struct Decision<'a, G: Playable> {
    pub game: &'a G,
    /// The position as this seat may know it: anything hidden has been dealt anew.
    pub state: &'a G::State,
    pub seat: Seat,
    /// Turns completed so far.
    pub turn: u32,
    /// A buffer for [`Self::moves`], so that listing them allocates nothing.
    pub move_buffer: &'a mut Vec<G::Move>,
}

impl<G: Playable> Decision<'_, G> {
    /// The legal moves. There is at least one.
    #[inline]
    pub fn moves(&mut self) -> &[G::Move] {
        self.move_buffer.clear();
        self.game.moves(self.state, self.seat, self.move_buffer);
        self.move_buffer
    }
}

/// A way of choosing moves. It has no memory beyond the game's state.
pub trait Strategy<G: Playable>: Send + Sync {
    /// Picks a legal move. All randomness comes from `rng`, a stream apart from the game's dice.
    /// The solver passes an enumerator, and so learns the probability of each move.
    fn choose(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move;
}

impl<G: Playable, S: Strategy<G>> Strategy<G> for &S {
    #[inline(always)]
    fn choose(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        S::choose(self, decision, rng)
    }
}

/// The strategies that a game brings with it.
pub trait Playbook: Playable {
    type Strategy: Strategy<Self> + 'static;

    /// The first is the game's default player. With none, that is `random`.
    fn strategies() -> Vec<StrategySpec> {
        Vec::new()
    }

    /// Builds one of [`Self::strategies`] from checked parameters.
    fn strategy(&self, name: &str, parameters: &Settings) -> Self::Strategy;

    /// Whether [`Self::play_whole`] is faster than the engine's loop.
    const PLAYS_WHOLE_GAMES: bool = false;

    /// The very game that the engine's loop would play between these strategies, of which `None`
    /// is `random`: its outcome, turns and last position. It is given the dice, and each seat's random numbers.
    fn play_whole(
        &self,
        _players: &[Option<&Self::Strategy>],
        _max_turns: u32,
        _chance: (Sampler, &mut [Sampler]),
        _observer: &mut impl Observer,
    ) -> (Option<Outcome>, u32, Self::State) {
        unreachable!("a game that plays whole games implements it")
    }
}

/// How many limited items a strategy may come to own, which tells whether a bound affects it.
#[derive(Debug, Clone, PartialEq)]
pub enum Appetite {
    None,
    /// As many as this parameter says.
    UpTo(&'static str),
    Any,
}

#[derive(Debug, Clone)]
pub struct StrategySpec {
    pub name: String,
    pub about: String,
    pub parameters: Vec<OptionSpec>,
    /// Parameters besides the defaults that a search for good simple play tries, as typed.
    pub trials: Vec<String>,
    pub appetite: Appetite,
}

impl StrategySpec {
    pub fn new(name: &str, about: &str) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            parameters: Vec::new(),
            trials: Vec::new(),
            appetite: Appetite::Any,
        }
    }

    pub fn parameter(mut self, parameter: OptionSpec) -> Self {
        self.parameters.push(parameter);
        self
    }

    pub fn trials(self, trials: &[&str]) -> Self {
        Self { trials: trials.iter().map(|&trial| trial.into()).collect(), ..self }
    }

    pub fn appetite(self, appetite: Appetite) -> Self {
        Self { appetite, ..self }
    }
}
