use serde_json::json;

use crate::testing::{assert_near, assert_says, json, refusal, text, value};

#[test]
fn the_matrix_holds_the_solvers_values() {
    let found = json("tournament pig --set goal=30 -p hold:at=5..25:10 --games 50k");
    for (row, mine) in [5, 15, 25].into_iter().enumerate() {
        for (column, theirs) in
            [5, 15, 25].into_iter().enumerate().filter(|&(column, _)| column != row)
        {
            let exact =
                json(&format!("solve pig --set goal=30 -p hold:at={mine} -p hold:at={theirs}"));
            assert_near(&found["matrix"][row][column], value(&exact["players"][0]["share"]), 0.0);
        }
    }
    assert_eq!(found["players"][0]["dominated_by"], json!(["hold:at=15", "hold:at=25"]));
}

#[test]
fn a_copy_of_a_strategy_changes_no_rating() {
    let field = "tournament accumulation --games 20k -p saver -p raider -p guard -p random";
    let (plain, padded) = (
        json(field),
        json(&format!("{field} -p raider:reds=0 -p guard:ambers=0 -p raider:reds=1")),
    );
    assert_eq!((&plain["dominant"], &padded["dominant"]), (&json!("raider"), &json!("raider")));
    assert_eq!(
        plain["players"].as_array().unwrap()[..],
        padded["players"].as_array().unwrap()[..4]
    );
    assert_eq!(padded["players"][5]["plays_as"], "saver");
}

#[test]
fn too_few_games_name_no_winner() {
    let command = "tournament pig -p hold:at=20..22 --games 200";
    assert!(json(command)["dominant"].is_null());
    assert_says(&text(command), "inconclusive");
}

#[test]
fn with_more_seats_each_meets_a_table_of_each_other() {
    let found = json("tournament wager --set players=4 --set die_cost=3 -p buyer -p miser");
    assert_near(&found["matrix"][0][1], (3.0 + 0.25) / 6.0, 0.0);
    // The miser needs all three rolls at 3 or less, and shares the win with each 3.
    assert_near(&found["matrix"][1][0], (8.0 + 12.0 / 2.0 + 6.0 / 3.0 + 1.0 / 4.0) / 216.0, 0.0);
    assert_eq!(found["dominant"], "buyer");
}

#[test]
fn players_without_chance_get_no_interval() {
    assert_says(&text("tournament nim -p take:each=1..3"), "In 3 matchups nobody uses chance");
}

#[test]
fn a_field_too_small_or_too_large_is_refused() {
    assert_says(&refusal("tournament pig -p hold -p hold:at=20"), "two different players");
    assert_says(&refusal("tournament pig -p hold:at=1..200"), "19,900 matchups");
    assert_says(&refusal("run pig -p hold:at=15..30"), "Only `tournament`");
}

#[test]
fn matchups_with_no_finished_game_give_no_mix_and_no_rating() {
    let command = "tournament pig -p hold:at=0..1 --set max_turns=2 --games 200";
    assert!(
        json(command)["players"][0]["rating"].is_null()
            && json(command)["players"][0]["against_the_rest"].is_null()
    );
    assert_says(&text(command), "Try a higher `max_turns`");
}
