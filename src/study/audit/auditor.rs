//! What the checks share: the budget, the levels of play, and the games played at each.
//!
//! The budget is counted in games between ordinary players, and never in seconds, so an audit
//! gives the same findings on any machine.

use std::cell::{OnceCell, RefCell};

use super::{Audit, CHECKS};
use crate::catalogue::{Entry, Player, Variant};
use crate::error::{Error, Result};
use crate::executor::{Batch, Executor};
use crate::input::numbers::round_down;
use crate::measure::data::Place;
use crate::measure::figures::{Figures, part};
use crate::measure::sample::Sample;
use crate::script::is_script;
use crate::sim::inspection::{Inspection, Lens};
use crate::sim::{Measure, Played, Tally};
use crate::solve::Limits;
use crate::study::{Effort, Sampling, exact};

/// A matchup with a search may cost this many budgets.
const BUDGETS_FOR_A_SEARCH: f64 = 2.0;
/// The fewest games worth playing, and the most that a search is given.
pub const FEWEST_GAMES: u64 = 30;
const MOST_SEARCH_GAMES: u64 = 10_000;
/// Under the usual budget, the solver gets about this long for the game itself.
pub const SOLVER_SECONDS: u64 = 20;
/// A game that shows a flaw is sought among this many.
const EXAMPLES: u64 = 200;

/// A table of one kind of player.
#[derive(Clone)]
pub struct Level {
    /// As targets name it.
    pub name: &'static str,
    pub variant: Variant,
    pub figures: Figures,
    /// Every game at this table is the same game.
    pub is_one_game: bool,
}

impl Level {
    pub fn place(&self) -> Place {
        Place::default().with("level", self.name)
    }

    pub fn is_best(&self) -> bool {
        self.variant.is_solved()
    }

    pub fn turns(&self) -> f64 {
        self.figures
            .turns
            .mean
            .map_or(self.variant.rules.max_turns().into(), |mean| mean.value.max(1.0))
    }
}

pub struct Auditor<'a> {
    pub audit: &'a Audit,
    pub executor: &'a Executor<'a>,
    pub entry: &'a Entry,
    pub seats: usize,
    /// In games between ordinary players.
    pub budget: u64,
    pub ordinary: &'a Player,
    pub random: Player,
    doing: RefCell<String>,
    aimless: OnceCell<Level>,
    simple: OnceCell<Level>,
    decisions_per_turn: OnceCell<f64>,
    best: OnceCell<Result<Player>>,
    levels: OnceCell<Vec<Level>>,
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// A script is several times slower a step at a time, as searches and playouts take it.
fn usual_budget(entry: &Entry, ordinary: &Player) -> u64 {
    let games = entry.usual_games(std::slice::from_ref(ordinary));
    if is_script(&entry.spec.name) { round_down(games / 4) } else { games }
}

impl<'a> Auditor<'a> {
    pub fn new(audit: &'a Audit, executor: &'a Executor<'a>) -> Result<Self> {
        let (entry, ordinary) = (executor.catalogue.game(&audit.game)?, &audit.players[0]);
        let budget = match audit.sampling.effort {
            Effort::Games(games) => games,
            _ => usual_budget(entry, ordinary),
        };
        let (doing, aimless, simple, decisions_per_turn, best, levels) = Default::default();
        let (seats, random) = (entry.seats(&audit.rules), entry.player("random")?);
        Ok(Self {
            audit,
            executor,
            entry,
            seats,
            budget,
            ordinary,
            random,
            doing,
            aimless,
            simple,
            decisions_per_turn,
            best,
            levels,
        })
    }

    pub fn begin(&self, doing: String) {
        self.executor.progress.stage(&doing, None);
        self.doing.replace(doing);
    }

    pub fn doing(&self) -> String {
        self.doing.borrow().clone()
    }

    pub fn threshold(&self, name: &str) -> f64 {
        self.audit.thresholds.decimal(name)
    }

    pub fn even(&self) -> f64 {
        1.0 / self.seats as f64
    }

    /// One of this many equal parts of the budget.
    pub fn part_of_budget(&self, parts: u64) -> u64 {
        round_down(self.budget / parts.max(1)).max(FEWEST_GAMES)
    }

