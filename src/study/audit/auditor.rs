//! What the checks share: the budget, the levels of play, and the games played at each.
//!
//! The budget is counted in games between ordinary players, and never in seconds, so an audit
//! gives the same findings on any machine.

use std::cell::OnceCell;

use super::SkipReason;
use super::finding::ExampleGame;
use super::level::MeasuredLevel;
use super::{Audit, CHECKS};
use crate::catalogue::{Entry, Player, Variant};
use crate::engine::inspection::{Appraiser, Inspection, Lens};
use crate::engine::{Joint, Measure, Played, Tally};
use crate::error::{Error, Result};
use crate::executor::{Batch, Executor};
use crate::game::Sides;
use crate::input::numbers::round_down;
use crate::lab::objective::{Advantage, Objective, Scale, Yardstick};
use crate::lab::sampling::Trainings;
use crate::lab::strength::{LearnerStrength, search_cost};
use crate::lab::{Effort, Lab, Level, Panel, Sampling, exact};
use crate::measure::figures::{Figures, part};
use crate::measure::sample::Sample;
use crate::script::is_script;
use crate::stats::Estimate;

/// A matchup with a search may cost this many budgets.
const BUDGETS_FOR_A_SEARCH: f64 = 2.0;
/// Fewer games than this are not worth playing.
pub const FEWEST_GAMES: u64 = 30;
const MOST_SEARCH_GAMES: u64 = 10_000;
/// One sample of learned play may take as long as this many budgets.
const BUDGETS_FOR_A_LEARNER: f64 = 10.0;
/// A learner makes about this many choices in the time that a game's usual number of games takes.
const LEARNED_CHOICES: f64 = 200_000.0;
/// An example of a flaw is sought among this many games.
const EXAMPLES: u64 = 200;

#[derive(Clone)]
pub struct Auditor<'a> {
    pub audit: &'a Audit,
    pub lab: Lab<'a>,
    pub executor: &'a Executor<'a>,
    pub entry: &'a Entry,
    pub seats: usize,
    /// Counted in games between ordinary players.
    pub budget: u64,
    pub ordinary: &'a Player,
    pub random: Player,
    random_level: OnceCell<MeasuredLevel>,
    simple_level: OnceCell<MeasuredLevel>,
    first_look: OnceCell<Inspected>,
    scale: OnceCell<Scale>,
    best: OnceCell<Result<Player>>,
    levels: OnceCell<Vec<MeasuredLevel>>,
    /// That of learned play, once a check has needed one.
    pub panel: OnceCell<Panel>,
}

/// Games that were watched through a lens.
#[derive(Clone)]
pub struct Inspected {
    pub all: Joint,
    /// The games of each training. A command can replay those of the first.
    pub trainings: Trainings,
}

impl Inspected {
    /// A figure of all the games, with an interval that holds that of each training.
    pub fn figure(
        &self,
        figure: impl Fn(&Tally, &Inspection) -> Option<Estimate>,
    ) -> Option<Estimate> {
        let of = |joint: &Joint| figure(&joint.tallies[0], &joint.inspection);
        Some(self.trainings.separate().filter_map(of).fold(of(&self.all)?, Estimate::covering))
    }

    /// The decisions in a turn.
    pub fn decisions_per_turn(&self) -> f64 {
        let turns = self.all.tallies[0].sums(Measure::Turns).sum as f64;
        self.all.inspection.choices.decisions as f64 / turns.max(1.0)
    }
}

pub fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// A script gets less, as searches and playouts run it a step at a time, which is much slower.
fn usual_budget(entry: &Entry, ordinary: &Player) -> u64 {
    let games = entry.usual_games(std::slice::from_ref(ordinary));
    if is_script(&entry.spec.name) { round_down(games / 4) } else { games }
}

impl<'a> Auditor<'a> {
    pub fn new(audit: &'a Audit, executor: &'a Executor<'a>) -> Result<Self> {
        let lab = Lab::new(executor, &audit.game, &audit.rules, audit.sampling)?;
        let entry = lab.entry;
        let ordinary = &audit.players[0];
        let budget = match audit.sampling.effort {
            Effort::Games(games) => games,
            _ => usual_budget(entry, ordinary),
        };
        Ok(Self {
            audit,
            lab,
            executor,
            entry,
            seats: entry.seats(&audit.rules),
            budget,
            ordinary,
            random: entry.player("random")?,
            random_level: OnceCell::new(),
            simple_level: OnceCell::new(),
            first_look: OnceCell::new(),
            scale: OnceCell::new(),
            best: OnceCell::new(),
            levels: OnceCell::new(),
            panel: OnceCell::new(),
        })
    }

