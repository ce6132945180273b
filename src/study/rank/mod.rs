//! `rank`: which cards and factions are broken, and what should their numbers be?
//!
//! A card is measured as `worth` measures an item: one side may take it, and the others may not. Learned
//! players are taught every card at many prices once, and are then used for all trials.

mod best;
pub mod cards;
mod doubts;
mod factions;
mod fix;
mod lab;
mod learned;
mod pairs;
mod prices;
mod result;
mod rounds;
mod rows;
mod staples;
#[cfg(test)]
mod tests;

pub use lab::{Lab, Play};
pub use prices::Column;
pub use result::{
    CardRanking, Factions, Fix, Group, RankResult, RankedCard, Ranking, Reason, Verdict,
};

use std::time::Instant;

use super::{Study, learning};
use crate::catalogue::{Entry, Player};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::game::{Settings, SheetSpec};
use crate::lab::strength::LearnerStrength;
use crate::lab::{Level, Thresholds};
use crate::lab::{Sampling, exact};
use cards::Scope;

/// For each table, unless best play is asked for.
const SOLVER_SECONDS: u64 = 8;

#[derive(Clone)]
pub struct Rank {
    pub game: String,
    pub rules: Settings,
    pub thresholds: Thresholds,
    /// With none: best play, or else learned play.
    pub level: Option<Level>,
    /// With none, there is no learned play.
    pub learner: Option<Player>,
    pub sampling: Sampling,
    /// With any, the numbers are repaired.
    pub copies: Vec<SheetCopy>,
    /// Those that a repair may change. With none, a card's price and any number of a faction.
    pub vary: Vec<Column>,
}

/// A file for the new numbers.
#[derive(Clone)]
pub struct SheetCopy {
    pub file: String,
    /// The sheet and its bytes, if the game has one.
    pub original: Option<(SheetSpec, Vec<u8>)>,
}

pub fn taught(entry: &Entry, learner: &Player) -> Result<Player> {
    entry.player(&learner.retyped(["taught=true".into()]))
}

impl Lab<'_> {
    /// The cards and factions so far are left in `ranking`, whatever the error.
    fn rank(&self, scope: Scope, ranking: &mut Ranking) -> Result<()> {
        if !self.entry.spec.factions.is_empty() {
            ranking.factions = Some(factions::rank(self)?);
        }
        if self.cards.is_empty() { Ok(()) } else { cards::rank(self, scope, &mut ranking.of_cards) }
    }

    fn ranking(&self, strength: Option<LearnerStrength>) -> Ranking {
        Ranking {
            rules: self.rules.clone(),
            cards: self.cards.clone(),
            objective: self.objective,
            scale: self.scale,
            thresholds: self.thresholds,
            play: self.play.clone(),
            strength,
            of_cards: CardRanking::default(),
            factions: None,
            questions: self.takes.questions.clone(),
            games: 0,
        }
    }
}

impl Rank {
    /// Tells whoever waits how long it may take, from the pace of the games so far.
    fn announce(&self, lab: &Lab, learner: &Player) {
        /// With the shorter one that tests them.
        const TRAININGS: f64 = learning::TRAININGS as f64 + 0.25;
        let usual_seconds = 260.0 / lab.executor.limits.threads as f64;
        let (games, seconds_a_game) = (learner.parameters().limit("games"), lab.seconds_a_game);
        let training = TRAININGS
            * games.map_or(usual_seconds, |games| 3.0 * seconds_a_game * f64::from(games));
        let times = if self.copies.is_empty() { 1.0 } else { 3.0 };
        let [training, all] = [training, training + 1.5 * seconds_a_game * lab.budget as f64]
            .map(|seconds| libm::ceil(times * seconds / 60.0));
        lab.executor.progress.note(&format!(
            "This takes up to about {all} min, with {training} for training. Players that were trained before are reused."
        ));
    }

