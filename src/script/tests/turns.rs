//! `turn`, and the calls for teams, factions, payoffs and ordered piles.

use std::rc::Rc;

use serde_json::{Value, json};

use super::seated;
use crate::game::{Game, Next, Sampler, SolverHints, Unobserved};
use crate::testing::{TestDir, assert_exact, assert_near, assert_says};

/// Its `turn` is on line 2.
fn game(keys: &str, setup: &str, turn: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        format!(
            "return {{ {keys} setup = function() local state = {{ n = 0 }} {setup} return state end,\n\
             turn = function(state, seat) {turn} end }}"
        ),
    );
    dir
}

fn ask(dir: &TestDir, command: &str) -> Value {
    dir.ask(command).unwrap_or_else(|error| panic!("{command}: {error}")).json()
}

/// The turn's own assertions hold, in a game that is stepped and in some that are played whole.
fn holds(keys: &str, setup: &str, turn: &str) -> Value {
    let dir = game(keys, setup, turn);
    ask(&dir, "run @g.luau --games 40");
    ask(&dir, "replay @g.luau")
}

#[test]
fn pig_in_turns_has_the_value_of_the_built_in_game() {
    let dir = game(
        "",
        "state.banked = { 0, 0 }",
        "state.n = 0
         repeat
           local face = roll(6)
           state.n = if face == 1 then 0 else state.n + face
           if state.banked[seat] + state.n >= 10 then return win(seat) end
         until face == 1 or ask(seat, 'go on', { 'roll', 'hold' }) == 'hold'
         state.banked[seat] += state.n
         state.n = 0",
    );
    let truth =
        crate::testing::json("solve pig --set goal=10")["seats"][0]["share"]["value"].take();
    assert_exact(&ask(&dir, "solve @g.luau")["seats"][0]["share"], truth.as_f64().unwrap());
    let played = ask(&dir, "run @g.luau -p optimal --games 3000");
    assert_near(&played["seats"][0]["share"], truth.as_f64().unwrap(), 0.0);
}

#[test]
fn a_game_is_the_same_whole_or_stepped() {
    let dir = game(
        "seats = 3, events = { tick = 'Ticks' }, factions = { 'ants', 'bats', 'cats', 'dogs' },
         strategies = { { name = 'fickle', choose = function(view, moves)
           local copy = {} copy[1] = pick(moves)
           return if type(copy[1]) == 'table' then table.clone(copy[1]) else copy[1]
         end } },",
        "new_pile('deck', 'nobody') new_pile('cup', 1) for card = 1, 9 do add('deck', card) end",
        "local function deep(depth) return if depth == 0 then ask(seat % 3 + 1, 'deep', { { 'x', 1 }, { 'y', 4 } })[2] else deep(depth - 1) + 0 end
         local bids = ask_all('bid', { { 1, 2 }, false, { 3, 4, 5 } })
         roll_into('cup', 6, 2)
         count('tick', deep(3) + bids[1] * bids[3] + ask_secretly(seat, 'die', kinds_in('cup')) + peek(seat, 'deck', 2)[2] + string.byte(faction(seat)))
         clear('cup')
         if roll(3) == 1 then shuffle('deck') end
         if roll(4) == 1 then win(seat) ask(seat, 'too late', {}) error('unreachable') end",
    );
    let table = "@g.luau -p fickle -p random -p fickle";
    let run = ask(&dir, &format!("run {table} --games 12"));
    let ticks = (0..12).map(|game| {
        ask(&dir, &format!("replay {table} --game {game}"))["events"]["tick"].as_f64().unwrap()
    });
    assert!(
        (run["events"]["tick"]["value"].as_f64().unwrap() - ticks.sum::<f64>() / 12.0).abs() < 1e-9
    );
    assert_eq!(dir.ask("test @g.luau").unwrap().exit_code, 0);
}

#[test]
fn a_position_leaves_nothing_behind() {
    let game = seated(&game("", "", "state.die = roll(6) ask(seat, 'play', { 1, 2 }) draw()"));
    let (mut state, mut dice) = (game.start(), Sampler::new(1));
    while game.next(&state) == Next::Automatic {
        let _ = game.advance(&mut state, &mut dice, &mut Unobserved);
        game.key(&state);
    }
    drop(state);
    // This thread keeps one, and each position that is left would keep another.
    assert_eq!(Rc::strong_count(&game.machine()), 2);
}

