use serde_json::{Value, json};

use crate::catalogue::Catalogue;
use crate::engine::{GameResults, Measure, Score, Seed, Tally};
use crate::interrupt::Interrupt;
use crate::measure::sample::Sample;
use crate::solve::Limits;
use crate::stats::Confidence;
use crate::testing::{TestDir, answer, assert_exact, assert_near, assert_says, catalogue, value};

fn run(arguments: &str) -> Value {
    TestDir::with_sides().findings(&format!("run @{arguments} --games 6000"))
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|one| one["name"] == name).unwrap()
}

#[test]
fn a_cooperative_table_has_a_win_rate_and_its_loss_is_no_draw() {
    let found = run("together.luau --set players=3");
    assert_near(&found["win_rate"], 8.0 / 27.0, 0.0);
    assert_eq!((&found["draws"], &found["seats"][2]["win_rate"]), (&json!(0), &found["win_rate"]));
    assert!(!answer(&found).contains("draw"));
}

#[test]
fn dealt_teams_have_win_rates_whoever_sits_in_them() {
    let found = run("spy.luau");
    assert_near(&named(&found["teams"], "spies")["win_rate"], 0.3, 0.0);
    assert_near(&named(&found["teams"], "loyal")["win_rate"], 0.7, 0.0);
    assert_near(&found["seats"][1]["win_rate"], (0.3 + 2.0 * 0.7) / 3.0, 0.0);
    assert_says(&answer(&found), "`loyal` has the edge");
}

#[test]
fn seats_that_always_win_together_are_named_though_no_team_is_declared() {
    let dir = TestDir::with_sides();
    assert_says(
        &answer(&dir.findings("solve @partners.luau -p only")),
        "Seats 1 and 3 win 59% of games",
    );
    let found = run("partners.luau");
    assert_near(&found["seats"][2]["win_rate"], 0.59, 0.0);
    assert_says(&answer(&found), "Seats 1 and 3 win");
    assert!(!answer(&found).contains("draw"));
    assert_eq!((&found["draws"], value(&found["full_draw_rate"])), (&json!(6000), 0.0));
}

/// Of the eight ways that three coins fall, two are all alike and three have two heads.
#[test]
fn a_win_that_part_of_the_table_shares_is_a_win_and_a_draw_of_all_is_none() {
    let dir = TestDir::with_sides();
    let rules = "@highest.luau --set players=3 --set sides=2 -p random";
    for found in
        ["run --games 6000", "solve"].map(|study| dir.findings(&format!("{study} {rules}")))
    {
        assert_near(&found["draw_rate"], 5.0 / 8.0, 0.0);
        assert_near(&found["full_draw_rate"], 2.0 / 8.0, 0.0);
        assert_near(&found["shared_win_rate"], 3.0 / 8.0, 0.0);
        assert_near(&found["seats"][0]["win_rate"], 3.0 / 8.0, 0.0);
    }
    assert_near(&run("highest.luau")["seats"][1]["win_rate"], 15.0 / 36.0, 0.0);
}

/// With a bonus of 1, a die wins in 21 ways of 36 and ties in 5.
#[test]
fn a_faction_has_its_share_of_the_games_that_it_was_in() {
    let found = run("bears.luau");
    let bears = 23.5 / 36.0;
    assert_near(&named(&found["factions"], "bears")["share"], bears, 0.0);
    assert_near(&named(&found["factions"], "bears")["win_rate"], 21.0 / 36.0, 0.0);
    assert_near(&named(&found["factions"], "owls")["share"], (1.5 - bears) / 2.0, 0.0);
    assert_says(&answer(&found), "The factions are not even: `bears` wins");
}

#[test]
fn payoffs_keep_their_fractions_and_follow_the_player() {
    let found = run("stake.luau -p cautious -p cautious:limit=0");
    assert_near(&found["players"][0]["payoff"], 0.25, 0.0);
    assert_near(&found["seats"][1]["payoff"], -0.25, 0.0);
    assert!(found["players"][0]["payoff"]["high"].as_f64().unwrap() < 0.28);

    let dir = TestDir::new();
    let fixed =
        "return { setup = function() return {} end, turn = function() pay({ 1 / 3, -1e6 }) end }";
    let found = dir.write("fixed.luau", fixed).findings("run @fixed.luau");
    assert_exact(&found["seats"][0]["payoff"], 1.0 / 3.0);
    assert_exact(&found["seats"][1]["payoff"], -1e6);
}

