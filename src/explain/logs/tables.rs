//! The tables and charts of a log.

use super::{Words, model};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::TextTable;
use crate::explain::{Findings, rounded, words};
use crate::logs::Figure;
use crate::study::logs::summary::Measured;
use crate::study::logs::{Logs, LogsResult, Modelled};

fn name(words: &Words, figure: &Figure) -> String {
    words.title(figure).trim_start_matches("the ").into()
}

fn cell(measured: &Measured) -> String {
    match measured.estimate {
        None => rounded::amount(measured.value),
        estimate => measured.figure.metric().in_words(estimate),
    }
}

fn beside(words: &Words, modelled: &Modelled) -> TextTable {
    let levels = modelled
        .levels
        .iter()
        .map(|(player, _)| format!(">{}", model::level(player).replace('`', "")));
    let headings = Vec::from_iter(
        ["model (* disagrees)", ">plays", ">your table"]
            .map(String::from)
            .into_iter()
            .chain(levels),
    );
    let rows = modelled.levels[0].1.figures.iter().map(|first| {
        let shown = |value: f64| {
            if first.figure.is_a_part() {
                format!("{:.1}%", 100.0 * value)
            } else {
                format!("{value:.2}")
            }
        };
        let levels = modelled.levels.iter().map(|(_, agreement)| {
            let same = agreement.figures.iter().find(|beside| beside.figure == first.figure);
            same.map_or("–".into(), |beside| {
                format!("{}{}", if beside.disagrees { "* " } else { "" }, shown(beside.model))
            })
        });
        [name(words, &first.figure), first.plays.to_string(), shown(first.table)]
            .into_iter()
            .chain(levels)
            .collect()
    });
    TextTable::new(&headings, rows)
}

/// The shares of the seats, of the factions and of the teams.
fn charts(words: &Words, result: &LogsResult) -> Vec<Chart> {
    let sides = Vec::from_iter(result.measured.iter().filter(|measured| measured.even.is_some()));
    let chart = |all: &[&Measured]| {
        let noun = match all[0].figure {
            Figure::SeatShare(_) => "seat",
            Figure::FactionShare(_) => "faction",
            _ => "team",
        };
        let row = |one: &&Measured| {
            Some((
                format!("{} ({})", words.holder(&one.figure), one.plays),
                one.edge()?.scaled(100.0),
            ))
        };
        let shown = Vec::from_iter(
            all.iter().filter(|one| one.has_an_edge()).map(|one| words.holder(&one.figure)),
        );
        Chart {
            name: format!("{noun}s"),
            title: match shown.is_empty() {
                true => format!("No {noun} is shown to be ahead or behind"),
                false => format!("Not even, beyond chance: {}", words::some_of(shown, 4)),
            },
            caption: "Real plays, with their number in brackets, and 95% intervals.".into(),
            x_label: "Wins above or below an even share (points)".into(),
            y_label: words::capitalised(noun),
            plot: Plot::Intervals {
                rows: all.iter().filter_map(row).take(40).collect(),
                markers: vec![Mark { name: "even".into(), at: 0.0 }],
            },
        }
    };
    sides
        .chunk_by(|a, b| std::mem::discriminant(&a.figure) == std::mem::discriminant(&b.figure))
        .map(chart)
        .collect()
}

pub fn add(findings: &mut Findings, words: &Words, logs: &Logs, result: &LogsResult) {
    let row = |one: &Measured| {
        vec![
            name(words, &one.figure),
            one.plays.to_string(),
            cell(one),
            one.even.map_or(String::new(), rounded::percent),
        ]
    };
    findings.tables.push(TextTable::new(
        &["figure", ">plays", ">at your table", ">even"],
        result.measured.iter().map(row),
    ));
    if let Some(by) = &logs.by {
        let groups = result.groups.iter().map(|(name, plays, _)| format!(">{name} ({plays})"));
        let row = |whole: &Measured| {
            let cells = result.groups.iter().map(|(_, _, all)| {
                all.iter().find(|one| one.figure == whole.figure).map_or("–".into(), cell)
            });
            [name(words, &whole.figure)].into_iter().chain(cells).collect()
        };
        findings.tables.push(TextTable::new(
            &Vec::from_iter([format!("by {by} (plays)")].into_iter().chain(groups)),
            result.measured.iter().map(row),
        ));
    }
    if let Some(modelled) = &result.modelled {
        findings.tables.push(beside(words, modelled));
        let rows = modelled
            .minutes
            .iter()
            .map(|(change, minutes)| vec![change.to_string(), words::number(*minutes)]);
        findings.tables.push(TextTable::new(&["variant", ">minutes"], rows));
    }
    let columns =
        logs.log.columns.iter().map(|(heading, role)| vec![heading.clone(), role.clone()]);
    findings.tables.push(TextTable::new(&["column", "read as"], columns));
    findings.tables.retain(|table| !table.rows.is_empty());
    findings.charts = charts(words, result);
}
