use proptest::prelude::*;
use serde_json::Value;

use crate::testing::{TestDir, assert_exact, assert_near, assert_says, json, refusal, text, value};

const KUHN: &str = "tests/games/kuhn.luau";

/// The bounds hold the truth, and are close.
#[track_caller]
fn assert_proven(estimate: &Value, truth: f64) {
    let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
    assert!(low <= truth && truth <= high && high - low < 1e-4, "{estimate} misses {truth}");
}

/// A game of one kind of turn. `keys` are further keys of the script, each with its comma.
fn game(keys: &str, turn: &str) -> TestDir {
    let dir = TestDir::new();
    let script = format!(
        "return {{ {keys} setup = function() return {{}} end, turn = function(state, seat) {turn} end }}"
    );
    dir.write("g.luau", script);
    dir
}

fn solved(dir: &TestDir, flags: &str) -> Value {
    dir.ask(format!("solve @g.luau {flags}").trim_end()).unwrap().json()
}

fn odds(mix: &Value) -> Vec<f64> {
    let moves = mix["moves"].as_array().unwrap().iter();
    moves.map(|each| each["probability"].as_f64().unwrap()).collect()
}

#[test]
fn kuhn_poker_costs_the_first_seat_an_eighteenth() {
    let solved = json(&format!("solve {KUHN}"));
    assert_proven(&solved["seats"][0]["payoff"], -1.0 / 18.0);
    assert_proven(&solved["seats"][1]["payoff"], 1.0 / 18.0);
    assert_eq!(solved["value"], solved["seats"][0]["payoff"]);
    assert!(value(&solved["exploitability"]) < 1e-6);
}

/// The second seat has only one equilibrium strategy.
#[test]
fn in_kuhn_poker_the_second_seat_bluffs_and_calls_one_time_in_three() {
    let solved = json(&format!("solve {KUHN}"));
    for (after, card, bold) in [("check", 1, 1.0 / 3.0), ("bet", 2, 1.0 / 3.0), ("bet", 1, 0.0)] {
        let hand = format!("Seat 2 – hand: {card}.");
        let mut mixes = solved["strategy"].as_array().unwrap().iter();
        let mix = mixes
            .find(|mix| mix["after"][0] == after && mix["sees"].as_str().unwrap().contains(&hand));
        assert!((odds(mix.unwrap())[1] - bold).abs() < 1e-4, "{mix:?}");
    }
}

#[test]
fn best_replies_to_uniform_play_gain_eleven_twenty_fourths_in_kuhn_poker() {
    let replied = json(&format!("solve {KUHN} -p exploit -p random"));
    assert_exact(&replied["players"][0]["payoff"], 11.0 / 24.0);
    let uniform = json(&format!("solve {KUHN} -p random"));
    assert_exact(&uniform["exploitability"], 11.0 / 24.0);
    assert_exact(&uniform["seats"][0]["payoff"], 1.0 / 8.0);
    // The first seat bets in half of the games, and the second in half of the rest.
    assert_exact(&uniform["events"]["bet"], 0.75);
    assert_exact(&uniform["turns"]["mean"], 2.25);
}

#[test]
fn a_best_reply_gains_nothing_from_best_play() {
    let replied = json(&format!("solve {KUHN} -p exploit -p optimal"));
    assert!((0.0..1e-6).contains(&value(&replied["players"][0]["payoff"])));
}

#[test]
fn a_players_exploitability_is_what_exploit_wins_from_it() {
    let player = "learned:games=2000";
    let gain = value(&json(&format!("solve {KUHN} -p {player}"))["exploitability"]);
    let replied = json(&format!("solve {KUHN} -p exploit -p {player}"));
    assert_exact(&replied["players"][0]["payoff"], gain);
    assert!(gain > 0.0);
}

#[test]
fn solved_players_play_what_was_solved_on_any_threads() {
    for players in ["-p optimal -p random", "-p exploit -p random"] {
        let solved = json(&format!("solve {KUHN} {players}"));
        let run = |threads| json(&format!("run {KUHN} {players} --games 4000 --threads {threads}"));
        let sampled = run(1);
        assert_eq!(sampled, run(3));
        assert_near(&sampled["players"][0]["payoff"], value(&solved["players"][0]["payoff"]), 0.0);
        assert_near(&sampled["events"]["bet"], value(&solved["events"]["bet"]), 0.0);
    }
    assert_says(&text(&format!("replay {KUHN} -p optimal")), "chooses");
}

#[test]
fn uneven_rock_paper_scissors_is_played_one_ten_and_five_times_in_sixteen() {
    let command = "solve tests/games/uneven-rps.luau";
    let solved = json(command);
    assert_proven(&solved["value"], 0.0);
    for seat in 0..2 {
        let found = odds(&solved["strategy"][seat]);
        let misses = found.iter().zip([1.0, 10.0, 5.0]).map(|(odds, of)| (odds - of / 16.0).abs());
        assert!(misses.fold(0.0, f64::max) < 1e-4, "{found:?}");
    }
    let told = text(command);
    assert_says(&told, "rock 6.25%, paper 62.50%, scissors 31.25%");
    assert_says(&told, "even");
}

