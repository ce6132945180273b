use serde_json::{Value, json};

use crate::testing::{TestDir, assert_exact, assert_says};

const SHEET: &str = "Faction,Health,Motto\nBrown Bears,5,Roar\nOwls,2,Hoot\nFoxes,3,Hush\n";

fn script(keys: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", format!("return {{ setup = function() return {{}} end, {keys} }}"));
    dir.write("factions.csv", SHEET);
    dir
}

fn playing(keys: &str) -> TestDir {
    script(&format!("{keys}, play = function() win(1) end"))
}

fn listing(dir: &TestDir) -> Value {
    dir.ask("games @g.luau").unwrap().json()
}

#[test]
fn teams_are_listed_in_the_order_of_their_seats() {
    let fixed =
        playing("seats = { min = 2, max = 4 }, teams = { odd = { 1, 3, 5 }, even = { 2, 4 } }");
    assert_eq!(
        listing(&fixed)["teams"],
        json!([{ "name": "odd", "seats": [1, 3] }, { "name": "even", "seats": [2, 4] }])
    );
}

#[test]
fn a_wrong_declaration_is_refused_with_its_cause() {
    for (keys, cause) in [
        ("turn = function() end", "both `turn` and `play`"),
        (
            "moves = function() return ask(1, 'q', { 1 }) end",
            "`ask` works only in a script that has `turn`",
        ),
        ("cooperative = 'yes'", "true or false"),
        ("cooperative = true, teams = { 'a', 'b' }", "cannot both"),
        ("teams = { 'a' }", "from 2 to 12 teams"),
        ("teams = { 'a', 'A' }", "already one team"),
        ("teams = { { 1 }, { 2 } }", "list of names"),
        ("teams = { a = { 1 }, b = { 0 } }", "list of seats"),
        ("teams = { a = { 1, 2 }, b = { 2 } }", "seat 2 is in both"),
        ("teams = { a = { 1 }, b = { 2 }, c = { 3 } }", "`c` has nobody"),
        ("seats = 3, teams = { a = { 1 }, b = { 2 } }", "seat 3 is in no team"),
        ("seats = { min = 2, max = 3 }, teams = { a = { 1, 2 }, b = { 3 } }", "only the team `a`"),
        ("factions = { 'owls' }", "more seats (2) than `factions` (1)"),
        ("factions = { 'owls', 'owls' }", "already one faction"),
        ("seats = 4, factions = 'factions.csv'", "more seats (4) than `factions` (3)"),
        ("factions = { file = 'factions.csv', price = 'health' }", "no key `price`"),
    ] {
        assert_says(&playing(keys).refusal("games @g.luau"), cause);
    }
    assert_says(&script("seats = 2").refusal("games @g.luau"), "neither `turn` nor `play`");
}

#[test]
fn a_script_that_all_win_or_all_lose_is_cooperative_unless_it_says_otherwise() {
    for (keys, ending, is_cooperative) in [
        ("seats = 2", "win(1, 2)", true),
        ("seats = 3", "win(3, 1, 2)", true),
        ("seats = 3", "win(1, 2)", false),
        ("seats = 2, cooperative = false", "win(1, 2)", false),
        ("seats = { min = 2, max = 3 }", "win(1, 2) elseif false then win(1, 2, 3)", false),
        ("seats = 2", "win(1, 2) elseif false then win(1)", false),
        ("seats = 2", "win(1, 2) elseif false then draw()", false),
        ("seats = 2", "local alias = win win(1, 2)", false),
    ] {
        let dir =
            script(&format!("{keys}, play = function() if true then {ending} else lose() end end"));
        assert_eq!(listing(&dir)["cooperative"], is_cooperative, "{keys}: {ending}");
    }
}

#[test]
fn each_number_of_a_faction_is_an_option() {
    let listing = listing(&playing("factions = 'factions.csv'"));
    assert_eq!(listing["factions"][0]["name"], "brown_bears");
    let option = &listing["options"][1];
    assert_eq!((&option["name"], &option["default"]), (&json!("factions.owls.health"), &json!(2)));
}

#[test]
fn a_script_reads_the_numbers_of_its_factions_and_cannot_change_them() {
    let solo = |play: &str| {
        script(&format!("seats = 1, factions = 'factions.csv', play = function(state) {play} end"))
    };
    let dir = solo(
        "state.mine = factions[faction_names[2]] if roll(10) <= state.mine.health then win(1) else lose() end",
    );
    for (set, chance) in [("", 0.2), (" --set factions.owls.health=7", 0.7)] {
        assert_exact(
            &dir.ask(&format!("solve @g.luau{set}")).unwrap().json()["seats"][0]["share"],
            chance,
        );
    }
    assert_says(&solo("factions.owls.health = 9").refusal("run @g.luau"), "frozen");
}

#[test]
fn no_two_players_have_one_faction() {
    let dir = playing("factions = 'factions.csv'");
    for (players, cause) in [
        ("-p random:faction=owls", "give `-p` once for each of the 2 seats"),
        (
            "-p random:faction=owls -p mcts:faction=Owls",
            "only one player can have the faction `owls`",
        ),
        ("-p random:faction=owl -p random", "did you mean `owls`?"),
        ("-p random:faction=owls,faction=foxes -p random", "twice"),
    ] {
        assert_says(&dir.refusal(&format!("run @g.luau {players}")), cause);
    }
    assert_says(
        &playing("seats = 2").refusal("run @g.luau -p random:faction=owls"),
        "has no faction",
    );
}