    /// The same audit with the panel's weaker learner, and a part of the budget.
    pub fn with_weaker_learner(&self) -> Result<Option<Self>> {
        let Some((panel, weaker)) =
            self.panel.get().and_then(|panel| Some((panel, panel.weaker()?)))
        else {
            return Ok(None);
        };
        let mut auditor = Self {
            budget: self.budget / LearnerStrength::RECHECK,
            panel: Panel { player: weaker.clone(), ..panel.clone() }.into(),
            ..self.clone()
        };
        if let Some(mut levels) = auditor.levels.take() {
            for level in levels.iter_mut().filter(|level| level.is_learned()) {
                *level = auditor.sample_level(
                    Level::Learned,
                    weaker,
                    auditor.budget.max(FEWEST_GAMES),
                )?;
            }
            auditor.levels = levels.into();
        }
        Ok(Some(auditor))
    }

    /// No more games than fit the time for one sample, where a learner plays and each game costs `game_cost`.
    fn affordable(&self, variant: &Variant, games: u64, game_cost: f64) -> u64 {
        let Some(strength) =
            self.panel.get().and_then(Panel::learner).filter(|_| variant.is_learned())
        else {
            return games;
        };
        let cost =
            1.0 + strength.decisions * self.entry.spec.default_games as f64 / LEARNED_CHOICES;
        let most = BUDGETS_FOR_A_LEARNER
            * self.budget.max(usual_budget(self.entry, self.ordinary)) as f64
            / (cost * game_cost);
        games.min(round_down(most as u64).max(FEWEST_GAMES))
    }

    pub fn threshold(&self, name: &str) -> f64 {
        self.audit.thresholds.decimal(name)
    }

    /// How players are judged. Seats that only ever win together are taken for teams.
    pub fn objective(&self) -> Result<Objective> {
        let declared = Objective::of(&self.entry.spec, self.seats);
        let may_hide_teams = self.seats > 2 && self.entry.spec.game_type.beyond_shares().is_none();
        if may_hide_teams && !self.simple_level()?.figures.partners.is_empty() {
            return Ok(Objective { yardstick: Yardstick::WinRate, ..declared });
        }
        Ok(declared)
    }

    pub fn scale(&self) -> Result<Scale> {
        let usual_games =
            || self.sample(&self.varied_matchup()?, self.sampling(self.part_of_budget(10), 1));
        once(&self.scale, || self.objective()?.scale(usual_games)).copied()
    }

    /// Why nobody has a rival here, if that is so.
    pub fn why_no_rival(&self) -> Option<SkipReason> {
        match self.entry.spec.game_type.sides {
            _ if self.seats == 1 => Some(SkipReason::OneSeat),
            Sides::Cooperative => Some(SkipReason::Cooperative),
            _ => None,
        }
    }

    /// The advantage at the first table, where the second is the one without the player.
    pub fn advantage(&self, tables: [&Variant; 2], sampling: Sampling) -> Result<Advantage> {
        self.objective()?.sample(&self.entry.spec, tables, sampling, |variant, sampling| {
            self.sample(variant, sampling)
        })
    }

    /// One of this many equal parts of the budget.
    pub fn part_of_budget(&self, parts: u64) -> u64 {
        round_down(self.budget / parts.max(1)).max(FEWEST_GAMES)
    }

    /// One side against copies of another, under the audited rules.
    pub fn matchup(&self, player: &Player, others: &Player) -> Variant {
        Objective::of(&self.entry.spec, self.seats).variant(
            &self.audit.game,
            &self.audit.rules,
            [player, others],
        )
    }

    /// Whether two games of this matchup can differ.
    pub fn uses_chance(&self, variant: &Variant) -> Result<bool> {
        self.executor.uses_chance(&self.entry.playable(variant).0)
    }

    /// The sampling for one figure of a check that gives this many. All share one confidence.
    pub fn sampling(&self, games: u64, figures: usize) -> Sampling {
        Sampling {
            effort: Effort::Games(games),
            ..self.audit.sampling.shared_by(CHECKS.len() * figures)
        }
    }

