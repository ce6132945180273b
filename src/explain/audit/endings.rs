//! Draws, unfinished games, and the long tail of game length.

use super::wording::{AuditContext, Wording};
use crate::explain::chart::Chart;
use crate::explain::{rounded, summary, ties, words};
use crate::study::audit::evidence::{Draws, EndingRate, LengthTail};

pub fn draws(context: &AuditContext, Draws { all, shared_wins, tie }: &Draws) -> Wording {
    let EndingRate { variant, rate } = all;
    let under = context.under(variant);
    let mut says = match (rate, shared_wins) {
        (_, Some(shared)) => format!(
            "{under}, {} of games have no single winner. In {} of games, part of the table shares the win.",
            rounded::rate(*rate),
            rounded::rate(Some(*shared))
        ),
        (Some(rate), _) if rate.low == 1.0 => format!("{under}, every game is drawn."),
        _ => format!("{under}, {} of games are drawn.", rounded::rate(*rate)),
    };
    says.extend(tie.map(|tied| {
        let spec = &context.entry.spec;
        format!(" But {}. {}", ties::hang(spec, &[tied.metric]), ties::either_way(spec, &tied, ""))
    }));
    Wording::new(says, "Players want a winner.", context.level_command(variant))
}

pub fn unfinished(context: &AuditContext, EndingRate { variant, rate }: &EndingRate) -> Wording {
    let under = match variant.players[0].names("spoiler") {
        true => "Where one player seeks only to drag the game on".into(),
        false => context.under(variant),
    };
    let says = format!(
        "{under}, {} of games are unfinished after {}.",
        rounded::rate(*rate),
        words::counted(context.audit.rules.max_turns().into(), "turn")
    );
    let matters = "Nothing in the rules brings these overlong games to an end.";
    Wording::new(says, matters, context.level_command(variant))
}

pub fn tail(context: &AuditContext, LengthTail { level, ratio, .. }: &LengthTail) -> Wording {
    let under = context.under(&level.variant);
    let turns = &level.figures.turns;
    let says = match turns.median.zip(turns.p99) {
        Some((median, p99)) => format!(
            "{under}, half of all games are over by turn {}, and one in a hundred lasts {} or more: {} times as long.",
            median.value,
            p99.value,
            ratio.map_or("–".into(), |ratio| rounded::amount(ratio.value))
        ),
        None => format!("{under}, too many games go on for ever to tell how long the rest run."),
    };
    let matters = "Players cannot tell how long a game will take.";
    Wording::new(says, matters, context.level_command(&level.variant))
}

pub fn length_chart(LengthTail { spread, .. }: &LengthTail) -> Option<Chart> {
    let charts = summary::charts(&spread.variant, &spread.figures, "");
    charts.into_iter().find(|chart| chart.name == "length")
}
