//! Findings as text, pages, charts, tables and files. Nothing here knows one study from another.

mod columns;
mod document;
mod folder;
mod html;
mod junit;
mod markdown;
pub mod play;
pub mod story;
mod svg;
mod table;
pub mod table_text;
mod tables;
mod text;

use serde_json::json;

pub use folder::{Files, Folder};
pub use tables::{Record, RecordLayout};
pub use text::text;

use crate::error::Result;
use crate::explain::{FOUND_DECKS, Findings, chart, opening};
use crate::request::Setup;
use crate::scenario::{Checked, Scenario, ScenarioStudy, TargetVerdict};
use crate::study::since;
use document::Chapter;

/// The files that a report, an index and a check always have.
pub const REPORT: [&str; 3] = ["report.html", "report.md", "findings.json"];
pub const INDEX: [&str; 2] = ["index.html", "README.md"];
pub const CHECK: [&str; 3] = ["junit.xml", "summary.md", "findings.json"];

/// Ends the name of each study's tidy table.
const FIGURES: &str = "figures.csv";
const REPLAY: &str = "replay.html";

/// Starts the name of each file of one of a scenario's studies.
fn prefix(question: &ScenarioStudy) -> String {
    format!("{}-", question.id.replace(' ', "-"))
}

/// The files that a study may add to a report, without their prefix.
fn names_in_chapter(study: &str) -> Vec<String> {
    let own = match study {
        "games" | "test" => None,
        "replay" => Some(REPLAY.into()),
        _ => Some(FIGURES.into()),
    };
    let for_later = match study {
        "rank" => since::file_names(),
        "meta" => [since::file_names(), vec![FOUND_DECKS.into()]].concat(),
        _ => Vec::new(),
    };
    chart::names(study).into_iter().map(|name| name + ".svg").chain(own).chain(for_later).collect()
}

/// Every file that [`of_study`] may give for the study with this command.
pub fn names_of_study(study: &str) -> Vec<String> {
    [REPORT.map(String::from).into(), names_in_chapter(study)].concat()
}

/// Every file that [`of_scenario`] may give.
pub fn names_of_scenario(scenario: &Scenario) -> Result<Vec<String>> {
    let mut names = Vec::from(REPORT.map(String::from));
    for question in &scenario.questions {
        let own = names_in_chapter(question.request.kind.name);
        names.extend(own.iter().map(|name| prefix(question) + name));
        names.extend(question.request.repaired_sheets(&scenario.catalogue)?);
    }
    Ok(names)
}

fn named<const N: usize>(names: [&str; N], texts: [String; N]) -> Files {
    names.into_iter().zip(texts).map(|(name, text)| (name.into(), text.into_bytes())).collect()
}

/// The report of one study from the command line.
pub fn of_study(findings: &Findings, setup: Option<&Setup>) -> Result<Files> {
    files(None, &[Chapter { prefix: String::new(), findings, setup }], findings.to_json())
}

/// `findings` has one for each of the scenario's questions.
pub fn of_scenario(
    scenario: &Scenario,
    findings: &[Findings],
    verdicts: &[TargetVerdict],
) -> Result<Files> {
    let mut chapters = Vec::new();
    let mut studies = Vec::new();
    for (question, findings) in scenario.questions.iter().zip(findings) {
        chapters.push(Chapter { prefix: prefix(question), findings, setup: Some(&question.setup) });
        studies.push(json!({ "id": question.id, "command": question.setup.command, "findings": findings.json() }));
    }
    let targets: Vec<_> = verdicts.iter().map(TargetVerdict::json).collect();
    let summary =
        opening::summary(&Vec::from_iter(findings.iter().map(|findings| &findings.opening)))
            .join(" ");
    let all = json!({ "format": 1, "version": env!("CARGO_PKG_VERSION"), "scenario": scenario.name, "title": scenario.title, "summary": summary, "studies": studies, "targets": targets });
    files(Some((scenario, verdicts)), &chapters, format!("{all:#}\n"))
}

fn files(
    scenario: Option<(&Scenario, &[TargetVerdict])>,
    chapters: &[Chapter],
    json: String,
) -> Result<Files> {
    let mut others = Files::new();
    let mut svgs = Vec::new();
    for chapter @ Chapter { prefix, findings, .. } in chapters {
        let warning = if findings.partial { "Partial result. " } else { "" };
        let drawn: Vec<String> =
            findings.charts.iter().map(|chart| svg::draw(chart, warning)).collect::<Result<_>>()?;
        others.extend(
            findings
                .charts
                .iter()
                .zip(&drawn)
                .map(|(chart, svg)| (chapter.chart_file(&chart.name), svg.clone().into_bytes())),
        );
        svgs.push(drawn);
        others.extend(findings.files.iter().filter(|_| scenario.is_some()).cloned());
        others.extend(
            findings
                .for_later
                .iter()
                .map(|(name, bytes)| (format!("{prefix}{name}"), bytes.clone())),
        );
        if !findings.story.is_empty() {
            others.push((format!("{prefix}{REPLAY}"), story::page(findings).into_bytes()));
        }
        if !findings.data.figures.is_empty() {
            let (title, study) = scenario
                .map_or((&findings.question, findings.study), |(scenario, _)| {
                    (&scenario.title, prefix.trim_end_matches('-'))
                });
            others
                .push((format!("{prefix}{FIGURES}"), tables::tidy(title, study, &findings.data)?));
        }
    }
    let blocks = document::report(scenario, chapters, &svgs);
    Ok([named(REPORT, [html::html(&blocks), markdown::markdown(&blocks), json]), others].concat())
}

pub fn of_index(reports: &[(&Scenario, Vec<Findings>)]) -> Files {
    let blocks = document::index(reports);
    named(INDEX, [html::html(&blocks), markdown::markdown(&blocks)])
}

/// For a CI job's page. The failures come first, so what is cut from a long one matters least.
fn summary(findings: &Findings) -> String {
    /// GitHub drops a step's summary of more than 1 MiB.
    const MAX_BYTES: usize = 900_000;
    let mut text = markdown::markdown(&document::summary(findings));
    if text.len() > MAX_BYTES {
        let last_line_end = text.as_bytes()[..MAX_BYTES].iter().rposition(|&byte| byte == b'\n');
        text.truncate(last_line_end.unwrap_or(0));
        text += "\n\nThe rest is too long for this page. `findings.json` and `junit.xml` have every check.\n";
    }
    text
}

pub fn of_check(checked: &[Checked], findings: &Findings) -> Files {
    named(CHECK, [junit::junit(checked), summary(findings), findings.to_json()])
}
