//! What the checks share: the budget, the levels of play, and the games played at each.
//!
//! The budget is counted in games between ordinary players, and never in seconds, so an audit
//! gives the same findings on any machine.

use std::cell::{OnceCell, RefCell};

use super::SkipReason;
use super::finding::ExampleGame;
use super::level::{MeasuredLevel, Strength};
use super::{Audit, CHECKS};
use crate::catalogue::{Entry, Player, Variant};
use crate::engine::inspection::{Inspection, Lens};
use crate::engine::{Joint, Measure, Played, Tally};
use crate::error::{Error, Result};
use crate::executor::{Batch, Executor, minutes_to_tell};
use crate::game::Sides;
use crate::input::numbers::round_down;
use crate::lab::Level;
use crate::lab::objective::{Advantage, Objective, Scale, Yardstick};
use crate::lab::sampling::Trainings;
use crate::lab::strength::LearnerStrength;
use crate::lab::{Effort, Sampling, exact};
use crate::measure::figures::{Figures, part};
use crate::measure::sample::Sample;
use crate::script::is_script;
use crate::solve::Limits;
use crate::stats::Estimate;

/// A matchup with a search may cost this many budgets.
const BUDGETS_FOR_A_SEARCH: f64 = 2.0;
/// Fewer games than this are not worth playing.
pub const FEWEST_GAMES: u64 = 30;
const MOST_SEARCH_GAMES: u64 = 10_000;
/// Under the usual budget, the solver gets about this long for the game itself.
pub const SOLVER_SECONDS: u64 = 20;
/// An example of a flaw is sought among this many games.
const EXAMPLES: u64 = 200;

pub struct Auditor<'a> {
    pub audit: &'a Audit,
    pub executor: &'a Executor<'a>,
    pub entry: &'a Entry,
    pub seats: usize,
    /// Counted in games between ordinary players.
    pub budget: u64,
    pub ordinary: &'a Player,
    pub random: Player,
    /// The progress label of the check that is running.
    label: RefCell<String>,
    random_level: OnceCell<MeasuredLevel>,
    simple_level: OnceCell<MeasuredLevel>,
    first_look: OnceCell<Inspected>,
    scale: OnceCell<Scale>,
    best: OnceCell<Result<Player>>,
    levels: OnceCell<Vec<MeasuredLevel>>,
    pub strength: OnceCell<LearnerStrength>,
}

