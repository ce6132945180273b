//! Boxer's options and events.

use crate::game::{Event, EventSpec, GameSpec, OptionSpec};

pub const SINGLE_MATCH: Event = Event(0);
pub const DOUBLE_MATCH: Event = Event(1);
pub const MISS: Event = Event(2);

const EVENTS: [(&str, &str); 3] = [
    ("single_match", "Turns that match one side"),
    ("double_match", "Turns that match both sides"),
    ("miss", "Turns that match nothing"),
];

pub fn spec() -> GameSpec {
    GameSpec {
        name: "boxer".into(),
        about: "Split each roll between left and right, and score by matching your opponent".into(),
        seats: (2, 2),
        options: vec![
            OptionSpec::whole("sides", 12, (1, 100), "Faces of the die"),
            OptionSpec::whole("target", 12, (1, 1000), "Points that win")
                .titled("the target")
                .only_at_the_end(),
            OptionSpec::whole(
                "both_points",
                2,
                (0, 1000),
                "Points for matching both sides in one turn",
            ),
            OptionSpec::choice(
                "totals",
                &["running", "fresh"],
                "A split adds to your totals, or replaces them",
            )
            .with_titles(&["running totals", "fresh totals each turn"])
            .reading(),
            OptionSpec::flag(
                "standing_match",
                false,
                "An equal side scores even if nothing was added to it",
            )
            .titled("standing matches")
            .reading(),
            OptionSpec::flag("allow_zero", true, "A part of a roll above 1 may be 0")
                .with_titles(&["no zero in a split", "zeros in a split"])
                .reading(),
            OptionSpec::max_turns(1000, 1_000_000),
        ],
        events: EventSpec::list(&EVENTS),
        assumptions: vec![
            "Only the player who moves can score.".into(),
            "The points for both sides replace the two single points.".into(),
        ],
        default_games: 500_000,
        ..GameSpec::default()
    }
}