/// The higher of two dice has a mean of 161/36, and they are 70/36 apart.
#[test]
fn scores_have_their_means_and_their_spread() {
    let scores = &run("highest.luau --set shift=10")["scores"];
    assert_near(&scores["mean"], -6.5, 0.0);
    assert_near(&scores["winner"], 161.0 / 36.0 - 10.0, 0.0);
    assert_near(&scores["margin"], 70.0 / 36.0, 0.0);
    let all = &scores["spread"]["all"];
    assert_eq!([&all["min"], &all["p10"]["value"], &all["p90"]["value"]], [-9.0, -9.0, -4.0]);
    assert!(run("spy.luau").get("scores").is_none());
}

#[test]
fn faulty_scores_are_left_out_with_a_note_that_is_the_same_on_any_threads() {
    let dir = TestDir::with_sides();
    let faulty = "function(state) return if state.rolls[1] + state.rolls[2] == 12 then {} else state.rolls end";
    let script = dir.read("highest.luau").replace("function(state) return state.rolls end", faulty);
    dir.write("faulty.luau", script);
    let [one, four] = [1, 4]
        .map(|threads| dir.findings(&format!("run @faulty.luau --games 2000 --threads {threads}")));
    assert_eq!(one, four);
    assert!(one.get("scores").is_none());
    assert_says(&one["notes"].to_string(), "Scores are left out");
    assert_near(&one["seats"][0]["share"], 0.5, 0.0);
}

#[test]
fn shards_give_the_same_findings_as_one_run() {
    let dir = TestDir::with_sides();
    for (place, study) in [
        "run @stake.luau -p cautious -p random",
        "run @spy.luau",
        "compare @bears.luau --vary bonus=0,2",
    ]
    .into_iter()
    .enumerate()
    {
        for shard in 1..=3 {
            dir.ask(&format!("{study} --games 500 --shard {shard}/3 --out @{place}/{shard}"))
                .unwrap();
        }
        assert_eq!(
            dir.findings(&format!("merge @{place}")),
            dir.findings(&format!("{study} --games 500"))
        );
    }
}

/// With all that the game is measured by. The matchup is built into a table if `is_tabled`.
fn tally(
    catalogue: &Catalogue,
    game: &str,
    rotations: std::ops::Range<u64>,
    is_tabled: bool,
) -> Tally {
    let entry = catalogue.game(game).unwrap();
    let variant = entry.variant(entry.spec.defaults(), &[entry.default_player()], "").unwrap();
    let matchup = entry.seat(&variant, &Limits::new(0, Interrupt::default())).unwrap();
    assert_eq!(is_tabled && matchup.prepare(100_000_000, &|| true), is_tabled);
    let mut results = GameResults::default();
    results.wants_scores = true;
    matchup.play(Seed(1), rotations, &mut results);
    let tally = Tally::new(variant.rotation(), entry.spec.events.len());
    let mut tally = tally.with_wins(entry.spec.game_type).with_sides(&entry.spec).with_scores();
    tally.add(&results, &mut Vec::new());
    tally
}

#[test]
fn a_transition_table_changes_neither_the_scores_nor_the_teams() {
    let (dir, catalogue) = (TestDir::with_sides(), catalogue());
    let teams = dir.path("teams.luau").display().to_string();
    for (game, kept) in [("pig", Measure::Scored(Score::Mean)), (&teams, Measure::TeamGames(0))] {
        let [by_the_rules, tabled] =
            [false, true].map(|is| tally(&catalogue, game, 9_900..10_200, is));
        assert_eq!(by_the_rules, tabled);
        assert_eq!(tabled.sums(kept).sum, if game == "pig" { 100 } else { 300 });
    }
}

#[test]
fn a_figure_that_an_old_part_of_a_tally_lacks_is_left_out_in_either_order() {
    let (dir, catalogue) = (TestDir::with_sides(), catalogue());
    let game = dir.path("partners.luau").display().to_string();
    let [first, second] =
        [0..300, 300..600].map(|rotations| tally(&catalogue, &game, rotations, false));
    let mut stored = json!(first);
    stored.as_object_mut().unwrap().remove("further").unwrap();
    let old: Tally = serde_json::from_value(stored).unwrap();
    let merged = |one: &Tally, other: &Tally| {
        let mut tally = one.clone();
        tally.merge(other);
        Sample {
            tally,
            exact: false,
            cut_short_of: None,
            confidence: Confidence::USUAL,
            payoffs: None,
            trainings: Vec::new(),
        }
    };
    let (mixed, new) = (merged(&old, &second), merged(&first, &second));
    assert_eq!(mixed.tally, merged(&second, &old).tally);
    assert_eq!(mixed.share(Measure::SeatPoints(0)), new.share(Measure::SeatPoints(0)));
    assert_eq!((mixed.seat_win_rate(0), mixed.draws_and_shared_wins()), (None, [None; 2]));
    assert!(new.seat_win_rate(0).is_some());
}

