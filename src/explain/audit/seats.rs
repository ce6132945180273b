//! The edge of each seat, and the table of the levels of play.

use super::wording::{AuditContext, Wording};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::exact;
use crate::explain::findings::TextTable;
use crate::explain::{Findings, summary, words};
use crate::input::numbers::grouped;
use crate::study::audit::seats::{SeatBalance, SeatEdge};
use crate::study::audit::{MeasuredLevel, SkipReason};

pub fn wording(context: &AuditContext, balance: &SeatBalance) -> Wording {
    let Some(edge) = &balance.edge else {
        return Wording::skipped(context, &SkipReason::OneSeat);
    };
    let mut says = sentence(context, edge);
    if let Some(best) = &balance.evened_out {
        says += &format!(" Best play evens it out. {}", sentence(context, best));
    }
    let command = context.level_command(&edge.variant);
    Wording::new(says, "Where a player sits decides too much.", command)
}

fn sentence(context: &AuditContext, edge: &SeatEdge) -> String {
    let under = context.under(&edge.variant);
    match edge.share {
        None => format!("{under}, no game finishes."),
        Some(share) => format!(
            "{under}, the {} wins {} of games, where {} would be even.",
            words::seat(edge.seat),
            share.percent(),
            words::even_percent(context.seats)
        ),
    }
}

pub fn add_details(context: &AuditContext, balance: &SeatBalance, findings: &mut Findings) {
    findings.tables.push(table(context, &balance.levels));
    findings.charts.extend(balance.edge.is_some().then(|| chart(context, balance)));
    let bounds =
        balance.levels.iter().filter_map(|level| exact::bounds_note(&level.figures.bounds));
    findings.notes.extend(bounds.map(|note| note.replacen("This", "Best play", 1)));
    if balance.is_search_over_budget {
        findings.notes.push("A table of `mcts` players did not fit the budget.".into());
    }
    if let Some(refusal) = &balance.solver_refusal {
        findings.notes.push(format!("There is no best play here, as {}.", refusal.cause));
    }
}

/// Of two seats only the first is shown, as the second has the rest.
fn seats_shown(context: &AuditContext) -> usize {
    if context.seats == 2 { 1 } else { context.seats }
}

fn table(context: &AuditContext, levels: &[MeasuredLevel]) -> TextTable {
    let shown = seats_shown(context);
    let mut headings = vec!["level".to_string(), "players".into(), ">games".into()];
    headings.extend((0..shown).map(|seat| format!(">{}", words::seat(seat))));
    headings.extend([">draws", ">unfinished", ">mean turns"].map(String::from));
    let row = |MeasuredLevel { strength, variant, figures, is_one_game }: &MeasuredLevel| {
        let games = match &figures.counts {
            _ if *is_one_game => "one distinct".into(),
            Some(counts) => grouped(counts.games),
            None => "exact".into(),
        };
        let shares = figures.seats[..shown].iter().map(|seat| seat.share);
        let rates = shares.chain([figures.draw_rate, figures.unfinished_rate]).map(words::percent);
        [strength.key().to_string(), variant.players[0].name.clone(), games]
            .into_iter()
            .chain(rates)
            .chain([words::number(figures.turns.mean)])
            .collect()
    };
    TextTable::new(&headings, levels.iter().map(row))
}

fn chart(context: &AuditContext, balance: &SeatBalance) -> Chart {
    let mut rows = Vec::new();
    for level in &balance.levels {
        for (index, seat) in level.figures.seats.iter().enumerate().take(seats_shown(context)) {
            let name = format!("{}, {}", words::seat(index), summary::level(&level.variant));
            rows.extend(seat.share.map(|share| (name, share.scaled(100.0))));
        }
    }
    Chart {
        name: "seats".into(),
        title: wording(context, balance).says,
        caption: format!(
            "{}, from the weakest play to the strongest, with 95% intervals.",
            words::capitalised(&context.audit.game)
        ),
        x_label: "Share of finished games (%)".into(),
        y_label: "Level of play".into(),
        plot: Plot::Intervals { rows, markers: Vec::from_iter(Mark::even_share(context.seats)) },
    }
}
