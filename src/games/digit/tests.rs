use super::*;
use crate::catalogue::tests::sampled_agrees_with_enumerated;
use crate::game::{Sampler, Unobserved};
use crate::testing::{assert_exact, assert_near, assert_says, json, text};

fn after(changes: &[&str], numbers: &[u8]) -> (Digit, State) {
    let game = Digit::new(&Digit::spec().rules(changes).unwrap(), &[]);
    let mut state = game.start();
    for &number in numbers {
        assert!(legal(&game, &state).contains(&number), "{number} is not legal");
        let _ = game.play(&mut state, Number(number), &mut Sampler::new(0), &mut Unobserved);
    }
    (game, state)
}

fn legal(game: &Digit, state: &State) -> Vec<u8> {
    let mut moves = Vec::new();
    game.moves(state, Seat::FIRST, &mut moves);
    moves.into_iter().map(|number| number.0).collect()
}

fn legal_after(changes: &[&str], numbers: &[u8]) -> Vec<u8> {
    let (game, state) = after(changes, numbers);
    legal(&game, &state)
}

#[test]
fn the_third_number_is_the_sum_or_the_difference() {
    assert_eq!(legal_after(&[], &[13, 50, 16, 20]), [29]);
    assert_eq!(legal_after(&[], &[16, 50, 37, 20]), [53, 21]);
    assert_eq!(legal_after(&["sequence=shared"], &[16, 37]), [53, 21]);
}

#[test]
fn a_number_is_legal_exactly_when_its_block_can_be_finished() {
    let finishes = |first: i32, second: i32| first + second <= 99 || second - first >= 10;
    let openers: Vec<u8> =
        (10..100).filter(|&first| (10..100).any(|second| finishes(first.into(), second))).collect();
    assert_eq!(legal_after(&[], &[]), openers);
    for first in openers {
        let seconds: Vec<u8> =
            (10..100).filter(|&second| finishes(first.into(), second.into())).collect();
        assert_eq!(legal_after(&["sequence=shared"], &[first]), seconds);
    }
}

#[test]
fn each_reading_scores_the_same_numbers_in_its_own_way() {
    let scores = |reading| after(&[reading], &[24, 81, 33]).1.scores;
    assert_eq!(
        ["scoring=round", "scoring=speaker", "scoring=either"].map(scores),
        [[3, 0], [3, 0], [5, 0]]
    );
    let scores = |reading| after(&[reading], &[21, 84, 33]).1.scores;
    assert_eq!(
        ["scoring=round", "scoring=speaker", "scoring=either"].map(scores),
        [[1, 2], [1, 2], [1, 4]]
    );
}

#[test]
fn a_round_is_finished_before_the_target_counts() {
    let next = |changes: &[&str], numbers: &[u8]| {
        let (game, state) = after(changes, numbers);
        game.next(&state)
    };
    assert_eq!(next(&["target=1"], &[33]), Next::Choice(Seat(1)));
    assert_eq!(next(&["target=1"], &[33, 33]), Next::Over(Outcome::draw(2)));
    assert_eq!(next(&["target=1"], &[33, 14]), Next::Over(Outcome::win(Seat(1))));
    assert_eq!(
        next(&["target=1", "scoring=speaker"], &[33]),
        Next::Over(Outcome::win(Seat::FIRST))
    );
}

#[test]
fn positions_with_one_key_have_moves_that_lead_to_one_key() {
    for reading in ["scoring=round", "scoring=speaker", "scoring=either", "sequence=shared"] {
        let (game, mut chance) = (after(&[reading], &[]).0, Sampler::new(1));
        let (mut state, mut known) = (game.start(), std::collections::HashMap::new());
        for _ in 0..60_000 {
            let follow = |number| {
                let mut next = state;
                let _ = game.play(&mut next, Number(number), &mut Sampler::new(0), &mut Unobserved);
                next
            };
            let nexts: Vec<State> = legal(&game, &state).into_iter().map(follow).collect();
            let effects: Vec<_> = nexts.iter().map(|next| (next.scores, game.key(next))).collect();
            assert_eq!(
                *known.entry(game.key(&state)).or_insert(effects.clone()),
                effects,
                "{reading}"
            );
            state = State { scores: [0; 2], ..chance.pick(&nexts) };
        }
    }
}

#[test]
fn best_play_is_a_draw() {
    // `scenarios/digit.toml` has this as a target for the full game.
    assert_exact(&json("solve digit --set target=6")["draw_rate"], 1.0);
}

#[test]
fn random_play_has_its_reference_figures() {
    let found = json("run digit -p random --games 500k");
    assert_near(&found["seats"][0]["share"], 0.4974 + 0.0050 / 2.0, 0.001);
    assert_near(&found["draw_rate"], 0.0050, 0.0002);
    assert_near(&found["turns"]["mean"], 24.74, 0.015);
}

#[test]
fn two_greedy_players_give_one_distinct_game_with_no_interval() {
    let found = json("run digit -p greedy --games 1M");
    assert_eq!(
        (&found["games"], &found["turns"]["mean"]["low"]),
        (&1.into(), &found["turns"]["mean"]["high"])
    );
    assert_says(&text("run digit -p greedy"), "one distinct game");
}

#[test]
fn it_samples_what_it_enumerates() {
    for reading in ["scoring=round", "scoring=speaker", "sequence=shared"] {
        sampled_agrees_with_enumerated(&format!(
            "digit --set target=4 --set max_turns=30 --set {reading}"
        ));
    }
}
