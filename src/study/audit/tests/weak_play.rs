//! What an audit must not conclude.

use serde_json::Value;

use super::{figure, topics};
use crate::testing::{TestDir, answer, assert_near, assert_says};

fn game(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", script);
    dir
}

/// Seats add 1 or 2 in turn, and whoever reaches 13 wins. The first seat can force that. The script hides
/// nothing, and `--level simple` keeps the solver out.
const COUNTING: &str = "return { setup = function() return { total = 0 } end,
    moves = function(state) return if state.total == 12 then { 1 } else { 1, 2 } end,
    play = function(state, seat, move)
        state.total += move
        if state.total == 13 then win(seat) else end_turn() end
    end }";

/// The first seat wins 70% if it pushes and 50% if it waits. `STRATEGIES` stands for any that it has.
const PUSHING: &str = "return { STRATEGIES setup = function() return {} end,
    moves = function() return { 'push', 'wait' } end,
    play = function(_, _, move) win(if roll(10) <= (if move == 'push' then 7 else 5) then 1 else 2) end }";

/// A race to 6 by either of two like roads, or by a `swamp` that gains nothing. A `storm` needs its rule,
/// and no rule brings a `comet`.
fn roads(events: &str) -> TestDir {
    game(&format!(
        "return {{ options = {{ storms = false, swamp = false }}, events = {{ {events} }},
        setup = function() return {{ at = {{ 0, 0 }} }} end,
        moves = function() return if rules.swamp then {{ 'north', 'south', 'swamp' }} else {{ 'north', 'south' }} end,
        play = function(state, seat, move)
            if rules.storms then count('storm') end
            if move ~= 'swamp' then state.at[seat] += roll(3) end
            if state.at[seat] >= 6 then win(seat) elseif roll(4) == 1 then win(3 - seat) else end_turn() end
        end }}"
    ))
}

fn finding<'a>(audit: &'a Value, topic: &str) -> &'a Value {
    let mut findings = audit["findings"].as_array().unwrap().iter();
    findings
        .find(|finding| finding["topic"] == topic)
        .unwrap_or_else(|| panic!("no {topic}: {audit:#}"))
}

/// The outcome of one target on an audit with these keys.
fn gate(dir: &TestDir, study: &str, target: &str) -> Value {
    let target = format!("[[target]]\nstudy = 'audit'\nmetric = 'first_seat_share'\n{target}");
    dir.write("s.toml", format!("game = 'g.luau'\n[[study]]\nkind = 'audit'\n{study}\n{target}"));
    dir.findings("check @s.toml")["outcome"].clone()
}

#[test]
fn random_play_shows_no_flaw_and_nothing_sound() {
    let dir = game(&PUSHING.replace("STRATEGIES", ""));
    let audit = dir.findings("audit @g.luau --level simple --games 2000");
    // `random` is 10 points from even.
    assert_near(&finding(&audit, "seats")["figure"]["estimate"], 0.1, 0.0);
    assert_eq!(finding(&audit, "seats")["weak_play"], "random");
    assert_eq!([topics(&audit, "flaw"), topics(&audit, "sound")], [[""; 0]; 2]);
    assert_says(&answer(&audit), "Undecided");
    for range in ["min = 0.5", "max = 0.5"] {
        assert_eq!(gate(&dir, "level = 'simple'\ngames = 2000", range), "undecided");
    }
}

#[test]
fn better_play_decides_what_random_play_cannot() {
    let pusher = "strategies = { { name = 'pusher', choose = function() return 'push' end } },";
    for (strategies, level) in [(pusher, "simple"), ("", "best")] {
        let dir = game(&PUSHING.replace("STRATEGIES", strategies));
        let audit =
            dir.findings(&format!("audit @g.luau --only seats --level {level} --games 2000"));
        assert_eq!(topics(&audit, "flaw"), ["seats"]);
        let study = format!("level = '{level}'\ngames = 2000");
        assert_eq!(gate(&dir, &study, "min = 0.65"), "pass");
    }
}

#[test]
fn only_the_solver_can_clear_the_seats_of_a_game_without_chance() {
    let dir = game(COUNTING);
    let audit = dir.findings(
        "audit @g.luau --only seats,endings --level simple --games 60k --threshold seats=50%",
    );
    assert_eq!(finding(&audit, "unfinished")["figure"]["where"]["level"], "search");
    for topic in ["seats", "draws"] {
        assert_eq!(finding(&audit, topic)["status"], "undecided");
        assert_eq!(finding(&audit, topic)["weak_play"], "unsolved");
    }
    assert_says(&answer(&audit), "may have a forced win");
    let solved = dir.findings("audit @g.luau --only seats,endings --games 500");
    assert_eq!(finding(&solved, "seats")["status"], "flaw");
    assert_eq!(finding(&solved, "draws")["status"], "sound");
}

#[test]
fn a_training_that_learns_nothing_shows_nothing() {
    let dir = game(&PUSHING.replace("STRATEGIES", ""));
    let audit = dir
        .findings("audit @g.luau --only seats,endings --level learned --training 1 --games 2000");
    assert_eq!([topics(&audit, "flaw"), topics(&audit, "sound")], [[""; 0]; 2]);
    assert_eq!(finding(&audit, "seats")["weak_play"], "learner");
}

#[test]
fn the_loser_of_a_tie_is_no_trap_but_a_worse_move_is() {
    let dir = roads("storm = ''");
    let audit = dir.findings("audit @g.luau --only moves --games 20k");
    assert_eq!(topics(&audit, "sound"), ["rare_move"]);
    assert_near(figure(&audit, "move_rate", "south"), 0.5, 0.0);
    let audit = dir.findings("audit @g.luau --only moves --games 20k --set swamp=true");
    assert_eq!(topics(&audit, "flaw"), ["rare_move"]);
    assert_eq!(audit["findings"][0]["figure"]["where"]["move"], "swamp");
    assert!(!answer(&audit).contains("south"), "{}", answer(&audit));
}

#[test]
fn an_event_that_never_happens_is_named_with_any_rule_that_it_needs_and_is_no_flaw() {
    let audit = roads("storm = ''").findings("audit @g.luau --only events --games 1000");
    assert_eq!(topics(&audit, "sound"), ["events"]);
    assert_says(audit["findings"][0]["says"].as_str().unwrap(), "`storm` with storms=true");
    let audit =
        roads("storm = '', comet = ''").findings("audit @g.luau --only events --games 1000");
    assert_eq!((topics(&audit, "flaw"), topics(&audit, "noted")), (vec![], vec!["events"]));
    assert_says(&answer(&audit), "Nothing here calls for a change.");
    assert_says(&answer(&audit), "`comet` never happened");
    let chosen = "audit planted --level simple --only events --set flaw=events --games 1000";
    assert_says(&crate::testing::json(chosen)["findings"].to_string(), "`bust` with flaw=none");
}
