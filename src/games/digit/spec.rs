//! Digit's options and events.

use crate::game::{Event, EventSpec, GameSpec, OptionSpec};

pub const HIGHER: Event = Event(0);
pub const LEVEL: Event = Event(1);
pub const DOUBLE: Event = Event(2);
pub const SUM: Event = Event(3);
pub const DIFFERENCE: Event = Event(4);

const EVENTS: [(&str, &str); 5] = [
    ("higher_digit", "Scores for the higher last digit"),
    ("level_digits", "Equal last digits"),
    ("double", "Doubles said"),
    ("sum", "Blocks ended by the sum"),
    ("difference", "Blocks ended by the difference"),
];

pub fn spec() -> GameSpec {
    GameSpec {
        name: "digit".into(),
        about: "Say two-digit numbers in blocks of three, and score with the higher last digit".into(),
        seats: (2, 2),
        options: vec![
            OptionSpec::whole("target", 15, (1, 1000), "Points that end the game").titled("the target").only_at_the_end(),
            OptionSpec::whole("higher_points", 2, (0, 1000), "Points for the higher last digit"),
            OptionSpec::whole("double_points", 1, (0, 1000), "Points for a number of two equal digits"),
            OptionSpec::choice("sequence", &["own", "shared"], "Each player has their own blocks, or both share them").with_titles(&["blocks of each player's own", "shared blocks"]).reading(),
            OptionSpec::choice("scoring", &["round", "speaker", "either"], "Numbers are compared by rounds, or each with the one before").with_titles(&["scoring by rounds", "scoring by the speaker", "scoring by either player"]).reading(),
            OptionSpec::max_turns(1000, 100_000),
        ],
        events: EventSpec::list(&EVENTS),
        assumptions: vec![
            "A number that would leave its block without a legal third is not allowed.".into(),
            "When both players reach the target at once, the higher score wins, and level scores draw.".into(),
        ],
        default_games: 100_000,
        ..GameSpec::default()
    }
}
