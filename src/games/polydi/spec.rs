//! Polydi Brawler's options and events.

use crate::game::{Event, EventSpec, GameSpec, OptionSpec};

pub const ROUND: Event = Event(0);
pub const TIE_BREAK: Event = Event(1);
pub const CAGED: Event = Event(2);
pub const FREED: Event = Event(3);
pub const SYMBOL: Event = Event(4);
pub const KNOCKED_OUT: Event = Event(5);
pub const DUEL: Event = Event(6);
pub const MATCH: Event = Event(7);

const EVENTS: [(&str, &str); 8] = [
    ("round", "Rounds completed"),
    ("tie_break", "Tie-breaks"),
    ("caged", "Dice caged"),
    ("freed", "Dice taken from the cage"),
    ("symbol", "Polydi symbols rolled"),
    ("knocked_out", "Players knocked out of a match"),
    ("duel", "Duels"),
    ("match", "Matches"),
];

pub fn spec() -> GameSpec {
    let faces = |name, about| OptionSpec::whole(name, 1, (0, 100), about);
    GameSpec {
        name: "polydi".into(),
        title: Some("Polydi Brawler".into()),
        about: "Polydi Brawler, level 3: roll highest to win duels, and take everyone's dice"
            .into(),
        seats: (2, 6),
        options: vec![
            OptionSpec::whole("players", 2, (2, 6), "Players at the table"),
            OptionSpec::whole("dice", 5, (1, 100), "Dice that each starts a match with"),
            OptionSpec::choice("play", &["game", "duel", "match"], "What must be won to end play"),
            OptionSpec::whole("duel_points", 21, (1, 1000), "Points that win a duel"),
            OptionSpec::whole("matches_to_win", 3, (1, 100), "Matches that win the game")
                .only_at_the_end(),
            OptionSpec::whole("numbers", 9, (1, 100), "Numbered faces, from 1 up"),
            faces("plus_faces", "Faces that show a plus"),
            faces("minus_faces", "Faces that show a minus"),
            faces("symbol_faces", "Faces that show the Polydi symbol"),
            OptionSpec::limit(
                "dice_to_win",
                1,
                600,
                "A duel's winner with this many dice wins the match; none means all",
            )
            .or_read_as(8),
            OptionSpec::choice(
                "lead",
                &["rotates", "fixed"],
                "The lead passes on, or stays with the lowest seat",
            )
            .reading(),
            OptionSpec::max_turns(100_000, 1_000_000),
        ],
        events: EventSpec::list(&EVENTS),
        assumptions: vec![
            "The numbered faces run from 1 up; the rule text does not list them.".into(),
            "All dice are alike, so it does not matter which one is taken.".into(),
            "A player with no dice is out of the match, and their result in that round is void."
                .into(),
            "A tie for second place is not broken.".into(),
        ],
        default_games: 200_000,
        has_no_decisions: true,
        ..GameSpec::default()
    }
}
