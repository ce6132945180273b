use crate::testing::{assert_exact, assert_says, json, refusal, text, value};

#[test]
fn chutes_and_ladders_has_its_published_length_and_edge() {
    assert_exact(&json("solve ladders --set players=1")["turns"]["mean"], 39.225122);
    assert_exact(&json("solve ladders")["seats"][0]["share"], 0.507912);
}

#[test]
fn nim_is_lost_exactly_at_multiples_of_four() {
    for heap in 1..=13 {
        let share = if heap % 4 == 0 { 0.0 } else { 1.0 };
        assert_exact(&json(&format!("solve nim --set heap={heap}"))["seats"][0]["share"], share);
    }
}

#[test]
fn endless_play_is_a_draw_with_no_mean_length() {
    let found = json("solve nim --set passing=true");
    assert_exact(&found["seats"][0]["share"], 0.5);
    assert_exact(&found["endless_rate"], 1.0);
    assert!(found["turns"]["mean"].is_null());
    assert_says(&text("solve nim --set passing=true"), "play goes on for ever");
}

#[test]
fn a_winner_who_could_stall_for_ever_makes_progress() {
    let found = json("solve nim --set passing=true -p exploit -p take --fixed-seats");
    assert_exact(&found["seats"][0]["share"], 1.0);
    assert_exact(&found["unfinished_rate"], 0.0);
}

#[test]
fn the_best_reply_does_at_least_as_well_as_best_play() {
    let share = |player: &str| {
        value(
            &json(&format!("solve nim --set heap=8 -p {player} -p random --fixed-seats"))["players"]
                [0]["share"],
        )
    };
    // After taking 1, a random mover must find 3 of 7, and later the one right reply again.
    assert!((share("exploit") - 8.0 / 9.0).abs() < 1e-9);
    assert!(share("optimal") <= share("exploit"));
}

#[test]
fn a_cap_that_changes_the_answer_is_played_for() {
    // A heap of 9 is won on turn 5. With 4 turns, the loser holds out.
    assert_exact(&json("solve nim --set heap=9 --set max_turns=5")["seats"][0]["share"], 1.0);
    assert_exact(&json("solve nim --set heap=9 --set max_turns=4")["unfinished_rate"], 1.0);
}

#[test]
fn what_cannot_be_solved_is_refused_with_a_way_forward() {
    for (command, why) in [
        ("darts", "cannot see everything"),
        ("darts --set covered=false", "chance that cannot be listed"),
        ("wager --set players=3", "one or two seats"),
        ("accumulation --set max_red=1000 --set max_amber=1000", "--memory"),
        ("accumulation -p random --memory 5MB", "--memory"),
    ] {
        let refusal = refusal(&format!("solve {command}"));
        assert_says(&refusal, why);
        assert_says(&refusal, "`playtest run ");
    }
}

/// The best reply to best play, which the search finds, can gain nothing.
#[test]
fn the_backward_induction_agrees_with_the_search_on_any_number_of_threads_mirrored_or_not() {
    // The richest start lies in no layer.
    for change in ["second_start_cash=1", "second_start_cash=26", "buys_per_turn=5"] {
        for opponent in ["optimal", "optimal:ban=red"] {
            let solve = |player: &str, threads: u32| {
                json(&format!(
                    "solve accumulation -p {player} -p {opponent} --set green_cost=5 --set red_cost=2 --set amber_cost=2 --set {change} --threads {threads}"
                ))
            };
            let induction = solve("optimal", 1);
            assert_eq!(induction, solve("optimal", 5));
            assert_exact(
                &solve("exploit", 2)["seats"][0]["share"],
                value(&induction["seats"][0]["share"]),
            );
        }
    }
}
