//! `tournament`: which strategy is best, and does one dominate?

mod standings;
#[cfg(test)]
mod tests;
mod verdict;

use serde_json::json;

use super::exact;
use super::sampling::{Effort, Sampling};
use crate::catalogue::{Entry, Player, Variant};
use crate::error::{Error, Kind, Result};
use crate::executor::Executor;
use crate::explain::{Answer, Findings, words};
use crate::game::Settings;
use crate::input::numbers::{MAX_VARIANTS, grouped, round_down};
use crate::input::typed::Typed;
use crate::measure::sample::Sample;
use crate::sim::Measure;
use standings::Standings;

/// By default a tournament takes this many usual runs at most, shared among this many matchups at least.
const USUAL_RUNS: u64 = 8;
const USUAL_MATCHUPS: u64 = 40;

pub struct Tournament {
    pub game: String,
    pub rules: Settings,
    pub players: Vec<Player>,
    pub sampling: Sampling,
}

/// The typed players with their ranges spelled out or, with none, the game's own and `random`.
pub fn players(entry: &Entry, typed: &[Typed]) -> Result<Vec<Player>> {
    let own = entry
        .strategies
        .iter()
        .map(|strategy| strategy.name.as_str())
        .chain(["random"])
        .filter(|_| typed.is_empty());
    let mut players: Vec<Player> = Vec::new();
    for typed in typed.iter().cloned().chain(own.map(Typed::argument)) {
        for player in typed.read(|typed| {
            Player::spell_out(typed)?
                .iter()
                .map(|name| entry.player(name))
                .collect::<Result<Vec<_>>>()
        })? {
            if !players.contains(&player) {
                players.push(player);
            }
        }
    }
    Ok(players)
}

/// One player against a table of another.
struct Pairing {
    player: usize,
    opponent: usize,
    sample: Sample,
}

/// A tournament, with its game looked up and its rules bounded for any solved player.
struct Contest<'a> {
    entry: &'a Entry,
    /// Every entrant at one imaginary table.
    entrants: Variant,
    seats: usize,
    sampling: Sampling,
    /// Each player and opponent. With two seats, one order gives both shares.
    pairs: Vec<(usize, usize)>,
}

impl Answer for Tournament {
    fn answer(&self, executor: &Executor) -> Result<Findings> {
        let entry = executor.catalogue.game(&self.game)?;
        let question = format!("Which strategy is best at {}?", words::capitalised(&self.game));
        if entry.spec.has_no_decisions {
            let figures = json!({ "game": self.game, "rules": self.rules, "decisions": false, "best": [], "players": [], "matchups": [] });
            let mut findings = Findings::new("tournament", question, &figures);
            findings.answer.push(format!(
                "None: {} `playtest run {}` compares its seats.",
                words::no_decisions(entry),
                self.game
            ));
            return Ok(findings);
        }
        let entrants = Variant {
            game: self.game.clone(),
            rules: self.rules.clone(),
            players: self.players.clone(),
            rotate: true,
            watch: None,
        };
        let ((entrants, bounds), seats) = (entry.playable(&entrants), entry.seats(&self.rules));
        let contest =
            Contest { entry, entrants, seats, sampling: self.sampling, pairs: self.pairs(seats)? };

        let pairings = contest.play(&contest.pairs, contest.sampling, "Matchup", executor)?;
        let mut standings = Standings::of(&contest, pairings);
        if let Some(best) = standings.field.dominant().filter(|_| !executor.interrupt().is_raised())
        {
            let pairs: Vec<_> = standings
                .field
                .others(best)
                .map(|other| (standings.distinct[best], standings.distinct[other]))
                .collect();
            let fresh = Sampling { seed: self.sampling.seed.for_search(0), ..self.sampling };
            match contest.play(&pairs, fresh, "Confirming, matchup", executor) {
                Err(error) if error.kind == Kind::Interrupted => {}
                confirmations => standings.confirm(confirmations?),
            }
        }
        let mut findings = verdict::findings(question, &contest, &standings, &bounds);
        if executor.interrupt().is_raised() {
            findings.partial = true;
            findings
                .answer
                .insert(0, "Partial result: interrupted before every matchup was played.".into());
        }
        findings.notes.extend(crate::explain::exact::bounds_note(&bounds));
        words::rest_on(&mut findings, entry, &self.rules);
        Ok(findings)
    }
}

impl Tournament {
    fn pairs(&self, seats: usize) -> Result<Vec<(usize, usize)>> {
        let players = self.players.len();
        if seats < 2 {
            return Err(Error::input(
                "a tournament sets players against each other, and this game has one seat",
            )
            .fix("use `run` for each player."));
        }
        if players < 2 {
            return Err(Error::input("a tournament needs two different players")
                .fix("give `-p` for each, or a range such as `-p NAME:KEY=1..5`, or none for all the game's strategies."));
        }
        let matchups = players * (players - 1) / if seats == 2 { 2 } else { 1 };
        if matchups > MAX_VARIANTS {
            return Err(Error::input(format!(
                "{players} players make {} matchups, and a study may have 10,000",
                grouped(matchups as u64)
            ))
            .fix("narrow the ranges, or give a step, as in 10..50:5."));
        }
        let pairs =
            (0..players).flat_map(|player| (0..players).map(move |opponent| (player, opponent)));
        Ok(pairs
            .filter(|(player, opponent)| player < opponent || (seats > 2 && player > opponent))
            .collect())
    }
}

impl Contest<'_> {
    fn name(&self, player: usize) -> &str {
        &self.entrants.players[player].name
    }

    /// Every matchup gets the same dice. After an interrupt, gives those that were played.
    fn play(
        &self,
        pairs: &[(usize, usize)],
        sampling: Sampling,
        doing: &str,
        executor: &Executor,
    ) -> Result<Vec<Pairing>> {
        let (mut pairings, sampling) = (Vec::new(), sampling.shared_by(pairs.len()));
        for (done, &(player, opponent)) in pairs.iter().enumerate() {
            let mut players = vec![self.entrants.players[opponent].clone(); self.seats];
            players[0] = self.entrants.players[player].clone();
            let (variant, mut sampling) = (Variant { players, ..self.entrants.clone() }, sampling);
            if sampling.effort == Effort::Usual {
                let usual = self.entry.usual_games(&variant.players);
                sampling.effort = Effort::Games(
                    round_down(usual * USUAL_RUNS / USUAL_MATCHUPS.max(self.pairs.len() as u64))
                        .max(10),
                );
            }
            executor.progress.stage(
                &format!("{doing} {} of {}", done + 1, pairs.len()),
                Some(sampling.games(executor, &variant)?),
            );
            match sampling.sample(executor, &variant, &[Measure::PlayerPoints(0)]) {
                Ok(sample) => pairings.push(Pairing { player, opponent, sample }),
                Err(error) if error.kind == Kind::Interrupted && !pairings.is_empty() => break,
                Err(error) => return Err(exact::refusal(self.entry, &variant, error)),
            }
        }
        Ok(pairings)
    }
}
