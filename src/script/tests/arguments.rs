//! A wrong argument is an error at its line, however the game is played.

use crate::testing::{TestDir, assert_says};

const WAYS_TO_PLAY: [&str; 3] =
    ["run @g.luau --games 20", "replay @g.luau", "run @g.luau -p mcts --games 2"];

/// `slip` is on line 3, and comes in the 45th turn.
fn assert_refused(slip: &str, cause: &str) {
    let dir = TestDir::new();
    dir.write("g.luau", format!(
        "return {{ setup = function() new_pile('deck', 'nobody') new_pile('up', 'all') add('deck', 'rock', 9) return {{ n = 0 }} end,
         turn = function(state, seat) state.n += 1 if state.n < 45 then ask(seat, 'q', {{ 1, 2 }}) return end
         {slip}
         return win(seat) end }}"
    ));
    for command in WAYS_TO_PLAY {
        let said =
            dir.ask(command).map_or_else(|error| error.to_string(), |findings| findings.to_text());
        assert_says(&said, cause);
        assert_says(&said, "g.luau:3");
    }
}

#[test]
fn a_list_that_is_missing_or_has_a_gap_is_refused() {
    assert_refused("win_highest({ 5, 5 }, state.coinz)", "a list with each seat's tie-break");
    assert_refused("pick('deck')", "pick needs a list");
    assert_refused("pick({ [1] = 'a', [3] = 'b' })", "entry 2 in the list for pick is nil");
    assert_refused("weighted({ 1, nil, 2 })", "entry 2 in the list for weighted is nil");
    assert_refused("add('deck', 'gem', false)", "the number of copies");
}

#[test]
fn an_argument_too_many_is_refused() {
    assert_refused("if false then lose(seat) end", "It is called as `lose()`.");
    assert_refused("roll(6, 2, 1)", "It is called as `roll(sides, dice)`.");
}

#[test]
fn a_move_that_is_listed_twice_late_in_a_game_is_refused() {
    assert_refused(
        "ask(seat, 'q', { 'left', 'left', 'left', 'right' })",
        "\"left\" is listed twice",
    );
    assert_refused(
        "ask(seat, 'q', { { 'go', 1 }, { 'go', 2 }, { 'go', 1 } })",
        "\"go 1\" is listed twice",
    );
}

#[test]
fn a_sort_cannot_ask() {
    assert_refused(
        "table.sort({ 1, 2 }, function(a, b) return ask(seat, 'q', { a, b }) == a end)",
        "that table.sort is given",
    );
}

#[test]
fn the_history_of_an_endless_deal_counts_toward_the_memory() {
    let dir = TestDir::new();
    dir.write("g.luau", "return { setup = function() new_pile('deck', 'nobody') new_pile('up', 'all') add('deck', 'rock', 999) return {} end,
        turn = function() repeat until deal('deck', 'up', 999, 'up') == 'gem' end }");
    let said = dir
        .ask("replay @g.luau")
        .map_or_else(|error| error.to_string(), |findings| findings.to_text());
    assert_says(&said, "more than 256 MB");
    assert_says(&said, "g.luau:2");
}
