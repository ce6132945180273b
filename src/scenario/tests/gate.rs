use crate::testing::{TestDir, assert_says, value};

const FAULTS: &str = "tests/faults/gate";

const SAVER: f64 = 0.62552553;

fn savers(seed: u64, targets: &[String]) -> String {
    let targets: String = targets
        .iter()
        .map(|bounds| format!("[[target]]\nmetric = 'first_seat_share'\n{bounds}\n"))
        .collect();
    format!("game = 'accumulation'\nplayers = 'saver'\nseed = {seed}\n{targets}")
}

#[test]
#[ignore = "slow"]
fn over_200_seeds_a_share_a_point_inside_passes_and_one_just_outside_does_not() {
    let dir = TestDir::new();
    let passes = |budget: &str, bounds: &[String]| {
        let check = |seed| dir.check(&format!("{budget}\n{}", savers(seed, bounds)));
        (0..200).filter(|&seed| check(seed).exit_code() == 0).count()
    };
    assert!(
        passes("", &vec![format!("min = {}\nmax = {}", SAVER - 0.01, SAVER + 0.01); 10]) >= 190
    );
    // It is never decided, so each seed plays its whole budget, in four looks.
    assert!(passes("games = '64k'", &[format!("max = {}", SAVER - 1e-6)]) <= 10);
}

#[test]
fn the_default_budget_settles_a_point_even_in_a_game_that_usually_plays_few() {
    let scenario = |seed| {
        format!(
            "game = 'wager'\nplayers = ['buyer', 'miser']\nseed = {seed}\n[rules]\ndie_cost = 3\n[[target]]\nmetric = 'share'\nmin = {}",
            3.5 / 6.0 - 0.01
        )
    };
    let dir = TestDir::new();
    assert!((0..200).filter(|&seed| dir.check(&scenario(seed)).exit_code() == 0).count() >= 190);
}

#[test]
fn the_chance_of_error_is_shared_among_the_targets() {
    let dir = TestDir::new();
    let width = |targets: usize| {
        let share = dir.check(&savers(1, &vec!["min = 0.1".into(); targets])).json()["scenarios"]
            [0]["targets"][0]["estimate"]
            .take();
        share["high"].as_f64().unwrap() - value(&share)
    };
    assert!(width(20) > 1.2 * width(1));
}

#[test]
fn a_check_plays_only_the_games_that_it_needs_and_exits_by_the_worst_outcome() {
    let dir = TestDir::new();
    let [easy, wrong, close] =
        ["min = '50%'".into(), "max = 0.55".into(), format!("max = {SAVER}")];
    let found = dir.check(&savers(1, &[easy.clone(), close.clone()]));
    let games =
        |target: usize| found.json()["scenarios"][0]["targets"][target]["games"].as_u64().unwrap();
    assert!(games(0) < 5000 && games(1) == 1_000_000);
    assert_eq!(
        [
            dir.check(&savers(1, &[easy])).exit_code(),
            found.exit_code(),
            dir.check(&savers(1, &[close, wrong])).exit_code()
        ],
        [0, 3, 1]
    );
}

#[test]
fn a_check_with_nothing_to_check_is_an_error() {
    let dir = TestDir::new();
    assert_says(&dir.write("s.toml", "game = 'pig'").refusal("check @s.toml"), "nothing to check");
    assert_says(&dir.write("empty/notes.txt", "").refusal("check @empty"), "has no scenario");
    assert_says(&dir.refusal("check @s.toml --baseline @none.json"), "add `--update-baseline`");
}

#[test]
fn where_picks_a_price_a_variant_or_a_matchup_and_otherwise_means_today_or_all() {
    let studies = "game = 'wager'\n[[study]]\nkind = 'worth'\nitem = 'die'\n[[study]]\nkind = 'compare'\nvary = { players = '2..4' }\n[[study]]\nkind = 'tournament'\n";
    let picked = |target: &str| {
        let targets = TestDir::new()
            .check(&format!("{studies}[[target]]\nmin = 0\n{target}"))
            .json()["scenarios"][0]["targets"]
            .take();
        targets
            .as_array()
            .unwrap()
            .iter()
            .map(|target| (value(&target["estimate"]) * 12.0).round() as u32)
            .collect::<Vec<_>>()
    };
    assert_eq!(picked("study = 'worth'\nmetric = 'share'"), [9]);
    assert_eq!(picked("study = 'worth'\nmetric = 'share'\nwhere = { price = 1 }"), [11]);
    assert_eq!(picked("study = 'compare'\nmetric = 'first_seat_share'"), [6, 4, 3]);
    assert_eq!(
        picked(
            "study = 'tournament'\nmetric = 'share'\nwhere = { player = 'miser', opponent = 'buyer' }"
        ),
        [3]
    );
}

#[test]
fn a_target_that_rests_on_many_unfinished_games_says_so() {
    let scenario =
        "game = 'boxer'\nrules = { max_turns = 30 }\n[[target]]\nmetric = 'turns.mean'\nmax = 35";
    assert_says(&TestDir::new().check(scenario).to_text(), "of games are unfinished");
}

