use proptest::prelude::*;

use super::*;
use crate::catalogue::tests::sampled_agrees_with_enumerated;
use crate::game::{Sampler, Unobserved};
use crate::players::{Decision, Playbook, Strategy};
use crate::testing::{assert_exact, assert_near, assert_says, json, refusal, text};

fn game(changes: &[&str]) -> Boxer {
    Boxer::new(&Boxer::spec().rules(changes).unwrap(), &[])
}

fn position(mine: Totals, theirs: Totals, roll: i32) -> State {
    let corner = |totals| Corner { totals, points: 0 };
    State { mine: corner(mine), theirs: corner(theirs), mover: Seat::FIRST, roll }
}

fn after(game: &Boxer, mut state: State, left: i32) -> State {
    let _ = game.play(&mut state, Left(left), &mut Sampler::new(0), &mut Unobserved);
    state
}

fn scored(changes: &[&str], state: State, left: i32) -> u32 {
    after(&game(changes), state, left).theirs.points
}

#[test]
fn both_points_replace_the_two_single_points() {
    let state = position([1, 1], [3, 4], 5);
    assert_eq!(
        [scored(&[], state, 2), scored(&["both_points=5"], state, 2), scored(&[], state, 3)],
        [2, 5, 0]
    );
}

#[test]
fn a_side_that_was_not_added_to_scores_only_as_a_standing_match() {
    let state = position([3, 0], [3, 9], 5);
    assert_eq!([scored(&[], state, 0), scored(&["standing_match=true"], state, 0)], [0, 1]);
}

#[test]
fn fresh_totals_let_zero_match_zero_but_not_on_the_opening_move() {
    assert_eq!(scored(&["totals=fresh"], position([7, 7], [0, 9], 5), 0), 1);
    assert_eq!(
        scored(&["totals=fresh"], State { roll: 5, ..game(&["totals=fresh"]).start() }, 0),
        0
    );
}

#[test]
fn without_zeros_a_one_still_splits_either_way() {
    let game = game(&["allow_zero=false"]);
    assert_eq!([game.splits(1), game.splits(2), game.splits(5)], [0..=1, 1..=1, 1..=4]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    /// The strategies take short cuts. Here they are worked out in full, by playing every split.
    #[test]
    fn greedy_and_blocker_choose_as_their_descriptions_say(
        mine in [0..16, 0..16], theirs in [0..16, 0..16], roll in 1..=12,
        reading in proptest::sample::subsequence(vec!["totals=fresh", "standing_match=true", "allow_zero=false", "both_points=0"], 0..=4),
    ) {
        let (game, state) = (game(&reading), position(mine, theirs, roll));
        let most = |state: State| game.splits(state.roll).map(|left| after(&game, state, left).theirs.points as i32).max().unwrap();
        for (name, foresight) in [("greedy", 0), ("blocker", 1)] {
            let worth = |left| {
                let next = after(&game, state, left);
                12 * next.theirs.points as i32 - foresight * (1..=12).map(|roll| most(State { roll, ..next })).sum::<i32>()
            };
            let expected = game.splits(roll).max_by_key(|&left| (worth(left), -(2 * left - roll).abs(), left)).unwrap();
            let decision = Decision { game: &game, state: &state, seat: Seat::FIRST, turn: 0, move_buffer: &mut Vec::new() };
            prop_assert_eq!(game.strategy(name, &Settings::default()).choose(decision, &mut Sampler::new(0)), Left(expected));
        }
    }
}

#[test]
fn best_play_with_fresh_totals_has_its_reference_value() {
    assert_exact(&json("solve boxer --set totals=fresh")["seats"][0]["share"], 0.41624800);
    assert_says(&refusal("solve boxer"), "has no bound");
}

#[test]
fn greedy_play_has_its_reference_figures() {
    // The last of each row is the reference's own error in turns.
    for (reading, first, second, unfinished, turns, error) in [
        ("totals=running", 0.3696, 0.6137, 0.0167, 67.5, 0.35),
        ("totals=fresh", 0.42, 0.58, 0.0, 23.20, 0.015),
        ("standing_match=true", 0.734, 0.266, 0.0, 22.02, 0.015),
    ] {
        let found = json(&format!("run boxer --set {reading}"));
        assert_near(&found["seats"][0]["share"], first / (first + second), 0.001);
        assert_near(&found["unfinished_rate"], unfinished, 0.0003);
        assert_near(&found["turns"]["mean"], turns, error);
        assert_eq!(found["draws"], 0, "overlong games are never draws");
    }
    assert_says(&text("run boxer --games 50k"), "unfinished after 1,000 turns");
}

#[test]
fn it_samples_what_it_enumerates() {
    sampled_agrees_with_enumerated("boxer --set totals=fresh --set target=3");
    sampled_agrees_with_enumerated(
        "boxer --set totals=fresh --set target=3 --set allow_zero=false --set sides=6",
    );
}
