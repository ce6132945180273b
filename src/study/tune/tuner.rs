//! Measures a candidate set of rules, with players who adapt to it.

use std::collections::BTreeMap;

use super::adapt;
use super::candidate::{RulesCandidate, SideEffect};
use super::goal::TuneGoal;
use super::rules::{NoBestPlay, TuneRules};
use super::search::FINALISTS;
use super::space::GridPoint;
use crate::catalogue::{Bounds, Change, Entry, Player, Variant};
use crate::engine::Measure;
use crate::error::{Error, Kind, Result};
use crate::executor::{Executor, Solver};
use crate::game::{Settings, even_share};
use crate::measure::Metric;
use crate::measure::bounds::RangeVerdict;
use crate::measure::data::{Data, Place};
use crate::measure::figures::Figures;
use crate::stats::Estimate;
use crate::study::worth::{self, PlayLevel, Thresholds, Worth};
use crate::study::{Effort, Sampling, Study, audit, exact};

/// Best play is the default if today's rules are solved in about this long.
const SOLVER_SECONDS: u64 = 8;
/// A finalist's games against `random` are one part in this many of its others.
const SKILL_PART: u64 = 10;

pub struct Tuner<'a> {
    tune: &'a TuneRules,
    entry: &'a Entry,
    executor: &'a Executor<'a>,
    pub level: PlayLevel,
    /// The players to choose among. Under best play that is `optimal` alone.
    pub players: Vec<Player>,
    pub games: u64,
    pub no_best_play: Option<NoBestPlay>,
}

type Measured = BTreeMap<Metric, Option<Estimate>>;

fn of_table(figures: &Figures) -> Measured {
    let mut data = Data::default();
    data.add_table(&Place::default(), figures);
    data.figures.into_iter().map(|figure| (figure.metric, figure.estimate)).collect()
}

impl<'a> Tuner<'a> {
    pub fn new(tune: &'a TuneRules, executor: &'a Executor<'a>) -> Result<Self> {
        let entry = executor.catalogue.game(&tune.game)?;
        let players =
            if tune.players.is_empty() { adapt::own_players(entry)? } else { tune.players.clone() };
        let games = match tune.sampling.effort {
            Effort::Games(games) => games,
            _ => entry.usual_games(&players[..1]),
        };
        let mut tuner = Self {
            tune,
            entry,
            executor,
            level: PlayLevel::Simple,
            players,
            games,
            no_best_play: None,
        };
        if tune.level == Some(PlayLevel::Simple)
            || (tune.level.is_none() && (!tune.players.is_empty() || entry.spec.has_no_decisions))
        {
            return Ok(tuner);
        }
        executor.progress.stage("Solving today's rules", None);
        let optimal = entry.player("optimal")?;
        let budget =
            if tune.level.is_some() { u64::MAX } else { SOLVER_SECONDS * entry.solver_pace };
        match entry.seat(
            &entry.playable(&tuner.table(&tune.rules, [&optimal; 2])).0,
            &executor.limits.weighing_at_most(budget),
        ) {
            Ok(_) => {
                tuner.level = PlayLevel::Best;
                tuner.players = vec![optimal];
            }
            Err(error) if !error.is_inexact() => return Err(error),
            Err(error) if tune.level.is_some() => {
                return Err(Error {
                    cause: format!("best play cannot be solved here, as {}", error.cause),
                    ..error
                }
                .fix("`--level simple` gives an estimate."));
            }
            Err(error) if error.kind == Kind::TooLong => {
                tuner.no_best_play = Some(NoBestPlay::TooSlow)
            }
            Err(error) => tuner.no_best_play = Some(NoBestPlay::Unsolvable(error)),
        }
        Ok(tuner)
    }

    fn table(&self, rules: &Settings, players: [&Player; 2]) -> Variant {
        Variant::one_against(&self.tune.game, rules, self.entry.seats(rules), players)
    }

    /// The total miss of the goals that have been measured.
    fn miss(&self, measured: &Measured) -> Estimate {
        let misses =
            self.tune.goals.iter().filter_map(|goal| Some(goal.miss(*measured.get(&goal.metric)?)));
        misses.fold(Estimate::exact(0.0), |sum, miss| sum.minus(miss.negated()))
    }

    fn is_of_the_table(&self, goal: &TuneGoal) -> bool {
        goal.metric != Metric::Skill && goal.item(&self.entry.spec).is_none()
    }

