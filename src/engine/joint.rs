//! Tallies of variants played on the same seeds, with the products that pair them.

use serde::{Deserialize, Serialize};

use super::inspection::Inspection;
use super::tally::dot;
use super::{GameResults, Measure, Sums, Tally};

/// Sums over rotations of one measure in two variants, `a` and `b`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Products {
    pub a_by_b: u128,
    /// Each by the other's [`Measure::whole`], where it has one.
    pub a_by_finished_b: u128,
    pub b_by_finished_a: u128,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// The places of `a` and `b` among the variants.
    pub between: (usize, usize),
    products: Vec<(Measure, Products)>,
    /// Games with the same number that came out differently.
    pub changed: Sums,
    /// The pair in each separate training, if this joins several.
    #[serde(skip)]
    pub trainings: Vec<Pair>,
}

impl Pair {
    pub fn products(&self, measure: Measure) -> Products {
        self.kept(measure).expect("this measure is paired")
    }

    /// `None` if the measure is not paired, or if some of the games were stored without it.
    pub fn kept(&self, measure: Measure) -> Option<Products> {
        self.products.iter().find(|(kept, _)| *kept == measure).map(|&(_, products)| products)
    }

    pub fn measures(&self) -> impl Iterator<Item = Measure> {
        self.products.iter().map(|&(measure, _)| measure)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Joint {
    pub tallies: Vec<Tally>,
    /// Every variant with each later one.
    pub pairs: Vec<Pair>,
    /// Of the first variant, if the batch has a lens.
    pub inspection: Inspection,
}

/// One variant's games in a run of rotations, and its measures in each.
#[derive(Debug, Default)]
pub struct Scratch {
    pub results: GameResults,
    columns: Vec<u64>,
}

impl Joint {
    /// The tallies are empty, and have the same games in a rotation. Events are paired by their place.
    pub fn new(tallies: Vec<Tally>) -> Self {
        let measures = [
            Measure::Finished,
            Measure::Draws,
            Measure::Turns,
            Measure::SeatPoints(0),
            Measure::PlayerPoints(0),
        ];
        let measures = measures
            .into_iter()
            .chain((0..tallies.iter().map(Tally::events).min().unwrap_or(0)).map(Measure::Event));
        let is_paired = |&measure: &Measure| {
            use Measure::{FullDraws, PlayerPayoff, PlayerWins, SeatWins};
            !matches!(measure, FullDraws | SeatWins(1..) | PlayerWins(1..) | PlayerPayoff(1..))
                && !matches!(measure, Measure::MatchupGames(..) | Measure::MatchupPoints(..))
                && tallies.iter().all(|tally| tally.kept(measure).is_some())
        };
        let measures = measures.chain(tallies[0].extra_measures().filter(is_paired));
        let products: Vec<_> = measures.map(|measure| (measure, Products::default())).collect();
        let pairs = (0..tallies.len()).flat_map(|a| (a + 1..tallies.len()).map(move |b| (a, b)));
        Self {
            pairs: pairs
                .map(|between| Pair {
                    between,
                    products: products.clone(),
                    changed: Sums::default(),
                    trainings: Vec::new(),
                })
                .collect(),
            tallies,
            inspection: Inspection::default(),
        }
    }

    pub fn rotations(&self) -> u64 {
        self.tallies[0].rotations
    }

    /// Counts too the games that were played again under an intervention.
    pub fn games_played(&self) -> u64 {
        self.games().max(self.inspection.cards.played)
    }

    /// Over all the variants.
    pub fn games(&self) -> u64 {
        self.tallies.iter().map(Tally::games).sum()
    }

    /// Whether it counts what `empty` does, over this many rotations.
    pub fn fills(&self, empty: &Self, rotations: u64) -> bool {
        let fills =
            |(tally, empty): (&Tally, _)| tally.is_like(empty) && tally.rotations == rotations;
        (self.tallies.len(), self.pairs.len()) == (empty.tallies.len(), empty.pairs.len())
            && self.tallies.iter().zip(&empty.tallies).all(fills)
    }

    /// Each variant's results hold the same rotations.
    pub fn add(&mut self, scratch: &mut [Scratch]) {
        for (tally, Scratch { results, columns }) in self.tallies.iter_mut().zip(scratch.iter_mut())
        {
            tally.add(results, columns);
        }
        for Pair { between: (a, b), products, changed, .. } in &mut self.pairs {
            let column = |variant: usize, measure| {
                let (tally, Scratch { results, columns }) =
                    (&self.tallies[variant], &scratch[variant]);
                tally.column(measure, columns, results.games.len() / tally.rotation.games)
            };
            for (measure, products) in products {
                products.a_by_b += dot(column(*a, *measure), column(*b, *measure));
                if let Some(whole) = measure.whole() {
                    products.a_by_finished_b += dot(column(*a, *measure), column(*b, whole));
                    products.b_by_finished_a += dot(column(*b, *measure), column(*a, whole));
                }
            }
            let rotations = |variant: usize| {
                scratch[variant].results.games.chunks_exact(self.tallies[variant].rotation.games)
            };
            for (a, b) in rotations(*a).zip(rotations(*b)) {
                let games = a.iter().zip(b).filter(|(a, b)| a.outcome != b.outcome).count() as u128;
                changed.sum += games;
                changed.squares += games * games;
            }
        }
    }

    pub fn merge(&mut self, other: &Joint) {
        self.inspection.merge(&other.inspection);
        self.tallies.iter_mut().zip(&other.tallies).for_each(|(tally, more)| tally.merge(more));
        for (pair, more) in self.pairs.iter_mut().zip(&other.pairs) {
            pair.changed.merge(more.changed);
            pair.products.retain_mut(|(measure, products)| {
                let Some(more) = more.kept(*measure) else { return false };
                products.a_by_b += more.a_by_b;
                products.a_by_finished_b += more.a_by_finished_b;
                products.b_by_finished_a += more.b_by_finished_a;
                true
            });
        }
    }
}
