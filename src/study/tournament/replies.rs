//! A tournament where no share is even: each strategy's win rate or payoff at a table of each.

use super::Contest;
use crate::error::Result;
use crate::executor::Executor;
use crate::measure::figures::Figures;
use crate::stats::Estimate;

/// Players are indices among the entrants.
pub struct Replies {
    /// For each player, at each one's table. Where all play together, there is only the player's own.
    pub rows: Vec<Vec<Option<Reply>>>,
    /// All players, from the best mean over the tables.
    pub ranked: Vec<usize>,
    /// Those at whose table no other is shown to do better than they do, best first.
    pub unbeaten: Vec<usize>,
    /// The one that does better than every other, at every table.
    pub dominant: Option<usize>,
}

#[derive(Clone)]
pub struct Reply {
    pub figure: Option<Estimate>,
    pub games: u64,
    pub is_exact: bool,
    pub unfinished_rate: Option<Estimate>,
}

impl Replies {
    pub(super) fn play(contest: &Contest, executor: &Executor) -> Result<Self> {
        let players = contest.entrants.players.len();
        let tables = if contest.objective.sides == 1 { 1 } else { players };
        let mut rows = vec![vec![None; tables]; players];
        let pairings = contest.play(&contest.pairs, contest.sampling, "Matchup", executor)?;
        for pairing in pairings {
            let variant = contest.variant(pairing.player, pairing.opponent);
            let seed = contest.sampling.seed;
            let figures =
                Figures::sampled(&contest.entry.spec, &variant, Vec::new(), seed, &pairing.sample);
            rows[pairing.player][pairing.opponent % tables] = Some(Reply {
                figure: contest.objective.figure(&figures),
                games: pairing.sample.tally.games(),
                is_exact: figures.exact,
                unfinished_rate: figures.unfinished_rate,
            });
        }
        let mut replies = Self { rows, ranked: Vec::new(), unbeaten: Vec::new(), dominant: None };
        let total = |player: usize| -> f64 {
            let each = (0..tables).map(|table| replies.figure(player, table));
            each.map(|figure| figure.map_or(f64::NEG_INFINITY, |figure| figure.value)).sum()
        };
        let mut ranked: Vec<usize> = (0..players).collect();
        ranked.sort_by(|&a, &b| total(b).total_cmp(&total(a)));
        replies.ranked = ranked;
        let ranked = replies.ranked.iter().copied();
        let is_unbeaten = |&player: &usize| {
            replies.among_itself(player).is_some() && replies.better_reply(player).is_none()
        };
        let is_dominant = |&player: &usize| {
            (0..players).all(|other| other == player || replies.dominates(player, other))
        };
        let unbeaten = ranked.clone().filter(is_unbeaten).collect();
        replies.dominant = ranked.clone().find(is_dominant);
        replies.unbeaten = unbeaten;
        Ok(replies)
    }

    /// Where all play together, `table` makes no difference.
    pub fn figure(&self, player: usize, table: usize) -> Option<Estimate> {
        self.rows[player][table % self.rows[player].len()].as_ref()?.figure
    }

    pub fn among_itself(&self, player: usize) -> Option<Estimate> {
        self.figure(player, player)
    }

    fn does_better(&self, [one, other]: [usize; 2], table: usize) -> bool {
        let figures = self.figure(one, table).zip(self.figure(other, table));
        figures.is_some_and(|(one, other)| one.low > other.high + 1e-12)
    }

    /// Whether one is shown to do better than the other at every table.
    pub fn dominates(&self, one: usize, other: usize) -> bool {
        (0..self.rows.len()).all(|table| self.does_better([one, other], table))
    }

    /// The best of those who are shown to do better at this player's table than it does itself.
    pub fn better_reply(&self, player: usize) -> Option<usize> {
        let value = |other: usize| self.figure(other, player).map_or(0.0, |figure| figure.value);
        let better =
            (0..self.rows.len()).filter(|&other| self.does_better([other, player], player));
        better.max_by(|&a, &b| value(a).total_cmp(&value(b)))
    }

    /// The most that anyone could still gain by leaving an unbeaten strategy, where that was measured.
    pub fn reach(&self) -> f64 {
        let gain = |(player, other): (usize, usize)| {
            Some(self.figure(other, player)?.high - self.among_itself(player)?.low)
        };
        let pairs = self
            .unbeaten
            .iter()
            .flat_map(|&player| (0..self.rows.len()).map(move |other| (player, other)));
        pairs.filter(|(player, other)| player != other).filter_map(gain).fold(0.0, f64::max)
    }

    pub fn all(&self) -> impl Iterator<Item = (usize, usize, &Reply)> + Clone {
        self.rows.iter().enumerate().flat_map(|(player, row)| {
            let table = move |column| if row.len() == 1 { player } else { column };
            row.iter()
                .enumerate()
                .filter_map(move |(column, reply)| Some((player, table(column), reply.as_ref()?)))
        })
    }
}
