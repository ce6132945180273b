//! Boxer's ways of splitting a roll.

use std::cmp::Reverse;

use super::{Boxer, Left, State, Totals};
use crate::game::{Chance, Settings};
use crate::players::{Decision, Playbook, Strategy, StrategySpec};

#[derive(Debug, Clone, Copy)]
pub enum Splitter {
    Greedy,
    Even,
    Blocker,
}

impl Playbook for Boxer {
    type Strategy = Splitter;

    fn strategies() -> Vec<StrategySpec> {
        vec![
            StrategySpec::new("greedy", "Takes the most points now, and otherwise splits evenly"),
            StrategySpec::new("even", "Puts half the roll, rounded up, on the left"),
            StrategySpec::new(
                "blocker",
                "Takes the most points now, less those that a greedy reply can expect",
            ),
        ]
    }

    fn strategy(&self, name: &str, _parameters: &Settings) -> Splitter {
        match name {
            "even" => Splitter::Even,
            "blocker" => Splitter::Blocker,
            _ => Splitter::Greedy,
        }
    }
}

impl Strategy<Boxer> for Splitter {
    #[inline(always)]
    fn choose(&self, decision: Decision<Boxer>, _rng: &mut impl Chance) -> Left {
        let (game, state) = (decision.game, *decision.state);
        let (roll, half) = (state.roll, (state.roll + 1) / 2);
        match self {
            Self::Even => Left(half),
            Self::Greedy => {
                let needs = game.needs(state.mine.totals, state.theirs.totals);
                best(roll, scoring_splits(game, needs, roll).chain([half]), |left| {
                    points(game, needs, roll, left)
                })
            }
            Self::Blocker => block(game, state),
        }
    }
}

/// The highest worth; then the most even parts; then the larger left part.
#[inline(always)]
fn best(roll: i32, splits: impl Iterator<Item = i32>, worth: impl Fn(i32) -> i32) -> Left {
    let best = splits.max_by_key(|&left| (worth(left), Reverse((2 * left - roll).abs()), left));
    Left(best.expect("every roll has a split"))
}

/// The only legal splits that can score: those that meet the need of one side.
#[inline(always)]
fn scoring_splits(game: &Boxer, needs: Totals, roll: i32) -> impl Iterator<Item = i32> {
    [needs[0], roll - needs[1]].into_iter().filter(move |left| game.splits(roll).contains(left))
}

#[inline(always)]
fn points(game: &Boxer, needs: Totals, roll: i32, left: i32) -> i32 {
    game.points(game.matches(needs, [left, roll - left])) as i32
}

/// Worths are in points times the faces of the die, so that ties are exact.
#[inline(never)]
fn block(game: &Boxer, state: State) -> Left {
    let State { mine, theirs, roll, .. } = state;
    let (needs, faces) = (game.needs(mine.totals, theirs.totals), game.sides as i32);
    best(roll, game.splits(roll), |left| {
        let their_needs =
            game.needs(theirs.totals, game.totals_after(mine.totals, [left, roll - left]));
        let reply = |roll| {
            scoring_splits(game, their_needs, roll)
                .map(|left| points(game, their_needs, roll, left))
                .max()
        };
        // No roll below their smaller need can score.
        let least = their_needs.into_iter().filter(|&need| need >= 0).min().unwrap_or(i32::MAX);
        faces * points(game, needs, roll, left)
            - (least.max(1)..=faces).filter_map(reply).sum::<i32>()
    })
}
