//! How each seat fares: by what it was dealt, by its own events, and by the rule that ended the game.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::engine::{Agent, Played, Seating, Seed, Streams};
use crate::game::{Event, MAX_SEATS, Observer, Sampler, Seat};
use crate::players::{Holding, Playbook, results_of};
use crate::stats::Signed;

/// Past this many kinds, names of a kind or endings, the first in the alphabet are kept.
pub const MOST_NAMES: usize = 64;
/// So many games are played again at random, to see whether choices change a tag.
const GAMES_AT_RANDOM: u64 = 32;

/// One kind of thing that seats have.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deal {
    /// For each name and game, the mean result of the seats that had it.
    pub results: BTreeMap<String, Signed>,
    pub is_tagged: bool,
    /// Whether other dice, or other choices, have given the seats other names.
    pub varies: bool,
    pub is_chosen: bool,
}

/// What came of the rule that ended a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Close {
    Win,
    TieBreak,
    Shared,
    NoWinner,
    Unfinished,
}

impl Close {
    pub const ALL: [Self; 5] =
        [Self::Win, Self::TieBreak, Self::Shared, Self::NoWinner, Self::Unfinished];
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatGames {
    /// The result of each seat.
    pub seats: Vec<Signed>,
    pub deals: BTreeMap<String, Deal>,
    /// By event: its mean count for a winner, and for another seat, in each game that had the event and such a seat.
    pub counts: BTreeMap<usize, [Signed; 2]>,
    /// The games that had winners, and those that had others.
    pub sides: [u64; 2],
    /// The turns of the games, by their last rule and its [`Close`].
    pub endings: BTreeMap<String, [Signed; 5]>,
}

#[derive(Default)]
struct Heard {
    tags: BTreeSet<Holding>,
    counts: BTreeMap<usize, [u64; MAX_SEATS]>,
}

impl Observer for Heard {
    fn count_for(&mut self, seat: Seat, event: Event, times: u32) {
        self.counts.entry(event.0).or_default()[seat.index()] += u64::from(times);
    }

    fn tag(&mut self, seat: Seat, named: impl FnOnce() -> [String; 2]) {
        let [kind, name] = named();
        self.tags.insert(Holding { kind, name, seat: seat.index() });
    }
}

fn entry<'a, T: Default>(map: &'a mut BTreeMap<String, T>, name: &str) -> Option<&'a mut T> {
    if !map.contains_key(name) {
        map.insert(name.into(), T::default());
    }
    if map.len() > MOST_NAMES {
        map.pop_last();
    }
    map.get_mut(name)
}

fn mean(figures: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = figures.fold((0.0, 0.0), |(count, sum), figure| (count + 1.0, sum + figure));
    (count > 0.0).then(|| sum / count)
}

pub struct SeatTable<'a, G: Playbook> {
    seating: &'a Seating<G>,
    max_turns: u32,
    /// What the seats hold with one fixed set of dice.
    some_deal: BTreeSet<Holding>,
}

impl<'a, G: Playbook> SeatTable<'a, G> {
    pub fn new(seating: &'a Seating<G>, max_turns: u32) -> Self {
        seating.game.note_endings();
        let some_deal = seating.game.holdings(Sampler::new(0)).into_iter().collect();
        Self { seating, max_turns, some_deal }
    }

    fn play(&self, players: &[Agent<G>], streams: Streams) -> (Played, G::State, Heard) {
        let mut heard = Heard::default();
        let (played, last) = crate::engine::play_at(
            &self.seating.game,
            players,
            self.max_turns,
            streams,
            &mut heard,
        );
        (played, last, heard)
    }

