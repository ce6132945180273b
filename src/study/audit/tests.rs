mod weak_play;

use serde_json::Value;

use crate::explain::chart::Plot;
use crate::testing::{
    TestDir, assert_exact, assert_near, assert_says, json, refusal, text, try_ask, value,
};

fn with_status<'a>(audit: &'a Value, status: &str) -> Vec<&'a Value> {
    audit["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["status"] == status)
        .collect()
}

fn topics<'a>(audit: &'a Value, status: &str) -> Vec<&'a str> {
    with_status(audit, status).iter().map(|finding| finding["topic"].as_str().unwrap()).collect()
}

fn figure<'a>(audit: &'a Value, metric: &str, at: &str) -> &'a Value {
    let is_it =
        |figure: &&Value| figure["metric"] == metric && figure["where"].to_string().contains(at);
    &audit["figures"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_it)
        .unwrap_or_else(|| panic!("no {metric} at {at}"))["estimate"]
}

const PLANTED: [(&str, &str); 11] = [
    ("seats", "--only seats --set head_start=20"),
    ("draws", "--only endings --set flaw=draws"),
    ("unfinished", "--only endings --set flaw=unfinished"),
    ("tail", "--only endings --set flaw=tail"),
    ("skill", "--only skill --set flaw=skill"),
    ("dominant", "--only strategies -p steady -p steady:at=2 -p steady:at=4"),
    ("must_buy", "--only items --set price=0 --threshold must_buy=1.1"),
    ("dead_item", "--only items --set price=30"),
    ("rare_move", "--only moves --set flaw=rare_move"),
    ("no_choice", "--only choices --set flaw=no_choice"),
    ("runaway", "--only comebacks --set flaw=runaway"),
];

#[test]
#[ignore = "slow"]
fn each_planted_flaw_is_found_with_and_without_the_solver() {
    for (topic, planted) in PLANTED {
        for listed in [true, false] {
            // A table of searches needs the larger budget.
            let games = if topic == "rare_move" { "400k" } else { "200k" };
            let audit = json(&format!(
                "audit planted --training off {planted} --set listed={listed} --games {games}"
            ));
            // Its few games point to the move, and are too few to settle how rare it is.
            let status = if topic == "rare_move" && !listed { "undecided" } else { "flaw" };
            assert!(
                topics(&audit, status).contains(&topic),
                "{topic}, listed={listed}: {:#}",
                audit["findings"]
            );
            if topic == "rare_move" {
                let [figure, threshold] =
                    ["figure", "threshold"].map(|key| &audit["findings"][0][key]);
                assert_eq!(figure["where"]["move"], "Resign");
                assert!(
                    figure["estimate"]["value"].as_f64().unwrap() < threshold.as_f64().unwrap()
                );
            }
            for finding in with_status(&audit, "flaw") {
                assert!(
                    finding["figure"]["estimate"]["low"].is_number()
                        && finding["command"].is_string(),
                    "{finding}"
                );
            }
        }
    }
}

#[test]
fn a_sound_game_has_no_flaw_under_any_seed() {
    let audit = json("audit planted --training off --games 200k");
    assert_eq!(topics(&audit, "sound").len(), 12, "{:#}", audit["findings"]);
    assert_exact(figure(&audit, "flaws", ""), 0.0);
    for seed in 2..6 {
        let audit = json(&format!("audit planted --training off --set listed=false --seed {seed}"));
        assert_eq!(topics(&audit, "flaw"), [""; 0], "{:#}", audit["findings"]);
    }
}

#[test]
fn the_game_that_a_finding_names_shows_the_flaw() {
    let replay = |planted: &str| {
        let audit = json(&format!(
            "audit planted --training off --only endings --set listed=false --set flaw={planted} --seed 3"
        ));
        let finding = with_status(&audit, "flaw")
            .into_iter()
            .find(|finding| finding["topic"] == planted)
            .unwrap()
            .clone();
        json(finding["replay"].as_str().unwrap().trim_start_matches("playtest "))
    };
    assert_eq!(replay("draws")["winners"], serde_json::json!([0, 1]));
    assert!(replay("unfinished")["winners"].is_null());
    assert!(replay("tail")["turns"].as_u64().unwrap() > 62);
}

#[test]
fn a_fate_dealt_at_the_start_is_decided_by_the_first_turn_and_never_overturned() {
    let audit =
        json("audit planted --training off --only comebacks --set flaw=runaway --set listed=false");
    // Only the noise of playouts from the even start can show a lead for the loser.
    assert!(value(figure(&audit, "lead_changes", "")) < 0.25);
    assert!(value(figure(&audit, "comeback_rate", "")) == 0.0);
    // A coin tossed at the very end decides nothing before it, and overturns half of all leads.
    let audit = json(
        "audit planted --training off --only comebacks --set flaw=skill --set listed=false --games 100k",
    );
    assert_eq!(value(figure(&audit, "decided_at", "")), 1.0);
    assert!((value(figure(&audit, "comeback_rate", "")) - 0.5).abs() < 0.1);
}

