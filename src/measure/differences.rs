//! `b − a` for two samples, narrowed where they were played on the same dice.

use super::sample::Sample;
use super::terms;
use crate::engine::{Measure, Pair};
use crate::game::even_share;
use crate::stats::differences::{self, Crossed};
use crate::stats::{Estimate, Ratio};

pub struct Paired<'a> {
    pub a: &'a Sample,
    pub b: &'a Sample,
    pub pair: &'a Pair,
}

impl Paired<'_> {
    /// Of a measure that has a whole: a share, a win rate, a payoff or a score. `None` if it is not paired.
    pub fn of_ratios(&self, measure: Measure) -> Option<Estimate> {
        let Self { a, b, pair } = self;
        let products = pair.kept(measure)?;
        let crossed = Crossed {
            parts: products.a_by_b,
            part_a_whole_b: products.a_by_finished_b,
            whole_a_part_b: products.b_by_finished_a,
            wholes: pair.kept(measure.whole()?)?.a_by_b,
        };
        if measure.is_an_amount() {
            return a.amounts(measure)?.rise_to(&b.amounts(measure)?, crossed, b.confidence);
        }
        let games = a.tally.rotation.games as u64;
        differences::of_proportions(
            &a.ratio(measure),
            &b.ratio(measure),
            crossed,
            games,
            b.confidence,
        )
    }

    /// Of a part of all games.
    pub fn of_rates(&self, measure: Measure) -> Option<Estimate> {
        let (rotations, games) = self.size();
        let [a, b] = [self.a, self.b]
            .map(|sample| Ratio::of_fixed(sample.moments(measure), games, rotations));
        let each = u128::from(games);
        let crossed = Crossed {
            parts: self.pair.products(measure).a_by_b,
            part_a_whole_b: a.part.sum * each,
            whole_a_part_b: b.part.sum * each,
            wholes: a.whole.squares,
        };
        differences::of_proportions(&a, &b, crossed, games, self.b.confidence)
    }

    /// Of a count in each game.
    pub fn of_means(&self, measure: Measure) -> Option<Estimate> {
        let [a, b] = [self.a, self.b].map(|sample| sample.moments(measure));
        differences::of_means(
            a,
            b,
            self.pair.products(measure).a_by_b,
            self.size(),
            self.b.confidence,
        )
    }

    fn size(&self) -> (u64, u64) {
        (self.a.tally.rotations, self.a.tally.rotation.games as u64)
    }

    /// Of the largest edge among these rivals. It cannot rise by more than the edge that is largest
    /// in `b` does, nor fall by more than the one that is largest in `a`.
    pub fn of_largest_edges(&self, rivals: &Rivals) -> Option<(f64, f64)> {
        let shift = |measure| {
            let unpaired = || Some(self.b.figure(measure)?.minus(self.a.figure(measure)?));
            self.of_ratios(measure).or_else(unpaired)
        };
        let both_ways =
            |edges: Vec<Estimate>| edges.into_iter().flat_map(|edge| [edge, edge.negated()]);
        let shifts = rivals.edges_by(shift, rivals.even.map(|_| 0.0))?;
        let of_the_largest = |sample| {
            let edges = rivals.edges(sample)?;
            let largest = terms::largest(edges.iter().copied())?;
            let each = both_ways(edges).zip(both_ways(shifts.clone()));
            Some(each.filter(move |(edge, _)| edge.high >= largest.low).map(|(_, shift)| shift))
        };
        let low = of_the_largest(self.a)?.map(|shift| shift.low).reduce(f64::min)?;
        Some((low, of_the_largest(self.b)?.map(|shift| shift.high).reduce(f64::max)?))
    }
}

/// Groups of figures that would be alike in a fair game.
#[derive(PartialEq)]
pub struct Rivals {
    groups: Vec<Vec<Measure>>,
    /// What each would then be. With none, it is the mean of its group.
    even: Option<f64>,
}

impl Rivals {
    /// The teams or, with none, the seats and the factions.
    pub fn in_wins(sample: &Sample) -> Self {
        let seats = sample.tally.rotation.seats;
        let teams = sample.taking_part(Measure::TeamWins);
        if !teams.is_empty() {
            return Self { groups: vec![teams], even: None };
        }
        let groups = vec![
            (0..seats).map(Measure::SeatPoints).collect(),
            sample.taking_part(Measure::FactionPoints),
        ];
        Self { groups, even: Some(even_share(seats)) }
    }

    /// The seats and the factions.
    pub fn in_payoffs(sample: &Sample) -> Self {
        let groups = [Measure::SeatPayoff, Measure::FactionPayoff].map(|of| sample.taking_part(of));
        Self { groups: groups.into(), even: None }
    }

    pub fn are_two_seats(&self) -> bool {
        self.groups.concat() == [Measure::SeatPoints(0), Measure::SeatPoints(1)]
    }

    pub fn are_only_seats(&self) -> bool {
        self.groups.iter().flatten().all(|measure| matches!(measure, Measure::SeatPoints(_)))
    }

    pub fn edges(&self, sample: &Sample) -> Option<Vec<Estimate>> {
        self.edges_by(|measure| sample.figure(measure), self.even)
    }

    fn edges_by(
        &self,
        figure: impl Fn(Measure) -> Option<Estimate>,
        even: Option<f64>,
    ) -> Option<Vec<Estimate>> {
        let mut edges = Vec::new();
        for group in &self.groups {
            let figures: Vec<_> =
                group.iter().map(|&measure| figure(measure)).collect::<Option<_>>()?;
            edges.extend(match even {
                Some(even) => figures.iter().map(|figure| figure.plus(-even)).collect(),
                None => terms::edges(&figures),
            });
        }
        Some(edges)
    }
}