    /// The miss of each candidate, or `None` if it has no exact answer. Measuring stops once a miss
    /// is sure to pass `cutoff`. `players` caches the player that suits each candidate.
    pub fn misses(
        &self,
        points: &[GridPoint],
        players: &mut BTreeMap<GridPoint, Player>,
        sampling: Sampling,
        cutoff: f64,
    ) -> Result<Vec<Option<Estimate>>> {
        let rules: Vec<Settings> = points
            .iter()
            .map(|point| self.tune.rules_with(&self.tune.space.changes(point)))
            .collect();
        let solved = match self.level {
            PlayLevel::Best => {
                let entry = self.entry;
                let goals = &self.tune.goals;
                let optimal = &self.players[0];
                self.executor.solve_each(&rules, |rules, solver| {
                    solve_briefly(entry, rules, optimal, goals, cutoff, solver)
                })
            }
            PlayLevel::Simple => rules.iter().map(|_| Ok(Measured::new())).collect(),
        };
        let mut misses = Vec::new();
        for ((point, rules), solved) in points.iter().zip(&rules).zip(solved) {
            if !players.contains_key(point) {
                players.insert(
                    point.clone(),
                    adapt::adapted(
                        self.executor,
                        self.entry,
                        rules,
                        &self.players,
                        self.tune.sampling,
                    )?
                    .clone(),
                );
            }
            let mut measured = match solved {
                Err(error) if error.is_inexact() => {
                    misses.push(None);
                    continue;
                }
                solved => solved?,
            };
            for goal in &self.tune.goals {
                if !measured.contains_key(&goal.metric) && self.miss(&measured).low <= cutoff {
                    measured.extend(self.sample(goal, rules, &players[point], sampling)?);
                }
            }
            misses.push(Some(self.miss(&measured)));
        }
        Ok(misses)
    }

    fn figures(&self, variant: &Variant, sampling: Sampling) -> Result<Figures> {
        let (variant, bounds) = self.entry.playable(variant);
        let sample = sampling.sample(self.executor, &variant, &[Measure::PlayerPoints(0)])?;
        self.executor.go_on()?;
        Ok(Figures::sampled(&self.entry.spec, &variant, bounds, sampling.seed, &sample))
    }

    /// The goal's figure by simulation, and any others that the same games give.
    fn sample(
        &self,
        goal: &TuneGoal,
        rules: &Settings,
        player: &Player,
        sampling: Sampling,
    ) -> Result<Measured> {
        let mut measured = Measured::from([(goal.metric.clone(), None)]);
        if let Some(item) = goal.item(&self.entry.spec) {
            let worth = Worth {
                game: self.tune.game.clone(),
                rules: rules.clone(),
                item,
                prices: Vec::new(),
                thresholds: Thresholds::USUAL,
                only: Some(PlayLevel::Simple),
                players: self.tune.players.clone(),
                sampling,
                readings: false,
            };
            if self.entry.seats(rules) > 1 && self.entry.spec.items[item].is_for_sale(rules) {
                let share = worth.run(self.executor)?.today().share;
                measured.insert(goal.metric.clone(), share);
            }
        } else if goal.metric == Metric::Skill {
            measured.insert(Metric::Skill, self.skill(rules, player, sampling)?);
        } else {
            measured.extend(of_table(&self.figures(&self.table(rules, [player; 2]), sampling)?));
        }
        self.executor.go_on().map(|()| measured)
    }

    /// The part of `random`'s losses that the player turns into wins.
    fn skill(
        &self,
        rules: &Settings,
        player: &Player,
        sampling: Sampling,
    ) -> Result<Option<Estimate>> {
        let random = self.entry.player("random")?;
        let seats = self.entry.seats(rules);
        if self.entry.spec.has_no_decisions || *player == random {
            return Ok(self.entry.spec.has_no_decisions.then(|| Estimate::exact(0.0)));
        }
        let share = |player| {
            Ok::<_, Error>(
                self.figures(&self.table(rules, [player, &random]), sampling)?.players[0].share,
            )
        };
        let baseline =
            if seats == 1 { share(&random)? } else { Some(Estimate::exact(even_share(seats))) };
        Ok(share(player)?.zip(baseline).map(|(share, baseline)| audit::reward(share, baseline)))
    }

