//! Builds a transition table, by running the rules for each result of each draw.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{
    BOUGHT, Counts, Draw, EDGE_ROOM, EVENTS, EVENTS_IN_A_BANK, Edge, LABEL_BITS, Label, NO_DRAW,
    OUTCOMES, TURNS, TransitionTable,
};
use crate::game::{
    Event, GameType, Next, Observer, Playable, Seat, Sides, Tracer, Turn, Wanted, take_step,
};
use crate::players::{Decision, Strategy};
use crate::solve::Column;

/// A larger table would not stay in the processor's cache.
const MAX_EDGES: u64 = 3_000_000;

const MAX_STEPS_BETWEEN_DRAWS: usize = 1000;

/// Counts one edge.
struct Counter {
    banks: Vec<Counts>,
    watch: Option<(Seat, usize)>,
}

fn add(count: &mut i16, times: u32) {
    *count = count.saturating_add(i16::try_from(times).unwrap_or(i16::MAX));
}

impl Observer for Counter {
    fn count(&mut self, Event(event): Event, times: u32) {
        add(&mut self.banks[event / EVENTS_IN_A_BANK][EVENTS + event % EVENTS_IN_A_BANK], times);
    }

    fn acquire(&mut self, seat: Seat, item: usize) {
        add(&mut self.banks[0][BOUGHT], u32::from(self.watch == Some((seat, item))));
    }
}

struct Builder<'a, G: Playable, S> {
    game: &'a G,
    players: &'a [S],
    /// Of the edge so far, and of it with the step that is being tried.
    counts: Vec<Counts>,
    counter: Counter,
    table: TransitionTable,
    /// The draws that still lack edges: the start of their step, its draws so far, and how many
    /// results the next draw has.
    unbuilt: VecDeque<(G::State, Vec<u8>, u8)>,
    /// Where the edges of a step's first draw start, and that draw.
    by_key: FxHashMap<u64, (u32, Draw)>,
    by_label: FxHashMap<Vec<Label>, u32>,
    /// The label being looked up, for each bank.
    label: Vec<Label>,
    /// With its highest result.
    by_draw: FxHashMap<Wanted, (Draw, u8)>,
    results_used: usize,
    edges_promised: u32,
    move_buffer: Vec<G::Move>,
}

impl TransitionTable {
    /// Whether all can see the game, and who won is all that its ending says.
    pub fn suits(game_type: GameType) -> bool {
        game_type.sides != Sides::DealtTeams
            && GameType { sides: Sides::Competitive, ..game_type } == GameType::PLAIN
    }

    /// `None` unless the players use no chance, the game numbers its positions and draws simply,
    /// and each number of edges that it grows to `is_worth_it`.
    pub fn build<G: Playable, S: Strategy<G>>(
        game: &G,
        players: &[S],
        events: usize,
        watch: Option<(Seat, usize)>,
        is_worth_it: impl Fn(u64) -> bool,
    ) -> Option<Self> {
        if !Self::suits(game.game_type()) || game.keys().is_err() {
            return None;
        }
        let banks = events.div_ceil(EVENTS_IN_A_BANK).max(1);
        let idle = Label { counts: Counts::default(), draw: NO_DRAW };
        let table = TransitionTable {
            start: Edge(0),
            edges: Column::Listed(Vec::new()),
            results: Box::new([0; 1 << 17]),
            labels: vec![Box::new([idle; 1 << LABEL_BITS]); banks],
            outcomes: Vec::new(),
            max_words: 0,
        };
        let mut builder = Builder {
            game,
            players,
            counts: vec![Counts::default(); banks],
            counter: Counter { banks: Vec::new(), watch },
            label: Vec::new(),
            table,
            unbuilt: VecDeque::new(),
            by_key: FxHashMap::default(),
            by_label: [(vec![idle; banks], 0)].into_iter().collect(),
            by_draw: FxHashMap::default(),
            results_used: 1,
            edges_promised: OUTCOMES,
            move_buffer: Vec::new(),
        };
        let mut edges: Vec<u32> = (0..OUTCOMES).map(|outcome| outcome << LABEL_BITS).collect();
        builder.table.start = builder.edge(game.start_for_solving(), &[])?;
        while let Some((state, mut script, highest)) = builder.unbuilt.pop_front() {
            let promised = u64::from(builder.edges_promised);
            if promised > MAX_EDGES || !is_worth_it(promised) {
                return None;
            }
            for result in 0..=highest {
                script.push(result);
                edges.push(builder.edge(state.clone(), &script)?.0);
                script.pop();
            }
        }
        builder.table.edges = Column::in_large_pages(EDGE_ROOM)?;
        builder.table.edges[..edges.len()].copy_from_slice(&edges);

        let largest =
            builder.by_label.keys().flatten().flat_map(|label| label.counts).fold(1, i16::max);
        builder.table.max_words = (u32::from(u16::MAX / largest as u16) - 1) / 2;
        Some(builder.table)
    }
}

