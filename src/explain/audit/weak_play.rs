//! Why the play behind a finding is too weak to decide it, and what would.

use crate::explain::learning;
use crate::lab::Doubt;
use crate::study::audit::AuditResult;

/// The reason's name in JSON.
pub fn key(reason: Doubt) -> &'static str {
    match reason {
        Doubt::Random => "random",
        Doubt::Beaten | Doubt::NoBetterThanRandom | Doubt::Moves => "learner",
        Doubt::NoGoodPlayer => "no_good_player",
        Doubt::Unsolved => "unsolved",
        Doubt::Tied => "tied",
    }
}

/// What follows the figure of a finding. A tie has its own words, and so has a learner with a known fault.
pub fn remark(reason: Doubt) -> &'static str {
    match reason {
        Doubt::Random => " Random play is too weak to tell.",
        Doubt::NoBetterThanRandom => " The learner is not shown to beat `random`.",
        Doubt::Moves => " A weaker learner gives another verdict, so a stronger one might too.",
        Doubt::NoGoodPlayer => " But none of them is known to play well.",
        Doubt::Unsolved => " Only best play could tell.",
        Doubt::Beaten | Doubt::Tied => "",
    }
}

/// What to do about each reason that the audit has.
pub fn advice(result: &AuditResult) -> Vec<String> {
    let mut reasons = result.weak_play();
    reasons.dedup();
    let strength = result.strength.as_ref();
    let advice = |reason| match reason {
        Doubt::Random | Doubt::NoGoodPlayer if strength.is_none() => Some(
            "Some checks had no good player. Use `--level learned`, without `--training off`, for players who teach themselves the game.",
        ),
        Doubt::Moves => {
            Some("More `--training` may settle the findings that move with the learner's strength.")
        }
        Doubt::Unsolved => Some(
            "This game has no chance and no secrets, so best play ends the same way every time: one side may have a forced win, however even other play looks. Only solving it can tell: try `--level best`, on a smaller version or with less in the state if need be.",
        ),
        _ => None,
    };
    let mut advice = Vec::from_iter(
        strength
            .and_then(learning::provisional)
            .into_iter()
            .chain(reasons.into_iter().filter_map(advice).map(String::from)),
    );
    advice.dedup();
    advice
}
