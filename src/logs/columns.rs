//! What each column of a log holds, from its heading.

use super::{Figure, Reading, Table, cells};
use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::input::names::{self, quote};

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
const HEADINGS: [(Role, &[&str]); 16] = [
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
fn words(heading: &str) -> Vec<String> {
    let letters = Vec::from_iter(heading.to_lowercase().chars());
    let kind = |letter: &char| (letter.is_ascii_digit(), letter.is_alphabetic(), *letter == '#');
    let words = letters
        .chunk_by(|a, b| kind(a) == kind(b))
        .filter(|word| kind(&word[0]) != (false, false, false));
    words.map(String::from_iter).collect()
}

fn recognise(heading: &str, reading: &Reading) -> Option<Column> {
    let words = words(heading);
    let role_of = |text: &str| {
        HEADINGS.iter().find(|(_, known)| known.contains(&text)).map(|&(role, _)| role)
    };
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

/// From `ROLE=HEADING`, or the other way round.
fn mapped(typed: &str, table: &Table, reading: &Reading) -> Result<(usize, Column)> {
    let (left, right) = names::assignment(typed)?;
    let has = |typed: &str| table.headings.iter().any(|heading| names::same(typed, heading));
    let is_turned = has(left) && (!has(right) || recognise(left, reading).is_none());
    let (role, heading) = if is_turned { (right, left) } else { (left, right) };
    let place =
        names::find(heading, table.headings.iter().map(String::as_str), "it has no column")?;
    let events = reading.game.iter().flat_map(|game| &game.events).map(|event| event.name.as_str());
    let roles = HEADINGS.iter().map(|(_, headings)| headings[0]).chain(events);
    let column = recognise(role, reading).ok_or_else(|| {
        let error = names::find(role, roles, "a column cannot be read as").err();
        error
            .unwrap_or(Error::input("a column cannot be read so"))
            .fix("One player's column is as in `p1 score=HEADING`.")
    })?;
    Ok((place, column))
}

pub fn of(table: &Table, reading: &Reading) -> Result<Vec<Column>> {
    let other = Column { role: Role::Other, player: None };
    let cells = |place: usize| {
        table.rows.iter().map(move |(_, row)| &row[place]).filter(|cell| !cells::is_blank(cell))
    };
    let has_numbers = |place| {
        cells(place).all(|cell| cells::amount(cell, true).is_some())
            && cells(place).next().is_some()
    };
    let mut columns = Vec::from_iter(table.headings.iter().enumerate().map(|(place, heading)| {
        let is_numbered =
            cells(place).all(|cell| cell.contains(|letter: char| letter.is_ascii_digit()));
        match recognise(heading, reading) {
            Some(Column { role: Role::Player, player: Some(player) })
                if has_numbers(place) && words(heading).len() == 2 =>
            {
                Column { role: Role::Score, player: Some(player) }
            }
            Some(Column { role: Role::Players, .. }) if !has_numbers(place) => other,
            column => column.unwrap_or(other),
        }
        .or_play(
            is_numbered
                && matches!(words(heading).concat().as_str(), "game" | "session")
                && !has_play(table, reading),
        )
    }));
    for typed in reading.columns {
        let (place, column) = mapped(typed, table, reading)?;
        columns.iter_mut().filter(|known| **known == column).for_each(|known| *known = other);
        columns[place] = column;
    }
    for (place, column) in columns.iter().enumerate().filter(|(_, column)| **column != other) {
        if let Some(earlier) = columns[..place].iter().position(|earlier| earlier == column) {
            let [one, another] = [earlier, place].map(|place| quote(&table.headings[place]));
            let mapping = names::for_shell(&format!("other={}", table.headings[place]));
            return Err(Error::input(format!(
                "both {one} and {another} could be the {}",
                column.role.name()
            ))
            .fix(format!("rename one, or set it aside, as with `--column {mapping}`.")));
        }
    }
    Ok(columns)
}

fn has_play(table: &Table, reading: &Reading) -> bool {
    table
        .headings
        .iter()
        .any(|heading| recognise(heading, reading).is_some_and(|column| column.role == Role::Play))
}

impl Column {
    fn or_play(self, is_play: bool) -> Self {
        if is_play { Self { role: Role::Play, player: None } } else { self }
    }

    /// As `--column` would name it.
    pub fn described(self, reading: &Reading) -> String {
        match (self.role.count(reading), self.player) {
            (Some(Figure::Event(name)), _) => format!("the event {name}"),
            (_, Some(player)) => format!("p{} {}", player + 1, self.role.name()),
            _ if self.role == Role::Other => "only for --by and --where".into(),
            _ => self.role.name().into(),
        }
    }
}
