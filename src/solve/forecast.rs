//! What a fixed matchup comes to: probability carried forward a turn at a time, up to the cap.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chain::Chain;
use super::table::Column;
use super::{Ending, Limits, Numbering, Strategies, keys_of};
use crate::error::{Error, Result};
use crate::game::{Outcome, Playable, Seat};
use crate::players::Strategy;

/// Probability below this is not carried further.
const DUST: f64 = 1e-15;
/// Nor is a single position's, below this. All that is lost so stays far below any printed digit.
const SPECK: f64 = 1e-16;
/// Turns between two looks at whether only dust is left.
const LOOKS: u32 = 8;

const MAX_PASSES_IN_A_TURN: u32 = 100_000;

/// How much of a forecast is wanted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    Whole,
    /// The chance of each length may be left out, as it can take most of the time.
    WithoutLengths,
}

/// Exact figures for one seating. All are probabilities or means over all games.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Forecast {
    pub outcomes: Vec<(Outcome, f64)>,
    /// Play that no number of further turns could end.
    pub endless: f64,
    /// Play that `max_turns` stops, and that could still have ended.
    pub unfinished: f64,
    /// The chance of lasting each number of turns, unless it is empty. Endless play is left out.
    pub lengths: Vec<f64>,
    pub longest: u32,
    /// Meaningless if play can be endless.
    pub events: Vec<f64>,
    /// The chance that the watched seat buys its item.
    pub bought: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) endings: Vec<(Ending, f64)>,
    /// If it was worked out over histories.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strategies: Option<Strategies>,
}

impl Forecast {
    /// Games that do not end count as 0.
    pub fn mean(&self, ending: Ending) -> f64 {
        self.endings.iter().find(|(known, _)| *known == ending).map_or(0.0, |&(_, mean)| mean)
    }
}

/// `players` are by seat. `clocked` says whether any of them looks at the turn number.
pub fn forecast<G: Playable, S: Strategy<G>>(
    game: &G,
    players: &[S],
    events: usize,
    watch: Option<(Seat, usize)>,
    (max_turns, clocked): (u32, bool),
    detail: Detail,
    limits: &Limits,
) -> Result<Forecast> {
    let keys = keys_of(game)?;
    let numbering =
        if clocked { Numbering::clocked(keys, max_turns) } else { Some(Numbering::timeless(keys)) };
    let numbering = (numbering.filter(|numbering| numbering.count <= u64::MAX / 2))
        .ok_or_else(|| Error::unsolvable("it has more positions than can be counted"))?;
    let mut chain = Chain::explore(game, players, events, watch, numbering, limits)?;
    let (order, mut longest) = (chain.order(|_| true), None);
    // Where play cannot repeat itself, passes then go through memory in order.
    if order.len() == chain.nodes() {
        chain = chain.renumbered(&order);
        longest = Some(chain.longest());
    }
    let (mut forecast, visits) = match longest {
        Some(turns) if turns < max_turns => {
            let (lengths, visits) = match detail {
                Detail::Whole => straight_through(&chain, limits)?,
                Detail::WithoutLengths => (Vec::new(), visits_in_one_pass(&chain)),
            };
            let outcomes =
                chain.outcomes.iter().map(|&(node, outcome)| (outcome, visits[node])).collect();
            (Forecast { outcomes, lengths, ..Forecast::default() }, visits)
        }
        _ => turn_by_turn(&chain, events, max_turns, limits)?,
    };
    forecast.longest = longest.map_or(max_turns, |longest| longest.min(max_turns));
    forecast.events = vec![0.0; events + 1];
    for &(node, counter, mean) in &chain.counts {
        forecast.events[counter as usize] += mean * visits[node as usize];
    }
    forecast.bought = forecast.events.pop().expect("purchases have a counter");
    let mut endings = BTreeMap::new();
    for &(node, ending, mean) in &chain.endings {
        *endings.entry(ending).or_default() += mean * visits[node as usize];
    }
    forecast.endings = endings.into_iter().collect();
    Ok(forecast)
}

/// The chance of reaching each node, where every edge leads to a higher one.
fn visits_in_one_pass(chain: &Chain) -> Vec<f64> {
    let mut visits = vec![0.0; chain.nodes()];
    visits[0] = 1.0;
    for node in 0..chain.nodes() {
        let (odds, edges) = (visits[node], chain.edges_of(node));
        for (edge, chance) in chain.edges[edges.clone()].iter().zip(&chain.odds[edges]) {
            visits[edge.to()] += odds * chance;
        }
    }
    visits
}

