//! `tournament`: which strategy is best, and does one dominate?

mod replies;
mod standings;
#[cfg(test)]
mod tests;
pub mod verdict;

pub use replies::{Replies, Reply};
pub use standings::Standings;

use super::Study;
use crate::catalogue::{Bounds, Entry, Player, Variant};
use crate::engine::Measure;
use crate::error::{Error, Kind, Result};
use crate::executor::{Cost, Executor};
use crate::game::Settings;
use crate::input::numbers::{MAX_VARIANTS, grouped, round_down};
use crate::lab::objective::Objective;
use crate::lab::{Effort, Sampling, Stream, exact};
use crate::measure::sample::Sample;
use verdict::TournamentVerdict;

/// By default the matchups share the games of this many usual runs.
const USUAL_RUNS: u64 = 8;

/// With fewer matchups than this, each gets the games that it would get among this many.
const USUAL_MATCHUPS: u64 = 40;

pub struct Tournament {
    pub game: String,
    pub rules: Settings,
    pub players: Vec<Player>,
    pub sampling: Sampling,
}

pub enum TournamentResult {
    /// The game has no decisions, so nothing was played.
    NoDecisions,
    Played(Box<PlayedTournament>),
    /// The game is judged by win rates or payoffs.
    Replies(Box<PlayedReplies>),
}

pub struct PlayedReplies {
    /// As in [`PlayedTournament`].
    pub entrants: Variant,
    pub bounds: Bounds,
    pub objective: Objective,
    pub replies: Replies,
    pub is_partial: bool,
}

pub struct PlayedTournament {
    /// The game and rules as played, with every entrant as one of its players.
    pub entrants: Variant,
    /// The limits that solved players needed.
    pub bounds: Bounds,
    pub standings: Standings,
    pub verdict: TournamentVerdict,
    pub is_partial: bool,
}

/// One player against a table of another.
pub struct Pairing {
    pub player: usize,
    pub opponent: usize,
    pub sample: Sample,
}

/// A tournament, with its game looked up and its rules bounded for any solved player.
struct Contest<'a> {
    entry: &'a Entry,
    /// The game and rules, with every entrant as one of its players.
    entrants: Variant,
    objective: Objective,
    sampling: Sampling,
    /// Each player and opponent. With two sides, one order gives both shares.
    pairs: Vec<(usize, usize)>,
}

impl Study for Tournament {
    type Result = TournamentResult;

    fn run(&self, executor: &Executor) -> Result<TournamentResult> {
        let entry = executor.catalogue.game(&self.game)?;
        if entry.spec.has_no_decisions {
            return Ok(TournamentResult::NoDecisions);
        }
        let entrants = Variant {
            game: self.game.clone(),
            rules: self.rules.clone(),
            players: self.players.clone(),
            rotate: true,
            watch: None,
        };
        let (entrants, bounds) = entry.playable(&entrants);
        let objective = Objective::of(&entry.spec, entry.seats(&self.rules));
        let sampling = objective.sampling(self.sampling)?;
        let contest =
            Contest { entry, entrants, objective, sampling, pairs: self.pairs(objective)? };
        if !objective.has_shares() {
            let replies = Replies::play(&contest, executor)?;
            return Ok(TournamentResult::Replies(Box::new(PlayedReplies {
                entrants: contest.entrants,
                bounds,
                objective,
                replies,
                is_partial: executor.interrupt().is_raised(),
            })));
        }

        let pairings = contest.play(&contest.pairs, contest.sampling, "Matchup", executor)?;
        let mut standings = Standings::of(&contest, pairings);
        if let Some(best) = standings.field.dominant().filter(|_| !executor.interrupt().is_raised())
        {
            let pairs: Vec<_> = standings
                .field
                .others(best)
                .map(|other| (standings.distinct[best], standings.distinct[other]))
                .collect();
            let fresh = Sampling { seed: Stream::ROUNDS.of(self.sampling.seed), ..sampling };
            match contest.play(&pairs, fresh, "Confirming, matchup", executor) {
                Err(error) if error.kind == Kind::Interrupted => {}
                confirmations => standings.confirm(confirmations?),
            }
        }
        Ok(TournamentResult::Played(Box::new(PlayedTournament {
            entrants: contest.entrants,
            bounds,
            verdict: TournamentVerdict::of(&standings),
            standings,
            is_partial: executor.interrupt().is_raised(),
        })))
    }
}

