//! Turns with no choice, moves that are never made, and events that never happen.

use super::wording::{AuditContext, Wording};
use crate::explain::{rounded, words};
use crate::input::names::{for_shell, quote};
use crate::study::audit::evidence::SilentEvents;
use crate::study::audit::evidence::{ForcedTurns, RarestMove};

const MAX_NAMED: usize = 6;
/// A turn with this many decisions is a whole round or deal, and so is hardly ever without one.
const LONG_TURN: f64 = 10.0;

fn some_quoted(names: &[String]) -> String {
    words::some_of(names.iter().map(|name| quote(name)).collect(), MAX_NAMED)
}

pub fn forced_turns(context: &AuditContext, forced: &ForcedTurns) -> Wording {
    let under = context.under(&forced.variant);
    let rate = rounded::rate(forced.rate);
    let says = match forced.decisions_per_turn {
        decisions if decisions >= LONG_TURN => format!(
            "{under}, a turn holds about {decisions:.0} choices, and {rate} of turns hold none. Forced moves within a turn are not measured."
        ),
        _ => format!("{under}, {rate} of turns offer no choice of move."),
    };
    Wording::new(says, "The game mostly plays itself.", context.command("play"))
}

pub fn rarest_move(context: &AuditContext, rarest: &RarestMove) -> Wording {
    let mut says = format!(
        "{}, the rarest of {} is {}, made {} of the times that it is on offer.",
        context.under(&rarest.variant),
        words::counted(rarest.common_moves as u64, "common move"),
        quote(&rarest.name),
        rounded::rate(rarest.rate)
    );
    if !rarest.also_rare.is_empty() {
        says += &format!(" Hardly made either: {}.", some_quoted(&rarest.also_rare));
    }
    let matters =
        "A move that good players never need is one more rule to learn, and a trap for beginners.";
    let adviser = for_shell(&rarest.variant.players[0].name);
    Wording::new(says, matters, format!("{} --adviser {adviser}", context.command("play")))
}

pub fn silent_events(context: &AuditContext, silent: &SilentEvents) -> Wording {
    let mut says = match silent.names.is_empty() {
        true => "Every declared event happens, unless its rule is switched off.".into(),
        false => format!(
            "{} never happened, in {} at any level of play.",
            some_quoted(&silent.names),
            words::counted(silent.games, "game")
        ),
    };
    let switched =
        silent.switched_off.iter().map(|(name, change)| format!("{} with {change}", quote(name)));
    if !silent.switched_off.is_empty() {
        says += &format!(
            " These need another rule: {}.",
            words::some_of(switched.collect(), MAX_NAMED)
        );
    }
    let matters = "The rule behind an event that never happens is a safeguard, is out of reach, or is never worth using.";
    Wording::new(says, matters, context.level_command(&silent.variant))
}

/// A dead rule is worth a look, though a count cannot tell it from a safeguard.
pub fn what_never_happened(silent: &SilentEvents) -> Option<String> {
    (!silent.names.is_empty()).then(|| {
        format!(
            "{} never happened. That is as it should be for a safeguard, but check any rule that is meant to come up.",
            some_quoted(&silent.names)
        )
    })
}
