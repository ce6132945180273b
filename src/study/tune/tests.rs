use proptest::prelude::*;

use crate::catalogue::Axis;
use crate::engine::Seed;
use crate::game::Value;
use crate::lab::search::grid::search;
use crate::lab::search::space::{GridPoint, Space};
use crate::lab::{Effort, Sampling};
use crate::stats::{Confidence, Estimate};
use crate::testing::{
    TestDir, answer, assert_exact, assert_near, assert_says, json, refusal, seeded, text, try_ask,
    value,
};

const SAMPLING: Sampling = Sampling {
    effort: Effort::Usual,
    seed: Seed::USUAL,
    confidence: Confidence::USUAL,
    steers: false,
    scores: false,
    trains_twice: false,
};

fn space(axes: usize, today: u32) -> Space {
    let axis =
        |axis: usize| Axis { key: axis.to_string(), values: (0..100).map(Value::Whole).collect() };
    Space::new((0..axes).map(axis).collect(), |_| Value::Whole(today)).unwrap()
}

proptest! {
    #![proptest_config(seeded(20))]

    /// One point in a hundred million is the answer.
    #[test]
    fn the_nearest_corner_of_a_small_box_is_found_in_a_huge_space(corner in proptest::collection::vec(25..90usize, 4)) {
        let miss = |point: &GridPoint| {
            let outside = point.iter().zip(&corner).map(|(&at, &low)| low.saturating_sub(at) + at.saturating_sub(low + 5));
            Estimate::exact(outside.sum::<usize>() as f64)
        };
        let found = search(&space(4, 20), 300, 1, SAMPLING, &mut |points, _, _| Ok(points.iter().map(miss).collect())).unwrap();
        prop_assert_eq!(&found.finalists[0], &corner);
    }
}

#[test]
fn hopeless_candidates_get_few_games() {
    let mut games = [0; 100];
    let found = search(&space(1, 0), 200, 1_000_000, SAMPLING, &mut |points, sampling, _| {
        let Effort::Games(played) = sampling.effort else { unreachable!() };
        let miss = |point: &GridPoint| {
            games[point[0]] += played;
            let value = point[0].abs_diff(70) as f64 + 1.0;
            let arm = 300.0 / (played as f64).sqrt();
            Estimate { value, low: (value - arm).max(0.0), high: value + arm }
        };
        Ok(points.iter().map(miss).collect())
    });
    assert_eq!(found.unwrap().finalists[0], [70]);
    let hopeless: u64 = games[..60].iter().chain(&games[80..]).sum();
    assert!(games[70] > 250_000 && hopeless / 80 < 40_000, "{games:?}");
}

#[test]
fn the_search_gives_a_candidate_no_more_games_than_a_finalist() {
    for most in [7, 50, 699, 5000] {
        let mut games = [0; 100];
        search(&space(1, 0), 20, most, SAMPLING, &mut |points, sampling, _| {
            let Effort::Games(played) = sampling.effort else { unreachable!() };
            points.iter().for_each(|point| games[point[0]] += played);
            Ok(vec![Estimate { value: 1.0, low: 0.0, high: 2.0 }; points.len()])
        })
        .unwrap();
        assert!((1..=most).contains(games.iter().max().unwrap()), "{most}: {games:?}");
    }
}

#[test]
#[ignore = "slow"]
fn the_smallest_change_is_the_one_that_solving_every_candidate_gives() {
    // Nobody can afford the charm, which leaves a quarter of the positions.
    let share = |head_start: u32| {
        value(
            &json(&format!("solve planted --set price=56 --set head_start={head_start}"))["seats"]
                [0]["share"],
        )
    };
    let nearest =
        (0..20).rev().find(|&head_start| (0.45..=0.55).contains(&share(head_start))).unwrap();
    let tuned = try_ask("tune planted --set price=56 --set head_start=20 --vary head_start=0..25 --target first_seat_share=45%..55% --games 2k").unwrap();
    let best = &tuned.json()["candidates"][0];
    assert_eq!(
        (&tuned.json()["level"], &best["changes"]["head_start"]),
        (&"best".into(), &nearest.into())
    );
    assert_exact(&best["targets"][0], share(nearest));
    assert!(
        tuned.to_text().ends_with(&format!("\n[rules]\nhead_start = {nearest}\nprice = 56\n")),
        "{}",
        tuned.to_text()
    );
}