    pub fn sample(&self, variant: &Variant, sampling: Sampling) -> Result<Sample> {
        let games = self.affordable(variant, sampling.games(self.executor, variant)?, 1.0);
        self.lab.with(sampling).playing(games).sample(variant)
    }

    /// Plays games and watches them through the lens. Every seat must have the same player.
    pub fn inspect(&self, variant: &Variant, games: u64, lens: Lens) -> Result<Inspected> {
        let game_cost = match lens {
            // A playout plays half a game, on average.
            Lens::Course { playouts } => 1.0 + (self.moments()? * u64::from(playouts) / 2) as f64,
            _ => 1.0,
        };
        let games = self.affordable(variant, games, game_cost);
        let batch =
            Batch::new(vec![self.entry.playable(variant).0], self.audit.sampling.seed, 0..games);
        let trainings = self
            .audit
            .sampling
            .play(self.executor, Batch { lens: Some(lens), game_cost, ..batch })?;
        self.executor.go_on().map(|()| Inspected { all: trainings.joined(), trainings })
    }

    /// The moments of a game at which each side's chance is judged.
    pub fn moments(&self) -> Result<u64> {
        Ok(self.simple_level()?.turns().min(Appraiser::<()>::Playouts(0).moments().into()) as u64)
    }

    /// The first game for which `shows` holds, given its number and how it ended.
    pub fn find_example(
        &self,
        variant: &Variant,
        shows: impl Fn(u64, Played) -> bool,
    ) -> Result<Option<ExampleGame>> {
        let table = self.executor.seat(&self.entry.playable(variant).0)?;
        let played = |game: u64| table.records(self.audit.sampling.seed, game..game + 1).games[0].0;
        Ok((0..EXAMPLES)
            .find(|&game| shows(game, played(game)))
            .map(|game| ExampleGame::new(variant, game)))
    }

    /// The solver's usual `allowance`, in proportion to the budget.
    pub fn outcomes(&self, allowance: u64) -> u64 {
        (allowance as f64 * self.budget as f64 / usual_budget(self.entry, self.ordinary) as f64)
            as u64
    }

    /// The player `optimal`, or why there is none.
    pub fn best(&self) -> Result<Result<&Player, &Error>> {
        // An audit solves its one table for every check, so it waits twice as long as other studies.
        let outcomes = |allowance: u64| self.outcomes(allowance.saturating_mul(2));
        let limits = |allowance| self.lab.limits()(outcomes(allowance)).keeping_values(true);
        let solve = || {
            self.lab
                .best_play(self.audit.level, limits, |optimal| vec![self.matchup(optimal, optimal)])
        };
        Ok(once(&self.best, solve)?.as_ref())
    }

    /// As [`Self::best`], but `None` too in a game with no decisions.
    pub fn best_player(&self) -> Result<Option<&Player>> {
        Ok(if self.entry.spec.has_no_decisions { None } else { self.best()?.ok() })
    }

    fn sample_level(&self, level: Level, player: &Player, games: u64) -> Result<MeasuredLevel> {
        self.sample_table(level, self.matchup(player, player), games)
    }

    pub fn sample_table(
        &self,
        level: Level,
        variant: Variant,
        games: u64,
    ) -> Result<MeasuredLevel> {
        /// Four levels, with the seats, draws, unfinished games and two lengths of each.
        const FIGURES: usize = 24;
        let sides = self.entry.spec.teams.len() + self.entry.spec.factions.len();
        let sampling = self.sampling(games, FIGURES + 4 * sides);
        let sample = self.sample(&variant, sampling)?;
        let figures =
            Figures::sampled(&self.entry.spec, &variant, Vec::new(), sampling.seed, &sample);
        Ok(MeasuredLevel { level, variant, figures, is_one_game: sample.exact })
    }

    /// The exact figures of best play, or a sample if the solver cannot give them.
    fn best_level(&self, best: &Player) -> Result<MeasuredLevel> {
        let level = Level::Best;
        let variant = self.matchup(best, best);
        let is_one_game = !self.uses_chance(&variant)?;
        match exact::solve(self.entry, &variant, Entry::LEAST_LEVEL, &self.executor.solver()) {
            Ok(solved) => {
                Ok(MeasuredLevel { level, variant, figures: solved.figures, is_one_game })
            }
            Err(error) if error.is_inexact() => self.sample_level(level, best, self.budget),
            Err(error) => Err(error),
        }
    }

    pub fn simple_level(&self) -> Result<&MeasuredLevel> {
        once(&self.simple_level, || self.sample_level(Level::Simple, self.ordinary, self.budget))
    }

