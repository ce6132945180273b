use serde_json::Value;

use crate::testing::{TestDir, assert_exact, assert_near, assert_says, value};

/// Each seat in turn may buy a rope, if it costs at most 3. `ending` then reads `ropes`, by seat.
fn ropes(keys: &str, ending: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", format!(
        "return {{ {keys}, options = {{ cost = 3 }}, items = {{ rope = {{ price = 'cost' }} }},
        setup = function() return {{ ropes = table.create(seats, 0) }} end,
        turn = function(state, seat)
            local ropes = state.ropes
            local moves = if may_buy(seat, 'rope') and rules.cost <= 3 then {{ 'pass', 'buy' }} else {{ 'pass' }}
            if ask(seat, 'shop', moves) == 'buy' then gain(seat, 'rope') ropes[seat] = 1 end
            if seat == seats then {ending} end
        end,
        strategies = {{
            {{ name = 'buyer', choose = function(_, moves) return moves[#moves] end }},
            {{ name = 'miser', choose = function() return 'pass' end }},
        }} }}"
    ));
    dir
}

/// The table wins 30%, and 20% more for each rope.
fn cooperative() -> TestDir {
    ropes(
        "seats = 2, cooperative = true",
        "if roll(10) <= 3 + 2 * (ropes[1] + ropes[2]) then win() else lose() end",
    )
}

/// The odd seats win 60%, and each rope moves that by 10%.
fn partnerships() -> TestDir {
    ropes(
        "seats = 4, teams = { odd = { 1, 3 }, even = { 2, 4 } }",
        "win(if roll(10) <= 6 + ropes[1] + ropes[3] - ropes[2] - ropes[4] then 1 else 2)",
    )
}

/// A die pays each seat, the first has 2 more, and a rope pays 1.
fn paying() -> TestDir {
    ropes("seats = 2", "pay({ roll(6) + 2 + ropes[1], roll(6) + ropes[2] })")
}

/// One seat is the spy. A rope gives its owner's team 20% more.
fn dealt() -> TestDir {
    ropes(
        "seats = 3, teams = { 'spy', 'loyal' }",
        "local spy, odds = roll(3), 5
        for other = 1, 3 do
            join(other, if other == spy then 'spy' else 'loyal', 'self')
            odds += ropes[other] * (if other == spy then 2 else -2)
        end
        win_team(if roll(10) <= odds then 'spy' else 'loyal')",
    )
}

fn ask(dir: &TestDir, command: &str) -> Value {
    dir.ask(command).unwrap_or_else(|error| panic!("{command}: {error}")).json()
}

fn finding<'a>(audit: &'a Value, topic: &str) -> &'a Value {
    let findings = audit["findings"].as_array().unwrap();
    findings
        .iter()
        .find(|finding| finding["topic"] == topic)
        .unwrap_or_else(|| panic!("no {topic}"))
}

#[test]
fn an_item_is_worth_what_it_adds_to_a_tables_win_rate() {
    let worth = ask(&cooperative(), "worth @g.luau rope --prices 3,4 --games 2000");
    assert_exact(&worth["curve"][0]["gain"], 0.4);
    assert_exact(&worth["curve"][0]["without"], 0.3);
    assert_exact(&worth["curve"][1]["gain"], 0.0);
    assert_eq!((&worth["verdict"], &worth["break_even"]), (&"must-buy".into(), &4.into()));
    assert_near(&worth["weaker_levels"][0]["curve"][0]["gain"], 0.4, 0.0);
}

#[test]
fn an_item_is_worth_the_share_of_the_team_that_may_buy_it() {
    let worth = ask(&partnerships(), "worth @g.luau rope --prices today --games 2000");
    assert_exact(&worth["curve"][0]["share"], 0.7);
    assert_near(&worth["weaker_levels"][0]["curve"][0]["share"], 0.7, 0.0);
}

#[test]
fn tune_takes_an_items_worth_only_where_it_is_a_share() {
    let tune = "tune @g.luau --vary cost=3,4 --target worth.rope=65%..75%";
    assert_says(&partnerships().ask(tune).unwrap().to_text(), "70%");
    assert_says(&cooperative().refusal(tune), "worth.rope");
}

