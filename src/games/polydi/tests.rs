use super::*;
use crate::game::{Sampler, Tracer, Unobserved};
use crate::testing::{assert_near, assert_says, json, refusal, text};

const PLUS: u8 = 10;
const MINUS: u8 = 11;
const POLYDI: u8 = 12;

fn game(changes: &[&str]) -> Polydi {
    Polydi::new(&Polydi::spec().rules(changes).unwrap(), &[])
}

/// The state after these turns, each given as the faces rolled in it.
fn after(changes: &[&str], turns: &[&[u8]]) -> State {
    let game = game(changes);
    let mut state = game.start();
    for faces in turns {
        let draws: Vec<u8> = faces.iter().map(|face| face - 1).collect();
        let mut dice = Tracer::new(&draws);
        let _ = game.advance(&mut state, &mut dice, &mut Unobserved);
        assert_eq!(dice.wanted, None, "the turn {faces:?} goes on");
    }
    state
}

#[test]
fn the_highest_scores_its_margin_over_the_second() {
    // The rule text's own example.
    assert_eq!(after(&["players=4"], &[&[6], &[7], &[2], &[8]]).points, [0, 0, 0, 1, 0, 0]);
}

#[test]
fn a_minus_cages_a_die_and_keeps_the_bonus_and_a_plus_frees_one() {
    let state = after(&[], &[&[PLUS, MINUS, MINUS, PLUS, 4]]);
    assert_eq!((state.results[0], state.dice[0], state.cage), (6, 4, 1));
}

#[test]
fn the_symbol_takes_one_from_every_other_player_and_one_from_the_cage() {
    let state = after(&["players=3"], &[&[MINUS, MINUS, 1], &[POLYDI, 1]]);
    assert_eq!((&state.dice[..3], state.cage), (&[2, 8, 4][..], 1));
}

#[test]
fn only_those_tied_for_highest_roll_again_and_only_those_turns_count() {
    let state = after(&["players=3"], &[&[PLUS, 7], &[7], &[8], &[1], &[3]]);
    assert_eq!((&state.points[..3], state.lead), (&[0, 0, 2][..], Seat(1)));
}

#[test]
fn the_result_of_a_player_who_is_out_is_void() {
    let state = after(&["players=3", "dice=2"], &[&[MINUS, 9], &[2], &[POLYDI, 3]]);
    assert_eq!(state.points[..3], [0, 0, 1]);
}

#[test]
fn if_none_of_the_tied_is_left_nobody_scores() {
    let state = after(&["players=4", "dice=1"], &[&[5], &[5], &[1], &[1], &[MINUS], &[MINUS]]);
    assert_eq!((state.points, state.lead), ([0; 6], Seat(2)));
}

#[test]
fn a_duel_takes_the_cage_and_a_die_from_each_and_the_lead_goes_on() {
    let turns: &[&[u8]] = &[&[9], &[MINUS, 1]];
    let state = after(&["duel_points=8"], turns);
    assert_eq!(
        (&state.dice[..2], state.cage, state.points, state.lead),
        (&[7, 3][..], 0, [0; 6], Seat(1))
    );
    assert_eq!(after(&["duel_points=8", "lead=fixed"], turns).lead, Seat::FIRST);
    assert_eq!(after(&["duel_points=8", "dice_to_win=7"], turns).matches[0], 1);
    assert_eq!(after(&["duel_points=8", "dice_to_win=8"], turns).matches[0], 0);
}

#[test]
fn the_last_with_dice_wins_the_match_at_once_and_the_next_seat_leads_the_next() {
    let state = after(&["dice=1"], &[&[POLYDI]]);
    assert_eq!((state.matches[0], state.lead, state.winner), (1, Seat(1), None));
    assert_eq!(after(&["dice=1", "play=match"], &[&[MINUS]]).winner, Some(Seat(1)));
}

#[test]
fn no_die_is_ever_lost_or_made() {
    for players in 2..=6 {
        let (game, mut chance) = (
            game(&[&format!("players={players}"), "matches_to_win=100"]),
            Sampler::new(players.into()),
        );
        let mut state = game.start();
        for _ in 0..5000 {
            let _ = game.advance(&mut state, &mut chance, &mut Unobserved);
            assert_eq!(state.dice.iter().sum::<u32>() + state.cage, 5 * players);
            assert!(
                Seat::all(6)
                    .all(|seat| state.still_in.contains(seat) == (state.dice[seat.index()] > 0))
            );
        }
    }
}

#[test]
fn it_has_its_reference_figures() {
    // The last of each row is the reference's own error in turns.
    for (rules, shares, turns, error) in [
        ("--set play=duel", &[0.5, 0.5][..], 22.30, 0.02),
        ("", &[0.5, 0.5], 317.7, 0.35),
        ("--set players=3 --set dice=3 --set play=match", &[0.332, 0.334, 0.335], 63.5, 0.15),
    ] {
        let found = json(&format!("run polydi {rules}"));
        assert_near(&found["turns"]["mean"], turns, error);
        for (seat, &share) in shares.iter().enumerate() {
            assert_near(&found["seats"][seat]["share"], share, 0.0015);
        }
    }
}

#[test]
fn studies_of_strategy_say_that_there_are_no_decisions() {
    for command in ["tournament polydi", "run polydi -p random -p mcts --games 100", "games polydi"]
    {
        assert_says(&text(command), "no decisions");
    }
    assert_says(&refusal("solve polydi"), "`playtest run polydi` gives an estimate");
}