    pub fn random_level(&self) -> Result<&MeasuredLevel> {
        let games = self.part_of_budget(20);
        once(&self.random_level, || self.sample_level(Level::Random, &self.random, games))
    }

    /// The ordinary players or, if they only ever play one game, `random`.
    pub fn varied_matchup(&self) -> Result<Variant> {
        let player = if self.simple_level()?.is_one_game { &self.random } else { self.ordinary };
        Ok(self.matchup(player, player))
    }

    /// A few varied games, watched to see what kind of game it is.
    pub fn first_look(&self) -> Result<&Inspected> {
        once(&self.first_look, || {
            self.inspect(&self.varied_matchup()?, FEWEST_GAMES, Lens::Choices)
        })
    }

    /// A search, and how many of its games fit the budget if each lasts `turns` and this many
    /// seats search. `None` if that is too few.
    pub fn search(
        &self,
        iterations: u32,
        searchers: usize,
        turns: f64,
    ) -> Result<Option<(Player, u64)>> {
        let per_turn = self.first_look()?.decisions_per_turn();
        let decisions = per_turn * turns * searchers as f64 / self.seats as f64;
        let cost = search_cost(iterations, decisions, turns) / self.simple_level()?.turns();
        let games = round_down((BUDGETS_FOR_A_SEARCH * self.budget as f64 / cost) as u64);
        let player = self.entry.player(&format!("mcts:iterations={iterations}"))?;
        Ok((games >= FEWEST_GAMES).then_some((player, games.min(MOST_SEARCH_GAMES))))
    }

    /// The strongest search that fits the budget at every seat, and how many games it gets.
    pub fn search_at_every_seat(&self) -> Result<Option<(Player, u64)>> {
        // A search with no hope left moves at random, so its games can last as long as `random`'s.
        let turns = self.simple_level()?.turns().max(self.random_level()?.turns());
        for iterations in [1000, 300, 100] {
            match self.search(iterations, self.seats, turns)? {
                Some((player, games)) if games >= 5 * FEWEST_GAMES => {
                    return Ok(Some((player, games)));
                }
                _ => {}
            }
        }
        let panel = self.panel.get().filter(|panel| panel.level == Level::Search);
        Ok(panel.map(|panel| {
            (panel.player.clone(), round_down(panel.most_games / 4).min(MOST_SEARCH_GAMES))
        }))
    }

    /// Every level that fits the budget, from the weakest play to the strongest.
    pub fn levels(&self) -> Result<&[MeasuredLevel]> {
        let play = || {
            let simple = self.simple_level()?.clone();
            if self.entry.spec.has_no_decisions {
                return Ok(vec![simple]);
            }
            // The learner is tested first, as a search may take its place.
            let (learner, mut levels) = (self.learner_for_best()?, Vec::new());
            if *self.ordinary != self.random {
                levels.push(self.random_level()?.clone());
            }
            levels.push(simple);
            if let Some((search, games)) = self.search_at_every_seat()? {
                levels.push(self.sample_level(Level::Search, &search, games)?);
            }
            if let Some(best) = self.best_player()? {
                levels.push(self.best_level(best)?);
            }
            if let Some(learner) = learner {
                levels.push(self.sample_level(Level::Learned, learner, self.budget)?);
            }
            Ok(levels)
        };
        Ok(once(&self.levels, play)?)
    }

    /// The [`Self::levels`], if a check has needed them.
    pub fn measured_levels(&self) -> Option<&[MeasuredLevel]> {
        self.levels.get().map(Vec::as_slice)
    }

    /// The levels that say something of the game, and not just of the players. Best or learned play is
    /// first, then ordinary play, as a search is not always the stronger. With none, it is the weakest alone.
    pub fn informative_levels(&self) -> Result<Vec<&MeasuredLevel>> {
        let levels = self.levels()?;
        let is_informative = |level: &&MeasuredLevel| {
            let has_unfinished = part(level.figures.unfinished_rate) > 0.0;
            !self.is_random(&level.variant)
                && (level.is_best() || !level.is_one_game || has_unfinished)
        };
        let mut informative: Vec<&MeasuredLevel> =
            levels.iter().rev().filter(is_informative).collect();
        informative.sort_by_key(|level| level.level == Level::Search);
        Ok(if informative.is_empty() { vec![&levels[0]] } else { informative })
    }
}
