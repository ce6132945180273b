//! A tree search that the network guides (PUCT): its probabilities say which moves to try, and its values stand
//! in for playing a game out.
//!
//! A node is what the seat to choose observes after a move. Where anything is hidden, each try starts
//! from a guess, and the other seats play by the network's probabilities, so that none learns what the searcher holds.

use rustc_hash::FxHashMap;

use super::Learned;
use crate::game::{
    Features, Key, MAX_SEATS, Next, Sampler, Scores, Seat, Turn, Unobserved, take_step,
};
use crate::interrupt::leave_if_overdue;
use crate::players::{Playbook, worth_to};

/// How far it strays from the best move so far, where a win is worth 2 more than a loss.
const EXPLORATION: f64 = 1.5;

/// This part of the probabilities is spread evenly, so that a move which the network overlooks can be found.
const DOUBT: f64 = 0.05;

struct Edge {
    prior: f64,
    visits: f64,
    /// The sum of the chooser's values.
    won: f64,
}

struct Node {
    edges: Vec<Edge>,
    /// The network's own, for the chooser.
    value: f64,
}

impl Node {
    fn select(&self) -> usize {
        let (visits, won) = self
            .edges
            .iter()
            .fold((1.0, self.value), |sums, edge| (sums.0 + edge.visits, sums.1 + edge.won));
        let (mean, reach) = (won / visits, EXPLORATION * visits.sqrt());
        let score = |edge: &Edge| (edge.won + mean + reach * edge.prior) / (edge.visits + 1.0);
        best(self.edges.iter().map(score))
    }
}

/// The first among equals.
fn best<T: PartialOrd>(scores: impl Iterator<Item = T>) -> usize {
    scores
        .enumerate()
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .map_or(0, |(place, _)| place)
}

struct Search<'a, G: Playbook> {
    player: &'a Learned,
    game: &'a G,
    searcher: Seat,
    is_open: bool,
    nodes: Vec<Node>,
    /// By the node and move that lead there, and what is seen.
    children: FxHashMap<(usize, usize, Key), usize>,
    features: Features,
    moves: Vec<G::Move>,
}

/// The place of the move that was tried most. `None` if no position could be guessed.
pub fn best_move<G: Playbook>(
    player: &Learned,
    game: &G,
    root: &G::State,
    turn: u32,
    searcher: Seat,
    seed: u64,
) -> Option<usize> {
    let mut rng = Sampler::new(seed);
    let guesses = game.guesses(root, searcher, player.search, &mut rng);
    if guesses.as_ref().is_some_and(Vec::is_empty) {
        return None;
    }
    let is_hidden = game.game_type().hides_information;
    let (nodes, children, features, moves) = Default::default();
    let mut search =
        Search { player, game, searcher, is_open: !is_hidden, nodes, children, features, moves };
    search.observe(root, searcher);
    search.add_node(root, searcher);
    for iteration in 0..player.search as usize {
        leave_if_overdue();
        let mut state =
            guesses.as_ref().map_or(root, |guesses| &guesses[iteration % guesses.len()]).clone();
        if is_hidden && guesses.is_none() {
            game.determinize(&mut state, searcher, &mut rng);
        }
        if !player.network.looks_ahead() {
            game.start_playout(&mut state);
        }
        search.iterate(state, turn, &mut rng);
    }
    Some(best(search.nodes[0].edges.iter().map(|edge| (edge.visits, edge.won))))
}

impl<G: Playbook> Search<'_, G> {
    /// Lists the seat's moves, reads its features, and gives a key that is equal where those are.
    fn observe(&mut self, state: &G::State, seat: Seat) -> Key {
        self.moves.clear();
        self.game.moves(state, seat, &mut self.moves);
        self.features.start(seat, self.player.context.seats());
        self.game.features(state, seat, &self.moves, &mut self.features);
        self.features.digest()
    }

    /// For what was observed last. Gives the values by seat.
    fn add_node(&mut self, state: &G::State, seat: Seat) -> Scores {
        self.player.look_ahead(self.game, state, &self.moves, &mut self.features);
        let seats = self.player.context.seats();
        self.player.think(
            &mut self.features,
            seat,
            self.player.network.inverse_temperature.sqrt(),
            |pass| {
                let even = DOUBT / pass.probabilities.len() as f64;
                let edge = |probability: &f64| Edge {
                    prior: (1.0 - DOUBT) * probability + even,
                    visits: 0.0,
                    won: 0.0,
                };
                self.nodes.push(Node {
                    edges: pass.probabilities.iter().map(edge).collect(),
                    value: pass.values[0].into(),
                });
                std::array::from_fn(|other| {
                    pass.values[(other + seats - seat.index()) % seats].into()
                })
            },
        )
    }

    fn by_the_policy(&mut self, state: &G::State, seat: Seat, rng: &mut Sampler) -> G::Move {
        self.observe(state, seat);
        if let [only] = self.moves[..] {
            return only;
        }
        self.player.look_ahead(self.game, state, &self.moves, &mut self.features);
        self.moves[self.player.draw(&mut self.features, seat, rng)]
    }

    fn iterate(&mut self, mut state: G::State, mut turns: u32, rng: &mut Sampler) {
        let (game, seats) = (self.game, self.player.context.seats());
        let mut path = vec![(0, self.nodes[0].select(), self.searcher)];
        let mut is_chosen = true;
        let values = loop {
            let (node, edge, chooser) = path[path.len() - 1];
            let turn = take_step(game, &mut state, rng, &mut Unobserved, |state, seat, rng| {
                if !is_chosen || seat != chooser {
                    return self.by_the_policy(state, seat, rng);
                }
                self.moves.clear();
                game.moves(state, seat, &mut self.moves);
                self.moves[edge]
            });
            (turns, is_chosen) = (turns + u32::from(turn == Turn::Ends), false);
            let seat = match game.next(&state) {
                next if matches!(next, Next::Over(_)) || turns >= self.player.max_turns => {
                    let mut values = [0.0; MAX_SEATS];
                    Seat::all(seats).for_each(|seat| {
                        values[seat.index()] =
                            worth_to(game, &state, seat, seats) / self.player.scale
                    });
                    break values;
                }
                Next::Choice(seat) if self.is_open => seat,
                next if next.movers().contains(self.searcher) => self.searcher,
                _ => continue,
            };
            let key = (node, edge, self.observe(&state, seat));
            match self.children.get(&key) {
                _ if self.moves.len() == 1 => {}
                Some(&child) => {
                    path.push((child, self.nodes[child].select(), seat));
                    is_chosen = true;
                }
                None => {
                    self.children.insert(key, self.nodes.len());
                    break self.add_node(&state, seat);
                }
            }
        };
        for (node, edge, seat) in path {
            let edge = &mut self.nodes[node].edges[edge];
            (edge.visits, edge.won) = (edge.visits + 1.0, edge.won + values[seat.index()]);
        }
    }
}
