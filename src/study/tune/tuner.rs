//! Measures a candidate set of rules, with players who adapt to it.

use std::collections::{BTreeMap, btree_map};

use super::adapt;
use super::candidate::{MeasuredTable, RulesCandidate, SideEffect};
use super::exact::solve_briefly;
use super::goal::TuneGoal;
use super::rules::{NoBestPlay, TuneRules};
use super::stalling::StallLimit;
use crate::catalogue::{Bounds, Change, Entry, Player, Variant};
use crate::engine::Measure;
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::game::{Settings, even_share};
use crate::lab::objective::Objective;
use crate::lab::search::grid::{FINALISTS, spare_games};
use crate::lab::search::space::GridPoint;
use crate::lab::{Effort, Sampling, exact};
use crate::lab::{Level, Thresholds};
use crate::measure::Metric;
use crate::measure::bounds::RangeVerdict;
use crate::measure::data::{Data, Place};
use crate::measure::figures::Figures;
use crate::measure::terms::{self, Terms};
use crate::stats::Estimate;
use crate::study::worth::{self, Worth};
use crate::study::{Study, audit, learning};

/// Best play is the default if today's rules are solved in about this long.
const SOLVER_SECONDS: u64 = 8;
/// A finalist's games against `random` are one part in this many of its others.
const SKILL_PART: u64 = 10;

pub struct Tuner<'a> {
    tune: &'a TuneRules,
    entry: &'a Entry,
    executor: &'a Executor<'a>,
    pub level: Level,
    /// The players to choose among. Under best or learned play there is one.
    pub players: Vec<Player>,
    pub games: u64,
    /// `None` if the games are too few to choose among the players, so that the first always plays.
    pub rounds: Option<adapt::Rounds>,
    pub no_best_play: Option<NoBestPlay>,
    /// With none, the search does not look at whether games end.
    pub stall_limit: Option<StallLimit>,
}

pub type Measured = BTreeMap<Metric, Option<Estimate>>;

pub fn of_table(figures: &Figures) -> Measured {
    let mut data = Data::default();
    data.add_table(&Place::default(), figures);
    data.figures.into_iter().map(|figure| (figure.metric, figure.estimate)).collect()
}

impl<'a> Tuner<'a> {
    pub fn new(tune: &'a TuneRules, executor: &'a Executor<'a>) -> Result<Self> {
        let entry = executor.catalogue.game(&tune.game)?;
        let players =
            if tune.players.is_empty() { adapt::own_players(entry)? } else { tune.players.clone() };
        let (games, spare) = match tune.sampling.effort {
            Effort::Games(games) => (games, spare_games(games)),
            _ => (entry.usual_games(&players[..1]), u64::MAX),
        };
        let mut tuner = Self {
            tune,
            entry,
            executor,
            level: Level::Simple,
            rounds: adapt::rounds(entry, &players, spare),
            players,
            games,
            no_best_play: None,
            stall_limit: None,
        };
        let has_players = !tune.players.is_empty() && tune.learner.is_none();
        if tune.level == Some(Level::Simple)
            || (tune.level.is_none() && (has_players || entry.spec.has_no_decisions))
        {
            return Ok(tuner);
        } else if tune.level == Some(Level::Learned) {
            return Ok(tuner.or_learned());
        }
        executor.progress.stage("Solving today's rules", None);
        let optimal = entry.player("optimal")?;
        let budget =
            if tune.level.is_some() { u64::MAX } else { SOLVER_SECONDS * entry.solver_pace };
        let solve = |(_, rules): &(_, Settings)| {
            let variant = entry.playable(&tuner.table(rules, [&optimal; 2])).0;
            entry.seat(&variant, &executor.limits.weighing_at_most(budget)).map(drop)
        };
        // The last setting is mostly the largest, and so the first to be refused.
        match tune.settings_with(&[]).iter().rev().try_for_each(solve) {
            Ok(_) => {
                tuner.level = Level::Best;
                tuner.players = vec![optimal];
            }
            Err(error) if !error.is_inexact() => return Err(error),
            Err(error) if tune.level.is_some() => {
                return Err(Error {
                    cause: format!("best play cannot be solved here, as {}", error.cause),
                    ..error
                }
                .fix("`--level learned` or `--level simple` gives an estimate."));
            }
            Err(error) if error.kind == Kind::TooLong => {
                tuner.no_best_play = Some(NoBestPlay::TooSlow)
            }
            Err(error) => tuner.no_best_play = Some(NoBestPlay::Unsolvable(error)),
        }
        Ok(tuner.or_learned())
    }

