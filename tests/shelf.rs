//! The shelf's games and the recipes, against figures that were worked out without `playtest`.
//! `docs/shelf.md` gives the source of each, and marks the few that `playtest` itself measured.

mod simulators;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use simulators::{climbing, deck_builder, deduction, draft, engine_builder, means};

/// The findings of a command that is run in a folder.
fn findings_in(folder: &Path, command: &str) -> Value {
    let output = Command::new(env!("CARGO_BIN_EXE_playtest"))
        .current_dir(folder)
        .args(command.split_whitespace())
        .arg("--json")
        .output()
        .unwrap();
    let [printed, said] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command}: {printed} {said}");
    serde_json::from_str(&printed).unwrap()
}

fn findings(command: &str) -> Value {
    findings_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/games"), command)
}

/// Allows twice the 95% interval, and the `error` of a reference that is rounded or sampled.
/// The interval may reach at most 0.06, or 8% of the reference, to each side.
#[track_caller]
fn assert_near(estimate: &Value, reference: f64, error: f64) {
    let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
    let widest = 0.06_f64.max(0.08 * reference.abs());
    assert!(high - low <= 2.0 * widest, "{estimate} is too wide to be a test of {reference}");
    let slack = (high - low) / 2.0 + error + 1e-9;
    assert!((low - slack..=high + slack).contains(&reference), "{estimate} misses {reference}");
}

/// Holds the figures at these places in a run's findings to the [`means`] of a simulator.
#[track_caller]
fn assert_agrees<const N: usize>(run: &Value, figures: [&str; N], means: [(f64, f64); N]) {
    for (figure, (mean, error)) in figures.into_iter().zip(means) {
        assert_near(run.pointer(figure).unwrap(), mean, error);
    }
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap()
}

