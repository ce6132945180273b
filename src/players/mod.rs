//! What a strategy is, and the strategies that suit any game.

mod bot;
pub mod filter;
pub mod learned;
mod match_info;
pub mod mcts;
mod random;

pub use bot::{Message, Program, stop_all_bots};
pub use match_info::MatchInfo;
pub use random::Random;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use crate::game::{
    Chance, Features, Next, Observer, OptionSpec, Outcome, Outlook, Playable, Sampler, Scores,
    Seat, Settings, Sides, Unobserved, scores_of,
};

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

    /// Picks one of the `allowed` moves, of which there is at least one. A player that cannot be shown
    /// fewer moves takes a random one where its own choice is forbidden.
    fn choose_among(
        &self,
        decision: Decision<G>,
        allowed: &[G::Move],
        rng: &mut impl Chance,
    ) -> G::Move {
        let own = self.choose(decision, rng);
        if allowed.contains(&own) { own } else { allowed[rng.below(allowed.len() as u32) as usize] }
    }

    /// Its move in a game that is only tried out. A search then leaves the choice to its playout strategy.
    fn choose_quickly(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        self.choose(decision, rng)
    }

    /// False if it looks only at what its seat observes. The solver then need not list every guess
    /// at the rest.
    fn reads_guesses(&self) -> bool {
        true
    }

    /// Each seat's chance to win, as it judges them from `decision.seat`, if it can.
    fn chances(&self, _decision: Decision<G>, _seats: usize) -> Option<Vec<f64>> {
        None
    }
}

impl<G: Playable, S: Strategy<G>> Strategy<G> for &S {
    #[inline(always)]
    fn choose(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        S::choose(self, decision, rng)
    }

    fn reads_guesses(&self) -> bool {
        S::reads_guesses(self)
    }
}

/// A player that needs only a seat's features, and so can be asked from within a game that plays itself.
pub trait Reader {
    /// A game starts, or starts again.
    fn start_game(&mut self) {}

    /// Whether it is to hear the scores at the end of each turn. Only one that is being trained does.
    fn wants_scores(&self) -> bool {
        false
    }

    fn note_scores(&mut self, _scores: &Scores) {}

    /// Whether this seat's features are to have afterstates.
    fn looks_ahead(&self, _seat: Seat) -> bool {
        false
    }

    /// Whether it is asked even where it has one move.
    fn hears_lone_moves(&self) -> bool {
        false
    }

    /// The move at this place is made for it.
    fn is_made_to(&mut self, _seat: Seat, _features: &mut Features, _place: usize) {}

    /// The place of one of the moves.
    fn choose(&mut self, seat: Seat, features: &mut Features, luck: &mut Sampler) -> usize;
}

/// A player in a game that plays itself.
pub enum Seated<'a, S> {
    Own(&'a S),
    Random,
    Reader(Rc<RefCell<dyn Reader>>),
}

/// What a last position is worth to a seat: its payoff, or else from -1 for a loss to 1 for a win. An
/// unfinished game pays nothing.
pub fn worth_to<G: Playable>(game: &G, last: &G::State, seat: Seat, seats: usize) -> f64 {
    match (game.next(last), game.game_type().payoffs) {
        (Next::Over(_), Some(_)) => game.payoff(last, seat),
        (_, Some(_)) => 0.0,
        (next, None) => 2.0 * part_won(next, game.game_type().sides, seat, seats) - 1.0,
    }
}

/// By seat: its payoff, or else its part of a win.
pub fn results_of<G: Playable>(game: &G, last: &G::State, seats: usize) -> Scores {
    let result = |seat| match worth_to(game, last, seat, seats) {
        payoff if game.game_type().payoffs.is_some() => payoff,
        worth => (worth + 1.0) / 2.0,
    };
    scores_of(Seat::all(seats).map(result))
}

