//! The question of `rank`, and one ranking at the strongest level of play that can be had.

use super::cards::{self, PRICING, Scope};
use super::experiment::Experiment;
use super::factions;
use super::prices::Column;
use super::result::{CardRanking, Ranking};
use crate::catalogue::{Entry, Player};
use crate::error::{Error, Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::{Settings, SheetSpec};
use crate::lab::panel::no_best_play;
use crate::lab::{Lab, Level, Panel, Sampling, Thresholds};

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
    /// The files that a repair is written to. Empty if no repair was asked for.
    pub copies: Vec<SheetCopy>,
    /// The columns that a repair may change. With none, a card's price and any number of a faction.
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

impl Experiment<'_> {
    /// What one ranking of this `scope` costs at this `level`, apart from training a learner.
    pub fn cost_of_a_ranking(&self, level: Level, scope: Scope) -> Cost {
        let of_cards = if scope.prices { 0.9 } else { 0.9 - PRICING };
        self.cost_at(
            level,
            factions::part_of_a_ranking(self) + if self.cards.is_empty() { 0.0 } else { of_cards },
        )
    }

    /// After an interrupt, it has the verdicts so far.
    fn rank(&self, scope: Scope) -> Result<Ranking> {
        let mut ranking = Ranking {
            rules: self.rules.clone(),
            cards: self.cards.clone(),
            objective: self.objective,
            scale: self.scale,
            thresholds: self.thresholds,
            level: self.panel.level,
            strength: self.panel.strength.clone(),
            of_cards: CardRanking::default(),
            factions: None,
            questions: self.takes.questions.clone(),
            games: 0,
        };
        if !self.entry.spec.factions.is_empty() {
            ranking.factions = Some(factions::rank(self)?);
        }
        match (!self.cards.is_empty()).then(|| cards::rank(self, scope, &mut ranking.of_cards)) {
            Some(Err(error))
                if error.kind != Kind::Interrupted || ranking.verdicts().next().is_none() =>
            {
                Err(error)
            }
            _ => Ok(Ranking { games: self.played.get(), ..ranking }),
        }
    }
}

impl Rank {
    /// `plan` is told each level that is tried, before its work begins.
    pub(super) fn rank<'a>(
        &'a self,
        executor: &'a Executor,
        scope: Scope,
        plan: impl Fn(&Experiment, Level),
    ) -> Result<(Experiment<'a>, Ranking)> {
        let lab = Lab::new(executor, &self.game, &self.rules, self.sampling)?;
        executor.progress.doing("Looking at the game");
        let mut experiment =
            Experiment::new(lab, self.thresholds, lab.solver_allowance(self.level))?;
        let best = match experiment.cards.iter().all(|card| card.item.is_some()) {
            true => lab
                .best_play(self.level, lab.limits(), |optimal| vec![lab.table(optimal, optimal)])?,
            false => Err(Error::unsolvable("the script does not ask `may_buy` for every card")),
        };
        let solved = best.and_then(|_| {
            plan(&experiment, Level::Best);
            experiment.rank(scope)
        });
        let why = match solved {
            Err(error) if error.is_inexact() => error,
            solved => return Ok((experiment, solved?)),
        };
        let panel = match &self.learner {
            _ if lab.entry.spec.has_no_decisions => {
                Panel::of(Level::Learned, lab.entry.learned_player(Some(0))?)
            }
            Some(learner) => {
                plan(&experiment, Level::Learned);
                lab.learned_play(learner, &[], self.level, experiment.least_games())?
            }
            None if self.level == Some(Level::Simple) => lab.simple_play()?,
            None => return Err(no_best_play(why)),
        };
        experiment.seat(panel);
        if experiment.panel.learner().is_none() {
            plan(&experiment, experiment.panel.level);
        }
        let ranking = experiment.rank(scope)?;
        Ok((experiment, ranking))
    }
}
