//! How a player plays against itself.

use serde::Serialize;

use crate::catalogue::Variant;
use crate::engine::Sums;
use crate::engine::inspection::{Habit, Habits, Lens};
use crate::error::Result;
use crate::executor::{Batch, Executor};
use crate::lab::Sampling;
use crate::measure::sample::rate_over_games;
use crate::stats::{Confidence, Estimate};

const GAMES: u64 = 300;
const MAX_OPENINGS: usize = 3;

pub struct Style {
    pub games: u64,
    /// From those that are made most.
    pub moves: Vec<MoveHabit>,
    /// The first seat's most usual, each with its part of the games.
    pub openings: Vec<(String, Option<Estimate>)>,
}

/// How often a kind of move is made when it is on offer, in a game's first and last third.
#[derive(Serialize)]
pub struct MoveHabit {
    pub name: String,
    pub early: Option<Estimate>,
    pub late: Option<Estimate>,
}

impl Style {
    pub fn watch(executor: &Executor, variant: Variant, sampling: Sampling) -> Result<Self> {
        executor.progress.doing("Watching it play");
        let batch = Batch::new(vec![variant], sampling.seed, 0..GAMES);
        let seen = executor.play(&Batch { lens: Some(Lens::Habits), ..batch })?.inspection;
        executor.go_on().map(|()| Self::of(seen.habits, sampling.confidence))
    }

    /// The intervals allow for the picking of those that are shown.
    fn of(Habits { moves, openings }: Habits, confidence: Confidence) -> Self {
        let for_moves = confidence.shared_by(2 * moves.len().max(1));
        let rate = |habit: Habit| rate_over_games(habit.made, habit.offered, GAMES, for_moves);
        let made = |habits: &[Habit; 2]| habits[0].made.sum + habits[1].made.sum;
        let mut moves = Vec::from_iter(moves);
        moves.sort_by_key(|(_, habits)| std::cmp::Reverse(made(habits)));
        let habit = |(name, [early, late]): (String, [Habit; 2])| MoveHabit {
            name,
            early: rate(early),
            late: rate(late),
        };

        let for_openings = confidence.shared_by(openings.len().max(1));
        let each_once =
            |games: u64| Sums { sum: games.into(), squares: games.into(), by_whole: games.into() };
        let part = |games| rate_over_games(each_once(games), each_once(GAMES), GAMES, for_openings);
        let mut openings = Vec::from_iter(openings);
        openings.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        openings.truncate(MAX_OPENINGS);
        Self {
            games: GAMES,
            moves: moves.into_iter().map(habit).collect(),
            openings: openings.into_iter().map(|(name, games)| (name, part(games))).collect(),
        }
    }

    /// The moves that are shown to be made more often early, and then late, each by the most.
    pub fn shifts(&self) -> [Option<&MoveHabit>; 2] {
        [1.0, -1.0].map(|sign| {
            let least_lead = |habit: &MoveHabit| {
                let lead = habit.early?.minus(habit.late?);
                Some(if sign > 0.0 { lead.low } else { -lead.high }).filter(|&lead| lead > 0.0)
            };
            let leads = self.moves.iter().filter_map(|habit| Some((habit, least_lead(habit)?)));
            leads.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(habit, _)| habit)
        })
    }
}
