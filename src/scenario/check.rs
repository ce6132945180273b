//! `check`: does the balance still hold?

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::baseline::{Baseline, Moved, Saved};
use super::target::TargetVerdict;
use super::{Scenario, gate};
use crate::error::{Error, Result};
use crate::executor::Executor;
use crate::explain::findings::TextTable;
use crate::explain::{Findings, words};
use crate::input::{names, numbers};
use crate::measure::bounds::RangeVerdict;

const USUAL_TOLERANCE: f64 = 0.01;

/// A failure names this many of the figures that moved.
const MAX_NAMED: usize = 6;

pub fn tolerance(typed: &str) -> Result<f64> {
    let tolerance = numbers::decimal(typed)?;
    let refusal = || {
        Error::input(format!("{} is out of range for a tolerance", names::quote(typed)))
            .fix("give from 0 to less than 1. One point of share is 0.01 or \"1%\".")
    };
    (0.0..1.0).contains(&tolerance).then_some(tolerance).ok_or_else(refusal)
}

/// The result of checking one scenario.
pub struct Checked<'a> {
    pub scenario: &'a Scenario,
    verdicts: Vec<TargetVerdict>,
    drifts: Vec<Drift>,
    /// Each study that could not be set against the baseline, and why.
    gaps: Vec<(String, String)>,
    notes: Vec<String>,
    /// What has moved in each study that has `since`.
    news: Vec<String>,
}

/// One study against the baseline.
struct Drift {
    study: String,
    compared: usize,
    moved: Vec<Moved>,
    differences: Vec<String>,
}

/// One line of the result, for any format.
pub struct Case {
    pub name: String,
    pub outcome: RangeVerdict,
    pub message: String,
    cells: [String; 3],
}

impl<'a> Checked<'a> {
    pub fn targets(scenario: &'a Scenario, executor: &Executor) -> Result<Self> {
        let (verdicts, news) = gate::decide(scenario, executor)?;
        Ok(Self {
            scenario,
            verdicts,
            news,
            drifts: Vec::new(),
            gaps: Vec::new(),
            notes: Vec::new(),
        })
    }

    fn measure(&self, old: &[Saved], executor: &Executor) -> Result<Vec<Saved>> {
        let questions = &self.scenario.questions;
        questions
            .iter()
            .map(|question| {
                Saved::measure(
                    question,
                    questions.len(),
                    old.iter().find(|old| old.id == question.id),
                    executor,
                )
            })
            .collect()
    }

    pub fn save(&self, baseline: &mut Baseline, executor: &Executor) -> Result<()> {
        baseline.0.insert(self.scenario.name.clone(), self.measure(&[], executor)?);
        Ok(())
    }

    /// A `tolerance` from the command line overrides the scenario's own.
    pub fn compare(
        &mut self,
        baseline: &Baseline,
        tolerance: Option<f64>,
        executor: &Executor,
    ) -> Result<()> {
        let name = &self.scenario.name;
        let tolerance = tolerance.or(self.scenario.tolerance).unwrap_or(USUAL_TOLERANCE);
        let Some(old) = baseline.0.get(name) else {
            self.gaps.push((
                "the scenario".into(),
                "The baseline does not have this scenario; `--update-baseline` adds it.".into(),
            ));
            return Ok(());
        };
        let new = self.measure(old, executor)?;
        for saved in &new {
            let Some((then, (compared @ 1.., moved))) = old
                .iter()
                .find(|then| then.id == saved.id)
                .map(|then| (then, saved.moves_from(then, tolerance)))
            else {
                let why = format!(
                    "The baseline has none of the figures that `{}` now gives; `--update-baseline` saves them.",
                    saved.id
                );
                self.gaps.push((format!("`{}`", saved.id), why));
                continue;
            };
            if moved.is_empty() && saved.is_vaguer_than(then, tolerance) {
                let why = format!(
                    "`{}` now plays far fewer games than the baseline did, too few to show a change. Raise `games`.",
                    saved.id
                );
                self.gaps.push((format!("`{}`", saved.id), why));
                continue;
            }
            self.drifts.push(Drift {
                study: saved.id.clone(),
                compared,
                moved,
                differences: saved.differences_from(then),
            });
        }
        let gone = old.iter().filter(|then| new.iter().all(|now| now.id != then.id));
        self.notes.extend(gone.map(|then| {
            format!("The baseline has the study `{}`, which {name} no longer asks.", then.id)
        }));
        Ok(())
    }

