//! Games whose views do not tell a seat enough for the solver to be right.

use playtest::custom::{Declaration, Next, Options, Rules, Step};

use crate::{ask, assert_near};

/// The first seat picks a number, and then the `GUESSER` wins by naming it. No view shows the
/// number. If it `LEAKS`, the list of moves does.
struct Guess<const GUESSER: usize, const LEAKS: bool>;

impl<const GUESSER: usize, const LEAKS: bool> Rules for Guess<GUESSER, LEAKS> {
    type State = Vec<u32>;
    type Move = u32;

    fn declare() -> Declaration {
        Declaration::new("guess", "Name a hidden number", 2).hidden_information()
    }

    fn new(_: &Options) -> Self {
        Self
    }

    fn start(&self) -> Vec<u32> {
        Vec::new()
    }

    fn next(&self, picks: &Vec<u32>) -> Next {
        match picks[..] {
            [] => Next::Choice(0),
            [_] => Next::Choice(GUESSER),
            [hidden, guess, ..] => Next::Over(vec![GUESSER ^ usize::from(hidden != guess)]),
        }
    }

    fn moves(&self, picks: &Vec<u32>, moves: &mut Vec<u32>) {
        moves.extend(if LEAKS && picks[..] == [2] { [2, 1] } else { [1, 2] });
    }

    fn play(&self, picks: &mut Vec<u32>, chosen: Option<u32>, step: &mut Step) {
        picks.extend(chosen);
        step.end_turn();
    }

    fn hide(&self, picks: &mut Vec<u32>, _: usize) {
        picks.fill(0);
    }

    fn determinize(&self, picks: &mut Vec<u32>, _: usize, step: &mut Step) {
        picks.fill_with(|| step.roll(2));
    }
}

#[test]
fn a_seat_that_forgets_its_own_move_has_exact_figures_and_no_best_play() {
    assert!(ask::<Guess<0, false>>("solve guess").unwrap_err().contains("should remember"));
    let uniform = ask::<Guess<0, false>>("solve guess -p random").unwrap();
    assert_near(&uniform["seats"][0]["share"], 0.5, 1e-9);
    assert!(uniform.get("exploitability").is_none());
}

#[test]
fn moves_that_tell_more_than_the_view_are_refused() {
    assert!(ask::<Guess<1, true>>("solve guess").unwrap_err().contains("different lists of moves"));
    assert_near(&ask::<Guess<1, false>>("solve guess").unwrap()["seats"][0]["share"], 0.5, 1e-6);
}
