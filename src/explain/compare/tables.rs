//! A comparison, put into tables.

use super::name;
use crate::catalogue::Change;
use crate::explain::findings::TextTable;
use crate::explain::words;
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
use crate::study::compare::{Comparison, FEW};

/// Events get a column for each variant, up to this many.
const MAX_EVENT_COLUMNS: usize = FEW / 2 + 1;

/// The tables of each variant's figures, of their differences, and of the events.
pub fn of(comparison: &Comparison) -> Vec<TextTable> {
    let spec = &comparison.spec;
    let variants = 0..comparison.rows.len();
    let mut main = comparison.metrics();
    let mut take =
        |is: fn(PairedMetric) -> bool| Vec::from_iter(main.extract_if(.., |metric| is(*metric)));
    let events = take(|metric| matches!(metric, PairedMetric::Event(_)));
    let factions = take(PairedMetric::is_of_a_faction);
    let scores = take(|metric| matches!(metric, PairedMetric::Score(_)));
    let headings = |first: String, last: &str| {
        let titles = main.iter().map(|&metric| heading(comparison, metric));
        std::iter::once(first).chain(titles).chain([last.into()]).collect::<Vec<String>>()
    };
    let mut ranks = vec![String::new(); comparison.rows.len()];
    let ranking = comparison.ranking();
    let rank =
        if comparison.criterion().is_a_gap() { "fairness rank" } else { "rank, easiest first" };
    for tied in ranking.chunk_by(|a, b| a.1 == b.1) {
        tied.iter().for_each(|&(variant, rank)| {
            ranks[variant] = format!("{rank}{}", if tied.len() > 1 { " (tie)" } else { "" })
        });
    }
    let levels = variants.clone().map(|variant| {
        let cell = |&metric: &PairedMetric| match (metric, comparison.level(variant, metric)) {
            (PairedMetric::FirstSeatEdge, level) => metric.signed(level),
            (PairedMetric::Unfairness, level) => {
                words::number(level.map(|level| level.scaled(100.0)))
            }
            (_, level) => metric.level_in_words(level),
        };
        std::iter::once(name(comparison, variant))
            .chain(main.iter().map(cell))
            .chain([ranks[variant].clone()])
            .collect()
    });
    let differences = variants.clone().skip(1).map(|variant| {
        let cells = main.iter().map(|&metric| marked(comparison, variant, metric));
        std::iter::once(name(comparison, variant))
            .chain(cells)
            .chain([changed(comparison, variant)])
            .collect()
    });
    let any_alike = variants.clone().any(|variant| !changed(comparison, variant).is_empty());
    let mut tables = vec![
        TextTable::new(
            &headings("variant".into(), if ranking.is_empty() { "" } else { rank }),
            levels,
        ),
        TextTable::new(
            &headings(
                "difference (* beyond noise)".into(),
                if any_alike { ">results changed" } else { "" },
            ),
            differences,
        ),
    ];
    tables.extend(
        [factions, scores]
            .iter()
            .filter(|metrics| !metrics.is_empty())
            .map(|metrics| levels_of(comparison, metrics)),
    );
    if !events.is_empty() && comparison.rows.len() <= FEW {
        for columns in variants.skip(1).collect::<Vec<_>>().chunks(MAX_EVENT_COLUMNS - 1) {
            let names = std::iter::once(&0)
                .chain(columns)
                .map(|&variant| format!(">{}", name(comparison, variant)));
            let row = |&event: &PairedMetric| {
                let start =
                    [event.label(spec).replace('`', ""), words::number(comparison.level(0, event))];
                start
                    .into_iter()
                    .chain(columns.iter().map(|&variant| marked(comparison, variant, event)))
                    .collect()
            };
            tables.push(TextTable::new(
                &std::iter::once("events a game, and differences".into())
                    .chain(names)
                    .collect::<Vec<String>>(),
                events.iter().map(row),
            ));
        }
    }
    tables
}

fn heading(comparison: &Comparison, metric: PairedMetric) -> String {
    format!(">{}", metric.title(&comparison.spec).trim_start_matches("the ").replace('`', ""))
}

/// A column for each of these metrics, marked where it differs from the first variant's.
fn levels_of(comparison: &Comparison, metrics: &[PairedMetric]) -> TextTable {
    let row = |variant: usize| {
        let cell = |&metric: &PairedMetric| {
            let mark = if comparison.effect(variant, metric).is_change() { "* " } else { "" };
            format!("{mark}{}", metric.level_in_words(comparison.level(variant, metric)))
        };
        std::iter::once(name(comparison, variant)).chain(metrics.iter().map(cell)).collect()
    };
    let headings = metrics.iter().map(|&metric| heading(comparison, metric));
    let headings: Vec<String> =
        std::iter::once("variant (* moved)".into()).chain(headings).collect();
    TextTable::new(&headings, (0..comparison.rows.len()).map(row))
}

fn marked(comparison: &Comparison, variant: usize, metric: PairedMetric) -> String {
    format!(
        "{}{}",
        if comparison.effect(variant, metric).is_change() { "* " } else { "" },
        metric.signed(comparison.difference(variant, metric))
    )
}

fn changed(comparison: &Comparison, variant: usize) -> String {
    comparison.rows[variant]
        .against_first
        .as_ref()
        .and_then(|contrast| contrast.changed)
        .map_or(String::new(), |(_, rate)| rate.percent())
}

pub fn by_level<'a>(levels: impl Iterator<Item = (&'a Change, &'a Comparison)>) -> TextTable {
    let levels: Vec<_> = levels.collect();
    let usual = levels[0].1;
    let main = Some(usual.main_metric()).filter(|_| usual.terms() != Terms::Shares);
    let rows = levels.iter().flat_map(|&(level, comparison)| {
        comparison.rows.iter().enumerate().map(move |(variant, row)| {
            let share = main.map_or(words::percent(row.figures.seats[0].share), |main| {
                main.level_in_words(comparison.level(variant, main))
            });
            let draws = words::percent(row.figures.draw_rate);
            let fairness = if variant == 0 {
                String::new()
            } else {
                marked(comparison, variant, comparison.criterion())
            };
            vec![
                level.to_string(),
                name(comparison, variant),
                share,
                draws,
                fairness,
                changed(comparison, variant),
            ]
        })
    });
    TextTable::new(
        &[
            "level",
            "variant",
            &main.map_or(">first seat".into(), |main| heading(usual, main)),
            &heading(usual, PairedMetric::Draws),
            &format!(">change in {}", usual.criterion().title(&usual.spec)),
            ">results changed",
        ],
        rows,
    )
}
