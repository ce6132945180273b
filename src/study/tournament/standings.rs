//! From the games of every pairing to a field of distinct strategies.

use super::{Contest, Pairing};
use crate::engine::{Measure, Sums};
use crate::game::even_share;
use crate::lab::objective::Objective;
use crate::stats::{Estimate, Field};

/// A player is an index among the entrants, and a place is an index in the field.
pub struct Standings {
    pub objective: Objective,
    pub pairings: Vec<Pairing>,
    /// For each player against each other: their pairing, and their place in its list of players.
    places: Vec<Vec<Option<(usize, usize)>>>,
    /// For each player, the first who plays exactly as they do. That is usually the same player.
    pub original: Vec<usize>,
    /// The players who are their own original. The field has them in this order.
    pub distinct: Vec<usize>,
    pub field: Field,
    /// The weight of each place in the equilibrium mix, if it is known.
    pub mix: Option<Vec<f64>>,
    /// The dominant player's hardest opponent, and their share against them on fresh games.
    pub confirmed: Option<(usize, Estimate)>,
}

impl Standings {
    pub(super) fn of(contest: &Contest, pairings: Vec<Pairing>) -> Self {
        let players = contest.entrants.players.len();
        let even = even_share(contest.objective.sides);
        let mut places = vec![vec![None; players]; players];
        for (index, pairing) in pairings.iter().enumerate() {
            places[pairing.player][pairing.opponent] = Some((index, 0));
            if contest.objective.sides == 2 {
                places[pairing.opponent][pairing.player] = Some((index, 1));
            }
        }
        let field = Field { duels: Vec::new(), even };
        let mut standings = Self {
            objective: contest.objective,
            pairings,
            places,
            original: Vec::new(),
            distinct: Vec::new(),
            field,
            mix: None,
            confirmed: None,
        };
        for player in 0..players {
            let original = standings
                .distinct
                .iter()
                .copied()
                .find(|&earlier| standings.play_alike(earlier, player));
            standings.original.push(original.unwrap_or(player));
            standings.distinct.extend(original.is_none().then_some(player));
        }

        // Copies add no comparison, so they must not widen the intervals either.
        let is_distinct = |player: usize| standings.original[player] == player;
        let comparisons =
            contest.pairs.iter().filter(|pair| is_distinct(pair.0) && is_distinct(pair.1)).count();
        for pairing in &mut standings.pairings {
            pairing.sample.set_confidence(contest.sampling.confidence.shared_by(comparisons));
        }
        let duels = |&player: &usize| {
            standings.distinct.iter().map(|&opponent| standings.duel(player, opponent)).collect()
        };
        standings.field.duels = standings.distinct.iter().map(duels).collect();
        // A mix that rests on a matchup with no result would be a guess.
        let is_known = |place: usize| {
            standings
                .distinct
                .iter()
                .all(|&other| standings.is_measured(standings.distinct[place], other))
        };
        standings.mix = standings
            .field
            .equilibrium()
            .filter(|mix| (0..mix.len()).all(|place| mix[place] == 0.0 || is_known(place)));
        standings
    }

    pub fn pairing(&self, player: usize, opponent: usize) -> Option<&Pairing> {
        self.places[player][opponent].map(|(index, _)| &self.pairings[index])
    }

    /// `None` against themselves, or if no game was played or none finished.
    pub fn share(&self, player: usize, opponent: usize) -> Option<Estimate> {
        let (index, place) = self.places[player][opponent]?;
        self.share_in(&self.pairings[index], place)
    }

    /// `side` is 0 for the pairing's player, and with two sides 1 for the opponent.
    pub fn share_in(&self, pairing: &Pairing, side: usize) -> Option<Estimate> {
        let sample = &pairing.sample;
        self.objective.share(side, sample.count(Measure::Draws) > 0, |player| {
            [sample.share(Measure::PlayerPoints(player)), sample.player_win_rate(player)]
        })
    }