#[test]
fn an_item_is_worth_what_it_adds_to_one_players_payoff_or_win_rate() {
    for (game, gain, without) in [(paying(), 1.0, 4.5), (dealt(), 0.2, 0.5)] {
        let worth =
            ask(&game, "worth @g.luau rope --prices today --games 8000 -p buyer --level simple");
        assert_near(&worth["curve"][0]["gain"], gain, 0.0);
        assert_near(&worth["curve"][0]["without"], without, 0.0);
        assert_eq!(worth["verdict"], "must-buy");
    }
}

#[test]
fn a_tournament_goes_by_the_games_own_terms() {
    let play = |game: TestDir| {
        let played = ask(&game, "tournament @g.luau -p miser -p buyer --games 3000");
        assert_eq!(played["dominant"], "buyer");
        played
    };
    assert_near(&play(cooperative())["players"][1]["win_rate"], 0.7, 0.0);
    assert_near(&play(partnerships())["matchups"][0]["share"], 0.3, 0.0);
    assert_near(&play(paying())["players"][1]["payoff"], 5.5, 0.0);
    assert_near(&play(dealt())["matchups"][2]["win_rate"], 0.7, 0.0);
}

/// In a game of matching, each strategy is the best reply to itself.
#[test]
fn no_strategy_is_best_where_each_does_best_at_its_own_table() {
    let game = ropes(
        "seats = 2",
        "local paid = if ropes[1] == ropes[2] then 1 + ropes[1] else 0 pay({ paid, paid })",
    );
    let played = ask(&game, "tournament @g.luau -p miser -p buyer");
    assert_eq!((&played["dominant"], played["best"].as_array().unwrap().len()), (&Value::Null, 2));
}

#[test]
fn an_audit_judges_a_cooperative_game_by_the_tables_win_rate() {
    let audit = ask(&cooperative(), "audit @g.luau --games 3000");
    for topic in ["seats", "draws", "dominant", "runaway"] {
        assert_eq!(finding(&audit, topic)["status"], "not_applicable", "{topic}");
    }
    assert_exact(&finding(&audit, "difficulty")["figure"]["estimate"], 0.7);
    assert_says(
        finding(&audit, "options")["says"].as_str().unwrap(),
        "The price of the rope moves the win rate most",
    );
    assert_exact(&finding(&audit, "must_buy")["figure"]["estimate"], 0.4);
}

#[test]
fn an_audit_judges_teams_and_payoffs() {
    let audit = ask(&partnerships(), "audit @g.luau --games 2000 --only seats,endings,comebacks");
    assert_exact(&finding(&audit, "teams")["figure"]["estimate"], 0.1);
    assert_eq!(finding(&audit, "teams")["status"], "flaw");
    assert_exact(&finding(&audit, "draws")["figure"]["estimate"], 0.0);
    assert!(finding(&audit, "runaway")["figure"].is_object());

    let audit = ask(&paying(), "audit @g.luau --training off --games 10k --only seats");
    let seats = finding(&audit, "seats");
    assert_near(&seats["figure"]["estimate"], 1.0, 0.0);
    assert_eq!(seats["status"], "flaw");
    // A tenth of the deviation, whose square is a die's 35/12 and 1 between the seats.
    assert!((seats["threshold"].as_f64().unwrap() - 0.198).abs() < 0.025, "{seats}");
}

#[test]
fn seats_that_win_together_are_judged_as_teams_though_none_is_declared() {
    let game = ropes("seats = 4", "if roll(100) <= 59 then win(1, 3) else win(2, 4) end");
    let audit = ask(&game, "audit @g.luau --training off --games 10k --only seats,endings");
    let seats = finding(&audit, "seats");
    assert_eq!(seats["status"], "flaw");
    assert_near(&seats["figure"]["estimate"], 0.59, 0.0);
    assert_says(seats["says"].as_str().unwrap(), "seats 1 and 3 win");
    assert_eq!(value(&finding(&audit, "draws")["figure"]["estimate"]), 0.0);
}

#[test]
fn an_audit_finds_the_strong_faction_behind_even_seats() {
    let duel = "local strength = { a = 1, b = 1, c = 3 } win(weighted({ strength[faction(1)], strength[faction(2)] }))";
    let audit = ask(
        &ropes("factions = { 'a', 'b', 'c' }", duel),
        "audit @g.luau --games 1000 --only seats",
    );
    assert_eq!(finding(&audit, "seats")["status"], "sound");
    let factions = finding(&audit, "factions");
    assert_exact(&factions["figure"]["estimate"], 0.25);
    assert_says(factions["says"].as_str().unwrap(), "the faction C wins 75%");
}
