//! The question of `rank`, and one ranking at the strongest level of play that can be had.

use std::collections::BTreeMap;

use super::cards::{self, PRICING, Prices, Scope};
use super::experiment::Experiment;
use super::prices::Column;
use super::result::{CardRanking, Ranking};
use super::{answers, deals, factions};
use crate::catalogue::{Entry, Player};
use crate::error::{Error, Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::{Settings, SheetSpec};
use crate::input::names;
use crate::lab::panel::no_best_play;
use crate::lab::verdict::Reason;
use crate::lab::{Doubt, Lab, Level, Panel, Sampling, Thresholds};
use crate::study::plans::{FINALISTS, Paths, PlanSearch};
use crate::study::since::Since;

#[derive(Clone)]
pub struct Rank {
    pub game: String,
    pub rules: Settings,
    pub thresholds: Thresholds,
    /// With none: best play, or else learned play.
    pub level: Option<Level>,
    /// With none, there is no learned play.
    pub learner: Option<Player>,
    /// The designer's yardsticks. One that beats the learner takes its place, and the first is simple play.
    pub players: Vec<Player>,
    /// As it was typed, the one card, answer or dealt thing to judge. With none, all are.
    pub only: Option<String>,
    pub sampling: Sampling,
    /// The files that a repair is written to. Empty if no repair was asked for.
    pub copies: Vec<SheetCopy>,
    /// The columns that a repair may change. With none, it may change any that the script reads.
    pub vary: Vec<Column>,
    pub most_changes: Option<usize>,
    pub since: Option<Since>,
    /// The cards that are known to be staples. A repair's rankings keep those of the first, or it would weaken what the
    /// game is built on whenever a test on fewer games fell just short.
    pub staples: BTreeMap<usize, Reason>,
    /// The part of a whole ranking's games that it plays.
    pub part: f64,
    /// False where best play is already known to be out of reach.
    pub may_solve: bool,
}

/// The part of a ranking's budget for its plans.
const PLANS: f64 = 0.15;
/// A ranking with only a part of the games practises so many plans.
const FEWER_FINALISTS: usize = 3;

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

/// What a ranking judges. Cards and answers are given by their places.
struct Subjects {
    cards: Vec<usize>,
    answers: Vec<usize>,
    has_factions: bool,
    deals: Deals,
}

/// What is wanted of the seats' usual games.
enum Deals {
    None,
    All,
    One { kind: String, name: String },
}

impl Experiment<'_> {
    /// What one ranking of this `scope` costs at this `level`, apart from training a learner.
    pub fn cost_of_a_ranking(&self, level: Level, scope: Scope) -> Cost {
        let of_cards = match (self.cards.is_empty(), scope.prices) {
            (true, _) => 0.0,
            (false, Prices::None) => 0.9 - PRICING,
            (false, _) => 0.9,
        };
        let of_the_rest =
            factions::part_of_a_ranking(self) + answers::part_of_a_ranking(self) + deals::PART;
        let of_plans =
            if scope.plans { self.cost_of_plans(level, FINALISTS) } else { Cost::NOTHING };
        self.cost_at(level, of_cards + of_the_rest) + of_plans
    }

    fn cost_of_plans(&self, level: Level, finalists: usize) -> Cost {
        let games = Cost { trainings: 0.0, solves: 0.0, ..self.cost_at(level, PLANS) };
        games + PlanSearch::cost_of_practice(level, finalists)
    }

    fn all_subjects(&self) -> Result<Subjects> {
        let (spec, cards) = (&self.entry.spec, self.for_sale());
        let (answers, has_factions) =
            (Vec::from_iter(0..self.takes.answers.len()), !spec.factions.is_empty());
        if cards.is_empty() && answers.is_empty() && self.deals.is_empty() && !has_factions {
            return Err(Error::input(format!("{} has no cards, items or factions to rank, and no named answers or deals", spec.name))
                .fix("name a sheet in its script, as `cards = \"cards.csv\"`, or give its moves names. `audit` checks any game."));
        }
        Ok(Subjects { cards, answers, has_factions, deals: Deals::All })
    }

    /// An answer or a dealt thing may also be typed as `QUESTION:NAME` or `KIND:NAME`.
    fn one_subject(&self, typed: &str) -> Result<Subjects> {
        let none = || Subjects {
            cards: Vec::new(),
            answers: Vec::new(),
            has_factions: false,
            deals: Deals::None,
        };
        let cards = self.for_sale().into_iter().map(|card| {
            (
                [self.cards[card].name.clone(), self.cards[card].title.clone()],
                Subjects { cards: vec![card], ..none() },
            )
        });
        let answers = self.takes.answers.iter().enumerate().map(|(place, answer)| {
            (
                [answer.name.clone(), format!("{}:{}", answer.question, answer.name)],
                Subjects { answers: vec![place], ..none() },
            )
        });
        let dealt = self
            .deals
            .iter()
            .flat_map(|deal| deal.names.iter().map(|one| [deal.kind.clone(), one.name.clone()]));
        let dealt = dealt.map(|[kind, name]| {
            (
                [name.clone(), format!("{kind}:{name}")],
                Subjects { deals: Deals::One { kind, name }, ..none() },
            )
        });
        let mut all = Vec::from_iter(cards.chain(answers).chain(dealt));
        let place = match all
            .iter()
            .position(|(known, _)| known.iter().any(|known| names::same(typed, known)))
        {
            Some(place) => place,
            None => names::find(
                typed,
                all.iter().map(|([name, _], _)| name.as_str()),
                &format!("{} has no item, card, answer or deal", self.entry.spec.name),
            )?,
        };
        Ok(all.swap_remove(place).1)
    }

    fn fill(&self, subjects: &Subjects, scope: Scope, ranking: &mut Ranking) -> Result<()> {
        if subjects.has_factions {
            ranking.factions = Some(factions::rank(self, scope)?);
        }
        if !matches!(subjects.deals, Deals::None) {
            let deals = &mut ranking.seats.insert(deals::rank(self)?).deals;
            if let Deals::One { kind, name } = &subjects.deals {
                deals.retain(|deal| deal.kind == *kind);
                deals.iter_mut().for_each(|deal| deal.names.retain(|one| one.name == *name));
            }
        }
        if !subjects.cards.is_empty() {
            cards::rank(self, &subjects.cards, scope, &mut ranking.of_cards)?;
        }
        if !subjects.answers.is_empty() && self.can_judge_answers()? {
            ranking.choices =
                answers::rank(self, &ranking.of_cards.repaired(self), &subjects.answers)?;
        }
        Ok(())
    }

    pub(super) fn rank_all(&self, scope: Scope) -> Result<Ranking> {
        self.rank(&self.all_subjects()?, scope)
    }

    /// After an interrupt, it has the verdicts so far.
    fn rank(&self, subjects: &Subjects, scope: Scope) -> Result<Ranking> {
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
            choices: Vec::new(),
            seats: None,
            paths: self.paths.clone(),
            takes: self.takes.clone(),
            games: 0,
        };
        match self.fill(subjects, scope, &mut ranking) {
            Err(error)
                if error.kind != Kind::Interrupted || ranking.verdicts().next().is_none() =>
            {
                Err(error)
            }
            _ => Ok(Ranking { games: self.played.get(), ..ranking }),
        }
    }
}