    /// Solves the usual table, and tells whoever waits if the rest will take long at that pace.
    fn try_the_solver(&self, lab: &Lab, scope: Scope) -> Result<()> {
        /// About how many tables are solved for each card or faction.
        const TABLES: f64 = 10.0;
        let Play::Best(optimal, outcomes) = &lab.play else { return Ok(()) };
        let (began, solver) = (Instant::now(), lab.executor.solver().weighing_at_most(*outcomes));
        exact::solve(lab.entry, &lab.table(optimal, lab.rules), Entry::LEAST_LEVEL, &solver)?;
        let times = if self.copies.is_empty() { 1.0 } else { 2.0 };
        let subjects = lab.cards.len()
            + if self.copies.is_empty() { 0 } else { lab.entry.spec.factions.len() };
        let seconds = times * TABLES * subjects as f64 * began.elapsed().as_secs_f64();
        if scope.prices && seconds > 10.0 {
            lab.executor
                .progress
                .note(&format!("Solving takes about {} min.", libm::ceil(seconds / 60.0)));
        }
        Ok(())
    }

    /// Under best play if it can be had, and otherwise under learned play. True if it was interrupted.
    fn rank<'a>(
        &'a self,
        executor: &'a Executor,
        scope: Scope,
    ) -> Result<(Lab<'a>, Ranking, bool)> {
        let entry = executor.catalogue.game(&self.game)?;
        let outcomes =
            if self.level.is_some() { u64::MAX } else { SOLVER_SECONDS * entry.solver_pace };
        executor.progress.stage("Looking at the game", None);
        let mut lab =
            Lab::new(executor, (entry, &self.rules), (self.thresholds, self.sampling), outcomes)?;
        let attempt = |lab: &Lab, strength| {
            let mut ranking = lab.ranking(strength);
            let is_partial = match lab.rank(scope, &mut ranking) {
                Err(error)
                    if error.kind == Kind::Interrupted && ranking.verdicts().next().is_some() =>
                {
                    true
                }
                done => done.map(|()| false)?,
            };
            ranking.games = lab.played.get();
            ranking.weigh_the_players();
            Ok::<_, Error>((ranking, is_partial))
        };
        let best = match self.level {
            Some(Level::Learned) => Err(Error::unsolvable("another level was asked for")),
            _ if lab.cards.iter().any(|card| card.item.is_none()) => {
                Err(Error::unsolvable("the script does not ask `may_buy` for every card"))
            }
            _ => self.try_the_solver(&lab, scope).and_then(|()| attempt(&lab, None)),
        };
        let (ranking, is_partial) = match (best, &self.learner) {
            (Err(error), _) if error.is_inexact() && entry.spec.has_no_decisions => {
                lab.play = Play::Learned(entry.learned_player(Some(0))?, 0);
                attempt(&lab, None)?
            }
            (Err(error), Some(learner)) if error.is_inexact() => {
                if scope.prices {
                    self.announce(&lab, learner);
                }
                let strength =
                    learning::judge(executor, entry, &self.rules, (learner, &[]), self.sampling)?;
                lab.play = Play::Learned(learner.clone(), strength.trained_on);
                attempt(&lab, Some(strength))?
            }
            (Err(error), None) if error.is_inexact() => {
                let cause = format!("best play cannot be solved here, as {}", error.cause);
                return Err(Error { cause, ..error }.fix("`--level learned` gives an estimate."));
            }
            (best, _) => best?,
        };
        Ok((lab, ranking, is_partial))
    }
}

impl Study for Rank {
    type Result = RankResult;

    fn run(&self, executor: &Executor) -> Result<RankResult> {
        let (lab, ranking, is_partial) =
            self.rank(executor, Scope { repairs: true, prices: true })?;
        let fix = match (!self.copies.is_empty() && !is_partial).then(|| self.fix(&lab, &ranking)) {
            Some(Err(error)) if error.kind == Kind::Interrupted => None,
            fix => fix.transpose()?,
        };
        Ok(RankResult { ranking, fix, partial: executor.interrupt().is_raised() })
    }
}
