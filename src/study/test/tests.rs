use serde_json::{Value, json};

use crate::testing::{TestDir, assert_says};

/// Each turn a seat takes a card, or rolls for coins. Line 7 has a misspelt effect, and nothing reads `shield`.
const GAME: &str = "local function turn(state, seat)
    local move = ask(seat, 'take', { 'roll', table.unpack(card_names) })
    if move == 'roll' then
        state.coins[seat] += roll(6, 2)
    elseif cards[move].effect == 'mint' then
        state.coins[seat] += 8
    elseif cards[move].effect == 'steel' then
        state.coins[seat] += 9
        state.coins[3 - seat] -= 1
    elseif rules.tax then
        state.coins[seat] -= 1
    end
    if state.coins[seat] > 99 then error('too rich') end
    if state.coins[seat] >= 20 then win(seat) end
end
local function first(view, moves)
    if #moves == 0 then return 'never' end
    return moves[1]
end
return { cards = 'c.csv', options = { tax = false }, strategies = { { name = 'first', choose = first } },
    setup = function() return { coins = { 0, 0 } } end, turn = turn, CHECKS }";

fn game(checks: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", GAME.replace("CHECKS", checks));
    dir.write("c.csv", "name,effect,shield\nMint,mint,\nThief,steal,\nWall,none,2\nHut,none,\n");
    dir
}

fn tested(checks: &str) -> Value {
    game(checks).ask("test @g.luau").unwrap().json()
}

#[test]
fn lines_that_no_rules_reach_and_columns_that_nothing_reads_are_listed() {
    let found = tested("");
    assert_eq!(found["unreached"], json!(["g.luau:8"]));
    assert_eq!(found["unread"], json!([{ "file": "c.csv", "column": "shield" }]));
    assert_eq!(found["problems"], json!([]));
    assert_says(
        &found["answer"].to_string(),
        "Thief's `effect` is `steal`, a word that the script never names",
    );
    assert!(!found["answer"].to_string().contains("`none`"));
}

#[test]
fn a_ranking_says_that_a_poor_card_may_be_a_slip() {
    let answer = game("")
        .ask("rank @g.luau --level learned --training 4k --games 20k")
        .unwrap()
        .json()["answer"]
        .to_string();
    assert_says(&answer, "before you change Thief, as no game reached g.luau:8");
    assert_says(&answer, "before you change Wall, as nothing reads its column `shield`");
    assert!(!answer.contains("before you change Hut"), "{answer}");
}

#[test]
fn a_broken_invariant_is_shown_by_the_shortest_game() {
    let dir = game(
        "invariants = { ['under 13'] = function(state) return state.coins[2] < 13 end, function() return true end }",
    );
    let found = dir.ask("test @g.luau").unwrap();
    let problem = &found.json()["problems"][0];
    assert_eq!(found.exit_code(), 4);
    assert_says(
        problem["problem"].as_str().unwrap(),
        "after turn 4: the invariant `under 13` does not hold",
    );
    let replay =
        dir.ask(problem["command"].as_str().unwrap().trim_start_matches("playtest ")).unwrap();
    assert_eq!(replay.json()["turns"], 4);

    let under_an_option =
        tested("invariants = { function(state) assert(state.coins[1] >= 0) return true end }");
    assert_says(&under_an_option["problems"][0]["command"].to_string(), "--set tax=true");
    assert_says(
        &tested("invariants = { function(state) state.coins[1] = 0 end }")["problems"].to_string(),
        "may only read",
    );
    assert_says(
        &game("invariants = { 3 }").refusal("test @g.luau"),
        "must be a table of functions",
    );
}

#[test]
fn a_check_that_returns_nothing_does_not_pass() {
    let check = "function(state) if state.coins[1] == 77 then return true end end";
    for checks in [
        format!("invariants = {{ {check} }}"),
        format!("examples = {{ {{ answers = {{ 'mint' }}, expect = {check} }} }}"),
    ] {
        let found = tested(&checks);
        assert_says(&found["problems"].to_string(), "but gave nothing");
        assert_says(&found["answer"].to_string(), "Thief's `effect` is `steal`");
    }
}

#[test]
fn an_example_is_played_from_its_position_with_its_rolls_and_answers() {
    let example = |rest: &str| {
        let start = "name = 'Page 3', seat = 2, setup = function(state) state.coins[2] = 5 end";
        tested(&format!("examples = {{ {{ {start}, {rest} }} }}"))
    };
    let right = example(
        "rolls = { 7 }, answers = { 'roll', 'wall', 'mint' }, winners = { 2 }, rules = { tax = true }, expect = function(state) return state.coins[1] == -1 end",
    );
    assert_eq!(right["problems"], json!([]));
    assert_says(&right["answer"].to_string(), "1 example held");
    for (rest, why) in [
        (
            "answers = { 'mint' }, expect = function(state) return state.coins[2] == 12 end",
            "does not hold. It ends so: Seat 2 – coins: 13.",
        ),
        ("answers = { 'mint' }, winners = { 2 }", "seat 2 should have won, and nobody did"),
        ("answers = { 'mine' }, winners = {}", "`mine` is not legal; its moves are `roll`, `mint`"),
        ("answers = { 'roll' }, winners = {}", "no roll is left in `rolls` for this roll(6, 2)"),
        ("answers = { 'roll' }, rolls = { 13 }, winners = {}", "roll(6, 2) cannot give 13"),
        (
            "answers = { 'mint' }, rolls = { 2 }, turns = 1, winners = {}",
            "1 of its rolls were not needed",
        ),
    ] {
        let problem = example(rest)["problems"][0]["problem"].to_string();
        assert_says(&problem, "the example `Page 3` fails");
        assert_says(&problem, why);
    }
}

#[test]
fn a_failure_that_only_the_search_for_unreached_lines_meets_is_a_problem() {
    let dir = TestDir::new();
    let rare = "return { setup = function() return {} end, turn = function(state)
        if roll(15000) == 1 then
            state.total += 1
            state.total = 0
        end
        win(roll(2)) end }";
    let found = dir.write("g.luau", rare).ask("test @g.luau").unwrap();
    assert_eq!(found.exit_code(), 4);
    assert_says(&found.to_text(), "g.luau:3");
}

#[test]
fn invariants_whose_names_differ_only_in_a_number_are_two_problems() {
    let each =
        |seat: u8| format!("seat{seat} = function(state) return state.coins[{seat}] < 18 end");
    let found = tested(&format!("invariants = {{ {}, {} }}", each(1), each(2)));
    assert_eq!(found["problems"].as_array().unwrap().len(), 2);
}
