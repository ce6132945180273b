use crate::testing::{TestDir, assert_exact, assert_says, json, refusal, text, value};

#[test]
#[ignore = "slow"]
fn chutes_and_ladders_has_its_published_length_and_edge() {
    assert_exact(&json("solve ladders --set players=1")["turns"]["mean"], 39.225122);
    assert_exact(&json("solve ladders")["seats"][0]["share"], 0.507912);
}

#[test]
fn nim_is_lost_exactly_at_multiples_of_four() {
    for heap in 1..=13 {
        let share = if heap % 4 == 0 { 0.0 } else { 1.0 };
        assert_exact(&json(&format!("solve nim --set heap={heap}"))["seats"][0]["share"], share);
    }
}

#[test]
fn endless_play_is_a_draw_with_no_mean_length() {
    let found = json("solve nim --set passing=true");
    assert_exact(&found["seats"][0]["share"], 0.5);
    assert_exact(&found["endless_rate"], 1.0);
    assert!(found["turns"]["mean"].is_null());
    assert_says(
        &text("solve nim --set passing=true"),
        "Play goes on for ever in 100% of games. Add a rule that forces an end.",
    );
}

#[test]
fn a_winner_who_could_stall_for_ever_makes_progress() {
    let found = json("solve nim --set passing=true -p exploit -p take --fixed-seats");
    assert_exact(&found["seats"][0]["share"], 1.0);
    assert_exact(&found["unfinished_rate"], 0.0);
}

#[test]
fn the_best_reply_does_at_least_as_well_as_best_play() {
    let share = |player: &str| {
        value(
            &json(&format!("solve nim --set heap=8 -p {player} -p random --fixed-seats"))["players"]
                [0]["share"],
        )
    };
    // After taking 1, a random mover must find 3 of 7, and later the one right reply again.
    assert!((share("exploit") - 8.0 / 9.0).abs() < 1e-9);
    assert!(share("optimal") <= share("exploit"));
}

#[test]
fn a_cap_that_changes_the_answer_is_played_for() {
    // A heap of 9 is won on turn 5. With 4 turns, the loser holds out.
    assert_exact(&json("solve nim --set heap=9 --set max_turns=5")["seats"][0]["share"], 1.0);
    assert_exact(&json("solve nim --set heap=9 --set max_turns=4")["unfinished_rate"], 1.0);
}

#[test]
fn what_cannot_be_solved_is_refused_with_a_way_forward() {
    for (command, why) in [
        ("darts", "cannot see everything"),
        ("darts --set covered=false", "chance that cannot be listed"),
        ("wager --set players=3", "one or two seats"),
        ("accumulation --set max_red=1000 --set max_amber=1000", "--memory"),
        ("accumulation -p random --memory 5MB", "--memory"),
    ] {
        let refusal = refusal(&format!("solve {command}"));
        assert_says(&refusal, why);
        assert_says(&refusal, "`playtest run ");
    }
}

/// The best reply to best play, which the search finds, can gain nothing.
#[test]
fn the_backward_induction_agrees_with_the_search_on_any_number_of_threads_mirrored_or_not() {
    // The richest start lies in no layer.
    for change in ["second_start_cash=1", "second_start_cash=26", "buys_per_turn=5"] {
        for opponent in ["optimal", "optimal:ban=red"] {
            let solve = |player: &str, threads: u32| {
                json(&format!(
                    "solve accumulation -p {player} -p {opponent} --set green_cost=5 --set red_cost=2 --set amber_cost=2 --set {change} --threads {threads}"
                ))
            };
            let induction = solve("optimal", 1);
            assert_eq!(induction, solve("optimal", 5));
            assert_exact(
                &solve("exploit", 2)["seats"][0]["share"],
                value(&induction["seats"][0]["share"]),
            );
        }
    }
}

fn solved(script: &str, flags: &str) -> serde_json::Value {
    let dir = TestDir::new();
    dir.write("g.luau", script);
    let findings = dir.ask(format!("solve @g.luau {flags}").trim());
    findings.unwrap_or_else(|error| panic!("{error}")).json()
}

/// After First Orchard. The trees are kept in order, as their colours make no difference.
const ORCHARD: &str = "return { seats = { min = 1, max = 4, default = 2 }, cooperative = true, options = { path = 5 },
    setup = function() return { trees = { 4, 4, 4, 4 }, raven = 0 } end,
    turn = function(state, seat)
        local trees, face = state.trees, roll(6)
        if face == 6 then
            state.raven += 1
            if state.raven == rules.path then lose() end
            return
        elseif face == 5 then
            local laden = {}
            for tree, fruit in trees do if fruit > 0 then table.insert(laden, tree) end end
            face = ask(seat, 'tree', laden)
        end
        trees[face] = math.max(0, trees[face] - 1)
        table.sort(trees)
        if trees[4] == 0 then win() end
    end }";

