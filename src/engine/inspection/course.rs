//! Each side's chance to win, as a game goes on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::play::step;
use crate::engine::seeds::Streams;
use crate::engine::{Played, Seed, Sums};
use crate::game::{Outcome, Playable, Seat, Turn, Unobserved};
use crate::players::Strategy;

/// A game is decided once its winner's chance stays at least this high.
pub const SURE: f64 = 0.9;
/// A side takes the lead when its chance is this far above every other.
pub const CLEAR_LEAD: f64 = 0.2;
/// The first games are kept whole, for a chart.
const KEPT: usize = 25;

/// Where chances come from.
pub enum Appraiser<'a, State> {
    /// The chance of the first seat's side, of two, in this position, after this many turns.
    Solver(&'a dyn Fn(&State, u32) -> f64),
    Playouts(u32),
}

impl<State> Appraiser<'_, State> {
    /// The most moments of one game that are appraised.
    pub fn moments(&self) -> u32 {
        if matches!(self, Self::Solver(_)) { 200 } else { 16 }
    }
}

/// Games that one side won alone. Parts of 1 are kept in [`Courses::WHOLE`]s.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Courses {
    pub games: u64,
    /// The part of the game that had been played when it was decided.
    pub decided_at: Sums,
    pub lead_changes: Sums,
    /// Games in which one side was the favourite at half time, and those that it lost.
    pub with_favourite: u64,
    pub comebacks: u64,
    /// By the number of the game.
    pub kept: BTreeMap<u64, Course>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Course {
    pub decided_at: u64,
    /// Turns played, and the winner's chance then.
    pub chances: Vec<(u32, u64)>,
}

type GameSetup<'a, G, S> = (&'a G, &'a [S], u32);

/// Plays on until the game stops, or until `until` turns are done.
fn play_on<G: Playable, S: Strategy<G>>(
    (game, players, max_turns): GameSetup<G, S>,
    (state, turns): (&mut G::State, &mut u32),
    Streams { dice, rng }: &mut Streams,
    until: u32,
) -> Option<Outcome> {
    let mut move_buffer = Vec::new();
    loop {
        if let Some(played) = Played::at(game.next(state), *turns, until.min(max_turns)) {
            return played.outcome;
        }
        let turn =
            step(game, players, state, *turns, (dice, rng), &mut move_buffer, &mut Unobserved);
        *turns += u32::from(turn == Turn::Ends);
    }
}

/// The side whose chance is more than `gap` above every other.
fn ahead(chances: &[f64], gap: f64) -> Option<usize> {
    let beats = |seat: usize, other: usize| other == seat || chances[seat] > chances[other] + gap;
    (0..chances.len()).find(|&seat| (0..chances.len()).all(|other| beats(seat, other)))
}

impl Courses {
    pub const WHOLE: u64 = 1000;

    /// Goes again through the game with this number, which came to `played`.
    pub fn follow<G: Playable, S: Strategy<G>>(
        &mut self,
        matchup: GameSetup<G, S>,
        seed: Seed,
        number: u64,
        played: Played,
        appraiser: &Appraiser<G::State>,
    ) {
        let won = played.outcome.filter(|outcome| !outcome.is_shared());
        let Some(winner) = won.and_then(|outcome| outcome.winners.iter().next()) else {
            return;
        };
        let (seats, moments) = (matchup.1.len(), appraiser.moments().min(played.turns).max(1));
        // A side's chance is kept at its first seat, and the other seats have none.
        let sides = matchup.0.game_type().sides;
        let head = |seat: Seat| {
            Seat::all(seats)
                .take_while(|&other| sides.side_of(other) != sides.side_of(seat))
                .count()
        };
        let (mut state, mut turns, mut streams) = (matchup.0.start(), 0, seed.streams(number));
        let mut course: Vec<(u32, Vec<f64>)> = Vec::new();
        for moment in 0..moments {
            let until = (u64::from(played.turns) * u64::from(moment) / u64::from(moments)) as u32;
            play_on(matchup, (&mut state, &mut turns), &mut streams, until);
            let chances = match *appraiser {
                Appraiser::Solver(value) => {
                    let (first, mut chances) = (value(&state, turns), vec![0.0; seats]);
                    for side in Seat::all(seats).map(head) {
                        chances[side] = if side == 0 { first } else { 1.0 - first };
                    }
                    chances
                }
                Appraiser::Playouts(playouts) => {
                    let (seed, mut chances) =
                        (seed.for_search(number).for_search(moment.into()), vec![0.0; seats]);
                    for playout in 0..playouts {
                        let from = (&mut state.clone(), &mut { turns });
                        let outcome =
                            play_on(matchup, from, &mut seed.streams(playout.into()), u32::MAX);
                        for seat in Seat::all(seats) {
                            chances[head(seat)] +=
                                outcome.unwrap_or(Outcome::stalled(seats)).share(seat)
                                    / f64::from(playouts);
                        }
                    }
                    chances
                }
            };
            course.push((turns, chances));
        }
        course
            .push((played.turns, (0..seats).map(|side| f64::from(side == head(winner))).collect()));
        self.add(number, head(winner), &course);
    }

    fn add(&mut self, number: u64, winner: usize, course: &[(u32, Vec<f64>)]) {
        let (turns, halfway) =
            (u64::from(course[course.len() - 1].0).max(1), &course[(course.len() - 1) / 2].1);
        let in_doubt = course.iter().rposition(|(_, chances)| chances[winner] < SURE - 1e-9);
        let decided_at =
            Self::WHOLE * u64::from(course[in_doubt.map_or(0, |last| last + 1)].0) / turns;
        let mut leaders: Vec<usize> =
            course.iter().filter_map(|(_, chances)| ahead(chances, CLEAR_LEAD)).collect();
        leaders.dedup();
        let chance = |(turn, chances): &(u32, Vec<f64>)| {
            (*turn, libm::round(chances[winner] * Self::WHOLE as f64) as u64)
        };
        let favourite = ahead(halfway, 1e-9);
        self.merge(&Self {
            games: 1,
            decided_at: Sums::of(decided_at, 1),
            lead_changes: Sums::of(leaders.len() as u64 - 1, 1),
            with_favourite: favourite.is_some().into(),
            comebacks: favourite.is_some_and(|favourite| favourite != winner).into(),
            kept: [(number, Course { decided_at, chances: course.iter().map(chance).collect() })]
                .into(),
        });
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.decided_at.merge(other.decided_at);
        self.lead_changes.merge(other.lead_changes);
        self.with_favourite += other.with_favourite;
        self.comebacks += other.comebacks;
        self.kept.extend(other.kept.clone());
        while self.kept.len() > KEPT {
            self.kept.pop_last();
        }
    }
}
