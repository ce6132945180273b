//! Monte Carlo tree search, for any game.
//!
//! The tree branches on moves and on the draws that follow them, and every seat seeks its own
//! share, or its payoff. Its dice are its own, so it learns nothing of the rolls to come. Where
//! seats move at once, the playout strategy moves for all but the searcher's own first move, so no
//! seat replies to a move that it has not seen.
//!
//! Where information is hidden, each try starts from a guess, and the tree has a node for each
//! information set of the seat to choose. If that seat cannot tell two of the searcher's first moves
//! apart, the playout strategy moves for it, as it would otherwise learn what the searcher holds.

mod chances;
mod dice;

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use dice::Dice;

use super::{Decision, Random, Strategy, StrategySpec, part_won};
use crate::game::{
    Chance, Digest, Next, OptionSpec, Payoffs, Playable, Sampler, Seat, Settings, Sides,
    Unobserved, take_step,
};
use crate::interrupt::leave_if_overdue;

/// The tree stops growing here, at about 100 MB.
const MAX_EDGES: usize = 2_000_000;

/// A move starts as if it had been tried this often, with its position's mean result.
const DOUBT: f64 = 4.0;

/// The part of the tries below the first move that is due to the playout strategy's move.
const TRUST: f64 = 0.9;

static UNSEARCHED: AtomicU64 = AtomicU64::new(0);
static GUESSED_FOR: AtomicU64 = AtomicU64::new(0);

/// The choices in this process for which no position was found, so that the playout strategy made them, and all
/// those for which positions had to be guessed.
pub fn unsearched_choices() -> [u64; 2] {
    [&UNSEARCHED, &GUESSED_FOR].map(|count| count.load(Ordering::Relaxed))
}

pub struct Mcts<S> {
    iterations: u32,
    exploration: f64,

    /// Who plays a game out from a leaf. With nobody, moves are random.
    playout: Option<S>,
    seats: usize,
    max_turns: u32,
}

pub fn spec() -> StrategySpec {
    StrategySpec::new("mcts", "Searches ahead by trying games out; stronger with more iterations")
        .parameter(OptionSpec::whole(
            "iterations",
            1000,
            (1, 1_000_000),
            "Games tried for each move",
        ))
        .parameter(OptionSpec::choice(
            "playout",
            &["default", "random"],
            "Who finishes those games",
        ))
        .parameter(OptionSpec::decimal(
            "exploration",
            1.0,
            0.0,
            10.0,
            "How much it tries moves that look worse",
        ))
}

impl<S> Mcts<S> {
    /// `usual` is the game's default strategy, if it has one.
    pub fn new(parameters: &Settings, usual: Option<S>, seats: usize, max_turns: u32) -> Self {
        Self {
            iterations: parameters.whole("iterations"),

            exploration: parameters.decimal("exploration"),
            playout: usual.filter(|_| parameters.word("playout") == "default"),
            seats,
            max_turns,
        }
    }
}

impl<G: Playable, S: Strategy<G>> Strategy<G> for Mcts<S> {
    fn choose_quickly(&self, decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        match &self.playout {
            Some(strategy) => strategy.choose(decision, rng),
            None => Random.choose(decision, rng),
        }
    }

    #[inline(always)]
    fn choose(&self, mut decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        if let [only] = decision.moves() {
            return *only;
        }
        Search::best_move(self, &decision, &|_| true, seed_from(rng))
    }

    /// Only its first move is restricted, so it plans as if it were free afterwards.
    fn choose_among(
        &self,
        decision: Decision<G>,
        allowed: &[G::Move],
        rng: &mut impl Chance,
    ) -> G::Move {
        Search::best_move(self, &decision, &|first| allowed.contains(first), seed_from(rng))
    }

    fn chances(&self, decision: Decision<G>, _seats: usize) -> Option<Vec<f64>> {
        self.played_out(decision)
    }
}

fn seed_from(rng: &mut impl Chance) -> u64 {
    (rng.uniform() * (1u64 << 32) as f64) as u64
}

#[derive(Clone)]
struct Position<State> {
    state: State,
    turn: u32,
}

struct Edge<Move> {
    chosen: Move,
    visits: u32,
    /// The sum of the chooser's shares.
    won: f64,
}

/// A choice: the edges from `first` to `end`.
#[derive(Clone, Copy)]
struct Node {
    first: u32,
    end: u32,
}

