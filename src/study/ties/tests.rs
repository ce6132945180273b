use crate::testing::{TestDir, answer, assert_exact, assert_near, assert_says, json, value};

/// The first seat may call a truce, or duel and win `odds` times in ten. At 5 the two are equally good.
fn truce() -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "g.luau",
        "return { options = { duel_first = false, odds = 5 },
        setup = function() return {} end,
        moves = function() return if rules.duel_first then { 'duel', 'truce' } else { 'truce', 'duel' } end,
        play = function(_, _, move)
            if move == 'truce' then draw() else win(if roll(10) <= rules.odds then 1 else 2) end
        end }",
    );
    dir
}

const HANGS: &str = "hangs on a tie between equally good moves";

#[test]
fn a_difference_that_hangs_on_a_tie_is_no_effect_of_the_rule() {
    let compared =
        truce().findings("compare @g.luau -p optimal --vary duel_first=false,true --games 500");
    assert_says(&answer(&compared), &format!("for draws {HANGS}"));
    assert!(
        !answer(&compared).contains("0% of games are drawn, down from 100%"),
        "{}",
        answer(&compared)
    );
    for (variant, first) in [1.0, 0.0].into_iter().enumerate() {
        let tied = &compared["variants"][variant]["ties"][0];
        assert_eq!(
            tied,
            &serde_json::json!({ "metric": "draw_rate", "first": first, "random": 0.5 })
        );
    }
}

#[test]
fn a_difference_with_no_tie_behind_it_stands() {
    let said = answer(&truce().findings("compare @g.luau -p optimal --vary odds=4,6 --games 500"));
    assert_says(&said, "0% of games are drawn with odds at 6, down from 100%");
    assert!(!said.contains("a tie"), "{said}");
}

#[test]
fn run_solve_and_audit_say_what_hangs_on_a_tie() {
    let dir = truce();
    for command in ["solve @g.luau", "run @g.luau -p optimal --games 100"] {
        assert_says(&answer(&dir.findings(command)), HANGS);
        assert!(dir.findings(&format!("{command} --set odds=4"))["ties"].is_null());
    }
    let draws = |odds| {
        let audit =
            dir.findings(&format!("audit @g.luau --only endings --games 500 --set odds={odds}"));
        audit["findings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["topic"] == "draws")
            .unwrap()
            .clone()
    };
    assert_eq!([&draws(5)["status"], &draws(4)["status"]], ["undecided", "flaw"]);
}

#[test]
fn a_target_that_a_tie_could_turn_is_undecided() {
    let dir = truce();
    let outcome = |rules: &str, metric: &str, max: f64| {
        let target = format!("[[target]]\nstudy = 'solve'\nmetric = '{metric}'\nmax = {max}");
        dir.write(
            "s.toml",
            format!("game = 'g.luau'\n[rules]\n{rules}\n[[study]]\nkind = 'solve'\n{target}"),
        );
        dir.findings("check @s.toml")["outcome"].clone()
    };
    assert_eq!(outcome("duel_first = true", "draw_rate", 0.2), "undecided");
    assert_eq!(outcome("duel_first = true", "first_seat_share", 0.6), "pass");
    assert_eq!(outcome("odds = 4", "draw_rate", 0.2), "fail");
}

#[test]
fn any_of_the_best_moves_is_as_good_as_the_first() {
    let dir = truce();
    assert_exact(&dir.findings("solve @g.luau -p optimal:ties=random")["draw_rate"], 0.5);
    assert_near(
        &dir.findings("run @g.luau -p optimal:ties=random --games 2000")["draw_rate"],
        0.5,
        0.0,
    );
    let accumulation =
        "accumulation --set greens_to_buy=2 --set green_cost=6 --set max_red=1 --set max_amber=1";
    for (game, other) in
        [("pig --set goal=12", "optimal"), ("nim", "optimal"), (accumulation, "optimal:ban=red")]
    {
        let share = |player| {
            json(&format!("solve {game} -p {player} -p {other}"))["players"][0]["share"].take()
        };
        let even = if other == "optimal" { 0.5 } else { value(&share("optimal")) };
        assert_exact(&share("optimal:ties=random"), even);
    }
}