    /// The rules that differ: from the baseline if there is one, and otherwise from the game's defaults.
    fn rules_that_differ(&self, study: &str) -> String {
        let setup = self
            .scenario
            .questions
            .iter()
            .find(|question| question.id == study)
            .map(|question| &question.setup);
        match (self.drifts.iter().find(|drift| drift.study == study), setup) {
            (Some(drift), _) if drift.differences.is_empty() => "No rule or player differs from the baseline, so the game itself has changed, or the target has.".into(),
            (Some(drift), _) => format!("Changed since the baseline: {}.", words::listed(&drift.differences)),
            (_, Some(setup)) if !setup.changes.is_empty() => format!("Rules that differ from the game's defaults: {}.", setup.changes.join(", ")),
            _ => "The rules are the game's defaults.".into(),
        }
    }

    pub fn cases(&self) -> Vec<Case> {
        let of_target = |verdict: &TargetVerdict| {
            let why = if verdict.outcome == RangeVerdict::Fail {
                format!(" {}", self.rules_that_differ(&verdict.study))
            } else {
                String::new()
            };
            let cells = [
                verdict.measured(),
                verdict.allowed(),
                verdict.games.map_or(String::new(), numbers::grouped),
            ];
            Case {
                name: verdict.name(),
                outcome: verdict.outcome,
                message: verdict.sentence() + &why,
                cells,
            }
        };
        let of_drift = |Drift { study, compared, moved, .. }: &Drift| {
            let (outcome, message) = match moved.is_empty() {
                true => (RangeVerdict::Pass, format!("No figure of `{study}` moved.")),
                false => {
                    let moves =
                        words::some_of(moved.iter().map(Moved::in_words).collect(), MAX_NAMED);
                    (
                        RangeVerdict::Fail,
                        format!("In `{study}`, {moves}. {}", self.rules_that_differ(study)),
                    )
                }
            };
            Case {
                name: format!("`{study}` against the baseline"),
                outcome,
                message,
                cells: [
                    format!("{} of {compared} moved", moved.len()),
                    "none".into(),
                    String::new(),
                ],
            }
        };
        let of_gap = |(what, why): &(String, String)| Case {
            name: format!("{what} against the baseline"),
            outcome: RangeVerdict::Undecided,
            message: why.clone(),
            cells: Default::default(),
        };
        let mut cases: Vec<Case> = (self.verdicts.iter().map(of_target))
            .chain(self.drifts.iter().map(of_drift))
            .chain(self.gaps.iter().map(of_gap))
            .collect();
        tell_apart(&mut cases);
        cases
    }

    fn json(&self) -> Value {
        let drift = |drift: &Drift| {
            let moved: Vec<Value> = drift.moved.iter().map(|moved| json!({ "metric": moved.metric, "where": moved.at.json(), "from": moved.from, "to": moved.to })).collect();
            json!({ "study": drift.study, "compared": drift.compared, "moved": moved, "differences": drift.differences })
        };
        json!({
            "scenario": self.scenario.name, "title": self.scenario.title,
            "targets": self.verdicts.iter().map(TargetVerdict::json).collect::<Vec<_>>(), "not_compared": self.gaps.iter().map(|(_, why)| why).collect::<Vec<_>>(),
            "since": self.news,
            "baseline": self.drifts.iter().map(drift).collect::<Vec<_>>(),
        })
    }
}

/// A CI system shows only one of the tests that share a name. Such cases gain their bounds, and
/// then if need be a number.
fn tell_apart(cases: &mut [Case]) {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    cases.iter().for_each(|case| *counts.entry(case.name.clone()).or_default() += 1);
    for case in cases.iter_mut().filter(|case| counts[&case.name] > 1) {
        let [_, allowed, _] = &case.cells;
        case.name += &format!(", {allowed}");
    }
    counts.clear();
    for case in cases {
        let count = counts.entry(case.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            case.name += &format!(" ({count})");
        }
    }
}