struct Search<'a, G: Playable, S> {
    player: &'a Mcts<S>,
    game: &'a G,
    edges: Vec<Edge<G::Move>>,
    /// The node that an edge leads to, for each trace of what came after it.
    children: FxHashMap<(u32, u64), Node>,
    /// In place of those, where information is hidden: each node, and the one first move that leads to it.
    information_sets: FxHashMap<Digest, (Node, Option<u32>)>,
    /// The positions to start from, in a game that makes its own guesses.
    guesses: Option<Vec<G::State>>,
    /// The least and the most that a try has been worth, where payoffs have no declared range.
    worths: Option<(f64, f64)>,
    path: Vec<(u32, Seat)>,
    move_buffer: Vec<G::Move>,
}

impl<'a, G: Playable, S: Strategy<G>> Search<'a, G, S> {
    /// With guesses for so many `tries`.
    fn new(player: &'a Mcts<S>, decision: &Decision<'a, G>, tries: u32, seed: u64) -> Self {
        let (edges, children, information_sets, worths, path, move_buffer) = Default::default();
        let (game, mut rng) = (decision.game, Sampler::new(seed.rotate_left(32)));
        let guesses = game.guesses(decision.state, decision.seat, tries, &mut rng);
        Self { player, game, edges, children, information_sets, guesses, worths, path, move_buffer }
    }

    /// Replaces what the seat cannot see, for the try with this number. False if the game hides nothing.
    #[inline(always)]
    fn guess(&self, state: &mut G::State, seat: Seat, number: u32, rng: &mut Sampler) -> bool {
        match &self.guesses {
            Some(guesses) => *state = guesses[number as usize % guesses.len()].clone(),
            None if self.game.game_type().hides_information => {
                self.game.determinize(state, seat, rng)
            }
            None => return false,
        }
        true
    }

    /// Tries every first move equally often, drops the worse half, and so on (sequential halving).
    /// No move is favoured, so all its strength comes from the tries.
    #[inline(never)]
    fn best_move(
        player: &'a Mcts<S>,
        decision: &Decision<'a, G>,
        is_allowed: &dyn Fn(&G::Move) -> bool,
        seed: u64,
    ) -> G::Move {
        let seat = decision.seat;
        let root = Position { state: decision.state.clone(), turn: decision.turn };
        let mut search = Self::new(player, decision, player.iterations, seed);
        let mut hopefuls: Vec<u32> =
            (0..search.add_node(&root, seat, &mut Sampler::new(seed)).end).collect();
        hopefuls.retain(|&edge| is_allowed(&search.edges[edge as usize].chosen));
        if let Some(guesses) = &search.guesses {
            GUESSED_FOR.fetch_add(1, Ordering::Relaxed);
            if guesses.is_empty() {
                UNSEARCHED.fetch_add(1, Ordering::Relaxed);
                return search.edges[hopefuls[0] as usize].chosen;
            }
        }
        Sampler::new(!seed).shuffle(&mut hopefuls);
        // Halving tries at most twice as many games as there are moves, when each gets one try.
        hopefuls.truncate((player.iterations as usize / 2).max(1));
        let mut budget = player.iterations;
        while hopefuls.len() > 1 {
            let (moves, rounds) =
                (hopefuls.len() as u32, hopefuls.len().next_power_of_two().ilog2());
            for _ in 0..(budget / rounds / moves).max(1) {
                hopefuls.iter().for_each(|&edge| search.iterate(root.clone(), seat, edge, seed));
                budget = budget.saturating_sub(moves);
            }
            hopefuls.sort_by(|&a, &b| {
                search.edges[b as usize].won.total_cmp(&search.edges[a as usize].won)
            });
            hopefuls.truncate(hopefuls.len().div_ceil(2));
        }
        search.edges[hopefuls[0] as usize].chosen
    }

    /// The playout strategy's move comes first.
    fn add_node(&mut self, at: &Position<G::State>, seat: Seat, rng: &mut Sampler) -> Node {
        let usual = self.usual_move(&at.state, at.turn, seat, rng);
        self.move_buffer.clear();
        self.game.moves(&at.state, seat, &mut self.move_buffer);
        let place = self.move_buffer.iter().position(|&legal| legal == usual);
        self.move_buffer.rotate_left(place.unwrap_or(0));
        let first = self.edges.len() as u32;
        self.edges.extend(self.move_buffer.iter().map(|&chosen| Edge {
            chosen,
            visits: 0,
            won: 0.0,
        }));
        Node { first, end: self.edges.len() as u32 }
    }

