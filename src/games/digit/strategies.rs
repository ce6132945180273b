//! Digit's own strategies.

use std::cmp::Reverse;

use super::block::{Block, Number, thirds};
use super::{Digit, Scoring};
use crate::game::{Chance, Settings};
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

pub enum Speaker {
    Greedy,
    /// What each number is worth against an unknown last digit, in tenths of a point.
    Planner(Box<[i32; 100]>),
}

impl Playbook for Digit {
    type Strategy = Speaker;

    fn strategies() -> Vec<StrategySpec> {
        vec![
            StrategySpec::new(
                "planner",
                "Weighs the margin now and the third number that it sets up, and breaks ties at random",
            ),
            StrategySpec::new(
                "greedy",
                "Takes the best margin now or the highest last digit, then the smallest number",
            ),
        ]
    }

    fn strategy(&self, name: &str, _parameters: &Settings) -> Speaker {
        let promise = |number: usize| {
            (10..20).map(|other| self.promise(Number(number as u8), Number(other))).sum()
        };
        if name == "greedy" {
            Speaker::Greedy
        } else {
            Speaker::Planner(Box::new(std::array::from_fn(promise)))
        }
    }
}

impl Digit {
    /// The speaker's points for a number, less the opponent's.
    #[inline(always)]
    fn margin(&self, said: Number, to_beat: Number) -> i32 {
        let [mine, theirs] = self.comparison(said, to_beat);
        (mine + self.bonus(said)) as i32 - theirs as i32
    }

    /// As [`Self::margin`], against a number not yet said: a low digit may be beaten by the reply.
    fn promise(&self, said: Number, other: Number) -> i32 {
        let reply =
            if self.scoring == Scoring::Speaker { self.comparison(other, said)[0] } else { 0 };
        self.margin(said, other) - reply as i32
    }
}

impl Strategy<Digit> for Speaker {
    fn choose(&self, mut decision: Decision<Digit>, rng: &mut impl Chance) -> Number {
        let (game, state) = (decision.game, decision.state);
        let Self::Planner(promise) = self else {
            let worth = |said: Number| {
                state.to_beat.map_or(said.last_digit().into(), |to_beat| game.margin(said, to_beat))
            };
            return *decision
                .moves()
                .iter()
                .max_by_key(|&&said| (worth(said), Reverse(said)))
                .expect("there is a legal number");
        };
        let promise = |number: Number| promise[usize::from(number.0)];
        let worth = |said: Number| {
            let now =
                state.to_beat.map_or(promise(said), |to_beat| 10 * game.margin(said, to_beat));
            let Block::One(first) = state.blocks[game.sequence(state)] else { return now };
            let third = thirds(first, said).into_iter().flatten().map(promise).max().unwrap_or(0);
            // In a shared sequence, it is the opponent who says that third.
            if game.shared_sequence { now - third } else { now + third }
        };
        let (mut best, mut tied, mut count) = (i32::MIN, [Number(0); 90], 0);
        for &said in decision.moves() {
            let worth = worth(said);
            if worth > best {
                (best, count) = (worth, 0);
            }
            if worth == best {
                tied[count] = said;
                count += 1;
            }
        }
        rng.pick(&tied[..count])
    }
}
