//! A fixed matchup as a Markov chain: every position that it reaches, and the odds between them.

use std::collections::VecDeque;
use std::ops::Range;

use super::table::Slots;
use super::{Ending, Limits, Numbering, Position};
use crate::error::Result;
use crate::game::{Enumerator, Event, Next, Observer, Outcome, Playable, Seat, Turn, take_step};
use crate::players::{Decision, Strategy};

#[derive(Debug, Clone, Copy)]
pub struct Edge(u32);

impl Edge {
    const ENDS_TURN: u32 = 1 << 31;

    pub fn to(self) -> usize {
        (self.0 & !Self::ENDS_TURN) as usize
    }

    pub fn ends_turn(self) -> bool {
        self.0 & Self::ENDS_TURN != 0
    }
}

/// Node 0 is the start. An outcome is a node with no edges.
#[derive(Default)]
pub struct Chain {
    /// Where the edges of each node end.
    edge_ends: Vec<usize>,
    pub edges: Vec<Edge>,
    pub odds: Vec<f64>,
    pub outcomes: Vec<(usize, Outcome)>,
    /// (node, counter, mean count in one step from that node), where that is not 0. The counter
    /// after the game's events is the first purchase of the watched item.
    pub counts: Vec<(u32, u32, f64)>,
    /// (node, ending, its mean over one step from that node), where that step can end the game.
    pub endings: Vec<(u32, Ending, f64)>,
}

/// Counts the events of one outcome of one step.
pub struct Counter {
    /// Each counter that was raised, and by how much.
    pub counts: Vec<(usize, u32)>,
    /// The counter after those of the events.
    purchases: usize,
    watch: Option<(Seat, usize)>,
    pub bought: bool,
}

impl Counter {
    pub fn new(events: usize, watch: Option<(Seat, usize)>) -> Self {
        Self { counts: Vec::new(), purchases: events, watch, bought: false }
    }
}

impl Observer for Counter {
    #[inline(always)]
    fn count(&mut self, event: Event, times: u32) {
        self.counts.push((event.0, times));
    }

    fn acquire(&mut self, seat: Seat, item: usize) {
        if self.watch == Some((seat, item)) && !self.bought {
            self.bought = true;
            self.counts.push((self.purchases, 1));
        }
    }
}

impl Chain {
    /// Whether the watched seat has bought its item is part of a node, so only the first
    /// purchase counts. Twice the count of `numbering` must fit in 64 bits.
    pub fn explore<G: Playable, S: Strategy<G>>(
        game: &G,
        players: &[S],
        events: usize,
        watch: Option<(Seat, usize)>,
        numbering: Numbering,
        limits: &Limits,
    ) -> Result<Self> {
        let mut chain = Self::default();
        let keys = numbering.count * if watch.is_some() { 2 } else { 1 };
        let mut slots = Slots::for_keys(keys, 4, limits.memory / 8);
        // One more than each slot's node, or 0. The start is met again as a node of its own.
        let mut nodes = slots.column::<u32>(keys, true);
        let mut queue = VecDeque::from([Some((
            Position::<G> { state: game.start_for_solving(), turn: 0 },
            false,
        ))]);
        let mut counter = Counter::new(events, watch);
        let (mut chance, mut moves, mut means) =
            (Enumerator::default(), Vec::new(), vec![0.0; events + 1]);
        let mut met = 1;
        while let Some(waiting) = queue.pop_front() {
            let node = chain.edge_ends.len();
            if node % 256 == 0 {
                let queued = queue.capacity() * size_of_val(&waiting);
                limits.allow(chain.bytes() + slots.bytes() + size_of_val(&nodes[..]) + queued)?;
            }
            let first_edge = chain.edges.len();
            let first_ending = chain.endings.len();
            if let Some((from, bought)) = waiting.filter(|(from, _)| from.turn < numbering.cap) {
                chance.each(|chance| {
                    let mut state = from.state.clone();
                    counter.bought = bought;
                    let ended = !matches!(game.next(&state), Next::Over(_))
                        && Turn::Ends
                            == take_step(
                                game,
                                &mut state,
                                chance,
                                &mut counter,
                                |state, seat, chance| {
                                    let decision = Decision {
                                        game,
                                        state,
                                        seat,
                                        turn: from.turn,
                                        move_buffer: &mut moves,
                                    };
                                    players[seat.index()].choose(decision, chance)
                                },
                            );
                    let (odds, turn) = (chance.probability(), from.turn + u32::from(ended));
                    for (event, times) in counter.counts.drain(..) {
                        means[event] += odds * f64::from(times);
                    }
                    let mut add = |waiting| {
                        queue.push_back(waiting);
                        met += 1;
                        met
                    };
                    let to = if let Next::Over(outcome) = game.next(&state) {
                        Ending::each(game, &state, outcome, players.len(), |ending, number| {
                            chain.add_ending(first_ending, (node as u32, ending, odds * number));
                        });
                        chain.node_of(outcome, || add(None) - 1)
                    } else {
                        let key = numbering.key(game, &state, turn)
                            + numbering.count * u64::from(counter.bought);
                        let slot = slots.claim(key, || nodes.grow()) as usize;
                        if nodes[slot] == 0 {
                            nodes[slot] = add(Some((Position { state, turn }, counter.bought)));
                        }
                        nodes[slot] - 1
                    };
                    chain.add_edge(
                        first_edge,
                        Edge(to | if ended { Edge::ENDS_TURN } else { 0 }),
                        odds,
                    );
                })?;
            }
            chain.edge_ends.push(chain.edges.len());
            for (counter, mean) in means.iter_mut().enumerate().filter(|(_, mean)| **mean > 0.0) {
                chain.counts.push((node as u32, counter as u32, std::mem::take(mean)));
            }
        }
        Ok(chain)
    }

