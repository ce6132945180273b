//! A script means the same however it is played, or is refused with the true cause and its line.

use super::{failure, game};
use crate::testing::{TestDir, assert_exact, assert_near, assert_says, json, value};

const FAULTS: &str = "tests/faults/scripts";

fn first_share(dir: &TestDir, command: &str) -> serde_json::Value {
    dir.ask(command).unwrap().json()["seats"][0]["share"].take()
}

/// A solo game that is won if `play` raises no error.
fn holds(top: &str, play: &str) {
    let dir = TestDir::new();
    dir.write("g.luau", format!(
        "{top}\nreturn {{ seats = 1, setup = function() return {{}} end, play = function(state) {play}\nwin(1) end }}"
    ));
    assert_exact(&first_share(&dir, "solve @g.luau"), 1.0);
}

/// The kind that is drawn most wins, and the first in the list among equals. Of the 64 ways to draw
/// three of four, a kind is drawn twice or more in 10, and the third is never the first of three.
#[test]
fn a_loop_over_keys_that_are_tables_has_one_order() {
    assert_exact(
        &json(&format!("solve {FAULTS}/table-keys.luau"))["seats"][0]["share"],
        20.0 / 64.0,
    );
    let runs = [0; 8].map(|_| json(&format!("run {FAULTS}/table-keys.luau --games 500")));
    assert!(runs.iter().all(|run| *run == runs[0]));
    assert_near(&runs[0]["seats"][0]["share"], 20.0 / 64.0, 0.0);
}

/// Each odd kind is drawn twice or more in 16 of 216 ways. Of three kinds the first in the alphabet
/// counts: clay in 10 of the 20 sets, and wheat in none, as only wood follows it. Gold and ore are even.
#[test]
fn a_loop_over_text_keys_is_alphabetical_whatever_the_order_of_their_setting() {
    let truth = (3.0 * 16.0 + 10.0 * 6.0) / 216.0;
    assert_exact(&json(&format!("solve {FAULTS}/text-keys.luau"))["seats"][0]["share"], truth);
    assert_near(
        &json(&format!("run {FAULTS}/text-keys.luau --games 20k"))["seats"][0]["share"],
        truth,
        0.0,
    );
}

#[test]
fn every_way_to_loop_has_the_same_order() {
    holds(
        "local A, B = {}, {}
         local function keys(...) local seen = {} for key in ... do table.insert(seen, key) end return seen end",
        "local mixed = { [B] = 1, b = 1, [true] = 1, [10] = 1, a = 1, [A] = 1, [false] = 1, [-0.5] = 1, [2] = 1 }
         local by_next, by_foreach, key = {}, {}, next(mixed)
         while key ~= nil do table.insert(by_next, key) key = next(mixed, key) end
         table.foreach(mixed, function(each) table.insert(by_foreach, each) end)
         for _, found in { keys(mixed), keys(pairs(mixed)), keys(next, mixed), by_next, by_foreach } do
           for place, wanted in { -0.5, 2, 10, 'a', 'b', false, true, A, B } do assert(found[place] == wanted) end
         end
         local visited = 0
         for each in mixed do mixed.b = nil mixed[each] = nil visited += 1 end
         assert(visited == 8 and next(mixed) == nil)
         local queue = {}
         queue[2] = 1 queue[1] = 1
         for place in queue do if place < 5 then queue[#queue + 1] = 1 end visited += 1 end
         assert(visited == 8 + 6)",
    );
}

/// Luau remembers where it last found the end of a list, so measuring one with gaps can change it.
#[test]
fn a_list_with_gaps_is_as_long_when_solved_as_when_run() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { setup = function() return { row = { 1, 2, 3, 4, 5, 6, 7, 8 }, turn = 0 } end,
         play = function(state) state.row[roll(8)] = nil state.turn += 1
           if state.turn == 5 then win_highest({ #state.row, 6.5 }) else end_turn() end end }",
    );
    let exact = first_share(&dir, "solve @g.luau")["value"].as_f64().unwrap();
    assert_near(&first_share(&dir, "run @g.luau --games 5000"), exact, 0.0);
}

#[test]
fn a_gmatch_cannot_outlive_a_game() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "local word = ('a b'):gmatch('%a')
         return { setup = function() return {} end, play = function() win(word() and 1 or 2) end }",
    );
    let error = dir.ask("run @g.luau").unwrap_err().to_string();
    assert_says(&error, "outside the game's state");
}