/// From 0 to 1. An unfinished game counts as a draw, or as a loss where nobody is a rival.
#[inline(always)]
fn part_won(last: Next, sides: Sides, seat: Seat, seats: usize) -> f64 {
    match (last, sides) {
        (Next::Over(outcome), Sides::Competitive) => outcome.share(seat),
        (Next::Over(outcome), _) if outcome.is_shared() => {
            0.5 * f64::from(outcome.winners.contains(seat))
        }
        (Next::Over(outcome), _) => outcome.winners.contains(seat).into(),
        (_, Sides::Competitive) => Outcome::stalled(seats).share(seat),
        (_, Sides::Cooperative) => 0.0,
        _ => 0.5,
    }
}

/// Puts a choice to a player, who is shown only what their seat may know.
#[inline(always)]
pub fn ask<G: Playable, S: Strategy<G>>(
    game: &G,
    player: &S,
    state: &G::State,
    seat: Seat,
    turn: u32,
    move_buffer: &mut Vec<G::Move>,
    rng: &mut impl Chance,
) -> G::Move {
    if !game.guards_its_views() && game.game_type().hides_information {
        let mut guess = state.clone();
        game.determinize(&mut guess, seat, rng);
        return player.choose(Decision { game, state: &guess, seat, turn, move_buffer }, rng);
    }
    player.choose(Decision { game, state, seat, turn, move_buffer }, rng)
}

/// Something that a seat has in one game, such as a goal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holding {
    pub kind: String,
    pub name: String,
    /// Counted from 0.
    pub seat: usize,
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

    /// A strategy file or a bot as one of its own strategies, if it can ask those itself.
    fn adopt(&self, _outsider: &dyn Any) -> Option<Self::Strategy> {
        None
    }

    /// Adds what the seat observes, and its moves.
    fn features(
        &self,
        state: &Self::State,
        seat: Seat,
        moves: &[Self::Move],
        features: &mut Features,
    ) {
        self.view(state, seat, features);
        moves.iter().for_each(|&each| features.add_move_as_json(&self.move_as_json(state, each)));
    }

    /// Adds the afterstates to the [`Self::features`] of a choice, if the seat can work them out.
    fn afterstates(
        &self,
        state: &Self::State,
        seat: Seat,
        moves: &[Self::Move],
        features: &mut Features,
    ) {
        if self.game_type().hides_information || self.next(state) != Next::Choice(seat) {
            return;
        }
        for &each in moves {
            let (mut after, mut own_dice) = (state.clone(), Sampler::new(0));
            let _ = self.play(&mut after, each, &mut own_dice, &mut Unobserved);
            let after = if own_dice.is_used() { state } else { &after };
            let winners = if let Next::Over(outcome) = self.next(after) {
                Some(outcome.winners)
            } else {
                None
            };
            let is_paid = winners.is_some() && self.game_type().payoffs.is_some();
            let outlook = Outlook {
                winners,
                payoff: if is_paid { self.payoff(after, seat) } else { 0.0 },
                scores: self.scores(after),
                is_cut_short: own_dice.is_used(),
            };
            features.add_afterstate(&outlook, |features| self.view(after, seat, features));
        }
    }

    /// Whether its moves are names that its designer chose, and not descriptions.
    const NAMES_ITS_MOVES: bool = false;

    /// What the seats hold once a game has been set up with these dice.
    fn holdings(&self, _dice: Sampler) -> Vec<Holding> {
        Vec::new()
    }

    /// The place of a seat's deck in the pool that it was dealt from.
    fn deck(&self, _state: &Self::State, _seat: Seat) -> usize {
        0
    }

    /// From now on, the games of this thread note what [`Self::last_rule`] gives.
    fn note_endings(&self) {}

    /// The rule that has ended a game, and whether it had to break a tie.
    fn last_rule(&self, _last: &Self::State) -> (String, bool) {
        Default::default()
    }

    /// Whether [`Self::play_whole`] is faster than the engine's loop.
    fn plays_whole_games(&self) -> bool {
        false
    }

    /// The very game that the engine's loop would play between these players: its outcome, turns and
    /// last position. It is given the dice, and each seat's random numbers.
    fn play_whole(
        &self,
        _players: &[Seated<Self::Strategy>],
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
    /// Whether a player's name is this strategy's, with or without parameters.
    pub fn is_named_by(&self, player: &str) -> bool {
        player.split(':').next() == Some(self.name.as_str())
    }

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
