//! The players whom a study's verdicts rest on: best play, or else the strongest player that can be had.

use super::level::Level;
use super::sampling::TRAININGS;
use super::strength::{Doubt, LearnerStrength};
use super::tables::Lab;
use crate::catalogue::{self, Player, PlayerKind, Variant};
use crate::error::{Error, Result};
use crate::executor::Cost;
use crate::solve::Limits;

/// Unless best play is asked for, it is used only if a table is solved in about this long.
const SOLVER_SECONDS: u64 = 10;
/// Training on from a player for other rules takes these parts of a full training.
pub const ADAPTING: f64 = 1.0 / catalogue::ADAPTING as f64;
pub const ADAPTING_BRIEFLY: f64 = 1.0 / catalogue::ADAPTING_BRIEFLY as f64;
/// A study with a search at every seat may take as long as this many trainings.
const TRAININGS_FOR_A_SEARCH: u64 = 4;

#[derive(Debug, Clone)]
pub struct Panel {
    pub level: Level,
    pub player: Player,
    /// The tests of the learner, if one was trained. A dropped learner is not the panel's player.
    pub strength: Option<LearnerStrength>,
    /// The most games that a study can afford with this player.
    pub most_games: u64,
}

impl Panel {
    pub fn of(level: Level, player: Player) -> Self {
        Self { level, player, strength: None, most_games: u64::MAX }
    }

    pub fn of_simple_play(player: Player) -> Self {
        Self::of(
            if player.kind == PlayerKind::Random { Level::Random } else { Level::Simple },
            player,
        )
    }

    /// What training a learner and testing it take.
    pub fn cost_of_a_learner() -> Cost {
        Cost::trainings(TRAININGS as f64 + LearnerStrength::WEAKER)
    }

    /// The strength of the panel's player, if that is the learner.
    pub fn learner(&self) -> Option<&LearnerStrength> {
        self.strength.as_ref().filter(|_| self.level == Level::Learned)
    }

    /// The player on whom a finding is tried again, to see whether it moves with strength.
    pub fn weaker(&self) -> Option<&Player> {
        self.learner().map(|strength| &strength.progress.others)
    }

    /// Why no finding of this panel is sure, if none is.
    pub fn doubt(&self) -> Option<Doubt> {
        match self.level {
            Level::Random => Some(Doubt::Random),
            _ => self.learner()?.doubt(),
        }
    }
}

impl Lab<'_> {
    /// The outcomes that the solver may weigh for one table, where `asked` is the level that was named.
    pub fn solver_allowance(&self, asked: Option<Level>) -> u64 {
        if asked == Some(Level::Best) { u64::MAX } else { SOLVER_SECONDS * self.entry.solver_pace }
    }

    /// Solves each of the tables that `tables` gives for `optimal`. Returns that player, or why there is
    /// no best play. That is an error in itself if best play was `asked` for.
    pub fn best_play(
        &self,
        asked: Option<Level>,
        limits: impl Fn(u64) -> Limits,
        tables: impl FnOnce(&Player) -> Vec<Variant>,
    ) -> Result<Result<Player, Error>> {
        if asked.is_some_and(|level| level != Level::Best) {
            return Ok(Err(Error::unsolvable("another level was asked for")));
        }
        self.executor.progress.doing("Solving");
        let optimal = self.entry.player("optimal")?;
        let solve = |table: &Variant| {
            self.entry
                .seat(&self.entry.playable(table).0, &limits(self.solver_allowance(asked)))
                .map(drop)
        };
        match tables(&optimal).iter().try_for_each(solve) {
            Ok(()) => Ok(Ok(optimal)),
            Err(error) if !error.is_inexact() => Err(error),
            Err(error) if asked.is_some() => Err(no_best_play(error)),
            Err(error) => Ok(Err(error)),
        }
    }

    /// The limits for a solve that may weigh this many outcomes.
    pub fn limits(&self) -> impl Fn(u64) -> Limits {
        |outcomes| self.executor.limits.weighing_at_most(outcomes)
    }

    /// The game's first strategy, or `random` if it has none.
    pub fn simple_play(&self) -> Result<Panel> {
        self.entry.player(self.entry.default_player()).map(Panel::of_simple_play)
    }

    /// Trains the learner, and tests it against our other players and these `rivals`. If one of them beats
    /// it, that one takes its place: unless learned play was `asked` for, or it is a search that is too slow
    /// for the `least_games` that the study needs.
    pub fn learned_play(
        &self,
        learner: &Player,
        rivals: &[Player],
        asked: Option<Level>,
        least_games: u64,
    ) -> Result<Panel> {
        self.executor
            .budget
            .stage("Training, and testing the learned player", Panel::cost_of_a_learner());
        let mut strength = LearnerStrength::test(self, learner, rivals, None)?;
        let winner = strength.loses_to().map(|contest| {
            let of = |level| Panel::of(level, contest.player.clone());
            match contest.player.kind {
                PlayerKind::Random => of(Level::Random),
                PlayerKind::Search(_) => {
                    let most_games = TRAININGS_FOR_A_SEARCH * strength.search_games
                        / self.objective.sides as u64;
                    Panel { most_games, ..of(Level::Search) }
                }
                _ => of(Level::Simple),
            }
        });
        let winner = winner
            .filter(|winner| asked != Some(Level::Learned) && winner.most_games >= least_games);
        strength.is_dropped = winner.is_some();
        if !strength.is_dropped {
            strength.measure_progress(self, None)?;
        }
        Ok(Panel {
            strength: Some(strength),
            ..winner.unwrap_or(Panel::of(Level::Learned, learner.clone()))
        })
    }
}

/// The solver's refusal, where best play was asked for or nothing else may be used.
pub fn no_best_play(error: Error) -> Error {
    let cause = format!("best play cannot be solved here, as {}", error.cause);
    Error { cause, ..error }.fix("`--level learned` or `--level simple` gives an estimate.")
}
