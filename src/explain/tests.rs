use serde_json::Value;

use super::words::first_sentence;
use crate::testing::{TestDir, answer, assert_says, refusal, text, value};

/// A turn is a deal of twelve bids. Each `high` adds a die to its team's score.
const DEALS: &str = r#"return { seats = 4, teams = TEAMS,
    options = { goal = { default = 30, min = 1, max = 500 } },
    events = { big_roll = "Sixes rolled" },
    strategies = { { name = "bold", parameters = { nerve = { default = 4, min = 0, max = 9 } },
        choose = function() return "high" end } },
    setup = function() return { points = { 0, 0, 0, 0 } } end,
    scores = function(state) return state.points end,
    turn = function(state)
        for bid = 0, 11 do
            local seat = bid % 4 + 1
            if ask(seat, "bid", { "low", "high" }) == "high" then
                local die = roll(6)
                state.points[seat] += die
                if die == 6 then count("big_roll") end
            end
        end
        local us, them = 0, 0
        for seat, points in state.points do
            if team(seat) == "us" then us += points else them += points end
        end
        if math.max(us, them) >= rules.goal then win_team(if us > them then "us" else "them") end
    end }"#;

fn dir() -> TestDir {
    let dir = TestDir::with_sides();
    dir.write("deals.luau", DEALS.replace("TEAMS", "{ us = { 1, 3 }, them = { 2, 4 } }"))
        .write("benches.luau", DEALS.replace("TEAMS", "{ us = { 1, 2 }, them = { 3, 4 } }"));
    dir
}

fn printed(command: &str) -> String {
    dir().ask(command).unwrap_or_else(|error| panic!("{command}: {error}")).to_text()
}

fn players(found: &Value) -> Vec<&str> {
    found["players"].as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap()).collect()
}

#[test]
fn one_player_for_each_team_is_seated_by_team_and_named_once() {
    let dir = dir();
    let by_team = "run @deals.luau -p bold -p random --games 40";
    let found = dir.findings(by_team);
    assert_eq!(found, dir.findings(&format!("{by_team} -p bold -p random")));
    assert_eq!(players(&found), ["bold", "random", "bold", "random"]);
    let text = printed(by_team);
    assert_says(&text, "between `bold` and `random`?");
    assert_eq!(text.matches("\n  bold ").count(), 1, "{text}");
    assert_says(&printed(&format!("{by_team} -p bold -p bold")), "`random`, `bold` and `bold`?");
    assert_says(&dir.refusal(&format!("{by_team} -p bold")), "once for each of the 2 teams");
}

#[test]
fn partners_who_sit_side_by_side_are_not_parted_by_rotation() {
    let found = dir().findings("run @benches.luau -p bold -p random --games 40");
    assert_eq!(players(&found), ["bold", "bold", "random", "random"]);
    assert_eq!(found["players"][0]["win_rate"], found["players"][1]["win_rate"]);
    assert_says(&answer(&found), "Seats are fixed");
}

#[test]
fn a_few_games_give_no_impossible_edge_and_no_absurd_mean() {
    for others in ["", " -p bold -p bold"] {
        let command = format!("run @deals.luau -p bold -p random{others} --games 4");
        assert_says(&answer(&dir().findings(&command)), "one of up to 50 points");
    }
    let said = |games: u32| {
        answer(&dir().findings(&format!("run @deals.luau -p bold -p random --games {games}")))
    };
    assert_says(&said(4), "too few games to give a mean length.");
    assert_says(&said(4), "too few games to give a mean score.");
    assert!(!said(200).contains("too few"));
}

#[test]
fn a_chart_of_teams_has_one_sentence_as_its_title() {
    let findings = dir().ask("run @deals.luau --games 40").unwrap();
    let title = &findings.charts.iter().find(|chart| chart.name == "teams").unwrap().title;
    assert!(title.starts_with("The team") && !title.contains("edge"), "{title}");
    assert_eq!(first_sentence("`st. ives` wins. So."), "`st. ives` wins.");
}

#[test]
fn a_tournament_says_why_its_table_differs_from_its_verdict() {
    let found = dir().findings("tournament pig -p hold:at=20 -p hold:at=4 --games 200");
    let (fresh, first) = (value(&found["confirmed"]["share"]), value(&found["matrix"][0][1]));
    assert!((fresh - first).abs() > 0.015, "{fresh} {first}");
    assert_says(&answer(&found), "so differs by chance: its closest there is 9");
    assert!(
        !text("tournament pig -p hold:at=20 -p hold:at=4 --games 50k").contains("closest there")
    );
}

#[test]
fn a_short_tuning_tries_changes_and_says_that_players_did_not_adapt() {
    let tune = "tune @deals.luau --vary goal=10..130:20 --target turns.mean=50..60 --level simple --games 20 --candidates 2";
    assert_eq!(dir().findings(tune)["tried"], 3);
    let text = printed(&tune.replace("10..130:20", "10,30"));
    assert_says(&text, "today (1)");
    assert_says(&text, "too few `--games`");
}

#[test]
fn long_turns_and_titled_events_are_worded_as_such() {
    assert_says(
        &printed("audit @deals.luau --training off --only choices --games 200"),
        "a turn holds about 12 choices",
    );
    assert_says(
        &printed("compare @deals.luau --vary goal=10,100 --games 100"),
        "Counts that rise: sixes rolled",
    );
}

#[test]
fn unfairness_is_listed_only_where_it_means_something() {
    for (game, is_listed) in [("together", false), ("stake", false), ("teams", true)] {
        let findings = dir().ask(&format!("run @{game}.luau --games 20")).unwrap();
        let mut figures = findings.data.figures.iter();
        assert_eq!(figures.any(|one| one.metric.to_string() == "unfairness"), is_listed, "{game}");
    }
}

#[test]
fn a_slip_gets_advice_that_fits_it() {
    let dir = dir();
    let tune = "tune @deals.luau --vary goal=5,6 --target";
    for (command, advice) in [
        (format!("{tune} big_roll=0..1"), "did you mean `events.big_roll`?"),
        (format!("{tune} bogus=0..1"), "the choices are first_seat_share, "),
        ("run @deals".into(), "deals.luau`?"),
        ("run pig -p @deals".into(), "deals.luau`?"),
        ("compare pig --vary goal=10-20".into(), "write `10..20`"),
        ("worth accumulation red --prices 4-6".into(), "write `4..6`"),
    ] {
        assert_says(&dir.refusal(&command), advice);
    }
    let unknown = refusal("test pig --sides 10");
    assert!(unknown.contains("'--sides'") && !unknown.contains("tip"), "{unknown}");
}
