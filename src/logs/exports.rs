//! The plays of BG Stats and of BoardGameGeek, as a table with a row for each player.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Table, cells};
use crate::error::{Error, Result};
use crate::input::names::shortened;
use crate::input::source::printable;

const OF_A_PLAY: [&str; 6] = ["game", "date", "location", "board", "rounds", "minutes"];
const OF_A_PLAYER: [&str; 7] = ["player", "seat", "first", "faction", "team", "score", "winner"];

/// Its cells are in the order of [`OF_A_PLAYER`], up to the score.
struct ExportedPlayer {
    cells: [String; 6],
    has_won: bool,
}

struct ExportedPlay {
    /// In the order of [`OF_A_PLAY`].
    cells: [String; 6],
    players: Vec<ExportedPlayer>,
    is_cooperative: bool,
    lowest_wins: bool,
    is_ignored: bool,
}

/// Exports write 0 for what was not noted.
fn unless_zero(text: String) -> String {
    if text == "0" { String::new() } else { text }
}

fn table(plays: Vec<ExportedPlay>) -> Table {
    let ignored = plays.iter().filter(|play| play.is_ignored).count();
    let mut rows = Vec::new();
    for (number, mut play) in (1..).zip(plays).filter(|(_, play)| !play.is_ignored) {
        let score = |player: &ExportedPlayer| cells::amount(&player.cells[5], true);
        let scores: Option<Vec<f64>> = play.players.iter().map(score).collect();
        let is_marked = play.players.iter().any(|player| player.has_won);
        if scores.as_ref().is_some_and(|scores| scores.iter().all(|&score| score == 0.0)) {
            play.players.iter_mut().for_each(|player| player.cells[5].clear());
        } else if let Some(scores) =
            scores.filter(|_| play.lowest_wins && !is_marked && !play.is_cooperative)
        {
            let least = scores.into_iter().fold(f64::MAX, f64::min);
            play.players
                .iter_mut()
                .for_each(|player| player.has_won = score(player) == Some(least));
        }
        let says_lost = is_marked || play.is_cooperative || play.players.len() == 1;
        let marked = play.players.into_iter().map(|ExportedPlayer { cells, has_won }| {
            let mark = if has_won {
                "yes"
            } else if says_lost {
                "no"
            } else {
                ""
            };
            Vec::from_iter(cells.into_iter().chain([mark.into()]))
        });
        let mut players = Vec::from_iter(marked);
        players.resize(players.len().max(1), vec![String::new(); OF_A_PLAYER.len()]);
        for player in players {
            let cells = [number.to_string()].into_iter().chain(play.cells.clone()).chain(player);
            rows.push((
                format!("play {number}"),
                cells.map(|cell| printable(cell.trim())).collect(),
            ));
        }
    }
    Table {
        headings: ["play"].into_iter().chain(OF_A_PLAY).chain(OF_A_PLAYER).map(String::from).collect(),
        rows,
        has_decimal_points: true,
        problems: Vec::new(),
        assumptions: Vec::from_iter((ignored > 0).then(|| format!("Plays that the file marks as ignored or incomplete are left out: {ignored} of them."))),
    }
}