/// It is an error if nothing was checked, unless a baseline was `saved`.
pub fn findings(checked: &[Checked], saved: bool) -> Result<Findings> {
    let cases: Vec<(&str, Case)> = checked
        .iter()
        .flat_map(|one| one.cases().into_iter().map(|case| (one.scenario.name.as_str(), case)))
        .collect();
    if cases.is_empty() && !saved && checked.iter().all(|one| one.news.is_empty()) {
        return Err(Error::input("there is nothing to check: no scenario has a target, or figures in a baseline")
            .fix("add a `[[target]]`, or save findings with `--baseline FILE --update-baseline` and check against them."));
    }
    let outcome = cases.iter().map(|(_, case)| case.outcome).max().unwrap_or(RangeVerdict::Pass);
    let figures = json!({ "outcome": outcome, "scenarios": checked.iter().map(Checked::json).collect::<Vec<_>>() });
    let mut findings = Findings::new("check", "Does the balance hold?".into(), &figures);
    findings.exit_code = [0, 3, 1][outcome as usize];
    let count = |outcome| cases.iter().filter(|(_, case)| case.outcome == outcome).count();
    let tally = format!(
        "{} passed, {} failed and {} undecided",
        count(RangeVerdict::Pass),
        count(RangeVerdict::Fail),
        count(RangeVerdict::Undecided)
    );
    if !cases.is_empty() {
        findings.say(format!("{}: {tally}.", ["Yes", "Undecided", "No"][outcome as usize]));
    }
    match outcome {
        RangeVerdict::Pass => {}
        RangeVerdict::Undecided => findings.opening.advise("Each open check below says what would settle it."),
        RangeVerdict::Fail => findings.opening.advise("Undo the change behind the failures below or, if you meant it, move the target or save a new baseline."),
    }
    for one in checked {
        findings
            .details
            .extend(one.news.iter().map(|news| format!("{}: {news}", one.scenario.name)));
    }
    findings.details.extend(saved.then(|| "The baseline now holds today's findings.".into()));
    for worst in [RangeVerdict::Fail, RangeVerdict::Undecided] {
        findings.details.extend(
            cases
                .iter()
                .filter(|(_, case)| case.outcome == worst)
                .map(|(scenario, case)| format!("{scenario}: {}", case.message)),
        );
    }
    for one in checked {
        let mut caveats: Vec<(&str, String)> = one
            .verdicts
            .iter()
            .filter_map(|verdict| Some((verdict.study.as_str(), verdict.caveat()?)))
            .collect();
        caveats.dedup_by_key(|(study, _)| *study);
        let unmoved = one
            .drifts
            .iter()
            .filter(|drift| drift.moved.is_empty() && !drift.differences.is_empty());
        let changes = unmoved.map(|drift| {
            format!("No figure of `{}` moved. {}", drift.study, one.rules_that_differ(&drift.study))
        });
        findings.details.extend(
            caveats
                .into_iter()
                .map(|(_, caveat)| caveat)
                .chain(changes)
                .map(|remark| format!("{}: {remark}", one.scenario.name)),
        );
    }
    let row = |(scenario, case): &(&str, Case)| {
        [case.outcome.name().into(), scenario.to_string(), case.name.clone()]
            .into_iter()
            .chain(case.cells.clone())
            .collect()
    };
    findings.tables.extend((!cases.is_empty()).then(|| {
        TextTable::new(
            &["", "scenario", "check", ">measured", ">allowed", ">games"],
            cases.iter().map(row),
        )
    }));
    findings.notes.extend(checked.iter().flat_map(|one| one.notes.clone()));
    let idle: Vec<String> = checked
        .iter()
        .filter(|one| !saved && one.cases().is_empty() && one.news.is_empty())
        .map(|one| one.scenario.name.clone())
        .collect();
    findings.notes.extend(
        (!idle.is_empty()).then(|| format!("Nothing was checked in {}.", words::listed(&idle))),
    );
    let assumptions = checked.iter().flat_map(|one| &one.verdicts);
    let least_sure =
        assumptions.filter_map(|verdict| Some((verdict.games, verdict.assumption()?))).min();
    findings.notes.extend(least_sure.map(|(_, assumption)| assumption));
    findings.notes.push("A target passes when its whole interval is within its bounds, and fails when it is all outside. Each scenario has at most a 5% chance of any wrong decision.".into());
    Ok(findings)
}
