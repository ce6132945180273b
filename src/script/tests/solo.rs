//! Best play for one side, with and without payoffs.

use crate::testing::{TestDir, assert_exact, assert_says, json, value};

const BLACKJACK: &str = "tests/games/blackjack.luau";

/// The value was worked out exactly by another program.
#[test]
fn blackjack_has_its_exact_value_at_any_stake() {
    for stake in [1.0, 1000.0] {
        let solved = json(&format!("solve {BLACKJACK} --set stake={stake}"));
        assert!((value(&solved["seats"][0]["payoff"]) / stake + 0.046556).abs() < 1e-6);
    }
}

/// With one roll left, a die is worth 3.5. So keep a first roll of 4 or more: (4 + 5 + 6 + 3 × 3.5) / 6.
#[test]
fn a_cooperative_table_plays_for_its_payoff() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { seats = 2, cooperative = true, setup = function() return { die = roll(6) } end,
           turn = function(state) if ask(2, 'keep', { 'no', 'yes' }) == 'no' then state.die = roll(6) end
             pay({ state.die - 10, state.die - 10 }) end }",
    );
    assert_exact(&dir.ask("solve @g.luau").unwrap().json()["seats"][0]["payoff"], 4.25 - 10.0);
}

/// Each roll wins a chip, or on a 1 loses all. Going on gains 5/6 and risks a sixth of the pot, so stop at 5.
#[test]
fn a_game_that_can_repeat_itself_is_solved_for_its_payoff() {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { seats = 1, setup = function() return { pot = 0 } end,
           turn = function(state) local move = ask(1, 'go', { 'wait', 'roll', 'stop' })
             if move == 'stop' or state.pot == 9 then return pay({ state.pot }) elseif move == 'wait' then return end
             if roll(6) == 1 then pay({ 0 }) else state.pot += 1 end end }",
    );
    let payoff = 5.0 * (5.0f64 / 6.0).powi(5);
    assert_exact(&dir.ask("solve @g.luau").unwrap().json()["seats"][0]["payoff"], payoff);
}

/// Knowing the roll would win every time. Without it, "high" wins two times in three.
#[test]
fn a_solo_player_gains_nothing_from_a_roll_that_it_has_not_seen() {
    let dir = TestDir::new();
    for (ending, figure, best) in [
        ("if is_right then win(1) else lose() end", "share", 2.0 / 3.0),
        ("pay({ if is_right then 3 else -3 })", "payoff", 1.0),
    ] {
        dir.write(
            "g.luau",
            format!(
                "return {{ seats = 1, setup = function() return {{}} end, turn = function() local hole = roll(6)
                   local is_right = (ask(1, 'guess', {{ 'low', 'high' }}) == 'high') == (hole > 2) {ending} end }}"
            ),
        );
        let solved = dir.ask("solve @g.luau").unwrap();
        assert_exact(&solved.json()["seats"][0][figure], best);
        assert_says(&solved.to_text(), "a game with secrets");
    }
}

/// The figure is that of durangobill.com.
#[test]
#[ignore = "slow"]
fn shut_the_box_has_its_published_value() {
    assert_exact(&json("solve benches/games/shut-the-box.luau")["seats"][0]["share"], 0.071432);
}

#[test]
fn dice_that_are_rolled_one_by_one_give_the_same_best_play() {
    let share = |one_by_one: bool| {
        let command = format!(
            "solve benches/games/shut-the-box.luau --set tiles=4 --set one_by_one={one_by_one}"
        );
        json(&command)["seats"][0]["share"].take()
    };
    assert_exact(&share(true), value(&share(false)));
}