    /// Tries one game that starts with the move `edge`.
    fn iterate(&mut self, mut at: Position<G::State>, mut seat: Seat, mut edge: u32, seed: u64) {
        leave_if_overdue();
        let game = self.game;
        let (first, tries) = (edge, self.edges[edge as usize].visits);
        let seed = seed ^ u64::from(tries) << 40;
        let (mut dice, mut rng) = (Dice::new(seed), Sampler::new(!seed));
        let is_guessed = self.guess(&mut at.state, seat, tries, &mut rng);
        self.path.clear();
        loop {
            self.path.push((edge, seat));
            dice.trace = 0;
            let chosen = self.edges[edge as usize].chosen;
            let turn =
                take_step(game, &mut at.state, &mut dice, &mut Unobserved, |state, mover, _| {
                    if mover == seat {
                        chosen
                    } else {
                        self.usual_move(state, at.turn, mover, &mut rng)
                    }
                });
            dice.after(turn, &mut at.turn);
            let node = if is_guessed {
                self.next_information_set(&mut at, first, &mut dice, &mut rng)
            } else {
                self.next_child(&mut at, edge, &mut dice, &mut rng)
            };
            let Some((chooser, node)) = node else { break };
            (seat, edge) = (chooser, self.select(node));
        }
        let last = self.play_out(at, dice, rng);
        for &(edge, seat) in &self.path {
            let won = self.worth_to(seat, &last);
            if game.game_type().payoffs == Some(Payoffs::Undeclared) {
                let (least, most) = self.worths.unwrap_or((won, won));
                self.worths = Some((least.min(won), most.max(won)));
            }
            let edge = &mut self.edges[edge as usize];
            edge.visits += 1;
            edge.won += won;
        }
    }

    /// Goes on to the next choice, and gives its node. If it had none, it gets one, and the try leaves the tree.
    #[inline(always)]
    fn next_child(
        &mut self,
        at: &mut Position<G::State>,
        edge: u32,
        dice: &mut Dice,
        rng: &mut Sampler,
    ) -> Option<(Seat, Node)> {
        let chooser = self.next_choice(at, dice, rng)?;
        if self.game.game_type().has_simultaneous_moves {
            self.trace_moves(&at.state, chooser, dice);
        }
        let known = self.children.get(&(edge, dice.trace)).copied();
        if known.is_none() && self.edges.len() < MAX_EDGES {
            let node = self.add_node(at, chooser, &mut rng.clone());
            self.children.insert((edge, dice.trace), node);
        }
        Some((chooser, known?))
    }

    /// As [`Self::next_child`], after the `first` move, and past the choices of seats that have not seen it.
    fn next_information_set(
        &mut self,
        at: &mut Position<G::State>,
        first: u32,
        dice: &mut Dice,
        rng: &mut Sampler,
    ) -> Option<(Seat, Node)> {
        loop {
            let chooser = self.next_choice(at, dice, rng)?;
            let key = self.game.information_set(&at.state, chooser).with(at.turn.into());
            let key = key.with(chooser.0.into());
            match self.information_sets.get_mut(&key) {
                Some((node, after)) if *after == Some(first) => return Some((chooser, *node)),
                Some((_, after)) => *after = None,
                None if self.edges.len() < MAX_EDGES => {
                    let node = self.add_node(at, chooser, &mut rng.clone());
                    self.information_sets.insert(key, (node, Some(first)));
                    return None;
                }
                None => return None,
            }
            let chosen = self.usual_move(&at.state, at.turn, chooser, rng);
            let turn = self.game.play(&mut at.state, chosen, dice, &mut Unobserved);
            dice.after(turn, &mut at.turn);
        }
    }

    /// From 0 to 1, unless it is a payoff with no declared range. An unfinished game counts as a draw, or as a loss where nobody is a rival.
    #[inline(always)]
    fn worth_to(&self, seat: Seat, last: &G::State) -> f64 {
        let game_type = self.game.game_type();
        match (self.game.next(last), game_type.payoffs, game_type.sides) {
            (Next::Over(_), Some(Payoffs::Undeclared), _) => self.game.payoff(last, seat),
            (_, Some(Payoffs::Undeclared), _) => 0.0,
            (Next::Over(_), Some(Payoffs::Within(least, most)), _) => {
                let least = f64::from(least);
                (self.game.payoff(last, seat) - least) / (f64::from(most) - least)
            }
            (next, None, sides) => part_won(next, sides, seat, self.player.seats),
            (.., Sides::Cooperative) => 0.0,
            _ => 0.5,
        }
    }

    /// Takes the steps that the tree has no node for. `None` once the game is over or out of turns.
    #[inline(always)]
    fn next_choice(
        &mut self,
        at: &mut Position<G::State>,
        dice: &mut Dice,
        rng: &mut Sampler,
    ) -> Option<Seat> {
        let game = self.game;
        while at.turn < self.player.max_turns {
            match game.next(&at.state) {
                Next::Over(_) => break,
                Next::Choice(seat) => return Some(seat),
                Next::Automatic | Next::Simultaneous(_) => {
                    let turn =
                        take_step(game, &mut at.state, dice, &mut Unobserved, |state, seat, _| {
                            self.usual_move(state, at.turn, seat, rng)
                        });
                    dice.after(turn, &mut at.turn);
                }
            }
        }
        None
    }

