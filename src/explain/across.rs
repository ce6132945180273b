//! One study at each value of an option, such as at each size of table, and what changes between them.

use serde_json::{Value, json};

use super::findings::{Judged, TextTable};
use super::opening::Opening;
use super::words::{self, capitalised, listed, some_of};
use super::{Answer, Findings};
use crate::catalogue::Change;
use crate::error::{Kind, Result};
use crate::executor::Executor;
use crate::game::GameSpec;
use crate::measure::data::{Data, Datum, Place};

const MOST_NAMED: usize = 5;

pub struct Across {
    pub game: String,
    pub studies: Vec<(Change, Box<dyn Answer>)>,
    /// The place of the study whose findings are given in full.
    pub usual: usize,
}

impl Findings {
    fn judged(&self, subject: &str) -> Option<&Judged> {
        self.verdicts.iter().find(|one| one.subject == subject)
    }
}

fn flaws<'a>(flaws: impl Iterator<Item = &'a Judged>) -> Option<String> {
    let named = |flaw: &Judged| match flaw.verdict {
        Judged::FLAW => flaw.subject.clone(),
        verdict => format!("{} ({verdict})", flaw.subject),
    };
    Some(some_of(flaws.map(named).collect(), MOST_NAMED)).filter(|flaws| !flaws.is_empty())
}

/// What goes wrong at only some of the values comes first.
fn sentences(spec: &GameSpec, each: &[(&Change, Findings)]) -> Vec<String> {
    let is_everywhere = |flaw: &&Judged| {
        each.iter().all(|(_, other)| {
            other.judged(&flaw.subject).is_some_and(|same| same.verdict == flaw.verdict)
        })
    };
    let of = |findings: &Findings, everywhere: bool| {
        flaws(
            findings
                .verdicts
                .iter()
                .filter(|one| one.is_a_flaw && is_everywhere(one) == everywhere),
        )
    };
    let at_one = |(change, findings): &(&Change, Findings)| {
        Some(format!(
            "With {}, this goes wrong: {}.",
            spec.change_title(change),
            of(findings, false)?
        ))
    };
    let mut sentences = Vec::from_iter(each.iter().filter_map(at_one));
    let all = listed(&Vec::from_iter(each.iter().map(|(change, _)| change.value.to_string())));
    let all = format!("with {} at {all}", spec.option_title(&each[0].0.key));
    match of(&each[0].1, true) {
        Some(flaws) => {
            sentences.push(format!("{}, this always goes wrong: {flaws}.", capitalised(&all)))
        }
        None if sentences.is_empty() => sentences.push(format!("No flaw is shown {all}.")),
        None => {}
    }
    sentences
}

/// A row for each subject that is a flaw at any value.
fn table(each: &[(&Change, Findings)]) -> TextTable {
    let mut subjects: Vec<&String> = Vec::new();
    for flaw in each.iter().flat_map(|(_, findings)| &findings.verdicts).filter(|one| one.is_a_flaw)
    {
        subjects.extend((!subjects.contains(&&flaw.subject)).then_some(&flaw.subject));
    }
    let headings = each.iter().map(|(change, _)| format!("{}={}", change.key, change.value));
    let row = |subject: &String| {
        let cells = each
            .iter()
            .map(|(_, findings)| findings.judged(subject).map_or("–", |one| one.verdict).into());
        [words::capitalised(subject)].into_iter().chain(cells).collect()
    };
    TextTable::new(
        &Vec::from_iter([String::new()].into_iter().chain(headings)),
        subjects.into_iter().map(row),
    )
}

/// Each figure has the option's value in its place.
fn data(each: &[(&Change, Findings)]) -> Data {
    let mut all = Data { usual: each[0].1.data.usual.clone(), ..Data::default() };
    for (Change { key, value }, Findings { data, .. }) in each {
        let moved = |at: &Place| at.clone().with(key, value);
        let figure = |one: &Datum| Datum { at: moved(&one.at), ..one.clone() };
        all.figures.extend(data.figures.iter().map(figure));
        all.doubted.extend(data.doubted.iter().map(figure));
        all.weaker.extend(data.weaker.iter().map(figure));
        all.tied.extend(data.tied.iter().map(figure));
        all.unfinished.extend(data.unfinished.iter().map(|(at, rate)| (moved(at), *rate)));
        all.on_request.extend(data.on_request.iter().map(moved));
    }
    all
}

impl Answer for Across {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let (spec, mut each) = (&executor.catalogue.game(&self.game)?.spec, Vec::new());
        for (change, study) in &self.studies {
            match study.answer(executor) {
                Err(error) if error.kind == Kind::Interrupted && !each.is_empty() => break,
                findings => each.push((change, findings?)),
            }
        }
        let (usual, shown) = &each[self.usual.min(each.len() - 1)];
        let (mut findings, sentences) = (shown.clone(), sentences(spec, &each));
        findings.opening = Opening::default();
        sentences.iter().for_each(|sentence| findings.opening.say(sentence));
        findings.opening.advise(format!(
            "The tables after the first are for {}; `--set {}=…` gives those for another.",
            spec.change_title(usual),
            usual.key
        ));
        let own = each.iter().map(|(change, findings)| {
            format!("With {}: {}", spec.change_title(change), findings.opening.paragraph())
        });
        findings.details = sentences.into_iter().chain(own).collect();
        findings.tables.splice(..0, Some(table(&each)).filter(|table| !table.rows.is_empty()));
        findings.checks = (each.iter())
            .flat_map(|(change, findings)| {
                findings.checks.iter().cloned().map(move |check| (change, check))
            })
            .map(|(change, mut check)| {
                check.title = format!("{} ({})", check.title, spec.change_title(change));
                check
            })
            .collect();
        findings.data = data(&each);
        let json = |(change, findings): &(&Change, Findings)| {
            let mut json = findings.json();
            json["at"] = json!({ change.key.clone(): change.value });
            json
        };
        findings.insert("across", Value::from_iter(each.iter().map(json)));
        if executor.interrupt().is_raised() {
            findings.interrupted(&format!("after {} of {} values", each.len(), self.studies.len()));
        }
        Ok(findings)
    }
}