    /// Plays the very game that [`crate::engine::play()`] does.
    pub fn watch(&self, seed: Seed, number: u64, seen: &mut SeatGames) -> Played {
        let Seating { game, players } = self.seating;
        let (played, last, Heard { tags, counts }) = self.play(players, seed.streams(number));
        let (seats, results) = (players.len(), results_of(game, &last, players.len()));
        seen.seats.resize(seats, Signed::default());
        seen.seats.iter_mut().zip(results).for_each(|(seat, result)| seat.add(result));

        let held = BTreeSet::from_iter(game.holdings(seed.streams(number).dice));
        let all = Vec::from_iter(held.union(&tags));
        for holders in
            all.chunk_by(|one, other| (&one.kind, &one.name) == (&other.kind, &other.name))
        {
            let result = mean(holders.iter().map(|holder| results[holder.seat]));
            let sums = entry(&mut seen.deals, &holders[0].kind)
                .and_then(|deal| entry(&mut deal.results, &holders[0].name));
            sums.into_iter().zip(result).for_each(|(sums, result)| sums.add(result));
        }
        let mut mark = |holdings: &mut dyn Iterator<Item = &Holding>,
                        flag: fn(&mut Deal) -> &mut bool| {
            holdings.for_each(|one| {
                entry(&mut seen.deals, &one.kind).into_iter().for_each(|deal| *flag(deal) = true)
            });
        };
        mark(&mut held.symmetric_difference(&self.some_deal), |deal| &mut deal.varies);
        mark(&mut tags.iter(), |deal| &mut deal.is_tagged);
        if number < GAMES_AT_RANDOM && !tags.is_empty() {
            let random = Vec::from_iter((0..seats).map(|_| Agent::Random));
            let streams = Streams { rng: seed.streams(!number).rng, ..seed.streams(number) };
            let (other, _, heard) = self.play(&random, streams);
            if played.outcome.and(other.outcome).is_some() {
                mark(&mut tags.symmetric_difference(&heard.tags), |deal| &mut deal.is_chosen);
            }
        }

        for (place, has_won) in [true, false].into_iter().enumerate() {
            let is_among = |seat: &Seat| {
                played.outcome.is_some_and(|outcome| outcome.winners.contains(*seat) == has_won)
            };
            let side = Seat::all(seats).filter(is_among);
            seen.sides[place] += u64::from(side.clone().next().is_some());
            for (&event, counts) in &counts {
                let count = mean(side.clone().map(|seat| counts[seat.index()] as f64));
                count
                    .into_iter()
                    .for_each(|count| seen.counts.entry(event).or_default()[place].add(count));
            }
        }

        let (rule, was_tied) = game.last_rule(&last);
        let close = match played.outcome {
            None => Close::Unfinished,
            Some(outcome) if outcome.has_no_winner() => Close::NoWinner,
            Some(outcome) if outcome.is_shared() => Close::Shared,
            Some(_) if was_tied => Close::TieBreak,
            Some(_) => Close::Win,
        };
        entry(&mut seen.endings, &rule)
            .into_iter()
            .for_each(|turns| turns[close as usize].add(played.turns.into()));
        played
    }
}

fn merge_each(sums: &mut [Signed], more: &[Signed]) {
    sums.iter_mut().zip(more).for_each(|(sums, &more)| sums.merge(more));
}

impl SeatGames {
    pub fn games(&self) -> u64 {
        self.seats.first().map_or(0, |seat| seat.count)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn merge(&mut self, more: &Self) {
        self.seats.resize(self.seats.len().max(more.seats.len()), Signed::default());
        merge_each(&mut self.seats, &more.seats);
        for (kind, more) in &more.deals {
            let Some(deal) = entry(&mut self.deals, kind) else { continue };
            for (name, &more) in &more.results {
                entry(&mut deal.results, name).into_iter().for_each(|sums| sums.merge(more));
            }
            deal.is_tagged |= more.is_tagged;
            deal.varies |= more.varies;
            deal.is_chosen |= more.is_chosen;
        }
        for (&event, more) in &more.counts {
            merge_each(self.counts.entry(event).or_default(), more);
        }
        self.sides = [0, 1].map(|side| self.sides[side] + more.sides[side]);
        for (rule, more) in &more.endings {
            entry(&mut self.endings, rule).into_iter().for_each(|turns| merge_each(turns, more));
        }
    }
}
