use serde_json::{Value, json};

use crate::testing::{SHOP, TestDir, assert_says};

const LEARNED: &str = "--level learned --training 8000 --games 150k";

fn ask(dir: &TestDir, command: &str) -> Value {
    dir.ask(command.trim()).unwrap_or_else(|error| panic!("{command}: {error}")).json()
}

/// A game that has been ranked into `out`.
fn ranked(sheet: &str, flags: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", SHOP).write("c.csv", sheet);
    ask(&dir, &format!("rank @g.luau --out @out {flags}"));
    dir
}

fn moved(findings: &Value) -> Vec<[&str; 3]> {
    let all = findings["moved"].as_array().unwrap().iter();
    let mut moved = Vec::from_iter(
        all.map(|one| ["name", "before", "after"].map(|key| one[key].as_str().unwrap_or("none"))),
    );
    moved.sort();
    moved
}

#[test]
fn learned_players_train_on_and_say_first_what_an_edit_moved() {
    let dir = ranked("name,cost,power\nAxe,1,6\nBow,4,2\nCap,2,3\n", LEARNED);
    dir.write("c.csv", "name,cost,power\nAxe,6,2\nBow,4,9\nCap,2,3\n");
    let command = format!("rank @g.luau --since @out {LEARNED}");
    let again = ask(&dir, &command);
    assert_eq!(moved(&again)[..2], [["axe", "too-strong", "dead"], ["bow", "dead", "too-strong"]]);
    assert_says(again["answer"][0].as_str().unwrap(), "Bow has become too strong");
    assert_says(&again["answer"].to_string(), "Bow's power went from 2 to 9");
    assert_says(&again["learned"][0]["player"].to_string(), "games=1000");
    assert_eq!(again, ask(&dir, &format!("{command} --threads 1")));

    // The folder can be its own next version, again and again.
    ask(&dir, &format!("{command} --out @out"));
    let unedited = ask(&dir, &format!("{command} --out @out"));
    assert_says(&unedited["answer"].to_string(), "Nothing has been edited");
    assert!(moved(&unedited).iter().all(|[name, ..]| *name == "cap"));
}

#[test]
fn cards_may_be_added_dropped_and_renamed_and_the_script_edited() {
    let dir = ranked("name,cost,power,text\nAxe,1,2,Sharp\nBow,4,1,Bent\nCap,3,0,Warm\n", "");
    dir.write("c.csv", "name,cost,power,text\nHatchet,1,2,Sharp\nCap,3,0,Warm\nGun,1,8,Loud\n");
    dir.write("g.luau", SHOP.replace("cost <= 6", "cost <= 7"));
    let again = ask(&dir, "rank @g.luau --since @out");
    let kinds = again["since"]["edits"].as_array().unwrap().iter().map(|edit| &edit["kind"]);
    assert_eq!(json!(Vec::from_iter(kinds)), json!(["renamed", "added", "dropped", "lines"]));
    assert_eq!(again["since"]["edits"][3]["line"], 7);
    let moved = moved(&again);
    assert!(
        moved.contains(&["gun", "none", "too-strong"]) && moved.contains(&["bow", "dead", "none"])
    );
    assert!(
        moved.iter().all(|&[name, before, _]| name != "axe" && (name == "gun" || before != "none"))
    );
}

#[test]
fn a_change_of_players_is_named_beside_what_moved() {
    let dir = ranked("name,cost,power\nAxe,1,2\n", "");
    let again = ask(&dir, "rank @g.luau --since @out --level learned --training 1500 --games 20k");
    assert_says(
        again["answer"][0].as_str().unwrap(),
        "were under best play and these are under learned",
    );
}

#[test]
fn a_folder_that_cannot_be_gone_on_from_is_refused_with_the_reason() {
    let dir = ranked("name,cost,power\nAxe,1,2\n", "");
    dir.ask("run @g.luau --games 10 --out @run").unwrap();
    dir.write("h.luau", "return { setup = function() return {} end, turn = function(_, seat) win(if ask(seat, 'go', { 'a', 'b' }) == 'a' then 1 else 2) end }");
    for (command, why) in [
        ("rank @g.luau --since @nowhere", "there is no folder"),
        ("rank @g.luau --since @run", "has no `rank` to go on from"),
        ("rank @h.luau --since @out", "is of another game"),
        ("rank @g.luau --since @out --across rarity=1,2", "leave out one of the two"),
    ] {
        assert_says(&dir.refusal(command), why);
    }
    dir.write("out/since.snapshot", dir.read("out/since.snapshot").replace("Axe", "Oxe"));
    assert_says(&dir.refusal("rank @g.luau --since @out"), "has been changed since it was saved");
}

#[test]
fn a_folder_that_has_lost_its_players_still_shows_what_moved() {
    let flags = "--level learned --training 1500 --games 20k";
    let dir = ranked("name,cost,power\nAxe,1,2\nCap,3,0\n", flags);
    std::fs::remove_file(dir.path("out/learned-2.player")).unwrap();
    dir.write("c.csv", "name,cost,power\nAxe,1,2\nCap,3,9\n");
    let again = ask(&dir, &format!("rank @g.luau --since @out {flags}"));
    assert_says(&again["notes"].to_string(), "trained from nothing");
    assert!(moved(&again).iter().any(|&[name, _, after]| (name, after) == ("cap", "too-strong")));
}

#[test]
fn the_gate_gives_the_same_summary_from_a_report() {
    let dir = TestDir::new();
    let scenario = "game = 'g.luau'\n[[study]]\nkind = 'rank'\n";
    dir.write("g.luau", SHOP)
        .write("c.csv", "name,cost,power\nAxe,1,5\n")
        .write("main.toml", scenario);
    dir.ask("report @main.toml --out @reports").unwrap();
    dir.write("c.csv", "name,cost,power\nAxe,4,5\n")
        .write("next.toml", format!("{scenario}since = 'reports/main'\n"));
    assert_eq!(dir.ask("check @next.toml --out @results").unwrap().exit_code(), 0);
    assert_says(&dir.read("results/summary.md"), "Axe is now sound.");
}
