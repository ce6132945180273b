//! Phrases that the studies share.

use crate::catalogue::Entry;
use crate::engine::Played;
use crate::explain::Findings;
use crate::game::{Settings, even_share};
pub use crate::input::names::{capitalised, listed, some_of};
use crate::input::numbers::grouped;
use crate::measure::ORDINALS;
use crate::stats::Estimate;

pub const FIXED_SEATS: &str =
    "Seats are fixed, so this mixes the strength of the players with that of their seats.";

pub fn seat(index: usize) -> String {
    format!("{} seat", ORDINALS[index])
}

/// Keeps an abbreviation such as `VP` as it is.
pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    match text.chars().nth(1).is_some_and(char::is_uppercase) {
        true => text.into(),
        false => letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect(),
    }
}

/// `Mill's`, or `Owls'`.
pub fn possessive(name: &str) -> String {
    format!("{name}'{}", if name.ends_with('s') { "" } else { "s" })
}

/// The name of the flaw that a seat, team or faction is ahead or behind.
pub fn edge_of(who: &str, is_ahead: bool) -> String {
    format!("{} {}", possessive(who), if is_ahead { "edge" } else { "handicap" })
}

/// As [`some_of`], with `or`.
pub fn any_of(mut parts: Vec<String>, most: usize) -> String {
    if parts.len() > most {
        let rest = parts.split_off(most - 1).len();
        parts.push(format!("any of {rest} more"));
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

pub fn no_decisions(entry: &Entry) -> String {
    format!(
        "{} has no decisions, so all strategies play alike and skill plays no part.",
        entry.spec.title()
    )
}

/// In place of a figure whose interval says nothing.
pub fn too_few_games(figure: &str) -> String {
    format!("There are too few games to give {figure}.")
}

/// A full stop within backticks ends no sentence.
pub fn first_sentence(text: &str) -> &str {
    let mut ends = text.match_indices(". ").map(|(stop, _)| &text[..=stop]);
    ends.find(|start| start.matches('`').count() % 2 == 0).unwrap_or(text)
}

/// How one game ended.
pub fn result(played: Played, seats: usize) -> String {
    let turns = counted(played.turns.into(), "turn");
    let Some(outcome) = played.outcome else {
        return format!("The game is unfinished after {turns}, which is `max_turns`.");
    };
    match &outcome.winners.iter().map(|seat| seat.to_string()).collect::<Vec<_>>()[..] {
        [] => format!("Nobody wins, after {turns}."),
        [winner] => format!("{winner} wins after {turns}."),
        winners if outcome.is_one_side => {
            format!("{} win together after {turns}.", listed(winners))
        }
        all if all.len() == seats => format!("The game is drawn after {turns}."),
        winners => format!("{} share the win after {turns}.", listed(winners)),
    }
}

/// What to call the games whose win is shared. Beyond two seats they need not be draws.
pub fn shared_wins(seats: usize) -> &'static str {
    if seats > 2 { "shared wins" } else { "draws" }
}

/// `1 game` or `2,000 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn percent(estimate: Option<Estimate>) -> String {
    estimate.map_or("–".into(), |estimate| estimate.percent())
}

pub fn number(estimate: Option<Estimate>) -> String {
    estimate.map_or("–".into(), |estimate| estimate.number())
}

/// A threshold or other set figure, as a percentage with no trailing zeros.
pub fn plain_percent(part: f64) -> String {
    format!("{}%", libm::round(part * 1e6) / 1e4)
}

/// The share of each of these seats in a fair game.
pub fn even_percent(seats: usize) -> String {
    plain_percent(libm::round(1e3 * even_share(seats)) / 1e3)
}

/// A bound, rounded up to its first digit or to a whole number.
pub fn at_most(bound: f64) -> f64 {
    let bound = bound.max(1e-9);
    let scale = libm::pow(10.0, (-libm::floor(libm::log10(bound))).max(0.0));
    libm::ceil(bound * scale - 1e-9) / scale
}

/// A bound on a difference of shares: `0.2 points`.
pub fn points_at_most(difference: f64) -> String {
    let points = at_most(100.0 * difference);
    format!("{points} point{}", if points == 1.0 { "" } else { "s" })
}

/// Ends the findings with the game's caveat, which its charts carry too, and the rules played. The
/// opening names those that are not the defaults.
pub fn rest_on(findings: &mut Findings, entry: &Entry, rules: &Settings) {
    if let Some(caveat) = &entry.spec.caveat {
        findings.notes.push(caveat.clone());
        findings
            .charts
            .iter_mut()
            .for_each(|chart| chart.caption = format!("{} {caveat}", chart.caption.trim_end()));
    }
    findings.opening.rules.splice(..0, entry.spec.rule_titles(rules));
    let name = &entry.spec.name;
    let changes = rules.changes_from(&entry.spec.defaults()).assignments();
    let rules = match changes.is_empty() {
        true => "the defaults".into(),
        false => format!("{}, and otherwise the defaults", changes.join(", ")),
    };
    findings.notes.push(format!(
        "Rules: {rules}. `playtest games {}` lists them, with what we assume.",
        crate::input::names::for_shell(name)
    ));
}

/// `A beats B, which beats C, which beats A`.
pub fn ring(places: &[usize], name: impl Fn(usize) -> String) -> String {
    let beaten = places[1..].iter().chain(&places[..1]).map(|&place| name(place));
    format!("{} beats {}", name(places[0]), Vec::from_iter(beaten).join(", which beats "))
}