impl Rank {
    /// Finds the paths to victory. A plan that beats the learner and all others takes the learner's place.
    fn find_plans(&self, lab: &mut Experiment) -> Result<()> {
        let level = lab.panel.level;
        if !PlanSearch::suits(level)
            || lab.entry.spec.has_no_decisions
            || lab.panel.doubt() == Some(Doubt::Beaten)
        {
            return Ok(());
        }
        let finalists =
            if self.since.is_some() && self.part < 1.0 { FEWER_FINALISTS } else { FINALISTS };
        lab.executor.budget.stage("Looking for ways to win", lab.cost_of_plans(level, finalists));
        let player = match level {
            Level::Best => lab.entry.player("optimal:ties=random")?,
            _ => lab.panel.player.clone(),
        };
        let earlier = self.since.iter().flat_map(Since::plans);
        let search = PlanSearch {
            lab: **lab,
            takes: &lab.takes,
            scale: lab.scale,
            level,
            player: &player,
            strategies: PlanSearch::strategies_of(lab.entry, &self.players)?,
            favoured: earlier.chain(PlanSearch::league_of(lab.panel.learner())).collect(),
            finalists,
            games: lab.games_for(PLANS),
        };
        lab.paths = search.run()?;
        let winner = lab.paths.as_ref().and_then(Paths::outdoes_free_play).cloned();
        if let Some((winner, mut strength)) = winner.zip(lab.panel.learner().cloned()) {
            strength.give_way_to(winner.player.clone(), winner.against_free_play);
            lab.panel =
                Panel { strength: Some(strength), ..Panel::of(Level::Simple, winner.player) };
        }
        Ok(())
    }

    /// `plan` is told each level that is tried and what its panel still costs, before its work begins.
    pub(super) fn rank<'a>(
        &'a self,
        executor: &'a Executor,
        scope: Scope,
        plan: impl Fn(&Experiment, Level, Cost),
    ) -> Result<(Experiment<'a>, Ranking)> {
        let lab = Lab::new(executor, &self.game, &self.rules, self.sampling)?;
        executor.progress.doing("Looking at the game");
        let mut experiment =
            Experiment::new(lab, self.thresholds, lab.solver_allowance(self.level), self.part)?;
        experiment.staples = self.staples.clone();
        let subjects = match &self.only {
            Some(typed) => experiment.one_subject(typed)?,
            None => experiment.all_subjects()?,
        };
        let best = match subjects.cards.iter().all(|&card| experiment.cards[card].item.is_some()) {
            true if !self.may_solve && self.level.is_none() => Err(Error::too_long()),
            true => lab
                .best_play(self.level, lab.limits(), |optimal| vec![lab.table(optimal, optimal)])?,
            false => Err(Error::unsolvable("the script does not ask `may_buy` for every card")),
        };
        let solved = best.and_then(|_| {
            if !subjects.answers.is_empty()
                && self.learner.is_some()
                && !experiment.can_judge_answers()?
            {
                return Err(Error::unsolvable("best play mixes its moves"));
            }
            plan(&experiment, Level::Best, Cost::NOTHING);
            if scope.plans {
                self.find_plans(&mut experiment)?;
            }
            experiment.rank(&subjects, scope)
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
                let going_on = self.since.as_ref().map(|since| since.learner(lab.entry, learner));
                let learner = &going_on.transpose()?.unwrap_or(learner.clone());
                plan(&experiment, Level::Learned, Panel::cost_of_a_learner());
                lab.learned_play(learner, &self.players, self.level, experiment.least_games())?
            }
            None if let Some(player) = self.players.first() => {
                Panel::of_simple_play(player.clone())
            }
            None if self.level == Some(Level::Simple) => lab.simple_play()?,
            None => return Err(no_best_play(why)),
        };
        experiment.seat(panel);
        plan(&experiment, experiment.panel.level, Cost::NOTHING);
        experiment.paths = None;
        if scope.plans {
            self.find_plans(&mut experiment)?;
        }
        let ranking = experiment.rank(&subjects, scope)?;
        Ok((experiment, ranking))
    }
}