    /// Measures every goal and side effect of a candidate, on the study's own seed.
    pub fn measure_in_full(&self, changes: Vec<Change>, distance: f64) -> Result<RulesCandidate> {
        let goals = &self.tune.goals;
        let rules = self.tune.rules_with(&changes);
        let solver = &self.executor.solver();
        let sampling =
            self.tune.sampling.shared_by((1 + FINALISTS) * (goals.len() + SideEffect::ALL.len()));
        let with = |games: u64| Sampling { effort: Effort::Games(games.max(1)), ..sampling };
        let player =
            adapt::adapted(self.executor, self.entry, &rules, &self.players, self.tune.sampling)?;
        let variant = self.table(&rules, [player; 2]);
        let figures = match self.level {
            PlayLevel::Best => {
                exact::solve(self.entry, &variant, Entry::LEAST_LEVEL, solver)?.figures
            }
            PlayLevel::Simple => self.figures(&variant, with(self.games))?,
        };
        let is_a_goal = goals.iter().any(|goal| goal.metric == Metric::Skill);
        let skill =
            self.skill(&rules, player, with(self.games / if is_a_goal { 1 } else { SKILL_PART }))?;
        let mut measured = of_table(&figures);
        let mut assumed = Bounds::new();
        measured.insert(Metric::Skill, skill);
        for goal in goals {
            match goal.item(&self.entry.spec) {
                Some(item) if self.level == PlayLevel::Best => {
                    let (solved, settled) = worth::settle(
                        self.entry,
                        &worth::table(self.entry, &rules, item, [player; 2]),
                        solver,
                    )?;
                    measured.insert(goal.metric.clone(), solved.figures.players[0].share);
                    if !settled && assumed.is_empty() {
                        assumed = solved.figures.bounds;
                    }
                }
                Some(_) => measured.extend(self.sample(goal, &rules, player, with(self.games))?),
                None => {}
            }
        }
        if goals.iter().any(|goal| self.is_of_the_table(goal)) && !figures.bounds.is_empty() {
            assumed = figures.bounds.clone();
        }
        let estimates: Vec<_> =
            goals.iter().map(|goal| *measured.entry(goal.metric.clone()).or_default()).collect();
        let outcome = goals
            .iter()
            .zip(&estimates)
            .map(|(goal, &estimate)| goal.range.outcome(estimate))
            .max()
            .unwrap_or(RangeVerdict::Pass);
        Ok(RulesCandidate {
            changes,
            distance,
            variant,
            figures,
            estimates,
            skill,
            outcome,
            miss: self.miss(&measured),
            assumed,
        })
    }
}

/// Solves each goal that the solver can give, under the tightest bounds, until the total miss
/// passes `cutoff`.
fn solve_briefly(
    entry: &Entry,
    rules: &Settings,
    optimal: &Player,
    goals: &[TuneGoal],
    cutoff: f64,
    solver: &Solver,
) -> Result<Measured> {
    let mut measured = Measured::new();
    let mut miss = 0.0;
    let table = Variant::one_against(&entry.spec.name, rules, entry.seats(rules), [optimal; 2]);
    let value = |variant: &Variant| {
        solver.value(entry, &entry.playable(variant).0).map(|value| Some(Estimate::exact(value)))
    };
    // An item's worth comes first: an opponent under a ban has fewer positions to solve.
    let (of_items, others): (Vec<&TuneGoal>, Vec<&TuneGoal>) = goals
        .iter()
        .filter(|goal| goal.metric != Metric::Skill)
        .partition(|goal| goal.item(&entry.spec).is_some());
    for goal in of_items.into_iter().chain(others) {
        if miss > cutoff {
            break;
        } else if let Some(item) = goal.item(&entry.spec) {
            measured.insert(
                goal.metric.clone(),
                value(&worth::table(entry, rules, item, [optimal; 2]))?,
            );
        } else if goal.metric == Metric::SeatShare(0) {
            measured.insert(goal.metric.clone(), value(&table)?);
        } else if !measured.contains_key(&goal.metric) {
            measured.extend(of_table(
                &exact::solve(entry, &table, Entry::LEAST_LEVEL, solver)?.figures,
            ));
        }
        miss += goal.miss(*measured.entry(goal.metric.clone()).or_default()).low;
    }
    Ok(measured)
}
