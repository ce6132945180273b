//! Lists Accumulation's positions from the end of the game back, for the solver.
//!
//! A layer is all that can happen while both seats own the same dice. Dice are never lost, and
//! between purchases the tokens on the table only grow.

use super::{Accumulation, Phase, Purse, State, UNLIMITED, Ware};
use crate::game::{Seat, SolverHints};

impl Accumulation {
    /// Those with the most dice come first. For several threads, neighbours seldom lead to each other.
    /// For one, they mostly differ in greens alone, and so lie close together in memory.
    pub(super) fn layers_by_dice(&self, threads: usize) -> Vec<u32> {
        let [first, second] = [0, 1].map(|seat| self.holdings(seat).iter().product::<u32>());
        let mut layers: Vec<u32> = (0..first * second)
            .filter(|layer| !self.is_mirrored() || layer % first <= layer / first)
            .collect();
        layers.sort_by_cached_key(|&layer| {
            let [first, second] = self.purses(layer);
            let arms = [first.red, first.amber, second.red, second.amber];
            std::cmp::Reverse((
                arms.iter().sum::<u32>(),
                (threads == 1).then_some(arms),
                first.green + second.green,
            ))
        });
        layers
    }

    /// By falling tokens and, for each sum of them, against the order of a turn.
    #[inline(always)]
    pub(super) fn walk_layer(&self, layer: u32, mut visit: impl FnMut(State)) {
        let purses = self.purses(layer);
        let goals = purses.map(|purse| self.missing(&purse) * self.green.cost);
        let buys = self.buys_per_turn;
        let shopping =
            (if buys == UNLIMITED { buys } else { 1 }..=buys).map(|left| (Phase::Shop, left));
        let steps =
            [(Phase::Income, buys)].into_iter().chain(shopping).chain([(Phase::Raid, buys)]);
        let steps: Vec<(Phase, u32)> = steps.collect();
        for tokens in (0..goals[0] + goals[1]).rev() {
            for &(phase, buys_left) in &steps {
                for mover in Seat::all(2) {
                    let (me, them) = (mover.index(), mover.opponent().index());
                    if phase == Phase::Raid && purses[me].red == 0 {
                        continue;
                    }
                    // Only a raider can hold the price of the win, and not have won yet.
                    let too_much = goals[me] + u32::from(phase == Phase::Raid);
                    for cash in (tokens + 1).saturating_sub(goals[them])..too_much.min(tokens + 1) {
                        let mine = Purse { cash, ..purses[me] };
                        let theirs = Purse { cash: tokens - cash, ..purses[them] };
                        visit(State { mine, theirs, mover, phase, buys_left });
                    }
                }
            }
        }
    }

    /// How many different numbers of green, red and amber dice a seat can own.
    fn holdings(&self, seat: usize) -> [u32; 3] {
        let numbers = |ware: &Ware| {
            if ware.cost < self.greens_to_buy * self.green.cost { ware.most[seat] + 1 } else { 1 }
        };
        [self.greens_to_buy, numbers(&self.red), numbers(&self.amber)]
    }

    /// Each seat's dice in a layer.
    fn purses(&self, mut layer: u32) -> [Purse; 2] {
        [0, 1].map(|seat| {
            let [bought, red, amber] = self.holdings(seat).map(|numbers| {
                let number = layer % numbers;
                layer /= numbers;
                number
            });
            Purse { cash: 0, green: bought + 1, red, amber }
        })
    }
}
