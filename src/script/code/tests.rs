use crate::testing::{TestDir, assert_exact, assert_says};

/// A solo game, whose `play` is on line 3.
fn game(top: &str, play: &str) -> String {
    format!(
        "{top}\nreturn {{ seats = 1, setup = function() return {{}} end,\nplay = function(state) {play} end }}"
    )
}

fn with_effects(effects: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", game("local effects = require('./effects')", "effects.act(state)"));
    dir.write("effects.luau", effects);
    dir
}

#[test]
fn a_required_file_is_loaded_once_and_may_require_others() {
    let dir = TestDir::new();
    let top = "local dice, rules = require('./dice.luau'), require './parts/rules' assert(rules.dice == dice)";
    dir.write("g.luau", game(top, "rules.act()"))
        .write("dice.luau", "export type Die = number\nreturn { throw = function() return roll(6, 2) end }")
        .write(
            "parts/rules.luau",
            "local dice = require('../dice')
            return { dice = dice, act = function() if dice.throw() == 7 then win(1) else lose() end end }",
        );
    assert_exact(&dir.ask("solve @g.luau").unwrap().json()["seats"][0]["share"], 1.0 / 6.0);
}

#[test]
fn an_error_names_its_own_file_and_line() {
    for (effects, cause, place) in [
        ("\nreturn { act = function(state)\nstate.n += 1 end }", "arithmetic", "effects.luau:3"),
        ("\n\n\nreturn { act = function() win(9) end }", "seat", "effects.luau:4"),
        ("\nreturn { act = = }", "Expected", "effects.luau:2"),
        ("error('at once')", "at once", "effects.luau:1"),
        ("return {}", "nil value", "g.luau:3"),
        ("local effects = {}", "returns nothing", "g.luau:1"),
    ] {
        let refusal = with_effects(effects).refusal("run @g.luau --games 10");
        assert_says(&refusal, cause);
        assert_says(&refusal, place);
    }
}

#[test]
fn a_required_file_is_held_to_the_limits_of_a_script() {
    for (act, cause) in [
        ("plays += 1", "outside the game's state"),
        ("local alias = seen alias.any = true", "frozen"),
        ("while true do end", "20 million steps"),
    ] {
        let effects =
            format!("local plays, seen = 0, {{}}\nreturn {{ act = function() {act} end }}");
        let refusal = with_effects(&effects).refusal("run @g.luau --games 1");
        assert_says(&refusal, cause);
        assert_says(&refusal, "effects.luau:2");
    }
}

#[test]
fn only_a_written_path_in_the_scripts_folder_can_be_required() {
    let dir = TestDir::new();
    dir.write("outside.luau", "return {}")
        .write("game/a.luau", "return require('./b')")
        .write("game/b.luau", "\nreturn require('./a')");
    let absolute = format!("require([[{}]])", dir.path("outside").display());
    let mut cases = vec![
        ("require('../outside')", "leaves the script's folder"),
        ("require('./x/../../outside')", "leaves the script's folder"),
        (&absolute, "starts with `./`"),
        ("require('a')", "starts with `./`"),
        ("require('./c')", "there is no file `c.luau`"),
        ("require('./' .. 'a')", "written out in quotes"),
        ("local function late() return require('./a') end", "inside a function"),
        ("require('./g')", "in a circle"),
        ("require('./a')", "b.luau:2"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(dir.path("outside.luau"), dir.path("game/link.luau")).unwrap();
        cases.push(("require('./link')", "a link that leaves"));
    }
    for (top, cause) in cases {
        dir.write("game/g.luau", game(top, "win(1)"));
        assert_says(&dir.refusal("games @game/g.luau"), cause);
    }
}

#[test]
fn a_required_file_is_an_input_like_the_script() {
    let dir = with_effects("return { act = function() win(1) end }");
    let surroundings = crate::input::surroundings::Surroundings::default();
    super::Code::read(&dir.path("g.luau").to_string_lossy(), &surroundings).unwrap();
    assert!(surroundings.checksums().keys().any(|path| path.ends_with("/effects.luau")));
    assert!(surroundings.check_output(&dir.path("effects.luau")).is_err());
}
