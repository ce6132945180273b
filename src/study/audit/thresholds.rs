//! Where a figure starts to be a flaw.

use crate::game::OptionSpec;
use crate::lab::Thresholds;

/// The defaults of `seats` and `draws`, by which other studies advise too.
pub const LARGE_EDGE: f64 = 0.05;
pub const MANY_DRAWS: f64 = 0.2;

/// The name, default and range of each threshold.
pub fn threshold_options() -> Vec<OptionSpec> {
    let part = |name, default, about| OptionSpec::decimal(name, default, 0.0, 1.0, about);
    let times = |name, default, about| OptionSpec::decimal(name, default, 1.0, 1000.0, about);
    vec![
        part("seats", LARGE_EDGE, "The most that a seat, team or faction may lie from even"),
        part("draws", MANY_DRAWS, "The most games that may be drawn"),
        part("unfinished", 0.01, "The most games that may be unfinished"),
        times("tail", 4.0, "The longest 1% of games may start at this many times the median"),
        part("skill", 0.1, "The least of `random`'s losses that a good player must turn into wins"),
        times("dominant", 1.2, "A strategy dominates from this multiple of an even share"),
        times(
            "must_buy",
            Thresholds::USUAL.must_buy,
            "A must-buy starts at this multiple of an even share",
        ),
        times(
            "real_choice",
            Thresholds::USUAL.real_choice,
            "An item is dead below this multiple of an even share",
        ),
        part(
            "rare_move",
            0.05,
            "A move is dead below this part of how often `random` would make it",
        ),
        part("no_choice", 0.75, "The most turns that may offer no choice"),
        part("decided", 0.5, "The least part of a game that must pass before it is decided"),
        part("comebacks", 0.1, "The least games that the favourite at half time must lose"),
    ]
}
