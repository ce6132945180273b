//! A game from outside the catalogue, with the whole command line:
//!
//! ```sh
//! cargo run --release --example dice_race -- solve race
//! ```

use playtest::custom::{self, Declaration, Next, Options, Rules, Step};

/// Each turn, take one sure step or roll a die on which a 1 sends you home.
struct Race {
    goal: u32,
}

#[derive(Clone, Hash, serde::Serialize)]
struct Track {
    squares: [u32; 2],
    mover: usize,
}

impl Rules for Race {
    type State = Track;
    type Move = &'static str;

    fn declare() -> Declaration {
        Declaration::new("race", "Step or leap to the goal", 2)
            .number("goal", 12, 1..=100, "Squares to the finish")
            .event("fall", "Falls")
            .strategy("leaper", "Leaps unless one step wins")
    }

    fn new(options: &Options) -> Self {
        Self { goal: options.number("goal") }
    }

    fn start(&self) -> Track {
        Track { squares: [0, 0], mover: 0 }
    }

    fn next(&self, track: &Track) -> Next {
        let home = track.squares.iter().position(|&square| square >= self.goal);
        home.map_or(Next::Choice(track.mover), |winner| Next::Over(vec![winner]))
    }

    fn moves(&self, _track: &Track, moves: &mut Vec<&'static str>) {
        moves.extend(["step", "leap"]);
    }

    fn play(&self, track: &mut Track, chosen: Option<&'static str>, step: &mut Step) {
        let square = &mut track.squares[track.mover];
        match (chosen == Some("leap")).then(|| step.roll(6)) {
            None => *square += 1,
            Some(1) => {
                *square = 0;
                step.count("fall", 1);
            }
            Some(roll) => *square += roll,
        }
        step.tell(|| format!("Seat {} is on {}.", track.mover + 1, track.squares[track.mover]));
        track.mover = 1 - track.mover;
        step.end_turn();
    }

    fn choose(&self, _strategy: &str, track: &Track, _moves: &[&'static str]) -> &'static str {
        if track.squares[track.mover] + 1 == self.goal { "step" } else { "leap" }
    }
}

fn main() -> std::process::ExitCode {
    custom::main::<Race>()
}

#[test]
fn a_race_to_two_goes_to_the_first_leap_that_is_not_a_one() {
    // p = 5/6 + (1/6)(1 − p), which is 6/7.
    let ask = |command: &str| custom::ask::<Race>(command.split(' ')).unwrap().to_text();
    assert!(ask("solve race -p leaper --set goal=2").contains("first seat wins 85.71%"));
    assert!(ask("test race").contains("Yes"));
}