#[test]
fn seats_that_are_out_are_passed_over() {
    let replay = holds(
        "seats = 4,",
        "pass_to(2) state.order = {}",
        "table.insert(state.order, seat)
         if #state.order == 1 then eliminate(3) eliminate(4) end
         if #state.order == 3 then bring_back(4) end
         if #state.order == 4 then end_turn(4) end
         if #state.order == 5 then
           assert(table.concat(state.order) == '21244' and table.concat(seats_in()) == '124' and not is_in(3))
           win_highest({ 1, 2, 9, 2 })
         end",
    );
    assert_eq!((&replay["winners"], &replay["turns"]), (&json!([1, 3]), &json!(5)));
}

#[test]
fn a_seat_wins_for_its_team_and_knows_only_the_teams_that_it_is_shown() {
    let fixed = holds(
        "seats = 4, teams = { odd = { 1, 3 }, even = { 2, 4 } },",
        "",
        "assert(team(4) == 'even') win(2)",
    );
    assert_eq!(fixed["winners"], json!([1, 3]));
    let dealt = holds(
        "seats = 4, teams = { 'spies', 'loyal' },
         strategies = { { name = 'honest', choose = function(view)
           local known = ''
           for seat = 1, 4 do
             assert((view.teams[seat] or nil) == team(seat))
             known ..= string.sub(team(seat) or '?', 1, 1)
           end
           return known
         end } },",
        "join(1, 'spies', 'team') join(2, 'loyal', 'self') join(3, 'spies', 'team') join(4, 'loyal', 'all')",
        "for each, known in { 's?sl', '?l?l', 's?sl', '???l' } do ask(each, 'who', { known }) end win_team('spies')",
    );
    assert_eq!(dealt["winners"], json!([0, 2]));
}

#[test]
fn every_arrangement_of_factions_is_as_likely() {
    let dir = game(
        "factions = { 'ants', 'bats', 'cats' },",
        "",
        "assert(faction(1) ~= faction(2)) win(if faction(1) == 'cats' and faction(2) == 'ants' then 1 else 2)",
    );
    assert_near(&ask(&dir, "run @g.luau --games 3000")["seats"][0]["share"], 1.0 / 6.0, 0.0);
    let fixed = "run @g.luau -p random:faction=cats -p random --fixed-seats --games 1000";
    assert_near(&ask(&dir, fixed)["seats"][0]["share"], 0.5, 0.0);
}

/// The gamble wins less often, and pays more.
#[test]
fn a_search_seeks_a_scripts_payoff() {
    let dir = game(
        "",
        "",
        "local paid = if ask(1, 'play', { 'safe', 'gamble' }) == 'safe' then 0.5 elseif roll(3) == 1 then 300 else -1
         pay({ paid, -paid })",
    );
    let replay = ask(&dir, "replay @g.luau -p mcts:iterations=100");
    assert_says(&replay["story"].to_string(), "chooses gamble");
}

