//! A game tree, walked once and kept as its information sets and its endings.

use serde::{Deserialize, Serialize};

use super::size::{self};
use super::step::MAX_STEPS;
use super::step::{Choices, Listing, Node, Stepper};
use crate::error::{Error, Result};
use crate::game::{GameType, Next, Playable, Seat};
use crate::players::Strategy;
use crate::solve::Limits;
use crate::solve::chain::Counter;
use crate::solve::contest::Contest;

/// About what a step leaves in memory.
const BYTES_PER_STEP: usize = 120;

/// Sums of payoffs that differ by less than this are the same.
const ROUNDING: f64 = 1e-9;

/// What two players get from each other, and what could be got from them. All is by seat, and in
/// payoffs or else in shares. An unfinished game counts as a draw.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Replies {
    pub values: [f64; 2],
    /// Of the best reply to the other seat's player.
    pub best: [f64; 2],
}

impl Replies {
    /// The mean gain of a best reply.
    pub fn exploitability(&self) -> f64 {
        ((self.best[0] - self.values[0] + self.best[1] - self.values[1]) / 2.0).max(0.0)
    }

    /// Where the sum is constant, the seat's value under best play lies between these.
    pub fn bounds(&self, seat: usize) -> (f64, f64) {
        (self.values[0] + self.values[1] - self.best[1 - seat], self.best[seat])
    }
}

/// An ending, with the [`super::step::Way`] to it.
pub struct Leaf {
    pub sequences: [u32; 2],
    pub chance: f64,
    reach: [f64; 2],
    /// `None` if `max_turns` stopped play.
    pub payoffs: Option<[f64; 2]>,
}

pub struct Tree<G: Playable> {
    pub choices: [Choices<G>; 2],
    /// Empty unless a seat is free.
    pub leaves: Vec<Leaf>,
    /// The least and the most that the two payoffs add up to, if any game is finished.
    sums: Option<(f64, f64)>,
}

/// Who plays for what, if best replies are defined.
pub fn rivals(game_type: GameType, seats: usize) -> Result<Contest> {
    let contest = Contest::of(GameType { payoffs: None, ..game_type }, seats).ok();
    contest.filter(|contest| seats == 2 && contest.sides == 2).ok_or_else(|| {
        Error::unsolvable(
            "best play is then solved only for one seat, or two that are rivals throughout",
        )
    })
}

impl<G: Playable> Tree<G> {
    /// `visit` is given each node, with what was counted in the step to it.
    pub fn walk<S: Strategy<G>>(
        listing: &Listing<G, S>,
        limits: &Limits,
        mut visit: impl FnMut(&Node<G>, &Counter),
    ) -> Result<Self> {
        let Listing { game, max_turns, players, is_free, .. } = *listing;
        let game_type = game.game_type();
        let contest = || match players.len() {
            1 => Contest::of(game_type, 1),
            seats => rivals(game_type, seats),
        };
        let contest = is_free.contains(&true).then(contest).transpose()?;
        size::check(listing, limits)?;

        let mut leaves = Vec::new();
        let mut arrive = |node: Node<G>, counter: &Counter, waiting: &mut Vec<Node<G>>| {
            visit(&node, counter);
            if !node.is_last(game, max_turns) {
                return waiting.push(node);
            }
            let (Node { state, way }, Some(contest)) = (node, contest) else { return };
            let payoffs = match (game.next(&state), game_type.payoffs) {
                // The game itself takes the other side, and pays what the seat gets.
                (Next::Over(outcome), payoffs) if contest.sides == 1 => {
                    let won = payoffs
                        .map_or(contest.payoff(0, outcome), |_| game.payoff(&state, Seat::FIRST));
                    Some([won, -won])
                }
                (Next::Over(_), Some(_)) => {
                    Some([0, 1].map(|seat| game.payoff(&state, Seat(seat))))
                }
                (Next::Over(outcome), None) => {
                    Some([0, 1].map(|side| contest.payoff(side, outcome)))
                }
                _ => None,
            };
            leaves.push(Leaf {
                sequences: way.sequences,
                chance: way.chance,
                reach: way.reach,
                payoffs,
            });
        };
        let mut stepper = Stepper::new(listing);
        let mut waiting = Vec::new();
        let mut steps = 0.0;
        arrive(Node::start(game), &Counter::new(listing.events, None), &mut waiting);
        while let Some(node) = waiting.pop() {
            limits.allow(steps as usize * BYTES_PER_STEP)?;
            // The estimate can be too low, where few of the early nodes lead to most of the tree.
            if steps > 1.5 * MAX_STEPS as f64 {
                return Err(super::step::too_large());
            }
            let first = waiting.len();
            steps += stepper.step(&node, |child, counter| arrive(child, counter, &mut waiting))?;
            waiting[first..].reverse();
        }
        let sums =
            leaves.iter().filter_map(|leaf| leaf.payoffs).map(|[first, second]| first + second);
        let sums = range(sums).or(game_type.payoffs.is_none().then_some((1.0, 1.0)));
        Ok(Self { choices: stepper.choices, leaves, sums })
    }

    /// Half of what the payoffs always add up to.
    pub fn even(&self) -> Result<f64> {
        match self.sums.unwrap_or_default() {
            (least, most) if most - least < ROUNDING => Ok(least / 2.0),
            (least, most) => Err(Error::unsolvable(format!(
                "the two payoffs add up to anything from {least} to {most}, so there is no one best play"
            ))
            .fix("`exploit` still gives the best reply to a given player.")),
        }
    }

    /// An unfinished game is a draw. Where the sum varies, it pays nothing.
    fn payoffs(&self) -> impl Iterator<Item = (&Leaf, [f64; 2])> {
        let even = self.even().unwrap_or(0.0);
        self.leaves.iter().map(move |leaf| (leaf, leaf.payoffs.unwrap_or([even; 2])))
    }

    /// What a free seat can get from the other's player, and the strategy that gets it.
    pub fn best_reply(&self, seat: usize) -> (f64, Vec<f64>) {
        let sequences = &self.choices[seat].sequences;
        let mut gains = vec![0.0; sequences.count()];
        for (leaf, payoffs) in self.payoffs() {
            gains[leaf.sequences[seat] as usize] +=
                leaf.chance * leaf.reach[1 - seat] * payoffs[seat];
        }
        sequences.best_reply(gains)
    }

    /// Where both seats are free and have players.
    pub fn replies(&self) -> Replies {
        let value = |seat: usize| {
            let each = self.payoffs();
            each.map(|(leaf, paid)| leaf.chance * leaf.reach[0] * leaf.reach[1] * paid[seat]).sum()
        };
        Replies { values: [0, 1].map(value), best: [0, 1].map(|seat| self.best_reply(seat).0) }
    }
}

/// The least and the most.
pub fn range(numbers: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    numbers.map(|number| (number, number)).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
}