mod passes_test {
    macro_rules! games {
        ($($(#[$mark:meta])* $game:ident),*) => {$(
            #[test]
            $(#[$mark])*
            fn $game() {
                let file = stringify!($game).replace('_', "-");
                let tested = super::findings(&format!("test {file}.luau"));
                assert_eq!(tested["problems"], serde_json::json!([]));
            }
        )*};
    }

    games!(battler, duel, goofspiel, leduc_poker, liars_dice, orchard);
    games! {
        #[ignore = "slow"] deck_builder, #[ignore = "slow"] deduction, #[ignore = "slow"] draft, #[ignore = "slow"] engine_builder,
        #[ignore = "slow"] hex, #[ignore = "slow"] hidden_roles, #[ignore = "slow"] press_your_luck,
        #[ignore = "slow"] constructed, #[ignore = "slow"] area_control, #[ignore = "slow"] worker_placement
    }
}

#[test]
fn money_alone_takes_about_17_turns_to_buy_four_galleons() {
    let run = findings("run deck-builder.luau -p money --set players=1 --set ships=4 --games 2000");
    assert_near(&run["turns"]["mean"], 16.8, 0.05);
}

#[test]
fn the_card_that_draws_three_beats_money_alone() {
    let players = "-p money_with:card=chart_room,copies=10 -p money";
    let run = findings(&format!("run deck-builder.luau {players} --set market=fixed --games 2000"));
    assert_near(&run["players"][0]["share"], 0.567 + 0.273 / 2.0, 0.011);
    assert_near(&run["draw_rate"], 0.273, 0.011);
}

#[test]
fn the_engine_beats_money_alone() {
    let run = findings("run deck-builder.luau -p engine -p money --games 600");
    assert_near(&run["players"][0]["share"], 0.93, 0.012);
    assert_eq!(run["unfinished"], 0);
}

#[test]
fn the_deck_builder_under_random_play_agrees_with_a_separate_simulator() {
    let run = findings("run deck-builder.luau -p random --games 1000");
    let figures = ["/turns/mean", "/events/action", "/events/scrapped", "/events/blocked"];
    assert_agrees(&run, figures, means(5000, deck_builder::play));
}

#[test]
fn every_action_card_in_the_sheet_is_played_by_its_strategy() {
    let sheet = include_str!("../scenarios/games/deck-builder.csv");
    let titles: Vec<&str> =
        sheet.lines().filter_map(|row| Some(row.split_once(",action,")?.0)).collect();
    assert!(titles.len() >= 15);
    let key = |title: &str| title.to_lowercase().replace(' ', "_");
    // A card to each seat, as most of the time goes on starting the program.
    for table in titles.chunks(4) {
        let players: Vec<String> = table
            .iter()
            .map(|title| format!("-p money_with:card={},overpay=3", key(title)))
            .collect();
        let rules = format!("--set players={} --set action_piles={}", table.len(), titles.len());
        let game = findings(&format!("replay deck-builder.luau {} {rules}", players.join(" ")));
        let story = game["story"].to_string();
        assert!(table.iter().all(|title| story.contains(&format!("plays {title}."))), "{story}");
        assert!(game["winners"].is_array(), "{table:?}");
    }
}

#[test]
fn a_round_of_deduction_under_random_play_agrees_with_a_separate_simulator() {
    let run = findings("run deduction.luau -p random --set rounds=1 --games 10k");
    assert_agrees(
        &run,
        ["/seats/0/share", "/turns/mean", "/events/knockout"],
        means(100_000, deduction::play),
    );
}

#[test]
fn the_draft_under_random_play_agrees_with_a_separate_simulator() {
    let run = findings("run draft.luau -p random --games 1000");
    assert_agrees(
        &run,
        ["/scores/mean", "/scores/winner", "/events/trowel"],
        means(5000, draft::play),
    );
}

#[test]
fn the_engine_builder_under_random_play_agrees_with_a_separate_simulator() {
    let run = findings("run engine-builder.luau -p random --games 400");
    assert_agrees(
        &run,
        ["/turns/mean", "/events/bought", "/events/patron"],
        means(4000, engine_builder::play),
    );
}

#[test]
fn the_duel_gives_each_faction_its_exact_share() {
    let run = findings("run duel.luau -p fierce --games 12k");
    assert_near(&run["seats"][0]["share"], 0.562737, 0.0);
    for (faction, share) in
        [("bears", 0.613591), ("owls", 0.564541), ("vipers", 0.423189), ("crabs", 0.398679)]
    {
        assert_near(&named(&run["factions"], faction)["share"], share, 0.0);
    }
}

#[test]
fn the_climbers_take_as_long_alone_as_in_a_separate_simulator() {
    for player in ["climber", "rule_of_28"] {
        let run =
            findings(&format!("run press-your-luck.luau -p {player} --set players=1 --games 1500"));
        assert_agrees(
            &run,
            ["/turns/mean"],
            means(10_000, |dice| climbing::play(dice, player == "climber")),
        );
    }
}

#[test]
fn the_orchard_has_its_exact_win_rates() {
    for (hops, best, at_random) in [(5, 0.631357, 0.596632), (6, 0.768497, 0.738222)] {
        for (player, rate) in [("optimal", best), ("random", at_random)] {
            let rules = format!("--set players=1 --set hops={hops}");
            let solved = findings(&format!("solve orchard.luau -p {player} {rules}"));
            assert_near(&solved["win_rate"], rate, 1e-6);
        }
    }
}

#[test]
fn the_first_seat_wins_small_hex_always_under_best_play_and_two_games_in_three_at_random() {
    for (player, share) in [("optimal", 1.0), ("random", 2.0 / 3.0)] {
        let solved = findings(&format!("solve hex.luau -p {player} --set size=3"));
        assert_near(&solved["seats"][0]["share"], share, 1e-6);
    }
}

#[test]
fn the_second_seat_wins_hex_with_the_swap_rule() {
    let solved = findings("solve hex.luau --set size=3 --set swap=true");
    assert_near(&solved["seats"][1]["share"], 1.0, 1e-6);
}

#[test]
fn leduc_poker_pays_what_an_enumeration_gives() {
    for (first, chips) in [("random", -5.0 / 64.0), ("honest", 61.0 / 60.0)] {
        let run = findings(&format!(
            "run leduc-poker.luau -p {first} -p random --fixed-seats --games 40k"
        ));
        assert_near(&run["seats"][0]["payoff"], chips, 0.0);
    }
}

#[test]
fn liars_dice_pays_what_an_enumeration_gives() {
    let run = findings("run liars-dice.luau -p random --games 100k");
    assert_near(&run["seats"][0]["payoff"], -7.0 / 216.0, 0.0);
}

/// The bounds hold a reference that is rounded to nine places, and are close.
#[track_caller]
fn assert_proven(estimate: &Value, reference: f64) {
    let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
    let holds = (low - 1e-9..=high + 1e-9).contains(&reference);
    assert!(holds && high - low < 1e-4, "{estimate} misses {reference}");
}

#[test]
fn leduc_poker_has_its_published_value_and_best_replies() {
    assert_proven(&findings("solve leduc-poker.luau")["seats"][0]["payoff"], -0.085606424);
    let replied = findings("solve leduc-poker.luau -p exploit -p random");
    assert_near(&replied["players"][0]["payoff"], 2.373611, 1e-6);
    let uniform = findings("solve leduc-poker.luau -p random");
    assert_near(&uniform["exploitability"], 2.373611, 1e-6);
    assert_near(&uniform["seats"][0]["payoff"], -5.0 / 64.0, 0.0);
    let honest = findings("solve leduc-poker.luau -p honest -p random --fixed-seats");
    assert_near(&honest["seats"][0]["payoff"], 61.0 / 60.0, 0.0);
}

#[test]
#[ignore = "slow"]
fn liars_dice_has_its_published_value() {
    assert_proven(&findings("solve liars-dice.luau")["seats"][0]["payoff"], -0.027131783);
}

#[test]
fn small_goofspiel_is_even_under_best_play() {
    assert_proven(&findings("solve goofspiel.luau --set cards=3")["seats"][0]["share"], 0.5);
}

#[test]
fn goofspiel_is_even_and_matching_the_prize_beats_random_bids() {
    let even = findings("run goofspiel.luau -p random --games 4000");
    assert_near(&even["seats"][0]["share"], 0.5, 0.0);
    let run = findings("run goofspiel.luau -p matcher:over=0 -p random --set cards=5 --games 10k");
    assert_near(&run["players"][0]["share"], 71.0 / 80.0, 0.0);
}

#[test]
fn the_loyal_win_at_random_as_often_as_the_odds_say() {
    for (players, rate) in [(5, 0.498876), (7, 0.502817), (10, 0.280470)] {
        let run = findings(&format!(
            "run hidden-roles.luau -p random --set players={players} --games 3000"
        ));
        assert_near(&named(&run["teams"], "loyal")["win_rate"], rate, 0.0);
    }
}

#[test]
fn the_planner_and_the_governor_beat_two_random_players() {
    for (game, player) in [("worker-placement", "planner"), ("area-control", "governor")] {
        let run = findings(&format!("run {game}.luau -p {player} -p random -p random --games 300"));
        assert_near(&run["players"][0]["share"], 1.0, 0.0);
        assert_eq!(run["unfinished"], 0, "{game}");
    }
}

#[test]
fn the_last_seat_has_an_edge_among_governors() {
    let run = findings("run area-control.luau -p governor --games 1000");
    assert_near(&run["seats"][0]["share"], 0.27, 0.0);
    assert_near(&run["seats"][2]["share"], 0.40, 0.0);
}

#[test]
fn the_tactician_wins_seven_battles_in_ten_and_random_play_wins_none() {
    let run = findings("run battler.luau -p tactician --games 1000");
    assert_near(&run["win_rate"], 0.70, 0.015);
    let at_random = findings("run battler.luau -p random --games 10k");
    assert_eq!(at_random["seats"][0]["wins"], 0);
    assert_eq!(at_random["unfinished"], 0);
}

#[test]
fn every_recipe_is_a_game_that_ends_and_the_mafia_wins_eight_in_fifteen() {
    let page = include_str!("../docs/recipes.md");
    let recipes: Vec<&str> =
        page.split("```").filter_map(|block| block.strip_prefix("luau\n")).collect();
    assert_eq!(recipes.len(), 5);
    let folder = tempfile::tempdir().unwrap();
    let mut last = Value::Null;
    for recipe in recipes {
        std::fs::write(folder.path().join("recipe.luau"), recipe).unwrap();
        findings_in(folder.path(), "test recipe.luau");
        last = findings_in(folder.path(), "run recipe.luau --games 4000");
        assert_eq!(last["unfinished"], 0, "{recipe}");
    }
    assert_near(&named(&last["teams"], "mafia")["win_rate"], 8.0 / 15.0, 0.0);
}