/// The best that two rows can make sure of. It lies at a pure row, or where two columns cross.
fn value_of_two_rows(columns: &[(i32, i32)]) -> f64 {
    let lines =
        || columns.iter().map(|&(top, bottom)| (f64::from(top - bottom), f64::from(bottom)));
    let crossings = lines().flat_map(|a| lines().map(move |b| (b.1 - a.1) / (a.0 - b.0)));
    let mixes = crossings.filter(|mix| (0.0..=1.0).contains(mix)).chain([0.0, 1.0]);
    let worst = |mix: f64| lines().map(|(slope, at)| at + slope * mix).fold(f64::MAX, f64::min);
    mixes.map(worst).fold(f64::MIN, f64::max)
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn a_matrix_game_has_its_value_whether_moves_are_made_at_once_or_in_secret(
        columns in prop::collection::vec((-9..10, -9..10), 2..5),
        is_at_once: bool,
        sum in -3..4,
    ) {
        let matrix = Vec::from_iter(columns.iter().map(|(top, bottom)| format!("{{ {top}, {bottom} }}")));
        let places = Vec::from_iter((1..=columns.len()).map(|place| place.to_string())).join(", ");
        let asking = match is_at_once {
            true => format!("table.unpack(ask_all('pick', {{ {{ 1, 2 }}, {{ {places} }} }}))"),
            false => format!("ask_secretly(1, 'pick', {{ 1, 2 }}), ask(2, 'pick', {{ {places} }})"),
        };
        let dir = game("", &format!(
            "local row, column = {asking} local paid = ({{ {} }})[column][row] pay({{ paid, {sum} - paid }})",
            matrix.join(", ")
        ));
        let (found, truth) = (solved(&dir, ""), value_of_two_rows(&columns));
        for (seat, truth) in [truth, f64::from(sum) - truth].into_iter().enumerate() {
            let [low, high] = ["low", "high"].map(|end| found["seats"][seat]["payoff"][end].as_f64().unwrap());
            prop_assert!(low - 1e-12 <= truth && truth <= high + 1e-12 && high - low < 1e-4, "{low}, {high}, {truth}");
        }
    }
}

/// Rock, paper, scissors, where scissors are an item.
const SIGNS: &str = "local offers = {}
    for who = 1, 2 do offers[who] = if may_buy(who, 'scissors') then { 0, 1, 2 } else { 0, 1 } end
    local signs = ask_all('sign', offers)
    for who, sign in signs do if sign == 2 then gain(who, 'scissors') end end
    if signs[1] == signs[2] then draw() else win(if (signs[1] - signs[2]) % 3 == 1 then 1 else 2) end";
const SCISSORS: &str = "options = { cost = 1 }, items = { scissors = { price = 'cost' } },";

/// Against one who has no scissors, paper twice as often as scissors wins a third more than it loses.
#[test]
fn a_ban_goes_with_its_player_from_seat_to_seat() {
    let found = solved(&game(SCISSORS, SIGNS), "-p optimal:ban=scissors -p optimal");
    assert_proven(&found["players"][0]["share"], 1.0 / 3.0);
    assert_proven(&found["players"][1]["share"], 2.0 / 3.0);
    assert_proven(&found["seats"][0]["share"], 0.5);
}

#[test]
fn studies_that_choose_their_own_level_do_not_take_an_equilibrium_for_best_play() {
    let dir = game(SCISSORS, SIGNS);
    let worth =
        dir.ask("worth @g.luau scissors --prices 1 --games 200 --training off").unwrap().json();
    assert_eq!(worth["level"], "simple");
    let tune = "tune @g.luau --vary cost=1..2 --target first_seat_share=40%..60% --level best";
    assert_says(&dir.refusal(tune), "move at the same time");
    let compared =
        dir.ask("compare @g.luau -p optimal --vary cost=1,2 --games 600").unwrap().json();
    assert_near(&compared["variants"][0]["result"]["draw_rate"], 1.0 / 3.0, 0.0);
}

/// The first seat wins on a match, the second if it alone shows 2, and otherwise they go again.
#[test]
fn a_game_that_max_turns_cuts_short_counts_as_a_draw() {
    let dir = game(
        "",
        "local first, second = table.unpack(ask_all('show', { { 1, 2 }, { 1, 2 } }))
         if first == second then win(1) elseif second == 2 then win(2) end",
    );
    // The matrix [[1, 0], [v, 1]] is worth 1 / (2 - v).
    for (turns, truth) in [(1, 2.0 / 3.0), (2, 3.0 / 4.0), (3, 4.0 / 5.0)] {
        let found = solved(&dir, &format!("--set max_turns={turns}"));
        assert_proven(&found["value"], truth);
        assert!(value(&found["unfinished_rate"]) > 0.0);
        assert_says(&found["notes"].to_string(), "as good as a draw");
    }
}

