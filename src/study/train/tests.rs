use serde_json::Value;

use crate::testing::{TestDir, assert_near, assert_says, json, refusal, value};

/// Of a script with these fields beside `setup`.
fn trained(fields: &str, games: u32) -> Value {
    let dir = TestDir::new();
    dir.write("g.luau", format!("return {{ setup = function() return {{ turns = 0, points = {{ 0, 0 }} }} end, {fields} }}"));
    dir.ask(&format!("train @g.luau --games {games}")).unwrap().json()
}

/// Each seat scores by sowing in the first three turns, and by reaping in the last three.
const SEASONS: &str = "turn = function(state, seat)
    local work = ask(seat, 'work', { 'sow', 'reap' })
    state.turns += 1
    if (work == 'sow') == (state.turns <= 3) then state.points[seat] += 1 end
    if state.turns < 6 then return end
    if state.points[1] == state.points[2] then draw() else win(if state.points[1] > state.points[2] then 1 else 2) end
  end";

#[test]
fn it_tells_what_is_chosen_early_and_late_and_how_games_open() {
    let found = trained(SEASONS, 1500);
    assert_eq!(found["verdict"], "near-best", "{found:#}");
    let moves = found["moves"].as_array().unwrap();
    let sowing = moves.iter().find(|habit| habit["name"] == "work: sow").unwrap();
    assert!(value(&sowing["early"]) > 0.95 && value(&sowing["late"]) < 0.05);
    assert_eq!(found["openings"][0]["name"], "work: sow, then work: sow");
    let curve = found["curve"].as_array().unwrap();
    assert_eq!(Vec::from_iter(curve.iter().map(|point| &point["games"])), [23, 93, 375, 1500]);
    // `random` draws with perfect play if all its three choices are right.
    assert_near(&found["players"][0]["share"], 1.0 - 0.5 / 8.0, 0.01);
}

/// The first round of a training only finds the game's features, so these players choose evenly.
#[test]
fn a_player_that_has_learned_nothing_is_not_called_strong() {
    let found = json("train pig --set goal=20 --games 8");
    assert_eq!(found["verdict"], "loses");
    assert_eq!(found["players"][0]["standing"], "behind");

    let blind = trained(
        "turn = function() win(if ask_all('bid', { { 1, 2 }, { 1, 2 } })[1] == 1 then 1 else 2) end",
        8,
    );
    assert_eq!((&blind["verdict"], &blind["best_play"]), (&"unproven".into(), &Value::Null));
}

#[test]
fn it_speaks_of_win_rates_where_all_win_together_and_of_payoffs_where_there_are_some() {
    let together = "cooperative = true, turn = function(_, seat)
        if ask(seat, 'door', { 'left', 'right' }) == 'right' then lose() elseif seat == 2 then win() end end";
    let found = trained(together, 600);
    assert_eq!((&found["judged_by"], &found["reply"]), (&"win_rate".into(), &Value::Null));
    assert_near(&found["players"][0]["without"], 0.25, 0.0);
    assert_near(&found["players"][0]["gain"], 0.75, 0.01);

    let paid = "turn = function() local bids = ask_all('bid', { { 1, 3 }, { 1, 3 } })
        pay({ bids[1] - bids[2], bids[2] - bids[1] }) end";
    let found = trained(paid, 5000);
    assert_eq!(found["judged_by"], "payoff");
    assert!((crate::testing::value(&found["players"][0]["payoff"]) - 1.0).abs() < 0.15);
}

#[test]
fn what_cannot_be_trained_or_saved_is_refused_before_any_training() {
    assert_says(&refusal("train polydi"), "has no decisions");
    assert_says(&refusal("train pig --seed 5e9"), "4,294,967,295");
    assert_says(&refusal("train pig --games 2e9"), "1,000,000,000");
    let dir = TestDir::new();
    dir.write("g.luau", include_str!("../../../scenarios/games/pig.luau")).write("notes", "mine");
    for (flags, why) in [
        ("--save @g.luau", "in use by this command"),
        ("--save @notes", "is not a learned player"),
        ("--save @notes/player", "it is a file"),
        ("--save @same --checkpoint @same", "in use by this command"),
        ("--save @out/report.md --out @out", "in use by this command"),
    ] {
        assert_says(&dir.refusal(&format!("train @g.luau --games 1e9 {flags}")), why);
    }
    assert_eq!(dir.read("notes"), "mine");
}

#[test]
fn a_script_that_fails_in_training_gets_advice_that_is_true() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { setup = function() return {} end, turn = function(_, seat)
           if ask(seat, 'go', { 1, 2 }) == 2 and roll(300) == 1 then error('unlucky') end win(seat) end }",
    );
    let error = dir.ask("run @g.luau -p learned:games=20000").unwrap_err();
    assert_eq!(error.exit_code(), 4);
    for phrase in ["unlucky", "while `learned` was training", "`playtest test "] {
        assert_says(&error.to_string(), phrase);
    }
    assert!(!error.to_string().contains("playtest replay"));
}

#[test]
fn a_target_can_hold_the_learner_to_a_share() {
    let dir = TestDir::new();
    dir.write(
        "s.toml",
        "game = 'pig'\nrules = { goal = 20 }\n[[study]]\nkind = 'train'\ngames = 8\n
         [[target]]\nstudy = 'train'\nmetric = 'share'\nwhere = { against = 'hold' }\nmin = '45%'",
    );
    assert_eq!(dir.ask("check @s.toml").unwrap().exit_code(), 1);
}
