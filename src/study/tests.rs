mod learned_play;
mod objectives;

use crate::testing::{assert_exact, assert_near, assert_says, json, refusal, text, value};

/// Over many seeds, each figure's interval holds the solver's value, and is no wider than the
/// spread of the estimates calls for.
fn assert_coverage(table: &str, effort: &str, figures: &[&str]) {
    const SEEDS: usize = 600;
    let exact = json(&format!("solve {table}"));
    let runs: Vec<_> = (0..SEEDS)
        .map(|seed| json(&format!("run {table} {effort} --seed {seed} --threads 1")))
        .collect();
    for figure in figures {
        let truth = value(exact.pointer(figure).unwrap());
        let (mut held, mut width, mut squares) = (0.0, 0.0, 0.0);
        for estimate in runs.iter().map(|run| run.pointer(figure).unwrap()) {
            let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
            held += f64::from((low..=high).contains(&truth)) / SEEDS as f64;
            width += (high - low) / SEEDS as f64;
            squares += (value(estimate) - truth).powi(2) / SEEDS as f64;
        }
        let sampling_error = 3.0 * (0.95 * 0.05 / SEEDS as f64).sqrt();
        assert!(held >= 0.95 - sampling_error, "{table} {figure}: {held} hold the truth");
        let needed = 2.0 * 1.96 * squares.sqrt();
        assert!(
            needed == 0.0 || width <= 1.25 * needed,
            "{table} {figure}: {width} wide, for {needed}"
        );
    }
}

#[test]
fn intervals_cover_when_players_rotate_on_the_same_dice() {
    let figures = [
        "/players/0/share",
        "/seats/0/share",
        "/turns/mean",
        "/events/block",
        "/events/tokens_stolen",
    ];
    assert_coverage("accumulation -p raider -p guard", "--games 2000", &figures);
}

#[test]
fn intervals_cover_with_unfinished_games_and_with_shared_wins() {
    assert_coverage(
        "accumulation -p raider -p saver --set max_turns=15",
        "--games 2000",
        &["/players/0/share", "/unfinished_rate"],
    );
    assert_coverage(
        "wager -p buyer -p miser",
        "--games 1000",
        &["/players/0/share", "/draw_rate", "/events/six"],
    );
}

#[test]
fn intervals_cover_when_a_precision_stops_the_run() {
    assert_coverage("accumulation -p saver", "--precision 2%", &["/seats/0/share", "/turns/mean"]);
}

#[test]
fn a_precision_is_reached_without_many_spare_games() {
    let found = json("run accumulation -p saver --precision 0.2%");
    let share = &found["seats"][0]["share"];
    assert!(share["high"].as_f64().unwrap() - value(share) <= 0.002);
    // 1.96² × 0.6255 × 0.3745 / 0.002² is 225,000.
    assert!((220_000..240_000).contains(&found["games"].as_u64().unwrap()));
}

#[test]
fn a_game_without_chance_is_one_game_with_no_interval() {
    let found = json("run nim --games 1M");
    assert_eq!(found["games"], 1);
    assert_exact(&found["seats"][1]["share"], 1.0);
    assert_says(&text("run nim"), "one distinct game");
}

#[test]
fn unfinished_games_are_neither_draws_nor_losses() {
    let found = json("run accumulation --set max_turns=3 --games 100");
    assert_eq!((&found["unfinished"], &found["draws"]), (&100.into(), &0.into()));
    assert!(found["seats"][0]["share"].is_null());
    assert_says(
        &text("run accumulation -p saver --set max_turns=16 --games 10k"),
        "had they ended",
    );
}

#[test]
fn worth_works_from_what_a_game_declares() {
    let found = json("worth wager die --prices 1..5");
    for (index, share) in [5.5 / 6.0, 4.5 / 6.0, 3.5 / 6.0, 0.5, 0.5].into_iter().enumerate() {
        assert_exact(&found["curve"][index]["share"], share);
        assert_exact(&found["curve"][index]["buy_rate"], f64::from(index < 3));
        assert_near(&found["weaker_levels"][0]["curve"][index]["share"], share, 0.0);
    }
    assert_eq!((&found["verdict"], &found["break_even"]), (&"must-buy".into(), &4.into()));
    assert_eq!(found["curve"][2]["band"], "real-choice");
}

#[test]
fn worth_with_three_seats_is_measured_against_a_third() {
    let found = json(
        "worth wager die --prices 4,5 --set players=3 --set die_cost=4 --games 200k --training off",
    );
    assert_eq!((&found["level"], &found["verdict"]), (&"simple".into(), &"real-choice".into()));
    assert_near(&found["curve"][0]["share"], (2.0 + 1.0 / 3.0) / 6.0, 0.0);
}

#[test]
fn break_even_is_not_claimed_where_the_curve_does_not_show_it() {
    assert!(json("worth wager die --prices 1..3")["break_even"].is_null());
    assert!(json("worth wager die --prices 6..8 --set die_cost=7")["break_even"].is_null());
}

#[test]
fn worth_says_where_the_levels_disagree() {
    assert_says(&text("worth wager die --prices 1..5"), "Simple play agrees at every price");
    assert_says(
        &text("worth wager die --prices 1..5 -p miser"),
        "Simple play disagrees: at 1 to 2 it is not worth it",
    );
    assert_says(&refusal("worth wager die -p optimal"), "solves best play by itself");
}

#[test]
fn worth_says_when_simple_players_did_not_put_the_item_to_the_test() {
    assert_says(
        &text("worth wager die --level simple -p miser"),
        "measures these players, and not the item",
    );
    assert_says(
        &text("worth wager die --level simple -p buyer --set die_cost=6"),
        "A good player would decline it",
    );
}
