//! Phrases for the play at a table, and for the length of its games.

use crate::catalogue::PlayerKind;
use crate::catalogue::Variant;
use crate::explain::rounded;
use crate::explain::words;
use crate::game::Sides;
use crate::measure::figures::Figures;
use crate::measure::figures::part;
use crate::measure::unfinished::MANY_UNFINISHED;
use crate::stats::Estimate;
use crate::study::audit::MANY_DRAWS;

/// The level of play that the figures hold for.
pub fn level(variant: &Variant) -> String {
    level_by_side(variant, Sides::Competitive)
}

/// As [`level`], with partners who are the same player named once.
pub fn level_by_side(variant: &Variant, sides: Sides) -> String {
    let name = |place: usize| variant.players[place].title();
    let names: Vec<String> = variant.named_players(sides).into_iter().map(name).collect();
    let first = &variant.players[0];
    let is_plain = first
        .name
        .split([':', ','])
        .skip(1)
        .all(|part| part.starts_with("games=") || part.starts_with("skill="));
    match (variant.has_one_player(), variant.players.len()) {
        (true, _) if first.kind == PlayerKind::Optimal && !first.name.contains(':') => {
            "under best play".into()
        }
        // The notes give the length of the training.
        (true, _) if matches!(first.kind, PlayerKind::Learned(_)) && is_plain => {
            let skill = first.names("skill").then(|| first.parameters().word("skill"));
            format!("under {} play", skill.unwrap_or("learned"))
        }
        (true, 1) => format!("when played by {}", names[0]),
        (true, _) => match names[0].split_once("` (") {
            Some((name, parameters)) => format!("between {name}` players ({parameters}"),
            None => format!("between {} players", names[0]),
        },
        _ => format!("between {}", words::listed(&names)),
    }
}

pub fn draws(rate: Estimate) -> String {
    let written = rounded::rate(Some(rate));
    match rate.value > MANY_DRAWS {
        true => format!("Draws are common: {written} of games."),
        false => format!("{} of games are drawn.", words::capitalised(&written)),
    }
}

pub fn length(figures: &Figures) -> String {
    let Some(mean) = figures.turns.mean else {
        return "There is no mean length.".into();
    };
    if mean.says_nothing(0.0) {
        return words::too_few_games("a mean length");
    }
    let capped = part(figures.unfinished_rate) > MANY_UNFINISHED;
    let caveat = if capped { ", a figure that depends on `max_turns`" } else { "" };
    format!("A game lasts {}{caveat}.", rounded::with_noun(&rounded::mean(mean), "turn"))
}
