//! What a heading of a log suggests that its column holds.

use super::{Figure, Reading};
use crate::game::{GameSpec, MAX_SEATS};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Play,
    Date,
    Version,
    Players,
    Player,
    Seat,
    First,
    Faction,
    Team,
    Score,
    Winner,
    Place,
    Turns,
    Rounds,
    Minutes,
    /// By its place in the game's events.
    Event(usize),
    Other,
}

/// The first heading of each is its name.
pub const HEADINGS: [(Role, &[&str]); 16] = [
    (
        Role::Play,
        &[
            "play",
            "play id",
            "play no",
            "play number",
            "game id",
            "game no",
            "game number",
            "match",
            "id",
            "no",
            "#",
        ],
    ),
    (Role::Date, &["date", "day", "when", "played", "play date"]),
    (Role::Version, &["version", "rules", "ruleset", "draft", "rules version"]),
    (Role::Players, &["players", "player count", "number of players", "# players", "# of players"]),
    (Role::Player, &["player", "name", "player name", "person", "who", "tester"]),
    (
        Role::Seat,
        &[
            "seat",
            "seat order",
            "turn order",
            "order",
            "player order",
            "start position",
            "position",
        ],
    ),
    (
        Role::First,
        &[
            "first",
            "first player",
            "start player",
            "starting player",
            "starter",
            "went first",
            "started",
        ],
    ),
    (Role::Faction, &["faction", "role", "character", "hero", "race"]),
    (Role::Team, &["team"]),
    (
        Role::Score,
        &["score", "points", "pts", "vp", "vps", "victory points", "final score", "total"],
    ),
    (Role::Winner, &["winner", "winners", "win", "won", "result", "outcome"]),
    (Role::Place, &["place", "rank", "finish"]),
    (Role::Turns, &["turns", "turn count"]),
    (Role::Rounds, &["rounds"]),
    (
        Role::Minutes,
        &[
            "minutes",
            "mins",
            "min",
            "duration",
            "time",
            "play time",
            "duration min",
            "duration minutes",
            "time min",
            "length min",
        ],
    ),
    (Role::Other, &["other", "ignore"]),
];

/// These headings often mean something else, so the cells must bear them out.
const UNSURE: [&str; 5] = ["id", "no", "#", "position", "order"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column {
    pub role: Role,
    /// Whose it is, from 0, in a sheet with a row for each play.
    pub player: Option<usize>,
}

impl Role {
    pub fn is_of_a_player(self) -> bool {
        use Role::{Faction, First, Place, Player, Score, Seat, Team, Winner};
        matches!(self, Player | Seat | First | Faction | Team | Score | Winner | Place)
    }

    pub fn name(self) -> &'static str {
        HEADINGS.iter().find(|(role, _)| *role == self).map_or("event", |(_, headings)| headings[0])
    }

    pub fn count(self, reading: &Reading) -> Option<Figure> {
        Some(match self {
            Self::Turns => Figure::Turns,
            Self::Rounds => Figure::Rounds,
            Self::Minutes => Figure::Minutes,
            Self::Event(event) => Figure::Event(reading.game?.events[event].name.clone()),
            _ => return None,
        })
    }
}

/// In small letters, with a space around each number: `P1_Score` is `p 1 score`.
pub fn words(heading: &str) -> Vec<String> {
    let letters = Vec::from_iter(heading.to_lowercase().chars());
    let kind = |letter: &char| (letter.is_ascii_digit(), letter.is_alphabetic(), *letter == '#');
    let words = letters
        .chunk_by(|a, b| kind(a) == kind(b))
        .filter(|word| kind(&word[0]) != (false, false, false));
    words.map(String::from_iter).collect()
}

pub fn is_unsure(heading: &str) -> bool {
    UNSURE.contains(&&*words(heading).join(" "))
}

fn role_of(words: &str) -> Option<Role> {
    HEADINGS.iter().find(|(_, known)| known.contains(&words)).map(|&(role, _)| role)
}

pub fn recognise(heading: &str, reading: &Reading) -> Option<Column> {
    let words = words(heading);
    if let Some(role) = role_of(&words.join(" ")) {
        return Some(Column { role, player: None });
    }
    let mut events = reading.game.iter().flat_map(|game| &game.events);
    if let Some(event) = events
        .position(|event| [&event.name, &event.about].iter().any(|name| self::words(name) == words))
    {
        return Some(Column { role: Role::Event(event), player: None });
    }
    let (place, number) = words
        .iter()
        .enumerate()
        .find_map(|(place, word)| Some((place, word.parse::<usize>().ok()?)))?;
    let has_prefix = place > 0 && ["p", "player", "seat"].contains(&words[place - 1].as_str());
    let rest = [&words[..place - usize::from(has_prefix)], &words[place + 1..]].concat().join(" ");
    let role = if rest.is_empty() && has_prefix { Role::Player } else { role_of(&rest)? };
    (role.is_of_a_player() && (1..=MAX_SEATS).contains(&number))
        .then(|| Column { role, player: Some(number - 1) })
}

/// The role of a column in a log of this game with a row for each player, if the heading alone settles that.
pub fn sure_role(heading: &str, game: &GameSpec) -> Option<Role> {
    let column = recognise(heading, &Reading { game: Some(game), ..Reading::default() })?;
    (column.player.is_none() && !is_unsure(heading)).then_some(column.role)
}

/// From a heading such as `Ada Score`: the role, and whose it is.
pub fn personal(heading: &str) -> Option<(Role, String)> {
    let words = words(heading);
    let of_a_player =
        |words: &[String]| role_of(&words.join(" ")).filter(|role| role.is_of_a_player());
    (1..words.len()).find_map(|middle| {
        let (start, end) = words.split_at(middle);
        let (role, name) = of_a_player(end)
            .map(|role| (role, start))
            .or(of_a_player(start).map(|role| (role, end)))?;
        // The `s` of `Ada's score` is no part of her name.
        Some((
            role,
            name.strip_suffix(&["s".to_string()])
                .filter(|name| !name.is_empty())
                .unwrap_or(name)
                .join(" "),
        ))
    })
}
