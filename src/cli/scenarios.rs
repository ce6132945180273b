//! The commands that work on scenario files: `report` and `check`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::record::fill_record;
use super::session::{Reply, Session};
use super::spread::{GameSource, PreparedQuestion, as_part};
use crate::error::{Error, Kind, Result};
use crate::explain::{Findings, opening, words};
use crate::input::names::{for_shell, quote};
use crate::input::surroundings::portable;
use crate::input::typed::{Typed, given};
use crate::measure::bounds::RangeVerdict;
use crate::report::{self, Folder, Record};
use crate::scenario::{self, Baseline, Checked, Scenario};
use crate::stored::{Draft, FileList, Obstacle, Purpose, Reason};

#[derive(Args)]
pub struct Scenarios {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    paths: Vec<PathBuf>,
    /// Let the scenarios start the programs of their bots
    #[arg(long)]
    allow_programs: bool,
}

impl Scenarios {
    fn read(&self, session: &Session) -> Result<Vec<Scenario>> {
        let scenarios = Scenario::read_all(&self.paths, session.catalogue, self.allow_programs)?;
        scenarios.iter().try_for_each(|scenario| session.executor(Some(scenario)).map(drop))?;
        Ok(scenarios)
    }

    pub fn allowing(self, allow_programs: bool) -> Self {
        Self { allow_programs, ..self }
    }

    /// `study` is `report` or `check`.
    fn command(&self, study: &str) -> String {
        let paths = self.paths.iter().map(|path| format!(" {}", for_shell(&portable(path))));
        format!("playtest {study}{}", paths.collect::<String>())
    }

    /// A shard plays only the studies with a fixed plan. `merge` plays the others.
    pub fn report(&self, source: GameSource, session: &Session) -> Result<Reply> {
        let scenarios = self.read(session)?;
        let part = |session: &Session| {
            scenarios.iter().try_for_each(|scenario| {
                let executor = session.executor(Some(scenario))?;
                let mut fixed =
                    scenario.questions.iter().filter(|question| question.has_fixed_plan());
                fixed.try_for_each(|question| as_part(question.answer(&executor)))
            })
        };
        let command = self.command("report");
        let canonical_command = "playtest report".into();
        let whole = |session: &Session| Self::write(&scenarios, session);
        source.answer(
            PreparedQuestion { command, canonical_command, whole: &whole, part: Ok(&part) },
            session,
        )
    }

    /// Each report is written as soon as it is whole. One that is interrupted is not written.
    fn write(scenarios: &[Scenario], session: &Session) -> Result<Reply> {
        let out = session.common.out.as_deref().ok_or_else(|| {
            Error::input("`report` needs a folder to write to").fix("add `--out reports`.")
        })?;
        let index = if scenarios.len() > 1 { session.folder()? } else { None };
        let places: Vec<_> = scenarios
            .iter()
            .map(|scenario| open(scenario, &out.join(&scenario.name)))
            .collect::<Result<_>>()?;
        let mut obstacles =
            index.as_ref().map_or(Ok(Vec::new()), |index| index.obstacles(&report::INDEX))?;
        for (scenario, (folder, _)) in scenarios.iter().zip(&places) {
            obstacles.extend(obstacles_to(scenario, folder)?);
        }
        let overwrite = session.common.overwrite();
        overwrite.check(obstacles)?;
        let mut reports = Vec::new();
        let mut written = Vec::new();
        for (scenario, (folder, records)) in scenarios.iter().zip(places) {
            match write_report(scenario, folder, records, session) {
                Err(error) if error.kind == Kind::Interrupted && !reports.is_empty() => break,
                findings => reports.push((scenario, findings?)),
            }
            written.push(out.join(&scenario.name).join(report::REPORT[0]));
        }
        let listed: Vec<_> = reports
            .iter()
            .map(|(scenario, _)| json!({ "scenario": scenario.name, "title": scenario.title }))
            .collect();
        let mut findings = Findings::new(
            "report",
            format!("Findings of {}", words::counted(reports.len() as u64, "scenario")),
            &json!({ "scenarios": listed }),
        );
        findings.partial = reports.len() < scenarios.len();
        findings.details.extend(findings.partial.then(|| {
            "Partial result: interrupted, so the other reports and the index are as they were."
                .into()
        }));
        for (scenario, answers) in &reports {
            let summary =
                opening::summary(&Vec::from_iter(answers.iter().map(|answer| &answer.opening)));
            findings.details.push(format!("\n{}", scenario.title));
            findings.details.extend(summary);
            let unmet = scenario
                .verdicts(answers)?
                .into_iter()
                .filter(|verdict| verdict.outcome != RangeVerdict::Pass);
            findings.details.extend(unmet.map(|verdict| format!("Target: {}", verdict.sentence())));
        }
        if let Some(index) = index.filter(|_| !findings.partial) {
            written =
                index.write(report::of_index(&reports), Vec::new(), Purpose::Report, overwrite)?;
        }
        Ok(Reply { findings, written: Ok(written) })
    }
}

