//! Luck against skill, and the ladder of players.

use super::wording::{AuditContext, Wording};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::TextTable;
use crate::explain::{Findings, words};
use crate::stats::Estimate;
use crate::study::audit::FindingStatus;
use crate::study::audit::skill::{Rung, SkillLadder};

pub fn pure_luck(context: &AuditContext) -> Wording {
    let says = words::no_decisions(context.entry);
    Wording::new(says, "Luck alone picks the winner.", context.command("run"))
}

pub fn wording(context: &AuditContext, ladder: &SkillLadder, status: FindingStatus) -> Wording {
    let Some(top) = &ladder.strongest else {
        return Wording::plain("No game against `random` was played to its end.");
    };
    let has_many_unfinished = top
        .unfinished_rate
        .is_some_and(|rate| rate.value > crate::measure::unfinished::MANY_UNFINISHED);
    let games = if has_many_unfinished { "finished games" } else { "games" };
    let wins = format!("`{}` wins {} of {games}", top.variant.players[0].name, top.share.percent());
    let mut says = match context.seats {
        1 => format!("{wins}, and `random` {}.", top.random_share.percent()),
        _ => format!(
            "{wins} against `random`, which still wins {}.",
            top.share.negated().plus(1.0).percent()
        ),
    };
    if status != FindingStatus::Sound {
        says += " No player on the ladder is shown to do better.";
    }
    let matters = "A beginner does about as well as an expert, so there is little to learn.";
    Wording::new(says, matters, context.entry.command("run", &top.variant))
}

pub fn add_details(
    context: &AuditContext,
    ladder: &SkillLadder,
    status: FindingStatus,
    findings: &mut Findings,
) {
    if !ladder.left_out.is_empty() {
        let iterations: Vec<String> = ladder.left_out.iter().map(u32::to_string).collect();
        findings.notes.push(format!(
            "On the ladder, `mcts` with {} iterations did not fit the budget.",
            words::listed(&iterations)
        ));
    }
    if let Some(top) = &ladder.strongest {
        let title = wording(context, ladder, status).says;
        findings.charts.push(chart(context, &ladder.rungs, title, top.random_share));
        findings.tables.push(table(context, &ladder.rungs));
    }
}

fn table(context: &AuditContext, rungs: &[Rung]) -> TextTable {
    let headings: &[&str] = match context.seats {
        1 => &["ladder", ">wins"],
        _ => &["ladder", ">against random", "rung below", ">still wins"],
    };
    let row = |rung: &Rung| {
        let mut row = vec![rung.player.name.clone(), words::percent(rung.against_random)];
        if let Some(upset) = &rung.upset {
            row.extend([upset.by.clone(), words::percent(upset.share)]);
        }
        row.resize(headings.len(), String::new());
        row
    };
    TextTable::new(headings, rungs.iter().map(row))
}

fn chart(context: &AuditContext, rungs: &[Rung], title: String, random_share: Estimate) -> Chart {
    let row = |rung: &Rung| Some((rung.player.name.clone(), rung.against_random?.scaled(100.0)));
    let against = if context.seats == 1 { "" } else { " against random" };
    Chart {
        name: "skill".into(),
        title,
        caption: format!("{}, with 95% intervals.", words::capitalised(&context.audit.game)),
        x_label: format!("Share of finished games{against} (%)"),
        y_label: "Player".into(),
        plot: Plot::Intervals {
            rows: rungs.iter().filter_map(row).collect(),
            markers: vec![Mark { name: "random".into(), at: 100.0 * random_share.value }],
        },
    }
}
