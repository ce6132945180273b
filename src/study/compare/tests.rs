use serde_json::{Value, json};

use crate::testing::{
    TestDir, answer, assert_exact, assert_near, assert_says, json, refusal, text, try_ask, value,
};

fn ranks(found: &Value) -> Vec<u64> {
    found["variants"]
        .as_array()
        .unwrap()
        .iter()
        .map(|variant| variant["fairness_rank"].as_u64().unwrap())
        .collect()
}

#[test]
fn paired_intervals_cover_the_exact_difference_and_are_no_wider_than_they_need_be() {
    const SEEDS: usize = 400;
    let table = "accumulation -p raider -p guard --set max_turns=19";
    let [before, after] =
        [0, 2].map(|cash| json(&format!("solve {table} --set second_start_cash={cash}")));
    let runs: Vec<Value> = (0..SEEDS).map(|seed| json(&format!("compare {table} --vary second_start_cash=0,2 --games 4000 --threads 1 --seed {seed}"))).collect();
    // The intervals hold at once: a level and a difference of 12 figures, for 2 variants.
    let z = crate::stats::Confidence::USUAL.shared_by(48).z();
    for (difference, level) in [
        ("/first_seat_edge", "/seats/0/share"),
        ("/share", "/players/0/share"),
        ("/unfinished_rate", "/unfinished_rate"),
        ("/turns/mean", "/turns/mean"),
        ("/events/raid", "/events/raid"),
    ] {
        let truth = value(after.pointer(level).unwrap()) - value(before.pointer(level).unwrap());
        let (mut misses, mut arm, mut squares) = (0, 0.0, 0.0);
        for estimate in runs.iter().map(|run| run["differences"][0].pointer(difference).unwrap()) {
            let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
            misses += usize::from(!(low..=high).contains(&truth));
            arm += (high - low) / 2.0 / SEEDS as f64;
            squares += (value(estimate) - truth).powi(2) / SEEDS as f64;
        }
        let needed = z * squares.sqrt();
        assert!(
            misses <= 3 && (0.9 * needed..1.25 * needed).contains(&arm),
            "{difference}: {misses} misses, and {arm} for {needed}"
        );
    }
}

#[test]
fn a_variant_has_the_very_games_of_its_own_run() {
    let found = json("compare boxer -p greedy -p random --vary target=2..12 --games 500");
    let run = json("run boxer -p greedy -p random --set target=11 --games 500");
    for figure in ["/players/0/wins", "/turns/mean/value", "/notable"] {
        assert_eq!(found["variants"][9]["result"].pointer(figure), run.pointer(figure));
    }
}

#[test]
fn fairer_means_nearer_to_even_not_merely_different() {
    let exact = |cash: u32| {
        (value(
            &json(&format!("solve accumulation -p saver --set second_start_cash={cash}"))["seats"]
                [0]["share"],
        ) - 0.5)
            .abs()
    };
    let found = json("compare accumulation -p saver --vary second_start_cash=0,2,9 --games 100k");
    assert!(exact(2) < exact(0) && exact(0) < exact(9));
    assert_eq!(ranks(&found), [2, 1, 3]);
    assert_near(&found["differences"][1]["unfairness"], exact(9) - exact(0), 0.0);
}

#[test]
fn variants_that_the_data_cannot_part_tie_and_the_verdict_says_how_sure_it_is() {
    let command = "compare polydi --set play=duel --vary players=2..4";
    assert_eq!(ranks(&json(&format!("{command} --games 300"))), [1, 1, 1]);
    assert_says(&text(&format!("{command} --games 300")), "inconclusive, as a difference of up to");
}

#[test]
fn an_option_that_never_comes_into_play_is_said_to() {
    assert_says(
        &text("compare accumulation -p saver --vary red_cost=6,8 --games 1000"),
        "never came into play",
    );
    assert_says(
        &text(
            "compare accumulation -p saver --vary red_cost=6,8 --vary green_cost=11,12 --games 1000",
        ),
        "The price of the red (appropriator) die never came into play",
    );
}

#[test]
fn changed_results_are_counted_only_where_variants_play_alike_until_the_end() {
    let found = json(
        "compare polarity --set faultless=true --vary ending=printed,scored_only,house --games 50",
    );
    assert_eq!(
        [0, 1].map(|variant| found["differences"][variant]["winner_changed"]["games"].clone()),
        [json!(0), json!(50)]
    );
    assert!(
        json("compare pig --vary sides=6,8 --games 50")["differences"][0]["winner_changed"]
            .is_null()
    );
    assert!(json("compare pig -p optimal --vary goal=9,10 --games 50")["differences"][0]["winner_changed"].is_null());
}

#[test]
fn it_says_which_part_of_a_combined_rule_does_the_work_and_which_ending_suits_each_hand() {
    let said = text(
        "compare polarity --set faultless=true --vary ending=printed,reply_only,scored_only,house --games 200",
    );
    assert_says(&said, "the last reply alone does the most");
    assert_says(
        &said,
        "Between experts, the game is fairest with the last reply alone or the house ending",
    );
}