#[test]
fn a_table_as_text_has_no_address() {
    holds(
        "local CARD = {}",
        "local one, other = {}, {}
         assert(tostring(one) == 'table: 1' and `{other}` == 'table: 2' and string.format('%*', one) == 'table: 1')
         assert(not string.find(`{CARD} {print}`, '0x'))",
    );
}

/// The seats do not affect each other, so 0.587925 follows from the odds of each to finish in each turn.
#[test]
fn two_references_to_one_table_stay_one_table() {
    let solved = json(&format!("solve {FAULTS}/shared-table.luau"))["seats"][0]["share"].take();
    assert_exact(&solved, 0.587925);
    for games in ["20k", "3M"] {
        let run = json(&format!("run {FAULTS}/shared-table.luau --games {games}"));
        assert_near(&run["seats"][0]["share"], value(&solved), 0.0);
    }
}

/// The same race with no curse, worked out in the same way.
#[test]
fn what_a_frozen_table_holds_may_change() {
    assert_exact(&json(&format!("solve {FAULTS}/frozen.luau"))["seats"][0]["share"], 0.618861);
    let run = json(&format!("run {FAULTS}/frozen.luau --games 20k"));
    assert_near(&run["seats"][0]["share"], 0.618861, 0.0);
}

#[test]
fn a_strategy_file_sees_the_keys_that_the_game_has() {
    let run = json(&format!(
        "run {FAULTS}/sparse.luau -p {FAULTS}/sparse-player.luau -p random --fixed-seats --games 100"
    ));
    assert_eq!(value(&run["seats"][0]["share"]), 1.0);
}

#[test]
fn a_fault_is_named_with_its_line_by_every_command_and_for_any_number_of_games() {
    let dir = TestDir::new();
    for (file, players, line, cause) in [
        ("late", "", 5, "changes `final`, which is outside the game's state"),
        ("rare-leak", "", 6, "changes `jackpot`, which is outside the game's state"),
        ("grudge", "", 7, "changes `calls`, which is outside the game's state"),
        ("percent", "", 4, "was made outside the game's state"),
        ("cheat", " -p peek:bonus=1 -p go", 5, "a strategy changed the state"),
        ("hole", "", 3, "entry 2 in the list of moves is false"),
    ] {
        for command in [
            "run --games 2",
            "run --games 100k",
            "solve",
            "replay",
            "compare --vary max_turns=50,60",
        ] {
            let said = failure(&dir, &format!("{command} {FAULTS}/{file}.luau{players}"));
            assert_says(&said, cause);
            assert_says(&said, &format!("{file}.luau:{line}:"));
        }
    }
    for command in ["run", "solve"] {
        let said = failure(&dir, &format!("{command} {FAULTS}/nan.luau"));
        assert_says(&said, "0 / 0 gives nan");
        assert_says(&said, "nan.luau:3:");
    }
    let tested = dir.ask(&format!("test {FAULTS}/bad-scores.luau")).unwrap();
    assert_eq!(tested.exit_code(), 4);
    assert_says(
        &tested.to_text(),
        "scores must return a list with a number for each seat, but gave x",
    );
}

#[test]
fn nothing_that_a_script_makes_as_it_loads_can_change_in_a_game() {
    let counter = "local function counter() local n = 0 return function() n += 1 end end";
    for (top, play, choose) in [
        ("", "if roll(1e6) == 0 then outside.plays = 1 end", ""),
        ("", "if roll(1e6) == 0 then table.insert(outside, 1) end", ""),
        ("", "local alias = outside alias.plays = 1", ""),
        (&format!("{counter} local tick = counter()"), "tick()", ""),
        (
            "local add do local kept = {} function add() local list = kept list[1] = 1 end end",
            "add()",
            "",
        ),
        (
            "local function keeper(list) return function() list[1] = 1 end end local keep = keeper({})",
            "keep()",
            "",
        ),
        ("local fs = {} for i = 1, 2 do fs[i] = function() i += 1 end end", "fs[2]()", ""),
        (
            "local f repeat local n = 0 until (function() f = function() n += 1 end return true end)()",
            "f()",
            "",
        ),
        ("local ids = 0 local function id() ids += 1 end id()", "id()", ""),
        ("local SET = { [{ n = 0 }] = true }", "next(SET).n = 1", ""),
        ("", "", "view.memory = 1"),
        ("", "", "table.clear(view.state)"),
        ("", "", "if view.state.n == 2 then table.move({ 1 }, 1, 1, 1, view.state) end"),
        ("local insert = table.insert", "", "insert(view.state, 1)"),
        ("local library = table", "", "library.clear(view.state)"),
        ("local function bump(get) get().n += 1 end", "", "bump(function() return view.state end)"),
    ] {
        let dir = TestDir::new();
        dir.write("g.luau", format!("{top} {}", game(play, &format!("{choose} return 'a'"))));
        let said = failure(&dir, "run @g.luau --games 2");
        assert!(
            said.contains("outside the game's state") || said.contains("may only read"),
            "{said}"
        );
    }
}