/// Games that were watched through a lens.
pub struct Inspected {
    pub all: Joint,
    /// Those of each training. A command can replay the first's.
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
        let entry = executor.catalogue.game(&audit.game)?;
        let ordinary = &audit.players[0];
        let budget = match audit.sampling.effort {
            Effort::Games(games) => games,
            _ => usual_budget(entry, ordinary),
        };
        Ok(Self {
            audit,
            executor,
            entry,
            seats: entry.seats(&audit.rules),
            budget,
            ordinary,
            random: entry.player("random")?,
            label: RefCell::default(),
            random_level: OnceCell::new(),
            simple_level: OnceCell::new(),
            first_look: OnceCell::new(),
            scale: OnceCell::new(),
            best: OnceCell::new(),
            levels: OnceCell::new(),
            strength: OnceCell::new(),
        })
    }

    /// Tells whoever waits how long it may take. The usual budget is sized to that time.
    pub fn announce(&self) {
        const USUAL_CORE_SECONDS: f64 = 100.0;
        let part = self.budget as f64 / usual_budget(self.entry, self.ordinary).max(1) as f64;
        let checks = self.audit.checks.len() as f64 / CHECKS.len() as f64;
        let seconds = USUAL_CORE_SECONDS * part * checks / self.executor.limits.threads as f64;
        if let Some(minutes) = minutes_to_tell(seconds) {
            self.executor
                .progress
                .note(&format!("This takes up to about {minutes} min, besides any training."));
        }
    }

    pub fn begin(&self, label: String) {
        self.executor.progress.stage(&label, None);
        self.label.replace(label);
    }

    pub fn label(&self) -> String {
        self.label.borrow().clone()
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
        let variant = self.entry.playable(variant).0;
        self.executor.progress.stage(&self.label(), Some(sampling.games(self.executor, &variant)?));
        let sample = sampling.sample(self.executor, &variant, &[Measure::PlayerPoints(0)])?;
        self.executor.go_on().map(|()| sample)
    }

    /// Plays games and watches them through the lens. Every seat must have the same player.
    pub fn inspect(&self, variant: &Variant, games: u64, lens: Lens) -> Result<Inspected> {
        self.executor.progress.stage(&self.label(), Some(games));
        let batch =
            Batch::new(vec![self.entry.playable(variant).0], self.audit.sampling.seed, 0..games);
        let trainings =
            self.audit.sampling.play(self.executor, Batch { lens: Some(lens), ..batch })?;
        self.executor.go_on().map(|()| Inspected { all: trainings.joined(), trainings })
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

    /// What a solve may use, given this many seconds under the usual budget.
    pub fn limits(&self, seconds: u64) -> Limits {
        let usual = usual_budget(self.entry, self.ordinary);
        let outcomes_weighed =
            (seconds * self.entry.solver_pace) as f64 * self.budget as f64 / usual as f64;
        self.executor.limits.weighing_at_most(outcomes_weighed as u64)
    }

    /// The player `optimal`, or why there is none.
    pub fn best(&self) -> Result<Result<&Player, &Error>> {
        let solve = || {
            let is_asked = match self.audit.level {
                Some(Level::Learned | Level::Simple) => {
                    return Ok(Err(Error::unsolvable("another level was asked for")));
                }
                level => level.is_some(),
            };
            self.executor.progress.stage(&format!("{}, solving", self.label()), None);
            let optimal = self.entry.player("optimal")?;
            let variant = self.entry.playable(&self.matchup(&optimal, &optimal)).0;
            let limits = if is_asked {
                self.executor.limits.weighing_at_most(u64::MAX)
            } else {
                self.limits(SOLVER_SECONDS)
            };
            match self.entry.seat(&variant, &limits.keeping_values(true)) {
                Err(error) if !error.is_inexact() => Err(error),
                Err(error) if is_asked => Err(Error {
                    cause: format!("best play cannot be solved here, as {}", error.cause),
                    ..error
                }
                .fix("`--level learned` or `--level simple` gives an estimate.")),
                seated => Ok(seated.map(|_| optimal)),
            }
        };
        Ok(once(&self.best, solve)?.as_ref())
    }

    /// As [`Self::best`], but `None` too in a game with no decisions.
    pub fn best_player(&self) -> Result<Option<&Player>> {
        Ok(if self.entry.spec.has_no_decisions { None } else { self.best()?.ok() })
    }

    fn sample_level(
        &self,
        strength: Strength,
        player: &Player,
        games: u64,
    ) -> Result<MeasuredLevel> {
        /// Four levels, with the seats, draws, unfinished games and two lengths of each.
        const FIGURES: usize = 24;
        let variant = self.matchup(player, player);
        let sides = self.entry.spec.teams.len() + self.entry.spec.factions.len();
        let sampling = self.sampling(games, FIGURES + 4 * sides);
        let sample = self.sample(&variant, sampling)?;
        let figures =
            Figures::sampled(&self.entry.spec, &variant, Vec::new(), sampling.seed, &sample);
        Ok(MeasuredLevel { strength, variant, figures, is_one_game: sample.exact })
    }

    /// The exact figures of best play, or a sample if the solver cannot give them.
    fn best_level(&self, best: &Player) -> Result<MeasuredLevel> {
        let strength = Strength::Best;
        let variant = self.matchup(best, best);
        let is_one_game = !self.uses_chance(&variant)?;
        match exact::solve(self.entry, &variant, Entry::LEAST_LEVEL, &self.executor.solver()) {
            Ok(solved) => {
                Ok(MeasuredLevel { strength, variant, figures: solved.figures, is_one_game })
            }
            Err(error) if error.is_inexact() => self.sample_level(strength, best, self.budget),
            Err(error) => Err(error),
        }
    }

    pub fn simple_level(&self) -> Result<&MeasuredLevel> {
        once(&self.simple_level, || self.sample_level(Strength::Simple, self.ordinary, self.budget))
    }

    pub fn random_level(&self) -> Result<&MeasuredLevel> {
        let games = self.part_of_budget(20);
        once(&self.random_level, || self.sample_level(Strength::Random, &self.random, games))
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
        // An iteration plays out half a game on average, and its tree costs about four turns more.
        let decisions = (per_turn * turns * searchers as f64 / self.seats as f64).max(1.0);
        let cost =
            decisions * f64::from(iterations) * (turns / 2.0 + 4.0) / self.simple_level()?.turns();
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
        Ok(None)
    }

    /// Every level that fits the budget, from the weakest play to the strongest.
    pub fn levels(&self) -> Result<&[MeasuredLevel]> {
        let play = || {
            let simple = self.simple_level()?.clone();
            if self.entry.spec.has_no_decisions {
                return Ok(vec![simple]);
            }
            let mut levels = Vec::new();
            if *self.ordinary != self.random {
                levels.push(self.random_level()?.clone());
            }
            levels.push(simple);
            if let Some((search, games)) = self.search_at_every_seat()? {
                levels.push(self.sample_level(Strength::Search, &search, games)?);
            }
            if let Some(best) = self.best_player()? {
                levels.push(self.best_level(best)?);
            }
            if let Some(learner) = self.learner_for_best()? {
                levels.push(self.sample_level(Strength::Learned, learner, self.budget)?);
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
        informative.sort_by_key(|level| level.strength == Strength::Search);
        Ok(if informative.is_empty() { vec![&levels[0]] } else { informative })
    }
}
