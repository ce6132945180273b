//! What the author of the house rules says that they do, each with its measure and the smallest
//! effect that matters. None of these may be changed to suit a result.

use crate::game::{Claim, Expected};

pub fn claims() -> Vec<Claim> {
    let (point, disc, turn) = (0.01, 1.0, 1.0);
    let once_in_ten_games = 0.1;
    vec![
        Claim::new(
            "resolve_action_piece=true",
            "a faulting turn never plays a disc",
            "events.played_on_fault",
            Expected::Vanishes,
            once_in_ten_games,
        ),
        Claim::new(
            "dropped_action_piece=true",
            "a deliberate drop no longer pays",
            "share",
            Expected::StopsPaying,
            2.0 * point,
        )
        .between(&["spoiler", "careful"]),
        Claim::new(
            "well_defined_turn=true",
            "it settles cases that would be ruled otherwise",
            "events.ruling_in_doubt",
            Expected::Occurs,
            once_in_ten_games,
        ),
        Claim::new(
            "well_defined_turn=true",
            "it does so beyond resolving the action piece",
            "events.ruling_in_doubt",
            Expected::Occurs,
            once_in_ten_games,
        )
        .under(&["resolve_action_piece=true"]),
        Claim::new("ending=house", "the game is fairer", "unfairness", Expected::Falls, point),
        Claim::new(
            "ending=house",
            "stealing foundations no longer pays",
            "share",
            Expected::StopsPaying,
            2.0 * point,
        )
        .between(&["thief", "careful"]),
        Claim::new(
            "tower_power=true",
            "the game is faster",
            "turns.mean",
            Expected::Falls,
            2.0 * turn,
        ),
        Claim::new(
            "tower_power=true",
            "it is more chaotic: scores swing further",
            "events.margin",
            Expected::Rises,
            disc,
        ),
        Claim::new(
            "tower_power=true",
            "it is more chaotic: the steadier hand wins less",
            "share",
            Expected::Falls,
            2.0 * point,
        )
        .between(&["careful:hand=expert", "careful:hand=club"]),
        Claim::new(
            "lenient_fault=true",
            "the game keeps moving: fewer turns end in a fault",
            "events.fault",
            Expected::Falls,
            0.5,
        ),
    ]
}
