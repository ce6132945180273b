//! How far from even the figures of one matchup are.

use super::figures::{Figures, WinShare};
use super::matchups::FactionMatchup;
use super::paired::PairedMetric;
use super::sample::SMALL_EDGE;
use super::terms::{self, Terms};
use crate::catalogue::{FixedTeams, Variant};
use crate::game::even_share;
use crate::stats::Estimate;

impl Figures {
    /// The largest distance from even of a team's win rate or, with no teams, of a seat's or
    /// faction's share. A game that is not judged by those has none.
    pub fn unfairness(&self) -> Option<Estimate> {
        let of_seats = || PairedMetric::unfairness(self.seats.iter().map(|seat| seat.share));
        match self.terms {
            Terms::Teams => terms::largest(terms::edges(&self.team_win_rates())),
            Terms::Shares => {
                terms::largest([of_seats()?].into_iter().chain(self.faction_unfairness()))
            }
            Terms::Table if self.seats.len() == 1 => of_seats(),
            Terms::Table | Terms::Payoffs => None,
        }
    }

    /// The places of the players to report on. Partners who are the same player, and are paid
    /// alike, count once.
    pub fn distinct_players(&self, variant: &Variant) -> Vec<usize> {
        let payoffs: Vec<_> = self.players.iter().map(|player| player.payoff).collect();
        let teams = FixedTeams::of(self.sides, payoffs.len());
        match teams.and_then(|teams| teams.first_seats(&payoffs)) {
            Some(_) => variant.named_players(self.sides),
            None => (0..payoffs.len()).collect(),
        }
    }

    /// The largest difference in [`Terms::merit`] that does not matter.
    pub fn small_edge(&self) -> f64 {
        if self.terms == Terms::Payoffs { self.small_payoff } else { SMALL_EDGE }
    }

    pub fn faction(&self, name: &str) -> Option<&WinShare> {
        self.factions.iter().find(|faction| faction.name.as_deref() == Some(name))
    }

    pub fn first_seat_edge(&self) -> Option<Estimate> {
        let share = self.seats[0].share.filter(|_| self.terms == Terms::Shares)?;
        Some(share.plus(-even_share(self.seats.len())))
    }

    /// Of the teams that took part.
    pub fn team_win_rates(&self) -> Vec<Estimate> {
        self.teams.iter().filter_map(|team| team.win_rate).collect()
    }

    /// The largest distance of a faction from even: by its share, or by its win rate where seats
    /// win together.
    pub fn faction_unfairness(&self) -> Option<Estimate> {
        let merits: Vec<_> = self.factions.iter().filter_map(|one| self.terms.merit(one)).collect();
        let even = even_share(self.seats.len());
        match self.terms {
            Terms::Shares => terms::largest(merits.iter().map(|share| share.plus(-even))),
            Terms::Table | Terms::Teams => terms::largest(terms::edges(&merits)),
            Terms::Payoffs => None,
        }
    }

    /// The largest distance of a seat's payoff from the mean of the seats, or likewise of a faction's.
    pub fn payoff_gap(&self) -> Option<Estimate> {
        let edges = |rivals: &Vec<WinShare>| {
            terms::edges(&rivals.iter().filter_map(|one| one.payoff).collect::<Vec<_>>())
        };
        terms::largest([&self.seats, &self.factions].into_iter().flat_map(edges))
    }
}

pub fn rest(share: Estimate) -> Estimate {
    share.negated().plus(1.0)
}

impl Figures {
    pub fn matchup(&self, faction: &str, against: &str) -> Option<Estimate> {
        let share = |faction: &str, against: &str| {
            let mut all = self.matchups.iter();
            all.find(|one| one.faction == faction && one.against == against)?.share
        };
        share(faction, against).or_else(|| share(against, faction).map(rest))
    }

    /// The lowest share of any faction against another.
    pub fn worst_matchup(&self) -> Option<Estimate> {
        let edges =
            self.matchups.iter().filter_map(|matchup| Some(matchup.share?.plus(-0.5).size()));
        let worst = edges.reduce(Estimate::larger)?.negated().plus(0.5);
        // Two factions that played, and happened never to meet, could have any matchup.
        let has_played =
            |name: &str| self.faction(name).is_some_and(|faction| faction.share.is_some());
        let is_unseen = |matchup: &FactionMatchup| {
            matchup.share.is_none() && has_played(&matchup.faction) && has_played(&matchup.against)
        };
        let is_open = !self.exact && self.matchups.iter().any(is_unseen);
        Some(if is_open { Estimate { low: 0.0, ..worst } } else { worst })
    }
}
