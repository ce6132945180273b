//! Luck against skill, and the ladder of players.

use super::wording::{AuditContext, Wording};
use crate::explain::chart::{Chart, Mark, Plot};
use crate::explain::findings::TextTable;
use crate::explain::{Findings, rounded, words};
use crate::lab::objective::Objective;
use crate::stats::Estimate;
use crate::study::audit::FindingStatus;
use crate::study::audit::evidence::{Rung, SkillLadder};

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
    let wins = format!(
        "`{}` wins {} of {games}",
        top.variant.players[0].name,
        rounded::rate(Some(top.share))
    );
    let mut says = match ladder.objective.sides {
        _ if !ladder.objective.has_shares() => {
            let objective = ladder.objective;
            let among = if objective.sides == 1 { "" } else { " among `random` players" };
            format!(
                "With `{}`, a {}{among} {}, and with `random` {}.",
                top.variant.players[0].name,
                objective.who(),
                objective.does(Some(top.share)),
                objective.rounded(Some(top.random_share))
            )
        }
        1 => format!("{wins}, and `random` {}.", rounded::rate(Some(top.random_share))),
        _ => format!(
            "{wins} against `random`, which still wins {}.",
            rounded::rate(Some(top.share.negated().plus(1.0)))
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
        findings.charts.push(chart(context, ladder, title, top.random_share));
        findings.tables.push(table(ladder.objective, &ladder.rungs));
    }
}

fn table(objective: Objective, rungs: &[Rung]) -> TextTable {
    let figure = format!(">{}", objective.noun());
    let headings: &[&str] = match objective.sides {
        _ if !objective.has_shares() => &["ladder", &figure],
        1 => &["ladder", ">wins"],
        _ => &["ladder", ">against random", "rung below", ">still wins"],
    };
    let row = |rung: &Rung| {
        let mut row = vec![rung.player.name.clone(), objective.written(rung.against_random)];
        if let Some(upset) = &rung.upset {
            row.extend([upset.by.clone(), words::percent(upset.share)]);
        }
        row.resize(headings.len(), String::new());
        row
    };
    TextTable::new(headings, rungs.iter().map(row))
}

fn chart(
    context: &AuditContext,
    ladder: &SkillLadder,
    title: String,
    random_share: Estimate,
) -> Chart {
    let SkillLadder { objective, rungs, .. } = ladder;
    let row = |rung: &Rung| {
        Some((rung.player.name.clone(), rung.against_random?.scaled(objective.factor())))
    };
    let x_label = match objective.has_shares() && objective.sides > 1 {
        true => "Share of finished games against random (%)",
        false => objective.axis(),
    };
    Chart {
        name: "skill".into(),
        title,
        caption: format!("{}, with 95% intervals.", context.entry.spec.title()),
        x_label: x_label.into(),
        y_label: "Player".into(),
        plot: Plot::Intervals {
            rows: rungs.iter().filter_map(row).collect(),
            markers: vec![Mark {
                name: "random".into(),
                at: objective.factor() * random_share.value,
            }],
        },
    }
}