pub fn bg_stats(json: &str, is_cooperative: bool) -> Result<Table> {
    let fix = "export it again from BG Stats, as JSON.";
    let file: Value = serde_json::from_str(json)
        .map_err(|error| Error::input(format!("it is not JSON: {error}")).fix(fix))?;
    let plays = file["plays"]
        .as_array()
        .ok_or_else(|| Error::input("it has no list of `plays`").fix(fix))?;
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let is = |value: &Value| cells::mark(&text(value)) == Some(true);
    let by_id = |list: &str| {
        FxHashMap::from_iter(
            file[list].as_array().into_iter().flatten().map(|one| (text(&one["id"]), one)),
        )
    };
    let [games, people, locations] = ["games", "players", "locations"].map(by_id);
    let name = |all: &FxHashMap<String, &Value>, id: &Value| {
        all.get(&text(id)).map_or_else(|| text(id), |one| text(&one["name"]))
    };
    let player = |part: &Value| {
        let is_anonymous = people
            .get(&text(&part["playerRefId"]))
            .is_some_and(|person| is(&person["isAnonymous"]));
        ExportedPlayer {
            cells: [
                if is_anonymous { String::new() } else { name(&people, &part["playerRefId"]) },
                unless_zero(text(&part["seatOrder"])),
                if is(&part["startPlayer"]) { "yes".into() } else { String::new() },
                text(&part["role"]),
                text(&part["team"]),
                text(&part["score"]),
            ],
            has_won: is(&part["winner"]),
        }
    };
    let play = |play: &Value| {
        let game = games.get(&text(&play["gameRefId"])).copied().unwrap_or(&Value::Null);
        let mut players =
            Vec::from_iter(play["playerScores"].as_array().into_iter().flatten().map(player));
        // The order of the seats runs round the table, and need not begin with the start player.
        let seat = |player: &ExportedPlayer| {
            player.cells[1].parse::<usize>().ok().filter(|&seat| seat <= players.len())
        };
        let seats: Option<Vec<usize>> = players.iter().map(seat).collect();
        let first = players.iter().find(|player| !player.cells[2].is_empty()).map_or(Some(1), seat);
        let count = players.len();
        for (place, player) in players.iter_mut().enumerate() {
            let seat = seats
                .as_ref()
                .zip(first)
                .map(|(seats, first)| (seats[place] + count - first) % count + 1);
            player.cells[1] = seat.map_or(String::new(), |seat| seat.to_string());
        }
        ExportedPlay {
            cells: [
                name(&games, &play["gameRefId"]),
                text(&play["playDate"]).chars().take(10).collect(),
                name(&locations, &play["locationRefId"]),
                text(&play["board"]),
                text(&play["rounds"]),
                text(&play["durationMin"]),
            ],
            players,
            is_cooperative: is_cooperative || is(&game["cooperative"]),
            lowest_wins: game["highestWins"] == false,
            is_ignored: is(&play["ignored"]),
        }
    };
    Ok(table(plays.iter().map(play).collect()))
}

pub fn boardgamegeek(xml: &str, is_cooperative: bool) -> Result<Table> {
    let fix = "save the plays from BoardGameGeek's XML API again.";
    let file = roxmltree::Document::parse(xml.trim_start()).map_err(|error| {
        Error::input(format!("it is not XML: {}", shortened(&error.to_string(), 200))).fix(fix)
    })?;
    let text =
        |node: roxmltree::Node, name: &str| node.attribute(name).unwrap_or_default().to_string();
    let player = |player: roxmltree::Node| {
        let name = Some(text(player, "name"))
            .filter(|name| !name.is_empty())
            .unwrap_or(text(player, "username"));
        let [seat, color, score] =
            ["startposition", "color", "score"].map(|name| text(player, name));
        ExportedPlayer {
            cells: [name, unless_zero(seat), String::new(), color, String::new(), score],
            has_won: text(player, "win") == "1",
        }
    };
    let play = |play: roxmltree::Node| {
        let game = play
            .descendants()
            .find(|node| node.has_tag_name("item"))
            .map(|item| text(item, "name"));
        let [date, location, minutes] = ["date", "location", "length"].map(|name| text(play, name));
        ExportedPlay {
            cells: [
                game.unwrap_or_default(),
                date,
                location,
                String::new(),
                String::new(),
                minutes,
            ],
            players: play
                .descendants()
                .filter(|node| node.has_tag_name("player"))
                .map(player)
                .collect(),
            is_cooperative,
            lowest_wins: false,
            is_ignored: text(play, "incomplete") == "1" || text(play, "nowinstats") == "1",
        }
    };
    let plays =
        Vec::from_iter(file.descendants().filter(|node| node.has_tag_name("play")).map(play));
    if plays.is_empty() {
        return Err(Error::input("it has no `play`").fix(fix));
    }
    let has_colors =
        plays.iter().flat_map(|play| &play.players).any(|player| !player.cells[3].is_empty());
    let mut table = table(plays);
    table.assumptions.extend(has_colors.then(|| {
        "A player's `color` is taken as their faction. `--column other=faction` sets it aside."
            .into()
    }));
    Ok(table)
}
