//! Monte Carlo tree search, for any game.
//!
//! The tree branches on moves and on the draws that follow them, and every seat seeks its own
//! share, or its payoff. Its dice are its own, so it learns nothing of the rolls to come. Where
//! seats move at once, the playout strategy moves for all but the searcher's own first move, so no
//! seat replies to a move that it has not seen.

use rustc_hash::FxHashMap;

use super::{Decision, Random, Strategy, StrategySpec};
use crate::game::{
    Chance, Die, Faces, GameType, Next, OptionSpec, Outcome, Playable, Roll, Sampler, Seat,
    Settings, Sides, Turn, Unobserved, take_step,
};
use crate::interrupt::leave_if_overdue;

/// The tree stops growing here, at about 100 MB.
const MAX_EDGES: usize = 2_000_000;

/// A move starts as if it had been tried this often, with its position's mean result.
const DOUBT: f64 = 4.0;

/// The part of the tries below the first move that is due to the playout strategy's move.
const TRUST: f64 = 0.9;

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
            (0.0, 10.0),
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
    #[inline(always)]
    fn choose(&self, mut decision: Decision<G>, rng: &mut impl Chance) -> G::Move {
        if let [only] = decision.moves() {
            return *only;
        }
        let seed = (rng.uniform() * (1u64 << 32) as f64) as u64;
        let root = Position { state: decision.state.clone(), turn: decision.turn };
        Search::best_move(self, decision.game, root, decision.seat, seed)
    }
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
    path: Vec<(u32, Seat)>,
    move_buffer: Vec<G::Move>,
}

impl<'a, G: Playable, S: Strategy<G>> Search<'a, G, S> {
    /// Tries every first move equally often, drops the worse half, and so on (sequential halving).
    /// No move is favoured, so all its strength comes from the tries.
    #[inline(never)]
    fn best_move(
        player: &'a Mcts<S>,
        game: &'a G,
        root: Position<G::State>,
        seat: Seat,
        seed: u64,
    ) -> G::Move {
        let (edges, children, path, move_buffer) = Default::default();
        let mut search = Self { player, game, edges, children, path, move_buffer };
        let mut hopefuls: Vec<u32> =
            (0..search.add_node(&root, seat, &mut Sampler::new(seed)).end).collect();
        let mut order = Sampler::new(!seed);
        (1..hopefuls.len())
            .for_each(|last| hopefuls.swap(last, order.below(last as u32 + 1) as usize));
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
        let usual = self.usual_move((&at.state, at.turn), seat, rng);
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
        let seed = seed ^ u64::from(self.edges[edge as usize].visits) << 40;
        let (mut dice, mut rng) =
            (Dice { seed, turn: Sampler::new(seed), trace: 0 }, Sampler::new(!seed));
        if game.game_type().hides_information {
            game.determinize(&mut at.state, seat, &mut rng);
        }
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
                        self.usual_move((state, at.turn), mover, &mut rng)
                    }
                });
            dice.after(turn, &mut at.turn);
            let Some(chooser) = self.next_choice(&mut at, &mut dice, &mut rng) else { break };
            let GameType { hides_information, has_simultaneous_moves, .. } = game.game_type();
            if hides_information || has_simultaneous_moves {
                self.trace_moves(&at.state, chooser, &mut dice);
            }
            let Some(&node) = self.children.get(&(edge, dice.trace)) else {
                if self.edges.len() < MAX_EDGES {
                    let node = self.add_node(&at, chooser, &mut rng.clone());
                    self.children.insert((edge, dice.trace), node);
                }
                break;
            };
            (seat, edge) = (chooser, self.select(node));
        }
        let last = self.play_out(at, dice, rng);
        for &(edge, seat) in &self.path {
            let won = self.worth_to(seat, &last);
            let edge = &mut self.edges[edge as usize];
            edge.visits += 1;
            edge.won += won;
        }
    }

    /// From 0 to 1. An unfinished game counts as a draw, or as a loss where nobody is a rival.
    #[inline(always)]
    fn worth_to(&self, seat: Seat, last: &G::State) -> f64 {
        let game_type = self.game.game_type();
        match (self.game.next(last), game_type.payoffs, game_type.sides) {
            (Next::Over(_), Some(payoffs), _) => {
                let (least, most) = payoffs.range();
                let least = f64::from(least);
                (self.game.payoff(last, seat) - least) / (f64::from(most) - least)
            }
            (Next::Over(outcome), None, Sides::Competitive) => outcome.share(seat),
            (Next::Over(outcome), None, _) if outcome.is_shared() => {
                0.5 * f64::from(outcome.winners.contains(seat))
            }
            (Next::Over(outcome), None, _) => outcome.winners.contains(seat).into(),
            (_, None, Sides::Competitive) => Outcome::stalled(self.player.seats).share(seat),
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
                            self.usual_move((state, at.turn), seat, rng)
                        });
                    dice.after(turn, &mut at.turn);
                }
            }
        }
        None
    }

    /// After unseen cards or moves, the same draws can lead to other choices. Each gets its own node.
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
        let (mean, reach) = (won / visits, self.player.exploration * visits.sqrt());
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
        (state, turn): (&G::State, u32),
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
        while let Some(seat) = self.next_choice(&mut at, &mut dice, &mut rng) {
            let chosen = self.usual_move((&at.state, at.turn), seat, &mut rng);
            let turn = self.game.play(&mut at.state, chosen, &mut dice, &mut Unobserved);
            dice.after(turn, &mut at.turn);
        }
        at.state
    }
}

/// The dice of one try. The nth try of every first move gets the same dice in each turn, so that
/// the moves differ by their merits and hardly by luck.
struct Dice {
    seed: u64,
    turn: Sampler,
    /// A hash of what they have shown.
    trace: u64,
}

impl Dice {
    /// Counts a turn that has ended, and takes up the dice of the next.
    #[inline(always)]
    fn after(&mut self, turn: Turn, turns: &mut u32) {
        if turn == Turn::Ends {
            *turns += 1;
            self.turn = Sampler::new(self.seed ^ u64::from(*turns));
        }
    }

    #[inline(always)]
    fn note(&mut self, result: u64) {
        self.trace = (self.trace.rotate_left(29) ^ result)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

impl Chance for Dice {
    #[inline(always)]
    fn below(&mut self, options: u32) -> u32 {
        let result = self.turn.below(options);
        self.note(result.into());
        result
    }

    #[inline(always)]
    fn total(&mut self, count: u32, die: &Die) -> Roll {
        let roll = self.turn.total(count, die);
        self.note(roll.total.into());
        roll
    }

    fn faces(&mut self, count: u32, die: &Die) -> Faces {
        let faces = self.turn.faces(count, die);
        faces.highest_first().for_each(|face| self.note(face.into()));
        faces
    }

    fn uniform(&mut self) -> f64 {
        let result = self.turn.uniform();
        self.note(result.to_bits());
        result
    }

    #[inline(always)]
    fn pooled(&mut self, _key: [u32; 3], mut draw: impl FnMut(&mut Self) -> u32) -> u32 {
        let before = self.trace;
        let result = draw(self);
        self.trace = before;
        self.note(result.into());
        result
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
