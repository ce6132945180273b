//! `compare`: what does this rule change do?

mod choice;
mod comparison;
mod statements;
#[cfg(test)]
mod tests;
pub mod verdict;

pub use comparison::{ComparedVariant, Comparison, Contrast};
pub use statements::CompareStatement;

use super::Study;
use super::readings::{self, Readings};
use crate::catalogue::{Axis, Change, Entry, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::game::{Role, Value};
use crate::input::numbers;
use crate::lab::{Effort, Sampling};
use crate::measure::paired::PairedMetric;
use verdict::{FigureRange, JudgedComparison, UnfinishedGames};

/// Up to this many variants are each put into words, and are all paired with each other.
pub const FEW: usize = 8;

/// The key whose values are the names of the drafts.
const DRAFT: &str = "variant";

pub struct Compare {
    pub variant: Variant,
    /// If there are `drafts`, the first axis has their names.
    pub axes: Vec<Axis>,
    /// Named variants, each with its own game or rules.
    pub drafts: Vec<(String, Variant)>,
    pub sampling: Sampling,
    pub readings: bool,
    /// What the question is about. It decides the answer and the advice, and not which games are played.
    pub figure: Option<PairedMetric>,
}

pub struct CompareResult {
    pub main: JudgedComparison,
    /// The level of play of `main`, if others were played too.
    pub usual_level: Option<Change>,
    /// The same comparison at each other level of play.
    pub by_level: Vec<(Change, JudgedComparison)>,
    /// How far each main figure ranges. `None` among a few variants.
    pub ranges: Option<Vec<(PairedMetric, FigureRange)>>,
    /// The indices of the axes whose values changed no game.
    pub idle_axes: Vec<usize>,
    pub unfinished: UnfinishedGames,
    /// Whether an interrupt came before the readings were tested.
    pub is_partial: bool,
    /// `None` unless they were asked for.
    pub readings: Option<Readings<CompareStatement>>,
}

impl Axis {
    pub fn of_drafts(drafts: &[(String, Variant)]) -> Self {
        Self {
            key: DRAFT.into(),
            values: drafts.iter().map(|(name, _)| Value::Word(name.clone())).collect(),
        }
    }
}

impl Compare {
    /// Every combination of values, with the last axis varying fastest.
    fn grid(&self) -> Result<Vec<Vec<Change>>> {
        let mut grid = vec![Vec::new()];
        Axis::refuse_repeats(&self.axes)?;
        for Axis { key, values } in &self.axes {
            if grid.len() * values.len() > numbers::MAX_VARIANTS {
                return Err(Error::input("these values make more than 10,000 variants")
                    .fix("narrow the ranges, or give a step, as in 10..50:5."));
            }
            let with = |changes: &Vec<Change>, value: &Value| {
                [&changes[..], &[Change { key: key.clone(), value: value.clone() }]].concat()
            };
            grid = grid
                .iter()
                .flat_map(|changes| values.iter().map(|value| with(changes, value)))
                .collect();
        }
        Ok(grid)
    }

    /// A `setting` that a draft's game does not have is left out for that draft.
    fn build(
        &self,
        executor: &Executor,
        changes: &[Change],
        setting: Option<&Change>,
    ) -> Result<Variant> {
        let draft =
            self.drafts.iter().find(|(name, _)| changes[0].value == Value::Word(name.clone()));
        let (base, changes) =
            draft.map_or((&self.variant, changes), |(_, draft)| (draft, &changes[1..]));
        let entry = executor.entry(base)?;
        let setting = setting.and_then(|setting| entry.change(&setting.to_string()).ok());
        let changes: Vec<Change> = changes
            .iter()
            .map(|change| entry.change(&change.to_string()))
            .collect::<Result<_>>()?;
        entry.changed(base, &[Vec::from_iter(setting), changes].concat())
    }

    /// The game's other plausible values, except for the options being varied.
    fn alternatives(&self, entry: &Entry, levels_only: bool) -> Vec<Change> {
        readings::alternatives(entry, &self.variant.rules, &self.variant.players, |option| {
            self.axes.iter().all(|axis| axis.key != option.name)
                && self.drafts.iter().all(|(_, draft)| {
                    draft.game != self.variant.game
                        || entry.current(draft, &option.name)
                            == entry.current(&self.variant, &option.name)
                })
                && (!levels_only || matches!(option.role, Role::Level(_)))
        })
    }

    /// By default, many variants share the games that a few would take.
    fn budgeted(&self, entry: &Entry, variants: usize) -> Sampling {
        if self.sampling.effort != Effort::Usual {
            return self.sampling;
        }
        let usual = entry.usual_games(&self.variant.players);
        let games = numbers::round_down(usual * FEW as u64 / FEW.max(variants) as u64);
        Sampling { effort: Effort::Games(games.max(usual.min(100))), ..self.sampling }
    }

    /// Plays the grid under a `setting`. Each variant has this many `intervals` that must hold.
    fn play(
        &self,
        executor: &Executor,
        grid: &[Vec<Change>],
        setting: Option<&Change>,
        intervals: usize,
    ) -> Result<Comparison> {
        let doing =
            setting.map_or("Comparing".into(), |setting| format!("Comparing with {setting}"));
        let asked: Vec<Variant> = grid
            .iter()
            .map(|changes| self.build(executor, changes, setting))
            .collect::<Result<_>>()?;
        let sampling = self.budgeted(executor.entry(&self.variant)?, grid.len()).with_scores();
        let sampling = sampling.shared_by(intervals * grid.len());
        Comparison::play(executor, &asked, grid, sampling, &doing)
    }

    fn test_readings(
        &self,
        executor: &Executor,
        grid: &[Vec<Change>],
        main: &Comparison,
        is_partial: bool,
    ) -> Result<Readings<CompareStatement>> {
        let changes = self.alternatives(executor.entry(&self.variant)?, false);
        let differences = statements::on_differences(main);
        let intervals = 2 * changes.len() * (1 + differences.len().div_ceil(grid.len()));
        let fairest = statements::on_fairest(main).filter(|_| grid.len() > 2);
        let statements: Vec<_> = fairest.into_iter().chain(differences).collect();
        let subjects: Vec<_> = statements.iter().map(|statement| statement.subject).collect();
        Readings::test(statements, &changes, is_partial, |change| {
            let comparison = self.play(executor, grid, Some(change), intervals)?;
            executor.go_on()?;
            Ok(subjects.iter().map(|subject| subject.figure(&comparison)).collect())
        })
    }
}

impl Study for Compare {
    type Result = CompareResult;

    fn run(&self, executor: &Executor) -> Result<CompareResult> {
        let entry = executor.entry(&self.variant)?;
        let grid = self.grid()?;
        let levels = if grid.len() <= FEW { self.alternatives(entry, true) } else { Vec::new() };
        // Each variant has two intervals for each metric: on its value and on its difference.
        let intervals = 2 * PairedMetric::all(&entry.spec).count() * (1 + levels.len());
        let readings = if self.readings { self.alternatives(entry, false).len() } else { 0 };
        let of_one = self.budgeted(entry, grid.len()).cost(executor, &self.variant)?;
        executor
            .budget
            .plan(Comparison::cost(of_one, grid.len()) * (1 + levels.len() + readings) as f64);
        let main = self.play(executor, &grid, None, intervals)?;
        // With drafts, the first variant may be of another game.
        let first_entry = executor.entry(&main.rows[0].variant)?;
        let mut by_level = Vec::new();
        for level in levels {
            match self.play(executor, &grid, Some(&level), intervals) {
                Err(error) if error.kind == Kind::Interrupted => break,
                comparison => {
                    by_level.push((level, JudgedComparison::of(comparison?, first_entry)))
                }
            }
        }
        let usual_level = by_level.first().map(|(level, _)| Change {
            key: level.key.clone(),
            value: first_entry.current(&self.variant, &level.key).clone(),
        });
        let is_partial = executor.interrupt().is_raised();
        let readings = self
            .readings
            .then(|| self.test_readings(executor, &grid, &main, is_partial))
            .transpose()?;
        Ok(CompareResult {
            ranges: (main.rows.len() > FEW).then(|| FigureRange::of_main_figures(&main)),
            idle_axes: verdict::idle_axes(&self.axes, &main),
            unfinished: UnfinishedGames::of(&main),
            main: JudgedComparison::of(main, first_entry),
            usual_level,
            by_level,
            is_partial,
            readings,
        })
    }
}
