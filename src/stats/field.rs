//! Who beats whom in a field of strategies.
//!
//! Every claim rests on the intervals of the duels, which must all hold at once.

use std::collections::VecDeque;

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::Estimate;

/// One strategy may do this much worse than another against a third, and still dominate it.
const SLACK: f64 = 0.01;

/// An exact share this close to even differs from it only by rounding.
const DUST: f64 = 1e-9;

#[derive(Debug, Clone)]
pub struct Field {
    /// The row's share against the column. A duel and its mirror lie equally far from `even`.
    pub duels: Vec<Vec<Estimate>>,
    pub even: f64,
}

impl Field {
    fn all(&self) -> std::ops::Range<usize> {
        0..self.duels.len()
    }

    pub fn others(&self, strategy: usize) -> impl Iterator<Item = usize> + use<> {
        self.all().filter(move |&other| other != strategy)
    }

    /// The duels of only these strategies, in this order.
    pub fn among(&self, strategies: &[usize]) -> Self {
        let row = |&one: &usize| strategies.iter().map(|&other| self.duels[one][other]).collect();
        Self { duels: strategies.iter().map(row).collect(), even: self.even }
    }

    /// Whether the first beats the second by more than noise.
    pub fn beats(&self, winner: usize, loser: usize) -> bool {
        self.duels[winner][loser].low > self.even + DUST
    }

    pub fn unbeaten(&self) -> Vec<usize> {
        self.all()
            .filter(|&strategy| self.others(strategy).all(|other| !self.beats(other, strategy)))
            .collect()
    }

    /// The one that beats every other.
    pub fn dominant(&self) -> Option<usize> {
        self.all().find(|&strategy| {
            self.duels.len() > 1 && self.others(strategy).all(|other| self.beats(strategy, other))
        })
    }

    /// Those that beat this one, and do at least about as well against every third.
    pub fn dominators(&self, strategy: usize) -> Vec<usize> {
        let no_worse = |better: usize, third: usize| {
            self.duels[better][third].low >= self.duels[strategy][third].high - SLACK
        };
        let dominates = |&better: &usize| {
            self.beats(better, strategy) && self.all().all(|third| no_worse(better, third))
        };
        self.others(strategy).filter(dominates).collect()
    }