#[test]
fn solved_players_are_solved_again_for_each_variant() {
    let found = json("compare nim -p optimal --vary heap=7..9");
    assert_exact(&found["differences"][0]["first_seat_edge"], -1.0);
    assert_exact(&found["differences"][1]["first_seat_edge"], 0.0);
}

#[test]
fn a_range_gets_a_curve_and_two_get_a_heat_map() {
    let charts = |vary: &str| {
        try_ask(&format!("compare pig --games 100 {vary}"))
            .unwrap()
            .charts
            .iter()
            .map(|chart| chart.name.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(charts("--vary goal=10..30:10")[..2], ["curve", "differences"]);
    assert_eq!(charts("--vary goal=10,20 --vary sides=4,6")[0], "grid");
}

#[test]
fn what_cannot_be_compared_is_refused() {
    for (vary, why) in [
        ("pig --vary gaol=1,2", "did you mean `goal`?"),
        ("pig --vary goal=100", "nothing to compare"),
        ("pig --vary goal=5,5", "twice"),
        ("pig --vary goal=5,6 --vary goal=7,8", "varied twice"),
        ("pig --vary goal=1..5000 --vary sides=2..9", "10,000 variants"),
        ("wager -p buyer -p miser --vary players=2,3", "give `-p` once"),
        ("polarity -p careful:hand=expert --vary hand=club,novice", "both varied and given"),
    ] {
        assert_says(&refusal(&format!("compare {vary}")), why);
    }
}

#[test]
fn unfinished_games_that_could_overturn_the_ranking_are_said_to() {
    assert_says(
        &text("compare boxer --vary max_turns=30,1000 --games 3000"),
        "could overturn the ranking",
    );
    assert_says(
        &text("compare pig --vary max_turns=1,2,1000 --games 100"),
        "the turn limit at 1 or the turn limit at 2 no game finished",
    );
}

fn compare_sides(arguments: &str) -> serde_json::Value {
    TestDir::with_sides().findings(&format!("compare @{arguments} --games 6000"))
}

fn width(estimate: &serde_json::Value) -> f64 {
    estimate["high"].as_f64().unwrap() - estimate["low"].as_f64().unwrap()
}

#[test]
fn a_cooperative_game_gets_harder_and_not_less_fair() {
    let found = compare_sides("together.luau --vary players=2,3");
    assert_near(&found["differences"][0]["win_rate"], 8.0 / 27.0 - 4.0 / 9.0, 0.0);
    assert_says(&answer(&found), "The table wins 31% of games with three players, down from 45%");
    assert!(!answer(&found).contains("fair") && found["variants"][0]["fairness_rank"].is_null());
    let solo = compare_sides("together.luau --set players=1 --vary need=2,1");
    assert_says(&answer(&solo), "The game is easiest with need at 1");
}

#[test]
fn a_game_of_teams_is_judged_by_their_win_rates() {
    let found = compare_sides("spy.luau --vary odds=2,4,9");
    let ranks = [0, 1, 2].map(|variant| found["variants"][variant]["fairness_rank"].clone());
    assert_eq!(ranks, [2, 1, 3]);
    assert_near(&found["differences"][0]["teams"]["spies"]["win_rate"], 0.2, 0.0);
    assert_near(&found["differences"][0]["unfairness"], -0.2, 0.0);
    assert_near(&found["differences"][1]["unfairness"], 0.1, 0.0);
}

#[test]
fn a_game_of_payoffs_is_judged_by_them_on_the_same_dice() {
    let found = compare_sides("stake.luau --vary fee=1,3");
    let difference = &found["differences"][0];
    assert_near(&difference["first_seat_payoff"], -2.0 / 3.0, 0.0);
    assert_near(&difference["payoff_gap"], -2.0 / 3.0, 0.0);
    let level = &found["variants"][0]["result"]["seats"][0]["payoff"];
    assert!(width(&difference["first_seat_payoff"]) < width(level) / 2.0);
    assert_says(&answer(&found), "Play with fee at 3");
}

#[test]
fn factions_count_towards_fairness_and_scores_are_compared() {
    let found = compare_sides("bears.luau --vary bonus=1,0");
    let difference = &found["differences"][0];
    assert_near(&difference["factions"]["bears"]["share"], -5.5 / 36.0, 0.0);
    assert_near(&difference["scores"]["mean"], -1.0 / 3.0, 0.0);
    assert_says(&answer(&found), "Play with bonus at 0");
}

#[test]
fn a_change_to_the_scores_alone_has_come_into_play() {
    let found = compare_sides("highest.luau --vary shift=0,2");
    assert_eq!(found["differences"][0]["identical"], false);
    assert_near(&found["differences"][0]["scores"]["winner"], -2.0, 0.0);
}
