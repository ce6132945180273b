//! `compare`: what does this rule change do?

mod charts;
mod comparison;
mod tables;
#[cfg(test)]
mod tests;
mod verdict;

pub use comparison::Comparison;

use super::readings::{self};
use super::{Effort, Sampling};
use crate::catalogue::{Change, Entry, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::explain::exact;
use crate::explain::{Answer, Findings, words};
use crate::game::{Role, Value};
use crate::input::{names, numbers};
use crate::measure::metric::Metric;

/// Up to this many variants are each put into words, and are all paired with each other.
const FEW: usize = 8;

/// The key whose values are the names of the drafts.
const DRAFT: &str = "variant";

pub struct Compare {
    pub variant: Variant,
    /// With `drafts`, the first is that of their names.
    pub axes: Vec<Axis>,
    /// Named variants, each with its own game or rules.
    pub drafts: Vec<(String, Variant)>,
    pub sampling: Sampling,
    pub readings: bool,
}

/// An option or trait, and the values to try.
pub struct Axis {
    pub key: String,
    pub values: Vec<Value>,
}

impl Axis {
    pub fn of_drafts(drafts: &[(String, Variant)]) -> Self {
        Self {
            key: DRAFT.into(),
            values: drafts.iter().map(|(name, _)| Value::Word(name.clone())).collect(),
        }
    }

    pub fn refuse_repeats(axes: &[Self]) -> Result<()> {
        match axes
            .iter()
            .enumerate()
            .find(|(index, axis)| axes[..*index].iter().any(|earlier| earlier.key == axis.key))
        {
            Some((_, Self { key, .. })) => Err(Error::input(format!("`{key}` is varied twice"))
                .fix("give all its values in one list, with commas.")),
            None => Ok(()),
        }
    }

    /// From `KEY=A,B` or `KEY=A..B`. A single value is compared with the one in force.
    pub fn parse(entry: &Entry, variant: &Variant, typed: &str) -> Result<Self> {
        let (key, list) = names::assignment(typed)?;
        let option = entry.option_or_trait(key)?;
        let (key, mut values) = (option.name.clone(), Vec::new());
        if variant.players.iter().any(|player| entry.is_trait(&key) && player.names(&key)) {
            return Err(Error::input(format!("`{key}` is both varied and given to a player"))
                .fix("leave it out of the player."));
        }
        for value in numbers::list(list)? {
            let value = option.parse(&value)?;
            if values.contains(&value) {
                return Err(Error::input(format!("{} has {value} twice", names::quote(typed)))
                    .fix("keep one of them."));
            }
            values.push(value);
        }
        if let [only] = &values[..] {
            let current = entry.current(variant, &key);
            if only == current {
                return Err(Error::input(format!(
                    "{key}={only} is the rule already, so there is nothing to compare"
                ))
                .fix(format!("give two values or more: `{key}` takes {}.", option.kind)));
            }
            values.insert(0, current.clone());
        }
        Ok(Self { key, values })
    }
}

impl Compare {
    /// Every combination of values. The last axis turns fastest.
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

    /// The game's other plausible values, but for those being varied.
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
}

impl Answer for Compare {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let (entry, grid, mut sampling) =
            (executor.entry(&self.variant)?, self.grid()?, self.sampling);
        if sampling.effort == Effort::Usual {
            let usual = entry.usual_games(&self.variant.players);
            sampling.effort = Effort::Games(
                numbers::round_down(usual * FEW as u64 / FEW.max(grid.len()) as u64)
                    .max(usual.min(100)),
            );
        }
        let play = |setting: Option<&Change>, figures: usize| {
            let doing =
                setting.map_or("Comparing".into(), |setting| format!("Comparing with {setting}"));
            let asked = grid
                .iter()
                .map(|changes| self.build(executor, changes, setting))
                .collect::<Result<Vec<_>>>()?;
            Comparison::play(
                executor,
                &asked,
                &grid,
                sampling.shared_by(figures * grid.len()),
                &doing,
            )
        };
        // For each variant there is a level and a difference of each figure.
        let levels = if grid.len() <= FEW { self.alternatives(entry, true) } else { Vec::new() };
        let figures = 2 * Metric::all(&entry.spec).count() * (1 + levels.len());
        let main = play(None, figures)?;
        let mut by_level = Vec::new();
        for level in levels {
            match play(Some(&level), figures) {
                Err(error) if error.kind == Kind::Interrupted => break,
                comparison => by_level.push((level, comparison?)),
            }
        }

        let mut findings = verdict::findings(self, &main, &by_level);
        if executor.interrupt().is_raised() {
            findings.partial = true;
            findings
                .answer
                .insert(0, "Partial result: interrupted before every game was played.".into());
        }
        if self.readings {
            let (changes, asked) = (self.alternatives(entry, false), asked_of_readings(&main));
            let (fairest, first) =
                verdict::stand_on_fairest(&main).filter(|_| grid.len() > 2).unzip();
            let stands: Vec<_> = first
                .into_iter()
                .chain(
                    asked.iter().map(|&(variant, metric)| verdict::stand(&main, variant, metric)),
                )
                .collect();
            let tested = readings::Readings::test(stands, &changes, findings.partial, |change| {
                let comparison =
                    play(Some(change), 2 * changes.len() * (1 + asked.len().div_ceil(grid.len())))?;
                executor.go_on()?;
                let lead = fairest.map(|fairest| comparison.lead_in_fairness(fairest));
                Ok(lead
                    .into_iter()
                    .chain(
                        asked
                            .iter()
                            .map(|&(variant, metric)| comparison.difference(variant, metric)),
                    )
                    .collect())
            })?;
            crate::explain::readings::add(&mut findings, &tested, Clone::clone);
        }
        findings.notes.extend(exact::bounds_note(&main.rows[0].figures.bounds));
        findings.notes.extend(exact::cap_note(main.cap, self.variant.rules.max_turns()));
        let set = self.variant.rules.changes_from(&entry.spec.defaults());
        let overridden = set.iter().filter(|(key, value)| {
            self.axes.iter().any(|axis| axis.key == *key && !axis.values.contains(value))
        });
        findings.notes.extend(overridden.map(|(key, value)| {
            format!("{key}={value} was set, but only its varied values were played.")
        }));
        let replaced = self.axes.iter().filter(|axis| entry.spec.option(&axis.key).is_ok());
        findings.notes.extend(
            self.drafts
                .iter()
                .map(|(name, draft)| {
                    Ok(format!("`{name}` is `{}`.", executor.entry(draft)?.command("run", draft)))
                })
                .collect::<Result<Vec<_>>>()?,
        );
        if main.spec.events.len() < entry.spec.events.len() {
            findings.notes.push("The drafts count different events, so those are not compared. `--json` has each one's.".into());
        }
        let unvaried = replaced.fold(self.variant.rules.clone(), |rules, axis| {
            rules.with(&axis.key, entry.spec.defaults().get(&axis.key).clone())
        });
        words::rest_on(&mut findings, entry, &unvaried);
        Ok(findings)
    }
}

/// The differences that make up the verdict: of each variant or, among many, of the fairest and the least fair.
fn asked_of_readings(comparison: &Comparison) -> Vec<(usize, Metric)> {
    let mut variants: Vec<usize> = (1..comparison.rows.len()).collect();
    if comparison.rows.len() > FEW {
        variants = comparison
            .ranking()
            .into_iter()
            .map(|(variant, _)| variant)
            .filter(|&variant| variant > 0)
            .collect();
        variants.drain(1..variants.len() - 1);
    }
    let metrics = [Metric::Share, Metric::Unfairness, Metric::Turns]
        .into_iter()
        .filter(|metric| comparison.metrics().contains(metric));
    metrics.flat_map(|metric| variants.iter().map(move |&variant| (variant, metric))).collect()
}