    /// With learned play in the place of simple play, if that is allowed.
    fn or_learned(mut self) -> Self {
        let may_learn = self.level == Level::Simple && self.executor.may_learn();
        if let Some(learner) = self.tune.learner.as_ref().filter(|_| may_learn) {
            self.level = Level::Learned;
            self.players = vec![learner.clone()];
            if self.tune.sampling.effort == Effort::Usual {
                self.games = self.entry.usual_games(&self.players);
            }
        }
        self
    }

    /// The player of a candidate in the search, which cannot afford a whole training for each.
    fn for_search(&self, rules: &Settings) -> Result<Player> {
        let player = self.adapted(rules)?;
        match self.level {
            Level::Learned => self.entry.player(&player.retyped(["adapt=briefly".into()])),
            Level::Best | Level::Simple => Ok(player.clone()),
        }
    }

    fn table(&self, rules: &Settings, players: [&Player; 2]) -> Variant {
        Variant::one_against(&self.tune.game, rules, self.entry.seats(rules), players)
    }

    fn goals_under(&self, rules: &Settings) -> impl Iterator<Item = &TuneGoal> + use<'_> {
        let seats = self.entry.seats(rules);
        self.tune.goals.iter().filter(move |goal| goal.applies(&self.entry.spec, seats))
    }

    /// The total miss of the goals that have been measured.
    fn miss(&self, rules: &Settings, measured: &Measured) -> Estimate {
        let goals = self.goals_under(rules);
        let misses = goals.filter_map(|goal| Some(goal.miss(*measured.get(&goal.metric)?)));
        total(misses.chain(self.stall_limit.map(|limit| limit.miss(measured))))
    }

    fn adapted(&self, rules: &Settings) -> Result<&Player> {
        let Some(rounds) = self.rounds else { return Ok(&self.players[0]) };
        adapt::adapted(self.executor, self.entry, rules, &self.players, self.tune.sampling, rounds)
    }

    fn is_of_the_table(&self, goal: &TuneGoal) -> bool {
        goal.metric != Metric::Skill && goal.item(&self.entry.spec).is_none()
    }

    /// The miss of each candidate, or `None` if it has no exact answer. Measuring stops once a miss
    /// is sure to pass `cutoff`. `players` caches the player that suits each candidate and setting.
    pub fn misses(
        &self,
        points: &[GridPoint],
        players: &mut BTreeMap<(GridPoint, usize), Player>,
        sampling: Sampling,
        cutoff: f64,
    ) -> Result<Vec<Option<Estimate>>> {
        let settings = |point| self.tune.settings_with(&self.tune.space.changes(point));
        let rules: Vec<Settings> =
            points.iter().flat_map(settings).map(|(_, rules)| rules).collect();
        let ending = self.stall_limit.map(StallLimit::goal);
        let solved = match self.level {
            Level::Best => {
                let entry = self.entry;
                let goals = &[&self.tune.goals, ending.as_slice()].concat();
                let optimal = &self.players[0];
                self.executor.solve_each(&rules, |rules, solver| {
                    solve_briefly(entry, rules, optimal, goals, cutoff, solver)
                })
            }
            Level::Learned | Level::Simple => rules.iter().map(|_| Ok(Measured::new())).collect(),
        };
        let each = rules.len() / points.len();
        let mut misses = vec![Some(Estimate::exact(0.0)); points.len()];
        for (place, (rules, solved)) in rules.iter().zip(solved).enumerate() {
            let Some(so_far) = misses[place / each].filter(|miss| miss.low <= cutoff) else {
                continue;
            };
            let player = match players.entry((points[place / each].clone(), place % each)) {
                btree_map::Entry::Occupied(known) => known.into_mut(),
                btree_map::Entry::Vacant(new) => new.insert(self.for_search(rules)?),
            };
            let mut measured = match solved {
                Err(error) if error.is_inexact() => {
                    misses[place / each] = None;
                    continue;
                }
                solved => solved?,
            };
            for goal in self.goals_under(rules).chain(&ending) {
                if so_far.low + self.miss(rules, &measured).low <= cutoff {
                    self.complete(&mut measured, goal, (rules, player), sampling)?;
                }
            }
            misses[place / each] = Some(total([so_far, self.miss(rules, &measured)]));
        }
        Ok(misses)
    }

    /// Samples the goal's figure if it is not there yet.
    fn complete(
        &self,
        measured: &mut Measured,
        goal: &TuneGoal,
        (rules, player): (&Settings, &Player),
        sampling: Sampling,
    ) -> Result<()> {
        if !measured.contains_key(&goal.metric) {
            for (metric, figure) in self.sample(goal, rules, player, sampling)? {
                measured.entry(metric).or_insert(figure);
            }
        }
        Ok(())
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
        let item = goal.item(&self.entry.spec);
        if let Some(item) = item.filter(|_| self.level == Level::Learned) {
            let seats = self.entry.seats(rules);
            if seats > 1 && self.entry.spec.items[item].is_for_sale(rules) {
                let table = worth::table(self.entry, rules, item, [player; 2]);
                let figures = self.figures(&table, Sampling { scores: false, ..sampling })?;
                let share = Objective::of(&self.entry.spec, seats).figure(&figures);
                measured.insert(goal.metric.clone(), share);
            }
        } else if let Some(item) = item {
            let worth = Worth {
                game: self.tune.game.clone(),
                rules: rules.clone(),
                item,
                prices: Vec::new(),
                thresholds: Thresholds::USUAL,
                only: Some(Level::Simple),
                learner: None,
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
        let game_type = self.entry.spec.game_type;
        let figures =
            |table| self.figures(&self.table(rules, table), Sampling { scores: false, ..sampling });
        let (own, baseline) = match Terms::of(game_type, seats) {
            _ if game_type.payoffs.is_some() => return Ok(None),
            Terms::Table => {
                let baseline = figures([&random; 2])?.win_rate;
                (figures([player; 2])?.win_rate, baseline)
            }
            Terms::Teams => {
                let seats = figures([&random; 2])?.seats;
                let baseline = terms::mean(seats.iter().map(|seat| seat.win_rate));
                (figures([player, &random])?.players[0].win_rate, baseline)
            }
            Terms::Shares | Terms::Payoffs => (
                figures([player, &random])?.players[0].share,
                Some(Estimate::exact(even_share(seats))),
            ),
        };
        Ok(own.zip(baseline).map(|(own, baseline)| audit::reward(own, baseline)))
    }

    /// Measures every goal and side effect of a candidate, on the study's own seed.
    pub fn measure_in_full(&self, changes: Vec<Change>, distance: f64) -> Result<RulesCandidate> {
        let settings = self.tune.settings_with(&changes);
        let figures = self.tune.goals.len() + SideEffect::ALL.len();
        let sampling = self.tune.sampling.shared_by((1 + FINALISTS) * figures * settings.len());
        let measure = |(at, rules)| self.measure_table(at, rules, sampling);
        let tables: Vec<_> = settings.into_iter().map(measure).collect::<Result<_>>()?;
        let outcome = tables.iter().map(MeasuredTable::outcome).fold(RangeVerdict::Pass, Ord::max);
        let miss = total(tables.iter().map(|table| table.miss));
        Ok(RulesCandidate { changes, distance, tables, outcome, miss })
    }

    fn measure_table(
        &self,
        at: Option<Change>,
        rules: Settings,
        sampling: Sampling,
    ) -> Result<MeasuredTable> {
        let goals = &self.tune.goals;
        let solver = &self.executor.solver();
        let with = |games: u64| Sampling { effort: Effort::Games(games.max(1)), ..sampling };
        let player = self.adapted(&rules)?;
        let rivals = (player, &self.tune.players[..]);
        let strength = (self.level == Level::Learned)
            .then(|| learning::judge(self.executor, self.entry, &rules, rivals, sampling))
            .transpose()?;
        let variant = self.table(&rules, [player; 2]);
        let figures = match self.level {
            Level::Best => exact::solve(self.entry, &variant, Entry::LEAST_LEVEL, solver)?.figures,
            Level::Learned | Level::Simple => self.figures(&variant, with(self.games))?,
        };
        let is_a_goal = goals.iter().any(|goal| goal.metric == Metric::Skill);
        let skill =
            self.skill(&rules, player, with(self.games / if is_a_goal { 1 } else { SKILL_PART }))?;
        let mut measured = of_table(&figures);
        let mut assumed = Bounds::new();
        measured.insert(Metric::Skill, skill);
        for goal in self.goals_under(&rules) {
            match goal.item(&self.entry.spec) {
                Some(item) if self.level == Level::Best => {
                    let (solved, settled) = worth::settle(
                        self.entry,
                        &worth::table(self.entry, &rules, item, [player; 2]),
                        solver,
                    )?;
                    let objective = Objective::of(&self.entry.spec, self.entry.seats(&rules));
                    measured.insert(goal.metric.clone(), objective.figure(&solved.figures));
                    if !settled && assumed.is_empty() {
                        assumed = solved.figures.bounds;
                    }
                }
                None if self.level != Level::Best => {}
                // The solver does not give every figure, but its players can be sampled.
                _ => self.complete(&mut measured, goal, (&rules, player), with(self.games))?,
            }
        }
        if goals.iter().any(|goal| self.is_of_the_table(goal)) && !figures.bounds.is_empty() {
            assumed = figures.bounds.clone();
        }
        let estimates: Vec<_> =
            goals.iter().map(|goal| *measured.entry(goal.metric.clone()).or_default()).collect();
        let sides = Objective::of(&self.entry.spec, variant.players.len()).sides;
        let real_choice = Thresholds::USUAL.real_choice * even_share(sides);
        let is_untested = |goal: &&TuneGoal| {
            strength.is_some()
                && goal.item(&self.entry.spec).is_some()
                && measured[&goal.metric].is_some_and(|share| share.low < real_choice)
        };
        let untested =
            Vec::from_iter(goals.iter().filter(is_untested).map(|goal| goal.metric.clone()));
        let outcome = |(goal, &estimate): (&TuneGoal, _)| {
            let outcome = goal.range.outcome(estimate);
            let stands = strength.as_ref().is_none_or(|strength| match outcome {
                _ if untested.contains(&goal.metric) => false,
                RangeVerdict::Fail => strength.can_show_a_flaw(),
                _ => strength.is_sound(),
            });
            goal.applies(&self.entry.spec, variant.players.len()).then_some(if stands {
                outcome
            } else {
                RangeVerdict::Undecided
            })
        };
        let outcomes = goals.iter().zip(&estimates).map(outcome).collect();
        let miss = self.miss(&rules, &measured);
        Ok(MeasuredTable {
            at,
            variant,
            figures,
            estimates,
            outcomes,
            miss,
            skill,
            assumed,
            strength,
            untested,
        })
    }
}

pub fn total(misses: impl IntoIterator<Item = Estimate>) -> Estimate {
    misses.into_iter().fold(Estimate::exact(0.0), |sum, miss| sum.minus(miss.negated()))
}