/// The report's folder, and a record for each question that asks for one.
fn open(scenario: &Scenario, path: &Path) -> Result<(Folder, Vec<Option<Record>>)> {
    let surroundings = &scenario.catalogue.surroundings;
    let folder = Folder::open(path, surroundings)?;
    let records = scenario
        .questions
        .iter()
        .map(|question| {
            given(&question.record, |name| Record::open(&folder.place_for(name)?, surroundings))
        })
        .collect::<Result<_>>()?;
    let names: Vec<&Typed> =
        scenario.questions.iter().filter_map(|question| question.record.as_ref()).collect();
    for (place, name) in names.iter().enumerate() {
        if names[..place]
            .iter()
            .any(|earlier| earlier.text.to_lowercase() == name.text.to_lowercase())
        {
            return Err(name.origin.blame(
                Error::input("two studies have the same record").fix("give each its own file."),
            ));
        }
    }
    Ok((folder, records))
}

/// A record with no checksum is not among them, as it is set aside.
fn obstacles_to(scenario: &Scenario, folder: &Folder) -> Result<Vec<Obstacle>> {
    let records = scenario.questions.iter().filter_map(|question| question.record.as_ref());
    let mut obstacles = folder.obstacles(&Vec::from_iter(records))?;
    obstacles.retain(|obstacle| obstacle.reason != Reason::NoChecksum);
    obstacles.extend(folder.obstacles(&report::names_of_scenario(scenario)?)?);
    Ok(obstacles)
}

fn write_report(
    scenario: &Scenario,
    folder: Folder,
    records: Vec<Option<Record>>,
    session: &Session,
) -> Result<Vec<Findings>> {
    let executor = session.executor(Some(scenario))?;
    let findings: Vec<Findings> = scenario
        .questions
        .iter()
        .map(|question| question.answer(&executor))
        .collect::<Result<_>>()?;
    let files = report::of_scenario(scenario, &findings, &scenario.verdicts(&findings)?)?;
    let mut drafts = Vec::new();
    for (mut record, counted) in records
        .into_iter()
        .zip(&findings)
        .filter_map(|(record, findings)| record.zip(findings.counted.as_ref()))
    {
        fill_record(&mut record, counted, &executor)?;
        drafts.push(record.draft);
    }
    for draft in &drafts {
        if let Some(aside) = FileList::read(&folder.path).set_aside(draft)? {
            session.progress.note(&format!(
                "An earlier release's record is kept as {}, in case you have edited it.",
                quote(&aside.to_string_lossy())
            ));
        }
    }
    folder.write(files, drafts, Purpose::WholeReport, session.common.overwrite())?;
    Ok(findings)
}

#[derive(Args)]
#[group(skip)]
pub struct Check {
    #[command(flatten)]
    scenarios: Scenarios,
    /// Also fail if any figure has moved from the findings saved in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Save today's findings to the baseline, instead of comparing with it
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// How far a figure may move: points of a share or rate, or a part of a count [default: 1%]
    #[arg(long, value_name = "P", requires = "baseline", allow_negative_numbers = true)]
    tolerance: Option<String>,
}

impl Check {
    pub fn run(&self, source: GameSource, session: &Session) -> Result<Reply> {
        let scenarios = self.scenarios.read(session)?;
        let command = self.scenarios.command("check");
        let canonical_command = "playtest check".into();
        let whole = |session: &Session| self.check(&scenarios, session);
        source.answer(
            PreparedQuestion { command, canonical_command, whole: &whole, part: Err("`check`") },
            session,
        )
    }

    fn check(&self, scenarios: &[Scenario], session: &Session) -> Result<Reply> {
        let tolerance = given(&Typed::flag("--tolerance", &self.tolerance), scenario::tolerance)?;
        let mut baseline =
            self.baseline.as_deref().map(|path| self.open_baseline(path, session)).transpose()?;
        let draft = self
            .baseline
            .as_deref()
            .filter(|_| self.update_baseline)
            .map(Draft::new)
            .transpose()?;
        let (folder, overwrite) = (session.folder()?, session.common.overwrite());
        if let Some(folder) = &folder {
            overwrite.check(folder.obstacles(&report::CHECK)?)?;
        }
        let mut checked = Vec::new();
        for scenario in scenarios {
            let executor = session.executor(Some(scenario))?;
            let mut one = Checked::targets(scenario, &executor)?;
            match &mut baseline {
                Some(baseline) if self.update_baseline => one.save(baseline, &executor)?,
                Some(baseline) => one.compare(baseline, tolerance, &executor)?,
                None => {}
            }
            checked.push(one);
        }
        let saved = draft
            .zip(baseline)
            .map(|(draft, baseline)| draft.holding(baseline.to_text().as_bytes())?.keep())
            .transpose()?;
        let findings = scenario::checked_findings(&checked, saved.is_some())?;
        let written = folder.map_or(Ok(Vec::new()), |folder| {
            folder.write(
                report::of_check(&checked, &findings),
                Vec::new(),
                Purpose::Report,
                overwrite,
            )
        });
        Ok(Reply {
            written: written.map(|written| saved.into_iter().chain(written).collect()),
            findings,
        })
    }

    fn open_baseline(&self, path: &Path, session: &Session) -> Result<Baseline> {
        session.catalogue.surroundings.claim(path)?;
        let missing = || {
            Error::input(format!("there is no baseline {}", quote(&path.to_string_lossy())))
                .fix("add `--update-baseline` to save one.")
        };
        match Baseline::read(path) {
            read if !self.update_baseline => read?.ok_or_else(missing),
            Err(_) if session.common.force => Ok(Baseline::default()),
            read => Ok(read?.unwrap_or_default()),
        }
    }
}