impl Tournament {
    fn pairs(&self, objective: Objective) -> Result<Vec<(usize, usize)>> {
        let players = self.players.len();
        if objective.has_shares() && objective.sides < 2 {
            return Err(Error::input(
                "a tournament sets players against each other, and this game has one seat",
            )
            .fix("use `run` for each player."));
        }
        if players < 2 {
            return Err(Error::input("a tournament needs two different players")
                .fix("give `-p` for each, or a range such as `-p NAME:KEY=1..5`, or none for all the game's strategies. `-p learned -p random` needs no strategy."));
        }
        let matchups = match (objective.has_shares(), objective.sides) {
            (true, 2) => players * (players - 1) / 2,
            (true, _) => players * (players - 1),
            (false, 1) => players,
            (false, _) => players * players,
        };
        if matchups > MAX_VARIANTS {
            return Err(Error::input(format!(
                "{players} players make {} matchups, and a study may have 10,000",
                grouped(matchups as u64)
            ))
            .fix("narrow the ranges, or give a step, as in 10..50:5."));
        }
        let pairs =
            (0..players).flat_map(|player| (0..players).map(move |opponent| (player, opponent)));
        let is_played =
            |(player, opponent): &(usize, usize)| match (objective.has_shares(), objective.sides) {
                (true, 2) => player < opponent,
                (true, _) => player != opponent,
                (false, 1) => player == opponent,
                (false, _) => true,
            };
        Ok(pairs.filter(is_played).collect())
    }
}

impl Contest<'_> {
    fn variant(&self, player: usize, opponent: usize) -> Variant {
        let players = [player, opponent].map(|entrant| &self.entrants.players[entrant]);
        self.objective.variant(&self.entrants.game, &self.entrants.rules, players)
    }

    /// Every matchup gets the same dice. After an interrupt, gives those that were played.
    fn play(
        &self,
        pairs: &[(usize, usize)],
        sampling: Sampling,
        doing: &str,
        executor: &Executor,
    ) -> Result<Vec<Pairing>> {
        let mut pairings = Vec::new();
        let matchup = |&(player, opponent): &(usize, usize)| {
            let variant = self.variant(player, opponent);
            let mut sampling = sampling.shared_by(pairs.len());
            let usual = self.entry.usual_games(&variant.players);
            if sampling.effort == Effort::Usual {
                sampling.effort = Effort::Games(
                    round_down(usual * USUAL_RUNS / USUAL_MATCHUPS.max(self.pairs.len() as u64))
                        .max(10),
                );
            }
            let cost = sampling.cost(executor, &variant)?;
            Ok((variant, sampling, cost))
        };
        let matchups: Vec<_> = pairs.iter().map(matchup).collect::<Result<_>>()?;
        executor.budget.plan(matchups.iter().fold(Cost::NOTHING, |all, matchup| all + matchup.2));
        for (&(player, opponent), (variant, sampling, cost)) in pairs.iter().zip(matchups) {
            executor
                .budget
                .stage(&format!("{doing} {} of {}", pairings.len() + 1, pairs.len()), cost);
            match sampling.sample(executor, &variant, &[Measure::PlayerPoints(0)]) {
                Ok(sample) => pairings.push(Pairing { player, opponent, sample }),
                Err(error) if error.kind == Kind::Interrupted && !pairings.is_empty() => break,
                Err(error) => return Err(exact::refusal(self.entry, &variant, error)),
            }
        }
        Ok(pairings)
    }
}