    pub fn table(&self, player: &Player, others: &Player) -> Variant {
        Variant::one_against(&self.audit.game, &self.audit.rules, self.seats, [player, others])
    }

    /// The command that asks another study about the rules under audit.
    pub fn command(&self, study: &str) -> String {
        let usual = self.entry.player(self.entry.default_player()).unwrap_or(self.random.clone());
        self.entry.command(study, &self.table(&usual, &usual))
    }

    /// For one of this many figures of a check.
    pub fn sampling(&self, games: u64, figures: usize) -> Sampling {
        Sampling {
            effort: Effort::Games(games),
            ..self.audit.sampling.shared_by(CHECKS.len() * figures)
        }
    }

    pub fn sample(&self, variant: &Variant, sampling: Sampling) -> Result<Sample> {
        let variant = self.entry.playable(variant).0;
        self.executor.progress.stage(&self.doing(), Some(sampling.games(self.executor, &variant)?));
        let sample = sampling.sample(self.executor, &variant, &[Measure::PlayerPoints(0)])?;
        self.executor.go_on().map(|()| sample)
    }

    /// At a table of one kind of player.
    pub fn inspect(
        &self,
        variant: &Variant,
        games: u64,
        lens: Lens,
    ) -> Result<(Tally, Inspection)> {
        self.executor.progress.stage(&self.doing(), Some(games));
        let batch =
            Batch::new(vec![self.entry.playable(variant).0], self.audit.sampling.seed, 0..games);
        let mut joint = self.executor.play(&Batch { lens: Some(lens), ..batch })?;
        self.executor.go_on().map(|()| (joint.tallies.remove(0), joint.inspection))
    }

    pub fn replay(&self, variant: &Variant, game: u64) -> String {
        self.entry.replay_command(variant, self.audit.sampling.seed, game)
    }

    /// The command that replays the first game of which this holds, given the game's number too.
    pub fn example(
        &self,
        variant: &Variant,
        shows: impl Fn(u64, Played) -> bool,
    ) -> Result<Option<String>> {
        let table = self.executor.seat(&self.entry.playable(variant).0)?;
        let played =
            |game: u64| table.write_up(self.audit.sampling.seed, game..game + 1).games[0].0;
        Ok((0..EXAMPLES)
            .find(|&game| shows(game, played(game)))
            .map(|game| self.replay(variant, game)))
    }

    /// What a solve may use, given this many seconds under the usual budget.
    pub fn limits(&self, seconds: u64) -> Limits {
        let usual = usual_budget(self.entry, self.ordinary);
        let ways = (seconds * self.entry.solver_pace) as f64 * self.budget as f64 / usual as f64;
        self.executor.limits.weighing_at_most(ways as u64)
    }

    /// The player `optimal`, or why there is none.
    pub fn best(&self) -> Result<Result<&Player, &Error>> {
        let solve = || {
            self.executor.progress.stage(&format!("{}, solving", self.doing()), None);
            let optimal = self.entry.player("optimal")?;
            let variant = self.entry.playable(&self.table(&optimal, &optimal)).0;
            match self.entry.seat(&variant, &self.limits(SOLVER_SECONDS).keeping_values(true)) {
                Err(error) if !error.is_inexact() => Err(error),
                seated => Ok(seated.map(|_| optimal)),
            }
        };
        Ok(once(&self.best, solve)?.as_ref())
    }

    /// As [`Self::best`], but `None` too in a game with no decisions.
    pub fn best_player(&self) -> Result<Option<&Player>> {
        Ok(if self.entry.spec.has_no_decisions { None } else { self.best()?.ok() })
    }

    fn sampled(&self, name: &'static str, player: &Player, games: u64) -> Result<Level> {
        /// Four levels, with the seats, draws, unfinished games and two lengths of each.
        const FIGURES: usize = 24;
        let (variant, sampling) = (self.table(player, player), self.sampling(games, FIGURES));
        let sample = self.sample(&variant, sampling)?;
        let figures =
            Figures::sampled(&self.entry.spec, &variant, Vec::new(), sampling.seed, &sample);
        Ok(Level { name, variant, figures, is_one_game: sample.exact })
    }

    pub fn simple(&self) -> Result<&Level> {
        once(&self.simple, || self.sampled("simple", self.ordinary, self.budget))
    }