    fn node_of(&mut self, outcome: Outcome, add: impl FnOnce() -> u32) -> u32 {
        if let Some(&(node, _)) = self.outcomes.iter().find(|(_, known)| *known == outcome) {
            return node as u32;
        }
        let node = add();
        self.outcomes.push((node as usize, outcome));
        node
    }

    /// Joins the edge to the node's last one if they are alike, as many winning rolls are.
    fn add_edge(&mut self, first_edge: usize, edge: Edge, odds: f64) {
        match (self.edges[first_edge..].last(), self.odds.last_mut()) {
            (Some(last), Some(so_far)) if last.0 == edge.0 => *so_far += odds,
            _ => {
                self.edges.push(edge);
                self.odds.push(odds);
            }
        }
    }

    /// The node's own start at `first_ending`.
    fn add_ending(&mut self, first_ending: usize, more: (u32, Ending, f64)) {
        match self.endings[first_ending..].iter_mut().find(|known| known.1 == more.1) {
            Some((.., so_far)) => *so_far += more.2,
            None => self.endings.push(more),
        }
    }

    pub fn nodes(&self) -> usize {
        self.edge_ends.len()
    }

    pub fn edges_of(&self, node: usize) -> Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.edge_ends[before])..self.edge_ends[node]
    }

    /// With room for the columns that a forecast keeps for each node.
    fn bytes(&self) -> usize {
        self.nodes() * 96
            + self.edges.len() * 12
            + size_of_val(&self.counts[..])
            + size_of_val(&self.endings[..])
    }

    /// The nodes in an order in which every `followed` edge leads forward. Nodes on or after a
    /// loop of such edges are left out.
    pub fn order(&self, followed: impl Fn(Edge) -> bool) -> Vec<u32> {
        let mut waits_for = vec![0u32; self.nodes()];
        for edge in self.edges.iter().filter(|&&edge| followed(edge)) {
            waits_for[edge.to()] += 1;
        }
        let mut order: Vec<u32> =
            (0..).zip(&waits_for).filter(|(_, waits)| **waits == 0).map(|(node, _)| node).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            done += 1;
            for edge in
                self.edges[self.edges_of(node as usize)].iter().filter(|&&edge| followed(edge))
            {
                waits_for[edge.to()] -= 1;
                if waits_for[edge.to()] == 0 {
                    order.push(edge.to() as u32);
                }
            }
        }
        order
    }

    /// For each node, whether play can get from it to one of `targets`.
    pub fn leads_to(&self, targets: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut leads = vec![false; self.nodes()];
        targets.for_each(|node| leads[node] = true);
        let mut spread = true;
        while std::mem::take(&mut spread) {
            for node in (0..self.nodes()).rev() {
                if !leads[node]
                    && self.edges[self.edges_of(node)].iter().any(|edge| leads[edge.to()])
                {
                    (leads[node], spread) = (true, true);
                }
            }
        }
        leads
    }

    /// The same chain with its nodes numbered in `order`, which has them all and starts with 0.
    pub fn renumbered(self, order: &[u32]) -> Self {
        let mut numbers = vec![0; order.len()];
        (0..).zip(order).for_each(|(number, &node)| numbers[node as usize] = number);
        let (mut edge_ends, mut edges, mut odds) = (
            Vec::with_capacity(order.len()),
            Vec::with_capacity(self.edges.len()),
            Vec::with_capacity(self.edges.len()),
        );
        for place in order.iter().map(|&node| self.edges_of(node as usize)) {
            for (edge, &chance) in self.edges[place.clone()].iter().zip(&self.odds[place]) {
                edges.push(Edge(numbers[edge.to()] | edge.0 & Edge::ENDS_TURN));
                odds.push(chance);
            }
            edge_ends.push(edges.len());
        }
        let Self { mut outcomes, mut counts, mut endings, .. } = self;
        outcomes.iter_mut().for_each(|(node, _)| *node = numbers[*node] as usize);
        counts.iter_mut().for_each(|(node, ..)| *node = numbers[*node as usize]);
        endings.iter_mut().for_each(|(node, ..)| *node = numbers[*node as usize]);
        Self { edge_ends, edges, odds, outcomes, counts, endings }
    }

    /// The most turns that a game can take, if every edge leads to a higher node.
    pub fn longest(&self) -> u32 {
        let mut turns = vec![0; self.nodes()];
        for node in 0..self.nodes() {
            for edge in &self.edges[self.edges_of(node)] {
                turns[edge.to()] = turns[edge.to()].max(turns[node] + u32::from(edge.ends_turn()));
            }
        }
        turns.into_iter().fold(0, u32::max)
    }
}