#[test]
fn the_course_of_each_game_starts_at_the_winners_exact_chance() {
    for (listed, player, error) in [(true, "optimal", 0.001), (false, "steady", 0.12)] {
        let first = value(
            &json(&format!("solve planted -p {player} --set head_start=25"))["seats"][0]["share"],
        );
        let audit = format!(
            "audit planted --training off --only comebacks --games 1M --set head_start=25 --set listed={listed}"
        );
        let Plot::Curves { series, .. } = &try_ask(&audit).unwrap().charts[0].plot else {
            panic!()
        };
        for points in series.iter().map(|series| &series.points) {
            let start = points[0].1.value / 100.0;
            assert!(
                (start - first).abs().min((start + first - 1.0).abs()) < error,
                "{start}, {first}"
            );
            assert_eq!(points[points.len() - 1].1.value, 100.0);
        }
    }
}

#[test]
fn six_idle_turns_after_each_real_one_are_counted() {
    let (audit, run) = (
        json("audit planted --training off --only choices --set flaw=no_choice"),
        json("solve planted -p steady"),
    );
    let real = value(&run["turns"]["mean"]);
    assert_near(figure(&audit, "no_choice_rate", ""), 6.0 * (real - 1.0) / (7.0 * real - 6.0), 0.0);
}

#[test]
fn the_option_that_matters_is_ranked_above_one_that_does_nothing() {
    let audit =
        json("audit planted --training off --only options --set head_start=12 --games 200k");
    assert_says(
        with_status(&audit, "noted")[0]["says"].as_str().unwrap(),
        "Head start moves the first seat's edge most",
    );
    assert_eq!(value(figure(&audit, "difference.first_seat_edge", "idle_number")), 0.0);
    let exact = |head_start| {
        value(
            &json(&format!("solve planted -p steady --set head_start={head_start}"))["seats"][0]["share"],
        )
    };
    assert_near(
        figure(&audit, "difference.first_seat_edge", r#""head_start","value":"15""#),
        exact(15) - exact(12),
        0.0,
    );
}

#[test]
fn the_known_flaws_of_the_shipped_games_are_found() {
    let accumulation = json(
        "audit accumulation --training off --only seats,items --games 200k --set max_red=2 --set max_amber=2",
    );
    assert_eq!(topics(&accumulation, "flaw")[..2], ["must_buy", "seats"]);
    assert_exact(figure(&accumulation, "worth", "red"), 0.878332);
    assert_exact(figure(&accumulation, "first_seat_share", "best"), 0.61444306);
    let boxer = json("audit boxer --training off --only seats,endings --games 50k");
    assert!(["unfinished", "tail"].iter().all(|topic| topics(&boxer, "flaw").contains(topic)));
    assert_near(figure(&boxer, "unfinished_rate", "simple"), 0.0167, 0.0003);
    assert_says(&text("audit polydi --only skill --games 1000"), "skill plays no part");
}

#[test]
fn a_check_that_does_not_apply_or_fit_says_so() {
    let audit = json("audit pig --training off --games 100");
    assert_eq!(topics(&audit, "not_applicable"), ["dominant", "items"]);
    assert!(topics(&audit, "over_budget").contains(&"runaway"));
    assert_says(
        &audit["notes"].to_string(),
        "There is no best play here, as solving it does not fit the budget",
    );
    let flaws = figure(&audit, "flaws", "");
    assert!(flaws["high"].as_f64() > flaws["low"].as_f64());
}

#[test]
fn a_threshold_moves_the_verdict() {
    let flaws = |threshold: &str| {
        json(&format!(
            "audit pig --training off --set goal=40 --only seats --games 100k --threshold seats={threshold}"
        ))["flaws"]
            .clone()
    };
    assert_eq!([flaws("1%"), flaws("20%")], [1, 0]);
    assert_says(&refusal("audit pig --threshold seets=1%"), "did you mean `seats`?");
    assert_says(&refusal("audit pig --threshold seats=5"), "out of range");
    assert_says(&refusal("audit pig --only skil"), "did you mean `skill`?");
}

#[test]
fn threads_and_other_checks_leave_no_trace() {
    let audit = |more: &str| {
        try_ask(&format!("audit planted --training off --set listed=false --games 30k {more}"))
            .unwrap()
            .json()
    };
    let whole = audit("--threads 1");
    assert_eq!(whole, audit("--threads 3"));
    assert_eq!(
        figure(&whole, "decided_at", ""),
        figure(&audit("--only comebacks"), "decided_at", "")
    );
}

#[test]
#[ignore = "slow"]
fn every_figure_can_be_a_target() {
    let audit = json("audit planted --training off --games 100k");
    let mut metrics: Vec<&str> = audit["figures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|figure| figure["metric"].as_str().unwrap())
        .collect();
    metrics.sort_unstable();
    metrics.dedup();
    let targets: String = metrics
        .iter()
        .map(|metric| format!("[[target]]\nstudy = 'audit'\nmetric = '{metric}'\nmin = -1\n"))
        .collect();
    let dir = TestDir::new();
    dir.write("all.toml", format!("game = 'planted'\ngames = '100k'\n[[study]]\nkind = 'audit'\nthresholds = {{ seats = '4%' }}\n{targets}"));
    let checked = dir.ask("check @all.toml").unwrap().json();
    let figures = audit["figures"].as_array().unwrap().iter();
    assert_eq!(
        checked["scenarios"][0]["targets"].as_array().unwrap().len(),
        figures.filter(|figure| figure["where"]["level"] != "random").count()
    );
}
