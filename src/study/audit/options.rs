//! Which numbers in the rules matter most: each is lowered and raised, on the same dice.

use super::auditor::Auditor;
use super::finding::{Evidence, Finding, Status};
use crate::catalogue::Change;
use crate::error::Result;
use crate::explain::chart::{Chart, Plot};
use crate::explain::findings::Table;
use crate::explain::{summary, words};
use crate::game::Role;
use crate::input::names::for_shell;
use crate::measure::data::Place;
use crate::measure::metric::Metric;
use crate::stats::Estimate;
use crate::study::compare::Comparison;

/// Each number moves by this part of itself.
const NUDGE: f64 = 0.25;
const BUDGETS: u64 = 4;
/// With fewer games for each value, nothing would show.
const FEWEST_GAMES: u64 = 200;
const MAX_ROWS: usize = 15;

/// One option, with the place among the variants of its lower and its higher value.
struct Nudged {
    name: String,
    variants: [Option<usize>; 2],
}

pub fn check(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    let (entry, base) = (auditor.entry, auditor.varied()?);
    let (mut options, mut grid, mut left_out) = (Vec::new(), vec![Vec::new()], Vec::new());
    for option in entry
        .spec
        .options
        .iter()
        .filter(|option| option.role == Role::Rule && option.name != "max_turns")
    {
        let values = [-NUDGE, NUDGE].map(|part| option.moved(base.rules.get(&option.name), part));
        if values == [None, None] {
            continue;
        } else if (grid.len() as u64 + 2) * FEWEST_GAMES > BUDGETS * auditor.budget {
            left_out.push(format!("`{}`", option.name));
            continue;
        }
        let add = |value| {
            grid.push(vec![Change { key: option.name.clone(), value: value? }]);
            Some(grid.len() - 1)
        };
        options.push(Nudged { name: option.name.clone(), variants: values.map(add) });
    }
    if options.is_empty() {
        match left_out.is_empty() {
            true => evidence.skip("options", Status::NotApplicable, "No rule is a number."),
            false => evidence.skip(
                "options",
                Status::OverBudget,
                "Trying other numbers does not fit the budget.",
            ),
        }
        return Ok(());
    }
    evidence.notes.extend((!left_out.is_empty()).then(|| {
        format!("Trying other values of {} did not fit the budget.", words::some_of(left_out, 5))
    }));

    let variants =
        grid.iter().map(|changes| entry.changed(&base, changes)).collect::<Result<Vec<_>>>()?;
    let sampling = auditor
        .sampling(auditor.part_of_budget((grid.len() as u64).div_ceil(BUDGETS)), 2 * grid.len());
    let comparison =
        Comparison::play(auditor.executor, &variants, &grid, sampling, &auditor.doing())?;
    auditor.executor.go_on()?;

    let values = |option: &Nudged| {
        option
            .variants
            .iter()
            .flatten()
            .map(|&variant| grid[variant][0].value.to_string())
            .collect::<Vec<_>>()
    };
    let (mut sentences, mut deeper) = (Vec::new(), None);
    for (metric, name, unit) in
        [(Metric::Turns, "options-length", "turns"), (Metric::FirstSeatEdge, "options", "points")]
    {
        let title = if auditor.seats == 1 && metric == Metric::FirstSeatEdge {
            "the chance to win".into()
        } else {
            metric.title(&entry.spec)
        };
        let bars = |option: &Nudged| {
            option.variants.map(|variant| comparison.difference(variant?, metric))
        };
        for (changes, variant) in grid.iter().zip(0..).skip(1) {
            let at =
                Place::default().with("option", &changes[0].key).with("value", &changes[0].value);
            evidence.figure(
                &at,
                &format!("difference.{}", metric.name(&entry.spec)),
                comparison.difference(variant, metric),
            );
        }
        let largest = |option: &Nudged| {
            bars(option)
                .into_iter()
                .flatten()
                .map(Estimate::size)
                .max_by(|a, b| a.value.total_cmp(&b.value))
        };
        let size = |option: &Nudged| largest(option).map_or(0.0, |largest| largest.value);
        options.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let sentence = match largest(&options[0]).filter(|largest| largest.low > 0.0) {
            Some(largest) => {
                deeper = Some(format!(
                    "{}={},{}",
                    options[0].name,
                    base.rules.get(&options[0].name),
                    values(&options[0]).join(",")
                ));
                let by = if unit == "points" {
                    largest.points()
                } else {
                    format!("{} turns", largest.number())
                };
                format!("`{}` moves {title} most, by {by}", options[0].name)
            }
            None => format!("No option is shown to move {title}"),
        };
        let row = |option: &Nudged| {
            (
                format!("{} ({})", option.name, values(option).join(", ")),
                bars(option).map(|bar| Some(bar?.scaled(metric.scale()))),
            )
        };
        evidence.charts.insert(0, Chart {
            name: name.into(),
            title: sentence.clone(),
            caption: format!("{} {}. Each number is lowered and raised by about a quarter, with 95% intervals.", words::capitalised(&base.game), summary::level(&base)),
            x_label: format!("Change in {title} ({unit})"),
            y_label: "Option".into(),
            plot: Plot::Tornado { rows: options.iter().take(MAX_ROWS).map(row).collect() },
        });
        sentences.insert(0, sentence + ".");
    }

    let row = |variant: usize| {
        let change = &grid[variant][0];
        let differences = [Metric::FirstSeatEdge, Metric::Turns]
            .map(|metric| metric.signed(comparison.difference(variant, metric)));
        [format!("{} from {} to {}", change.key, base.rules.get(&change.key), change.value)]
            .into_iter()
            .chain(differences)
            .collect()
    };
    let shown = options.iter().take(MAX_ROWS / 3).flat_map(|option| option.variants).flatten();
    evidence.tables.push(Table::new(
        &["options that matter most", ">first seat (points)", ">mean turns"],
        shown.map(row),
    ));
    let deeper = deeper
        .map(|vary| format!("{} --vary {}", entry.command("compare", &base), for_shell(&vary)));
    evidence
        .findings
        .push(Finding { deeper, ..Finding::new("options", Status::Noted, sentences.join(" ")) });
    Ok(())
}