    /// The shortest ring of wins through each strategy that no earlier ring has.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let mut cycles: Vec<Vec<usize>> = Vec::new();
        for start in self.all() {
            if !cycles.iter().any(|cycle| cycle.contains(&start)) {
                cycles.extend(self.cycle_through(start));
            }
        }
        cycles
    }

    fn cycle_through(&self, start: usize) -> Option<Vec<usize>> {
        let mut paths = VecDeque::from([vec![start]]);
        let mut met = vec![false; self.duels.len()];
        while let Some(path) = paths.pop_front() {
            for loser in self.all().filter(|&loser| self.beats(path[path.len() - 1], loser)) {
                if loser == start {
                    return Some(path);
                }
                if !std::mem::replace(&mut met[loser], true) {
                    paths.push_back([&path[..], &[loser]].concat());
                }
            }
        }
        None
    }

    /// How often to play each strategy so that, on the measured shares, none beats the mix.
    pub fn equilibrium(&self) -> Option<Vec<f64>> {
        self.solve(|duel| duel.value - self.even, None)
    }

    /// An equilibrium that does not pick among equals by noise. A duel within `slack` of even counts as even unless it is
    /// shown not to be, and the mix is the mean of those that each play one strategy as often as can be.
    pub fn broad_equilibrium(&self, slack: f64) -> Vec<f64> {
        let edge = |duel: &Estimate| match duel.value - self.even {
            edge if edge.abs() < slack && (duel.low..=duel.high).contains(&self.even) => 0.0,
            edge => edge,
        };
        let favouring = |one| self.solve(edge, Some(one)).filter(|mix| mix[one] > 0.0);
        let mixes = Vec::from_iter(self.all().filter_map(favouring));
        let mean = |one: usize| mixes.iter().map(|mix| mix[one]).sum::<f64>() / mixes.len() as f64;
        self.all().map(|one| libm::round(mean(one) * 1e6) / 1e6).collect()
    }

    /// Of the equilibria, one that plays the `favoured` strategy most.
    fn solve(&self, edge: impl Fn(&Estimate) -> f64, favoured: Option<usize>) -> Option<Vec<f64>> {
        /// Too little to be worth any loss.
        const FAVOUR: f64 = 1e-5;
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let favour = |one| if favoured == Some(one) { FAVOUR } else { 0.0 };
        let weights: Vec<_> =
            self.all().map(|one| problem.add_var(favour(one), (0.0, 1.0))).collect();
        let worst = problem.add_var(1.0, (-1.0, 1.0));
        problem.add_constraint(weights.iter().map(|&weight| (weight, 1.0)), ComparisonOp::Eq, 1.0);
        for opponent in self.all() {
            let edges = weights
                .iter()
                .zip(&self.duels)
                .map(|(&weight, duels)| (weight, edge(&duels[opponent])));
            problem.add_constraint(edges.chain([(worst, -1.0)]), ComparisonOp::Ge, 0.0);
        }
        let solution = problem.solve().ok()?.into_solution().ok()?;
        Some(
            weights
                .iter()
                .map(|&weight| libm::round(solution.var_value(weight) * 1e6) / 1e6 + 0.0)
                .collect(),
        )
    }

    /// A strategy's share against opponents drawn with these weights.
    pub fn against(&self, strategy: usize, mix: &[f64]) -> Estimate {
        let total: f64 = mix.iter().sum();
        let mean = |end: fn(&Estimate) -> f64| {
            self.duels[strategy]
                .iter()
                .zip(mix)
                .map(|(duel, weight)| end(duel) * weight)
                .sum::<f64>()
                / total
        };
        Estimate {
            value: mean(|duel| duel.value),
            low: mean(|duel| duel.low),
            high: mean(|duel| duel.high),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// From the shares above the diagonal, row by row.
    fn field(size: usize, shares: &[f64], margin: f64) -> Field {
        let mut duels = vec![vec![Estimate::exact(0.5); size]; size];
        let mut shares = shares.iter();
        let about = |value: f64| Estimate { value, low: value - margin, high: value + margin };
        for (row, column) in
            (0..size).flat_map(|row| (row + 1..size).map(move |column| (row, column)))
        {
            let share = *shares.next().unwrap();
            (duels[row][column], duels[column][row]) = (about(share), about(1.0 - share));
        }
        Field { duels, even: 0.5 }
    }

    #[test]
    fn in_a_lopsided_cycle_each_is_played_by_the_margin_of_the_other_two() {
        let field = field(3, &[0.6, 0.2, 0.7], 0.01);
        assert_eq!(
            (field.cycles(), field.unbeaten(), field.dominant()),
            (vec![vec![0, 1, 2]], vec![], None)
        );
        assert_eq!(field.equilibrium().unwrap(), [0.333333, 0.5, 0.166667]);
    }

    #[test]
    fn equals_share_a_broad_equilibrium_and_a_ring_keeps_its_own() {
        assert_eq!(field(3, &[0.51, 0.7, 0.7], 0.02).broad_equilibrium(0.025), [0.5, 0.5, 0.0]);
        assert_eq!(field(3, &[0.51, 0.7, 0.7], 0.005).broad_equilibrium(0.025), [1.0, 0.0, 0.0]);
        let ring = field(3, &[0.6, 0.2, 0.7], 0.01);
        assert_eq!(ring.broad_equilibrium(0.025), ring.equilibrium().unwrap());
    }

    #[test]
    fn noise_makes_no_winner_and_no_cycle() {
        let field = field(3, &[0.51, 0.49, 0.51], 0.02);
        assert_eq!(
            (field.cycles().len(), field.unbeaten(), field.dominant()),
            (0, vec![0, 1, 2], None)
        );
    }

    #[test]
    fn a_beaten_strategy_that_punishes_a_third_harder_is_not_dominated() {
        let field = field(3, &[0.6, 0.7, 0.9], 0.001);
        assert_eq!(
            (field.dominant(), field.dominators(1), field.dominators(2)),
            (Some(0), vec![], vec![0, 1])
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn nothing_beats_the_equilibrium(size in 2usize..9, shares in proptest::collection::vec(prop_oneof![0.0..1.0, Just(0.5), Just(1.0)], 28)) {
            let field = field(size, &shares, 0.0);
            let mix = field.equilibrium().unwrap();
            prop_assert!((0..size).all(|strategy| field.against(strategy, &mix).value < 0.5 + 1e-5));
        }
    }
}