#[test]
fn a_script_may_change_its_own_variables_as_it_loads_and_within_a_call() {
    holds(
        "local CARDS, total, later = {}, 0, nil
         local function card(cost) total += cost table.insert(CARDS, { cost = cost, act = function() return cost end }) end
         local function unused() total = 0 end
         function later() return total end
         card(1) card(2)",
        "local total, seen = 0, {}
         local function add(card) total += card.act() table.insert(seen, card) end
         for _, each in CARDS do add(each) end
         state.best = CARDS[2]
         assert(total == 3 and later() == 3 and #seen == 2)",
    );
}

#[test]
fn a_move_that_is_too_long_fails_in_its_replay_too() {
    let dir = TestDir::new();
    let said = failure(&dir, &format!("run {FAULTS}/steps.luau --games 12 --seed 2"));
    let command = said.split('`').find_map(|part| part.strip_prefix("playtest ")).unwrap();
    assert_says(&failure(&dir, command), "more than 20 million steps");
}

#[test]
fn a_script_may_hold_nearly_256_mb_and_make_any_amount_of_garbage() {
    let play = "local held = {} for i = 1, 15000 do held[i] = table.create(1000, 0) end
                for _ = 1, 20000 do local _ = table.create(1000, 0) end";
    let dir = TestDir::new();
    dir.write("g.luau", format!(
        "return {{ seats = 1, setup = function() return {{}} end, play = function() if rules.big then {play} end win(1) end, options = {{ big = false }} }}"
    ));
    dir.ask("replay @g.luau --set big=true").unwrap();
}

#[test]
fn a_record_keeps_fractions_of_scores() {
    let dir = TestDir::new();
    dir.ask(&format!("run {FAULTS}/half.luau --games 50 --record @r.csv")).unwrap();
    let record = dir.read("r.csv");
    let rows: Vec<Vec<&str>> = record.lines().map(|line| line.split(',').collect()).collect();
    let column = |name: &str| rows[0].iter().position(|&heading| heading == name).unwrap();
    assert_eq!(rows.len(), 51);
    for row in &rows[1..] {
        let [first, second] =
            ["score_1", "score_2"].map(|name| row[column(name)].parse::<f64>().unwrap());
        assert!([0.15, 0.4, 0.65, 0.9].contains(&first), "{first}");
        assert_eq!(first > second, row[column("winner")] == "1");
    }
}

#[test]
fn any_table_can_be_told_and_no_sentence_fails() {
    let dir = TestDir::new();
    let play = "tell('Has %*.', { wood = 2, ore = { 1, 2 }, [10] = true, [9] = false }) print({ 'a', b = 1 }, 2)
                tell('Seat %* is 50% done', seat) tell('%.1f%%', 0.25)";
    let told =
        dir.write("g.luau", game(play, "return 'a'")).ask("replay @g.luau").unwrap().to_text();
    for sentence in
        ["Has 9: false, 10: true, ore: (1, 2), wood: 2.", "a, b: 1 2", "Seat 1 is 50% done", "0.2%"]
    {
        assert_says(&told, sentence);
    }
}

#[test]
fn a_bot_is_shown_a_state_that_leads_back_to_itself() {
    let dir = TestDir::new();
    let setup = "local one, other = {}, {} one.rival, other.rival = other, one return { n = 0, players = { one, other } }";
    dir.write("g.luau", game("", "return 'a'").replace("return { n = 0 }", setup));
    assert_eq!(dir.ask("test @g.luau").unwrap().exit_code(), 0);
    assert_says(
        &dir.ask("games @g.luau").unwrap().to_text().replace([' ', '\n'], ""),
        r#"{"rival":{"same_as":["players","2"]}}"#,
    );
}