    /// After moves made at once, the same draws can lead to other choices. Each gets its own node.
    fn trace_moves(&mut self, state: &G::State, seat: Seat, dice: &mut Dice) {
        self.move_buffer.clear();
        self.game.moves(state, seat, &mut self.move_buffer);
        for byte in format!("{:?}{:?}", self.game.next(state), self.move_buffer).bytes() {
            dice.note(byte.into());
        }
    }

    /// The best mean, plus a bonus for moves that have had less than their part of the tries
    /// (PUCT). Most of them are due to the playout strategy's move: trying the rest too freely
    /// would make every position look as if both sides played badly from it.
    #[inline(always)]
    fn select(&self, node: Node) -> u32 {
        let edges = &self.edges[node.first as usize..node.end as usize];
        let (visits, won) = edges.iter().fold((1.0, 0.0), |(visits, won), edge| {
            (visits + f64::from(edge.visits), won + edge.won)
        });
        let trust = if self.player.playout.is_some() { TRUST } else { 0.0 };
        let (mean, reach) = match self.worths {
            Some((least, most)) => ((won + least) / visits, (most - least) * visits.sqrt()),
            None => (won / visits, visits.sqrt()),
        };
        let reach = self.player.exploration * reach;
        let mut best = (node.first, f64::MIN);
        for (index, edge) in (node.first..).zip(edges) {
            let part =
                (1.0 - trust) / edges.len() as f64 + if index == node.first { trust } else { 0.0 };
            let tries = f64::from(edge.visits);
            let score = (edge.won + DOUBT * mean) / (tries + DOUBT) + reach * part / (tries + 1.0);
            if score > best.1 {
                best = (index, score);
            }
        }
        best.0
    }

    #[inline(always)]
    fn usual_move(
        &mut self,
        state: &G::State,
        turn: u32,
        seat: Seat,
        rng: &mut Sampler,
    ) -> G::Move {
        let decision =
            Decision { game: self.game, state, seat, turn, move_buffer: &mut self.move_buffer };
        match &self.player.playout {
            Some(usual) => usual.choose(decision, rng),
            None => Random.choose(decision, rng),
        }
    }

    /// Gives the position in which play stops.
    fn play_out(
        &mut self,
        mut at: Position<G::State>,
        mut dice: Dice,
        mut rng: Sampler,
    ) -> G::State {
        self.game.start_playout(&mut at.state);
        while let Some(seat) = self.next_choice(&mut at, &mut dice, &mut rng) {
            let chosen = self.usual_move(&at.state, at.turn, seat, &mut rng);
            let turn = self.game.play(&mut at.state, chosen, &mut dice, &mut Unobserved);
            dice.after(turn, &mut at.turn);
        }
        at.state
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_near, json, value};

    fn share(command: &str) -> serde_json::Value {
        json(&format!("run {command}"))["players"][0]["share"].take()
    }

    #[test]
    fn it_finds_a_forced_win_against_best_play() {
        assert_eq!(
            value(&share(
                "nim -p mcts:iterations=3000,playout=random -p optimal --fixed-seats --games 20"
            )),
            1.0
        );
    }

    #[test]
    fn it_cannot_see_the_dice_to_come_or_what_is_hidden() {
        // Knowing the roll, it would buy only when that wins, for a share of 2/3.
        assert_near(
            &share("wager -p mcts:iterations=300 -p miser --set die_cost=4 --games 4000"),
            0.5,
            0.0,
        );
        assert_near(&share("darts -p mcts:iterations=50 --games 4000"), 0.5, 0.0);
    }

    #[test]
    fn it_seeks_its_own_share_at_a_table_of_six() {
        let table = format!(
            "wager --set players=6 --set die_cost=3 -p mcts:iterations=200 {}--games 6000",
            "-p miser ".repeat(5)
        );
        assert_near(&share(&table), (3.0 + 1.0 / 6.0) / 6.0, 0.01);
    }

    #[test]
    fn more_iterations_make_it_stronger() {
        for game in ["pig --set goal=40", "accumulation --set greens_to_buy=3"] {
            let [few, many] = [6, 200].map(|budget| {
                share(&format!("{game} -p mcts:iterations={budget} -p optimal --games 3000"))
            });
            assert!(few["high"].as_f64() < many["low"].as_f64(), "{game}: {few} against {many}");
        }
    }
}
