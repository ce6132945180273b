//! The figures of best play that hang on a tie between equally good moves.

use serde_json::{Value, json};

use super::{Findings, words};
use crate::game::GameSpec;
use crate::measure::data::{Data, Place};
use crate::measure::paired::PairedMetric;
use crate::stats::Estimate;
use crate::study::ties::TiedFigure;

const MAX_NAMED: usize = 3;

/// `the figure for draws hangs on a tie between equally good moves`.
pub fn hang(spec: &GameSpec, metrics: &[PairedMetric]) -> String {
    let titles =
        words::some_of(metrics.iter().map(|metric| metric.title(spec)).collect(), MAX_NAMED);
    let (figures, hang) =
        if metrics.len() == 1 { ("figure", "hangs") } else { ("figures", "hang") };
    format!("the {figures} for {titles} {hang} on a tie between equally good moves")
}

/// What one figure is either way. `setting` follows its usual value.
pub fn either_way(spec: &GameSpec, tied: &TiedFigure, setting: &str) -> String {
    let [first, random] = [tied.first, tied.random]
        .map(|value| tied.metric.level_in_words(Some(Estimate::exact(value))));
    format!(
        "`optimal` takes the one that is listed first, which puts {} at {first}{setting}; `-p optimal:ties=random` takes any of them, and gives {random}.",
        tied.metric.title(spec)
    )
}

pub fn json(spec: &GameSpec, ties: &[TiedFigure]) -> Value {
    let one = |tied: &TiedFigure| json!({ "metric": tied.metric.metric(spec), "first": tied.first, "random": tied.random });
    ties.iter().map(one).collect()
}

/// Marks the figures of the table at this place.
pub fn add_data(data: &mut Data, at: &Place, spec: &GameSpec, ties: &[TiedFigure]) {
    for tied in ties {
        data.hang_on_a_tie(at, &tied.metric.metric(spec), |estimate| tied.widened(estimate));
    }
}

/// Adds the sentence, the JSON and the marks, to the findings of one table.
pub fn add(findings: &mut Findings, spec: &GameSpec, ties: &[TiedFigure]) {
    let Some(first) = ties.first() else { return };
    let metrics = Vec::from_iter(ties.iter().map(|tied| tied.metric));
    let sentence =
        format!("{}. {}", words::capitalised(&hang(spec, &metrics)), either_way(spec, first, ""));
    findings.opening.caveats.push(words::first_sentence(&sentence).into());
    if metrics.contains(&PairedMetric::Draws) {
        findings
            .opening
            .advise("Before you change anything, ask again with `-p optimal:ties=random`.");
    }
    findings.details.push(sentence);
    findings.insert("ties", json(spec, ties));
    add_data(&mut findings.data, &Place::default(), spec, ties);
}