    pub fn aimless(&self) -> Result<&Level> {
        once(&self.aimless, || self.sampled("random", &self.random, self.part_of_budget(20)))
    }

    /// The ordinary players or, if they only ever play one game, `random`.
    pub fn varied(&self) -> Result<Variant> {
        let player = if self.simple()?.is_one_game { &self.random } else { self.ordinary };
        Ok(self.table(player, player))
    }

    /// A search, and how many of its games fit the budget if each lasts `turns` and this many
    /// seats search. `None` if that is too few.
    pub fn search(
        &self,
        iterations: u32,
        searchers: usize,
        turns: f64,
    ) -> Result<Option<(Player, u64)>> {
        let per_turn = once(&self.decisions_per_turn, || {
            let (tally, seen) = self.inspect(&self.varied()?, FEWEST_GAMES, Lens::Choices)?;
            Ok(seen.choices.decisions as f64 / (tally.sums(Measure::Turns).sum as f64).max(1.0))
        })?;
        // Each try plays out the rest of the game, which is half of it on average, and keeps a tree.
        let decisions = (per_turn * turns * searchers as f64 / self.seats as f64).max(1.0);
        let cost = decisions * f64::from(iterations) * (turns / 2.0 + 4.0) / self.simple()?.turns();
        let games = round_down((BUDGETS_FOR_A_SEARCH * self.budget as f64 / cost) as u64);
        let player = self.entry.player(&format!("mcts:iterations={iterations}"))?;
        Ok((games >= FEWEST_GAMES).then_some((player, games.min(MOST_SEARCH_GAMES))))
    }

    /// The strongest search that fits the budget at every seat, with enough games to tell much.
    pub fn table_of_searches(&self) -> Result<Option<(Player, u64)>> {
        // A search with no hope left moves at random, so its games can last as long as `random`'s.
        let turns = self.simple()?.turns().max(self.aimless()?.turns());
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

    /// From the weakest play to the strongest.
    pub fn levels(&self) -> Result<&[Level]> {
        let play = || {
            let simple = self.simple()?.clone();
            if self.entry.spec.has_no_decisions {
                return Ok(vec![simple]);
            }
            let mut levels = Vec::new();
            if *self.ordinary != self.random {
                levels.push(self.aimless()?.clone());
            }
            levels.push(simple);
            if let Some((search, games)) = self.table_of_searches()? {
                levels.push(self.sampled("search", &search, games)?);
            }
            if let Some(best) = self.best_player()? {
                let variant = self.table(best, best);
                let is_one_game =
                    !self.executor.seat(&self.entry.playable(&variant).0)?.uses_chance();
                match exact::solve(
                    self.entry,
                    &variant,
                    Entry::LEAST_LEVEL,
                    &self.executor.solver(),
                ) {
                    Ok(solved) => levels.push(Level {
                        name: "best",
                        variant,
                        figures: solved.figures,
                        is_one_game,
                    }),
                    Err(error) if error.is_inexact() => {
                        levels.push(self.sampled("best", best, self.budget)?)
                    }
                    Err(error) => return Err(error),
                }
            }
            Ok(levels)
        };
        Ok(once(&self.levels, play)?)
    }

    /// The levels that say something of the game, and not just of the players. Best play is
    /// first, then ordinary play, as a search is not always the stronger.
    pub fn telling_levels(&self) -> Result<Vec<&Level>> {
        let levels = self.levels()?.iter().rev();
        let tells = |level: &&Level| {
            level.is_best() || !level.is_one_game || part(level.figures.unfinished_rate) > 0.0
        };
        let mut telling: Vec<&Level> =
            levels.clone().filter(tells).filter(|level| level.name != "random").collect();
        telling.sort_by_key(|level| level.name == "search");
        Ok(if telling.is_empty() { levels.rev().take(1).collect() } else { telling })
    }

    /// `under best play`, or `between` these `players`.
    pub fn under(&self, level: &Level) -> String {
        if self.entry.spec.has_no_decisions {
            "whoever plays".into()
        } else {
            crate::explain::summary::level(&level.variant)
        }
    }

    /// The command that shows a level in full.
    pub fn in_full(&self, level: &Level) -> String {
        match level.is_best() {
            true => self.command("solve"),
            false => self.entry.command("run", &level.variant),
        }
    }
}
