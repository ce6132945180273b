use crate::testing::{TestDir, assert_says};

#[test]
fn a_baseline_flags_what_moved_and_names_the_rule_but_lets_noise_and_small_changes_pass() {
    let dir = TestDir::new();
    let scenario = |seed: u64, cash: u32| {
        format!(
            "game = 'accumulation'\nplayers = 'saver'\ngames = '20k'\nseed = {seed}\n[rules]\nsecond_start_cash = {cash}"
        )
    };
    dir.write("s.toml", scenario(0, 0))
        .ask("check @s.toml --baseline @b.json --update-baseline")
        .unwrap();
    let check = |seed, cash, flags: &str| {
        dir.write("s.toml", scenario(seed, cash))
            .ask(&format!("check @s.toml --baseline @b.json --tolerance {flags}"))
            .unwrap()
    };
    assert!((1..60).all(|seed| check(seed, 0, "0").exit_code() == 0));
    assert_eq!([check(0, 1, "1%").exit_code(), check(0, 1, "10%").exit_code()], [1, 0]);
    let said = check(0, 1, "1%").to_text();
    assert_says(&said, "`first_seat_share` went from 62.");
    assert_says(&said, "Changed since the baseline: second_start_cash from 0 to 1.");
}

#[test]
fn a_new_price_moves_the_worth_at_todays_price() {
    let dir = TestDir::new();
    let scenario = |price: u32| {
        format!(
            "game = 'wager'\nrules = {{ die_cost = {price} }}\n[[study]]\nkind = 'worth'\nitem = 'die'\nprices = '1..4'"
        )
    };
    dir.write("s.toml", scenario(2))
        .ask("check @s.toml --baseline @b.json --update-baseline")
        .unwrap();
    let said =
        dir.write("s.toml", scenario(3)).ask("check @s.toml --baseline @b.json").unwrap().to_text();
    assert_says(&said, "`share` at price=today's (2, now 3), level=best went from 75% to 58.33%");
}

#[test]
fn an_update_keeps_other_scenarios_and_never_touches_a_damaged_baseline() {
    let dir = TestDir::new();
    for name in ["a", "b"] {
        dir.write(&format!("{name}.toml"), "game = 'wager'")
            .ask(&format!("check @{name}.toml --baseline @b.json --update-baseline"))
            .unwrap();
    }
    let saved = dir.read("b.json");
    assert_eq!(
        dir.write("b.json", saved.replace('\n', "\r\n"))
            .ask("check @a.toml --baseline @b.json")
            .unwrap()
            .exit_code(),
        0
    );
    for damaged in [
        &saved[..saved.len() / 2],
        &saved.replace("0.4", "0.5"),
        &saved.replace("\"format\":1", "\"format\":2"),
        "{}",
    ] {
        dir.write("b.json", damaged).refusal("check @a.toml --baseline @b.json --update-baseline");
        assert_eq!(dir.read("b.json"), damaged);
    }
}

#[test]
fn a_baseline_that_cannot_be_compared_with_is_undecided_and_not_a_pass() {
    let dir = TestDir::new();
    let scenario = |id: &str, games: u32| {
        format!("game = 'wager'\n[[study]]\nkind = 'run'\nid = '{id}'\ngames = {games}")
    };
    dir.write("s.toml", scenario("old", 2000))
        .ask("check @s.toml --baseline @b.json --update-baseline")
        .unwrap();
    for (file, scenario) in
        [("s", scenario("new", 2000)), ("s", scenario("old", 2)), ("t", scenario("old", 2000))]
    {
        assert_eq!(
            dir.write(&format!("{file}.toml"), scenario)
                .ask(&format!("check @{file}.toml --baseline @b.json"))
                .unwrap()
                .exit_code(),
            3
        );
    }
}
