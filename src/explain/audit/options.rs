//! The options that most move who wins, and the length of a game.

use super::wording::{AuditContext, Wording};
use crate::catalogue::Variant;
use crate::explain::chart::{Chart, Plot};
use crate::explain::findings::TextTable;
use crate::explain::phrases;
use crate::explain::{Findings, rounded, words};
use crate::input::names::for_shell;
use crate::measure::paired::PairedMetric;
use crate::study::audit::evidence::{NudgedOption, OptionRanking, Sensitivity};

const OPTIONS_IN_CHART: usize = 15;
const OPTIONS_IN_TABLE: usize = 5;
const OPTIONS_IN_NOTE: usize = 5;

pub fn wording(context: &AuditContext, sensitivity: &Sensitivity) -> Wording {
    let Sensitivity { base, by_balance, by_turns, .. } = sensitivity;
    let says = format!("{}. {}.", headline(context, by_balance), headline(context, by_turns));
    let command = by_balance.leader().or(by_turns.leader()).map(|(option, _)| {
        let today = base.rules.get(&option.name);
        let vary = format!("{}={today},{}", option.name, values(option).join(","));
        format!("{} --vary {}", context.entry.command("compare", base), for_shell(&vary))
    });
    Wording { command, ..Wording::plain(says) }
}

pub fn add_details(context: &AuditContext, sensitivity: &Sensitivity, findings: &mut Findings) {
    let Sensitivity { base, left_out, by_balance, by_turns } = sensitivity;
    if !left_out.is_empty() {
        let names = left_out.iter().map(|name| format!("`{name}`")).collect();
        findings.notes.push(format!(
            "Trying other values of {} did not fit the budget.",
            words::some_of(names, OPTIONS_IN_NOTE)
        ));
    }
    findings.charts.push(chart(context, "options", base, by_balance));
    findings.charts.push(chart(context, "options-length", base, by_turns));
    findings.tables.push(table(context, base, by_balance));
}

fn values(option: &NudgedOption) -> Vec<String> {
    option.nudges.iter().flatten().map(|nudge| nudge.value.to_string()).collect()
}

fn metric_title(context: &AuditContext, metric: PairedMetric) -> String {
    match metric {
        PairedMetric::FirstSeatEdge if context.seats == 1 => "the chance to win".into(),
        _ => metric.title(&context.entry.spec),
    }
}

fn headline(context: &AuditContext, ranking: &OptionRanking) -> String {
    let title = metric_title(context, ranking.metric);
    let Some((option, effect)) = ranking.leader() else {
        return format!("No option is shown to move {title}");
    };
    let by = match ranking.metric {
        PairedMetric::Turns => rounded::with_noun(&rounded::amount(effect.value), "turn"),
        metric if metric.is_of_payoffs() => format!("{} a game", rounded::amount(effect.value)),
        _ => rounded::points(effect.value),
    };
    let option = words::capitalised(&context.entry.spec.option_title(&option.name));
    format!("{option} moves {title} most, by {by}")
}

fn chart(context: &AuditContext, name: &str, base: &Variant, ranking: &OptionRanking) -> Chart {
    let metric = ranking.metric;
    let unit = match metric {
        PairedMetric::Turns => "turns",
        _ if metric.is_of_payoffs() => "for each game",
        _ => "points",
    };
    let row = |option: &NudgedOption| {
        let bars = option
            .nudges
            .each_ref()
            .map(|nudge| Some(nudge.as_ref()?.difference(metric)?.scaled(metric.scale())));
        (format!("{} ({})", option.name, values(option).join(", ")), bars)
    };
    let rows = ranking.options.iter().take(OPTIONS_IN_CHART).map(row).collect();
    Chart {
        name: name.into(),
        title: headline(context, ranking),
        caption: format!(
            "{} {}. Each number is lowered and raised by about a quarter, with 95% intervals.",
            context.entry.spec.title(),
            phrases::level(base)
        ),
        x_label: format!("Change in {} ({unit})", metric_title(context, metric)),
        y_label: "Option".into(),
        plot: Plot::Tornado { rows },
    }
}

fn table(context: &AuditContext, base: &Variant, ranking: &OptionRanking) -> TextTable {
    let mut rows = Vec::new();
    for NudgedOption { name, nudges } in ranking.options.iter().take(OPTIONS_IN_TABLE) {
        for nudge in nudges.iter().flatten() {
            let signed = |metric: PairedMetric| metric.signed(nudge.difference(metric));
            rows.push(vec![
                format!("{name} from {} to {}", base.rules.get(name), nudge.value),
                signed(ranking.metric),
                signed(PairedMetric::Turns),
            ]);
        }
    }
    let balance = match ranking.metric {
        PairedMetric::FirstSeatEdge => ">first seat (points)".into(),
        PairedMetric::WinRate => ">win rate (points)".into(),
        PairedMetric::TeamWinRate(team) => format!(">{} (points)", context.entry.spec.teams[team]),
        _ => ">first seat's payoff".into(),
    };
    TextTable::new(&["options that matter most", &balance, ">mean turns"], rows)
}
