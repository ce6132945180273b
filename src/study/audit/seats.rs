//! The edge of each seat, at each level of play.

use super::auditor::{Auditor, Level};
use super::finding::{Evidence, Finding, Limit, Status};
use crate::error::Result;
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::exact;
use crate::explain::findings::Table;
use crate::explain::{summary, words};
use crate::measure::data::Datum;
use crate::measure::metric::Metric;

pub fn check(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    let levels = auditor.levels()?;
    levels.iter().for_each(|level| evidence.data.add_table(&level.place(), &level.figures));
    evidence.tables.push(table(auditor, levels));
    evidence.notes.extend(
        levels
            .iter()
            .filter_map(|level| exact::bounds_note(&level.figures.bounds))
            .map(|note| note.replacen("This", "Best play", 1)),
    );
    if !auditor.entry.spec.has_no_decisions {
        if levels.iter().all(|level| level.name != "search") {
            evidence.notes.push("A table of `mcts` players did not fit the budget.".into());
        }
        evidence.notes.extend(
            auditor
                .best()?
                .err()
                .map(|why| format!("There is no best play here, as {}.", why.cause)),
        );
    }
    if auditor.seats == 1 {
        evidence.skip("seats", Status::NotApplicable, "There is one seat.");
        return Ok(());
    }

    let telling = auditor.telling_levels()?;
    let findings: Vec<Finding> = telling.iter().map(|level| finding(auditor, level)).collect();
    // A flaw at any level counts, and otherwise the first that is decided.
    let chosen = [Status::Flaw, Status::Sound]
        .into_iter()
        .find_map(|status| findings.iter().position(|finding| finding.status == status));
    let mut finding = findings[chosen.unwrap_or(0)].clone();
    if finding.is_flaw() && telling[0].is_best() && findings[0].status == Status::Sound {
        finding.says = format!("{} Best play evens it out. {}", finding.says, findings[0].says);
        finding.severity /= 2.0;
    }
    evidence.charts.push(chart(auditor, levels, &finding));
    evidence.findings.push(finding);
    Ok(())
}

fn finding(auditor: &Auditor, level: &Level) -> Finding {
    let shares = level.figures.seats.iter().map(|seat| seat.share);
    // Rounding must not pick the second of two seats, which lie equally far from even.
    let distance = |seat: usize| {
        level.figures.seats[seat]
            .share
            .map_or(0.0, |share| (share.value - auditor.even()).abs() + 1e-9 * share.value)
    };
    let furthest =
        (0..auditor.seats).rev().max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let under = words::capitalised(&auditor.under(level));
    let says = match level.figures.seats[furthest].share {
        None => format!("{under}, no game finishes."),
        Some(share) => format!(
            "{under}, the {} wins {} of games, where {} would be even.",
            words::seat(furthest),
            share.percent(),
            words::even_percent(auditor.seats)
        ),
    };
    let figure = Datum {
        at: level.place(),
        metric: "unfairness".into(),
        estimate: Metric::unfairness(shares),
    };
    Finding::judged("seats", says, figure, Limit::at_most(auditor.threshold("seats"), 0.25), 0.9)
        .matters("Where a player sits decides too much.")
        .deeper(auditor.in_full(level))
}

fn table(auditor: &Auditor, levels: &[Level]) -> Table {
    let shown = if auditor.seats == 2 { 1 } else { auditor.seats };
    let mut headings = vec!["level".to_string(), "players".into(), ">games".into()];
    headings.extend((0..shown).map(|seat| format!(">{}", words::seat(seat))));
    headings.extend([">draws", ">unfinished", ">mean turns"].map(String::from));
    let row = |Level { name, variant, figures, is_one_game }: &Level| {
        let games = match &figures.counts {
            _ if *is_one_game => "one distinct".into(),
            Some(counts) => crate::input::numbers::grouped(counts.games),
            None => "exact".into(),
        };
        let shares = figures.seats[..shown].iter().map(|seat| seat.share);
        let rates = shares.chain([figures.draw_rate, figures.unfinished_rate]).map(words::percent);
        [name.to_string(), variant.players[0].name.clone(), games]
            .into_iter()
            .chain(rates)
            .chain([words::number(figures.turns.mean)])
            .collect()
    };
    Table::new(&headings, levels.iter().map(row))
}

fn chart(auditor: &Auditor, levels: &[Level], finding: &Finding) -> Chart {
    let mut rows = Vec::new();
    for level in levels {
        for (seat, standing) in level.figures.seats.iter().enumerate().take(if auditor.seats == 2 {
            1
        } else {
            auditor.seats
        }) {
            let name = format!("{}, {}", words::seat(seat), summary::level(&level.variant));
            rows.extend(standing.share.map(|share| (name, share.scaled(100.0))));
        }
    }
    Chart {
        name: "seats".into(),
        title: finding.says.clone(),
        caption: format!(
            "{}, from the weakest play to the strongest, with 95% intervals.",
            words::capitalised(&auditor.audit.game)
        ),
        x_label: "Share of finished games (%)".into(),
        y_label: "Level of play".into(),
        plot: Plot::Intervals { rows, markers: Vec::from_iter(Mark::even_share(auditor.seats)) },
    }
}
