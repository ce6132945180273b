//! Today's rules and the finalists side by side, in a table and in charts.

use crate::catalogue::Change;
use crate::catalogue::Entry;
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::TextTable;
use crate::explain::phrases;
use crate::explain::words;
use crate::game::GameSpec;
use crate::lab::Level;
use crate::measure::bounds::RangeVerdict;
use crate::measure::data::Place;
use crate::study::tune::MeasuredTable;
use crate::study::tune::{RulesCandidate, SideEffect, TuneGoal, TuneRules, TunedRules};

/// The table has a column for each candidate.
pub fn table(
    tune: &TuneRules,
    tuned: &TunedRules,
    entry: &Entry,
    candidates: &[(String, &RulesCandidate)],
) -> TextTable {
    let row = |name: String, cell: &dyn Fn(&RulesCandidate) -> String| {
        [name].into_iter().chain(candidates.iter().map(|(_, candidate)| cell(candidate))).collect()
    };
    let goals = &tune.goals;
    let settings = tuned.today.tables.iter().enumerate();
    let mut rows: Vec<Vec<String>> = Vec::new();
    rows.extend(tune.space.axes.iter().map(|axis| {
        row(axis.key.clone(), &|candidate| {
            candidate.tables[0].variant.rules.get(&axis.key).to_string()
        })
    }));
    rows.push(row("targets".into(), &|candidate| {
        ["met", "undecided", "missed"][candidate.outcome as usize].into()
    }));
    for (place, goal) in goals.iter().enumerate() {
        for (setting, table) in
            settings.clone().filter(|(_, table)| table.outcomes[place].is_some())
        {
            rows.push(row(
                format!("{}{}, {}", goal.metric, at(table), goal.range.in_words(&goal.metric)),
                &|candidate| goal.metric.in_words(candidate.tables[setting].estimates[place]),
            ));
        }
    }
    for effect in SideEffect::watched(&entry.spec) {
        for (setting, table) in settings.clone() {
            if goals.iter().all(|goal| goal.metric != effect.metric()) {
                rows.push(row(
                    format!("{}{}", side_effect_name(effect, table), at(table)),
                    &|candidate| {
                        effect.metric().in_words(effect.figure(&candidate.tables[setting]))
                    },
                ));
            }
        }
    }
    if tuned.players.len() > 1 && !entry.spec.has_no_decisions {
        rows.extend(settings.map(|(setting, table)| {
            row(format!("player{}", at(table)), &|candidate| {
                candidate.tables[setting].variant.players[0].name.clone()
            })
        }));
    }
    let names = candidates.iter().map(|(name, _)| format!(">{name}"));
    TextTable::new(&["candidate".into()].into_iter().chain(names).collect::<Vec<String>>(), rows)
}

/// One for each goal.
pub fn charts(
    tune: &TuneRules,
    spec: &GameSpec,
    level: Level,
    candidates: &[(String, &RulesCandidate)],
) -> Vec<Chart> {
    let chart = |(place, goal): (usize, &TuneGoal)| {
        let (scale, unit) = if goal.metric.is_proportion() { (100.0, " (%)") } else { (1.0, "") };
        let rows = candidates.iter().flat_map(|(_, candidate)| {
            candidate.tables.iter().filter_map(move |table| {
                let name = format!("{}{}", named(candidate), at(table));
                Some((name, table.estimates[place]?.scaled(scale)))
            })
        });
        let met = candidates.iter().filter(|(_, candidate)| {
            candidate.tables.iter().all(|table| table.outcomes[place] <= Some(RangeVerdict::Pass))
        });
        let markers = [("at least", goal.range.min), ("at most", goal.range.max)]
            .into_iter()
            .filter_map(|(name, end)| Some(Mark { name: name.into(), at: scale * end? }));
        Chart {
            name: format!("target-{}", place + 1),
            title: format!(
                "{} is {}{} under {} of these {} sets of rules",
                words::capitalised(&goal.metric.title(spec)),
                goal.range.in_words(&goal.metric),
                if tune.across.is_some() { " throughout" } else { "" },
                met.count(),
                candidates.len()
            ),
            caption: format!(
                "{} {}. Sampled figures have 95% intervals.",
                spec.title(),
                match level {
                    Level::Best => phrases::level(&candidates[0].1.tables[0].variant),
                    Level::Search => "under search".into(),
                    level => format!("under {} play", level.key()),
                }
            ),
            x_label: format!("{}{unit}", goal.metric),
            y_label: "Rules".into(),
            plot: Plot::Intervals { rows: rows.collect(), markers: markers.collect() },
        }
    };
    tune.goals.iter().enumerate().map(chart).collect()
}

pub(super) fn named(candidate: &RulesCandidate) -> String {
    if candidate.changes.is_empty() {
        "today's rules".into()
    } else {
        Change::listed(&candidate.changes)
    }
}

/// ` at players=3`, or nothing.
pub(super) fn at(table: &MeasuredTable) -> String {
    Place::of(table.at.as_slice()).in_words()
}

pub(super) fn side_effect_name(effect: SideEffect, table: &MeasuredTable) -> &'static str {
    match effect {
        SideEffect::Length => "mean turns",
        SideEffect::Draws => words::shared_wins(table.variant.players.len()),
        SideEffect::Unfinished => "unfinished games",
        SideEffect::Skill => "reward for skill",
    }
}
