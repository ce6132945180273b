//! `train`: how strong `learned` becomes, and how it plays.

mod style;
#[cfg(test)]
mod tests;
mod verdict;

pub use style::{MoveHabit, Style};
pub use verdict::{Standing, Verdict};

use super::Study;
use crate::catalogue::{Bounds, Entry, Player, Variant};
use crate::engine::Measure;
use crate::error::Result;
use crate::executor::Executor;
use crate::game::Settings;
use crate::lab::objective::{Advantage, Objective};
use crate::lab::strength::{LearnerStrength, usual_rivals};
use crate::lab::{Effort, Sampling};
use crate::stats::Estimate;

/// Each point of the learning curve has this many times the games of the one before.
const CURVE_STEP: u64 = 4;
/// The points before that of [`LearnerStrength::progress`].
const EARLY_POINTS: u32 = 2;
/// The reply trains on one part in this many of the learner's games.
const REPLY_PART: u64 = 3;
/// Each matchup has one part in this many of those games, within these bounds. With the shorter
/// trainings and the reply, that comes to about the work of the training itself.
const MATCHUP_PART: u64 = 40;
const MATCHUP_GAMES: (u64, u64) = (500, 40_000);
/// About how long `optimal` may take to solve.
const SOLVER_SECONDS: u64 = 10;

pub struct Train {
    pub game: String,
    pub rules: Settings,
    pub learner: Player,
    /// Its effort is not used, as the games follow from the length of the training.
    pub sampling: Sampling,
}

/// The learner against a table of another player or, where all win together, a table of each.
pub struct Meeting {
    pub rival: Player,
    pub result: Advantage,
}

pub struct CurvePoint {
    pub games: u64,
    /// Each a share or a gain.
    pub against_yardstick: Option<Estimate>,
    pub against_final: Option<Estimate>,
}

/// A fresh player, trained only against the learner.
pub struct Reply {
    pub games: u64,
    pub result: Advantage,
}

pub enum BestPlay {
    Met(Box<Meeting>),
    /// It can be solved only within these bounds, for which the learner was not trained.
    NeedsBounds(Bounds),
    OutOfReach,
}

pub struct TrainResult {
    pub strength: LearnerStrength,
    /// Of each matchup.
    pub games: u64,
    /// The game's own strategies, and `random`. The first is the curve's yardstick.
    pub meetings: Vec<Meeting>,
    pub best_play: BestPlay,
    /// From the shortest training to the learner's own.
    pub curve: Vec<CurvePoint>,
    /// `None` where it has no opponent.
    pub reply: Option<Reply>,
    pub style: Style,
}

/// Plays the matchups of one study.
struct Referee<'a> {
    executor: &'a Executor<'a>,
    entry: &'a Entry,
    rules: &'a Settings,
    objective: Objective,
    sampling: Sampling,
}

impl Referee<'_> {
    fn table(&self, players: [&Player; 2]) -> Variant {
        self.objective.variant(&self.entry.spec.name, self.rules, players)
    }

    fn advantage(&self, player: &Player, others: &Player) -> Result<Advantage> {
        let play = |variant: &Variant, sampling: Sampling| {
            let doing = format!("`{}` against `{}`", player.name, others.name);
            self.executor.progress.stage(&doing, Some(sampling.games(self.executor, variant)?));
            let sample = sampling.sample(self.executor, variant, &[Measure::PlayerPoints(0)])?;
            self.executor.go_on().map(|()| sample)
        };
        let tables = [player, others].map(|first| self.table([first, others]));
        self.objective.sample(&self.entry.spec, tables.each_ref(), self.sampling, play)
    }

    fn meeting(&self, learner: &Player, rival: &Player) -> Result<Meeting> {
        Ok(Meeting { rival: rival.clone(), result: self.advantage(learner, rival)? })
    }

    fn best_play(&self, learner: &Player) -> Result<BestPlay> {
        if self.entry.strategies.iter().any(|own| own.name == "optimal") {
            return Ok(BestPlay::OutOfReach);
        }
        let optimal = self.entry.player("optimal")?;
        let bounds = self.entry.playable(&self.table([&optimal; 2])).1;
        if !bounds.is_empty() {
            return Ok(BestPlay::NeedsBounds(bounds));
        }
        self.executor.progress.stage("Solving", None);
        let limits = self.executor.limits.weighing_at_most(SOLVER_SECONDS * self.entry.solver_pace);
        match self.entry.seat(&self.table([&optimal; 2]), &limits) {
            Ok(_) => Ok(BestPlay::Met(self.meeting(learner, &optimal)?.into())),
            Err(error) if error.is_inexact() => Ok(BestPlay::OutOfReach),
            Err(error) => Err(error),
        }
    }
}