/// The chance of each length, and how often each node is played from, where every game ends in time.
/// Every edge leads to a higher node, so one pass can play several turns.
fn straight_through(chain: &Chain, limits: &Limits) -> Result<(Vec<f64>, Vec<f64>)> {
    const TURNS: usize = 7;
    /// A node's probability in each turn of this pass, and then in the first of the next.
    type Odds = [f64; TURNS + 1];

    let mut memory =
        Column::<Odds>::in_large_pages(chain.nodes()).ok_or_else(|| limits.too_large(None))?;
    let odds = &mut memory[..];
    let mut visits = vec![0.0; chain.nodes()];
    let (mut lengths, mut left) = (Vec::new(), 1.0);
    odds[0][0] = 1.0;
    while std::mem::take(&mut left) >= DUST {
        limits.allow(0)?;
        let mut ended = [0.0; TURNS];
        for node in 0..chain.nodes() {
            let mut now = std::mem::take(&mut odds[node]);
            odds[node][0] = std::mem::take(&mut now[TURNS]);
            left += odds[node][0];
            let all: f64 = now.iter().sum();
            if all < SPECK {
                continue;
            }
            visits[node] += all;
            let edges = chain.edges_of(node);
            if edges.is_empty() {
                ended.iter_mut().zip(now).for_each(|(ended, now)| *ended += now);
            }
            let next = std::array::from_fn(|turn| now[(turn + TURNS) % (TURNS + 1)]);
            for (edge, chance) in chain.edges[edges.clone()].iter().zip(&chain.odds[edges]) {
                let from = if edge.ends_turn() { &next } else { &now };
                odds[edge.to()].iter_mut().zip(from).for_each(|(to, from)| *to += from * chance);
            }
        }
        lengths.extend(ended);
    }
    Ok((lengths, visits))
}

/// Outcomes and lengths, and how often each node is played from, for any chain. The counter after
/// the `events` is that of purchases.
fn turn_by_turn(
    chain: &Chain,
    events: usize,
    max_turns: u32,
    limits: &Limits,
) -> Result<(Forecast, Vec<f64>)> {
    let nodes = chain.nodes();
    // Outcomes have no edges, and nor have the positions at which a clock stops play.
    let can_end = chain.leads_to((0..nodes).filter(|&node| chain.edges_of(node).is_empty()));
    let purchases = chain.counts.iter().filter(|count| count.1 as usize == events);
    let can_buy = chain.leads_to(purchases.map(|count| count.0 as usize));
    let mut flow = Flow::new(chain);
    let mut forecast = Forecast {
        outcomes: chain.outcomes.iter().map(|&(_, outcome)| (outcome, 0.0)).collect(),
        ..Forecast::default()
    };
    for turn in 0..=max_turns {
        limits.allow(0)?;
        if turn < max_turns {
            flow.play_turn()?;
        }
        let mut ended = 0.0;
        for (&(node, _), (_, so_far)) in chain.outcomes.iter().zip(&mut forecast.outcomes) {
            let odds = std::mem::take(&mut flow.now[node]);
            *so_far += odds;
            ended += odds;
        }
        forecast.lengths.push(ended);
        if turn == max_turns {
            forecast.unfinished = flow.odds_on(|node| can_end[node]);
            forecast.lengths[turn as usize] += forecast.unfinished;
            break;
        }
        std::mem::swap(&mut flow.now, &mut flow.next);
        if turn % LOOKS == 0 && flow.odds_on(|node| can_end[node] || can_buy[node]) < DUST {
            break;
        }
    }
    forecast.endless = flow.odds_on(|node| !can_end[node]);
    Ok((forecast, flow.visits))
}

/// The probability of each node at the start of this turn and the next.
struct Flow<'a> {
    chain: &'a Chain,
    /// The nodes with edges, so ordered that one pass plays a turn unless a turn `loops`.
    order: Vec<u32>,
    loops: bool,
    now: Vec<f64>,
    next: Vec<f64>,
    /// How often each node has been played from, on average.
    visits: Vec<f64>,
}

impl<'a> Flow<'a> {
    fn new(chain: &'a Chain) -> Self {
        let mut order = chain.order(|edge| !edge.ends_turn());
        let loops = order.len() < chain.nodes();
        if loops {
            order = (0..chain.nodes() as u32).collect();
        }
        order.retain(|&node| !chain.edges_of(node as usize).is_empty());
        let [mut now, next, visits] = [(); 3].map(|()| vec![0.0; chain.nodes()]);
        now[0] = 1.0;
        Self { chain, order, loops, now, next, visits }
    }

    fn play_turn(&mut self) -> Result<()> {
        for _ in 0..MAX_PASSES_IN_A_TURN {
            let mut moved = 0.0;
            for &node in &self.order {
                let odds = std::mem::take(&mut self.now[node as usize]);
                if odds < SPECK {
                    continue;
                }
                moved += odds;
                self.visits[node as usize] += odds;
                let edges = self.chain.edges_of(node as usize);
                for (edge, chance) in
                    self.chain.edges[edges.clone()].iter().zip(&self.chain.odds[edges])
                {
                    let turn = if edge.ends_turn() { &mut self.next } else { &mut self.now };
                    turn[edge.to()] += odds * chance;
                }
            }
            if !self.loops || moved == 0.0 {
                return Ok(());
            }
        }
        Err(Error::unsolvable("a single turn can go on for ever"))
    }

    fn odds_on(&self, counted: impl Fn(usize) -> bool) -> f64 {
        self.now
            .iter()
            .enumerate()
            .filter(|&(node, _)| counted(node))
            .fold(0.0, |sum, (_, odds)| sum + odds)
    }
}