#[test]
fn the_block_that_is_pasted_passes_the_same_target() {
    let tuned = text(
        "tune accumulation -p saver --set green_cost=10 --vary second_start_cash=0..9 --vary first_start_cash=0..3 --target first_seat_share=46%..54% --games 100k",
    );
    let dir = TestDir::new();
    let block = &tuned[tuned.find("[rules]").unwrap()..];
    assert_says(block, "green_cost = 10");
    dir.write("tuned.toml", format!("game = 'accumulation'\nplayers = 'saver'\n{block}[[target]]\nmetric = 'first_seat_share'\nmin = 0.46\nmax = 0.54\n"));
    assert_eq!(dir.ask("check @tuned.toml").unwrap().exit_code(), 0);
}

#[test]
fn when_nothing_meets_the_targets_the_nearest_is_shown() {
    let tuned = try_ask("tune planted --set price=56 --set head_start=25 --vary head_start=20..24 --target first_seat_share=48%..52%").unwrap();
    assert_eq!(tuned.json()["met"], false);
    assert_says(
        &tuned.to_text(),
        "Nothing in these ranges meets every target under best play, and it is nearest with head start at 20 (with the charm at 56",
    );
    assert_says(
        &text("tune planted --vary head_start=0..9 --target draw_rate=..1%"),
        "Today's rules already meet every target",
    );
}

#[test]
fn a_coin_toss_is_fair_and_is_warned_of() {
    let tuned = text(
        "tune planted --set head_start=20 --vary flaw=none,skill --target first_seat_share=49%..51% --games 100k",
    );
    assert_says(&tuned, "every target under best play with flaw set to “skill”");
    assert_says(&tuned, "the reward for skill from");
}

#[test]
fn simple_players_adapt_to_each_candidate() {
    // With a three-sided die, a pot of 20 is seldom reached.
    let tuned = json(
        "tune pig --level simple --set goal=40 --vary sides=3,6 --target events.bust=5.. --games 20k",
    );
    let player = |candidate: &serde_json::Value| candidate["result"]["players"][0]["name"].clone();
    assert_eq!(tuned["candidates"][0]["changes"]["sides"], 3);
    assert_eq!(player(&tuned["candidates"][0]), "hold:at=10");
    assert_ne!(player(&tuned["today"]), "hold:at=10");
}

#[test]
fn pigs_hold_is_tuned_to_the_solvers_optimum() {
    let exact = |at: u64| {
        value(
            &json(&format!("solve pig --set goal=50 -p hold:at={at} -p hold:at=15"))["players"][0]
                ["share"],
        )
    };
    let optimum = (15..=32).max_by(|&a, &b| exact(a).total_cmp(&exact(b))).unwrap();
    let tuned = json(
        "tune pig --set goal=50 --strategy hold:at=5 --vary at=1..50 -p hold:at=15 --games 1M",
    );
    assert_eq!(tuned["candidates"][0]["changes"]["at"], optimum);
    assert_near(&tuned["candidates"][0]["share"], exact(optimum), 0.0);
}

#[test]
fn a_best_value_at_the_end_of_its_range_is_pointed_out() {
    let tuned =
        |range: &str| text(&format!("tune pig --strategy hold --vary at={range} --games 5000"));
    assert_says(&tuned("2..8:3"), "`at=8` is the highest value tried");
    assert_says(&tuned("50..90:20"), "`at=50` is the lowest value tried");
    assert!(!tuned("2,21,90").contains("value tried"));
}

#[test]
fn a_strategy_against_its_own_twin_has_an_even_share() {
    assert_exact(
        &json("tune pig --strategy hold --vary at=19..21 --games 1000")["today"]["share"],
        0.5,
    );
}