#[test]
fn first_orchard_has_its_exact_win_rates_at_any_number_of_seats() {
    for (flags, wins) in [
        ("--set players=1", 0.631357),
        ("--set players=3", 0.631357),
        ("-p random", 0.596632),
        ("--set path=6", 0.768497),
        ("--set path=6 -p random", 0.738222),
    ] {
        assert_exact(&solved(ORCHARD, flags)["win_rate"], wins);
    }
}

#[test]
fn a_table_that_could_wait_for_ever_goes_for_the_win_and_loses_what_it_does_not_finish() {
    let script = "return { seats = 3, cooperative = true, setup = function() return {} end,
        turn = function(_, seat)
            local move = ask(seat, 'now', { 'wait', 'leap', 'creep' })
            if move == 'leap' then if roll(2) == 1 then win() else lose() end
            elseif move == 'creep' and roll(4) == 1 then win() end
        end,
        strategies = { { name = 'wait', choose = function() return 'wait' end } } }";
    assert_exact(&solved(script, "")["win_rate"], 1.0);
    assert_exact(&solved(script, "-p wait")["win_rate"], 0.0);
    assert_exact(&solved(script, "-p wait -p exploit -p wait")["win_rate"], 1.0);
    // It creeps once, and leaps on the last turn.
    assert_exact(&solved(script, "--set max_turns=2")["win_rate"], 0.25 + 0.75 / 2.0);
}

#[test]
fn two_teams_play_nim_as_two_players_do() {
    let script =
        "return { seats = 4, teams = { odd = { 1, 3 }, even = { 2, 4 } }, options = { heap = 9 },
        setup = function() return { heap = rules.heap } end,
        turn = function(state, seat)
            state.heap -= ask(seat, 'take', { 1, 2, 3 })
            if state.heap <= 0 then win(seat) end
        end }";
    for heap in 7..=13 {
        let found = solved(script, &format!("--set heap={heap}"));
        assert_exact(&found["teams"][1]["win_rate"], f64::from(heap % 4 == 0));
    }
}

#[test]
fn named_players_have_exact_payoffs_teams_and_factions() {
    let game = |keys: &str, turn: &str| {
        format!(
            "return {{ {keys}, setup = function() return {{}} end, turn = function() {turn} end }}"
        )
    };
    let paid = game("seats = 2", "local die = roll(6) if die > 1 then pay({ die, -1 }) end");
    assert_exact(&solved(&paid, "")["seats"][0]["payoff"], 4.0);

    let teams =
        game("seats = 3, teams = { one = { 2 }, two = { 1, 3 } }", "win(weighted({ 3, 1 }))");
    assert_exact(&solved(&teams, "")["teams"][1]["win_rate"], 0.25);

    // Each wins in proportion to its strength, so `c` has 3/4 against `a` and 3/5 against `b`.
    let duel = "local strength = { a = 1, b = 2, c = 3 } win(weighted({ strength[faction(1)], strength[faction(2)] }))";
    let duel = game("factions = { 'a', 'b', 'c' }", duel);
    assert_exact(&solved(&duel, "")["factions"][2]["share"], (0.75 + 0.6) / 2.0);
    assert_exact(
        &solved(&duel, "-p random:faction=c -p random:faction=a")["players"][0]["share"],
        0.75,
    );
}

#[test]
fn best_play_is_refused_where_it_is_not_for_one_side_or_two() {
    for (keys, ending, why) in [
        ("seats = 2", "pay({ 1, roll(2) })", "played for payoffs"),
        ("seats = 3, teams = { a = { 1 }, b = { 2 }, c = { 3 } }", "win(1)", "one or two teams"),
        (
            "teams = { 'a', 'b' }",
            "join(1, 'a', 'all') join(2, 'b', 'all') win(1)",
            "cannot see everything",
        ),
    ] {
        let dir = TestDir::new();
        dir.write("g.luau", format!(
            "return {{ {keys}, setup = function() return {{}} end, turn = function() ask(1, 'q', {{ 1, 2 }}) {ending} end }}"
        ));
        assert_says(&dir.refusal("solve @g.luau"), why);
    }
}
