//! Runaway leaders and comebacks, and the winner's chance through a few typical games.

use std::collections::BTreeSet;

use super::wording::{AuditContext, Wording};
use crate::engine::inspection::{CLEAR_LEAD, Course, Courses, SURE};
use crate::explain::chart::{Chart, Mark, Plot, Series};
use crate::explain::{Findings, rounded, words};
use crate::game::Seat;
use crate::measure::figures::part;
use crate::stats::Estimate;
use crate::study::audit::evidence::Comebacks;

pub fn wording(context: &AuditContext, comebacks: &Comebacks) -> Wording {
    let favourite = match comebacks.comeback_rate {
        Some(rate) => {
            format!("The favourite at half time loses {} of games", rounded::rate(Some(rate)))
        }
        None => "There is no favourite at half time".into(),
    };
    let says = format!(
        "{}. {favourite}, and the lead changes {} in a game.",
        headline(context, comebacks),
        rounded::with_noun(&rounded::amount(part(comebacks.lead_changes)), "time")
    );
    let command = format!("{} --only comebacks --out out", context.command("audit"));
    Wording::new(says, "Whoever falls behind has little left to play for.", command)
}

fn headline(context: &AuditContext, comebacks: &Comebacks) -> String {
    format!(
        "{}, a game is in effect decided {} of the way through",
        context.under(&comebacks.variant),
        rounded::rate(comebacks.decided_at)
    )
}

pub fn add_details(context: &AuditContext, comebacks: &Comebacks, findings: &mut Findings) {
    let source = match comebacks.playouts {
        0 => "The chances are exact".into(),
        playouts => format!(
            "Each chance is from {playouts} playouts, so it may be off by {}, which adds some changes of lead",
            words::points_at_most(0.98 / f64::from(playouts).sqrt())
        ),
    };
    findings.notes.push(format!(
        "Comebacks are from {} with one winner. {source}. A game is decided once its winner's chance stays at {} or more, and a lead is one of {}.",
        words::counted(comebacks.games, "game"),
        words::plain_percent(SURE),
        words::points_at_most(CLEAR_LEAD)
    ));
    let side_of = |seat| context.entry.spec.game_type.sides.side_of(seat);
    let sides = Seat::all(context.seats).map(side_of).collect::<BTreeSet<_>>().len();
    findings.charts.push(Chart {
        name: "comebacks".into(),
        title: headline(context, comebacks),
        caption: format!(
            "Typical games of {}, from one decided early to one decided late. {source}.",
            context.entry.spec.title()
        ),
        x_label: "Part of the game played (%)".into(),
        y_label: "The winner's chance to win (%)".into(),
        plot: Plot::Curves {
            series: comebacks.typical.iter().map(series).collect(),
            zones: Vec::new(),
            level: Mark::even_share(sides),
            marker: None,
        },
    });
}

fn series((number, course): &(u64, Course)) -> Series {
    let turns = course.chances.last().map_or(1, |&(turns, _)| turns.max(1));
    let point = |&(turn, chance): &(u32, u64)| {
        (
            100.0 * f64::from(turn) / f64::from(turns),
            Estimate::exact(100.0 * chance as f64 / Courses::WHOLE as f64),
        )
    };
    Series { name: format!("game {number}"), points: course.chances.iter().map(point).collect() }
}
