//! An export from the app BG Stats.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Export, ExportedPlay, ExportedPlayer, unless_zero};
use crate::error::{Error, Result};
use crate::logs::{Scoring, cells};

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Some versions write `true` and `false`, and others 1 and 0.
fn flag(value: &Value) -> Option<bool> {
    cells::mark(&text(value))
}

fn is(value: &Value) -> bool {
    flag(value) == Some(true)
}

/// A play's own setting overrides its game's, unless it is 0.
fn scoring(play: &Value, game: &Value) -> Option<Scoring> {
    Some(match &*text(&play["scoringSetting"]) {
        _ if is(&game["cooperative"]) => Scoring::Cooperative,
        "1" => Scoring::Highest,
        "2" => Scoring::Lowest,
        "" | "0" if !is(&game["noPoints"]) => match flag(&game["highestWins"])? {
            true => Scoring::Highest,
            false => Scoring::Lowest,
        },
        _ => Scoring::Other,
    })
}

/// The seats run round the table, and need not begin with the start player. Where some are missing,
/// only the first is kept.
fn count_seats_from_the_start_player(players: &mut [ExportedPlayer]) {
    let count = players.len();
    let seat =
        |player: &ExportedPlayer| cells::seat(&player.seat, &[]).filter(|&seat| seat < count);
    if !players.iter().any(|player| player.is_first) {
        players.iter_mut().for_each(|player| player.is_first = seat(player) == Some(0));
    }
    let seats: Option<Vec<usize>> = players.iter().map(seat).collect();
    let first = players.iter().find(|player| player.is_first).and_then(seat);
    for (place, player) in players.iter_mut().enumerate() {
        let seat = seats
            .as_ref()
            .zip(first)
            .map(|(seats, first)| (seats[place] + count - first) % count + 1);
        player.seat = seat.map_or(String::new(), |seat| seat.to_string());
    }
}

pub fn read(json: &str) -> Result<Export> {
    let fix = "export it again from BG Stats, as JSON.";
    let file: Value = serde_json::from_str(json)
        .map_err(|error| Error::input(format!("it is not JSON: {error}")).fix(fix))?;
    let plays = file["plays"]
        .as_array()
        .ok_or_else(|| Error::input("it has no list of `plays`").fix(fix))?;
    let by_id = |list: &str| {
        FxHashMap::from_iter(
            file[list].as_array().into_iter().flatten().map(|one| (text(&one["id"]), one)),
        )
    };
    let [games, people, locations] = ["games", "players", "locations"].map(by_id);
    let name = |all: &FxHashMap<String, &Value>, id: &Value| {
        all.get(&text(id)).map_or_else(|| text(id), |one| text(&one["name"]))
    };
    let play = |play: &Value| {
        let game = games.get(&text(&play["gameRefId"])).copied().unwrap_or(&Value::Null);
        // Without teams, the app still writes the team 0 for everybody.
        let uses_teams = flag(&play["usesTeams"]).or(flag(&game["usesTeams"])) != Some(false);
        let player = |part: &Value| {
            let id = &part["playerRefId"];
            let is_anonymous =
                people.get(&text(id)).is_some_and(|person| is(&person["isAnonymous"]));
            let seats = ["startPosition", "seatOrder"].map(|field| unless_zero(text(&part[field])));
            ExportedPlayer {
                name: if is_anonymous { String::new() } else { name(&people, id) },
                seat: seats.into_iter().find(|seat| !seat.is_empty()).unwrap_or_default(),
                is_first: is(&part["startPlayer"]),
                faction: text(&part["role"]),
                team: if uses_teams { text(&part["team"]) } else { String::new() },
                score: text(&part["score"]),
                has_won: is(&part["winner"]),
            }
        };
        let mut players =
            Vec::from_iter(play["playerScores"].as_array().into_iter().flatten().map(player));
        count_seats_from_the_start_player(&mut players);
        ExportedPlay {
            id: text(&play["uuid"]),
            game: name(&games, &play["gameRefId"]),
            date: text(&play["playDate"]),
            location: name(&locations, &play["locationRefId"]),
            board: text(&play["board"]),
            rounds: text(&play["rounds"]),
            minutes: text(&play["durationMin"]),
            players,
            repeats: 0,
            scoring: scoring(play, game),
            is_ignored: is(&play["ignored"]),
        }
    };
    Ok(Export { plays: plays.iter().map(play).collect(), ..Export::default() })
}