    pub fn is_measured(&self, player: usize, opponent: usize) -> bool {
        player == opponent
            || self.share(player, opponent).and(self.share(opponent, player)).is_some()
    }

    /// Even, plus half of what the player does better at the opponent's table than the opponent
    /// at the player's. With two seats and a winner in every game, that is the player's share.
    fn duel(&self, player: usize, opponent: usize) -> Estimate {
        let even = self.field.even;
        let unknown = if player == opponent {
            Estimate::exact(even)
        } else {
            Estimate { value: even, low: 0.0, high: 1.0 }
        };
        let [mine, theirs] = [(player, opponent), (opponent, player)]
            .map(|(one, other)| self.share(one, other).unwrap_or(unknown));
        let lead = |mine: f64, theirs: f64| even + (mine - theirs) / 2.0;
        Estimate {
            value: lead(mine.value, theirs.value),
            low: lead(mine.low, theirs.high),
            high: lead(mine.high, theirs.low),
        }
    }

    /// Whether both had the same results against every other player, and split their own games.
    fn play_alike(&self, one: usize, other: usize) -> bool {
        let record = |player: usize, opponent: usize| -> Option<[Sums; 2]> {
            let (index, place) = self.places[player][opponent]?;
            Some(
                [Measure::PlayerPoints(place), Measure::Turns]
                    .map(|measure| self.pairings[index].sample.tally.sums(measure)),
            )
        };
        let same = |left: Option<[Sums; 2]>, right| left.is_some() && left == right;
        let mut thirds =
            (0..self.places.len()).filter(|&third| third != one && third != other).peekable();
        thirds.peek().is_some()
            && thirds.all(|third| same(record(one, third), record(other, third)))
            && same(record(one, other), record(other, one))
    }

    pub(super) fn confirm(&mut self, fresh: Vec<Pairing>) {
        let shares =
            fresh.iter().filter_map(|pairing| Some((pairing.opponent, self.share_in(pairing, 0)?)));
        self.confirmed = shares.min_by(|a, b| a.1.value.total_cmp(&b.1.value));
    }

    /// A player's place in the field.
    pub fn place(&self, player: usize) -> usize {
        self.distinct
            .iter()
            .position(|&distinct| distinct == self.original[player])
            .expect("an original is distinct")
    }

    /// The share against the equilibrium mix, which a copy of a strategy cannot move.
    pub fn rating(&self, player: usize) -> Option<Estimate> {
        Some(self.field.against(self.place(player), self.mix.as_ref()?))
    }

    /// The mean share against each other distinct strategy.
    pub fn against_the_rest(&self, player: usize) -> Option<Estimate> {
        let others: Vec<f64> = self
            .distinct
            .iter()
            .map(|&other| {
                f64::from(other != self.original[player] && self.is_measured(player, other))
            })
            .collect();
        others.contains(&1.0).then(|| self.field.against(self.place(player), &others))
    }

    /// A player's weight in the equilibrium mix. A copy's weight is counted under its original.
    pub fn weight(&self, player: usize) -> Option<f64> {
        Some(if self.original[player] == player {
            self.mix.as_ref()?[self.place(player)]
        } else {
            0.0
        })
    }

    /// Of the places that dominate this one, the one that beats it by the most.
    pub fn strongest_dominator(&self, place: usize) -> Option<usize> {
        let share = |other: usize| self.field.duels[other][place].value;
        self.field.dominators(place).into_iter().max_by(|&a, &b| share(a).total_cmp(&share(b)))
    }

    /// All players, by rating and then by their share against the rest.
    pub fn ranked(&self) -> Vec<usize> {
        let merit = |player| {
            [self.rating(player), self.against_the_rest(player)]
                .map(|share| share.map_or(0, |share| libm::round(share.value * 1e5) as i64))
        };
        let mut players: Vec<usize> = (0..self.places.len()).collect();
        players.sort_by_cached_key(|&player| std::cmp::Reverse(merit(player)));
        players
    }
}