impl<G: Playable, S: Strategy<G>> Builder<'_, G, S> {
    /// Plays on from `state`, with `script` as its first draws, until the next draw or the end.
    fn edge(&mut self, mut state: G::State, mut script: &[u8]) -> Option<Edge> {
        let game = self.game;
        self.counts.fill(Counts::default());
        for _ in 0..MAX_STEPS_BETWEEN_DRAWS {
            if let Next::Over(outcome) = game.next(&state) {
                let known = self.table.outcomes.iter().position(|&known| known == outcome);
                let number = known.unwrap_or(self.table.outcomes.len()) as u32;
                self.table.outcomes.extend(known.is_none().then_some(outcome));
                return self.join((number, NO_DRAW)).filter(|_| number < OUTCOMES);
            }
            let mut after = state.clone();
            let mut dice = Tracer::new(script);
            let mut rng = Tracer::new(&[]);
            self.counter.banks.clone_from(&self.counts);
            let turn = take_step(game, &mut after, &mut dice, &mut self.counter, |_, seat, _| {
                let decision = Decision {
                    game,
                    state: &state,
                    seat,
                    turn: 0,
                    move_buffer: &mut self.move_buffer,
                };
                self.players[seat.index()].choose(decision, &mut rng)
            });
            if rng.wanted.is_some() {
                return None;
            }
            if let Some(wanted) = dice.wanted {
                let onward = self.reach_draw(state, script, wanted)?;
                return self.join(onward);
            }
            std::mem::swap(&mut self.counts, &mut self.counter.banks);
            for bank in &mut self.counts {
                add(&mut bank[TURNS], u32::from(turn == Turn::Ends));
            }
            state = after;
            script = &[];
        }
        None
    }

    /// The first draw of a step is shared between all the ways of getting there.
    fn reach_draw(
        &mut self,
        state: G::State,
        script: &[u8],
        wanted: Wanted,
    ) -> Option<(u32, Draw)> {
        let key = script.is_empty().then(|| self.game.key(&state));
        if let Some(known) = key.and_then(|key| self.by_key.get(&key)) {
            return Some(*known);
        }
        if !self.by_draw.contains_key(&wanted) {
            let (results, first) = (wanted.results()?, u16::try_from(self.results_used).ok()?);
            self.results_used += results.len();
            self.table.results[first.into()..self.results_used].copy_from_slice(&results);
            self.by_draw.insert(
                wanted,
                (Draw { ways: results.len() as u16, results: first }, *results.iter().max()?),
            );
        }
        let (draw, highest) = self.by_draw[&wanted];
        let onward = (self.edges_promised, draw);
        self.edges_promised += u32::from(highest) + 1;
        self.unbuilt.push_back((state, script.to_vec(), highest));
        self.by_key.extend(key.map(|key| (key, onward)));
        Some(onward)
    }

    /// `None` if there are too many labels, or a count was too large to keep.
    fn join(&mut self, (onward, draw): (u32, Draw)) -> Option<Edge> {
        self.label.clear();
        self.label.extend(self.counts.iter().map(|&counts| Label { counts, draw }));
        if let Some(number) = self.by_label.get(&self.label) {
            return Some(Edge(onward << LABEL_BITS | number));
        } else if self.counts.as_flattened().contains(&i16::MAX) {
            return None;
        }
        let number = self.by_label.len();
        for (labels, &label) in self.table.labels.iter_mut().zip(&self.label) {
            *labels.get_mut(number)? = label;
        }
        self.by_label.insert(self.label.clone(), number as u32);
        Some(Edge(onward << LABEL_BITS | number as u32))
    }
}