/// A game in 100 pays 1,000, so that 500 games see about five of them.
#[test]
fn the_interval_of_a_payoff_holds_the_truth_despite_a_jackpot() {
    let dir = TestDir::new();
    let paid = "pay({ if roll(100) == 1 then 1000 else roll(3) - 2, 0 })";
    dir.write(
        "jackpot.luau",
        format!("return {{ setup = function() return {{}} end, turn = function() {paid} end }}"),
    );
    let holds = |seed: &u32| {
        let found = dir.findings(&format!("run @jackpot.luau --games 500 --seed {seed}"));
        let [low, high] =
            ["low", "high"].map(|end| found["seats"][0]["payoff"][end].as_f64().unwrap());
        (low..=high).contains(&10.0)
    };
    let held = (0..100).filter(holds).count();
    assert!(held >= 95, "{held}");
}

#[test]
fn another_reading_can_overturn_a_verdict_in_any_terms() {
    for (game, says) in [
        ("together", "the table loses most games"),
        ("spy", "`spies` is behind"),
        ("stake", "the first seat is ahead"),
    ] {
        let statement = &run(&format!("{game}.luau --readings"))["readings"]["statements"][0];
        assert_eq!(statement["says"], says);
        assert_eq!(statement["overturned_by"].as_array().unwrap().len(), 1, "{statement}");
    }
}

#[test]
fn each_new_figure_can_be_a_target_and_moves_from_a_baseline() {
    let dir = TestDir::with_sides();
    for (game, metric, truth, rule) in [
        ("together", "win_rate", 4.0 / 9.0, "need = 4"),
        ("spy", "teams.spies.win_rate", 0.3, "odds = 5"),
        ("bears", "factions.bears.share", 23.5 / 36.0, "bonus = 2"),
        ("stake", "second_seat_payoff", -0.5, "fee = 3"),
        ("highest", "scores.margin", 70.0 / 36.0, "sides = 4"),
    ] {
        let target = format!(
            "[[target]]\nmetric = '{metric}'\nmin = {}\nmax = {}\n",
            truth - 0.1,
            truth + 0.1
        );
        let check = |rule: &str, flags: &str| {
            dir.write(
                "s.toml",
                format!("game = '{game}.luau'\ngames = 4000\n[rules]\n{rule}\n{target}"),
            );
            dir.findings(&format!("check @s.toml --baseline @baseline.json{flags}"))["scenarios"][0]
                .take()
        };
        assert_eq!(check("", " --update-baseline")["targets"][0]["outcome"], "pass", "{metric}");
        let changed = check(rule, "");
        assert_ne!(changed["targets"][0]["outcome"], "pass");
        let moved = changed["baseline"][0]["moved"].as_array().unwrap();
        assert!(moved.iter().any(|moved| moved["metric"] == metric), "{moved:?}");
    }
}

#[test]
fn a_record_has_each_seats_team_faction_and_payoff() {
    let dir = TestDir::with_sides();
    let rows = |game: &str| {
        dir.ask(&format!("run @{game}.luau --games 50 --record @{game}.csv")).unwrap();
        let table = dir.read(&format!("{game}.csv"));
        let mut lines = table.lines().map(|line| line.split(','));
        let headings = lines.next().unwrap();
        lines.map(|cells| headings.clone().zip(cells).collect()).collect::<Vec<Value>>()
    };
    for row in rows("spy") {
        let has_won = row["share_1"] != "0.0";
        assert_eq!(row["winners"] == "1", has_won == (row["team_1"] == "spies"), "{row}");
    }
    assert!(rows("bears").iter().all(|row| row["score_1"] != "7" || row["faction_1"] == "bears"));
    let number = |cell: &Value| cell.as_str().unwrap().parse::<f64>().unwrap();
    assert!(rows("stake").iter().all(|row| number(&row["payoff_1"]) == -number(&row["payoff_2"])));
}

/// An interval that was too wide would cover the truth all the more often, and so pass every other test.
#[test]
fn intervals_are_as_wide_as_the_spread_between_seeds() {
    let run =
        |seed| crate::testing::json(&format!("run pig --set goal=20 --games 400 --seed {seed}"));
    let runs = Vec::from_iter((1..=200).map(run));
    for figure in ["/seats/0/share", "/turns/mean"] {
        let each = |end: &'static str| {
            runs.iter().map(move |run| run.pointer(figure).unwrap()[end].as_f64().unwrap())
        };
        let mean = |end| each(end).sum::<f64>() / 200.0;
        let centre = mean("value");
        let deviation =
            (each("value").map(|value| (value - centre).powi(2)).sum::<f64>() / 199.0).sqrt();
        let ratio = (mean("high") - mean("low")) / (2.0 * 1.96 * deviation);
        assert!((0.85..1.15).contains(&ratio), "{figure}: {ratio}");
    }
}
