//! `train`: how strong `learned` becomes, and how it plays.

mod style;
#[cfg(test)]
mod tests;
mod verdict;

pub use style::{MoveHabit, Style};
pub use verdict::{Standing, Verdict};

use super::Study;
use super::plans::{FINALISTS, Paths, PlanSearch};
use crate::catalogue::{Bounds, Entry, Player, Variant};
use crate::error::Result;
use crate::executor::{Cost, Executor};
use crate::failure::caught;
use crate::game::Settings;
use crate::lab::objective::Advantage;
use crate::lab::strength::{LearnerStrength, usual_rivals};
use crate::lab::{Lab, Level, Sampling};
use crate::learn::Practised;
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
/// The shorter trainings and the reply take this part of a full training.
const TESTING: f64 = 0.66;
/// The search for plans has the games of so many matchups.
const PLAN_MATCHUPS: u64 = 20;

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
    /// The games of each matchup.
    pub games: u64,
    /// The game's own strategies, and `random`. The first is the curve's yardstick.
    pub meetings: Vec<Meeting>,
    pub best_play: BestPlay,
    /// From the shortest training to the learner's own.
    pub curve: Vec<CurvePoint>,
    /// `None` where it has no opponent.
    pub reply: Option<Reply>,
    pub style: Style,
    pub looks_ahead: bool,
    pub plans: Vec<Practised>,
    pub paths: Option<Paths>,
}

fn meeting(lab: &Lab, learner: &Player, rival: &Player) -> Result<Meeting> {
    Ok(Meeting { rival: rival.clone(), result: advantage(lab, learner, rival)? })
}

fn advantage(lab: &Lab, player: &Player, others: &Player) -> Result<Advantage> {
    lab.executor.progress.doing(&format!("`{}` against `{}`", player.name, others.name));
    lab.advantage(player, others)
}

fn best_play(lab: &Lab, learner: &Player) -> Result<BestPlay> {
    if lab.entry.strategies.iter().any(|own| own.name == "optimal") {
        return Ok(BestPlay::OutOfReach);
    }
    let optimal = lab.entry.player("optimal")?;
    let bounds = lab.entry.playable(&lab.table(&optimal, &optimal)).1;
    if !bounds.is_empty() {
        return Ok(BestPlay::NeedsBounds(bounds));
    }
    Ok(match lab.best_play(None, lab.limits(), |optimal| vec![lab.table(optimal, optimal)])? {
        Ok(optimal) => BestPlay::Met(meeting(lab, learner, &optimal)?.into()),
        Err(_) => BestPlay::OutOfReach,
    })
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
        let lab = Lab::new(executor, &self.game, rules, self.sampling)?;
        let (Lab { entry, objective, .. }, own_table) = (lab, self.own_table(lab.entry));
        executor.budget.plan(Cost::trainings(1.0 + TESTING));
        executor.budget.stage("Training", Cost::trainings(1.0));
        let trained = executor.trained(&own_table)?;
        let trained_on = trained.games;
        // A gain takes a second table, without the player.
        let tables = if objective.has_shares() { 1 } else { 2 };
        let games = (trained_on / MATCHUP_PART / tables).clamp(MATCHUP_GAMES.0, MATCHUP_GAMES.1);
        let rivals = usual_rivals(entry)?;
        let matchups = 2 * rivals.len() + 2 * (1 + EARLY_POINTS as usize) + 3;
        let playing = lab.playing(games).cost_of_advantage(&own_table)? * matchups as f64;
        let playing = playing
            + Cost::of_a_game(&own_table) * (PLAN_MATCHUPS * games) as f64
            + PlanSearch::cost_of_practice(Level::Learned, FINALISTS);
        executor.budget.plan(playing);
        executor.budget.stage("Judging its strength", Cost::trainings(TESTING) + playing);
        let mut strength = LearnerStrength::test(&lab, learner, &[], Some(games))?;
        strength.measure_progress(&lab, Some(games))?;
        // The verdict also rests on best play, and on the reply.
        let lab = lab.with(self.sampling.shared_by(rivals.len() + 2)).playing(games);

        // A training's steps shrink to nothing by its end, so each point is a training of its own.
        let quarter = &strength.progress.others;
        let budget = quarter.parameters().limit("games").map_or(0, u64::from);
        let seed = quarter.parameters().whole("seed");
        let budgets = (0..=EARLY_POINTS).rev().map(|steps| budget / CURVE_STEP.pow(steps));
        let shorter: Vec<Player> = (budgets.filter(|&games| games > 0))
            .map(|games| entry.retrained(quarter, games, seed))
            .collect::<Result<_>>()?;
        let reply_games = trained_on.div_ceil(REPLY_PART);
        let afterstates = format!("afterstates={}", quarter.parameters().word("afterstates"));
        let replier =
            learner.retyped([format!("games={reply_games}"), "reply=true".into(), afterstates]);
        let replier = (objective.sides > 1).then(|| entry.player(&replier)).transpose()?;
        let tables = shorter.iter().chain(&replier).map(|player| lab.table(player, learner));
        executor.train_on_cluster(&Vec::from_iter(tables))?;

        let meetings: Vec<Meeting> =
            rivals.iter().map(|rival| meeting(&lab, learner, rival)).collect::<Result<_>>()?;
        let point = |player: &Player| {
            Ok(CurvePoint {
                games: executor.trained(&lab.table(player, player))?.games,
                against_yardstick: advantage(&lab, player, &rivals[0])?.size,
                against_final: advantage(&lab, player, learner)?.size,
            })
        };
        let mut curve: Vec<CurvePoint> = shorter.iter().map(point).collect::<Result<_>>()?;
        curve.push(CurvePoint {
            games: trained_on,
            against_yardstick: meetings[0].result.size,
            against_final: Some(Estimate::exact(strength.scale.even())),
        });
        let reply = |replier: Player| -> Result<Reply> {
            Ok(Reply { games: reply_games, result: advantage(&lab, &replier, learner)? })
        };
        let takes = caught(|| executor.seat(&own_table).map(|table| table.takes(&entry.spec)))??;
        let search = PlanSearch {
            lab: lab.with(self.sampling),
            takes: &takes,
            scale: strength.scale,
            level: Level::Learned,
            player: learner,
            strategies: PlanSearch::strategies_of(entry, &[])?,
            favoured: PlanSearch::league_of(Some(&strength)),
            finalists: FINALISTS,
            games: PLAN_MATCHUPS * games,
        };
        Ok(TrainResult {
            paths: search.run()?,
            reply: replier.map(reply).transpose()?,
            best_play: best_play(&lab, learner)?,
            style: Style::watch(executor, own_table, self.sampling)?,
            looks_ahead: trained.network.looks_ahead(),
            plans: trained.plans.clone(),
            strength,
            games,
            meetings,
            curve,
        })
    }
}
