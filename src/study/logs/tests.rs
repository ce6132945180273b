//! Logs that are simulated here, from known values, by code that shares nothing with the engine.

use crate::game::{Chance, Sampler};
use crate::testing::{TestDir, answer, assert_says, value};

/// Each seat in turn adds a die, and the first to reach the goal wins.
const RACE: &str =
    "return { options = { goal = { default = 20, min = 1, max = 99 }, sides = 6, colour = 3 },
    setup = function() return { at = { 0, 0 } } end,
    scores = function(state) return state.at end,
    turn = function(state, seat)
        state.at[seat] += roll(rules.sides)
        if state.at[seat] >= rules.goal then win(seat) end
    end }";

/// Rows of plays of that race, in which a turn takes two minutes.
fn rows(plays: u32, version: &str, (goal, sides): (u32, u32), luck: &mut Sampler) -> String {
    let play = |_| {
        let (mut at, mut turns) = ([0, 0], 0);
        while at[0] < goal && at[1] < goal {
            at[turns % 2] += 1 + luck.below(sides);
            turns += 1;
        }
        format!("{version},{},{},{turns},{}\n", at[0], at[1], 2 * turns)
    };
    (0..plays).map(play).collect()
}

fn logged(rows: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("race.luau", RACE)
        .write("simulated.csv", format!("version,P1 score,P2 score,turns,minutes\n{rows}"));
    dir
}

fn how_often(
    logs: u64,
    rules: (u32, u32),
    flags: &str,
    holds: impl Fn(&serde_json::Value) -> bool,
) -> usize {
    let one = |&seed: &u64| {
        let dir = logged(&rows(30, "a", rules, &mut Sampler::new(seed)));
        holds(
            &dir.findings(
                &format!(
                    "logs @simulated.csv --game @race.luau --games 1800 --seed {seed} {flags}"
                )
                .trim()
                .replace("  ", " "),
            ),
        )
    };
    (0..logs).filter(one).count()
}

#[test]
fn a_true_model_is_rarely_rejected_and_a_misread_rule_is_noticed() {
    let agrees = |found: &serde_json::Value| found["model"]["agrees"] == true;
    assert!(how_often(100, (20, 6), "", agrees) >= 95);
    assert_eq!(how_often(20, (20, 8), "", agrees), 0);
    assert_eq!(how_often(20, (22, 6), "", agrees), 0);
}

#[test]
#[ignore = "slow"]
fn a_fitted_range_covers_the_truth_95_times_in_100() {
    let covers = |found: &serde_json::Value| {
        let range = &found["model"]["fit"][0]["estimate"];
        range["low"].as_f64().is_some_and(|low| low <= 37.0) && range["high"].as_f64() >= Some(37.0)
    };
    assert!(how_often(100, (37, 6), "--fit goal", covers) >= 95);
}

#[test]
fn a_fit_finds_two_values_and_says_what_it_cannot_tell() {
    let dir = logged(&rows(40, "a", (31, 4), &mut Sampler::new(1)));
    let found =
        dir.findings("logs @simulated.csv --game @race.luau --fit goal --fit sides --games 2400");
    assert_eq!([0, 1].map(|place| value(&found["model"]["fit"][place]["estimate"])), [31.0, 4.0]);
    let idle = dir
        .findings("logs @simulated.csv --game @race.luau --set goal=31 --set sides=4 --fit colour");
    assert_says(&answer(&idle), "The plays cannot tell colour");
    assert_says(
        &answer(&dir.findings("logs @simulated.csv --game @race.luau --fit colour")),
        "No value of colour",
    );
}

#[test]
fn versions_differ_only_where_their_rules_do() {
    let luck = &mut Sampler::new(2);
    let first = rows(25, "a", (20, 6), luck);
    let same = logged(&(first.clone() + &rows(25, "b", (20, 6), luck)))
        .findings("logs @simulated.csv --by version");
    assert_says(&answer(&same), "No figure is shown to differ by version");
    let longer = logged(&(first + &rows(15, "b", (40, 6), luck)))
        .findings("logs @simulated.csv --by version");
    assert_eq!(
        (&longer["groups"][1]["name"], &longer["groups"][1]["plays"]),
        (&"b".into(), &15.into())
    );
    assert_says(&answer(&longer), "The length in turns differs by version beyond chance");
}

#[test]
fn minutes_are_given_for_variants_that_nobody_played() {
    let luck = &mut Sampler::new(3);
    let dir = logged(&rows(60, "a", (20, 6), luck));
    let minutes = &dir.findings("logs @simulated.csv --game @race.luau --vary goal=40")["model"]["variants"]
        [1]["minutes"];
    let truth = value(
        &logged(&rows(5000, "a", (40, 6), luck)).findings("logs @simulated.csv")["minutes"]["mean"],
    );
    assert!(
        minutes["low"].as_f64() < Some(truth) && Some(truth) < minutes["high"].as_f64(),
        "{minutes} {truth}"
    );
}

#[test]
fn the_level_of_play_is_told_from_a_game_of_pig() {
    let mut luck = Sampler::new(4);
    let mut play = |_| {
        let (mut scores, mut turns) = ([0, 0], 0);
        while scores.iter().all(|&score| score < 40) {
            let mut pot = 0;
            while scores[turns % 2] + pot < 40 && luck.below(2) == 0 {
                pot = match 1 + luck.below(6) {
                    1 => {
                        pot = 0;
                        break;
                    }
                    face => pot + face,
                };
            }
            scores[turns % 2] += pot;
            turns += 1;
        }
        format!("{},{},{turns}\n", scores[0], scores[1])
    };
    let dir = TestDir::new();
    dir.write(
        "simulated.csv",
        format!("P1 score,P2 score,turns\n{}", String::from_iter((0..30).map(&mut play))),
    );
    let found = dir.findings("logs @simulated.csv --game pig --set goal=40");
    assert_says(&answer(&found), "Your table plays most like random play.");
}

#[test]
fn the_gate_fails_when_the_rules_drift_from_the_table() {
    let dir = logged(&rows(30, "a", (20, 6), &mut Sampler::new(5)));
    for (goal, code) in [(20, 0), (25, 1)] {
        let study = "[[study]]\nkind = 'logs'\nfile = 'simulated.csv'\ncolumns = ['other=minutes']\nwhere = { version = 'a' }";
        let target = "[[target]]\nstudy = 'logs'\nmetric = 'disagreements'\nmax = 0";
        dir.write(
            "s.toml",
            format!("game = 'race.luau'\nrules = {{ goal = {goal} }}\n{study}\n{target}"),
        );
        assert_eq!(dir.ask("check @s.toml").unwrap().exit_code(), code);
    }
    dir.ask("report @s.toml --out @out").unwrap();
    assert_says(
        &dir.read("out/s/report.md"),
        "playtest logs simulated.csv --game race.luau --set goal=25 --column other=minutes --where version=a",
    );
}