#[test]
fn a_bad_question_names_its_fix() {
    for (question, fix) in [
        ("pig --vary goal=50..60", "--target first_seat_share=48%..52%"),
        ("pig --vary goal=50..60 --target first_seat_share=48..52", "for 48%, write"),
        ("pig --vary goal=50..60 --target first_seat_share=0.5", "write it as 48%..52%"),
        ("pig --vary goal=50..60 --target first_seat_share=0.6..0.4", "with the least the lower"),
        ("pig --vary goal=50..60 --target turns.meen=5..", "did you mean `turns.mean`?"),
        ("pig --vary at=5..9 --target turns.mean=5..", "add `--strategy NAME`"),
        ("pig --vary goal=5..9 --strategy hold", "did you mean `at`?"),
        ("pig --vary goal=5,6 --vary goal=7,8 --target turns.mean=5..", "varied twice"),
        (
            "boxer --vary target=5..9 --target turns.mean=..9 --level best",
            "`--level simple` gives an estimate",
        ),
    ] {
        assert_says(&refusal(&format!("tune {question}")), fix);
    }
}

fn tune_sides(arguments: &str) -> serde_json::Value {
    let level = if arguments.contains("--strategy") { "" } else { " --training off" };
    TestDir::with_sides().findings(&format!("tune @{arguments} --games 4000{level}"))
}

#[test]
fn rules_are_tuned_in_the_terms_of_the_game() {
    for (arguments, key, best) in [
        ("together.luau --vary need=1..6 --target win_rate=20%..30%", "need", 4),
        ("spy.luau --vary odds=0..10 --target teams.spies.win_rate=55%..65%", "odds", 6),
        ("bears.luau --vary bonus=0..5 --target faction_unfairness=..5%", "bonus", 0),
        ("stake.luau --vary fee=0..7 --target first_seat_payoff=-0.6..-0.4 -p cautious", "fee", 5),
        ("highest.luau --vary sides=1..9 --target scores.mean=1.8..2.2", "sides", 3),
    ] {
        let found = tune_sides(arguments);
        assert_eq!(found["met"], true, "{arguments}");
        assert_eq!(found["candidates"][0]["changes"][key], best, "{arguments}");
    }
}

/// Today a table of two wins 44% and one of four 20%. With `need=2`, they win 69% and 48%.
#[test]
fn a_target_is_held_at_every_number_of_players() {
    let tune = "together.luau --vary need=1..6 --target win_rate=40%..75%";
    assert_says(&answer(&tune_sides(tune)), "Today's rules already meet");
    let found = tune_sides(&format!("{tune} --across players=2..4"));
    let best = &found["candidates"][0];
    assert_eq!((&found["met"], &best["changes"]["need"]), (&true.into(), &2.into()));
    for (table, players) in best["across"].as_array().unwrap().iter().zip(2..=4) {
        assert_eq!(table["changes"]["players"], players);
        assert_near(&table["targets"][0], (5.0f64 / 6.0).powi(players), 0.0);
    }
    // Alone, a player then wins 83%.
    assert_eq!(tune_sides(&format!("{tune} --across players"))["met"], false);
}

#[test]
fn a_scenario_can_hold_a_target_across_player_counts_where_its_seat_exists() {
    let dir = TestDir::with_sides();
    let study =
        "kind = 'tune'\nvary = { sides = '1..9' }\ntargets = { third_seat_win_rate = '..5%' }";
    dir.write(
        "s.toml",
        format!("game = 'highest.luau'\ngames = 2000\n[[study]]\n{study}\nacross = 'players'\ntraining = 'off'"),
    );
    dir.ask("report @s.toml --out @out").unwrap();
    let report: serde_json::Value = serde_json::from_str(&dir.read("out/s/findings.json")).unwrap();
    assert_eq!(report["studies"][0]["findings"]["met"], true);
    assert_eq!(report["studies"][0]["findings"]["candidates"][0]["changes"]["sides"], 1);
}

#[test]
fn a_strategy_is_tuned_for_its_payoff() {
    let found = tune_sides("stake.luau --set fee=5 --strategy cautious --vary limit=4..9");
    assert_eq!(found["candidates"][0]["player"], "cautious:limit=5");
    assert_near(&found["candidates"][0]["payoff"], 0.25, 0.0);
}