fn with_script(name: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("g.luau", std::fs::read(format!("{FAULTS}/{name}.luau")).unwrap());
    dir
}

/// One game in 5,000 pays 1,000 coins, so the mean is 0.2.
#[test]
#[ignore = "slow"]
fn a_mean_with_rare_large_values_is_not_decided_before_they_come_up() {
    let dir = with_script("jackpot");
    let exits = |bound: &str, seeds: u64| -> Vec<u8> {
        let target = format!("[[target]]\nmetric = 'events.coins'\n{bound}");
        let check =
            |seed| dir.check(&format!("game = 'g.luau'\ngames = '20k'\nseed = {seed}\n{target}"));
        (0..seeds).map(|seed| check(seed).exit_code()).collect()
    };
    assert!(exits("max = 0.1", 40).iter().filter(|&&exit| exit == 0).count() <= 2);
    assert!(!exits("min = 0.1", 6).contains(&1));
    assert_ne!(dir.ask(&format!("check {FAULTS}/jackpot.toml")).unwrap().exit_code(), 0);

    let passed =
        dir.check("game = 'g.luau'\ngames = 30000\n[[target]]\nmetric = 'events.coins'\nmax = 5");
    assert_eq!(passed.exit_code(), 0);
    assert_says(&passed.to_text(), "no far larger value rarer than about 1 game in 10,000");
}

#[test]
fn a_target_must_hold_however_the_unfinished_games_would_have_ended() {
    let dir = with_script("stall");
    let stalled = dir.ask(&format!("check {FAULTS}/stall.toml")).unwrap();
    assert_says(&stalled.to_text(), "0 passed, 0 failed and 2 undecided");
    assert_says(&stalled.to_text(), "however those would have ended");

    // A tenth of the games jam, and the rest are won by a coin in one turn.
    let exit = |rest: &str| {
        dir.check(&format!("game = 'g.luau'\ngames = '8k'\nrules = {{ stuck = 10 }}\n{rest}"))
            .exit_code()
    };
    let target =
        |metric: &str, bounds: &str| format!("[[target]]\nmetric = '{metric}'\n{bounds}\n");
    for (metric, bounds, code) in [
        ("first_seat_share", "min = 0.4\nmax = 0.6", 0),
        ("first_seat_share", "min = 0.47\nmax = 0.53", 3),
        ("first_seat_share", "min = 0.7", 1),
        ("unfairness", "max = 0.04", 3),
        ("draw_rate", "max = 0.05", 3),
        ("turns.median", "max = 2", 0),
        ("turns.p99", "max = 25", 3),
        ("turns.mean", "min = 2", 0),
    ] {
        assert_eq!(exit(&target(metric, bounds)), code, "{metric}: {bounds}");
    }
    let close = target("first_seat_share", "min = 0.47\nmax = 0.53");
    assert_eq!(exit(&(close.clone() + &target("unfinished_rate", "max = 0.2"))), 0);
    for (study, target) in [
        ("kind = 'solve'", close),
        (
            "kind = 'compare'\nvary = { stuck = [50, 0] }",
            target("difference.first_seat_edge", "max = 0.1"),
        ),
    ] {
        assert_eq!(
            exit(&format!("[[study]]\nid = 's'\n{study}\n{target}study = 's'")),
            3,
            "{study}"
        );
    }
}

#[test]
fn no_two_junit_tests_have_one_name() {
    let dir = TestDir::new();
    let twins = std::fs::read_to_string(format!("{FAULTS}/twin-targets.toml")).unwrap();
    let last = &twins[twins.rfind("[[target]]").unwrap()..];
    dir.write("s.toml", format!("{twins}{last}")).ask("check @s.toml --out @out").unwrap();
    let junit = dir.read("out/junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let cases = junit.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: Vec<&str> = cases
        .filter_map(|case| case.attribute("name")?.strip_prefix("`first_seat_share` of `red`"))
        .collect();
    assert_eq!(names, [", at least 30%", ", at most 40%", ", at most 40% (2)"]);
}

#[test]
fn the_summary_of_a_huge_check_fits_a_ci_page() {
    let dir = TestDir::new();
    let target = format!(
        "[[target]]\ntitle = '{}'\nstudy = 'compare'\nmetric = 'share'\nmax = 0.1\n",
        "é".repeat(2000)
    );
    let study = "[[study]]\nkind = 'compare'\nvary = { die_cost = '1..5' }\n";
    dir.write("s.toml", format!("game = 'wager'\ngames = 200\n{study}{}", target.repeat(40)));
    dir.ask("check @s.toml --out @out").unwrap();
    let summary = dir.read("out/summary.md");
    assert!(summary.len() < 1_000_000 && dir.read("out/findings.json").len() > 1_000_000);
    assert_says(&summary, "0 passed, 200 failed");
    assert_says(&summary, "The rest is too long for this page.");
}
