//! The fields of BG Stats and of BoardGameGeek.

use serde_json::{Value, json};

use super::read;
use crate::testing::{TestDir, answer, assert_says, value};

/// Each play is of the first game unless it says otherwise.
fn bg_stats(game: Value, plays: impl IntoIterator<Item = Value>) -> String {
    let with = |mut all: Value, more: Value| {
        all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        all
    };
    let games = [
        with(json!({ "id": 1, "name": "Pears", "highestWins": 1 }), game),
        json!({ "id": 2, "name": "Kelp" }),
    ];
    let plays =
        plays.into_iter().map(|play| with(json!({ "gameRefId": 1, "usesTeams": false }), play));
    json!({ "games": games, "plays": Value::from_iter(plays) }).to_string()
}

/// The first in the list sat second, and has the higher score.
fn two_players() -> Value {
    json!([
        { "playerRefId": 1, "score": "9+0--0-3", "startPosition": "2", "seatOrder": 0, "team": "0", "role": "Cafe\u{301}" },
        { "playerRefId": 2, "score": "4", "startPosition": "1", "seatOrder": 0, "team": "0", "role": "Caf\u{e9}" },
    ])
}

#[test]
fn bg_stats_gives_seats_scoring_and_teams_by_its_own_fields() {
    let play = |setting| json!({ "scoringSetting": setting, "playerScores": two_players() });
    let found = read("s.json", bg_stats(json!({}), [0, 1, 1, 2].map(play)), "");
    assert_eq!((value(&found["seats"][0]["share"]), value(&found["scores"]["mean"])), (0.25, 5.0));
    assert!(found["teams"].as_array().is_none_or(Vec::is_empty));
    assert_eq!(found["factions"].as_array().unwrap().len(), 1);
    let golf = read("s.json", bg_stats(json!({ "highestWins": 0 }), [0, 0, 0, 1].map(play)), "");
    assert_eq!(value(&golf["seats"][0]["share"]), 0.75);
    let together = read("s.json", bg_stats(json!({ "cooperative": true }), [0, 0].map(play)), "");
    assert_eq!(value(&together["win_rate"]), 0.0);
}

#[test]
fn the_problems_of_other_games_are_not_told() {
    let other = json!({ "gameRefId": 2, "playerScores": [{ "playerRefId": 1, "score": "lots" }] });
    let file = bg_stats(json!({}), [json!({ "playerScores": two_players() }), other]);
    assert_eq!(read("s.json", file, "--where game=Pears")["problems"], json!([]));
}

fn page(total: u32, plays: impl IntoIterator<Item = String>) -> String {
    format!(r#"<plays total="{total}" page="1">{}</plays>"#, String::from_iter(plays))
}

fn entry(id: u32, quantity: u32, wins: [bool; 2]) -> String {
    let player = |seat: usize| {
        format!(
            r#"<player name="P{seat}" startposition="{seat}" score="{id}" win="{}"/>"#,
            u8::from(wins[seat - 1])
        )
    };
    format!(
        r#"<play id="{id}" quantity="{quantity}" length="{}"><item name="Pears"/><players>{}{}</players></play>"#,
        15 * quantity,
        player(1),
        player(2)
    )
}

#[test]
fn a_table_on_boardgamegeek_wins_or_loses_together() {
    let found = read("p.xml", page(12, (1..=12).map(|id| entry(id, 1, [id <= 4; 2]))), "");
    assert_eq!(value(&found["win_rate"]), 4.0 / 12.0);
}

#[test]
fn a_quantity_is_several_plays_with_one_result() {
    let found = read("p.xml", page(3, (1..=3).map(|id| entry(id, id, [true, false]))), "");
    assert_eq!((&found["plays"], value(&found["minutes"]["mean"])), (&json!(6), 15.0));
    assert_eq!(found["seats"][0]["plays"], 3);
}

#[test]
fn pages_are_read_together_and_a_play_counts_once() {
    let dir = TestDir::new();
    let entries = |ids: std::ops::Range<u32>| page(9, ids.map(|id| entry(id, 1, [true, false])));
    dir.write("1.xml", entries(0..6)).write("2.xml", entries(4..9)).write("l.csv", "winner\n1\n");
    let part = dir.findings("logs @1.xml");
    assert_says(&format!("{} {part}", answer(&part)), "only 6 of the 9 entries");
    let whole = dir.findings("logs @1.xml @2.xml");
    assert_eq!((&whole["plays"], &whole["is_partial"]), (&json!(9), &json!(false)));
    assert_says(&dir.refusal("logs @1.xml @l.csv"), "only exports can be read together");
}
