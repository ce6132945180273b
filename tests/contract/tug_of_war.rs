//! A tug of war: two teams of two.

use playtest::custom::{Declaration, Next, Options, Rules, Step};

use crate::{ask, assert_conforms, assert_near};

/// Each seat rolls a die, and the higher total of a team wins. The odd seats win a tie.
struct TugOfWar;

impl Rules for TugOfWar {
    /// The rolls so far.
    type State = Vec<u32>;
    type Move = u8;

    fn declare() -> Declaration {
        Declaration::new("tug", "Pull together", 4).teams(&[("odd", &[0, 2]), ("even", &[1, 3])])
    }

    fn new(_: &Options) -> Self {
        Self
    }

    fn start(&self) -> Vec<u32> {
        Vec::new()
    }

    fn next(&self, rolls: &Vec<u32>) -> Next {
        match rolls[..] {
            [a, b, c, d] => Next::Over(if a + c >= b + d { vec![0, 2] } else { vec![1, 3] }),
            _ => Next::Automatic,
        }
    }

    fn moves(&self, _: &Vec<u32>, _: &mut Vec<u8>) {}

    fn play(&self, rolls: &mut Vec<u32>, _: Option<u8>, step: &mut Step) {
        rolls.push(step.roll(6));
        step.end_turn();
    }

    fn score(&self, rolls: &Vec<u32>, seat: usize) -> Option<f64> {
        Some(rolls.get(seat).copied().unwrap_or(0).into())
    }
}

/// Two pairs of dice tie in 146 ways of 1,296.
#[test]
fn a_team_has_its_win_rate_and_its_win_is_no_draw() {
    let odd = 0.5 + 73.0 / 1296.0;
    let run = ask::<TugOfWar>("run tug --games 100k").unwrap();
    assert_eq!((&run["teams"][0]["name"], &run["draws"]), (&"odd".into(), &0.into()));
    assert_near(&run["teams"][0]["win_rate"], odd, 0.01);
    assert_near(&run["seats"][3]["win_rate"], 1.0 - odd, 0.01);
    assert_conforms::<TugOfWar>("tug");
}

#[test]
fn each_seat_has_its_side_and_its_rank() {
    for game in 0..20 {
        let results =
            ask::<TugOfWar>(&format!("replay tug --game {game}")).unwrap()["results"].take();
        for (seat, result) in results.as_array().unwrap().iter().enumerate() {
            let is_outscored = results[(seat + 2) % 4]["score"].as_f64() > result["score"].as_f64();
            let rank = if result["won"] == true { 1 } else { 3 } + usize::from(is_outscored);
            assert_eq!((&result["side"], &result["rank"]), (&(seat % 2).into(), &rank.into()));
        }
    }
}