#[test]
fn a_target_that_nothing_could_meet_or_miss_is_refused() {
    let dir = TestDir::with_sides();
    for (arguments, says) in [
        (
            "spy.luau --vary odds=1..9 --target scores.mean=1..2 --level simple --games 200",
            "no `scores.mean`",
        ),
        ("spy.luau --vary odds=1..9 --target win_rate=..50%", "has no metric"),
        ("highest.luau --vary sides=1..9 --target third_seat_share=..50%", "a table of 2 has no"),
        (
            "highest.luau --vary players=2..4 --target unfairness=..5% --across players",
            "both varied",
        ),
        ("highest.luau --vary sides=1..9 --target unfairness=..5% --across shift", "name a few"),
    ] {
        assert_says(&dir.refusal(&format!("tune @{arguments}")), says);
    }
}

/// The first seat wins 70% of the games on a short track. On the others the seats are even, but on the
/// track of 2 four games in ten never end.
const TRACKS: &str =
    "return { max_turns = 3, options = { track = { default = 1, min = 1, max = 3 } },
    setup = function() return { is_stuck = rules.track == 2 and roll(10) <= 4 } end,
    moves = function() return { 'go', 'run' } end,
    play = function(state)
        if state.is_stuck then return end_turn() end
        win(if roll(10) <= (if rules.track == 1 then 7 else 5) then 1 else 2)
    end }";

#[test]
fn rules_that_stop_games_from_ending_are_left_out_unless_a_target_allows_them() {
    let dir = TestDir::new();
    dir.write("g.luau", TRACKS);
    for level in ["simple", "best"] {
        let tune = |more: &str| {
            let fair = "--target first_seat_share=45%..55% --games 4000";
            dir.findings(&format!("tune @g.luau --level {level} {fair} --vary track={more}"))
        };
        let tuned = tune("1..3");
        assert_eq!(
            (&tuned["met"], &tuned["candidates"][0]["changes"]["track"]),
            (&true.into(), &3.into())
        );
        assert_eq!(tuned["stalling"]["changes"]["track"], 2);
        assert_says(&answer(&tuned), "stop games from ending were left out, such as track=2");
        assert_eq!(tune("1..2")["met"], false);
        let allowed = tune("1..3 --target unfinished_rate=..50%");
        assert_eq!(allowed["candidates"][0]["changes"]["track"], 2);
    }
}

/// With a bonus of 1, the bears have 47/72 of the wins against either of the others.
#[test]
fn factions_and_their_matchups_are_targets() {
    for target in
        ["factions.share=46%..54%", "worst_matchup=43%..", "factions.owls.against.bears=43%.."]
    {
        let tuned = tune_sides(&format!("bears.luau --vary bonus=0..3 --target {target}"));
        assert_eq!(
            (&tuned["met"], &tuned["candidates"][0]["changes"]["bonus"]),
            (&true.into(), &0.into())
        );
        let (goals, today) =
            if target.starts_with("factions.share") { (3, 47.0 / 72.0) } else { (1, 25.0 / 72.0) };
        assert_eq!(tuned["targets"].as_array().unwrap().len(), goals);
        assert_near(&tuned["today"]["targets"][0], today, 0.0);
    }
}

#[test]
fn a_scenario_holds_every_faction_and_any_matchup_to_a_target() {
    let dir = TestDir::with_sides();
    let checked = |kind: &str, metric: &str| {
        let target =
            format!("[[target]]\nstudy = '{kind}'\nmetric = '{metric}'\nmin = 0.4\nmax = 0.6");
        dir.write("s.toml", format!("game = 'bears.luau'\n[[study]]\nkind = '{kind}'\n{target}"));
        dir.findings("check @s.toml")["scenarios"][0]["targets"].take()
    };
    let shares = checked("solve", "factions.share");
    let outcomes =
        shares.as_array().unwrap().iter().map(|target| target["outcome"].as_str().unwrap());
    assert_eq!(Vec::from_iter(outcomes), ["fail", "pass", "pass"]);
    for (metric, truth, outcome) in [
        ("worst_matchup", 25.0 / 72.0, "fail"),
        ("factions.bears.against.foxes", 47.0 / 72.0, "fail"),
        ("factions.foxes.against.owls", 0.5, "pass"),
    ] {
        assert_exact(&checked("solve", metric)[0]["estimate"], truth);
        let sampled = &checked("run", metric)[0];
        assert_near(&sampled["estimate"], truth, 0.0);
        assert_eq!(sampled["outcome"], outcome);
    }
}
