//! Measures a candidate set of rules, with players who adapt to it.

use super::goal::Measured;
use super::goal::of_table;
use super::goal::total;
use std::collections::{BTreeMap, btree_map};

use super::adapt;
use super::candidate::{MeasuredTable, RulesCandidate, SideEffect};
use super::exact::solve_briefly;
use super::goal::TuneGoal;
use super::question::{NoBestPlay, TuneRules};
use super::stalling::StallLimit;
use crate::catalogue::{Bounds, Change, Entry, Player, Variant};
use crate::error::{Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::{Settings, even_share};
use crate::lab::objective::Objective;
use crate::lab::search::grid::{FINALISTS, spare_games};
use crate::lab::search::space::GridPoint;
use crate::lab::strength::{self, LearnerStrength};
use crate::lab::{Effort, Lab, Panel, Sampling, exact, settling};
use crate::lab::{Level, Thresholds};
use crate::measure::Metric;
use crate::measure::bounds::RangeVerdict;
use crate::measure::figures::Figures;
use crate::measure::terms::{self, Terms};
use crate::stats::Estimate;
use crate::study::worth::{self, Worth};
use crate::study::{Study, audit};

/// A search among candidates needs at least this many games.
const LEAST_GAMES: u64 = 10_000;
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
    /// The tests of a learner that another player beat under today's rules.
    pub dropped: Option<LearnerStrength>,
    /// With none, the search does not look at whether games end.
    pub stall_limit: Option<StallLimit>,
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
            dropped: None,
            stall_limit: None,
        };
        let has_players = !tune.players.is_empty() && tune.learner.is_none();
        if tune.level == Some(Level::Simple)
            || (tune.level.is_none() && (has_players || entry.spec.has_no_decisions))
        {
            return Ok(tuner);
        }
        let lab = tuner.lab(&tune.rules, tune.sampling)?;
        // The last setting is mostly the largest, and so the first to be refused.
        let settings = tune.settings_with(&[]);
        let tables = |optimal: &Player| {
            settings.iter().rev().map(|(_, rules)| tuner.table(rules, [optimal; 2])).collect()
        };
        match lab.best_play(tune.level, lab.limits(), tables)? {
            Ok(optimal) => (tuner.level, tuner.players) = (Level::Best, vec![optimal]),
            Err(_) if tune.level.is_some() => {}
            Err(error) if error.kind == Kind::TooLong => {
                tuner.no_best_play = Some(NoBestPlay::TooSlow)
            }
            Err(error) => tuner.no_best_play = Some(NoBestPlay::Unsolvable(error)),
        }
        if let Some(learner) = tune.learner.as_ref().filter(|_| tuner.level != Level::Best) {
            executor.budget.plan(Panel::cost_of_a_learner());
            let panel = tuner.lab(&settings[0].1, tune.sampling)?.learned_play(
                learner,
                &tune.players,
                tune.level,
                LEAST_GAMES,
            )?;
            if matches!(panel.level, Level::Learned | Level::Search) {
                (tuner.level, tuner.players) = (panel.level, vec![panel.player]);
                if tune.sampling.effort == Effort::Usual {
                    tuner.games = entry.usual_games(&tuner.players);
                }
            }
            tuner.dropped = panel.strength.filter(|strength| strength.is_dropped);
        }
        Ok(tuner)
    }

    fn lab<'b>(&'b self, rules: &'b Settings, sampling: Sampling) -> Result<Lab<'b>> {
        Lab::new(self.executor, &self.tune.game, rules, sampling)
    }

    /// What one candidate costs over all settings, with this part of a finalist's games and this part of
    /// a training for each table.
    pub fn cost(&self, games: f64, training: f64) -> Cost {
        let items =
            self.tune.goals.iter().filter(|goal| goal.item(&self.entry.spec).is_some()).count();
        let table = self.table(&self.tune.rules, [&self.players[0]; 2]);
        let playing = Cost::of_a_game(&table) * (games * self.games as f64);
        let each = match self.level {
            Level::Best => Cost::solves(1),
            Level::Learned => playing + Cost::trainings(training),
            _ => playing,
        };
        each * (self.tune.settings_with(&[]).len() * (1 + items)) as f64
    }

    /// The player of a candidate in the search, which cannot afford a whole training for each.
    fn for_search(&self, rules: &Settings) -> Result<Player> {
        let player = self.adapted(rules)?;
        match self.level {
            Level::Learned => self.entry.player(&player.retyped(["adapt=briefly".into()])),
            _ => Ok(player.clone()),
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
            _ => rules.iter().map(|_| Ok(Measured::new())).collect(),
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
                    self.complete(&mut measured, goal, rules, player, sampling)?;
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
        rules: &Settings,
        player: &Player,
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
        self.lab(&variant.rules, sampling)?.figures(variant)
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
        if let Some(item) = item.filter(|_| matches!(self.level, Level::Learned | Level::Search)) {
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
        let mut strength = None;
        if self.level == Level::Learned {
            let learner = LearnerStrength::test(
                &self.lab(&rules, sampling)?,
                player,
                &self.tune.players,
                None,
            )?;
            strength.insert(learner).measure_progress(&self.lab(&rules, sampling)?, None)?;
        }
        let variant = self.table(&rules, [player; 2]);
        let figures = match self.level {
            Level::Best => exact::solve(self.entry, &variant, Entry::LEAST_LEVEL, solver)?.figures,
            _ => self.figures(&variant, with(self.games))?,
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
                    let (solved, settled) = settling::settle(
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
                _ => self.complete(&mut measured, goal, &rules, player, with(self.games))?,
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
        let mut weaker = Measured::new();
        if let Some(strength) = &strength {
            let recheck = with(self.games / LearnerStrength::RECHECK);
            for goal in self.goals_under(&rules).filter(|goal| goal.metric != Metric::Skill) {
                self.complete(&mut weaker, goal, &rules, &strength.progress.others, recheck)?;
            }
        }
        let is_doubted = strength.as_ref().is_some_and(|strength| strength.doubt().is_some());
        let moves = |goal: &&TuneGoal| {
            let weaker = weaker.get(&goal.metric).copied().flatten();
            strength::moves(measured[&goal.metric], weaker, |figure| {
                goal.range.outcome(Some(figure))
            })
        };
        let moving = Vec::from_iter(goals.iter().filter(moves).map(|goal| goal.metric.clone()));
        let outcome = |(goal, &estimate): (&TuneGoal, _)| {
            let is_open =
                is_doubted || untested.contains(&goal.metric) || moving.contains(&goal.metric);
            let outcome =
                if is_open { RangeVerdict::Undecided } else { goal.range.outcome(estimate) };
            goal.applies(&self.entry.spec, variant.players.len()).then_some(outcome)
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
            moving,
        })
    }
}
