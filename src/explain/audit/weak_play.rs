//! Why the play behind a finding is too weak to decide it, and what would.

use crate::explain::learning;
use crate::study::audit::{AuditResult, WeakPlay};

/// The reason's name in JSON.
pub fn key(reason: WeakPlay) -> &'static str {
    match reason {
        WeakPlay::Random => "random",
        WeakPlay::Learner => "learner",
        WeakPlay::NoGoodPlayer => "no_good_player",
        WeakPlay::Unsolved => "unsolved",
        WeakPlay::Tied => "tied",
    }
}

/// What follows the figure of a finding. A tie has its own words, and so has a learner with a known fault.
pub fn remark(reason: WeakPlay, result: &AuditResult) -> &'static str {
    match reason {
        WeakPlay::Random => " Random play is too weak to tell.",
        WeakPlay::Learner
            if result.strength.as_ref().is_some_and(|strength| strength.is_sound()) =>
        {
            " The learner is not shown to beat `random`."
        }
        WeakPlay::NoGoodPlayer => " But none of them is known to play well.",
        WeakPlay::Unsolved => " Only best play could tell.",
        WeakPlay::Learner | WeakPlay::Tied => "",
    }
}

/// What to do about each reason that the audit has.
pub fn advice(result: &AuditResult) -> Vec<String> {
    let mut reasons = result.weak_play();
    reasons.dedup();
    let strength = result.strength.as_ref();
    let advice = |reason| match reason {
        WeakPlay::Random | WeakPlay::NoGoodPlayer if strength.is_none() => Some(
            "Some checks had no good player. Use `--level learned`, without `--training off`, for players who teach themselves the game.",
        ),
        WeakPlay::Learner | WeakPlay::NoGoodPlayer
            if strength.is_some_and(|one| one.is_sound()) =>
        {
            Some(
                "The learned player is not shown to beat `random`: either it failed to learn, which more `--training` may mend, or skill plays no part.",
            )
        }
        WeakPlay::Unsolved => Some(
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
