//! A comparison, put into charts: differences, a curve for a range, and a heat map for two.

use super::shift::Shift;
use crate::catalogue::Axis;
use crate::explain::chart::{Chart, Mark, Plot, Series};
use crate::explain::phrases;
use crate::explain::words;
use crate::game::Value;
use crate::measure::paired::PairedMetric;
use crate::measure::terms::Terms;
use crate::study::compare::{Compare, Comparison};

/// A chart of differences has a row for each variant, up to this many.
const MAX_ROWS: usize = 40;

/// `headline` says which variant ranks first, if the verdict does.
pub fn of(compare: &Compare, comparison: &Comparison, headline: Option<String>) -> Vec<Chart> {
    let spec = &comparison.spec;
    let play = phrases::level_by_side(&compare.variant, spec.game_type.sides);
    let setting = format!("{} {play}.", spec.title());
    let main = comparison.main_metric();
    let is_of_players = comparison.terms() != Terms::Table
        && matches!(main, PairedMetric::Share | PairedMetric::PlayerWinRate | PairedMetric::Payoff);
    let mut charts = Vec::new();
    for (metric, prefix) in [(main, ""), (PairedMetric::Turns, "length-")] {
        let title = metric.title(spec).replace('`', "");
        let scale = metric.scale();
        let [unit, step] = match metric {
            PairedMetric::FirstSeatEdge | PairedMetric::Unfairness => ["points"; 2],
            PairedMetric::Turns => ["turns"; 2],
            _ if metric.is_proportion() => ["%", "points"],
            _ => ["a game"; 2],
        };
        let shifts = (1..comparison.rows.len())
            .filter_map(|variant| Shift::of(comparison, [0, variant], metric));
        let largest = shifts.max_by(|a, b| a.size().total_cmp(&b.size()));
        let finding = (headline.clone().filter(|_| metric == main && !is_of_players))
            .or(largest.map(|shift| words::capitalised(&shift.named(None))))
            .unwrap_or_else(|| format!("No variant is shown to move {title}"));
        let mut add = |name: &str, caption: String, [x_label, y_label]: [String; 2], plot| {
            charts.push(Chart {
                name: format!("{prefix}{name}"),
                title: finding.clone(),
                caption: format!("{setting} {caption}"),
                x_label,
                y_label,
                plot,
            });
        };
        let level = |variant: usize| {
            comparison
                .rows
                .get(variant)
                .and_then(|_| comparison.level(variant, metric))
                .map(|level| level.scaled(scale))
        };
        let even = match metric {
            PairedMetric::TeamWinRate(_) => Mark::even_share(spec.teams.len()),
            PairedMetric::FirstSeatEdge | PairedMetric::Unfairness => {
                Some(Mark { name: "even".into(), at: 0.0 })
            }
            PairedMetric::Share => Mark::even_share(compare.variant.players.len()),
            _ => None,
        };
        let label = format!("{} ({unit})", words::capitalised(title.trim_start_matches("the ")));
        match &compare.axes[..] {
            [axis] => {
                if let Some(numbers) = numbers(axis) {
                    let mut points: Vec<_> = numbers
                        .into_iter()
                        .enumerate()
                        .filter_map(|(variant, x)| Some((x, level(variant)?)))
                        .collect();
                    points.sort_by(|a, b| a.0.total_cmp(&b.0));
                    let series = vec![Series { name: "with 95% intervals".into(), points }];
                    add(
                        "curve",
                        String::new(),
                        [words::capitalised(&spec.option_title(&axis.key)), label],
                        Plot::Curves { series, zones: Vec::new(), level: even, marker: None },
                    );
                }
            }
            [down, across] => {
                let [rows, columns] = [down, across]
                    .map(|axis| axis.values.iter().map(Value::to_string).collect::<Vec<_>>());
                let cells = (0..rows.len())
                    .map(|row| {
                        (0..columns.len())
                            .map(|column| level(row * columns.len() + column))
                            .collect()
                    })
                    .collect();
                let centre =
                    even.map(|even| even.at).or(level(0).map(|first| first.value)).unwrap_or(0.0);
                add(
                    "grid",
                    format!("{label}, with 95% intervals where they fit."),
                    [across, down].map(|axis| words::capitalised(&spec.option_title(&axis.key))),
                    Plot::Heat { rows, columns, cells, centre },
                );
            }
            _ => {}
        }
        if comparison.rows.len() <= MAX_ROWS {
            let row = |variant| {
                Some((
                    words::capitalised(&super::title(comparison, variant)),
                    comparison.difference(variant, metric)?.scaled(scale),
                ))
            };
            let plot = Plot::Intervals {
                rows: (1..comparison.rows.len()).filter_map(row).collect(),
                markers: vec![Mark { name: "no change".into(), at: 0.0 }],
            };
            let from = format!(
                "Differences from {}, where it is {}, with 95% intervals.",
                super::title(comparison, 0),
                metric.level_in_words(comparison.level(0, metric))
            );
            add(
                "differences",
                from,
                [format!("Change in {title} ({step})"), "Variant".into()],
                plot,
            );
        }
    }
    charts
}

/// The values, if they are three numbers or more.
fn numbers(axis: &Axis) -> Option<Vec<f64>> {
    axis.values
        .iter()
        .map(Value::number)
        .collect::<Option<Vec<f64>>>()
        .filter(|numbers| numbers.len() > 2)
}