#[test]
fn a_pile_keeps_the_order_that_it_is_given() {
    holds(
        "seats = 1,",
        "new_pile('deck', 'nobody') new_pile('hand', 1) for card = 1, 6 do add('deck', card) end add('hand', 7, 2) add('hand', 8) add('hand', 9)",
        "put_on_top(7, 'hand', 'deck') put_on_top(8, 'hand', 'deck')
         put_on_bottom(7, 'hand', 'deck') put_on_bottom(9, 'hand', 'deck')
         local seen = peek(1, 'deck', 4)
         assert(seen[1] == 8 and seen[2] == 7 and seen[3] <= 6 and size('deck') == 10)
         assert(table.concat(reveal('deck')) == '1234567789' and #peek(1, 'deck', 0) == 0)
         move_card(7, 'deck', 'hand')
         assert(deal('deck', 'hand') == 8 and deal('deck', 'hand') == seen[3] and deal('deck', 'hand') == seen[4])
         assert(deal('deck', 'hand', 4) <= 6 and table.concat(peek(1, 'deck', 5)) == '79')
         swap('deck', 'hand')
         assert(size('deck') == 8 and deal('hand', 'deck') == 7)
         win()",
    );
    let dir = game(
        "seats = 1,",
        "new_pile('deck', 'nobody') new_pile('hand', 1) add('deck', 'low', 3) add('hand', 'ace')",
        "put_on_top('ace', 'hand', 'deck') shuffle('deck') if deal('deck', 'hand') == 'ace' then win() else lose() end",
    );
    assert_exact(&ask(&dir, "solve @g.luau")["seats"][0]["share"], 0.25);
}

#[test]
fn hands_pass_to_the_next_seat_which_alone_sees_them() {
    let replay = holds(
        "seats = 3, strategies = { { name = 'count', choose = function(view) return #view.history end } },",
        "for seat = 1, 3 do new_pile(`hand{seat}`, seat) add(`hand{seat}`, seat) end",
        "pass_round({ 'hand1', 'hand2', 'hand3' })
         assert(cards_in('hand1')[1] == 3 and cards_in('hand2')[1] == 1 and cards_in('hand3')[1] == 2)
         ask(1, 'cards that you saw dealt, go and come', { 3 })
         win_highest({ 5, 5, 5 }, { 2, 1, 2 }, { 0, 9, 1 })",
    );
    assert_eq!(replay["winners"], json!([2]));
}

#[test]
fn a_strategy_cannot_change_the_state_or_the_moves_of_a_turn() {
    for change in ["view.state.n = 1", "table.remove(moves)", "moves[1][1] = 'b'"] {
        let keys = format!(
            "strategies = {{ {{ name = 'sly', choose = function(view, moves) {change} return moves[1] end }} }},"
        );
        let dir = game(&keys, "", "ask(seat, 'play', { { 'a' }, { 'c' } }) draw()");
        assert_says(&dir.refusal("run @g.luau"), "a strategy changed the state");
    }
}

#[test]
fn a_misused_call_is_named_with_its_line_and_the_fix() {
    let teams = "teams = { 'red', 'blue' },";
    for (keys, turn, said) in [
        ("", "ask(3, 'play', { 1 })", "a seat must be a whole number from 1 to 2"),
        ("", "ask(seat, { 1, 2 })", "ask(seat, \"play\", moves)"),
        ("", "ask(seat, 'play', {})", "add one such as \"pass\""),
        ("", "ask(seat, 'play', 'a')", "must be a list"),
        ("", "ask(seat, 'play', { true, false })", "a text, a number or a list of those"),
        ("", "ask(seat, 'play', { { card = 'a' } })", "a text, a number or a list of those"),
        ("", "ask_all({ { 1 }, { 1 } })", "ask_all(\"bid\", moves_by_seat)"),
        ("", "ask_all('bid', { 1, 2 })", "must be a list"),
        ("", "ask_all('bid', { { 1 }, { 1 }, { 1 } })", "is a seat"),
        ("", "ask(seat, 'play', { 1 }) while true do end", "endless loop"),
        ("", "pass_to(2)", "with ask"),
        ("", "win(1) win(2)", "return win(seat)"),
        ("", "win()", "cooperative = true"),
        ("cooperative = true,", "win(1)", "win() or lose()"),
        ("", "pay({ 1 })", "the number of payoffs"),
        ("", "pay({ 1, 0 / 0 })", "payoff of seat 2"),
        ("", "if seat == 1 then win(1) else pay({ 0, 0 }) end", "pay or draw"),
        ("", "eliminate(1) eliminate(2)", "every seat is out"),
        ("", "eliminate(2) end_turn(2)", "seat 2 is out"),
        ("", "win_team('red')", "declare them"),
        ("", "faction(1)", "declare them"),
        (teams, "join(1, 'rde', 'all')", "the teams are red, blue"),
        (teams, "join(1, 'red')", "\"all\", \"team\" or \"self\""),
        (teams, "join(1, 'red', 'all') win_team('red')", "call join for every seat"),
        ("", "peek('hand')", "a seat must be"),
        ("", "show('ace', 'hand')", "has no card \"ace\""),
        ("", "put_on_top('ace', 'hand')", "no pile \"nil\""),
        ("", "roll_into('hand')", "the sides of a die"),
        ("", "tell_only('psst')", "a seat must be"),
    ] {
        let dir = game(keys, "new_pile('hand', 1)", turn);
        let error = dir.refusal("run @g.luau --games 4");
        assert_says(&error, said);
        assert_says(&error, "g.luau:2");
    }
    let endless = game("", "", "while true do ask(seat, 'play', { 1 }) end");
    assert_says(&endless.refusal("run @g.luau"), "return from `turn`");
    assert_says(
        &game("", "ask(1, 'play', { 1 })", "draw()").refusal("run @g.luau"),
        "in the first turn",
    );
}
