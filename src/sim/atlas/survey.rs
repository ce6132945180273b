//! Charts an atlas, by running the rules for each result of each draw.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Atlas, BOUGHT, COUNTS_BITS, Counts, EVENTS, Edge, OUTCOMES, TURNS};
use crate::game::{Event, Game, Next, Observer, Seat, Tracer, Turn, Wanted};
use crate::strategy::{Decision, Strategy};

/// A larger atlas would not stay in the processor's cache.
const MAX_EDGES: u64 = 3_000_000;

/// An edge costs about as much to chart as it saves on a game. This many games for each edge
/// keep the loss small when a matchup turns out too large.
const GAMES_PER_EDGE: u64 = 4;

const MAX_STEPS_BETWEEN_DRAWS: usize = 1000;

/// Counts one edge.
#[derive(Clone, Copy)]
struct Counter {
    counts: Counts,
    watch: Option<(Seat, usize)>,
}

impl Counter {
    fn add(&mut self, counter: usize, times: u32) {
        self.counts[counter] =
            self.counts[counter].saturating_add(u16::try_from(times).unwrap_or(u16::MAX));
    }
}

impl Observer for Counter {
    fn count(&mut self, event: Event, times: u32) {
        self.add(EVENTS + event.0, times);
    }

    fn acquire(&mut self, seat: Seat, item: usize) {
        self.add(BOUGHT, u32::from(self.watch == Some((seat, item))));
    }
}

struct Survey<'a, G: Game, S> {
    game: &'a G,
    players: &'a [S],
    watch: Option<(Seat, usize)>,
    atlas: Atlas,
    /// The draws that still lack edges: the start of their step, its draws so far, and how many
    /// results the next draw has.
    uncharted: VecDeque<(G::State, Vec<u8>, u8)>,
    by_key: FxHashMap<u64, Edge>,
    by_counts: FxHashMap<Counts, u32>,
    /// An edge without its link, and the draw's highest result.
    by_draw: FxHashMap<Wanted, (Edge, u8)>,
    results_used: usize,
    edges_promised: u32,
    room: Vec<G::Move>,
}

impl Atlas {
    /// `None` unless the players use no luck, the game numbers its positions and draws simply,
    /// and the matchup is small enough to pay over this many `games`.
    pub fn chart<G: Game, S: Strategy<G>>(
        game: &G,
        players: &[S],
        events: usize,
        watch: Option<(Seat, usize)>,
        games: u64,
    ) -> Option<Self> {
        if game.hides_information()
            || game.keys().is_err()
            || EVENTS + events > Counts::default().len()
        {
            return None;
        }
        let atlas = Atlas {
            start: OUTCOMES,
            edges: (0..OUTCOMES).map(Edge::of_outcome).collect(),
            results: Box::new([0; 1 << 16]),
            counts: Box::new([Counts::default(); 1 << COUNTS_BITS]),
            outcomes: Vec::new(),
            max_words: 0,
        };
        let mut survey = Survey {
            game,
            players,
            watch,
            atlas,
            uncharted: VecDeque::new(),
            by_key: FxHashMap::default(),
            by_counts: [(Counts::default(), 0)].into_iter().collect(),
            by_draw: FxHashMap::default(),
            results_used: 1,
            edges_promised: OUTCOMES + 1,
            room: Vec::new(),
        };
        let start = survey.edge(game.start(), &[])?;
        survey.atlas.edges.push(start);
        while let Some((state, mut script, highest)) = survey.uncharted.pop_front() {
            if u64::from(survey.edges_promised) > MAX_EDGES.min(games / GAMES_PER_EDGE) {
                return None;
            }
            for result in 0..=highest {
                script.push(result);
                let edge = survey.edge(state.clone(), &script)?;
                survey.atlas.edges.push(edge);
                script.pop();
            }
        }
        let largest =
            survey.by_counts.keys().flatten().fold(1, |largest, &count| count.max(largest));
        survey.atlas.max_words = (u32::from(u16::MAX / largest) - 1) / 2;
        Some(survey.atlas)
    }
}

impl<G: Game, S: Strategy<G>> Survey<'_, G, S> {
    /// Plays on from `state`, with `script` as its first draws, until the next draw or the end.
    fn edge(&mut self, mut state: G::State, mut script: &[u8]) -> Option<Edge> {
        let (game, mut counter) =
            (self.game, Counter { counts: Counts::default(), watch: self.watch });
        for _ in 0..MAX_STEPS_BETWEEN_DRAWS {
            let (mut after, mut counted) = (state.clone(), counter);
            let (mut dice, mut luck) = (Tracer::new(script), Tracer::new(&[]));
            let turn = match game.next(&state) {
                Next::Over(outcome) => {
                    let known = self.atlas.outcomes.iter().position(|&known| known == outcome);
                    let number = known.unwrap_or(self.atlas.outcomes.len());
                    self.atlas.outcomes.extend(known.is_none().then_some(outcome));
                    return self.join(Edge::of_outcome(number as u32), counter.counts);
                }
                Next::Automatic => game.advance(&mut after, &mut dice, &mut counted),
                Next::Choice(seat) => {
                    let decision =
                        Decision { game, state: &state, seat, turn: 0, room: &mut self.room };
                    let chosen = self.players[seat.index()].choose(decision, &mut luck);
                    game.play(&mut after, chosen, &mut dice, &mut counted)
                }
            };
            if luck.wanted.is_some() {
                return None;
            }
            if let Some(wanted) = dice.wanted {
                let edge = self.edge_to_draw(state, script, wanted)?;
                return self.join(edge, counter.counts);
            }
            counted.add(TURNS, u32::from(turn == Turn::Ends));
            (state, counter, script) = (after, counted, &[]);
        }
        None
    }

    /// The first draw of a step is shared between all the ways of getting there.
    fn edge_to_draw(&mut self, state: G::State, script: &[u8], wanted: Wanted) -> Option<Edge> {
        let key = script.is_empty().then(|| self.game.key(&state));
        if let Some(known) = key.and_then(|key| self.by_key.get(&key)) {
            return Some(*known);
        }
        if !self.by_draw.contains_key(&wanted) {
            let (results, first) = (wanted.results()?, self.results_used);
            self.results_used += results.len();
            self.atlas.results.get_mut(first..self.results_used)?.copy_from_slice(&results);
            let edge = Edge { link: 0, ways: results.len() as u16, results: first as u16 };
            self.by_draw.insert(wanted, (edge, *results.iter().max()?));
        }
        let (edge, highest) = self.by_draw[&wanted];
        let edge = Edge { link: self.edges_promised << COUNTS_BITS, ..edge };
        self.edges_promised += u32::from(highest) + 1;
        self.uncharted.push_back((state, script.to_vec(), highest));
        self.by_key.extend(key.map(|key| (key, edge)));
        Some(edge)
    }

    fn join(&mut self, edge: Edge, counts: Counts) -> Option<Edge> {
        let next = self.by_counts.len() as u32;
        let number = *self.by_counts.entry(counts).or_insert(next);
        *self.atlas.counts.get_mut(number as usize)? = counts;
        Some(Edge { link: edge.link | number, ..edge })
    }
}
