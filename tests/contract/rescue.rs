//! A rescue: ten seats who win or lose together.

use playtest::custom::{Declaration, Next, Options, Rules, Step};

use crate::{ask, assert_conforms, assert_near};

const SEATS: usize = 10;

/// Each seat in turn helps or dawdles, and the table wins if at least seven help.
struct Rescue;

impl Rules for Rescue {
    /// Whether each seat so far has helped.
    type State = Vec<bool>;
    type Move = &'static str;

    fn declare() -> Declaration {
        Declaration::new("rescue", "Enough of you must help", SEATS).cooperative()
    }

    fn new(_: &Options) -> Self {
        Self
    }

    fn start(&self) -> Vec<bool> {
        Vec::new()
    }

    fn next(&self, helped: &Vec<bool>) -> Next {
        match helped.iter().filter(|&&has| has).count() {
            _ if helped.len() < SEATS => Next::Choice(helped.len()),
            7.. => Next::Over((0..SEATS).collect()),
            _ => Next::Over(Vec::new()),
        }
    }

    fn moves(&self, _: &Vec<bool>, moves: &mut Vec<&'static str>) {
        moves.extend(["dawdle", "help"]);
    }

    fn play(&self, helped: &mut Vec<bool>, chosen: Option<&'static str>, step: &mut Step) {
        helped.push(chosen == Some("help"));
        step.end_turn();
    }
}

/// Seven or more of ten fair coins fall in 176 ways of 1,024, which needs each seat's coin to be its own.
#[test]
fn the_table_has_one_win_rate() {
    let run = ask::<Rescue>("run rescue --games 100k").unwrap();
    assert_near(&run["win_rate"], 176.0 / 1024.0, 0.01);
    assert_eq!(run["draws"], 0);
    let percent = 100.0 * run["win_rate"]["value"].as_f64().unwrap();
    let answer = run["answer"][0].as_str().unwrap();
    assert!(answer.starts_with(&format!("The table wins {percent:.0}%")), "{answer}");
    assert_conforms::<Rescue>("rescue");
}

#[test]
fn searches_work_together() {
    let run = ask::<Rescue>("run rescue -p mcts:iterations=200 --games 100").unwrap();
    assert!(run["win_rate"]["value"].as_f64().unwrap() > 0.9, "{}", run["win_rate"]);
}
