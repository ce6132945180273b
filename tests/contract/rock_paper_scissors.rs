//! Rock, paper, scissors: both seats choose at once.

use playtest::custom::{Declaration, Next, Options, Rules, Step};

use crate::{ask, assert_conforms, assert_near};

/// Each beats the one before it.
const SIGNS: [&str; 3] = ["rock", "paper", "scissors"];

struct RockPaperScissors;

impl Rules for RockPaperScissors {
    /// The winners, once the signs are shown.
    type State = Option<Vec<usize>>;
    type Move = &'static str;

    fn declare() -> Declaration {
        Declaration::new("rps", "Rock, paper, scissors", 2)
            .simultaneous_moves()
            .strategy("rock", "Always rock")
    }

    fn new(_: &Options) -> Self {
        Self
    }

    fn start(&self) -> Self::State {
        None
    }

    fn next(&self, winners: &Self::State) -> Next {
        winners.clone().map_or(Next::Simultaneous(vec![0, 1]), Next::Over)
    }

    fn moves(&self, _: &Self::State, moves: &mut Vec<&'static str>) {
        moves.extend(SIGNS);
    }

    fn play(&self, _: &mut Self::State, _: Option<&'static str>, _: &mut Step) {
        unreachable!("nobody moves alone")
    }

    fn play_together(
        &self,
        winners: &mut Self::State,
        chosen: &[(usize, &'static str)],
        _: &mut Step,
    ) {
        let place = |seat: usize| SIGNS.iter().position(|&sign| sign == chosen[seat].1).unwrap();
        let is_unbeaten = |&seat: &usize| place(1 - seat) != (place(seat) + 1) % 3;
        *winners = Some((0..2).filter(is_unbeaten).collect());
    }
}

#[test]
fn uniform_play_is_even_and_draws_a_third() {
    let run = ask::<RockPaperScissors>("run rps -p random --games 50k").unwrap();
    assert_near(&run["seats"][0]["share"], 0.5, 0.01);
    assert_near(&run["draw_rate"], 1.0 / 3.0, 0.01);
    assert_conforms::<RockPaperScissors>("rps");
}

#[test]
fn a_search_in_either_seat_cannot_see_the_other_sign_but_learns_a_habit() {
    for (players, search) in
        [("-p mcts:iterations=30 -p OTHER", 0), ("-p OTHER -p mcts:iterations=30", 1)]
    {
        for (other, share) in [("random", 0.5), ("rock", 1.0)] {
            let players = players.replace("OTHER", other);
            let run =
                ask::<RockPaperScissors>(&format!("run rps {players} --fixed-seats --games 2000"))
                    .unwrap();
            assert_near(&run["seats"][search]["share"], share, 0.05);
        }
    }
}

#[test]
fn best_play_is_uniform_and_the_best_reply_to_rock_always_wins() {
    let solved = ask::<RockPaperScissors>("solve rps").unwrap();
    assert_near(&solved["seats"][0]["share"], 0.5, 1e-6);
    assert_near(&solved["draw_rate"], 1.0 / 3.0, 1e-6);
    assert_near(
        &ask::<RockPaperScissors>("solve rps -p rock").unwrap()["exploitability"],
        0.5,
        1e-9,
    );
    let run = ask::<RockPaperScissors>("run rps -p exploit -p rock --games 100").unwrap();
    assert_eq!(run["players"][0]["share"]["value"], 1.0);
}