/// Whoever has the owls names the other's secret number, of two. The bears must name it of four.
#[test]
fn factions_are_dealt_or_fixed() {
    let dir = game(
        "factions = { 'owls', 'bears' },",
        "local numbers = if faction(2) == 'owls' then { 1, 2 } else { 1, 2, 3, 4 }
         win(if ask_secretly(1, 'hide', numbers) == ask(2, 'guess', numbers) then 2 else 1)",
    );
    let dealt = solved(&dir, "");
    assert_proven(&dealt["seats"][1]["share"], 3.0 / 8.0);
    assert_exact(&dealt["factions"][0]["share"], 5.0 / 8.0);
    let fixed = solved(&dir, "-p optimal:faction=owls -p optimal");
    assert_proven(&fixed["players"][0]["share"], 5.0 / 8.0);
}

#[test]
fn a_roll_that_turns_out_to_be_unseen_is_solved_as_a_secret_and_pointed_out() {
    let dir =
        game("", "local die = roll(3) win(if ask(2, 'guess', { 1, 2, 3 }) == die then 2 else 1)");
    for players in ["", "-p random", "-p random -p exploit --fixed-seats"] {
        let found = solved(&dir, players);
        assert!((value(&found["seats"][1]["share"]) - 1.0 / 3.0).abs() < 1e-9);
        assert_says(&found["notes"].to_string(), "put it in the state");
    }
    let run = dir.ask("run @g.luau -p optimal --games 2000").unwrap().json();
    assert_near(&run["seats"][1]["share"], 1.0 / 3.0, 0.0);
}

#[test]
fn a_strategy_that_remembers_can_be_listed_and_replied_to() {
    let dir = game(
        "strategies = { { name = 'copy', choose = function(view, moves)
           return if #view.history > 0 then view.history[1].move else 1
         end } },",
        "local first = ask(1, 'lead', { 1, 2 })
         local second = ask_secretly(2, 'hide', { 1, 2 })
         win(if ask(1, 'guess', { 1, 2 }) == second and first == 2 then 1 else 2)",
    );
    let replied = solved(&dir, "-p exploit -p copy --fixed-seats");
    assert_exact(&replied["seats"][0]["share"], 1.0);
    assert_proven(&solved(&dir, "")["seats"][0]["share"], 0.5);
}

/// The prisoner's dilemma.
#[test]
fn payoffs_with_no_constant_sum_have_best_replies_and_no_best_play() {
    let dir = game(
        "",
        "local tells = ask_all('tell', { { 0, 1 }, { 0, 1 } })
         pay({ 3 + tells[1] - 3 * tells[2], 3 + tells[2] - 3 * tells[1] })",
    );
    assert_says(&dir.refusal("solve @g.luau"), "from 2 to 6");
    assert_exact(&solved(&dir, "-p exploit -p random")["players"][0]["payoff"], 2.5);
    assert_exact(&solved(&dir, "-p random")["exploitability"], 0.5);
}

/// With no history to go by, the second seat must still see what the first has done.
#[test]
fn a_game_of_payoffs_with_nothing_hidden_is_not_played_blind() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { setup = function() return { first = 0 } end, moves = function() return { 1, 2 } end,
           play = function(state, seat, move)
             if seat == 1 then state.first = move end_turn()
             elseif move == state.first then pay({ -1, 1 }) else pay({ 1, -1 }) end
           end }",
    );
    assert_proven(&solved(&dir, "")["seats"][1]["payoff"], 1.0);
}

#[test]
fn more_seats_or_partners_have_exact_figures_and_no_best_play() {
    let odd_one_out = "local shown = ask_all('show', { { 1, 2 }, { 1, 2 }, { 1, 2 } })
        win(if shown[1] ~= shown[2] and shown[2] == shown[3] then 1 else 2)";
    let dir = game("seats = 3,", odd_one_out);
    assert_exact(&solved(&dir, "-p random")["seats"][0]["share"], 0.25);
    assert_says(&dir.refusal("solve @g.luau"), "one seat, or two");
    let dir = game("seats = 3, teams = { a = { 1 }, b = { 2, 3 } },", odd_one_out);
    assert_says(&dir.refusal("solve @g.luau"), "one seat, or two");
    let dir = game("cooperative = true,", "ask_all('show', { { 1, 2 }, { 1, 2 } }) win()");
    assert_says(&dir.refusal("solve @g.luau"), "rivals");
}

#[test]
fn a_game_that_is_too_large_is_refused_unwalked() {
    let refused = refusal("solve scenarios/games/goofspiel.luau");
    assert_says(&refused, "1.5 million steps");
    assert_says(&refused, "`playtest run ");
}

#[test]
fn rolling_again_on_a_tie_is_refused_and_is_no_fault_of_the_script() {
    let dir =
        game("", "repeat until roll(6) ~= roll(6) ask_all('show', { { 1, 2 }, { 1, 2 } }) draw()");
    assert_says(&dir.refusal("solve @g.luau"), "roll again without end");
}

#[test]
fn a_player_who_cannot_be_listed_is_refused() {
    assert_says(&refusal(&format!("solve {KUHN} -p mcts:iterations=5")), "cannot be listed");
}
