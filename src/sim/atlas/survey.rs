//! Charts an atlas, by running the rules for each result of each draw.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{
    Atlas, BOUGHT, Counts, Draw, EDGE_ROOM, EVENTS, Edge, LABEL_BITS, Label, NO_DRAW, OUTCOMES,
    TURNS,
};
use crate::game::{Event, Next, Observer, Playable, Seat, Tracer, Turn, Wanted};
use crate::solve::Column;
use crate::strategy::{Decision, Strategy};

/// A larger atlas would not stay in the processor's cache.
const MAX_EDGES: u64 = 3_000_000;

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
            self.counts[counter].saturating_add(i16::try_from(times).unwrap_or(i16::MAX));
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

struct Survey<'a, G: Playable, S> {
    game: &'a G,
    players: &'a [S],
    watch: Option<(Seat, usize)>,
    atlas: Atlas,
    /// The draws that still lack edges: the start of their step, its draws so far, and how many
    /// results the next draw has.
    uncharted: VecDeque<(G::State, Vec<u8>, u8)>,
    /// Where the edges of a step's first draw start, and that draw.
    by_key: FxHashMap<u64, (u32, Draw)>,
    by_label: FxHashMap<Label, u32>,
    /// With its highest result.
    by_draw: FxHashMap<Wanted, (Draw, u8)>,
    results_used: usize,
    edges_promised: u32,
    room: Vec<G::Move>,
}

impl Atlas {
    /// `None` unless the players use no luck, the game numbers its positions and draws simply,
    /// and each number of edges that it grows to `is_worth_it`.
    pub fn chart<G: Playable, S: Strategy<G>>(
        game: &G,
        players: &[S],
        events: usize,
        watch: Option<(Seat, usize)>,
        is_worth_it: impl Fn(u64) -> bool,
    ) -> Option<Self> {
        if game.hides_information()
            || game.keys().is_err()
            || EVENTS + events > Counts::default().len()
        {
            return None;
        }
        let idle = Label { counts: Counts::default(), draw: NO_DRAW };
        let atlas = Atlas {
            start: Edge(0),
            edges: Column::Listed(Vec::new()),
            results: Box::new([0; 1 << 17]),
            labels: Box::new([idle; 1 << LABEL_BITS]),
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
            by_label: [(idle, 0)].into_iter().collect(),
            by_draw: FxHashMap::default(),
            results_used: 1,
            edges_promised: OUTCOMES,
            room: Vec::new(),
        };
        let mut edges: Vec<u32> = (0..OUTCOMES).map(|outcome| outcome << LABEL_BITS).collect();
        survey.atlas.start = survey.edge(game.start(), &[])?;
        while let Some((state, mut script, highest)) = survey.uncharted.pop_front() {
            let promised = u64::from(survey.edges_promised);
            if promised > MAX_EDGES || !is_worth_it(promised) {
                return None;
            }
            for result in 0..=highest {
                script.push(result);
                edges.push(survey.edge(state.clone(), &script)?.0);
                script.pop();
            }
        }
        survey.atlas.edges = Column::in_large_pages(EDGE_ROOM)?;
        survey.atlas.edges[..edges.len()].copy_from_slice(&edges);

        let largest = survey.by_label.keys().flat_map(|label| label.counts).fold(1, i16::max);
        survey.atlas.max_words = (u32::from(u16::MAX / largest as u16) - 1) / 2;
        Some(survey.atlas)
    }
}

impl<G: Playable, S: Strategy<G>> Survey<'_, G, S> {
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
                    return self.join((number as u32, NO_DRAW), counter.counts);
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
                let onward = self.reach_draw(state, script, wanted)?;
                return self.join(onward, counter.counts);
            }
            counted.add(TURNS, u32::from(turn == Turn::Ends));
            (state, counter, script) = (after, counted, &[]);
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
            self.atlas.results[first.into()..self.results_used].copy_from_slice(&results);
            self.by_draw.insert(
                wanted,
                (Draw { ways: results.len() as u16, results: first }, *results.iter().max()?),
            );
        }
        let (draw, highest) = self.by_draw[&wanted];
        let onward = (self.edges_promised, draw);
        self.edges_promised += u32::from(highest) + 1;
        self.uncharted.push_back((state, script.to_vec(), highest));
        self.by_key.extend(key.map(|key| (key, onward)));
        Some(onward)
    }

    /// `None` if there are too many labels, or a count was too large to keep.
    fn join(&mut self, (onward, draw): (u32, Draw), counts: Counts) -> Option<Edge> {
        let (label, next) = (Label { counts, draw }, self.by_label.len() as u32);
        let number = *self.by_label.entry(label).or_insert(next);
        *self.atlas.labels.get_mut(number as usize)? = label;
        (!counts.contains(&i16::MAX)).then_some(Edge(onward << LABEL_BITS | number))
    }
}
