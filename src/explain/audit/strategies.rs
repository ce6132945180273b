//! Whether one strategy, or one plan, beats all the others.

use super::wording::{AuditContext, Wording};
use crate::input::names::for_shell;
use crate::study::audit::evidence::Dominance;
use crate::study::plans::Paths;

pub fn paths(context: &AuditContext, paths: &Paths) -> Wording {
    let matters = "Once players have found it, every game is played the same way.";
    Wording::new(paths.sentence(), matters, context.command("rank"))
}

pub fn wording(context: &AuditContext, dominance: &Dominance) -> Wording {
    let Dominance { leader, opponent, objective, share } = dominance;
    let players = &context.audit.players;
    let games = if share.is_some_and(|share| share.is_exact()) {
        "the distinct games"
    } else {
        "finished games"
    };
    let size = objective.rounded_size(*share);
    let how = match share {
        None => format!("no game against `{opponent}` finished"),
        _ if objective.has_shares() => format!("it wins {size} of {games} against `{opponent}`"),
        _ => format!(
            "at a table of `{opponent}`, changing to it moves a {}'s {} by {size}",
            objective.who(),
            objective.noun()
        ),
    };
    let says = format!(
        "Of {} strategies, `{leader}` does best in its hardest matchup: {how}.",
        players.len()
    );
    let matters = "It beats every other, so players who find it have no reason to try the rest. Or the rest are just poorly written.";
    let mut command = context.command("tournament");
    command.extend(players.iter().map(|player| format!(" -p {}", for_shell(&player.name))));
    Wording::new(says, matters, command)
}