impl Train {
    /// The learner at every seat.
    pub fn own_table(&self, entry: &Entry) -> Variant {
        Variant::one_against(&self.game, &self.rules, entry.seats(&self.rules), [&self.learner; 2])
    }
}

impl Study for Train {
    type Result = TrainResult;

    fn run(&self, executor: &Executor) -> Result<TrainResult> {
        let Self { rules, learner, .. } = self;
        let entry = executor.catalogue.game(&self.game)?;
        let own_table = self.own_table(entry);
        let trained_on = executor.trained(&own_table)?.games;
        let objective = Objective::of(&entry.spec, entry.seats(rules)).with_no_lone_share();
        // A gain takes a second table, without the player.
        let tables = if objective.has_shares() { 1 } else { 2 };
        let games = (trained_on / MATCHUP_PART / tables).clamp(MATCHUP_GAMES.0, MATCHUP_GAMES.1);
        let sampling = Sampling { effort: Effort::Games(games), ..self.sampling };

        executor.progress.stage("Judging its strength", None);
        let rivals = usual_rivals(entry)?;
        let strength =
            LearnerStrength::measure(executor, entry, rules, (learner, &rivals), sampling)?;
        // The verdict also rests on best play, and on the reply.
        let sampling = sampling.shared_by(rivals.len() + 2);
        let referee = Referee { executor, entry, rules, objective, sampling };

        // A training's steps shrink to nothing by its end, so each point is a training of its own.
        let quarter = &strength.progress.others;
        let budget = quarter.parameters().limit("games").map_or(0, u64::from);
        let seed = quarter.parameters().whole("seed");
        let budgets = (0..=EARLY_POINTS).rev().map(|steps| budget / CURVE_STEP.pow(steps));
        let shorter: Vec<Player> = (budgets.filter(|&games| games > 0))
            .map(|games| entry.retrained(learner, games, seed))
            .collect::<Result<_>>()?;
        let reply_games = trained_on.div_ceil(REPLY_PART);
        let replier = learner.retyped([format!("games={reply_games}"), "reply=true".into()]);
        let replier = (objective.sides > 1).then(|| entry.player(&replier)).transpose()?;
        let tables = shorter.iter().chain(&replier).map(|player| referee.table([player, learner]));
        executor.train_on_cluster(&Vec::from_iter(tables))?;

        let meetings: Vec<Meeting> =
            rivals.iter().map(|rival| referee.meeting(learner, rival)).collect::<Result<_>>()?;
        let point = |player: &Player| {
            Ok(CurvePoint {
                games: executor.trained(&referee.table([player; 2]))?.games,
                against_yardstick: referee.advantage(player, &rivals[0])?.size,
                against_final: referee.advantage(player, learner)?.size,
            })
        };
        let mut curve: Vec<CurvePoint> = shorter.iter().map(point).collect::<Result<_>>()?;
        curve.push(CurvePoint {
            games: trained_on,
            against_yardstick: meetings[0].result.size,
            against_final: Some(Estimate::exact(strength.scale.even())),
        });
        let reply = |replier: Player| -> Result<Reply> {
            Ok(Reply { games: reply_games, result: referee.advantage(&replier, learner)? })
        };
        Ok(TrainResult {
            reply: replier.map(reply).transpose()?,
            best_play: referee.best_play(learner)?,
            style: Style::watch(executor, own_table, self.sampling)?,
            strength,
            games,
            meetings,
            curve,
        })
    }
}
