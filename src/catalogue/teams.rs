//! Who sits with whom, in a game of fixed teams.

use crate::game::Sides;

/// The team of each seat. Teams are numbered in the order of their first seats.
pub struct FixedTeams(Vec<usize>);

impl FixedTeams {
    /// `None` unless some seats at this table are fixed partners.
    pub fn of(sides: Sides, seats: usize) -> Option<Self> {
        let Sides::Teams(teams) = sides else { return None };
        let mut met = Vec::new();
        let number = |team: &u8| {
            met.iter().position(|known| known == team).unwrap_or_else(|| {
                met.push(*team);
                met.len() - 1
            })
        };
        let teams = Self(teams.iter().take(seats).map(number).collect());
        (teams.count() < seats).then_some(teams)
    }

    pub fn count(&self) -> usize {
        self.0.iter().max().map_or(0, |last| last + 1)
    }

    /// One for each seat, from one for each team.
    pub fn seated<T: Clone>(&self, by_team: &[T]) -> Vec<T> {
        self.0.iter().map(|&team| by_team[team].clone()).collect()
    }

    /// Whether partners are still partners when everyone moves on by a seat.
    pub fn survive_rotation(&self) -> bool {
        self.0.len().is_multiple_of(self.count())
            && self.0.iter().enumerate().all(|(seat, &team)| team == seat % self.count())
    }

    /// The first seat of each team, if partners are alike in every team.
    pub fn first_seats<T: PartialEq>(&self, by_seat: &[T]) -> Option<Vec<usize>> {
        let first = |team| self.0.iter().position(|&own| own == team);
        let firsts: Vec<usize> = (0..self.count()).filter_map(first).collect();
        let is_alike = |(one, &team): (&T, &usize)| *one == by_seat[firsts[team]];
        by_seat.iter().zip(&self.0).all(is_alike).then_some(firsts)
    }

    /// The furthest that a player's win rate can be from the mean, as partners win with them.
    pub fn largest_edge(&self) -> f64 {
        let size = |team| self.0.iter().filter(|&&own| own == team).count();
        1.0 - (0..self.count()).map(size).min().unwrap_or(0) as f64 / self.0.len() as f64
    }
}
